// Conjugate gradients, preconditioned by multigrid. Each lane of the rows is a problem of its own.
import { keepWhereLess, lanesLess } from '../../../core/lanes/fours';
import { Row, times, zeroRow } from '../../../core/lanes/rows';
import { LIQUID } from '../state/record';
import { addYielding } from './coupling';
import { levelAt, makeLevels, ROW, Stencil, stencilOf } from './levels';
import { runCycle, sumAround } from './multigrid';

const MOST_ITERATIONS = 200;

@inline function ratioOf(above: Row, below: Row): Row {
  return keepWhereLess(zeroRow(), below, above / below);
}

function dotOf(first: usize, second: usize): Row {
  let sum = zeroRow();
  for (let unknown = ROW, end = levelAt(0).end; unknown < end; unknown += ROW)
    sum += load<Row>(first + unknown) * load<Row>(second + unknown);
  return sum;
}

/** The next direction: the guess, and this share of the last. */
function turnDirections(share: Row): void {
  const guesses = LIQUID.guesses;
  const directions = LIQUID.directions;
  for (let unknown = ROW, end = levelAt(0).end; unknown < end; unknown += ROW)
    store<Row>(
      directions + unknown,
      load<Row>(guesses + unknown) + load<Row>(directions + unknown) * share,
    );
}

/**
 * Finds the left sides of the equations for the direction, and returns their dot product with it.
 */
function multiply(): Row {
  const dim = LIQUID.dim;
  const directions = LIQUID.directions;
  const products = LIQUID.products;
  let sum = zeroRow();
  let at = changetype<usize>(stencilOf(ROW));
  for (
    let unknown = ROW, end = levelAt(0).end;
    unknown < end;
    unknown += ROW, at += offsetof<Stencil>()
  ) {
    const stencil = changetype<Stencil>(at);
    const own = load<Row>(directions + unknown);
    const product = times(own, stencil.diagonal) - sumAround(stencil, directions, dim);
    store<Row>(products + unknown, product);
    sum += own * product;
  }
  return sum;
}

function descend(length: Row): void {
  const solutions = LIQUID.solutions;
  const residuals = LIQUID.residuals;
  const directions = LIQUID.directions;
  const products = LIQUID.products;
  for (let unknown = ROW, end = levelAt(0).end; unknown < end; unknown += ROW) {
    store<Row>(
      solutions + unknown,
      load<Row>(solutions + unknown) + load<Row>(directions + unknown) * length,
    );
    store<Row>(
      residuals + unknown,
      load<Row>(residuals + unknown) - load<Row>(products + unknown) * length,
    );
  }
}

/**
 * Solves for the right sides, which are in `residuals`, until each lane's error is down to its
 * share in `tolerance`. With `hasYielding`, the first lane is a pressure on walls that give way.
 */
export function solveEquations(tolerance: Row, hasYielding: bool): void {
  const levels = makeLevels();
  memory.fill(LIQUID.solutions, 0, levelAt(0).end);
  memory.fill(LIQUID.directions, 0, levelAt(0).end);
  let goal = zeroRow();
  let before = zeroRow();
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    runCycle(levels);
    // Nearly the energy of the error.
    const error = dotOf(LIQUID.residuals, LIQUID.guesses);
    if (iteration == 0) goal = error * tolerance * tolerance;
    if (lanesLess(goal, error) == 0) return;
    turnDirections(ratioOf(error, before));
    let curvature = multiply();
    if (hasYielding) curvature += addYielding();
    descend(ratioOf(error, curvature));
    before = error;
    LIQUID.iterations++;
  }
  LIQUID.hasGivenUp = 1;
}
