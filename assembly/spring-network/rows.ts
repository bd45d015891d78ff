// Reads and writes rows, whole or lane by lane. `axis` is a constant: 0, 1 or 2.
import { gatherFour } from '../lanes/layout';
import { ROW } from './records';

@inline export function loadRow(vector: usize, axis: i32): Wide {
  return axis == 0
    ? load<Wide>(vector)
    : axis == 1
      ? load<Wide>(vector, ROW)
      : load<Wide>(vector, 2 * ROW);
}

@inline export function storeVector(vector: usize, x: Wide, y: Wide, z: Wide): void {
  store<Wide>(vector, x);
  store<Wide>(vector, y, ROW);
  store<Wide>(vector, z, 2 * ROW);
}

/** Adds `scale`·(x, y, z) to a vector. */
@inline export function addScaled(vector: usize, scale: Wide, x: Wide, y: Wide, z: Wide): void {
  storeVector(
    vector,
    loadRow(vector, 0) + scale * x,
    loadRow(vector, 1) + scale * y,
    loadRow(vector, 2) + scale * z,
  );
}

/** The floats at `offset` from each address of a row of addresses. */
@inline export function gather(addresses: usize, offset: usize): Wide {
  if (IS_WIDE) {
    return gatherFour(
      load<usize>(addresses) + offset,
      load<usize>(addresses, 4) + offset,
      load<usize>(addresses, 8) + offset,
      load<usize>(addresses, 12) + offset,
    );
  } else {
    return load<Wide>(load<usize>(addresses) + offset);
  }
}

/** One float from each quarter of a user's array. */
@inline export function loadQuarters(at: usize, quarter: usize): Wide {
  if (IS_WIDE) return gatherFour(at, at + quarter, at + 2 * quarter, at + 3 * quarter);
  else return load<Wide>(at);
}

@inline export function storeQuarters(at: usize, quarter: usize, value: Wide): void {
  if (IS_WIDE) {
    v128.store32_lane(at, value, 0);
    v128.store32_lane(at + quarter, value, 1);
    v128.store32_lane(at + 2 * quarter, value, 2);
    v128.store32_lane(at + 3 * quarter, value, 3);
  } else {
    store<Wide>(at, value);
  }
}
