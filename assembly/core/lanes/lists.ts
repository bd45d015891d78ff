// Lists of 32-bit item indices and floats.
import { gatherFour } from './layout';

// For each four-bit mask, the numbers of its set lanes.
const SET_LANES = memory.data<u32>(
  [
    0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 2, 0,
    3, 0, 0, 0, 0, 3, 0, 0, 1, 3, 0, 0, 0, 1, 3, 0, 2, 3, 0, 0, 0, 2, 3, 0, 1, 2, 3, 0, 0, 1, 2, 3,
  ],
  16,
);

@inline export function indexAt(list: usize, entry: i32): i32 {
  return load<i32>(list + ((<usize>entry) << 2));
}

@inline export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}

@inline export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + ((<usize>index) << 2), value);
}

@inline export function setIndex(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((<usize>index) << 2), value);
}

/** The same integer in every lane. */
@inline export function storeIndexLanes(address: usize, value: i32): void {
  if (IS_WIDE) v128.store(address, i32x4.splat(value));
  else store<i32>(address, value);
}

const LANE_NUMBERS = memory.data<i32>([0, 1, 2, 3], 16);

/** Clears the lanes of a mask, numbered from `first`, that are not before `stop`. */
@inline export function keepBefore(mask: Wide, first: i32, stop: i32): Wide {
  if (IS_WIDE)
    return v128.and(
      mask,
      i32x4.lt_s(i32x4.add(i32x4.splat(first), v128.load(LANE_NUMBERS)), i32x4.splat(stop)),
    );
  else return first < stop ? mask : 0;
}

/**
 * The floats of the items that a list names next, from an array whose items are `stride` bytes
 * apart.
 */
@inline export function gatherListed(array: usize, stride: usize, list: usize): Wide {
  if (IS_WIDE) {
    if (stride == 0) return v128.load32_splat(array);
    return gatherFour(
      array + load<usize>(list) * stride,
      array + load<usize>(list, 4) * stride,
      array + load<usize>(list, 8) * stride,
      array + load<usize>(list, 12) * stride,
    );
  } else {
    return load<f32>(array + load<usize>(list) * stride);
  }
}

/**
 * Appends `first + lane` for each set bit, and returns the list's new end. Scattered hits would
 * defeat a branch predictor, so there is no branch: the list needs room for four entries past its
 * end.
 */
@inline export function appendLanes<T>(listEnd: usize, first: i32, bits: i32): usize {
  if (isVector<T>()) {
    v128.store(listEnd, i32x4.add(i32x4.splat(first), v128.load((<usize>bits) << 4, SET_LANES)));
    return listEnd + ((<usize>popcnt<i32>(bits)) << 2);
  } else {
    store<i32>(listEnd, first);
    return listEnd + ((<usize>bits) << 2);
  }
}

/** The largest of `count` unsigned indices. */
export function largestIndex(list: usize, count: i32): u32 {
  const end = list + ((<usize>count) << 2);
  let largest: u32 = 0;
  if (IS_WIDE) {
    let four = i32x4.splat(0);
    for (; list + 64 <= end; list += 64) {
      const early = i32x4.max_u(v128.load(list), v128.load(list, 16));
      const late = i32x4.max_u(v128.load(list, 32), v128.load(list, 48));
      four = i32x4.max_u(four, i32x4.max_u(early, late));
    }
    four = i32x4.max_u(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
    largest = max<u32>(i32x4.extract_lane(four, 0), i32x4.extract_lane(four, 1));
  }
  for (; list < end; list += 4) largest = max<u32>(largest, load<u32>(list));
  return largest;
}

/** The first of the words [begin, end) in which two arrays differ, or `end`. */
export function firstDifference(first: usize, second: usize, begin: i32, end: i32): i32 {
  if (IS_WIDE) {
    for (; begin + 8 <= end; begin += 8) {
      const offset = (<usize>begin) << 2;
      const early = v128.xor(v128.load(first + offset), v128.load(second + offset));
      const late = v128.xor(v128.load(first + offset, 16), v128.load(second + offset, 16));
      if (v128.any_true(v128.or(early, late))) break;
    }
  }
  while (begin < end && indexAt(first, begin) == indexAt(second, begin)) begin++;
  return begin;
}
