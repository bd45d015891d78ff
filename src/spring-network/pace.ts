// How many substeps a second a network needs. docs/spring-network.md states these rules.
import type { Model } from './options.js';

/** Rates, in substeps a second. */
export interface Pace {
  /** Below this, the springs' forces may be unstable. */
  readonly stable: number;
  /** The most that accuracy may ask for. */
  readonly affordable: number;
  /** Each solver's default. */
  readonly verlet: number;
  readonly xpbd: number;
}

const LEAST_RATE = 480;
const MOST_RATE = 120_000;
/** Springs times substeps a second: a few milliseconds of each frame. */
const BUDGET = 6e7;
/** Verlet takes 20 substeps in the period of any one spring, which is then right to 0.4%. */
const SUBSTEPS_A_RADIAN = 20 / (2 * Math.PI);
/** The strain that XPBD may allow a rod under the weight of the heaviest particle. */
const ROD_STRAIN = 1e-3;
/** A lag below this share of a substep is not worth the dampers' time. */
const LEAST_LAG = 2e-7;

export function paceOf(
  { count, mass, drag, springs, restLength, stiffness, damping, gravity }: Model,
  inverseMass: Float32Array,
): Pace {
  // Gershgorin's bounds on ω² and on the rate of damping, at each particle.
  const squared = new Float64Array(count);
  const decay = new Float64Array(count).map(
    (_, particle) => drag[particle] * inverseMass[particle],
  );
  let ownSquared = 0;
  let rodGive = 0;
  for (let end = 0; end < springs.length; end++) {
    const spring = end >> 1;
    const particle = springs[end];
    const own = inverseMass[particle];
    const other = inverseMass[springs[end ^ 1]];
    if (stiffness[spring] < Infinity) {
      const weight = own + Math.sqrt(own * other);
      squared[particle] += stiffness[spring] * weight;
      decay[particle] += damping[spring] * weight;
      ownSquared = Math.max(ownSquared, stiffness[spring] * (own + other));
    } else if (restLength[spring] > 0) {
      rodGive = Math.max(rodGive, (own + other) / restLength[spring]);
    }
  }
  const largest = (values: Float64Array): number =>
    Math.fround(values.reduce((most, value) => Math.max(most, value), 0));
  const mostDecay = largest(decay);
  const own = Math.sqrt(ownSquared);
  // The root of ω²h² + 4γh = 4.
  const stable = (mostDecay + Math.sqrt(mostDecay * mostDecay + largest(squared))) / 2;
  const heaviest = mass.reduce(
    (most, value, particle) => (inverseMass[particle] > 0 ? Math.max(most, value) : most),
    0,
  );
  const forRods = Math.sqrt(
    (rodGive * heaviest * Math.sqrt(gravity.reduce((sum, value) => sum + value * value, 0))) /
      ROD_STRAIN,
  );
  const affordable = Math.max(LEAST_RATE, Math.min(MOST_RATE, BUDGET / restLength.length));
  return {
    stable,
    affordable,
    verlet: Math.max(LEAST_RATE, 1.25 * stable, Math.min(affordable, own * SUBSTEPS_A_RADIAN)),
    xpbd: Math.max(LEAST_RATE, Math.min(affordable, Math.max(1.05 * stable, own, forRods))),
  };
}

/**
 * A substep that keeps changing its length pumps a stiff spring, as a child does a swing. This is
 * the damping, for each unit of stiffness, that takes that energy out again. It is 0 while `dt` is
 * steady, and never uses more than half of the margin of stability.
 */
export function lagOf(
  { stable }: Pace,
  isVerlet: boolean,
  h: number,
  lastH: number,
  substeps: number,
): number {
  const change = Math.min(1, Math.abs(h - lastH) / h);
  const nearness = h * stable * h * stable;
  // Verlet is pumped only at second order, which matters near its limit alone.
  const share = isVerlet ? (4 * change * change * nearness * nearness) / substeps : change / 2;
  return stable > 0 && share > LEAST_LAG ? h * Math.min(share, (1 - nearness) / 4 / nearness) : 0;
}
