// A grid of samples of φ, interpolated linearly along each axis. Beyond the grid, φ is its value at
// the nearest point of the grid plus the distance to that point.
import { absolute, clamp, maximum, minimum } from '../../core/lanes/lanes';
import { clampRow, makeRow, norm, Row, times, zeroRow } from '../../core/lanes/rows';
import { Obstacle, TABLE } from './table';

@inline function mix(from: f32, to: f32, share: f32): f32 {
  return from + (to - from) * share;
}

/** The place of the last sample, counted in cells. */
@inline function lastSample(grid: Obstacle): Row {
  return makeRow(<f32>(grid.samplesX - 1), <f32>(grid.samplesY - 1), <f32>(grid.samplesZ - 1));
}

@inline export function extentOfGrid(grid: Obstacle): Row {
  return lastSample(grid) * grid.size;
}

/** The cell that holds a clamped coordinate. The last sample belongs to the cell before it. */
@inline function cellOf(coordinate: f32, samples: i32): i32 {
  return max(min(<i32>coordinate, samples - 2), 0);
}

/** Bytes to the next sample along y and z; 0 on an axis that the grid lacks. */
@inline function stepY(grid: Obstacle): usize {
  return grid.samplesY > 1 ? 4 * grid.samplesX : 0;
}

@inline function stepZ(grid: Obstacle): usize {
  return grid.samplesZ > 1 ? 4 * grid.samplesX * grid.samplesY : 0;
}

@inline function sampleAt(grid: Obstacle, i: i32, j: i32, k: i32): usize {
  return grid.data + ((<usize>i) << 2) + <usize>j * stepY(grid) + <usize>k * stepZ(grid);
}

/**
 * Interpolates a cell's corners, given as the starts and the ends of its four edges along x.
 * Returns the slope for each cell crossed, with the value in w.
 */
@inline function interpolate(starts: Row, ends: Row, share: Row): Row {
  const rises = ends - starts;
  const at = starts + times(rises, share.x);
  const front = mix(at.x, at.y, share.y);
  const back = mix(at.z, at.w, share.y);
  return f32x4(
    mix(mix(rises.x, rises.y, share.y), mix(rises.z, rises.w, share.y), share.z),
    mix(at.y - at.x, at.w - at.z, share.z),
    back - front,
    mix(front, back, share.z),
  );
}

@inline function valuesAcross(grid: Obstacle, sample: usize): Row {
  const above = sample + stepY(grid);
  const behind = stepZ(grid);
  return f32x4(
    load<f32>(sample),
    load<f32>(above),
    load<f32>(sample + behind),
    load<f32>(above + behind),
  );
}

/**
 * How much φ grows in a unit of length, at one sample. Central differences fall short at the ridges
 * of a true distance, so up to a slope of 1 the steeper side of each axis counts.
 */
function slopeAt(grid: Obstacle, i: i32, j: i32, k: i32): f32 {
  const sample = sampleAt(grid, i, j, k);
  const value = load<f32>(sample);
  // At the border, the one difference that there is stands for both.
  const riseX = value - load<f32>(i > 0 ? sample - 4 : sample + 4);
  const riseY = value - load<f32>(j > 0 ? sample - stepY(grid) : sample + stepY(grid));
  const riseZ = value - load<f32>(k > 0 ? sample - stepZ(grid) : sample + stepZ(grid));
  const before = makeRow(i > 0 ? riseX : -riseX, j > 0 ? riseY : -riseY, k > 0 ? riseZ : -riseZ);
  const after = makeRow(
    i < grid.samplesX - 1 ? load<f32>(sample + 4) - value : riseX,
    j < grid.samplesY - 1 ? load<f32>(sample + stepY(grid)) - value : riseY,
    k < grid.samplesZ - 1 ? load<f32>(sample + stepZ(grid)) - value : riseZ,
  );
  const central = norm((before + after) / grid.size) * 0.5;
  if (central >= 1) return central;
  const steepest = norm(maximum<Row>(absolute<Row>(before), absolute<Row>(after)) / grid.size);
  return steepest > 0 ? minimum<f32>(steepest, 1) : 1;
}

function slopesAcross(grid: Obstacle, i: i32, j: i32, k: i32): Row {
  const above = min(j + 1, grid.samplesY - 1);
  const first = slopeAt(grid, i, j, k);
  const second = slopeAt(grid, i, above, k);
  if (grid.samplesZ == 1) return f32x4(first, second, first, second);
  return f32x4(first, second, slopeAt(grid, i, j, k + 1), slopeAt(grid, i, above, k + 1));
}

/**
 * ∇φ at an offset from the grid's origin, with φ in w. With `isNormalised`, φ is first divided by
 * its slope, which makes a distance of any values. That slope is interpolated too: the cell's own
 * would make the distance jump from cell to cell, and each jump would add energy.
 */
export function sampleGrid(grid: Obstacle, offset: Row, isNormalised: bool): Row {
  const spacing = grid.size;
  const place = makeRow(offset.x / spacing.x, offset.y / spacing.y, offset.z / spacing.z);
  const near = clampRow(place, zeroRow(), lastSample(grid));
  const i = cellOf(near.x, grid.samplesX);
  const j = cellOf(near.y, grid.samplesY);
  const k = cellOf(near.z, grid.samplesZ);
  const share = near - makeRow(<f32>i, <f32>j, <f32>k);
  const first = sampleAt(grid, i, j, k);
  let rises = interpolate(valuesAcross(grid, first), valuesAcross(grid, first + 4), share);
  let value = rises.w;
  if (isNormalised) {
    const slope = interpolate(slopesAcross(grid, i, j, k), slopesAcross(grid, i + 1, j, k), share);
    value /= slope.w;
    // The quotient rule. Far from the surface the slope's own change could turn the normal round,
    // and nothing that touches is so far.
    const bend = norm(slope) * abs(value);
    const weight = bend > 0 ? clamp<f32>(<f32>2 - (<f32>2 * bend) / norm(rises), 0, 1) : <f32>0;
    rises = times(rises - times(slope, weight * value), <f32>1 / slope.w);
  }
  if (!isFinite(value)) TABLE.badSamples++;
  const past = (place - near) * spacing;
  const beyond = norm(past);
  const isBeyond = beyond > 0;
  return f32x4(
    isBeyond && past.x != 0 ? past.x / beyond : rises.x / spacing.x,
    isBeyond && past.y != 0 ? past.y / beyond : rises.y / spacing.y,
    isBeyond && past.z != 0 ? past.z / beyond : rises.z / spacing.z,
    value + beyond,
  );
}

/** How far the solid may reach beyond the samples: as far as the lowest one on their border. */
export function overhangOfGrid(grid: Obstacle): f32 {
  let overhang: f32 = 0;
  for (let k = 0; k < grid.samplesZ; k++) {
    const isEndZ = grid.samplesZ > 1 && (k == 0 || k == grid.samplesZ - 1);
    for (let j = 0; j < grid.samplesY; j++) {
      const isEndY = grid.samplesY > 1 && (j == 0 || j == grid.samplesY - 1);
      const step = isEndY || isEndZ ? 1 : grid.samplesX - 1;
      for (let i = 0; i < grid.samplesX; i += step) {
        const depth = -load<f32>(sampleAt(grid, i, j, k));
        if (depth > 0) overhang = max(overhang, depth / minimum<f32>(1, slopeAt(grid, i, j, k)));
      }
    }
  }
  return overhang;
}
