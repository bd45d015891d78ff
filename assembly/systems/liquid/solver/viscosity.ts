// Viscosity, by backward Euler, which is stable however thick the liquid. The three lanes of an
// unknown are the change of a node's velocity. The liquid sticks to a wall where that truly is,
// between two nodes (Gibou and others, "A second-order-accurate symmetric discretization", 2002).
import { clamp } from '../../../core/lanes/lanes';
import { inner, makeRow, Row, times, zeroRow } from '../../../core/lanes/rows';
import { smoothingShare } from '../grid/gather';
import { directionOf, firstNode, GridNode, NODE_BYTES } from '../grid/nodes';
import { LIQUID } from '../state/record';
import {
  answerOf,
  clearTrialOf,
  closeTrial,
  openTrial,
  pushWall,
  tryImpulse,
} from '../walls/bodies';
import { Shore, SHORE_BYTES } from '../walls/shore';
import { Wall } from '../walls/wall';
import { solveEquations } from './conjugate';
import { followWalls } from './coupling';
import { openEquations, seatOf, stencilOf } from './levels';

const TOLERANCE: f32 = 1e-3;
/** In cells: a wall is taken to be no nearer to a node. */
const LEAST_WAY: f32 = 0.05;
/** With less diffusion than this, a wall's drag is lost among the substep's own errors. */
const LEAST_DIFFUSION: f32 = 1e-4;

/** The square of how many cells momentum spreads in the substep. */
@inline function diffusion(): f32 {
  return (LIQUID.viscosity * LIQUID.substep) / (LIQUID.cell * LIQUID.cell);
}

@inline export function isViscous(): bool {
  return diffusion() > LEAST_DIFFUSION;
}

@inline function footOf(shore: Shore, wall: Wall): Row {
  return shore.node.position - times(wall.normal, wall.distance);
}

/** The share of a cell's mass that a wall brings to its own velocity, if it were fixed. */
function dragOf(shore: Shore, wall: Wall): f32 {
  const node = shore.node;
  let drag: f32 = 0;
  for (let side = 0; side < 2 * LIQUID.dim; side++) {
    const approach = -inner(wall.normal, directionOf(side)) * LIQUID.cell;
    if (wall.distance < approach)
      drag += <f32>1 / clamp<f32>(wall.distance / approach, LEAST_WAY, 1);
  }
  return drag * diffusion() * min<f32>(node.fill / shore.room, 1);
}

/** What is done to each wall that the liquid sticks to. */
const enum DragJob {
  clearTrial,
  tryDrag,
  addDrag,
  bearDrag,
}

function forDraggedWalls(job: DragJob): void {
  for (let at = LIQUID.shores; at < LIQUID.shoresEnd; at += SHORE_BYTES) {
    const shore = changetype<Shore>(at);
    const node = shore.node;
    for (let place = 0; place < shore.wallCount && node.unknown != 0; place++) {
      const wall = shore.wallAt(place);
      const foot = footOf(shore, wall);
      if (job == DragJob.clearTrial) {
        clearTrialOf(wall);
      } else if (job == DragJob.tryDrag) {
        wall.drag = dragOf(shore, wall);
        if (wall.yields) tryImpulse(wall, foot, makeRow(wall.drag * LIQUID.cellMass, 0, 0));
      } else if (job == DragJob.addDrag) {
        // All its drags together must not carry a light body past the liquid's own velocity.
        if (wall.yields) wall.drag /= SPIN_ALLOWANCE * abs(answerOf(wall, foot).x) + 1;
        const residual = LIQUID.residuals + node.unknown;
        stencilOf(node.unknown).leak += wall.drag;
        store<Row>(residual, load<Row>(residual) + times(wall.velocity - node.velocity, wall.drag));
      } else {
        const impulse = times(node.velocity - wall.velocity, wall.drag * LIQUID.cellMass);
        pushWall(wall, foot, impulse, LIQUID.time);
      }
    }
  }
}

/** A drag on its rim turns a body about so many times as readily as it moves it. */
const SPIN_ALLOWANCE: f32 = 2;

function writeEquation(node: GridNode, spread: f32): void {
  const stencil = stencilOf(node.unknown);
  let pull = zeroRow();
  for (let side = 0; side < 2 * LIQUID.dim; side++) {
    const other = node.neighbourAt(side);
    if (other.unknown == 0) continue;
    const weight = spread * min<f32>((node.fullness + other.fullness) * 0.5, 1);
    stencil.link(side, other.unknown, weight);
    pull += times(other.velocity - node.velocity, weight);
  }
  seatOf(node.unknown).mass = node.fill;
  store<Row>(LIQUID.residuals + node.unknown, pull);
}

export function diffuse(): void {
  const first = firstNode();
  const end = LIQUID.nodesEnd;
  // The way to the grid and back has spread it already.
  const spread = max<f32>(diffusion() - smoothingShare() / 6, 0);
  for (let at = first; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    const isBuried = node.shore != 0 && changetype<Shore>(node.shore).distance < 0;
    node.unknown = <usize>(node.fullness > 0 && !isBuried);
  }
  openEquations();
  for (let at = first; at < end; at += NODE_BYTES)
    if (changetype<GridNode>(at).unknown != 0) writeEquation(changetype<GridNode>(at), spread);
  openTrial();
  forDraggedWalls(DragJob.clearTrial);
  forDraggedWalls(DragJob.tryDrag);
  closeTrial();
  forDraggedWalls(DragJob.addDrag);
  solveEquations(f32x4.splat(TOLERANCE), false);

  // Behind a wall, a node is slowed as one at the wall would be.
  const stuck = diffusion() / (diffusion() + LEAST_WAY);
  for (let at = first; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    const shore = changetype<Shore>(node.shore);
    if (node.unknown != 0) node.velocity += load<Row>(LIQUID.solutions + node.unknown);
    else if (node.shore != 0 && shore.distance < 0)
      node.velocity += times(shore.wallAt(0).velocity - node.velocity, stuck);
  }
  forDraggedWalls(DragJob.bearDrag);
  followWalls();
}
