// An approximate inverse of the Hessian, which is kept for as long as it serves. It is a pure
// function of the kept vectors and the remedy, so a snapshot need not hold the factor itself.
import { drop, equal, splat } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { addTo } from '../../../core/pack/operand';
import { scaleYielders } from '../implicit/yielding';
import { addressAt, isCoarse, Solid, Solver, Vector, vectorOf, VERTEX } from '../state/body';
import { addElasticHessian } from '../state/elements';
import { addLinked } from '../state/vectors';
import { applyBorder } from './border';
import { factorFront } from './factor';
import { findResiduals, invertDiagonals, relaxBackward, relaxForward } from './smooth';
import { backwardFront, forwardFront } from './substitute';
import { sweep } from './tree';
import { turnDirection } from './turning';

/**
 * Remedy 0 is the exact Hessian. 1 and 2 limit its indefinite part, the second enough to be sure,
 * and each raises the diagonal more than the last, against rounding. Returns whether the result is
 * positive definite.
 */
export function softBodyFactor(body: Solid, remedy: i32): bool {
  memory.fill(body.blocks, 0, addressAt(body.rowStarts, body.count) * Solver.blockBytes);
  addElasticHessian(body, remedy == 0 ? Infinity : remedy == 1 ? 1 : 0.5);
  for (let vertex = 0; vertex < body.count; vertex++) {
    const offset = <usize>vertex * VERTEX;
    for (
      let axis = 0,
        column = body.blocks + <usize>indexAt(body.diagonals, vertex) * Solver.blockBytes;
      axis < 3;
      axis++, column += VERTEX
    ) {
      for (let row = 0; row < 3; row++)
        addTo(
          column + 4 * row,
          load<f32>(vectorOf(body, Vector.keptContact + axis) + offset + 4 * row),
        );
      addTo(column + 4 * axis, load<f32>(vectorOf(body, Vector.keptWeight) + offset));
    }
  }
  // Nodes of a coarse grid that share their few vertices make its matrix singular.
  const leastBoost: f32 = isCoarse(body) ? 2e-6 : 0;
  const sixteenfold = <f32>(1 << (4 * remedy));
  body.boost = leastBoost + <f32>2e-8 * (sixteenfold - 1);
  body.isIndefinite = 0;
  if (isCoarse(body)) sweep(body, body.vertexTree, invertDiagonals, true);
  sweep(body, body.factorTree, factorFront, true);
  return !body.isIndefinite;
}

/** Zeroes a vector at the held vertices. */
export function dropHeld(body: Solid, vector: i32): void {
  const values = vectorOf(body, vector);
  const weights = vectorOf(body, Vector.weight);
  const zero = splat<Wide>(0);
  for (let at: usize = 0, end = body.vectorBytes; at < end; at += sizeof<Wide>()) {
    store<Wide>(values + at, drop(equal(load<Wide>(weights + at), zero), load<Wide>(values + at)));
  }
}

/**
 * Multiplies `Vector.direction` by the approximate inverse: with a coarse grid, one symmetric
 * two-level cycle.
 */
export function softBodyPrecondition(body: Solid): void {
  const direction = vectorOf(body, Vector.direction);
  turnDirection(body, true);
  scaleYielders(body);
  if (isCoarse(body)) {
    memory.copy(vectorOf(body, Vector.residual), direction, body.vectorBytes);
    memory.fill(direction, 0, <usize>body.count * VERTEX);
    memory.fill(body.nodeVector, 0, <usize>body.nodeCount * VERTEX);
    sweep(body, body.vertexTree, relaxForward, true);
    sweep(body, body.vertexTree, findResiduals, false);
    dropHeld(body, Vector.spare);
    addLinked(body.nodeVector, body.nodeLinks, vectorOf(body, Vector.spare), body.nodeCount);
  }
  sweep(body, body.factorTree, forwardFront, true);
  applyBorder(body);
  sweep(body, body.factorTree, backwardFront, false);
  if (isCoarse(body)) {
    addLinked(direction, body.vertexLinks, body.nodeVector, body.count);
    dropHeld(body, Vector.direction);
    sweep(body, body.vertexTree, relaxBackward, false);
  }
  scaleYielders(body);
  turnDirection(body, false);
}
