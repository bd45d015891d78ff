// Springs are stored four at a time. Their ends are loaded as whole rows and transposed, so any
// four will do, and the particles' numbering does not matter.
import { Row, zeroRow } from '../lanes/rows';
import { transposed } from '../lanes/transpose';
import { Particle, ParticleLayout } from './particles';

/**
 * Four springs with no end in common. A spare lane has the first lane's ends, and no stiffness or
 * damping.
 */
@unmanaged export class Bundle {
  /** Four addresses of particles each. */
  first: v128;
  second: v128;
  /** Second end − first end, from their `start`. */
  spanX: v128;
  spanY: v128;
  spanZ: v128;
  restLength: v128;
  /** Stiffness, as a force or a projection needs it. */
  gain: v128;
  /** The sum of its pulls in this step: in N·s as a force, and in kg·m as a projection. */
  pulls: v128;

  @inline firstAt(lane: i32): Particle {
    return load<Particle>(changetype<usize>(this) + 4 * lane, offsetof<Bundle>('first'));
  }

  @inline secondAt(lane: i32): Particle {
    return load<Particle>(changetype<usize>(this) + 4 * lane, offsetof<Bundle>('second'));
  }

  /** Second end − first end, for one field of the particles. */
  @inline across(field: usize, lane: i32): Row {
    return this.secondAt(lane).rowAt(field) - this.firstAt(lane).rowAt(field);
  }
}

/** What a bundle seldom needs, kept out of the cache's way. */
@unmanaged export class BundleDetail {
  /** The least tension: 0 for a tension-only spring, else −∞. */
  least: v128;
  dampingGain: v128;
  /** Both are 0 once a spring is cut. */
  stiffness: v128;
  damping: v128;
  /** It breaks beyond this length. */
  longest: v128;
  /** 1 / rest length for a whole rod with a free end, else 0. */
  strainScale: v128;
  /** The length when last measured. */
  length: v128;
}

export const enum BundleLayout {
  /** Of bundles, and of their details. */
  stride = 128,
}

@inline function moveLane(bundle: Bundle, lane: i32, field: usize, pull: Row): void {
  const first = changetype<usize>(bundle.firstAt(lane)) + field;
  const second = changetype<usize>(bundle.secondAt(lane)) + field;
  const forFirst = pull * v128.load32_splat(first, ParticleLayout.inverseMass);
  const forSecond = pull * v128.load32_splat(second, ParticleLayout.inverseMass);
  store<Row>(first, load<Row>(first) + forFirst);
  store<Row>(second, load<Row>(second) - forSecond);
}

/** Draws each spring's ends together, by their inverse masses times (x, y, z). */
@inline export function moveEnds(
  bundle: Bundle,
  field: usize,
  x: v128,
  y: v128,
  z: v128,
): void {
  const zero = zeroRow();
  moveLane(bundle, 0, field, transposed(x, y, z, zero, 0));
  moveLane(bundle, 1, field, transposed(x, y, z, zero, 1));
  moveLane(bundle, 2, field, transposed(x, y, z, zero, 2));
  moveLane(bundle, 3, field, transposed(x, y, z, zero, 3));
}
