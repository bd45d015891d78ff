// Points to be measured against an obstacle are staged in columns, so that one copy of each shape's
// code serves every kernel and system, in every layout.
import { BLOCK } from '../../core/pack/memory';

/**
 * Bytes in a column: a block of floats, and a cache line more, so that columns fall in different
 * cache sets.
 */
export const COLUMN: usize = 4 * BLOCK + 64;

// Offsets from the start of a set of probes. `measureProbes` fills in all but the point.
export const PROBE_X: usize = 0;
export const PROBE_Y: usize = COLUMN;
export const PROBE_Z: usize = 2 * COLUMN;
/** Signed distance φ, negative inside the solid. */
export const PROBE_DISTANCE: usize = 3 * COLUMN;
/** ∇φ. It has unit length, except for a grid, where it is the interpolant's own slope. */
export const PROBE_NORMAL_X: usize = 4 * COLUMN;
export const PROBE_NORMAL_Y: usize = 5 * COLUMN;
export const PROBE_NORMAL_Z: usize = 6 * COLUMN;
export const PROBES_BYTES: usize = 7 * COLUMN;

@inline export function storeMeasure<T>(probe: usize, distance: T, x: T, y: T, z: T): void {
  store<T>(probe, distance, PROBE_DISTANCE);
  store<T>(probe, x, PROBE_NORMAL_X);
  store<T>(probe, y, PROBE_NORMAL_Y);
  store<T>(probe, z, PROBE_NORMAL_Z);
}
