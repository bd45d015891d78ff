// Moves floats between memory layouts and lanes.

/** Floats that lie `stride` bytes apart. A stride of 0 repeats one float. */
@inline export function loadStrided<T>(address: usize, stride: usize): T {
  if (isVector<T>()) return <T>loadFourStrided(address, stride);
  else return load<T>(address);
}

@inline export function storeStrided<T>(address: usize, stride: usize, value: T): void {
  if (isVector<T>()) storeFourStrided(address, stride, <v128>value);
  else store<T>(address, value);
}

function loadFourStrided(address: usize, stride: usize): v128 {
  if (stride == 4) return v128.load(address);
  return gatherFour(address, address + stride, address + 2 * stride, address + 3 * stride);
}

function storeFourStrided(address: usize, stride: usize, value: v128): void {
  if (stride == 4) {
    v128.store(address, value);
    return;
  }
  v128.store32_lane(address, value, 0);
  v128.store32_lane(address + stride, value, 1);
  v128.store32_lane(address + 2 * stride, value, 2);
  v128.store32_lane(address + 3 * stride, value, 3);
}

@inline export function gatherFour(
  first: usize,
  second: usize,
  third: usize,
  fourth: usize,
): v128 {
  return v128.load32_lane(
    fourth,
    v128.load32_lane(third, v128.load32_lane(second, v128.load32_zero(first), 1), 2),
    3,
  );
}

/**
 * Four items of `dim` interleaved floats fill `dim` rows of four. Given one value an item,
 * this lines the values up with one of those rows, so that a law on components needs no transpose.
 */
@inline export function spread<T>(values: T, dim: i32, row: i32): T {
  if (isVector<T>()) {
    const v = <v128>values;
    if (dim == 1) return values;
    if (dim == 2)
      return <T>(
        (row == 0 ? v128.shuffle<f32>(v, v, 0, 0, 1, 1) : v128.shuffle<f32>(v, v, 2, 2, 3, 3))
      );
    if (row == 0) return <T>v128.shuffle<f32>(v, v, 0, 0, 0, 1);
    return <T>(
      (row == 1 ? v128.shuffle<f32>(v, v, 1, 1, 2, 2) : v128.shuffle<f32>(v, v, 2, 3, 3, 3))
    );
  } else {
    return values;
  }
}

// Four xyz items are the rows (x0 y0 z0 x1), (y1 z1 x2 y2) and (z2 x3 y3 z3).
// Each shuffle takes two lanes from each side, which is one instruction on x86; engines merge the
// repeated ones.

@inline function lateXy(second: v128, third: v128): v128 {
  return v128.shuffle<f32>(second, third, 2, 3, 5, 6);
}

@inline function earlyYz(first: v128, second: v128): v128 {
  return v128.shuffle<f32>(first, second, 1, 2, 4, 5);
}

@inline export function xOfRows(first: v128, second: v128, third: v128): v128 {
  return v128.shuffle<f32>(first, lateXy(second, third), 0, 3, 4, 6);
}

@inline export function yOfRows(first: v128, second: v128, third: v128): v128 {
  return v128.shuffle<f32>(earlyYz(first, second), lateXy(second, third), 0, 2, 5, 7);
}

@inline export function zOfRows(first: v128, second: v128, third: v128): v128 {
  return v128.shuffle<f32>(earlyYz(first, second), third, 1, 3, 4, 7);
}
