// One part of a network: how its next step is to be taken, and what the last one was like.
import { NetworkPart } from '../../../build/generated/bindings.js';
import { Governor, MOST_SWEPT_RATE, type Outcome, type Range } from './governor.js';
import type { Layout } from './layout.js';
import type { PartOrder } from './order.js';
import { lagOf, paceOf, type Pace } from './pace.js';
import type { PackRecord } from './record.js';
import type { Sleep } from './sleep.js';

/** With `substeps` given, the rods are at first no stiffer than steps this long make them, in s. */
const BRIEF_STEP = 1 / 240;
/** Rods stiffen to suit briefer substeps over the time of so many of the old ones. */
const STIFFENING = 16;
/**
 * Repeating parts of the last projection makes rods (1 + ECHO) / (1 − WARMTH) times as stiff. Slow
 * modes are stable while WARMTH·(2 + ECHO) < 1, and a rod that starts with no length keeps its
 * direction while (1 + ECHO)·(ECHO + WARMTH) < 1.
 */
const WARMTH = 0.4;
const ECHO = 0.3;
/** Rods that grow stiffer by more than the square of this in a step have their errors eased. */
const GENTLE_RISE = 1.15;
/** A part is calm if no two of its particles move apart by this many springs' lengths a second. */
const CALM_SPEED = 12;
/** In substeps a second. */
const MOST_DIRECT_RATE = 15_360;
/** A part that would cross itself may take so many times what it can afford. */
const MOST_HASTE = 4;
/** A rod of the direct solver costs as much as so many swept ones. */
const DIRECT_WORK = 4;
/**
 * Rods that end a step this far from their lengths, with no more substeps to be had, fell short.
 */
const SHORT_STRAIN = 0.01;

/** The entries of `Part.last`. */
export const enum Last {
  /** The length of a substep, or 0 before the first step. */
  h,
  /** The substep that the rods' stiffness suits. It follows a briefer `h` gradually. */
  firmH,
  substeps,
  strain,
  projectsSprings,
  fellShort,
  /** As in its `NetworkPart`. */
  loadStrain,
  isDirect,
  isForced,
  /** Less 1. */
  tetherScale,
  length,
}

export class Part {
  readonly governor = new Governor();
  readonly last = new Float32Array(Last.length);
  readonly hasRods: boolean;
  pace!: Pace;
  /** What the springs' and the rods' sums of pulls are multiplied by to give their mean tension. */
  springScale = 0;
  rodScale = 0;
  /** The same for a tether's pulls times its particle's mass. */
  tetherScale = 0;
  private readonly hasDampers: boolean;
  private readonly hasTensionOnly: boolean;
  /** Of the attempt that is set up. */
  private firmH = 0;
  // These three are reused, so that a step makes no garbage.
  private readonly measured = {
    strain: 0,
    loadStrain: 0,
    load: 0,
    isForced: false,
    mayBeHeld: false,
  };
  private readonly swept: Range = { least: 0, most: 0, utmost: 0 };
  private readonly direct: Range = { least: 0, most: 0, utmost: 0 };

  constructor(
    private readonly layout: Layout,
    readonly order: PartOrder,
    readonly record: PackRecord,
    readonly sleep: Sleep,
  ) {
    const { drag, damping, stiffness, tensionOnly, breakStrain, radius } = layout.model;
    this.hasRods = this.hasSpring((spring) => stiffness[spring] === Infinity);
    this.hasDampers = this.hasSpring((spring) => damping[spring] > 0);
    this.hasTensionOnly = this.hasSpring((spring) => tensionOnly[spring] > 0);
    record.setWord(
      NetworkPart.hasSprings,
      this.hasSpring((spring) => stiffness[spring] < Infinity),
    );
    record.setWord(NetworkPart.hasTensionOnly, this.hasTensionOnly);
    record.setWord(
      NetworkPart.hasDrag,
      order.particles.some((particle) => drag[particle] > 0),
    );
    record.setWord(NetworkPart.canBreak, breakStrain !== undefined);
    record.setFloat(
      NetworkPart.radius,
      order.particles.reduce((most, particle) => Math.max(most, radius[particle]), 0),
    );
  }

  /** Call it when the pins or the rest lengths have changed. */
  setPace(inverseMass: Float32Array): void {
    this.pace = paceOf(this.layout, this.order, inverseMass);
    this.markStale();
  }

  markStale(): void {
    this.record.setWord(NetworkPart.isStale, true);
  }

  /** The substeps that the springs' forces need to be stable. */
  stableSubsteps(dt: number): number {
    return Math.floor(dt * this.pace.stable) + 1;
  }

  substepsAt(rate: number, dt: number): number {
    // The allowance keeps a dt that f32 has rounded up from costing a substep.
    return this.layout.givenSubsteps || Math.ceil(dt * rate * (1 - 1e-6));
  }

  /** Begins a step. `gravity` is its size, and `highest` the most substeps a second allowed. */
  open(dt: number, solver: 'verlet' | 'xpbd', gravity: number, highest: number): void {
    const { pace, governor, swept, direct } = this;
    const forWeight = Math.min(pace.affordable, pace.forWeight * Math.sqrt(gravity));
    swept.least = Math.max(pace[solver], forWeight);
    swept.most = this.hasRods ? Math.min(pace.affordable, MOST_SWEPT_RATE, highest) : 0;
    direct.least = pace.xpbd;
    direct.most = Math.min(pace.affordable / DIRECT_WORK, MOST_DIRECT_RATE, highest);
    this.settle(swept, highest);
    this.settle(direct, highest);
    governor.open(swept, this.hasRods && this.order.isForest ? direct : undefined);
    // The direct solver cannot be made soft, which a step far briefer than the last ones needs.
    const h = dt / this.substepsAt(governor.rate, dt);
    if (governor.isDirect && 2 * h < this.firmSubstep(dt, h)) governor.open(swept, undefined);
  }

  /** Sets an attempt up, as the governor says. `isRearranged` tells of new pins or cuts. */
  prepare(dt: number, solver: 'verlet' | 'xpbd', isRearranged: boolean): void {
    const { record, last } = this;
    const { model } = this.layout;
    const { isDirect, rate } = this.governor;
    const substeps = this.substepsAt(rate, dt);
    const projectsSprings = substeps < this.stableSubsteps(dt);
    const isVerlet = solver === 'verlet' && !projectsSprings;
    // A spring that goes slack could not take back a pull that was repeated for it. Nor could a
    // contact within the network, and a heap of cloth would tremble.
    const repeats = !(isVerlet || isDirect || this.hasTensionOnly || model.selfCollision);
    const h = Math.fround(dt / substeps);
    const lag = projectsSprings ? 0 : lagOf(this.pace, isVerlet, h, last[Last.h] || h, substeps);
    this.firmH = this.firmSubstep(dt, h);
    this.setForGains(NetworkPart.h, h);
    record.setFloat(NetworkPart.warmH, Math.min(h, GENTLE_RISE * last[Last.firmH] || h));
    this.setForGains(NetworkPart.lag, lag);
    this.setForGains(NetworkPart.relaxation, (h / this.firmH) * (h / this.firmH));
    this.setForGains(NetworkPart.warmth, repeats ? WARMTH : 0);
    this.setForGains(NetworkPart.echo, repeats ? ECHO : 0);
    if (Boolean(record.word(NetworkPart.projectsSprings)) !== projectsSprings) this.markStale();
    record.setWord(NetworkPart.projectsSprings, projectsSprings);
    record.setWord(NetworkPart.hasDampers, this.hasDampers || lag > 0);
    record.setWord(NetworkPart.isVerlet, isVerlet);
    record.setWord(NetworkPart.isDirect, isDirect);
    record.setWord(NetworkPart.substeps, substeps);
    record.setWord(NetworkPart.mayHurry, this.governor.mayHurry);
    record.setWord(NetworkPart.isRearranged, isRearranged || (isDirect && !last[Last.isDirect]));
    this.prepareEase();
  }

  /** Call it when rest lengths or ease have been written to its bundles. */
  markReeling(): void {
    this.record.setWord(NetworkPart.isReeling, true);
  }

  /** Whether it struck itself too hard for the substeps of the last attempt. */
  private get isOverrun(): boolean {
    return this.record.word(NetworkPart.isOverrun) > 0;
  }

  /** Returns whether the step must be tried again. */
  review(): boolean {
    if (this.isOverrun && this.record.word(NetworkPart.mayHurry)) {
      this.governor.hurry();
      return true;
    }
    return this.hasRods && this.governor.review(this.outcome());
  }

  /** The last attempt is taken. */
  close(dt: number): void {
    const { record, last, governor } = this;
    const outcome = this.outcome();
    const projectsSprings = record.word(NetworkPart.projectsSprings) > 0;
    const isAtMost = governor.rate >= governor.range.most || outcome.strain > 5 * SHORT_STRAIN;
    const areSpringsSoft = projectsSprings && record.word(NetworkPart.hasSprings) > 0;
    const isCalm = record.float(NetworkPart.relativeMove) < CALM_SPEED * this.pace.spacing * dt;
    if (this.hasRods) governor.close(outcome, dt, isCalm);
    last[Last.h] = record.float(NetworkPart.h);
    last[Last.firmH] = this.firmH;
    last[Last.substeps] = record.word(NetworkPart.substeps);
    last[Last.strain] = outcome.strain;
    last[Last.loadStrain] = outcome.loadStrain;
    last[Last.isDirect] = record.word(NetworkPart.isDirect);
    last[Last.isForced] = Number(outcome.isForced || governor.isStuck);
    // Tethers would draw particles round an obstacle that holds the rods, and leave one to span it.
    const letOut = governor.isStuck ? Math.min(1, outcome.strain) : 0;
    last[Last.tetherScale] = Math.min(
      Math.max(letOut, record.float(NetworkPart.tetherScale) - 1),
      1e30,
    );
    last[Last.projectsSprings] = Number(projectsSprings);
    const areRodsSoft = isAtMost && outcome.strain > SHORT_STRAIN;
    last[Last.fellShort] = Number(areSpringsSoft || areRodsSoft || this.isOverrun);
    const repeated = (1 + record.float(NetworkPart.echo)) / (1 - record.float(NetworkPart.warmth));
    this.tetherScale = 1 / (last[Last.h] * dt);
    this.rodScale = repeated * this.tetherScale;
    this.springScale = projectsSprings ? this.rodScale : 1 / dt;
  }

  /** Says which of the rods' errors are no load's doing. The kernels add what they find. */
  private prepareEase(): void {
    const { record, last } = this;
    const isFirst = last[Last.h] === 0;
    const rise = this.layout.model.substeps ? 1 : last[Last.firmH] / this.firmH;
    record.setWord(NetworkPart.wasMoved, isFirst);
    record.setWord(NetworkPart.mayOverlap, isFirst);
    record.setWord(NetworkPart.wasForced, last[Last.isForced]);
    record.setFloat(NetworkPart.usualStrain, last[Last.loadStrain]);
    record.setFloat(NetworkPart.keptShare, rise > GENTLE_RISE ? 1 / (rise * rise) : 1);
    record.setFloat(NetworkPart.firstTetherScale, 1 + last[Last.tetherScale]);
  }

  /** Puts a range's ends in order, or closes it on the substeps that the user gave. */
  private settle(range: Range, highest: number): void {
    const { substeps: given, selfCollision } = this.layout.model;
    if (given) range.least = range.most = given / BRIEF_STEP;
    else range.most = Math.max(range.least, range.most);
    const hurried = Math.min(MOST_HASTE * range.most, MOST_SWEPT_RATE, highest);
    range.utmost = selfCollision && !given ? Math.max(range.most, hurried) : range.most;
  }

  private outcome(): Outcome {
    const { record, measured } = this;
    measured.strain = Math.min(record.float(NetworkPart.strain), 1e30);
    measured.loadStrain = Math.min(record.float(NetworkPart.loadStrain), 1e30);
    measured.load = record.float(NetworkPart.load);
    measured.isForced = record.word(NetworkPart.isForced) > 0;
    measured.mayBeHeld = record.word(NetworkPart.mayBeHeld) > 0;
    return measured;
  }

  /**
   * A substep briefer than the last ones would turn the error that they left into speed, so the
   * rods are at first only as stiff as they were, or as the rate asks.
   */
  private firmSubstep(dt: number, h: number): number {
    const longest = 1 / this.governor.rate;
    const before = this.last[Last.firmH];
    const eased = before > 0 ? before / (1 + dt / (STIFFENING * before)) : longest;
    return Math.max(h, Math.fround(Math.min(longest, eased)));
  }

  private setForGains(field: NetworkPart, value: number): void {
    if (this.record.float(field) !== Math.fround(value)) this.markStale();
    this.record.setFloat(field, value);
  }

  private hasSpring(test: (spring: number) => boolean): boolean {
    const { starts, items } = this.layout.ends;
    return this.order.particles.some((particle) => {
      for (let at = starts[particle]; at < starts[particle + 1]; at++)
        if (test(items[at] >> 1)) return true;
      return false;
    });
  }
}
