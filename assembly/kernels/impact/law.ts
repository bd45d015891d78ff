// Newton's law of restitution, for one component of two velocities.
import { anyLane, choose, either, equal, keep, less, splat } from '../../core/lanes/lanes';

/** Past this total mass, the products in the law could overflow. */
const HEAVY: f32 = 1e18;
/** 2⁻⁶⁴: a power of two scales both masses without changing a bit of the result. */
const LIGHTEN: f32 = 5.421010862427522e-20;

/**
 * (p + other·e·(theirs − own)) / total. Both bodies obey it, each with the other's mass and
 * velocity.
 */
@inline export function velocityAfter<T>(
  momentum: T,
  totalMass: T,
  otherMass: T,
  restitution: T,
  own: T,
  theirs: T,
): T {
  return (momentum + otherMass * restitution * (theirs - own)) / totalMass;
}

@inline export function momentumOf<T>(massA: T, velocityA: T, massB: T, velocityB: T): T {
  return massA * velocityA + massB * velocityB;
}

@inline export function isImmovable<T>(mass: T): T {
  return equal<T>(mass, splat<T>(Infinity));
}

/**
 * True if a lane needs `velocityAfterAnyMass`. `heavy` is `heavyMass()`, which a hot loop keeps in
 * a register.
 */
@inline export function anyHeavy<T>(totalMass: T, heavy: T): bool {
  return anyLane<T>(less<T>(heavy, totalMass));
}

@inline export function heavyMass<T>(): T {
  return splat<T>(HEAVY);
}

/** Finite stand-ins with the same ratio: 1 against 0 where a body is immovable. */
@inline function workingMass<T>(mass: T, otherMass: T): T {
  const immovable = isImmovable<T>(mass);
  const scaled = choose<T>(
    less<T>(heavyMass<T>(), mass + otherMass),
    mass * splat<T>(LIGHTEN),
    mass,
  );
  return choose<T>(
    either<T>(immovable, isImmovable<T>(otherMass)),
    keep<T>(immovable, splat<T>(1)),
    scaled,
  );
}

/** The velocity of one body afterwards, for any masses, infinite ones included. */
export function velocityAfterAnyMass<T>(
  mass: T,
  own: T,
  otherMass: T,
  theirs: T,
  restitution: T,
): T {
  const mine = workingMass<T>(mass, otherMass);
  const other = workingMass<T>(otherMass, mass);
  const after = velocityAfter<T>(
    momentumOf<T>(mine, own, other, theirs),
    mine + other,
    other,
    restitution,
    own,
    theirs,
  );
  return choose<T>(isImmovable<T>(mass), own, after);
}

/** The change in one body's velocity, for any masses. */
@inline export function velocityChange<T>(
  mass: T,
  own: T,
  otherMass: T,
  theirs: T,
  restitution: T,
): T {
  const total = mass + otherMass;
  if (anyHeavy<T>(total, heavyMass<T>()))
    return velocityAfterAnyMass<T>(mass, own, otherMass, theirs, restitution) - own;
  return (
    velocityAfter<T>(
      momentumOf<T>(mass, own, otherMass, theirs),
      total,
      otherMass,
      restitution,
      own,
      theirs,
    ) - own
  );
}
