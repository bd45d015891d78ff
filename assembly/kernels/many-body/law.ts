// A body at the offset d adds strength · d / |d| / max(|d|, minDistance)^falloff to the force on
// another, if 0 < |d| < maxDistance.
import { choose, less, maximum, splat, squareRoot } from '../../core/lanes/lanes';
import { power } from './power';

/** Keeps the force finite between two bodies that all but coincide. */
export const LEAST_DIVISOR: f32 = 1e-34;

/** distance^falloff. */
@inline export function raised<T>(distance: T, falloff: f32): T {
  if (falloff == 1) return distance;
  if (falloff == 2) return distance * distance;
  return power<T>(distance, falloff);
}

/**
 * What strength·d is divided by, from |d|². Under `nearSquared` the force has a constant size, and
 * `softening` is minDistance^falloff.
 */
@inline export function divisorOf<T>(
  squared: T,
  falloff: f32,
  nearSquared: T,
  softening: T,
): T {
  const distance = squareRoot<T>(squared);
  const softened = maximum<T>(splat<T>(LEAST_DIVISOR), distance * softening);
  let plain = squared;
  if (falloff != 1) plain = distance * (falloff == 2 ? squared : raised<T>(distance, falloff));
  return choose<T>(less<T>(squared, nearSquared), softened, plain);
}

/** The dot product, with no work on z in 2D. */
@inline export function dotIn<T>(dim: i32, ax: T, ay: T, az: T, bx: T, by: T, bz: T): T {
  const flat = ax * bx + ay * by;
  return dim == 2 ? flat : flat + az * bz;
}
