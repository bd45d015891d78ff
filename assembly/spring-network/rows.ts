// Reads and writes rows, whole or lane by lane.
import { add, multiply } from '../lanes/lanes';
import { gatherFour } from '../lanes/layout';
import { ROW } from './records';

/** The floats at `offset` from each address of a row of addresses. */
@inline export function gather(addresses: usize, offset: usize): Wide {
  if (ASC_FEATURE_SIMD) {
    return gatherFour(load<usize>(addresses) + offset, load<usize>(addresses, 4) + offset,
      load<usize>(addresses, 8) + offset, load<usize>(addresses, 12) + offset);
  } else {
    return load<Wide>(load<usize>(addresses) + offset);
  }
}

/** The same, as a call, for loops that run once a step. */
export function gatherSeldom(addresses: usize, offset: usize): Wide {
  return gather(addresses, offset);
}

@inline function addToLane(at: usize, x: f32, y: f32, z: f32): void {
  store<f32>(at, load<f32>(at) + x);
  store<f32>(at, load<f32>(at, ROW) + y, ROW);
  store<f32>(at, load<f32>(at, 2 * ROW) + z, 2 * ROW);
}

/** Adds to the vector at `offset` from each address of a row of addresses. */
@inline export function scatterAdd(addresses: usize, offset: usize, x: v128, y: v128, z: v128): void {
  addToLane(load<usize>(addresses) + offset, f32x4.extract_lane(x, 0), f32x4.extract_lane(y, 0), f32x4.extract_lane(z, 0));
  addToLane(load<usize>(addresses, 4) + offset, f32x4.extract_lane(x, 1), f32x4.extract_lane(y, 1), f32x4.extract_lane(z, 1));
  addToLane(load<usize>(addresses, 8) + offset, f32x4.extract_lane(x, 2), f32x4.extract_lane(y, 2), f32x4.extract_lane(z, 2));
  addToLane(load<usize>(addresses, 12) + offset, f32x4.extract_lane(x, 3), f32x4.extract_lane(y, 3), f32x4.extract_lane(z, 3));
}

@inline export function storeVector(at: usize, x: Wide, y: Wide, z: Wide): void {
  store<Wide>(at, x);
  store<Wide>(at, y, ROW);
  store<Wide>(at, z, 2 * ROW);
}

/** Adds `scale`·(x, y, z) to a vector. */
@inline export function addScaled(at: usize, scale: Wide, x: Wide, y: Wide, z: Wide): void {
  store<Wide>(at, add(load<Wide>(at), multiply(scale, x)));
  store<Wide>(at, add(load<Wide>(at, ROW), multiply(scale, y)), ROW);
  store<Wide>(at, add(load<Wide>(at, 2 * ROW), multiply(scale, z)), 2 * ROW);
}

/** One float from each quarter of a user's array. */
@inline export function loadQuarters(at: usize, quarter: usize): Wide {
  if (ASC_FEATURE_SIMD) return gatherFour(at, at + quarter, at + 2 * quarter, at + 3 * quarter);
  else return load<Wide>(at);
}

@inline export function storeQuarters(at: usize, quarter: usize, value: Wide): void {
  if (ASC_FEATURE_SIMD) {
    v128.store32_lane(at, value, 0);
    v128.store32_lane(at + quarter, value, 1);
    v128.store32_lane(at + 2 * quarter, value, 2);
    v128.store32_lane(at + 3 * quarter, value, 3);
  } else {
    store<Wide>(at, value);
  }
}
