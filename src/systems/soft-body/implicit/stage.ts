// Solves one stage: chooses where the minimiser starts, and has it go on until no contact is
// missed.
import { Solid, Vector } from '../../../../build/generated/bindings.js';
import { History, KeptFactor } from './kept-factor.js';
import { Minimiser, MOST_SLACK, STALL, TOLERANCE } from './minimise.js';
import type { Settings } from '../options.js';
import type { Workspace } from '../workspace.js';

/**
 * After a stage with no more iterations than this, the motion is smooth enough to trust the
 * prediction.
 */
const SMOOTH = 4;
/**
 * How often a stage is taken up again because its momentum did not balance, or it missed a contact.
 */
const MOST_BALANCINGS = 3;
const MOST_SEARCHES = 8;

export class StageSolver {
  readonly factor: KeptFactor;
  private readonly minimiser: Minimiser;
  private readonly selfCollision: boolean;
  private readonly surfaceContact: boolean;

  constructor(
    private readonly work: Workspace,
    { hasObstacles, selfCollision, surfaceContact, maxIterations }: Settings,
  ) {
    this.factor = new KeptFactor(work, hasObstacles || selfCollision);
    this.minimiser = new Minimiser(work, this.factor, { maxIterations, surfaceContact });
    this.selfCollision = selfCollision;
    this.surfaceContact = surfaceContact;
  }

  /** Follows `softBodyBegin`. Evaluates the body where it is, with or without its own contacts. */
  evaluateInPlace(isWhole: boolean): void {
    const { work } = this;
    const { exports, address } = work;
    exports.softBodyClearContacts(address);
    work.clear(Vector.move);
    if (isWhole && this.selfCollision) exports.softBodyMeetItself(address, 0);
    if (this.surfaceContact) exports.softBodyMeasureFaces(address);
    exports.softBodyEvaluate(address);
  }

  /**
   * Follows `softBodyBegin`. Leaves the solution in `Vector.move`, with its contact forces found.
   * False if it did not converge.
   */
  solve(): boolean {
    const { work, factor, minimiser } = this;
    const { exports, address, layout } = work;
    let isConverged = minimiser.run(this.start());
    let balancings = 0;
    let searches = 0;
    while (isConverged) {
      if (!(searches++ < MOST_SEARCHES && this.findMissed())) {
        if (balancings++ === MOST_BALANCINGS) break;
        const shift = exports.softBodyBalance(address) / layout.size;
        const angle = exports.softBodyBalanceSpin(address);
        if (!(Math.max(shift, angle) > MOST_SLACK * TOLERANCE)) break;
      }
      exports.softBodyEvaluate(address);
      isConverged = minimiser.run(false);
    }
    factor.endStage();
    work.setWord(Solid.isFrozen, 0);
    exports.softBodyTouch(address);
    exports.softBodySettleForces(address);
    return isConverged;
  }

  /** Adds the contacts that the solution has gone past, and returns whether there were any. */
  private findMissed(): boolean {
    const { exports, address } = this.work;
    if (this.hasLeftItsPlanes() || exports.softBodyCatchCrossings(address) > 0) return true;
    return this.selfCollision && exports.softBodyMeetItself(address, 1) > 0;
  }

  /** Whether a solve against frozen planes has slid along them, and deep into an obstacle. */
  private hasLeftItsPlanes(): boolean {
    const { work } = this;
    if (work.word(Solid.isFrozen) === 0) return false;
    const allowed = 2 * work.float(Solid.contactDepth) + 10 * STALL * work.layout.size;
    work.setWord(Solid.isFrozen, 0);
    work.exports.softBodyTouch(work.address);
    if (work.float(Solid.contactDepth) > allowed) return true;
    work.setWord(Solid.isFrozen, 1);
    return false;
  }

  /** Evaluates the point to start from, and returns whether it needs a new factor. */
  private start(): boolean {
    const { work, factor, minimiser } = this;
    const { exports, address } = work;
    const stall = STALL * work.layout.size;
    // A new dt outdates the prediction too: the acceleration over a very short step is mostly
    // rounding.
    const isSmooth = !factor.isOutdated() && factor.history[History.iterations] <= SMOOTH;
    const isStale = factor.isDue();
    factor.history[History.iterations] = 0;

    work.combine(Vector.move, Vector.lastMove, 1, Vector.direction);
    const planeDepth = this.depthInPlanes();
    exports.softBodyClearContacts(address);
    if (this.selfCollision) exports.softBodyMeetItself(address, 0);
    const predicted = minimiser.moveBy(1, true);
    if (planeDepth > 2 * work.float(Solid.contactDepth) + stall) {
      // The prediction may be past the middle of a thin obstacle, which would push it on through.
      // Start from where the planes stop the body.
      exports.softBodyFreezeAtStart(address, stall);
      minimiser.moveBy(0);
      factor.align();
      minimiser.run(isStale);
      work.setWord(Solid.isFrozen, 0);
      if (this.surfaceContact) exports.softBodyMeasureFaces(address);
      exports.softBodyEvaluate(address);
      return false;
    }
    // Start from the predicted move, unless keeping the shape has less energy: adrift if the way
    // is clear, or else standing still.
    const isClear = work.word(Solid.pushingContacts) === 0;
    const isGentle = isClear || work.largest(Vector.direction) < stall;
    const isTrusted = isGentle && isSmooth && predicted < Infinity;
    if (!isTrusted && predicted < minimiser.moveBy(0, isClear)) minimiser.moveBy(1, true);
    if (this.surfaceContact) {
      exports.softBodyMeasureFaces(address);
      exports.softBodyAddContacts(address);
    }
    if (!isStale) factor.align();
    return isStale;
  }

  /**
   * How deep `Vector.move` goes into the tangent planes that are seen from where the stage begins.
   */
  private depthInPlanes(): number {
    const { work } = this;
    const { exports, address } = work;
    exports.softBodyClearContacts(address);
    if (!exports.softBodyFreezeAtStart(address, STALL * work.layout.size)) return 0;
    exports.softBodyTouch(address);
    return work.float(Solid.contactDepth);
  }
}
