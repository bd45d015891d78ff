// Reads the columns of a sorted grid, a few spheres at a time.

/**
 * The squared distances from a point to the sorted centres from one on. `at` is the address of that
 * one's x, and `column` is the grid's.
 */
@inline export function squaredDistances<T>(
  dim: i32,
  at: usize,
  column: usize,
  x: T,
  y: T,
  z: T,
): T {
  const dx = load<T>(at) - x;
  const dy = load<T>(at + column) - y;
  const flat = dx * dx + dy * dy;
  if (dim == 2) return flat;
  const dz = load<T>(at + column + 2 * column) - z;
  return flat + dz * dz;
}

@inline export function radiiAt<T>(at: usize, column: usize): T {
  return load<T>(at + 2 * column);
}

const FIRST_LANES = memory.data<i32>(
  [0, 0, 0, 0, -1, 0, 0, 0, -1, -1, 0, 0, -1, -1, -1, 0, -1, -1, -1, -1],
  16,
);

/** A mask of the first `count` lanes, from 0 to 4, in the WASM back end. */
@inline export function firstLanes(count: i32): v128 {
  return v128.load((<usize>count) << 4, FIRST_LANES);
}

/** The total of a count that was kept in four lanes. */
@inline export function sumOfCounts(counts: v128): i32 {
  const halves = i32x4.add(counts, v128.shuffle<i32>(counts, counts, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}
