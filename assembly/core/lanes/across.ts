// Between four rows, one an item, and lanes that hold one number for each. For the WASM back end.
import { transposed } from './transpose';

/** x + y of four 2D items that lie two to a row. */
@inline export function sumsOfTwos(first: v128, second: v128): v128 {
  return (
    v128.shuffle<f32>(first, second, 0, 2, 4, 6) + v128.shuffle<f32>(first, second, 1, 3, 5, 7)
  );
}

/** x + y + z of each of four rows. */
@inline export function sumsOfThrees(a: v128, b: v128, c: v128, d: v128): v128 {
  return transposed(a, b, c, d, 0) + transposed(a, b, c, d, 1) + transposed(a, b, c, d, 2);
}

/** One lane, which must be a constant, in all four. */
@inline export function laneOf(values: v128, lane: i32): v128 {
  if (lane == 0) return v128.shuffle<f32>(values, values, 0, 0, 0, 0);
  if (lane == 1) return v128.shuffle<f32>(values, values, 1, 1, 1, 1);
  if (lane == 2) return v128.shuffle<f32>(values, values, 2, 2, 2, 2);
  return v128.shuffle<f32>(values, values, 3, 3, 3, 3);
}
