// Verlet integration, component by component.
import { keep, less, splat } from '../../core/lanes/lanes';
import { Row, zeroRow } from '../../core/lanes/rows';

/** 1 / mass, which is 0 for an immovable item. */
@inline export function inverseMassOf<T>(mass: T): T {
  return splat<T>(1) / mass;
}

/** Gravity leaves an immovable item alone. */
@inline export function gravityOn<T>(inverseMass: T, gravity: T): T {
  return keep<T>(less<T>(splat<T>(0), inverseMass), gravity);
}

/** force / mass + gravity, where the gravity is from `gravityOn`. */
@inline export function acceleration<T>(force: T, inverseMass: T, gravity: T): T {
  return force * inverseMass + gravity;
}

/** `acceleration` for all the components of one item, since JS has no mask for a row. */
@inline export function accelerationOfItem(force: Row, inverseMass: f32, gravity: Row): Row {
  return force * splat<Row>(inverseMass) + (inverseMass > 0 ? gravity : zeroRow());
}

/**
 * The velocity after accelerating for `time`. Half a kick, a drift and half a kick make one
 * velocity Verlet step.
 */
@inline export function kick<T>(velocity: T, acceleration: T, time: T): T {
  return velocity + acceleration * time;
}

@inline export function drift<T>(position: T, velocity: T, time: T): T {
  return position + velocity * time;
}

/**
 * The position form: how far an item goes in a step. `coasting` is its last travel · dt /
 * previousDt, and `reach` is dt·(dt + previousDt) / 2. They are added first, so the position is
 * rounded once.
 */
@inline export function travelOf<T>(coasting: T, acceleration: T, reach: T): T {
  return coasting + acceleration * reach;
}

/**
 * What that rounding took from the travel. Given back at the next step, it keeps the velocity to
 * its own last digit instead of the position's: this is Kahan's compensated sum.
 */
@inline export function remainderOf<T>(travel: T, position: T, next: T): T {
  return travel - (next - position);
}
