// Where an obstacle is, and how fast its surface goes, at a time within the step. It travels and
// turns at a steady rate, and each end of a capsule travels by itself.
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  zeroRow,
} from '../../core/lanes/rows';
import { Shape } from './shape';
import { Scratch, scratchAt } from './scratch';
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

function rewind(obstacle: Obstacle, time: f32, pose: Pose): Pose {
  const left = TABLE.dt - time;
  copyPose(pose, obstacle);
  pose.position -= times(obstacle.velocity, left);
  if (obstacle.shape == Shape.capsule) pose.direction -= times(obstacle.spanRate, left);
  else if (obstacle.isTurning) turnPose(pose, obstacle, times(obstacle.spin, -left));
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

/** How far along a segment, from 0 to 1, it is nearest to a point at `offset` from its start. */
@inline export function shareAlong(span: Row, offset: Row): f32 {
  return clamp<f32>(inner(offset, span) / square(span), 0, 1);
}

/** The velocity of the obstacle's own matter at a point. */
export function bodyVelocity(obstacle: Obstacle, pose: Pose, point: Row): Row {
  const offset = point - pose.position;
  if (obstacle.shape != Shape.capsule) return obstacle.velocity + cross(obstacle.spin, offset);
  const span = pose.direction;
  const share = shareAlong(span, offset);
  const squared = square(span);
  const swing = squared > 0 ? over(cross(span, obstacle.spanRate), squared) : zeroRow();
  const onAxis = obstacle.velocity + times(obstacle.spanRate, share);
  return onAxis + cross(obstacle.spin + swing, offset - times(span, share));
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
  let pivot = pose.position;
  let velocity = obstacle.velocity;
  let rotation = obstacle.shape == Shape.sphere ? zeroRow() : times(obstacle.spin, seconds);
  if (obstacle.shape == Shape.capsule) {
    const span = pose.direction;
    const share = shareAlong(span, onSurface - pivot);
    pivot += times(span, share);
    velocity += times(obstacle.spanRate, share);
    const laterSpan = span + times(obstacle.spanRate, seconds);
    rotation = rotationOf(cross(span, laterSpan), inner(span, laterSpan));
  }
  const quaternion = quaternionOf(rotation);
  const carried = pivot + times(velocity, seconds) + turned(onSurface - pivot, quaternion);
  found.normal = turned(found.normal, quaternion);
  found.distance = inner(laterPoint - carried, found.normal);
  found.velocity = velocityOfSurface(found.obstacle, carried, found.normal, laterTime);
  found.curvature = 0;
}
