// Springs are stored four at a time. Their ends are loaded as whole rows and transposed, so any
// four will do, and the particles' numbering does not matter.
import { lengthSquared, squareRoot } from '../../core/lanes/lanes';
import { Row, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { Particle, ParticleLayout } from './particles';

/** An entry of a bundle's `first` or `second`. A constant offset costs no instruction. */
@inline function endAt(bundle: Bundle, isSecond: bool, lane: i32): Particle {
  const at = changetype<usize>(bundle);
  if (lane == 0) return isSecond ? load<Particle>(at, 16) : load<Particle>(at);
  if (lane == 1) return isSecond ? load<Particle>(at, 20) : load<Particle>(at, 4);
  if (lane == 2) return isSecond ? load<Particle>(at, 24) : load<Particle>(at, 8);
  return isSecond ? load<Particle>(at, 28) : load<Particle>(at, 12);
}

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
    return endAt(this, false, lane);
  }

  @inline secondAt(lane: i32): Particle {
    return endAt(this, true, lane);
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
  /** The length when last measured. */
  length: v128;
}

/** Bundles in a row, of which no two share a particle. */
@unmanaged export class BundleRun {
  /** Addresses of bundles. */
  begin: usize;
  end: usize;
  /** The inverse mass of all their ends, or 0 if those differ. */
  sharedInverseMass: f32;
}

/** How far apart its springs' ends are. */
@inline export function lengthsOf(bundle: Bundle): v128 {
  const a = bundle.across(ParticleLayout.shift, 0);
  const b = bundle.across(ParticleLayout.shift, 1);
  const c = bundle.across(ParticleLayout.shift, 2);
  const d = bundle.across(ParticleLayout.shift, 3);
  const x = bundle.spanX + transposed(a, b, c, d, 0);
  const y = bundle.spanY + transposed(a, b, c, d, 1);
  const z = bundle.spanZ + transposed(a, b, c, d, 2);
  return squareRoot(lengthSquared(x, y, z));
}

export const enum BundleLayout {
  /** Of bundles, of their details and of their lengths. */
  stride = 128,
  /** The most bundles in a run. They and their particles stay in the nearest cache. */
  longestRun = 40,
}

@inline function moveLane(
  bundle: Bundle,
  lane: i32,
  field: usize,
  pull: Row,
  isEven: bool,
): void {
  const first = bundle.firstAt(lane);
  const second = bundle.secondAt(lane);
  if (field == ParticleLayout.shift) {
    const forFirst = isEven ? pull : pull * inverseMassBeside(first, ParticleLayout.shift);
    const forSecond = isEven ? pull : pull * inverseMassBeside(second, ParticleLayout.shift);
    first.shift += forFirst;
    second.shift -= forSecond;
  } else {
    const forFirst = isEven ? pull : pull * inverseMassBeside(first, ParticleLayout.velocity);
    const forSecond = isEven ? pull : pull * inverseMassBeside(second, ParticleLayout.velocity);
    first.velocity += forFirst;
    second.velocity -= forSecond;
  }
}

/** The inverse mass that lies beside a field, in every lane. */
@inline function inverseMassBeside(particle: Particle, field: usize): v128 {
  return v128.load32_splat(changetype<usize>(particle) + field, ParticleLayout.inverseMass);
}

/**
 * Draws each spring's ends together, by their inverse masses times (x, y, z). If `isEven`, all have
 * one inverse mass, by which the caller has multiplied.
 */
@inline export function moveEnds(
  bundle: Bundle,
  field: usize,
  x: v128,
  y: v128,
  z: v128,
  isEven: bool,
): void {
  const zero = zeroRow();
  moveLane(bundle, 0, field, transposed(x, y, z, zero, 0), isEven);
  moveLane(bundle, 1, field, transposed(x, y, z, zero, 1), isEven);
  moveLane(bundle, 2, field, transposed(x, y, z, zero, 2), isEven);
  moveLane(bundle, 3, field, transposed(x, y, z, zero, 3), isEven);
}
