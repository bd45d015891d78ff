// Sines and cosines from sums and products alone, so that every host gives the same bits.
import { absolute, add, addProduct, loadSplat, multiply, roundDown, subtract } from './lanes';

// Read from memory, which takes one instruction; V8 builds a vector constant with four.
// The first three are the minimax odd polynomial for sin(πx) on |x| ≤ 1/2.
const TERMS = memory.data<f32>([3.14064, -5.136905, 2.299547, 0.31830987, 0.5]);
const enum Term { first = 0, third = 4, fifth = 8, perRadian = 12, half = 16 }

@inline function term<T>(which: Term): T {
  return loadSplat<T>(TERMS + which);
}

/**
 * The direction of a line: angle / π less the nearest integer. Its sine and cosine are the angle's but for a common sign,
 * which a shape with a centre of symmetry does not need.
 */
@inline export function headingOf<T>(radians: T): T {
  const halfTurns = multiply<T>(radians, term<T>(Term.perRadian));
  return subtract<T>(halfTurns, roundDown<T>(add<T>(halfTurns, term<T>(Term.half))));
}

/** sin(π·heading), within 7e-5. */
@inline export function sine<T>(heading: T): T {
  const square = multiply<T>(heading, heading);
  return multiply<T>(heading, addProduct<T>(term<T>(Term.first), square, addProduct<T>(term<T>(Term.third), square, term<T>(Term.fifth))));
}

/** cos(π·heading), within 7e-5. */
@inline export function cosine<T>(heading: T): T {
  return sine<T>(subtract<T>(term<T>(Term.half), absolute<T>(heading)));
}

/** 1.5·2⁵². Adding it rounds a number to an integer, which is then in the low bits of the sum. */
const ROUNDER = 6755399441055744.0;

/** Stores cos(angle − iπ/2) for i from 0 to 3, which is cos, sin, −cos and −sin, as f64 within 1e-11. */
@inline export function storeCosines(address: usize, angle: f64): void {
  // Through memory, since JS engines allocate for a float that crosses a call.
  store<f64>(address, angle);
  replaceAngle(address);
}

function replaceAngle(address: usize): void {
  const quarters = load<f64>(address) * (2 / Math.PI), rounded = quarters + ROUNDER;
  store<f64>(address, rounded);
  const first = (load<u32>(address) & 3) << 3, x = quarters - (rounded - ROUNDER), square = x * x;
  const sin = x * (1.570796326758 - 0.64596409452 * square + square * square * (0.07969255932 - square * (0.0046811415 - 0.0001579845 * square)));
  const cos = sqrt(1 - sin * sin);
  store<f64>(address + first, cos);
  store<f64>(address + ((first + 8) & 24), sin);
  store<f64>(address + (first ^ 16), -cos);
  store<f64>(address + ((first + 24) & 24), -sin);
}
