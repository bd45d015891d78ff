// One backward Euler step. With a fresh factor an iteration is Newton's; with a kept one it is L-BFGS, started from that factor.
import { Solid, FactorHistory, Solver, Vector } from './body';
import { evaluate } from './objective';
import { addContact, Blocks } from './obstacles';
import { precondition, refresh } from './preconditioner';
import { beginStep, endStep, Start } from './state';
import { combine, copy, inner, largest } from './vectors';

export const enum StepOutcome { invalid, converged, unconverged }

/** The last correction must be below this share of the body's size. */
const TOLERANCE: f32 = 2e-6;
/** The rounding error of a displacement, and of the energy, as shares of their size. */
const MOVE_NOISE: f32 = 4e-7;
const ENERGY_NOISE: f64 = 2e-6;
const MOST_TRIALS = 30;

/** For each remembered pair, its curvature s·y and its coefficient in the current direction. */
const COEFFICIENTS = memory.data(8 * Solver.memory, 8);

@inline function pairOf(index: i32): i32 {
  return index & (Solver.memory - 1);
}

/** The two-loop recursion over the latest of `pairs` pairs. The move is to go against `Vector.direction`. */
function findDirection(body: Solid, pairs: i32): void {
  const oldest = max(0, pairs - Solver.memory);
  copy(body, Vector.direction, Vector.gradient);
  for (let index = pairs - 1; index >= oldest; index--) {
    const step = Vector.pairs + 2 * pairOf(index), at = COEFFICIENTS + 8 * pairOf(index), share = inner(body, step, Vector.direction) / load<f32>(at);
    store<f32>(at, share, 4);
    combine(body, Vector.direction, Vector.direction, -share, step + 1);
  }
  precondition(body);
  for (let index = oldest; index < pairs; index++) {
    const step = Vector.pairs + 2 * pairOf(index), at = COEFFICIENTS + 8 * pairOf(index);
    combine(body, Vector.direction, Vector.direction, load<f32>(at, 4) - inner(body, step + 1, Vector.direction) / load<f32>(at), step);
  }
}

/** Remembers the last step. Returns the new number of pairs: none, if the energy did not curve upwards along it. */
function remember(body: Solid, pairs: i32): i32 {
  const step = Vector.pairs + 2 * pairOf(pairs);
  combine(body, step, Vector.move, -1, Vector.lastMove);
  combine(body, step + 1, Vector.gradient, -1, Vector.lastGradient);
  const curvature = inner(body, step, step + 1);
  store<f32>(COEFFICIENTS + 8 * pairOf(pairs), curvature);
  return curvature > 0 ? pairs + 1 : 0;
}

function moveBy(body: Solid, length: f32): void {
  combine(body, Vector.move, Vector.lastMove, length, Vector.direction);
  evaluate(body);
}

/**
 * Goes downhill along the direction, and returns how far, or 0. Where f32 cannot resolve the energy, the slope decides.
 * A shortened step is lengthened again until the slope flattens, so that it ends inside the contact that blocked it.
 */
function searchLine(body: Solid, descent: f32): f32 {
  const energy = body.energy, noise = ENERGY_NOISE * body.magnitude;
  copy(body, Vector.lastMove, Vector.move);
  copy(body, Vector.lastGradient, Vector.gradient);
  let low: f32 = 0, high: f32 = 1, length = high;
  for (let trial = 0; trial < MOST_TRIALS; trial++, length = (low + high) / 2) {
    moveBy(body, -length);
    const remaining = inner(body, Vector.gradient, Vector.direction) / descent, rise = body.energy - energy;
    if (!(rise <= -0.01 * <f64>(length * descent) - noise || (rise <= noise && remaining > -0.9))) high = length;
    else if (trial == 0 || remaining < 0.9) return length;
    else low = length;
  }
  moveBy(body, -low);
  return low;
}

/** Starts from the predicted move, unless standing still has less energy. */
function chooseStart(body: Solid): void {
  copy(body, Vector.move, Vector.lastMove);
  evaluate(body);
  const still = body.energy;
  moveBy(body, 1);
  if (body.energy <= still) return;
  copy(body, Vector.move, Vector.lastMove);
  evaluate(body);
}

function minimise(body: Solid, isStale: bool): bool {
  const history = body.history, cost = body.factorCost;
  let pairs = 0, age = 1;
  while (body.iterations < body.maxIterations && body.energy - body.energy == 0) {
    const released = load<i32>(history, FactorHistory.contacts) - body.keptContacts, changed = abs(released) + body.contacts - body.keptContacts;
    if (isStale || 2 * changed > cost) {
      if (!refresh(body)) return false;
      pairs = age = 0;
    }
    findDirection(body, pairs);
    body.iterations++;
    const descent = inner(body, Vector.gradient, Vector.direction), correction = largest(body, Vector.direction);
    const noise = MOVE_NOISE * largest(body, Vector.shape), tolerance = max(TOLERANCE * body.size, noise);
    if (descent - descent != 0) {
      if (age == 0) return false;
      isStale = true;
      continue;
    }
    if (correction <= (age == 0 || pairs > 0 ? tolerance : noise)) {
      // A factor that holds a contact which has since let go is too stiff, and would hide a large error.
      isStale = age > 0 && released > 0;
      if (isStale) continue;
      combine(body, Vector.move, Vector.move, -1, Vector.direction);
      return true;
    }
    const length = descent > 0 ? searchLine(body, descent) : 0;
    if (length == 0 && age == 0) return correction <= 10 * tolerance;
    pairs = remember(body, pairs);
    isStale = ++age > cost || length < 0.1;
    if (cost == 0 && length == 1 && correction < 300 * tolerance && age < 3) isStale = false;
  }
  return false;
}

export function softBodyStep(body: Solid, dt: f64): StepOutcome {
  const history = body.history, start = beginStep(body, dt > 0 ? dt : 1);
  if (start == Start.invalid) return StepOutcome.invalid;
  let isConverged = true;
  body.iterations = 0;
  if (dt > 0) {
    chooseStart(body);
    const isStale = start == Start.outdated || load<i32>(history, FactorHistory.factor) == 0 || load<i32>(history, FactorHistory.excess) >= body.factorCost;
    isConverged = minimise(body, isStale);
    endStep(body, dt);
    // A new factor is due once the iterations that it might have saved would have paid for it.
    const fewest = load<i32>(history, FactorHistory.fewest);
    store<i32>(history, fewest > 0 ? min(fewest, body.iterations) : body.iterations, FactorHistory.fewest);
    store<i32>(history, load<i32>(history, FactorHistory.excess) + body.iterations - load<i32>(history, FactorHistory.fewest), FactorHistory.excess);
  } else {
    combine(body, Vector.move, Vector.origin, -1, Vector.origin);
  }
  addContact(body, Blocks.none);
  return isConverged ? StepOutcome.converged : StepOutcome.unconverged;
}
