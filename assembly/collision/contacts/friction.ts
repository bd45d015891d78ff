import { lesser, minimum, splat } from '../../core/lanes/lanes';

/** Keeps 0 / 0 away, and is far below any real impulse. */
const NO_IMPULSE: f32 = 1e-36;

/**
 * Coulomb's law: the share of a sideways impulse, of size `sideways`, that friction can give beside
 * `normal`.
 */
@inline export function coulombShare<T>(friction: T, normal: T, sideways: T): T {
  const share = (friction * normal) / (splat<T>(NO_IMPULSE) + sideways);
  if (isVector<T>()) return minimum<T>(splat<T>(1), share);
  else return <T>lesser(1, <f32>share);
}

/**
 * The most torque against a ball's rolling, for each unit of load. It has to slow the ball's travel
 * as well as its spin. `spinEase` is mass × radius² / moment of inertia.
 */
@inline export function rollingArmOf(rollingFriction: f32, spinEase: f32, radius: f32): f32 {
  return rollingFriction * (<f32>1 / spinEase + 1) * radius;
}
