// Arithmetic on one 3D vector, a row, for code that meets its items one at a time. A row in memory takes 16 bytes, the last 4 zero.
//
// With SIMD a row is a `v128`. Without, it is the address of three floats, and each operation is a call that puts its result
// in a ring, which keeps the JS small. So there a row from `rowOf` changes with its memory, and a computed row lasts for
// the next 255 operations: keep one in memory across a loop.
import { anyLane, clamp, dot, either, less } from './lanes';

/** Only its type matters: AssemblyScript has no other way for source to choose a type by build. */
export const ROW = ASC_FEATURE_SIMD ? f32x4(0, 0, 0, 0) : <usize>0;

const RING = memory.data(4096, 16);
/** The row (1, 1, 1). */
export const ONES = memory.data<f32>([1, 1, 1, 0], 16);
/** Adding 1.5·2²³ leaves an integer in a float's low bits, which is far quicker than a conversion. */
const LOW_BITS = memory.data<f32>([12582912, 12582912, 12582912, 0], 16);
const ZERO = memory.data(16, 16);
/** JS engines box a float that crosses a call, so floats go through here. */
const PASSED = memory.data(4, 4);
let turn: usize = 0;

@inline function fresh(x: f32, y: f32, z: f32): usize {
  const row = RING + (turn = (turn + 16) & 4095);
  store<f32>(row, x);
  store<f32>(row, y, 4);
  store<f32>(row, z, 8);
  return row;
}

@inline function at(row: usize, axis: usize): f32 {
  return load<f32>(row + 4 * axis);
}

function sumOf(a: usize, b: usize): usize {
  return fresh(at(a, 0) + at(b, 0), at(a, 1) + at(b, 1), at(a, 2) + at(b, 2));
}

function differenceOf(a: usize, b: usize): usize {
  return fresh(at(a, 0) - at(b, 0), at(a, 1) - at(b, 1), at(a, 2) - at(b, 2));
}

function productOf(a: usize): usize {
  const factor = load<f32>(PASSED);
  return fresh(at(a, 0) * factor, at(a, 1) * factor, at(a, 2) * factor);
}

function passDot(a: usize, b: usize): void {
  store<f32>(PASSED, dot<f32>(at(a, 0), at(a, 1), at(a, 2), at(b, 0), at(b, 1), at(b, 2)));
}

function gathered(address: usize, stride: usize, dim: i32): usize {
  return fresh(load<f32>(address), load<f32>(address + stride), dim == 3 ? load<f32>(address + 2 * stride) : 0);
}

function scatter(address: usize, stride: usize, dim: i32, row: usize): void {
  store<f32>(address, at(row, 0));
  store<f32>(address + stride, at(row, 1));
  if (dim == 3) store<f32>(address + 2 * stride, at(row, 2));
}

function copy(address: usize, row: usize): void {
  scatter(address, 4, 3, row);
}

function clampOf(row: usize, low: usize, high: usize): usize {
  const result = gathered(row, 4, 3);
  for (let axis: usize = 0; axis < 3; axis++) store<f32>(result + 4 * axis, clamp<f32>(at(row, axis), at(low, axis), at(high, axis)));
  return result;
}

/** The row `offset` bytes into a record. */
@inline export function rowOf<R, T>(_like: T, record: R, offset: usize): T {
  if (isVector<T>()) return <T>v128.load(changetype<usize>(record) + offset);
  else return <T>(changetype<usize>(record) + offset);
}

@inline export function setRow<R, T>(record: R, offset: usize, row: T): void {
  if (isVector<T>()) v128.store(changetype<usize>(record) + offset, <v128>row);
  else copy(changetype<usize>(record) + offset, <usize>row);
}

@inline export function zeroRow<T>(like: T): T {
  if (isVector<T>()) return like;
  else return <T>ZERO;
}

/** `dim` floats, 2 or 3. In 2D, z is 0. */
@inline export function readRow<T>(_like: T, address: usize, dim: i32): T {
  if (isVector<T>()) {
    const flat = v128.load64_zero(address);
    return <T>(dim == 3 ? v128.load32_lane(address, flat, 2, 8) : flat);
  } else {
    return <T>gathered(address, 4, dim);
  }
}

@inline export function writeRow<T>(address: usize, dim: i32, row: T): void {
  if (isVector<T>()) {
    v128.store64_lane(address, <v128>row, 0);
    if (dim == 3) v128.store32_lane(address, <v128>row, 2, 8);
  } else {
    scatter(address, 4, dim, <usize>row);
  }
}

/** Three floats that lie `stride` bytes apart. */
@inline export function readAcross<T>(_like: T, address: usize, stride: usize): T {
  if (isVector<T>()) return <T>v128.load32_lane(address + 2 * stride, v128.load32_lane(address + stride, v128.load32_zero(address), 1), 2);
  else return <T>gathered(address, stride, 3);
}

@inline export function writeAcross<T>(address: usize, stride: usize, row: T): void {
  if (isVector<T>()) {
    v128.store32_lane(address, <v128>row, 0);
    v128.store32_lane(address + stride, <v128>row, 1);
    v128.store32_lane(address + 2 * stride, <v128>row, 2);
  } else {
    scatter(address, stride, 3, <usize>row);
  }
}

@inline export function plus<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.add(<v128>a, <v128>b);
  else return <T>sumOf(<usize>a, <usize>b);
}

@inline export function minus<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.sub(<v128>a, <v128>b);
  else return <T>differenceOf(<usize>a, <usize>b);
}

/** `factor` must be finite. */
@inline export function times<T>(row: T, factor: f32): T {
  if (isVector<T>()) return <T>f32x4.mul(<v128>row, f32x4.splat(factor));
  else {
    store<f32>(PASSED, factor);
    return <T>productOf(<usize>row);
  }
}

function quotientOf(a: usize): usize {
  const divisor = load<f32>(PASSED);
  return fresh(at(a, 0) / divisor, at(a, 1) / divisor, at(a, 2) / divisor);
}

/** `divisor` must not be 0. */
@inline export function over<T>(row: T, divisor: f32): T {
  if (isVector<T>()) return <T>f32x4.div(<v128>row, f32x4.splat(divisor));
  else {
    store<f32>(PASSED, divisor);
    return <T>quotientOf(<usize>row);
  }
}

function sumWithProduct(a: usize, b: usize): usize {
  return sumOf(a, productOf(b));
}

/** a + b·factor. */
@inline export function plusTimes<T>(a: T, b: T, factor: f32): T {
  if (isVector<T>()) return plus<T>(a, times<T>(b, factor));
  else {
    store<f32>(PASSED, factor);
    return <T>sumWithProduct(<usize>a, <usize>b);
  }
}

@inline export function inner<T>(a: T, b: T): f32 {
  if (isVector<T>()) {
    const products = f32x4.mul(<v128>a, <v128>b);
    return f32x4.extract_lane(products, 0) + f32x4.extract_lane(products, 1) + f32x4.extract_lane(products, 2);
  } else {
    passDot(<usize>a, <usize>b);
    return load<f32>(PASSED);
  }
}

@inline export function square<T>(row: T): f32 {
  return inner<T>(row, row);
}

@inline export function norm<T>(row: T): f32 {
  return sqrt<f32>(inner<T>(row, row));
}

@inline export function clampRow<T>(row: T, low: T, high: T): T {
  if (isVector<T>()) return clamp<T>(row, low, high);
  else return <T>clampOf(<usize>row, <usize>low, <usize>high);
}

function isOutsideOf(row: usize, low: usize, high: usize): bool {
  for (let axis: usize = 0; axis < 3; axis++) {
    if (at(row, axis) < at(low, axis) || at(high, axis) < at(row, axis)) return true;
  }
  return false;
}

@inline export function isOutside<T>(row: T, low: T, high: T): bool {
  if (isVector<T>()) return anyLane<T>(either<T>(less<T>(row, low), less<T>(high, row)));
  else return isOutsideOf(<usize>row, <usize>low, <usize>high);
}

function flooredInner(row: usize, weights: usize): i32 {
  let total = 0;
  for (let axis: usize = 0; axis < 3; axis++) total += <i32>floor<f32>(at(row, axis)) * load<i32>(weights + 4 * axis);
  return total;
}

/** Σ floor(component)·weight, right in its low 22 bits, for components within ±2²² and three integers at `weights`. */
@inline export function weighFloors<T>(row: T, weights: usize): i32 {
  if (isVector<T>()) {
    const terms = i32x4.mul(f32x4.add(f32x4.floor(<v128>row), v128.load(LOW_BITS)), v128.load(weights));
    return i32x4.extract_lane(terms, 0) + i32x4.extract_lane(terms, 1) + i32x4.extract_lane(terms, 2);
  } else {
    return flooredInner(<usize>row, weights);
  }
}
