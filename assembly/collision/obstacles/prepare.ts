// Completes the table for a step: motion from the last poses, bounds, and the tree.
import { cross, inner, makeRow, over, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { everyAxis, FEW, findBounds } from './bounds';
import { resumeYield } from './coupling';
import { keptAt, KeptPose, PoseKnown } from './kept';
import { copyPose, rotationOf } from './motion';
import { Shape } from './shape';
import { sameRows } from '../../core/lanes/quads';
import { clearReaction } from './reactions';
import { isSolidBox, Obstacle, obstacleAt, Pose, TABLE, Travel } from './table';
import { updateTree } from './tree';

/** With `Travel.plain`, an obstacle that would have to go faster, in m/s, has been put there. */
const FASTEST_PLAIN: f64 = 50;

/** The shorter way round from one orientation to the other. */
function turnBetween(from: Pose, to: Obstacle): Row {
  if (to.shape == Shape.plane)
    return rotationOf(cross(from.direction, to.direction), inner(from.direction, to.direction));
  if (sameRows(from.axisX, to.axisX) && sameRows(from.axisY, to.axisY)) return zeroRow();
  const crossed =
    cross(from.axisX, to.axisX) + cross(from.axisY, to.axisY) + cross(from.axisZ, to.axisZ);
  const trace =
    inner(from.axisX, to.axisX) + inner(from.axisY, to.axisY) + inner(from.axisZ, to.axisZ);
  return rotationOf(times(crossed, 0.5), (trace - 1) * 0.5);
}

function findMotion(obstacle: Obstacle, last: KeptPose): void {
  const velocity = over(obstacle.position - last.position, TABLE.dt);
  if (obstacle.travel == Travel.plain) {
    const isSlow = <f64>square(velocity) <= FASTEST_PLAIN * FASTEST_PLAIN;
    if (!TABLE.travelsByDefault || last.known == PoseKnown.atStart || !isSlow) return;
  }
  obstacle.velocity = velocity;
  if (obstacle.travel == Travel.kinematic && last.known != PoseKnown.positionOnly) {
    if (obstacle.shape == Shape.capsule)
      obstacle.spanRate = over(obstacle.direction - last.direction, TABLE.dt);
    else obstacle.spin = over(turnBetween(last, obstacle), TABLE.dt);
  }
  const turning = square(obstacle.spin) + square(obstacle.spanRate);
  if (!(turning + square(velocity) < Infinity)) {
    // So brief a step gives no speed that f32 can hold.
    obstacle.velocity = obstacle.spin = obstacle.spanRate = zeroRow();
    return;
  }
  obstacle.isTurning = turning > 0;
  obstacle.isMoving = turning > 0 || square(velocity) > 0;
}

/** The table is shared, so a field that a shape has no use for still holds another's value. */
@inline function clearUnused(obstacle: Obstacle): void {
  const shape = obstacle.shape;
  if (shape != Shape.plane && shape != Shape.capsule) obstacle.direction = zeroRow();
  if (shape != Shape.sphere && shape != Shape.capsule) obstacle.radius = 0;
  if (shape != Shape.capsule) obstacle.wayOut = TABLE.dim > 1 ? makeRow(0, 1, 0) : makeRow(1, 0, 0);
  if (shape != Shape.box && shape != Shape.mesh) {
    obstacle.axisX = makeRow(1, 0, 0);
    obstacle.axisY = makeRow(0, 1, 0);
    obstacle.axisZ = makeRow(0, 0, 1);
  }
  obstacle.velocity = obstacle.spin = obstacle.spanRate = zeroRow();
  obstacle.isMoving = obstacle.isTurning = false;
}

@inline export function isIgnored(obstacle: Obstacle): bool {
  return !TABLE.hasSensors && (obstacle.isSensor || obstacle.group == 0 || obstacle.mask == 0);
}

function prepareOne(index: i32): void {
  const obstacle = obstacleAt(index);
  clearUnused(obstacle);
  if (TABLE.nextPoses != 0) {
    const next = keptAt(TABLE.nextPoses, index);
    copyPose(next, obstacle);
    next.shift = next.turn = next.meanVelocity = next.meanSpin = zeroRow();
    next.pushed = 0;
    next.shape = obstacle.shape;
    next.known = TABLE.lastPoses != 0 ? PoseKnown.fully : PoseKnown.atStart;
  }
  if (TABLE.lastPoses != 0 && obstacle.travel != Travel.none && obstacle.previous >= 0) {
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
  for (let index = 0; index < TABLE.count; index++) clearUnused(obstacleAt(index));
}
