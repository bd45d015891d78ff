// Arithmetic on one 3D vector, a row, for code that meets its items one at a time.
import { anyLane, clamp, either, less } from './lanes';

/**
 * Four floats: `.x`, `.y`, `.z`, and a `.w` that is 0 unless a record says otherwise. In 2D, z is 0
 * too. It is a plain value in both back ends, with `+`, `-`, and `*` and `/` component by
 * component. As a field of a record it takes 16 bytes, aligned to 16.
 */
export type Row = v128;

@inline export function makeRow(x: f32, y: f32, z: f32): Row {
  return f32x4(x, y, z, 0);
}

@inline export function zeroRow(): Row {
  return f32x4(0, 0, 0, 0);
}

/** `value` on each of `dim` axes, 2 or 3. */
@inline export function uniformRow(value: f32, dim: i32): Row {
  return makeRow(value, value, dim == 3 ? value : 0);
}

/** The row `offset` bytes into a record. */
@inline export function rowOf<R>(record: R, offset: usize): Row {
  return v128.load(changetype<usize>(record) + offset);
}

@inline export function setRow<R>(record: R, offset: usize, row: Row): void {
  v128.store(changetype<usize>(record) + offset, row);
}

/** `dim` floats, 2 or 3. */
@inline export function readRow(address: usize, dim: i32): Row {
  const flat = v128.load64_zero(address);
  return dim == 3 ? v128.load32_lane(address, flat, 2, 8) : flat;
}

@inline export function writeRow(address: usize, dim: i32, row: Row): void {
  v128.store64_lane(address, row, 0);
  if (dim == 3) v128.store32_lane(address, row, 2, 8);
}

/** Three floats that lie `stride` bytes apart. */
@inline export function readAcross(address: usize, stride: usize): Row {
  const flat = v128.load32_lane(address + stride, v128.load32_zero(address), 1);
  return v128.load32_lane(address + 2 * stride, flat, 2);
}

@inline export function writeAcross(address: usize, stride: usize, row: Row): void {
  v128.store32_lane(address, row, 0);
  v128.store32_lane(address + stride, row, 1);
  v128.store32_lane(address + 2 * stride, row, 2);
}

/** `factor` must be finite, or w becomes NaN. */
@inline export function times(row: Row, factor: f32): Row {
  return row * f32x4.splat(factor);
}

/** `divisor` must not be 0. */
@inline export function over(row: Row, divisor: f32): Row {
  return row / f32x4.splat(divisor);
}

/** The dot product. It leaves w out. */
@inline export function inner(a: Row, b: Row): f32 {
  const products = a * b;
  return products.x + products.y + products.z;
}

@inline export function square(row: Row): f32 {
  return inner(row, row);
}

@inline export function norm(row: Row): f32 {
  return sqrt<f32>(inner(row, row));
}

/** (y, z, x, w). */
@inline function shifted(row: Row): Row {
  return v128.shuffle<f32>(row, row, 1, 2, 0, 3);
}

@inline export function cross(a: Row, b: Row): Row {
  return shifted(a * shifted(b) - shifted(a) * b);
}

@inline export function clampRow(row: Row, low: Row, high: Row): Row {
  return clamp<Row>(row, low, high);
}

@inline export function isOutside(row: Row, low: Row, high: Row): bool {
  if (IS_WIDE) {
    return anyLane<Row>(either<Row>(less<Row>(row, low), less<Row>(high, row)));
  } else {
    const isBelow = row.x < low.x || row.y < low.y || row.z < low.z;
    return isBelow || high.x < row.x || high.y < row.y || high.z < row.z;
  }
}

/**
 * Adding 1.5·2²³ leaves an integer in a float's low bits, which is far quicker than a conversion.
 */
export const LOW_BITS: f32 = 12582912;

/**
 * Σ floor(component)·weight, right in its low 22 bits, for components within ±2²² and three
 * integers at `weights`.
 */
@inline export function weighFloors(row: Row, weights: usize): i32 {
  const floors = f32x4.floor(row);
  if (IS_WIDE) {
    const terms = i32x4.mul(floors + makeRow(LOW_BITS, LOW_BITS, LOW_BITS), v128.load(weights));
    return (
      i32x4.extract_lane(terms, 0) + i32x4.extract_lane(terms, 1) + i32x4.extract_lane(terms, 2)
    );
  } else {
    return (
      <i32>floors.x * load<i32>(weights) +
      <i32>floors.y * load<i32>(weights, 4) +
      <i32>floors.z * load<i32>(weights, 8)
    );
  }
}

/** The part of a row that is perpendicular to a unit vector. */
@inline export function across(row: Row, unit: Row): Row {
  return row - times(unit, inner(row, unit));
}

/** For a row that has something else in its w. */
@inline export function withoutW(row: Row): Row {
  return v128.shuffle<f32>(row, zeroRow(), 0, 1, 2, 4);
}

@inline export function unit(vector: Row): Row {
  return over(vector, norm(vector));
}

/** A unit vector at right angles to a unit vector. */
@inline export function perpendicularTo(normal: Row): Row {
  const sign = <f32>1 - <f32>2 * <f32>(normal.z < 0);
  const share = normal.x / (sign + normal.z);
  return makeRow(<f32>1 - sign * normal.x * share, -sign * normal.y * share, -sign * normal.x);
}

/** A bit for each axis on which `a` is less than `b`. */
@inline export function axesBelow(a: Row, b: Row): i32 {
  if (IS_WIDE) return i32x4.bitmask(f32x4.lt(a, b)) & 7;
  else return (a.x < b.x ? 1 : 0) | (a.y < b.y ? 2 : 0) | (a.z < b.z ? 4 : 0);
}

@inline export function differs(a: Row, b: Row): bool {
  if (IS_WIDE) return v128.any_true(f32x4.ne(a, b));
  else return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}
