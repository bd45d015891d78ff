// Forces between all pairs of bodies, by a fast multipole method. docs/internals/many-body.md has
// the method, and how it is held to its tolerance.
import { parallelFor } from '../../core/threads/team';
import { guessRmsForce, measureAccuracy } from './accuracy';
import { addForces, lengthExponent, loadBodies, strengthExponent } from './bodies';
import { CELL_BYTES, ManyBodyCall, PROBLEM } from './call';
import { setRules } from './sift';
import { buildTree } from './tree';
import { walk } from './walk';

const LEAST_SHARED = 1024;
/** Under this, rounding would hide the error of a series. */
const LEAST_TOLERANCE: f32 = 1e-6;
/** The first budget of one series, and its first share, in tolerances. */
const FIRST_BUDGET: f32 = 1;
const FIRST_SHARE: f32 = 0.002;
/** After so many walks that miss the tolerance, the sum is exact. */
const MOST_WALKS = 6;

function walkWith(budget: f32, share: f32): void {
  setRules(budget, share);
  memory.fill(PROBLEM.forces, 0, 16 * PROBLEM.count);
  parallelFor(walk, 0, PROBLEM.count, 64, LEAST_SHARED);
}

/** Walks the tree, and again more strictly while the error is too large. False if it gives up. */
function sumWithin(tolerance: f32): bool {
  let budget = FIRST_BUDGET * tolerance * guessRmsForce();
  let share = FIRST_SHARE * tolerance;
  for (let walks = 0; walks < MOST_WALKS; walks++) {
    walkWith(budget, share);
    const accuracy = measureAccuracy();
    const allowed = tolerance * accuracy.force;
    if (accuracy.error <= allowed) return true;
    const stricter = (allowed / accuracy.error) * 0.5;
    budget = min(budget, FIRST_BUDGET * allowed) * stricter;
    share *= stricter;
  }
  return false;
}

export function manyBodyForces(call: ManyBodyCall, count: i32): void {
  const rowBytes = <usize>(16 * ((count & ~3) + 8));
  call.workspaceBytes = 2.25 * <f64>rowBytes + <f64>call.cellRoom * <f64>CELL_BYTES;
  if (call.workspace == 0) return;
  PROBLEM.bodies = call.workspace;
  PROBLEM.forces = PROBLEM.bodies + rowBytes;
  PROBLEM.items = PROBLEM.forces + rowBytes;
  const cells = PROBLEM.items + rowBytes / 4;
  PROBLEM.dim = max(call.dim, 2);
  PROBLEM.falloff = call.falloff;

  const length = lengthExponent(call, count);
  const strength = strengthExponent(call, count);
  loadBodies(call, count, length, strength);
  if (PROBLEM.count == 0) return;
  if (!buildTree(PROBLEM.forces, cells, call.cellRoom)) {
    call.cellRoom = 0;
    return;
  }
  const isExact = call.tolerance < LEAST_TOLERANCE || PROBLEM.root.halves == 0;
  if (isExact || !sumWithin(call.tolerance)) walkWith(0, 0);
  addForces(call, strength - length * call.falloff);
}
