// Where an obstacle is, and how fast its surface goes, at a time within the step. Its pivot travels
// in a straight line, and it turns about that, both at a steady rate.
import { maximum, minimum } from '../../core/lanes/lanes';
import { cross, inner, makeRow, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { closestOnSegment } from '../../geometry/primitives/closest';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { SurfacePoint } from './surface';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';

const PI: f32 = <f32>Math.PI;

/** The angle, from 0 to π, that has this sine and cosine. */
export function angleOf(sine: f32, cosine: f32): f32 {
  // Each line halves the angle of a tangent, until a short series is exact.
  const half = sine / (abs(cosine) + sqrt<f32>(sine * sine + cosine * cosine));
  const quarter = half / (<f32>1 + sqrt<f32>(<f32>1 + half * half));
  const eighth = quarter / (<f32>1 + sqrt<f32>(<f32>1 + quarter * quarter));
  const squared = eighth * eighth;
  let series: f32 = 0;
  for (let power: f32 = 9; power > 0; power -= 2) series = <f32>1 / power - squared * series;
  const acute = <f32>8 * eighth * series;
  return cosine < 0 ? PI - acute : acute;
}

/** The rotation vector of a turn, from its axis times its sine, and its cosine. */
export function rotationOf(sineAxis: Row, cosine: f32): Row {
  const sine = norm(sineAxis);
  return sine > 0 ? times(sineAxis, angleOf(sine, cosine) / sine) : zeroRow();
}

/** The quaternion of a rotation vector, which is cut to one whole turn. */
function quaternionOf(rotation: Row): Row {
  const angle = norm(rotation);
  if (angle == 0) return f32x4(0, 0, 0, 1);
  const quarter = minimum<f32>(angle, 2 * PI) * 0.25;
  const squared = quarter * quarter;
  const sineTail = <f32>(1 / 120) - squared * (<f32>(1 / 5040) - squared * <f32>(1 / 362880));
  const sine = quarter * (<f32>1 - squared * (<f32>(1 / 6) - squared * sineTail));
  const cosine = sqrt<f32>(maximum<f32>(0, <f32>1 - sine * sine));
  const vector = times(rotation, (<f32>2 * sine * cosine) / angle);
  return f32x4(vector.x, vector.y, vector.z, <f32>1 - <f32>2 * sine * sine);
}

@inline function turned(row: Row, quaternion: Row): Row {
  const twice = times(cross(quaternion, row), 2);
  return row + times(twice, quaternion.w) + cross(quaternion, twice);
}

/** Gives `to` the orientation of `from`, turned by a rotation vector. They may be one record. */
export function turnPose(to: Pose, from: Pose, rotation: Row): void {
  const quaternion = quaternionOf(rotation);
  to.direction = turned(from.direction, quaternion);
  to.axisX = turned(from.axisX, quaternion);
  to.axisY = turned(from.axisY, quaternion);
  to.axisZ = turned(from.axisZ, quaternion);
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
  const quaternion = quaternionOf(isRound ? zeroRow() : times(obstacle.spin, seconds));
  const carried = pivot + times(obstacle.velocity, seconds) + turned(onSurface - pivot, quaternion);
  found.normal = turned(found.normal, quaternion);
  found.distance = inner(laterPoint - carried, found.normal);
  found.velocity = velocityOfSurface(found.obstacle, carried, found.normal, laterTime);
  found.curvature = 0;
}

/** How fast the obstacle's shape turns. A sphere that spins stays as it is. */
@inline export function turnRateOf(obstacle: Obstacle): f32 {
  return obstacle.shape == Shape.sphere ? 0 : norm(obstacle.spin);
}
