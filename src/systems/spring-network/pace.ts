// How many substeps a second a part needs, judged before it is stepped.
// docs/internals/spring-network.md states these rules.
import type { Layout } from './layout.js';
import type { PartOrder } from './order.js';

/** Rates, in substeps a second. */
export interface Pace {
  /** Below this, the springs' forces may be unstable. */
  readonly stable: number;
  /** The most that accuracy may ask for. */
  readonly affordable: number;
  /** Verlet's default. */
  readonly verlet: number;
  /** What XPBD needs for the springs. */
  readonly xpbd: number;
  /** A world's beats, in each of which no spring swings by much more than a radian. */
  readonly beats: number;
  /** What swept rods need under a gravity of 1. It grows as the root of gravity. */
  readonly forWeight: number;
  /** The mean rest length of its springs, or Infinity if they have none. */
  readonly spacing: number;
}

const LEAST_RATE = 480;
const MOST_RATE = 120_000;
/** A piece's work times its substeps a second: a few milliseconds of each frame. */
const BUDGET = 6e7;
/** Many pieces of one kind have at most this many budgets between them. */
const MOST_BUDGETS = 8;
/** Verlet takes 20 substeps in the period of any one spring, which is then right to 0.4%. */
const SUBSTEPS_A_RADIAN = 20 / (2 * Math.PI);
/** The strain that XPBD may allow a rod under the weight of the heaviest particle. */
const ROD_STRAIN = 4e-3;
/** A lag below this share of a substep is not worth the dampers' time. */
const LEAST_LAG = 2e-7;

export function paceOf(
  { model, ends, restLength: { last: restLength } }: Layout,
  { particles, pieceWork, work }: PartOrder,
  inverseMass: Float32Array,
): Pace {
  const { mass, drag, springs, stiffness, damping } = model;
  // Gershgorin's bounds on ω² and on the rate of damping.
  let mostSquared = 0;
  let mostDecay = 0;
  let ownSquared = 0;
  let rodGive = 0;
  let heaviest = 0;
  let lengths = 0;
  let endCount = 0;
  for (let place = 0; place < particles.length; place++) {
    const particle = particles[place];
    const own = inverseMass[particle];
    let squared = 0;
    let decay = drag[particle] * own;
    for (let at = ends.starts[particle]; at < ends.starts[particle + 1]; at++) {
      const spring = ends.items[at] >> 1;
      const other = inverseMass[springs[ends.items[at] ^ 1]];
      lengths += restLength[spring];
      endCount++;
      if (stiffness[spring] < Infinity) {
        const weight = own + Math.sqrt(own * other);
        squared += stiffness[spring] * weight;
        decay += damping[spring] * weight;
        ownSquared = Math.max(ownSquared, stiffness[spring] * (own + other));
      } else if (restLength[spring] > 0) {
        rodGive = Math.max(rodGive, (own + other) / restLength[spring]);
      }
    }
    mostSquared = Math.max(mostSquared, Math.fround(squared));
    mostDecay = Math.max(mostDecay, Math.fround(decay));
    if (own > 0) heaviest = Math.max(heaviest, mass[particle]);
  }
  const own = Math.sqrt(ownSquared);
  // The root of ω²h² + 4γh = 4.
  const stable = (mostDecay + Math.sqrt(mostDecay * mostDecay + mostSquared)) / 2;
  const withinBudget = Math.min(MOST_RATE, BUDGET / pieceWork, (MOST_BUDGETS * BUDGET) / work);
  const affordable = Math.max(LEAST_RATE, withinBudget);
  return {
    stable,
    affordable,
    verlet: Math.max(LEAST_RATE, 1.25 * stable, Math.min(affordable, own * SUBSTEPS_A_RADIAN)),
    xpbd: Math.max(LEAST_RATE, Math.min(affordable, Math.max(1.05 * stable, own))),
    beats: Math.max(LEAST_RATE, Math.min(affordable, own)),
    forWeight: Math.sqrt((rodGive * heaviest) / ROD_STRAIN),
    spacing: lengths > 0 ? lengths / endCount : Infinity,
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
