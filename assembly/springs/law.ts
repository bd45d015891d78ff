// A Hooke spring with a damper along it.
import { addProduct, multiply, NO_DIRECTION, splat } from '../lanes/lanes';

/** Ends closer than this are taken to lie along +x, from the first end to the second. */
export const SHORTEST: f32 = NO_DIRECTION;

/** The force that pulls the ends together. `stretch` is length − rest length, and `rate` is its change a second. */
@inline export function tension<T>(stiffness: T, stretch: T, damping: T, rate: T): T {
  return addProduct<T>(multiply<T>(stiffness, stretch), damping, rate);
}

@inline export function springEnergy<T>(stiffness: T, stretch: T): T {
  return multiply<T>(multiply<T>(splat<T>(0.5), stiffness), multiply<T>(stretch, stretch));
}
