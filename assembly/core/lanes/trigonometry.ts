// Sines and cosines from sums and products alone, so that every host gives the same bits.
import { absolute, roundDown, splat } from './lanes';

/**
 * The direction of a line: angle / π less the nearest integer. Its sine and cosine are the angle's
 * but for a common sign, which a shape with a centre of symmetry does not need.
 */
@inline export function headingOf<T>(radians: T): T {
  const halfTurns = radians * splat<T>(<f32>(1 / Math.PI));
  return halfTurns - roundDown<T>(halfTurns + splat<T>(0.5));
}

/** sin(π·heading), within 7e-5, by the minimax polynomial. */
@inline export function sine<T>(heading: T): T {
  const square = heading * heading;
  return (
    heading * (splat<T>(3.14064) + square * (splat<T>(-5.136905) + square * splat<T>(2.299547)))
  );
}

/** cos(π·heading), within 7e-5. */
@inline export function cosine<T>(heading: T): T {
  return sine<T>(splat<T>(0.5) - absolute<T>(heading));
}

/** 1.5·2⁵². Adding it rounds a number to an integer, which is then in the low bits of the sum. */
const ROUNDER = 6755399441055744.0;

/**
 * Stores cos(angle − iπ/2) for i from 0 to 3, which is cos, sin, −cos and −sin, as f64 within
 * 1e-11.
 */
@inline export function storeCosines(address: usize, angle: f64): void {
  // Through memory, since JS engines allocate for a float that crosses a call.
  store<f64>(address, angle);
  replaceAngle(address);
}

function replaceAngle(address: usize): void {
  const quarters = load<f64>(address) * (2 / Math.PI);
  const rounded = quarters + ROUNDER;
  store<f64>(address, rounded);
  const first = (load<u32>(address) & 3) << 3;
  const x = quarters - (rounded - ROUNDER);
  const square = x * x;
  // The minimax polynomial, in two halves that the processor can work on at once.
  const lowTerms = 1.570796326758 - 0.64596409452 * square;
  const highTerms = 0.07969255932 - square * (0.0046811415 - 0.0001579845 * square);
  const sin = x * (lowTerms + square * square * highTerms);
  const cos = sqrt(1 - sin * sin);
  store<f64>(address + first, cos);
  store<f64>(address + ((first + 8) & 24), sin);
  store<f64>(address + (first ^ 16), -cos);
  store<f64>(address + ((first + 24) & 24), -sin);
}

/** The angle, from 0 to π, that has this sine and cosine. */
export function angleOf(sine: f32, cosine: f32): f32 {
  // Each line halves the angle of a tangent, until a short series is exact.
  const half = sine / (abs(cosine) + sqrt<f32>(sine * sine + cosine * cosine));
  const quarter = half / (<f32>1 + sqrt<f32>(<f32>1 + half * half));
  const eighth = quarter / (<f32>1 + sqrt<f32>(<f32>1 + quarter * quarter));
  const squared = eighth * eighth;
  let series: f32 = 0;
  for (let power: f32 = 9; power > 0; power -= 2) series = <f32>1 / power - squared * series;
  const acute = <f32>8 * eighth * series;
  return cosine < 0 ? <f32>Math.PI - acute : acute;
}
