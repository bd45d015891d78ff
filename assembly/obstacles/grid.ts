import { clamp, lengthSquared } from '../lanes/lanes';
import { ObstacleRecord } from './obstacle';
import { PROBE_X, PROBE_Y, PROBE_Z, storeMeasure } from './probes';

@inline function mix(from: f32, to: f32, share: f32): f32 {
  return from + (to - from) * share;
}

/** The cell that holds a clamped coordinate. The last sample belongs to the cell before it. */
@inline function cellOf(coordinate: f32, samples: i32): i32 {
  return max(min(<i32>coordinate, samples - 2), 0);
}

/**
 * Interpolates linearly along each axis. Beyond the grid, φ is its value at the nearest point of
 * the grid plus the distance to that point. Eight scattered loads a point leave nothing for lanes
 * to gain.
 */
export function measureGrid(grid: ObstacleRecord, probe: usize, end: usize): void {
  const samplesX = grid.samplesX;
  const samplesY = grid.samplesY;
  const samplesZ = grid.samplesZ;
  const stepY: usize = samplesY > 1 ? 4 * samplesX : 0;
  const stepZ: usize = samplesZ > 1 ? 4 * samplesX * samplesY : 0;
  for (; probe < end; probe += 4) {
    const u = (load<f32>(probe, PROBE_X) - grid.x) / grid.sizeX;
    const v = (load<f32>(probe, PROBE_Y) - grid.y) / grid.sizeY;
    const w = (load<f32>(probe, PROBE_Z) - grid.z) / grid.sizeZ;
    const nearU = clamp<f32>(u, 0, <f32>(samplesX - 1));
    const nearV = clamp<f32>(v, 0, <f32>(samplesY - 1));
    const nearW = clamp<f32>(w, 0, <f32>(samplesZ - 1));
    const i = cellOf(nearU, samplesX);
    const j = cellOf(nearV, samplesY);
    const k = cellOf(nearW, samplesZ);
    const shareX = nearU - <f32>i;
    const shareY = nearV - <f32>j;
    const shareZ = nearW - <f32>k;
    // The cell's four edges along x: each one's rise, and its value at the point.
    const edge00 = grid.values + ((<usize>i) << 2) + <usize>j * stepY + <usize>k * stepZ;
    const edge10 = edge00 + stepY;
    const edge01 = edge00 + stepZ;
    const edge11 = edge10 + stepZ;
    const rise00 = load<f32>(edge00, 4) - load<f32>(edge00);
    const at00 = load<f32>(edge00) + rise00 * shareX;
    const rise10 = load<f32>(edge10, 4) - load<f32>(edge10);
    const at10 = load<f32>(edge10) + rise10 * shareX;
    const rise01 = load<f32>(edge01, 4) - load<f32>(edge01);
    const at01 = load<f32>(edge01) + rise01 * shareX;
    const rise11 = load<f32>(edge11, 4) - load<f32>(edge11);
    const at11 = load<f32>(edge11) + rise11 * shareX;
    const front = mix(at00, at10, shareY);
    const back = mix(at01, at11, shareY);
    const pastX = (u - nearU) * grid.sizeX;
    const pastY = (v - nearV) * grid.sizeY;
    const pastZ = (w - nearW) * grid.sizeZ;
    const past = sqrt<f32>(lengthSquared<f32>(pastX, pastY, pastZ));
    const isBeyond = past > 0;
    storeMeasure<f32>(
      probe,
      mix(front, back, shareZ) + past,
      isBeyond && pastX != 0
        ? pastX / past
        : mix(mix(rise00, rise10, shareY), mix(rise01, rise11, shareY), shareZ) / grid.sizeX,
      isBeyond && pastY != 0 ? pastY / past : mix(at10 - at00, at11 - at01, shareZ) / grid.sizeY,
      isBeyond && pastZ != 0 ? pastZ / past : (back - front) / grid.sizeZ,
    );
  }
}
