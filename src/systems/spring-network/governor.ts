// Chooses a part's rate of substeps from how its rods fared, and has a step tried again if they
// fared badly. A rod's strain under a load, and the direct solver's load, both fall as 1 / rate².

/** What an attempt at a step measured. */
export interface Outcome {
  readonly strain: number;
  /** The strain that the user left, if they moved a particle. */
  readonly startStrain: number;
  readonly load: number;
  /** Whether a pin moved, or an obstacle that nothing can stop. */
  readonly isDriven: boolean;
  /** Whether an obstacle has a mass, which may be too heavy to move much in one step. */
  readonly mayBearBody: boolean;
}

/** The rates that a step may have. They are equal if the user gave `substeps`. */
export interface Range {
  least: number;
  most: number;
}

/** The entries of `Governor.state`. */
export const enum Kept {
  /** The rate that the rods ask for. */
  rate,
  /** The strain at which two rates were last compared, or 0. */
  judgedStrain,
  /** 1 if the higher of those did not help: the rods are held too long, and not loaded. */
  isForced,
  /** Steps for which the rate may not rise, and for which the direct solver is not tried. */
  calmSteps,
  sweptSteps,
  length,
}

/** The strain to aim for, and that at which a step is tried again. */
const AIMED_STRAIN = 0.008;
const MOST_STRAIN = 0.04;
/** Less than this may be rounding. */
const LEAST_STRAIN = 1e-4;
const AIMED_LOAD = 0.2;
const MOST_LOAD = 0.6;
/** As in assembly/systems/spring-network/step.ts. */
const OVERLOAD = 1;
/** Rates rise at once and fall slowly, so that few steps are tried twice. */
const MOST_RISE = 1.5;
/**
 * A rate that is multiplied by q multiplies the energy in stretched rods by q². Unless q is gentle,
 * q times the last step's strain may be at most this, or half of what an attempt has just found.
 */
const STIFFENED_STRAIN = 0.02;
const GENTLE_RISE = 1.15;
/** A falling rate gives the rods no energy, so the first step has this many times the least. */
const HEAD_START = 4;
const FALL = 0.98;
const PAUSE_STEPS = 30;
/** Rates are compared again once the strain has changed by this factor. */
const NEWS = 1.5;

export class Governor {
  readonly state = new Float32Array(Kept.length);
  /** For the next attempt. */
  rate = 0;
  isDirect = false;
  private direct: Range | undefined;
  private swept!: Range;
  /** The first of two attempts that are being compared. */
  private trial: { rate: number; strain: number } | undefined;
  private isDecided = false;
  private verdict: { strain: number; isForced: boolean } | undefined;
  private wasOverloaded = false;
  private lastRate = Infinity;
  private lastStrain = 0;
  /** The most that the rate may rise to in this step. */
  private ceiling = Infinity;

  /** Comes before `open`. The rate is infinite before the first step. */
  follow(lastRate: number, lastStrain: number): void {
    this.lastRate = lastRate;
    this.lastStrain = lastStrain;
    this.ceiling = GENTLE_RISE * lastRate;
    this.allowStrain(STIFFENED_STRAIN);
  }

  /** `direct` is undefined if the direct solver cannot be used. */
  open(swept: Range, direct: Range | undefined): void {
    this.swept = swept;
    this.direct = direct;
    this.isDirect = direct !== undefined && this.state[Kept.sweptSteps] === 0;
    this.setRate(this.state[Kept.rate]);
    this.trial = this.verdict = undefined;
    this.isDecided = this.wasOverloaded = false;
  }

  get range(): Range {
    return this.isDirect && this.direct ? this.direct : this.swept;
  }

  /** Returns whether the step must be tried again, as `rate` and `isDirect` now say. */
  review(outcome: Outcome): boolean {
    if (outcome.strain > MOST_STRAIN) this.allowStrain(outcome.strain / 2);
    if (this.isDirect) return this.reviewDirect(outcome);
    if (this.wantsHeadStart(outcome)) return this.raise(HEAD_START * HEAD_START);
    return !this.isDecided && this.reviewSwept(outcome);
  }

  /** The step is taken. */
  close({ strain, startStrain, load, mayBearBody }: Outcome): void {
    const { state, verdict } = this;
    const isDisturbed = startStrain > MOST_STRAIN;
    const calmLeft = strain < MOST_STRAIN / 2 ? 0 : Math.max(0, state[Kept.calmSteps] - 1);
    state[Kept.calmSteps] = isDisturbed ? PAUSE_STEPS : calmLeft;
    state[Kept.sweptSteps] = this.wasOverloaded
      ? PAUSE_STEPS
      : Math.max(0, state[Kept.sweptSteps] - 1);
    if (verdict) {
      state[Kept.judgedStrain] = verdict.strain;
      state[Kept.isForced] = Number(verdict.isForced);
    } else if (strain < MOST_STRAIN / 2) {
      state[Kept.judgedStrain] = state[Kept.isForced] = 0;
    }
    const demand = Math.max(strain / AIMED_STRAIN, load / AIMED_LOAD);
    const mayRise = this.isDirect || state[Kept.calmSteps] === 0;
    // A rate that fell between a body's bounces, and rose in each, would keep it bouncing.
    const isBetweenBounces = mayBearBody && demand <= 0.02;
    let change = 1;
    if (state[Kept.isForced]) change = 0;
    else if (demand > 1 && mayRise) change = Math.min(MOST_RISE, 1.05 * Math.sqrt(demand));
    else if (demand < 0.6 && !isBetweenBounces) change = FALL;
    state[Kept.rate] = this.rate * change;
  }

  private setRate(rate: number): void {
    this.rate = Math.max(this.range.least, Math.min(this.most, rate));
  }

  private allowStrain(strain: number): void {
    this.ceiling = Math.max(this.ceiling, (this.lastRate * strain) / this.lastStrain);
  }

  private get most(): number {
    return Math.min(this.range.most, this.ceiling);
  }

  /** Raises the rate to meet a demand, and returns whether it could. */
  private raise(demand: number): boolean {
    if (1.1 * this.rate >= this.most) return false;
    this.setRate(this.rate * Math.max(2, Math.min(4, Math.sqrt(demand))));
    return true;
  }

  /** Rods that do not start at their lengths would only be thrown the harder. */
  private wantsHeadStart({ strain, startStrain }: Outcome): boolean {
    const isFirstAttempt = this.lastRate === Infinity && this.rate === this.range.least;
    const isLoaded = strain > startStrain + LEAST_STRAIN && strain < MOST_STRAIN;
    return (
      isFirstAttempt && !this.isDecided && !this.trial && isLoaded && startStrain < AIMED_STRAIN
    );
  }

  private reviewDirect({ strain, load }: Outcome): boolean {
    if (load < MOST_LOAD && strain < MOST_STRAIN) return false;
    if (this.raise(Math.max(strain / AIMED_STRAIN, load / AIMED_LOAD))) return true;
    if (load < OVERLOAD) return false;
    this.isDirect = false;
    this.wasOverloaded = true;
    this.setRate(0);
    return true;
  }

  /**
   * Rods may be long because of a load, which more substeps bear, or because pins or obstacles hold
   * them so, when more would only store energy. Trying two rates tells which.
   */
  private reviewSwept({ strain, startStrain, isDriven, mayBearBody }: Outcome): boolean {
    const { state, trial, rate } = this;
    if (trial) {
      const [low, high] = trial.rate < rate ? [trial, { rate, strain }] : [{ rate, strain }, trial];
      // With nothing to drive them, rods that began the step unstretched can only have met a load.
      const isLoaded = trial.rate < rate && !isDriven;
      const hasHelped = isLoaded || high.strain < low.strain * Math.sqrt(low.rate / high.rate);
      const chosen = hasHelped ? high : low;
      this.verdict = { strain: chosen.strain, isForced: !hasHelped };
      this.trial = undefined;
      if (
        hasHelped &&
        chosen.rate === rate &&
        strain > MOST_STRAIN &&
        this.most >= 2 * rate &&
        this.raise(strain / AIMED_STRAIN)
      ) {
        this.trial = chosen;
        return true;
      }
      this.isDecided = true;
      this.rate = chosen.rate;
      return chosen.rate !== rate;
    }
    const judged = state[Kept.judgedStrain];
    const isNews = strain > NEWS * judged || (state[Kept.isForced] > 0 && NEWS * strain < judged);
    const isCalming = state[Kept.calmSteps] > 0 || startStrain > MOST_STRAIN;
    if (strain < MOST_STRAIN || !isNews || isCalming) return false;
    // Only rates that are well apart tell anything. Failing that, the rate climbs until they are.
    const isLoad = !isDriven && (mayBearBody || strain > NEWS * this.lastStrain);
    if (this.most >= 2 * rate) this.raise(strain / AIMED_STRAIN);
    else if (rate >= 2 * this.range.least && !isLoad) this.setRate(0);
    else this.verdict = { strain: 0, isForced: false };
    if (this.rate !== rate) this.trial = { rate, strain };
    return this.rate !== rate;
  }
}
