// Solves one stage: chooses where the minimiser starts, and has it go on until momentum balances.
import { Solid, Vector } from '../../../../build/generated/bindings.js';
import { Count, KeptFactor } from './kept-factor.js';
import { Minimiser, MOST_SLACK, TOLERANCE } from './minimise.js';
import type { Settings } from '../options.js';
import type { Workspace } from '../workspace.js';

/**
 * After a stage with no more iterations than this, the motion is smooth enough to trust the
 * prediction.
 */
const SMOOTH = 4;
/** A predicted move below this share of the body's size is trusted among contacts too. */
const GENTLE = 1e-3;
/** How often a stage is taken up again because its momentum did not balance. */
const MOST_BALANCINGS = 3;

export class StageSolver {
  readonly factor: KeptFactor;
  private readonly minimiser: Minimiser;

  constructor(
    private readonly work: Workspace,
    { hasObstacles, selfCollision, maxIterations }: Settings,
  ) {
    this.factor = new KeptFactor(work, hasObstacles || selfCollision);
    this.minimiser = new Minimiser(work, this.factor, { maxIterations });
  }

  /** Follows `softBodyBegin`. Evaluates the body where it is, and leaves nothing changed. */
  look(): void {
    const { exports, address } = this.work;
    exports.softBodySwapSleep(address, 1);
    exports.softBodyPlanesFromStart(address);
    this.minimiser.findPlanes();
    exports.softBodyEvaluate(address);
    exports.softBodyReportLook(address);
    exports.softBodyAbandon(address);
    exports.softBodySwapSleep(address, 0);
  }

  /**
   * Follows `softBodyBegin`. Leaves the solution in `Vector.move`, with its contact forces found.
   * False if it did not converge.
   */
  solve(): boolean {
    const { work, factor, minimiser } = this;
    const { exports, address, layout } = work;
    let isConverged = minimiser.run(this.start());
    for (let balancings = 0; isConverged && balancings < MOST_BALANCINGS; balancings++) {
      const shift = exports.softBodyBalance(address) / layout.size;
      const angle = exports.softBodyBalanceSpin(address);
      if (!(Math.max(shift, angle) > MOST_SLACK * TOLERANCE)) break;
      exports.softBodyEvaluate(address);
      isConverged = minimiser.run(false);
    }
    factor.endStage();
    exports.softBodySettleForces(address);
    return isConverged;
  }

  /** Evaluates the point to start from, and returns whether it needs a new factor. */
  private start(): boolean {
    const { work, factor, minimiser } = this;
    const { exports, address } = work;
    // A new dt outdates the prediction too: the acceleration over a very short step is mostly
    // rounding.
    const isSmooth = !factor.isOutdated() && factor.counts[Count.iterations] <= SMOOTH;
    const isStale = factor.isDue();
    factor.counts[Count.iterations] = 0;

    work.combine(Vector.move, Vector.lastMove, 1, Vector.direction);
    exports.softBodyPlanesFromStart(address);
    minimiser.reset();
    minimiser.findPlanes();
    const predicted = minimiser.moveBy(1, true);
    // Start from the predicted move, unless keeping the shape has less energy: adrift if the way
    // is clear, or else standing still.
    const isClear = work.word(Solid.pushingContacts) === 0;
    const isGentle = isClear || work.largest(Vector.direction) < GENTLE * work.layout.size;
    const isTrusted = isGentle && isSmooth && predicted < Infinity;
    if (!isTrusted && predicted < minimiser.moveBy(0, isClear)) minimiser.moveBy(1, true);
    if (!isStale) factor.align();
    return isStale;
  }
}
