// A Hooke spring with a damper along it.
import { NO_DIRECTION, splat } from '../../core/lanes/lanes';

/** Ends closer than this are taken to lie along +x, from the first end to the second. */
export const SHORTEST: f32 = NO_DIRECTION;

/**
 * The force that pulls the ends together. `stretch` is length − rest length, and `rate` is its
 * change a second.
 */
@inline export function tension<T>(stiffness: T, stretch: T, damping: T, rate: T): T {
  return stiffness * stretch + damping * rate;
}

@inline export function springEnergy<T>(stiffness: T, stretch: T): T {
  return splat<T>(0.5) * stiffness * (stretch * stretch);
}
