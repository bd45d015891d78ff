// Penalty contact: each vertex with φ < 0 has the energy k/2·m·φ².
import { both, keep, less, splat } from '../../core/lanes/lanes';

/**
 * k·m where the vertex is in contact, else 0. It is the Hessian's factor on nnᵀ. Immovable vertices
 * feel nothing.
 */
@inline export function contactWeight<T>(stiffness: T, mass: T, distance: T): T {
  return keep<T>(
    both<T>(less<T>(distance, splat<T>(0)), less<T>(mass, splat<T>(Infinity))),
    stiffness * mass,
  );
}

/** k·m·φ, the gradient's factor on n. */
@inline export function contactSlope<T>(weight: T, distance: T): T {
  return weight * distance;
}

@inline export function contactEnergy<T>(weight: T, distance: T): T {
  return splat<T>(0.5) * contactSlope<T>(weight, distance) * distance;
}
