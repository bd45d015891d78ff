// Radial laws between two items. A push is positive when it drives them apart.
import { splat } from '../../core/lanes/lanes';
import { floatAt } from '../../core/lanes/lists';
import { setRow } from '../../core/lanes/rows';

// Lennard-Jones, with s = (σ / r)⁶: the energy is 4ε·(s² − s), and the push 24ε·(2s² − s) / r.

/** The energy over 4ε. */
@inline export function lennardJonesEnergy<T>(sixth: T): T {
  return sixth * sixth - sixth;
}

/** The push times r, over 24ε. */
@inline export function lennardJonesPush<T>(sixth: T): T {
  return sixth * sixth + lennardJonesEnergy<T>(sixth);
}

// A table gives the push at even distances, its knots, and the push is linear between them.
// The energy is the integral of that from the distance up to the range.

/**
 * Writes a row for each knot: the push there, its rise to the next knot, and the energy there over
 * the spacing. The last has no rise.
 */
export function writeKnots(knots: usize, values: usize, count: i32): void {
  let energy: f64 = 0;
  for (let knot = count - 1; knot >= 0; knot--) {
    const push = floatAt(values, knot);
    const next = floatAt(values, min(knot + 1, count - 1));
    if (knot < count - 1) energy += (<f64>push + <f64>next) / 2;
    setRow(knots, 16 * knot, f32x4(push, next - push, <f32>energy, 0));
  }
}

/** `past` is the share of the way from a knot to the next. */
@inline export function tablePush<T>(push: T, rise: T, past: T): T {
  return push + rise * past;
}

/** The energy over the spacing. */
@inline export function tableEnergy<T>(energy: T, push: T, rise: T, past: T): T {
  return energy - past * (push + splat<T>(0.5) * rise * past);
}
