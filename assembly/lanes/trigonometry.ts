// Sines and cosines from sums and products alone, so that every host gives the same bits.
import { absolute, add, addProduct, loadSplat, maximum, minimum, multiply, negate, roundDown, subtract } from './lanes';

// Read from memory, which takes one instruction; V8 builds a vector constant with four.
// The first four are the minimax odd polynomial for sin(2πx) on |x| ≤ 1/4.
const TERMS = memory.data<f32>([6.283164, -41.337143, 81.34077, -70.99342, 0.15915494, 0.5, 0.25]);
const enum Term { first = 0, third = 4, fifth = 8, seventh = 12, turnsPerRadian = 16, half = 20, quarter = 24 }

@inline function term<T>(which: Term): T {
  return loadSplat<T>(TERMS + which);
}

/** An angle as a fraction of a turn, from −1/2 to 1/2. Its error is that of rounding the angle to f32 twice. */
@inline export function turnsOf<T>(radians: T): T {
  const turns = multiply<T>(radians, term<T>(Term.turnsPerRadian));
  return subtract<T>(turns, roundDown<T>(add<T>(turns, term<T>(Term.half))));
}

@inline function sineNearZero<T>(turns: T): T {
  const square = multiply<T>(turns, turns);
  const high = addProduct<T>(term<T>(Term.fifth), square, term<T>(Term.seventh));
  return multiply<T>(turns, addProduct<T>(term<T>(Term.first), square, addProduct<T>(term<T>(Term.third), square, high)));
}

/** The sine of a result of `turnsOf`, within 1e-6. */
@inline export function sine<T>(turns: T): T {
  const half = term<T>(Term.half);
  return sineNearZero<T>(maximum<T>(minimum<T>(turns, subtract<T>(half, turns)), subtract<T>(negate<T>(half), turns)));
}

/** The cosine of a result of `turnsOf`, within 1e-6. */
@inline export function cosine<T>(turns: T): T {
  return sineNearZero<T>(subtract<T>(term<T>(Term.quarter), absolute<T>(turns)));
}

/** Stores cos(angle − iπ/2) for i from 0 to 3, which is cos, sin, −cos and −sin, as f64 within 1e-12. */
@inline export function storeCosines(address: usize, angle: f64): void {
  const quarters = angle * (2 / Math.PI), whole = floor(quarters + 0.5);
  const x = (quarters - whole) * (Math.PI / 2), x2 = x * x, x4 = x2 * x2;
  const sin = x * (1 - x2 * (1.0 / 6) + x4 * (1.0 / 120 - x2 * (1.0 / 5040) + x4 * (1.0 / 362880 - x2 * (1.0 / 39916800) + x4 * (1.0 / 6227020800))));
  const cos = 1 - x2 * 0.5 + x4 * (1.0 / 24 - x2 * (1.0 / 720) + x4 * (1.0 / 40320 - x2 * (1.0 / 3628800) + x4 * (1.0 / 479001600)));
  const turn = whole - 4 * floor(whole * 0.25), first = turn > 0 ? <usize><i32>turn << 3 : 0;
  store<f64>(address + first, cos);
  store<f64>(address + ((first + 8) & 24), sin);
  store<f64>(address + (first ^ 16), -cos);
  store<f64>(address + ((first + 24) & 24), -sin);
}
