// What stands behind a wall: how it moves, how readily it gives way, and the impulses that it gets.
import { Node } from '../../../collision/members/node';
import { pivotOf, poseAt, velocityOfSurface } from '../../../collision/obstacles/motion';
import {
  addReaction,
  pushObstacle,
  spinFrom,
  yieldAlong,
} from '../../../collision/obstacles/reactions';
import { anyObstacleYields, obstacleAt, obstacleCount } from '../../../collision/obstacles/table';
import { cross, norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { LIQUID } from '../state/record';
import { velocityOfNodes } from './parties';
import { Owner, Wall } from './wall';

/** An obstacle's answer to a trial pressure. First it sums the impulses, and their moment. */
@unmanaged export class Yield {
  velocity: Row;
  spin: Row;
  pivot: Row;
}

@inline function yieldAt(index: i32): Yield {
  return changetype<Yield>(LIQUID.yields + <usize>index * offsetof<Yield>());
}

/** Brings the velocity of a wall up to date with the pushes that it has had. */
export function followWall(wall: Wall, point: Row, time: f32): void {
  if (wall.owner == Owner.party) wall.velocity = velocityOfNodes(wall);
  else if (wall.yields) wall.velocity = velocityOfSurface(wall.owner, point, wall.normal, time);
}

/** The speed along its normal that a unit impulse gives a wall. */
export function inverseMassOf(wall: Wall, point: Row, time: f32): f32 {
  if (!wall.yields) return 0;
  if (wall.owner != Owner.party) return yieldAlong(wall.owner, point, wall.normal, time);
  const weights = wall.weights;
  const early =
    weights.x * weights.x * wall.a.inverseMass + weights.y * weights.y * wall.b.inverseMass;
  return early + weights.z * weights.z * wall.c.inverseMass;
}

@inline function pushNode(node: Node, impulse: Row): void {
  node.velocity += times(impulse, node.inverseMass);
  node.impulse += impulse;
  node.borne += norm(impulse) / LIQUID.dt;
  node.isPushed = true;
}

/** For one thread, if the wall yields. */
export function pushWall(wall: Wall, point: Row, impulse: Row, time: f32): void {
  if (wall.owner == Owner.party) {
    pushNode(wall.a, times(impulse, wall.weights.x));
    pushNode(wall.b, times(impulse, wall.weights.y));
    pushNode(wall.c, times(impulse, wall.weights.z));
  } else if (wall.owner != Owner.bounds) {
    addReaction(wall.owner, point, impulse);
    pushObstacle(wall.owner, point, impulse, time);
  }
}

// A trial asks how walls that yield would answer some impulses, and changes nothing.

export function openTrial(): void {
  for (let index = 0; anyObstacleYields() && index < obstacleCount(); index++) {
    const obstacle = obstacleAt(index);
    if (obstacle.inverseMass == 0) continue;
    yieldAt(index).velocity = yieldAt(index).spin = zeroRow();
    yieldAt(index).pivot = pivotOf(obstacle, poseAt(obstacle, LIQUID.time));
  }
}

/** For every wall of the trial, before any is tried. */
@inline export function clearTrialOf(wall: Wall): void {
  if (wall.owner == Owner.party)
    wall.a.trialImpulse = wall.b.trialImpulse = wall.c.trialImpulse = zeroRow();
}

@inline export function tryImpulse(wall: Wall, point: Row, impulse: Row): void {
  if (wall.owner == Owner.party) {
    wall.a.trialImpulse += times(impulse, wall.weights.x);
    wall.b.trialImpulse += times(impulse, wall.weights.y);
    wall.c.trialImpulse += times(impulse, wall.weights.z);
    return;
  }
  const body = yieldAt(wall.owner);
  body.velocity += impulse;
  body.spin += cross(point - body.pivot, impulse);
}

export function closeTrial(): void {
  for (let index = 0; anyObstacleYields() && index < obstacleCount(); index++) {
    const obstacle = obstacleAt(index);
    if (obstacle.inverseMass == 0) continue;
    const body = yieldAt(index);
    body.velocity = times(body.velocity, obstacle.inverseMass);
    body.spin = spinFrom(obstacle, poseAt(obstacle, LIQUID.time), body.spin);
  }
}

/** The velocity that the trial's impulses would add to a wall. */
@inline export function answerOf(wall: Wall, point: Row): Row {
  if (wall.owner != Owner.party) {
    const body = yieldAt(wall.owner);
    return body.velocity + cross(body.spin, point - body.pivot);
  }
  const weights = wall.weights;
  const early =
    times(wall.a.trialImpulse, weights.x * wall.a.inverseMass) +
    times(wall.b.trialImpulse, weights.y * wall.b.inverseMass);
  return early + times(wall.c.trialImpulse, weights.z * wall.c.inverseMass);
}
