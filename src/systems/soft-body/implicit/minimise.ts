// Goes downhill from the point last evaluated. With a fresh factor an iteration is Newton's; with a
// kept one it is L-BFGS, started from that factor. All work on the mesh and on vectors is done in
// assembly/.
import { Solid, Vector } from '../../../../build/generated/bindings.js';
import { Count, type KeptFactor } from './kept-factor.js';
import type { Settings } from '../options.js';
import type { Workspace } from '../workspace.js';

const MEMORY = (Vector.rest - Vector.pairs) / 2;
/** The last correction must be below this share of the body's size. */
export const TOLERANCE = 7e-7;
export const MOST_SLACK = 50;
/** The share of the tolerance that is left to a kept factor before its first update. */
const UNSCALED = 0.25;
const MOST_OVERSTIFFNESS = 0.3;
/** A step that is cut below this share of its length tells of a poor preconditioner. */
const SHORT_STEP = 0.1;
/** Even if the shape is the same, a factor serves for this many times its own cost at most. */
const MOST_AGE = 2;
/** The rounding error of a displacement, and of the energy, as shares of their size. */
const MOVE_NOISE = 4e-7;
export const ENERGY_NOISE = 2e-6;
/** Friction follows the iterations so often, the later times by halves. */
const MOST_UPDATES = 30;
const FULL_UPDATES = 12;
/**
 * It does so once the corrections have fallen to this share of the largest since it last did. To
 * come closer to a minimum that the next update moves would be wasted.
 */
const NEARED = 0.5;
/** A step that went too far is cut to a share of its length between these. */
const LEAST_CUT = 0.1;
const MOST_CUT = 0.5;
/**
 * The planes are found again from the move so often at most: in a crease they would jump to and fro
 * for ever. That waits until a correction is below this share of the slip that calls for it.
 */
const MOST_FOLLOWINGS = 6;
const SETTLED = 0.25;

const pairAt = (index: number): Vector => Vector.pairs + 2 * (index % MEMORY);

/**
 * The share of a step at which a parabola has its minimum, if its slope at the start promises the
 * step a `fall`, and it ends with a `rise`.
 */
function cutOf(fall: number, rise: number): number {
  const share = fall / (2 * (fall + rise));
  return share > LEAST_CUT ? Math.min(share, MOST_CUT) : LEAST_CUT;
}

export class Minimiser {
  private readonly curvatures = new Float64Array(MEMORY);
  private readonly shares = new Float64Array(MEMORY);
  /** The pairs of a step and a change in the gradient since the preconditioner last changed. */
  private pairs = 0;
  private updates = 0;
  /** The largest correction since friction was last updated. */
  private peak = 0;
  private followings = 0;

  constructor(
    private readonly work: Workspace,
    private readonly factor: KeptFactor,
    private readonly settings: Pick<Settings, 'maxIterations'>,
  ) {}

  /** Evaluates `lastMove` + scale·`direction`, and returns its energy. */
  moveBy(scale: number, isBalanced = false): number {
    const { work } = this;
    work.combine(Vector.move, Vector.lastMove, scale, Vector.direction);
    if (isBalanced) work.exports.softBodyBalance(work.address);
    work.exports.softBodyEvaluate(work.address);
    return work.double(Solid.energy);
  }

  /** Gives the planes all that the move can touch. False if they had it. */
  findPlanes(): boolean {
    const { work } = this;
    let hasSearched: number;
    do hasSearched = work.exports.softBodyFindPlanes(work.address);
    while (work.growSearch());
    return hasSearched > 0;
  }

  /** Begins a stage. */
  reset(): void {
    this.followings = 0;
  }

  /** False if it did not converge. With `isStale` it begins with a new factor. */
  run(isStale: boolean): boolean {
    const { work, factor } = this;
    const { counts } = factor;
    const { size, factorCost } = work.layout;
    /** Iterations since the factor was made, counting from 1 if that was earlier. */
    let age = 1;
    let slack = 1;
    this.pairs = this.updates = this.peak = 0;
    while (counts[Count.iterations] < this.settings.maxIterations) {
      if (!Number.isFinite(work.double(Solid.energy))) break;
      if (!factor.prepare(isStale)) break;
      if (factor.isNew) age = 0;
      if (factor.hasChanged) this.pairs = 0;
      this.findDirection();
      counts[Count.iterations]++;
      const descent = work.inner(Vector.gradient, Vector.direction);
      if (!Number.isFinite(descent)) {
        counts[Count.factor] = 0;
        break;
      }

      const correction = work.largest(Vector.direction);
      const noise = MOVE_NOISE * work.largest(Vector.shape) + work.float(Solid.contactNoise);
      const tolerance = Math.max(TOLERANCE * size, noise);
      // Under great stress, rounding keeps corrections a little above the tolerance, however new
      // the factor is.
      const isClose = correction <= MOST_SLACK * tolerance;
      if (age === 0 && isClose) slack *= 2;
      // A kept factor that is too stiff hides errors: it needs one update to find its scale, and
      // one for each contact that has let go.
      const isScaled = age === 0 || this.pairs > 0;
      if (correction <= (isScaled ? slack * tolerance : Math.max(noise, UNSCALED * tolerance))) {
        const doubt = factor.overstiffness();
        const lacksUpdates = factor.unmatched >= Math.max(this.pairs, 1);
        isStale = age > 0 && (lacksUpdates || doubt > MOST_OVERSTIFFNESS);
        if (isStale || this.updateFriction()) continue;
        if (this.updatePlanes(0)) continue;
        work.combine(Vector.move, Vector.move, -1, Vector.direction);
        return doubt * correction <= MOST_SLACK * tolerance;
      }

      work.copy(Vector.lastMove, Vector.move);
      work.copy(Vector.lastGradient, Vector.gradient);
      const scale = this.searchLine(descent, Math.min(0.1, (0.1 * tolerance) / correction));
      if (scale < SHORT_STEP) work.exports.softBodyForgetWaivers(work.address);
      this.addPair();
      age++;
      const isSlow = age > factorCost || scale < SHORT_STEP;
      isStale = scale === 0 || age > MOST_AGE * factorCost || (isSlow && factor.hasDeparted());
      if (scale === 0 && age === 1) return isClose;
      // The normal forces after a shortened step are far from the solution's. Caps on friction that
      // chased them would never settle.
      this.peak = Math.max(this.peak, correction);
      const hasNeared = scale === 1 && correction < NEARED * this.peak;
      if (!this.updatePlanes(correction) && hasNeared) this.updateFriction();
    }
    return false;
  }

  /** Brings the planes up to date with the move, after a correction of it. False if they were. */
  private updatePlanes(correction: number): boolean {
    const { exports, address } = this.work;
    if (!this.findPlanes()) {
      if (this.followings === MOST_FOLLOWINGS) return false;
      if (!(SETTLED * exports.softBodyFindSlip(address) > correction)) return false;
      this.followings++;
      exports.softBodyPlanesFromMove(address);
      this.findPlanes();
    }
    exports.softBodyAddContacts(address);
    this.pairs = 0;
    return true;
  }

  /** The same for the caps on friction. */
  private updateFriction(): boolean {
    const { exports, address } = this.work;
    const share = this.updates < FULL_UPDATES ? 1 : 0.5;
    if (this.updates >= MOST_UPDATES || !exports.softBodyUpdateFriction(address, share))
      return false;
    exports.softBodyAddContacts(address);
    this.updates++;
    this.peak = 0;
    return true;
  }

  private addPair(): void {
    const { work } = this;
    const pair = pairAt(this.pairs);
    work.combine(pair, Vector.move, -1, Vector.lastMove);
    work.combine(pair + 1, Vector.gradient, -1, Vector.lastGradient);
    const curvature = work.inner(pair, pair + 1);
    this.curvatures[this.pairs % MEMORY] = curvature;
    this.pairs = curvature > 0 ? this.pairs + 1 : 0;
  }

  /** The two-loop recursion over the latest pairs. The move is to go against the direction. */
  private findDirection(): void {
    const { work, pairs, curvatures, shares } = this;
    const oldest = Math.max(0, pairs - MEMORY);
    work.copy(Vector.direction, Vector.gradient);
    for (let index = pairs - 1; index >= oldest; index--) {
      const share = work.inner(pairAt(index), Vector.direction) / curvatures[index % MEMORY];
      shares[index % MEMORY] = share;
      work.combine(Vector.direction, Vector.direction, -share, pairAt(index) + 1);
    }
    work.exports.softBodyPrecondition(work.address);
    for (let index = oldest; index < pairs; index++) {
      const share = work.inner(pairAt(index) + 1, Vector.direction) / curvatures[index % MEMORY];
      work.combine(
        Vector.direction,
        Vector.direction,
        shares[index % MEMORY] - share,
        pairAt(index),
      );
    }
  }

  /**
   * Goes downhill along the direction, and returns how far, or 0. Where f32 cannot resolve the
   * energy, the slope decides. A shortened step is lengthened again until the slope flattens, so
   * that it ends inside the contact that blocked it.
   */
  private searchLine(descent: number, shortest: number): number {
    const { work } = this;
    const start = work.double(Solid.energy);
    const noise = ENERGY_NOISE * work.double(Solid.magnitude);
    let low = 0;
    let high = 1;
    let scale = 1;
    while (descent > 0 && high - low > Math.max(shortest, 1e-9)) {
      const rise = this.moveBy(-scale) - start;
      const remaining = work.inner(Vector.gradient, Vector.direction) / descent;
      const isLower =
        rise <= -0.01 * scale * descent - noise || (rise <= noise && remaining > -0.9);
      if (isLower && (scale === 1 || remaining < 0.9)) return scale;
      if (isLower) low = scale;
      else high = scale;
      scale = low > 0 ? (low + high) / 2 : scale * cutOf(scale * descent, rise);
    }
    this.moveBy(-low);
    return low;
  }
}
