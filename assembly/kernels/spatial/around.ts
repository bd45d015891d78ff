// Finds the spheres of one level that overlap a sphere of any size.
import { both, LANES, less, maskBits, splat } from '../../core/lanes/lanes';
import { floatAt } from '../../core/lanes/lists';
import { clampRow, Row, uniformRow } from '../../core/lanes/rows';
import { cellAlong, cellOfLane, Level, placeOf, SphereGrid, startOf } from './cells';
import { firstLanes, radiiAt, squaredDistances } from './columns';

/** A probe reaches this many times as far as it must. */
export const ROUNDING_ROOM: f32 = 1.00001;

@unmanaged export class Probe {
  center: Row;
  /**
   * Bounds on the centres of the grid. An image lies outside them, and so does most of its reach.
   */
  least: Row;
  most: Row;
  radius: f32;
  /** Called once for each sphere that overlaps it, by sorted index. */
  visit: (probe: usize, found: i32) => void;
}

@inline function isInLine(grid: SphereGrid, level: Level, index: i32, y: i32, z: i32): bool {
  if (cellAlong(floatAt(grid.y, index) * level.scale.y) != y) return false;
  return grid.dim == 2 || cellAlong(floatAt(grid.z, index) * level.scale.z) == z;
}

/** One bit a lane, for the sorted spheres from `index` on that are before `stop`. */
@inline function overlapBits(
  grid: SphereGrid,
  dim: i32,
  center: Row,
  radius: f32,
  index: i32,
  stop: i32,
): i32 {
  const at = grid.x + ((<usize>index) << 2);
  const x = splat<Wide>(center.x);
  const y = splat<Wide>(center.y);
  const z = splat<Wide>(center.z);
  const squared = squaredDistances<Wide>(dim, at, grid.column, x, y, z);
  const touching = splat<Wide>(radius) + radiiAt<Wide>(at, grid.column);
  const overlaps = less(squared, touching * touching);
  if (IS_WIDE) return maskBits(both(overlaps, firstLanes(min(stop - index, LANES))));
  else return index < stop ? maskBits(overlaps) : 0;
}

function probeAll(grid: SphereGrid, level: Level, probe: Probe): void {
  const dim = grid.dim;
  for (let index = level.begin, end = level.end; index < end; index += LANES) {
    let bits = overlapBits(grid, dim, probe.center, probe.radius, index, end);
    for (; bits != 0; bits &= bits - 1) probe.visit(changetype<usize>(probe), index + ctz(bits));
  }
}

@inline function probeLevelIn(grid: SphereGrid, dim: i32, level: Level, probe: Probe): void {
  const center = probe.center;
  const radius = probe.radius;
  const reach = uniformRow((radius + level.mostRadius) * ROUNDING_ROOM, dim);
  const low = clampRow(center - reach, probe.least, probe.most) * level.scale;
  const high = clampRow(center + reach, probe.least, probe.most) * level.scale;
  const leastX = cellOfLane(low, 0);
  const leastY = cellOfLane(low, 1);
  const leastZ = dim == 3 ? cellOfLane(low, 2) : 0;
  const mostY = cellOfLane(high, 1);
  const mostZ = dim == 3 ? cellOfLane(high, 2) : 0;
  const width = cellOfLane(high, 0) - leastX + 1;
  const lines = <f64>(mostY - leastY + 1) * <f64>(mostZ - leastZ + 1);
  if (width > level.mask || lines * LINE_COST >= <f64>(level.end - level.begin)) {
    probeAll(grid, level, probe);
    return;
  }
  for (let z = leastZ; z <= mostZ; z++) {
    for (let y = leastY; y <= mostY; y++) {
      const place = placeOf(level, leastX, y, z);
      let wrapping = place + width - (level.mask + 1);
      let index = startOf(grid, level, place);
      let stop = startOf(grid, level, place + width);
      while (true) {
        // Other lines may share this part of the table, so a hit must be in this one.
        for (
          let bits = overlapBits(grid, dim, center, radius, index, stop);
          bits != 0;
          bits &= bits - 1
        ) {
          const found = index + ctz(bits);
          if (isInLine(grid, level, found, y, z)) probe.visit(changetype<usize>(probe), found);
        }
        index += LANES;
        if (index < stop) continue;
        if (wrapping <= 0) break;
        index = level.begin;
        stop = startOf(grid, level, wrapping);
        wrapping = 0;
      }
    }
  }
}

export function probeLevel(grid: SphereGrid, level: Level, probe: Probe): void {
  if (grid.dim == 2) probeLevelIn(grid, 2, level, probe);
  else probeLevelIn(grid, 3, level, probe);
}

/** Looking along a line of cells takes about as long as testing this many spheres. */
const LINE_COST: f64 = 12;

/** About how many tests of a sphere it costs to probe a level with this radius. */
export function probeCost(grid: SphereGrid, level: Level, radius: f32): f64 {
  const across = <f64>((radius + level.mostRadius) * level.scale.y) * 2 + 1;
  const lines = grid.dim == 3 ? across * across : across;
  return LINE_COST + min(lines * LINE_COST, <f64>(level.end - level.begin));
}
