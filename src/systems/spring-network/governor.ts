// Chooses a part's rate of substeps from how its rods fared, and has a step tried again if they
// fared badly. A rod's strain under a load, and the direct solver's load, both fall as 1 / rate².

/** What an attempt at a step measured. */
export interface Outcome {
  /** The worst rod's, and the worst without ease, which is all that more substeps could lessen. */
  readonly strain: number;
  readonly loadStrain: number;
  readonly load: number;
  /** Whether pins are farther apart than their rods allow. */
  readonly isForced: boolean;
  /** Whether a great strain could only be an obstacle's doing. */
  readonly mayBeHeld: boolean;
}

/** The rates that a step may have. They are equal if the user gave `substeps`. */
export interface Range {
  least: number;
  most: number;
  /** Beyond `most`: what a part may take so as not to cross itself. */
  utmost: number;
}

/** The entries of `Governor.state`. */
export const enum Kept {
  /** The rate that the rods ask for. */
  rate,
  /**
   * The seconds for which the direct solver is not tried, and for which the rods count as stuck.
   */
  sweptTime,
  stuckTime,
  /** And for which their strain may still be the pins' doing. */
  forcedTime,
  length,
}

/**
 * The most that swept rods may ask for, in substeps a second. Rods that are still stretched by
 * `STUCK_STRAIN` then are held so by an obstacle, and stiffer ones would only store more energy.
 */
export const MOST_SWEPT_RATE = 7680;
const STUCK_STRAIN = 0.1;
/** The strains to aim for, and that at which a step is tried again. */
const CALM_STRAIN = 0.007;
const MOVING_STRAIN = 0.03;
const MOST_STRAIN = 0.05;
const AIMED_LOAD = 0.2;
const MOST_LOAD = 0.6;
/** As in assembly/systems/spring-network/step.ts. */
const OVERLOAD = 1;
/** As there too. A fabric that is stretched farther than this lets itself through. */
const LEAKING_STRAIN = 0.15;
/**
 * Rates rise at once and fall slowly, so that few steps are tried twice. A sharp rise also leaves
 * the last strain as ease, to which the next one adds. These are a second.
 */
const FASTEST_RISE = 30;
const FALL = 1.2;
/** A step is tried again with at least so many times the substeps. */
const LEAST_RETRY = 1.5;
/** In s. */
const SWEPT_TIME = 0.5;
const STUCK_TIME = 2;
const FORCED_TIME = 1;

export class Governor {
  readonly state = new Float32Array(Kept.length);
  /** For the next attempt. */
  rate = 0;
  isDirect = false;
  private direct: Range | undefined;
  private swept!: Range;
  private wasOverloaded = false;

  /** `direct` is undefined if the direct solver cannot be used. */
  open(swept: Range, direct: Range | undefined): void {
    this.swept = swept;
    this.direct = direct;
    this.isDirect = direct !== undefined && this.state[Kept.sweptTime] === 0;
    this.wasOverloaded = false;
    this.rate = Math.max(this.range.least, Math.min(this.range.utmost, this.state[Kept.rate]));
  }

  get range(): Range {
    return this.isDirect && this.direct ? this.direct : this.swept;
  }

  get isStuck(): boolean {
    return this.state[Kept.stuckTime] > 0;
  }

  /** Returns whether the step must be tried again, as `rate` and `isDirect` now say. */
  review({ strain, loadStrain, load, isForced }: Outcome): boolean {
    if (isForced || this.isStuck)
      return (this.isDirect || this.rate > this.swept.least) && this.sweepAt(0);
    const isStretched = strain > MOST_STRAIN && loadStrain > CALM_STRAIN;
    if (!isStretched && load < MOST_LOAD) return false;
    const hasFailed = this.isDirect && (load >= OVERLOAD || loadStrain > STUCK_STRAIN);
    if (1.1 * this.rate >= this.range.most) return hasFailed && this.sweepAt(0);
    const demand = Math.max(loadStrain / MOVING_STRAIN, load / AIMED_LOAD);
    this.setRate(this.rate * Math.max(LEAST_RETRY, Math.min(4, Math.sqrt(demand))));
    return true;
  }

  get mayHurry(): boolean {
    return !this.isStuck && LEAST_RETRY * this.rate <= this.range.utmost;
  }

  /** For a part that would cross itself. That lasts, so it may take more than it can afford. */
  hurry(): void {
    this.rate = Math.min(2 * this.rate, this.range.utmost);
  }

  /** The step is taken. Where little moves, less stretch can be seen. */
  close(outcome: Outcome, dt: number, isCalm: boolean): void {
    const { strain, loadStrain, load, isForced, mayBeHeld } = outcome;
    const { state } = this;
    const isHeld =
      !this.isDirect && this.rate >= MOST_SWEPT_RATE && this.swept.least < this.swept.most;
    state[Kept.forcedTime] = isForced ? FORCED_TIME : Math.max(0, state[Kept.forcedTime] - dt);
    if (isHeld && strain > STUCK_STRAIN && mayBeHeld && state[Kept.forcedTime] === 0)
      state[Kept.stuckTime] = STUCK_TIME;
    else
      state[Kept.stuckTime] = strain < STUCK_STRAIN ? 0 : Math.max(0, state[Kept.stuckTime] - dt);
    const isPaused = this.wasOverloaded || isForced || this.isStuck;
    state[Kept.sweptTime] = isPaused ? SWEPT_TIME : Math.max(0, state[Kept.sweptTime] - dt);
    const aim = isCalm ? CALM_STRAIN : MOVING_STRAIN;
    const demand = Math.max(loadStrain / aim, load / AIMED_LOAD);
    const affordable = Math.min(this.range.most, this.rateFor(demand, dt));
    const sealing = this.rateFor(loadStrain / LEAKING_STRAIN, dt);
    state[Kept.rate] = isForced || this.isStuck ? 0 : Math.max(affordable, sealing);
  }

  /** The next step's rate, if this one's left a strain of `demand` times its aim. */
  private rateFor(demand: number, dt: number): number {
    if (demand > 1) return this.rate * Math.min(1 + FASTEST_RISE * dt, 1.05 * Math.sqrt(demand));
    return demand < 0.6 ? this.rate / (1 + FALL * dt) : this.rate;
  }

  private setRate(rate: number): void {
    this.rate = Math.max(this.range.least, Math.min(this.range.most, rate));
  }

  /** Gives the direct solver up, and asks for another attempt. */
  private sweepAt(rate: number): true {
    this.wasOverloaded ||= this.isDirect;
    this.isDirect = false;
    this.setRate(rate);
    return true;
  }
}
