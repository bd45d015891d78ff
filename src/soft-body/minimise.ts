// Steers one step: what to evaluate next, and when to make a new factor. With a fresh factor an
// iteration is Newton's; with a kept one it is L-BFGS, started from that factor. All work on the
// mesh and on vectors is done in assembly/.
import {
  ContactBlocks,
  Solid,
  Vector,
  type SoftBodyExports,
} from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';
import type { Layout } from './layout.js';

/** Counts that last from step to step. Snapshots hold them. */
export const enum History {
  /** 1 + the remedy that the kept factor was made with, or 0 without one. */
  factor,
  /** Contacts in the kept factor. */
  contacts,
  /** The fewest iterations that a step has taken with it, or 0. */
  fewest,
  /** Iterations beyond that, summed over its steps. */
  excess,
  /** Those of the last step. */
  iterations,
  length,
}

export interface Minimiser {
  readonly history: Uint32Array;
  /**
   * Follows `softBodyBegin`. Takes the step, or only evaluates the body where it is. False if it
   * did not converge. `hasCreases` tells that an obstacle is a grid.
   */
  run(isStepping: boolean, hasCreases?: boolean): boolean;
}

export const LAST_REMEDY = 7;
const MEMORY = (Vector.count - Vector.pairs) / 2;
/** The last correction must be below this share of the body's size. */
const TOLERANCE = 7e-7;
const MOST_SLACK = 50;
const MOST_OVERSTIFFNESS = 0.3;
/**
 * A change of strain stiffens the factor at first order, where a turn does at second. This much of
 * that is counted.
 */
const STRAIN_SHARE = 0.03;
/** A shortened step below this share of the body's size counts as a stall. */
const STALL = 1e-3;
/** The rounding error of a displacement, and of the energy, as shares of their size. */
const MOVE_NOISE = 4e-7;
const ENERGY_NOISE = 2e-6;
/**
 * After a step with no more iterations than this, the motion is smooth enough to trust the
 * prediction.
 */
const SMOOTH = 4;
/** How often a step is taken up again because its momentum did not balance. */
const MOST_ROUNDS = 3;

export function minimiserOf(
  { core, exports }: Storage<SoftBodyExports>,
  body: number,
  layout: Layout,
  maxIterations: number,
): Minimiser {
  const { words, floats, doubles } = core;
  const { vectors, size, factorCost, waveSpeed } = layout;
  const history = new Uint32Array(History.length);
  const curvatures = new Float64Array(MEMORY);
  const shares = new Float64Array(MEMORY);
  const length = vectors.length / Vector.count;
  const count = (field: Solid): number => words[(body + field) >> 2];
  const energy = (): number => doubles[(body + Solid.energy) >> 3];
  const depth = (): number => floats[(body + Solid.contactDepth) >> 2];
  const clear = (first: Vector, end: Vector): unknown =>
    vectors.fill(0, first * length, end * length);
  const copy = (target: Vector, source: Vector): unknown =>
    vectors.copyWithin(target * length, source * length, (source + 1) * length);
  const combine = (target: Vector, base: Vector, scale: number, term: Vector): void =>
    exports.softBodyCombine(body, target, base, scale, term);
  const inner = (first: Vector, second: Vector): number =>
    exports.softBodyInner(body, first, second);
  const probed = (body + Solid.probed) >> 2;
  words[probed] = Vector.move;
  const pairAt = (index: number): Vector => Vector.pairs + 2 * (index % MEMORY);

  function moveBy(scale: number, isBalanced?: boolean): number {
    combine(Vector.move, Vector.lastMove, scale, Vector.direction);
    if (isBalanced) exports.softBodyBalance(body);
    exports.softBodyEvaluate(body);
    return energy();
  }

  /**
   * Makes a new factor at the point last evaluated. False if no remedy helps, as after an overflow.
   */
  function refresh(): boolean {
    history.fill(0, 0, History.iterations);
    copy(Vector.keptShape, Vector.shape);
    copy(Vector.keptWeight, Vector.weight);
    for (let remedy = 0; remedy <= LAST_REMEDY; remedy++) {
      clear(Vector.keptContact, Vector.origin);
      exports.softBodyContact(body, remedy > 0 ? ContactBlocks.flat : ContactBlocks.curved);
      if (!exports.softBodyFactor(body, remedy)) continue;
      history[History.factor] = remedy + 1;
      history[History.contacts] = count(Solid.contacts);
      return true;
    }
    clear(Vector.keptShape, Vector.origin);
    return false;
  }

  /**
   * The two-loop recursion over the latest of `pairs` pairs. The move is to go against the
   * direction.
   */
  function findDirection(pairs: number): void {
    const oldest = Math.max(0, pairs - MEMORY);
    copy(Vector.direction, Vector.gradient);
    for (let index = pairs - 1; index >= oldest; index--) {
      shares[index % MEMORY] = inner(pairAt(index), Vector.direction) / curvatures[index % MEMORY];
      combine(Vector.direction, Vector.direction, -shares[index % MEMORY], pairAt(index) + 1);
    }
    exports.softBodyPrecondition(body);
    for (let index = oldest; index < pairs; index++) {
      const share = inner(pairAt(index) + 1, Vector.direction) / curvatures[index % MEMORY];
      combine(Vector.direction, Vector.direction, shares[index % MEMORY] - share, pairAt(index));
    }
  }

  /**
   * Goes downhill along the direction, and returns how far, or 0. Where f32 cannot resolve the
   * energy, the slope decides. A shortened step is lengthened again until the slope flattens, so
   * that it ends inside the contact that blocked it.
   */
  function searchLine(descent: number, shortest: number): number {
    const start = energy();
    const noise = ENERGY_NOISE * doubles[(body + Solid.magnitude) >> 3];
    let low = 0;
    for (
      let high = 1, scale = 1;
      descent > 0 && high - low > Math.max(shortest, 1e-9);
      scale = (low + high) / 2
    ) {
      const rise = moveBy(-scale) - start;
      const remaining = inner(Vector.gradient, Vector.direction) / descent;
      if (!(rise <= -0.01 * scale * descent - noise || (rise <= noise && remaining > -0.9)))
        high = scale;
      else if (scale === 1 || remaining < 0.9) return scale;
      else low = scale;
    }
    moveBy(-low);
    return low;
  }

  /**
   * The scale of the kept factor's false stiffness, against inertia. It resists the turning of a
   * body that has turned since it was made, and with a strong remedy any turning at all, where
   * really only inertia does.
   */
  function overstiffness(): number {
    combine(Vector.spare, Vector.shape, -1, Vector.keptShape);
    const turn =
      history[History.factor] > 2 ? 1 : exports.softBodyLargest(body, Vector.spare) / size;
    const ratio = (waveSpeed * doubles[(body + Solid.dt) >> 3]) / size;
    return ratio * ratio * turn * (turn + STRAIN_SHARE);
  }

  function minimise(isStale: boolean, hasCreases?: boolean): boolean {
    for (
      let pairs = 0, age = 1, slack = 1, stalls = 0;
      history[History.iterations] < maxIterations && Number.isFinite(energy());
    ) {
      const kept = count(Solid.keptContacts);
      const released = history[History.contacts] - kept;
      if (isStale || 2 * (Math.abs(released) + count(Solid.contacts) - kept) > factorCost) {
        if (!refresh()) break;
        pairs = age = 0;
      }
      findDirection(pairs);
      history[History.iterations]++;
      const descent = inner(Vector.gradient, Vector.direction);
      const correction = exports.softBodyLargest(body, Vector.direction);
      const noise =
        MOVE_NOISE * exports.softBodyLargest(body, Vector.shape) +
        floats[(body + Solid.contactNoise) >> 2];
      const tolerance = Math.max(TOLERANCE * size, noise);
      if (!Number.isFinite(descent)) {
        history[History.factor] = 0;
        break;
      }
      // Under great stress, rounding keeps corrections a little above the tolerance, however new
      // the factor is.
      const isClose = correction <= MOST_SLACK * tolerance;
      if (age === 0 && isClose) slack *= 2;
      // A kept factor that is too stiff hides errors: it needs one update to find its scale, and
      // one for each contact that has let go.
      if (correction <= (age === 0 || pairs > 0 ? slack * tolerance : noise)) {
        const doubt = overstiffness();
        isStale = age > 0 && (released >= Math.max(pairs, 1) || doubt > MOST_OVERSTIFFNESS);
        if (isStale) continue;
        combine(Vector.move, Vector.move, -1, Vector.direction);
        return doubt * correction <= MOST_SLACK * tolerance;
      }
      copy(Vector.lastMove, Vector.move);
      copy(Vector.lastGradient, Vector.gradient);
      const scale = searchLine(descent, Math.min(0.1, (0.1 * tolerance) / correction));
      const pair = pairAt(pairs);
      isStale = ++age > factorCost || scale < 0.1;
      if (hasCreases && scale < 0.5 && scale * correction < STALL * size && ++stalls === 3) {
        // A grid's slope jumps from cell to cell, and a vertex that belongs in such a crease would
        // zigzag across it for ever.
        freeze(Vector.move);
      } else if (scale === 0 && age === 1 && (!hasCreases || stalls > 3)) {
        return isClose;
      }
      combine(pair, Vector.move, -1, Vector.lastMove);
      combine(pair + 1, Vector.gradient, -1, Vector.lastGradient);
      pairs = (curvatures[pairs % MEMORY] = inner(pair, pair + 1)) > 0 ? pairs + 1 : 0;
    }
    return false;
  }

  /**
   * Puts each obstacle's tangent planes, as the vertices see it after the move in `source`, in its
   * place.
   */
  function freeze(source: Vector): void {
    copy(Vector.frozenMove, source);
    words[probed] = Vector.frozenMove;
  }

  /**
   * How deep the predicted move goes into the tangent planes that are seen from where the step
   * begins.
   */
  function depthInPlanes(): number {
    if (count(Solid.obstacleCount) === 0) return 0;
    freeze(Vector.lastMove);
    combine(Vector.move, Vector.lastMove, 1, Vector.direction);
    exports.softBodyContact(body, ContactBlocks.none);
    words[probed] = Vector.move;
    return depth();
  }

  function run(isStepping: boolean, hasCreases?: boolean): boolean {
    if (!isStepping) {
      clear(Vector.move, Vector.move + 1);
      exports.softBodyEvaluate(body);
      return true;
    }
    const planeDepth = depthInPlanes();
    const predicted = moveBy(1, true);
    const isClear = count(Solid.contacts) === 0;
    // A new dt outdates the weights, and the prediction too: the acceleration over a very short
    // step is mostly rounding.
    const isOutdated = count(Solid.isOutdated) > 0 || history[History.factor] === 0;
    const isSmooth = isClear && !isOutdated && history[History.iterations] <= SMOOTH;
    // A new factor is due once the iterations that it might have saved would have paid for it.
    const isStale = isOutdated || history[History.excess] >= factorCost;
    history[History.iterations] = 0;
    if (planeDepth > 2 * depth() + STALL * size) {
      // The prediction may be past the middle of a thin obstacle, which would push it on through.
      // Start from where the planes stop the body.
      words[probed] = Vector.frozenMove;
      moveBy(0);
      minimise(isStale);
      words[probed] = Vector.move;
      exports.softBodyEvaluate(body);
    } else if (!(isSmooth && predicted < Infinity) && predicted < moveBy(0, isClear)) {
      // Start from the predicted move, unless keeping the shape has less energy: adrift if the way
      // is clear, or else standing still.
      moveBy(1, true);
    }
    let isConverged = minimise(isStale, hasCreases);
    for (
      let round = 0;
      isConverged &&
      round < MOST_ROUNDS &&
      exports.softBodyBalance(body) > MOST_SLACK * TOLERANCE * size;
      round++
    ) {
      exports.softBodyEvaluate(body);
      isConverged = minimise(false, hasCreases);
    }
    const iterations = history[History.iterations];
    history[History.fewest] = Math.min(history[History.fewest] || iterations, iterations);
    history[History.excess] += iterations - history[History.fewest];
    words[probed] = Vector.move;
    exports.softBodyEnd(body);
    exports.softBodyContact(body, ContactBlocks.none);
    return isConverged;
  }

  return { history, run };
}
