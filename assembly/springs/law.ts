// A Hooke spring with a damper along it.
import { addProduct, multiply, splat } from '../lanes/lanes';

/** Ends closer than this have no direction in f32. They are taken to lie along +x, from the first end to the second. */
export const SHORTEST: f32 = 1e-18;

/** The force that pulls the ends together. `stretch` is length − rest length, and `rate` is its change a second. */
@inline export function tension<T>(stiffness: T, stretch: T, damping: T, rate: T): T {
  return addProduct<T>(multiply<T>(stiffness, stretch), damping, rate);
}

@inline export function springEnergy<T>(stiffness: T, stretch: T): T {
  return multiply<T>(multiply<T>(splat<T>(0.5), stiffness), multiply<T>(stretch, stretch));
}
