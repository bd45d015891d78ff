// Arithmetic on one lane (`f32`) or four (`v128`), with the same bits in each lane either way.
// A law is written once over these and `+ - * /`, which tools/transforms/operators.js gives to
// `v128`. `a + b * c` is rounded twice: a fused one would differ between machines. `Wide` is the
// widest type that the build has.

/** Floats in a `Wide`. */
export const LANES: i32 = sizeof<Wide>() >> 2;

/** Below this length, an offset has no direction in f32. */
export const NO_DIRECTION: f32 = 1e-18;

@inline export function splat<T>(value: f32): T {
  if (isVector<T>()) return <T>f32x4.splat(value);
  else return <T>value;
}

/** The float at `address`, in every lane. */
@inline export function loadSplat<T>(address: usize): T {
  if (isVector<T>()) return <T>v128.load32_splat(address);
  else return load<T>(address);
}

@inline export function absolute<T>(a: T): T {
  if (isVector<T>()) return <T>f32x4.abs(<v128>a);
  else return <T>abs<f32>(<f32>a);
}

@inline export function squareRoot<T>(a: T): T {
  if (isVector<T>()) return <T>f32x4.sqrt(<v128>a);
  else return <T>sqrt<f32>(<f32>a);
}

@inline export function roundDown<T>(a: T): T {
  if (isVector<T>()) return <T>f32x4.floor(<v128>a);
  else return <T>floor<f32>(<f32>a);
}

/**
 * `b` where it is less than `a`, else `a`, so a NaN in `b` is dropped. One instruction, where `min`
 * takes eight.
 */
@inline export function minimum<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.pmin(<v128>a, <v128>b);
  else return <f32>b < <f32>a ? b : a;
}

/** `b` where it is greater than `a`, else `a`, so a NaN in `b` is dropped. */
@inline export function maximum<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.pmax(<v128>a, <v128>b);
  else return <f32>a < <f32>b ? b : a;
}

/** A NaN becomes `low`. */
@inline export function clamp<T>(value: T, low: T, high: T): T {
  return minimum<T>(high, maximum<T>(low, value));
}

@inline export function dot<T>(ax: T, ay: T, az: T, bx: T, by: T, bz: T): T {
  return ax * bx + ay * by + az * bz;
}

@inline export function lengthSquared<T>(x: T, y: T, z: T): T {
  return dot<T>(x, y, z, x, y, z);
}

// A mask is all ones or all zeros in each of four lanes. In one lane it is 1 or 0, since JS
// reinterprets bits slowly.

@inline function maskOf(condition: bool): f32 {
  return condition ? 1 : 0;
}

@inline export function less<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.lt(<v128>a, <v128>b);
  else return <T>maskOf(<f32>a < <f32>b);
}

@inline export function lessOrEqual<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.le(<v128>a, <v128>b);
  else return <T>maskOf(<f32>a <= <f32>b);
}

@inline export function equal<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>f32x4.eq(<v128>a, <v128>b);
  else return <T>maskOf(<f32>a == <f32>b);
}

@inline export function both<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>v128.and(<v128>a, <v128>b);
  else return <f32>a != 0 ? b : a;
}

@inline export function either<T>(a: T, b: T): T {
  if (isVector<T>()) return <T>v128.or(<v128>a, <v128>b);
  else return <f32>a != 0 ? a : b;
}

@inline export function choose<T>(mask: T, whereSet: T, elsewhere: T): T {
  if (isVector<T>()) return <T>v128.bitselect(<v128>whereSet, <v128>elsewhere, <v128>mask);
  else return <f32>mask != 0 ? whereSet : elsewhere;
}

/** `value` where the mask is set, and +0 elsewhere. */
@inline export function keep<T>(mask: T, value: T): T {
  if (isVector<T>()) return <T>v128.and(<v128>mask, <v128>value);
  else return <f32>mask != 0 ? value : <T>0;
}

/** +0 where the mask is set, and `value` elsewhere. */
@inline export function drop<T>(mask: T, value: T): T {
  if (isVector<T>()) return <T>v128.andnot(<v128>value, <v128>mask);
  else return <f32>mask != 0 ? <T>0 : value;
}

/** One bit a lane, lane 0 lowest. */
@inline export function maskBits<T>(mask: T): i32 {
  if (isVector<T>()) return i32x4.bitmask(<v128>mask);
  else return <i32>(<f32>mask != 0);
}

@inline export function anyLane<T>(mask: T): bool {
  return maskBits<T>(mask) != 0;
}

@inline export function largestLane<T>(values: T): f32 {
  if (isVector<T>()) {
    const pairs = f32x4.pmax(
      <v128>values,
      v128.shuffle<f32>(<v128>values, <v128>values, 2, 3, 0, 1),
    );
    return f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)).x;
  } else {
    return <f32>values;
  }
}

// The minimum of two single floats is a branch. These use lanes, for where it cannot be predicted.

@inline export function lesser(a: f32, b: f32): f32 {
  if (IS_WIDE) return minimum<v128>(f32x4.splat(a), f32x4.splat(b)).x;
  else return minimum<f32>(a, b);
}

@inline export function greater(a: f32, b: f32): f32 {
  if (IS_WIDE) return maximum<v128>(f32x4.splat(a), f32x4.splat(b)).x;
  else return maximum<f32>(a, b);
}
