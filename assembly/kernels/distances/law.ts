// Moves two points along their line of centres towards a wanted distance, each by its share of the
// inverse mass.
import { NO_DIRECTION, splat, squareRoot } from '../../core/lanes/lanes';

/** Under this squared distance, two points have no line of centres. */
export const COINCIDENT: f32 = NO_DIRECTION * NO_DIRECTION;

/** The share of the offset between two points that is too much: negative if they are too near. */
@inline export function excessOf<T>(squared: T, wanted: T): T {
  return splat<T>(1) - wanted / squareRoot<T>(squared);
}
