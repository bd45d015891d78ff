// How hard the balls of a jam strike each other, which bounds the length of a substep. A slice that
// meets more than it has planned for ends early, and the next one plans again.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { Ball, Mode } from '../state/ball';
import { WORLD } from '../state/world';

/** The overlap, in radii, with which a row takes the hardest blow that the jam could give it. */
export const BLOW_SINKING: f32 = 0.35;
const UNPLANNED_SINKING: f32 = 0.6;
/**
 * So many impacts within the jam, for each ball and for a few more, cost as much as a new slice.
 */
const IMPACTS_EACH: f32 = 0.25;
const SPARE_BALLS = 64;

/**
 * A ball's mass for its cross-section. A large ball is stopped by as many small ones as it covers.
 */
@inline export function sectionalMass(mass: f32, radius: f32): f32 {
  return mass / (WORLD.dim == 3 ? radius * radius : radius);
}

/** A blow sinks into a ball, in radii, by its speed × the substep × √(sectional mass / this). */
@inline export function resistanceOf(mass: f32, radius: f32): f32 {
  return sectionalMass(mass, radius) * radius * radius;
}

/** For an impact of two jammed balls, which the solver had no contact for, or could not stop. */
export function noteBlow(a: Ball, b: Ball, speed: f32): void {
  if (<f32>++WORLD.jamImpacts > IMPACTS_EACH * <f32>(WORLD.awake + SPARE_BALLS))
    WORLD.isOutdated = true;
  if (!WORLD.canShorten || a.mode == Mode.driven || b.mode == Mode.driven) return;
  const heavier = maximum(sectionalMass(a.mass, a.radius), sectionalMass(b.mass, b.radius));
  const own = minimum(resistanceOf(a.mass, a.radius), resistanceOf(b.mass, b.radius));
  const rate = speed * sqrt<f32>(heavier / minimum(own, WORLD.leastResistance));
  if (rate * WORLD.substep > UNPLANNED_SINKING) WORLD.isOutdated = true;
}
