// Completes the table for a step: motion from the last poses, bounds, and the tree.
import { sameRows } from '../../core/lanes/quads';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  withoutW,
  zeroRow,
} from '../../core/lanes/rows';
import { closestOnSegment } from '../../geometry/primitives/closest';
import { rotationOf } from '../../geometry/rotations/quaternions';
import { everyAxis, FEW, findBounds } from './bounds';
import { resumeYield } from './coupling';
import { keptAt, KeptPose, PoseKnown } from './kept';
import { copyPose, pivotOf } from './motion';
import { clearReaction } from './reactions';
import { Shape } from './shape';
import { isSolidBox, Obstacle, obstacleAt, Pose, TABLE } from './table';
import { updateTree } from './tree';

/** The shorter way round from one orientation to the other. */
function turnBetween(from: Pose, to: Obstacle): Row {
  if (to.shape == Shape.plane || to.shape == Shape.capsule)
    return rotationOf(cross(from.direction, to.direction), inner(from.direction, to.direction));
  if (sameRows(from.axisX, to.axisX) && sameRows(from.axisY, to.axisY)) return zeroRow();
  const crossed =
    cross(from.axisX, to.axisX) + cross(from.axisY, to.axisY) + cross(from.axisZ, to.axisZ);
  const trace =
    inner(from.axisX, to.axisX) + inner(from.axisY, to.axisY) + inner(from.axisZ, to.axisZ);
  return rotationOf(times(crossed, 0.5), (trace - 1) * 0.5);
}

/** A capsule turns about the point of its axis that has moved least, such as a flipper's hinge. */
function findPivot(capsule: Obstacle, last: KeptPose): void {
  const length = norm(capsule.direction);
  if (length > 0) capsule.growth = (<f32>1 - norm(last.direction) / length) / TABLE.dt;
  if (capsule.inverseMass == 0)
    capsule.pivot = closestOnSegment(
      capsule.position - last.position,
      last.direction - capsule.direction,
    );
}

function findMotion(obstacle: Obstacle, last: KeptPose): void {
  if (last.known == PoseKnown.positionOnly) {
    obstacle.velocity = over(obstacle.position - last.position, TABLE.dt);
  } else {
    if (obstacle.shape == Shape.capsule) findPivot(obstacle, last);
    obstacle.velocity = over(pivotOf(obstacle, obstacle) - pivotOf(obstacle, last), TABLE.dt);
    obstacle.spin = over(turnBetween(last, obstacle), TABLE.dt);
  }
  const turning = square(obstacle.spin) + obstacle.growth * obstacle.growth;
  const moving = turning + square(obstacle.velocity);
  if (!(moving < Infinity)) {
    // So brief a step gives no speed that f32 can hold.
    obstacle.velocity = obstacle.spin = zeroRow();
    obstacle.growth = 0;
    return;
  }
  obstacle.isTurning = turning > 0;
  obstacle.isMoving = moving > 0;
}

/** src/ writes three floats of a vector, so a NaN in the fourth would pass to the next system. */
@inline function clearSpareFloats(pose: Pose): void {
  pose.position = withoutW(pose.position);
  pose.direction = withoutW(pose.direction);
  pose.axisX = withoutW(pose.axisX);
  pose.axisY = withoutW(pose.axisY);
  pose.axisZ = withoutW(pose.axisZ);
}

/** The table is shared, so a field that a shape has no use for still holds another's value. */
function clearUnused(obstacle: Obstacle): void {
  const shape = obstacle.shape;
  if (shape != Shape.plane && shape != Shape.capsule) obstacle.direction = zeroRow();
  if (shape != Shape.sphere && shape != Shape.capsule) obstacle.radius = 0;
  if (shape != Shape.capsule) obstacle.wayOut = TABLE.dim > 1 ? makeRow(0, 1, 0) : makeRow(1, 0, 0);
  if (shape != Shape.box && shape != Shape.mesh && shape != Shape.sphere) {
    obstacle.axisX = makeRow(1, 0, 0);
    obstacle.axisY = makeRow(0, 1, 0);
    obstacle.axisZ = makeRow(0, 0, 1);
  }
  // One with a mass turns about its centre.
  obstacle.pivot = shape == Shape.capsule && obstacle.inverseMass > 0 ? 0.5 : 0;
  obstacle.growth = 0;
  obstacle.velocity = obstacle.spin = zeroRow();
  obstacle.drift = obstacle.driftTurn = obstacle.weight = zeroRow();
  obstacle.isMoving = obstacle.isTurning = false;
}

@inline export function isIgnored(obstacle: Obstacle): bool {
  return !TABLE.hasSensors && (obstacle.isSensor || obstacle.group == 0 || obstacle.mask == 0);
}

function prepareOne(index: i32): void {
  const obstacle = obstacleAt(index);
  clearSpareFloats(obstacle);
  clearUnused(obstacle);
  if (TABLE.nextPoses != 0) {
    const next = keptAt(TABLE.nextPoses, index);
    copyPose(next, obstacle);
    next.shift = next.turn = next.meanVelocity = next.meanSpin = zeroRow();
    next.pushed = 0;
    next.shape = obstacle.shape;
    next.fall = next.signature = 0;
    next.known = PoseKnown.fully;
  }
  if (TABLE.lastPoses != 0 && !obstacle.jumps && obstacle.previous >= 0) {
    const last = keptAt(TABLE.lastPoses, obstacle.previous);
    if (last.shape == obstacle.shape) {
      findMotion(obstacle, last);
      if (obstacle.inverseMass > 0) resumeYield(obstacle, last, keptAt(TABLE.nextPoses, index));
    }
  }
  if (TABLE.reactions != 0) clearReaction(index);
  findBounds(obstacle);
  if (isIgnored(obstacle)) {
    obstacle.low = everyAxis(Infinity);
    obstacle.high = everyAxis(-Infinity);
    return;
  }
  if (obstacle.isMoving) TABLE.anyMoves = true;
  if (obstacle.inverseMass > 0) TABLE.anyYields = true;
}

function classify(obstacle: Obstacle): void {
  const shape = obstacle.shape;
  const isRound = shape == Shape.sphere || shape == Shape.capsule;
  const isFlat = shape == Shape.plane || isSolidBox(obstacle);
  obstacle.isRough = shape == Shape.grid;
  obstacle.isConcave = shape == Shape.grid || (isRound && obstacle.side < 0);
  obstacle.isPlain = isRound || shape == Shape.grid || (isFlat && !TABLE.hasJoins);
}

@inline function findLackingAxes(): void {
  TABLE.lacking = makeRow(0, TABLE.dim > 1 ? 0 : Infinity, TABLE.dim > 2 ? 0 : Infinity);
}

function prepare(isPenalty: bool): void {
  findLackingAxes();
  TABLE.isPenalty = isPenalty;
  TABLE.anyMoves = TABLE.anyYields = false;
  let boxes = 0;
  let planes = 0;
  for (let index = 0; index < TABLE.count; index++) {
    prepareOne(index);
    const obstacle = obstacleAt(index);
    if (obstacle.isSensor) continue;
    if (isSolidBox(obstacle)) boxes++;
    if (obstacle.shape == Shape.plane) planes++;
  }
  TABLE.hasJoins = boxes > 0 && boxes + planes > 1;
  for (let index = 0; index < TABLE.count; index++) classify(obstacleAt(index));
  updateTree();
}

export function prepareObstacles(): void {
  prepare(false);
}

/** For `contact`. A few obstacles get no bounds and no tree, which would slow a small call. */
@inline export function preparePenalty(): void {
  if (TABLE.count > FEW) {
    prepare(true);
    return;
  }
  findLackingAxes();
  TABLE.isPenalty = true;
  for (let index = 0; index < TABLE.count; index++) clearUnused(obstacleAt(index));
}
