import {
  checkInteger,
  checkNumber,
  Keys,
  NOT_NEGATIVE,
  orDefault,
  POSITIVE,
} from '../arguments/values.js';
import { Steadier } from './steadier.js';

/** Options of {@link FixedClock}. @public */
export interface FixedClockOptions {
  /** The length of a step, in s. Defaults to 1/60. */
  dt?: number | undefined;
  /** The most steps that one frame may take. Defaults to 4. */
  maxSteps?: number | undefined;
}

const KEYS = new Keys(['dt', 'maxSteps']);

/**
 * Turns a render loop's uneven frames into whole steps, and drops the time that it cannot catch up
 * on. A display that keeps pace with the steps gets the same number in every frame, though its
 * timer jitters.
 * @public
 */
export class FixedClock {
  /** The length of a step, in s. */
  readonly dt: number;
  /** The most steps that one frame may take. */
  readonly maxSteps: number;
  /** The part of a step that is left over, from 0 to 1, for drawing between two states. */
  alpha = 0;
  /** The time that the last `advance` dropped, in s. */
  dropped = 0;
  private readonly steadier = new Steadier();

  constructor(options: FixedClockOptions = {}) {
    const call = 'FixedClock';
    KEYS.check(call, 'options', options);
    this.dt = checkNumber(call, 'dt', orDefault(options.dt, 1 / 60), POSITIVE);
    this.maxSteps = checkInteger(call, 'maxSteps', orDefault(options.maxSteps, 4), 1, 1e6);
  }

  /** Takes the seconds since the last frame, and returns how many steps of `dt` to take now. */
  advance(elapsed: number): number {
    const frame = checkNumber('FixedClock.advance', 'elapsed', elapsed, NOT_NEGATIVE) / this.dt;
    const owed = this.alpha + this.steadier.steady(frame);
    // Frames that add up to a whole step may fall short of it by a rounding error.
    const due = Math.floor(owed + 1e-9);
    const steps = Math.min(due, this.maxSteps);
    this.alpha = Math.max(0, owed - due);
    this.dropped = (due - steps) * this.dt;
    return steps;
  }
}
