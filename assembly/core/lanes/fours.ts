// Four lanes in both back ends, for code that gathers whole rows and transposes them. Arithmetic,
// `minimum`, `maximum` and shuffles work on a `v128` in JS too; these stand in for masks, which do
// not.

/** One bit for each lane in which a < b, lane 0 lowest. */
@inline export function lanesLess(a: v128, b: v128): i32 {
  if (IS_WIDE) return i32x4.bitmask(f32x4.lt(a, b));
  else return (a.x < b.x ? 1 : 0) | (a.y < b.y ? 2 : 0) | (a.z < b.z ? 4 : 0) | (a.w < b.w ? 8 : 0);
}

/** One bit for each lane in which a ≤ b. */
@inline export function lanesAtMost(a: v128, b: v128): i32 {
  if (IS_WIDE) return i32x4.bitmask(f32x4.le(a, b));
  else
    return (
      (a.x <= b.x ? 1 : 0) | (a.y <= b.y ? 2 : 0) | (a.z <= b.z ? 4 : 0) | (a.w <= b.w ? 8 : 0)
    );
}

/** `value` in the lanes in which a < b, and +0 in the others. */
@inline export function keepWhereLess(a: v128, b: v128, value: v128): v128 {
  if (IS_WIDE) return v128.and(f32x4.lt(a, b), value);
  else
    return f32x4(
      a.x < b.x ? value.x : 0,
      a.y < b.y ? value.y : 0,
      a.z < b.z ? value.z : 0,
      a.w < b.w ? value.w : 0,
    );
}

/** +0 in the lanes in which a < b, and `value` in the others. */
@inline export function dropWhereLess(a: v128, b: v128, value: v128): v128 {
  if (IS_WIDE) return v128.andnot(value, f32x4.lt(a, b));
  else
    return f32x4(
      a.x < b.x ? 0 : value.x,
      a.y < b.y ? 0 : value.y,
      a.z < b.z ? 0 : value.z,
      a.w < b.w ? 0 : value.w,
    );
}

@inline export function largestOfFour(values: v128): f32 {
  const pairs = f32x4.pmax(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return pairs.x < pairs.y ? pairs.y : pairs.x;
}
