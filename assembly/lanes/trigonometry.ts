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

/** Stores cos(angle − iπ/2) for i from 0 to 3, which is cos, sin, −cos and −sin, as f64 within 1e-11. */
@inline export function storeCosines(address: usize, angle: f64): void {
  const quarters = angle * (2 / Math.PI), whole = floor(quarters + 0.5);
  const x = quarters - whole, square = x * x;
  const sin = x * (1.570796326758 - 0.64596409452 * square + square * square * (0.07969255932 - square * (0.0046811415 - 0.0001579845 * square)));
  const cos = sqrt(1 - sin * sin);
  const turn = whole - 4 * floor(whole * 0.25), first = turn > 0 ? <usize><i32>turn << 3 : 0;
  store<f64>(address + first, cos);
  store<f64>(address + ((first + 8) & 24), sin);
  store<f64>(address + (first ^ 16), -cos);
  store<f64>(address + ((first + 24) & 24), -sin);
}
