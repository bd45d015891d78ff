// Four floats that belong to four items, such as the children of a node. Unlike a `Wide`, a quad
// has four lanes in both back ends, so a tree is walked in the same order in each.
import { maximum, minimum } from './lanes';
import { Row } from './rows';

export type Quad = v128;

@inline export function quadOf(value: f32): Quad {
  return f32x4.splat(value);
}

/** One bit for each lane in which a ≤ b, lane 0 lowest. */
@inline export function bitsAtMost(a: Quad, b: Quad): i32 {
  if (IS_WIDE) {
    return i32x4.bitmask(f32x4.le(a, b));
  } else {
    return (
      (a.x <= b.x ? 1 : 0) | (a.y <= b.y ? 2 : 0) | (a.z <= b.z ? 4 : 0) | (a.w <= b.w ? 8 : 0)
    );
  }
}

/** In each lane, `ifLess` where a < b, else `otherwise`. */
@inline export function whereLess(a: Quad, b: Quad, ifLess: Quad, otherwise: Quad): Quad {
  if (IS_WIDE) {
    return v128.bitselect(ifLess, otherwise, f32x4.lt(a, b));
  } else {
    return f32x4(
      a.x < b.x ? ifLess.x : otherwise.x,
      a.y < b.y ? ifLess.y : otherwise.y,
      a.z < b.z ? ifLess.z : otherwise.z,
      a.w < b.w ? ifLess.w : otherwise.w,
    );
  }
}

@inline export function leastOf(quad: Quad): f32 {
  const pairs = minimum<Quad>(quad, v128.shuffle<f32>(quad, quad, 2, 3, 0, 1));
  return minimum<f32>(pairs.x, pairs.y);
}

@inline export function greatestOf(quad: Quad): f32 {
  const pairs = maximum<Quad>(quad, v128.shuffle<f32>(quad, quad, 2, 3, 0, 1));
  return maximum<f32>(pairs.x, pairs.y);
}

/** The greatest of x, y and z. */
@inline export function greatestAxis(row: Row): f32 {
  return maximum<f32>(maximum<f32>(row.x, row.y), row.z);
}

@inline export function sameRows(a: Row, b: Row): bool {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
