// Powers with any exponent, from arithmetic alone, so that every host gives the same bits.
import { clamp, roundDown, splat } from '../../core/lanes/lanes';

const FRACTION_BITS = 23;
const BIAS = 127;
/** The bits of √½. */
const ROOT_HALF = 0x3f3504f3;

/** The integer k for which value / 2ᵏ is from √½ to √2. */
@inline export function exponentOf<T>(value: T): T {
  if (isVector<T>()) {
    const bits = i32x4.sub(<v128>value, i32x4.splat(ROOT_HALF));
    return <T>f32x4.convert_i32x4_s(i32x4.shr_s(bits, FRACTION_BITS));
  } else {
    return <T>((reinterpret<i32>(<f32>value) - ROOT_HALF) >> FRACTION_BITS);
  }
}

/** 2ᵏ for an integer k, which is clamped to the range of f32. */
@inline export function powerOfTwo<T>(whole: T): T {
  const biased = clamp<T>(whole, splat<T>(-126), splat<T>(127)) + splat<T>(<f32>BIAS);
  if (isVector<T>()) return <T>i32x4.shl(i32x4.trunc_sat_f32x4_s(<v128>biased), FRACTION_BITS);
  else return <T>reinterpret<f32>((<i32>(<f32>biased)) << FRACTION_BITS);
}

/** 2 to any power, by the series of exp for what is left over from the nearest integer. */
@inline export function twoToThe<T>(exponent: T): T {
  const whole = roundDown<T>(exponent + splat<T>(0.5));
  const x = (exponent - whole) * splat<T>(<f32>Math.LN2);
  let series = splat<T>(1.0 / 720) + x * splat<T>(1.0 / 5040);
  series = splat<T>(1.0 / 120) + x * series;
  series = splat<T>(1.0 / 24) + x * series;
  series = splat<T>(1.0 / 6) + x * series;
  series = splat<T>(0.5) + x * series;
  series = splat<T>(1) + x * series;
  return (splat<T>(1) + x * series) * powerOfTwo<T>(whole);
}

/** For a base above 0. Its logarithm comes from ln(m) = 2·atanh((m − 1) / (m + 1)). */
function powerOfLanes<T>(base: T, exponent: f32): T {
  const whole = exponentOf<T>(base);
  const mantissa = base * powerOfTwo<T>(-whole);
  const x = (mantissa - splat<T>(1)) / (mantissa + splat<T>(1));
  const squared = x * x;
  let series = splat<T>(1.0 / 5) + squared * splat<T>(1.0 / 7);
  series = splat<T>(1.0 / 3) + squared * series;
  series = splat<T>(1) + squared * series;
  const logarithm = whole + x * series * splat<T>(<f32>(2 * Math.LOG2E));
  return twoToThe<T>(logarithm * splat<T>(exponent));
}

@inline export function power<T>(base: T, exponent: f32): T {
  if (isVector<T>() && !IS_WIDE) {
    const four = <v128>base;
    return <T>(
      f32x4(
        powerOfLanes<f32>(four.x, exponent),
        powerOfLanes<f32>(four.y, exponent),
        powerOfLanes<f32>(four.z, exponent),
        powerOfLanes<f32>(four.w, exponent),
      )
    );
  } else {
    return powerOfLanes<T>(base, exponent);
  }
}
