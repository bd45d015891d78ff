// Where an obstacle is, and how fast its surface goes, at a time within the step. Its pivot travels
// in a straight line, and it turns about that, both at a steady rate.
import { cross, inner, makeRow, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { closestOnSegment } from '../../geometry/primitives/closest';
import { rotate, rotationBy } from '../../geometry/rotations/quaternions';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { SurfacePoint } from './surface';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';

/** Gives `to` the orientation of `from`, turned by a rotation vector. They may be one record. */
export function turnPose(to: Pose, from: Pose, rotation: Row): void {
  const quaternion = rotationBy(rotation);
  to.direction = rotate(quaternion, from.direction);
  to.axisX = rotate(quaternion, from.axisX);
  to.axisY = rotate(quaternion, from.axisY);
  to.axisZ = rotate(quaternion, from.axisZ);
}

@inline export function copyPose(to: Pose, from: Pose): void {
  to.position = from.position;
  to.direction = from.direction;
  to.axisX = from.axisX;
  to.axisY = from.axisY;
  to.axisZ = from.axisZ;
}

@inline export function pivotOf(obstacle: Obstacle, pose: Pose): Row {
  return pose.position + times(pose.direction, obstacle.pivot);
}

/** Gives `to` the obstacle's last pose, with its pivot moved and turned about. */
@inline export function movePose(
  to: Pose,
  obstacle: Obstacle,
  shift: Row,
  turn: Row,
  scale: f32,
): void {
  const pivot = pivotOf(obstacle, obstacle) + shift;
  if (square(turn) > 0) turnPose(to, obstacle, turn);
  else copyPose(to, obstacle);
  to.direction = times(to.direction, scale);
  to.position = pivot - times(to.direction, obstacle.pivot);
}

function rewind(obstacle: Obstacle, time: f32, pose: Pose): Pose {
  const seconds = time - TABLE.dt;
  const scale = obstacle.growth * seconds + 1;
  movePose(pose, obstacle, times(obstacle.velocity, seconds), times(obstacle.spin, seconds), scale);
  return pose;
}

/** For an obstacle that moves, it lasts until `part` of the scratch is next used. */
@inline export function poseAt(
  obstacle: Obstacle,
  time: f32,
  part: Scratch = Scratch.pose,
): Pose {
  return obstacle.isMoving ? rewind(obstacle, time, scratchAt<Pose>(part)) : obstacle;
}

/** A vector, in the axes of a box or a mesh. */
@inline export function toLocal(pose: Pose, vector: Row): Row {
  return makeRow(inner(vector, pose.axisX), inner(vector, pose.axisY), inner(vector, pose.axisZ));
}

@inline export function toWorld(pose: Pose, local: Row): Row {
  return times(pose.axisX, local.x) + times(pose.axisY, local.y) + times(pose.axisZ, local.z);
}

/** The velocity of the obstacle's own matter at a point. */
export function bodyVelocity(obstacle: Obstacle, pose: Pose, point: Row): Row {
  const rigid = obstacle.velocity + cross(obstacle.spin, point - pivotOf(obstacle, pose));
  if (obstacle.growth == 0) return rigid;
  const share = closestOnSegment(point - pose.position, pose.direction) - obstacle.pivot;
  const length = norm(pose.direction);
  return length > 0
    ? rigid + times(pose.direction, (share * stretchSpeed(obstacle)) / length)
    : rigid;
}

/** How fast a capsule's ends part. */
@inline export function stretchSpeed(obstacle: Obstacle): f32 {
  return obstacle.growth * norm(obstacle.direction);
}

/** The same, and the part of a conveyor's velocity that lies along the surface. */
@inline export function surfaceVelocity(
  obstacle: Obstacle,
  pose: Pose,
  point: Row,
  normal: Row,
): Row {
  const own = obstacle.isMoving ? bodyVelocity(obstacle, pose, point) : zeroRow();
  if (!obstacle.hasConveyor) return own;
  return own + obstacle.conveyor - times(normal, inner(obstacle.conveyor, normal));
}

export function velocityOfSurface(index: i32, point: Row, normal: Row, time: f32): Row {
  const obstacle = obstacleAt(index);
  return surfaceVelocity(obstacle, poseAt(obstacle, time), point, normal);
}

/**
 * `found` was measured from `point` at `time`. This makes it the same tangent plane at a later
 * time, as the obstacle has carried it, measured from a later point.
 */
export function carrySurface(
  found: SurfacePoint,
  point: Row,
  time: f32,
  laterPoint: Row,
  laterTime: f32,
): void {
  const obstacle = obstacleAt(found.obstacle);
  const seconds = laterTime - time;
  const pose = poseAt(obstacle, time);
  const onSurface = point - times(found.normal, found.distance);
  const pivot = pivotOf(obstacle, pose);
  const isRound = obstacle.shape == Shape.sphere;
  const quaternion = rotationBy(isRound ? zeroRow() : times(obstacle.spin, seconds));
  const carried = pivot + times(obstacle.velocity, seconds) + rotate(quaternion, onSurface - pivot);
  found.normal = rotate(quaternion, found.normal);
  found.distance = inner(laterPoint - carried, found.normal);
  found.velocity = velocityOfSurface(found.obstacle, carried, found.normal, laterTime);
  found.curvature = 0;
}

/** How fast the obstacle's shape turns. A sphere that spins stays as it is. */
@inline export function turnRateOf(obstacle: Obstacle): f32 {
  return obstacle.shape == Shape.sphere ? 0 : norm(obstacle.spin);
}
