// Four rows become four lanes of each axis, and back: a transpose is its own inverse.
// Each function gives one of the four results; engines merge the shuffles that they share.
import { lengthSquared } from './lanes';

@inline function earlyHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

@inline function lateHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/**
 * Lane `lane` of each of the four, which must be a constant: x of four rows for 0, or the first row
 * of x, y, z and w.
 */
@inline export function transposed(a: v128, b: v128, c: v128, d: v128, lane: i32): v128 {
  if (lane == 0) return v128.shuffle<f32>(earlyHalves(a, b), earlyHalves(c, d), 0, 1, 4, 5);
  if (lane == 1) return v128.shuffle<f32>(earlyHalves(a, b), earlyHalves(c, d), 2, 3, 6, 7);
  if (lane == 2) return v128.shuffle<f32>(lateHalves(a, b), lateHalves(c, d), 0, 1, 4, 5);
  return v128.shuffle<f32>(lateHalves(a, b), lateHalves(c, d), 2, 3, 6, 7);
}

/** The squared lengths of four rows. */
@inline export function squaresOf(a: v128, b: v128, c: v128, d: v128): v128 {
  const x = transposed(a, b, c, d, 0);
  const y = transposed(a, b, c, d, 1);
  return lengthSquared(x, y, transposed(a, b, c, d, 2));
}
