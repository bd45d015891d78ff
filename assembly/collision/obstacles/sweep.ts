// When a moving ball first strikes an obstacle, by conservative advancement: from each measurement,
// it goes on by as long as no contact is possible.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { clampRow, inner, norm, Row, times, zeroRow } from '../../core/lanes/rows';
import { leverOf } from './bounds';
import { asPlates, findNearestTriangle, MeshHeader, meshHitAt, MOST_MESH_HITS } from './mesh';
import { pivotOf, poseAt, stretchSpeed, turnRateOf } from './motion';
import { askMesh, featureCount, listFeatures, measurePosed } from './point';
import { extentOfGrid } from './samples';
import { Scratch, scratchAt } from './scratch';
import { isBackOfTriangle, liesOnSeam } from './seams';
import { Shape } from './shape';
import { copySurfacePoint, SurfacePoint } from './surface';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';

/** A ball on a parabola. */
@unmanaged export class BallPath {
  /** At `begin`. */
  position: Row;
  velocity: Row;
  acceleration: Row;
  radius: f32;
  begin: f32;
  end: f32;
  /** It strikes when the gap is within `tolerance`, and closes faster than `leastClosing`. */
  tolerance: f32;
  leastClosing: f32;
}

export const BALL_PATH_BYTES: usize = 80;

/** Advances this many times with full care. After that, each is at least this share of the path. */
const CAREFUL_ADVANCES = 64;
const BISECTIONS = 24;
/**
 * In radii. The face beyond a seam may rise into the path, so the sweep goes on from so far past.
 */
const PAST_SEAM: f32 = 0.25;

@inline function positionOn(path: BallPath, time: f32): Row {
  const elapsed = time - path.begin;
  return path.position + times(path.velocity + times(path.acceleration, elapsed * 0.5), elapsed);
}

@inline function velocityOn(path: BallPath, time: f32): Row {
  return path.velocity + times(path.acceleration, time - path.begin);
}

/** The ball's greatest speed from `time` to `end`, as seen from the obstacle's pivot. */
function relativeSpeed(obstacle: Obstacle, path: BallPath, time: f32, end: f32): f32 {
  const now = norm(velocityOn(path, time) - obstacle.velocity);
  return maximum<f32>(now, norm(velocityOn(path, end) - obstacle.velocity));
}

/** The first time at which closing·t + pressing·t²/2 reaches a gap; Infinity if it never does. */
@inline export function timeToClose(gap: f32, closing: f32, pressing: f32): f32 {
  const discriminant = closing * closing + <f32>2 * pressing * gap;
  if (discriminant < 0) return Infinity;
  const root = sqrt<f32>(discriminant);
  if (closing > 0) return (<f32>2 * gap) / (closing + root);
  return pressing > 0 ? (root - closing) / pressing : Infinity;
}

/** A grid's values bound nothing, so the ball crosses it half a cell at a time. */
function strideOnGrid(grid: Obstacle, offset: Row, gap: f32, radius: f32): f32 {
  const spacing = grid.size + TABLE.lacking;
  const halfCell = minimum<f32>(minimum<f32>(spacing.x, spacing.y), spacing.z) * 0.5;
  const beyond = norm(offset - clampRow(offset, zeroRow(), extentOfGrid(grid)));
  return maximum<f32>(halfCell, minimum<f32>(beyond, gap) * 0.5 - radius);
}

/** How long the gap to a feature, as just measured, takes at the least to shrink by `gap`. */
function safeTime(
  pose: Pose,
  found: SurfacePoint,
  path: BallPath,
  time: f32,
  end: f32,
  gap: f32,
): f32 {
  const obstacle = obstacleAt(found.obstacle);
  const offset = positionOn(path, time) - pose.position;
  const closing = inner(found.velocity - velocityOn(path, time), found.normal);
  let pressing = -inner(path.acceleration, found.normal);
  // A convex feature that does not turn stays behind its tangent plane.
  if (!obstacle.isTurning && !obstacle.isConcave) return timeToClose(gap, closing, pressing);

  let speed = relativeSpeed(obstacle, path, time, end) + abs(stretchSpeed(obstacle));
  if (obstacle.isRough) {
    const stride = strideOnGrid(obstacle, offset, gap, path.radius) / speed;
    return gap < Infinity ? minimum<f32>(stride, timeToClose(gap, closing, pressing)) : stride;
  }
  if (obstacle.isConcave)
    pressing += (speed * speed) / maximum<f32>(0, obstacle.radius - found.distance);
  if (obstacle.isTurning) {
    // Seen from the obstacle, the ball has Coriolis and centrifugal accelerations too.
    const seconds = end - time;
    const rate = turnRateOf(obstacle);
    const lever = norm(positionOn(path, time) - pivotOf(obstacle, pose)) + speed * seconds;
    pressing += rate * (<f32>2 * speed + rate * lever + seconds * norm(path.acceleration));
    speed += rate * lever;
  }
  const byCurve = pressing < Infinity ? timeToClose(gap, closing, pressing) : <f32>0;
  return maximum<f32>(gap / speed, byCurve);
}

@inline function measureAt(
  index: i32,
  feature: i32,
  path: BallPath,
  time: f32,
  out: SurfacePoint,
): Pose {
  const pose = poseAt(obstacleAt(index), time);
  measurePosed(index, pose, feature, positionOn(path, time), true, out);
  return pose;
}

/** Goes back to the surface from a time at which the ball is past it. */
function bisect(
  index: i32,
  feature: i32,
  path: BallPath,
  clear: f32,
  past: f32,
  out: SurfacePoint,
): f32 {
  for (let turn = 0; turn < BISECTIONS; turn++) {
    const middle = (clear + past) * 0.5;
    measureAt(index, feature, path, middle, out);
    const gap = out.distance - path.radius;
    if (abs(gap) <= path.tolerance) return middle;
    if (gap > 0) clear = middle;
    else past = middle;
  }
  measureAt(index, feature, path, past, out);
  return past;
}

/**
 * The first strike on one feature from `time` until `end`, or Infinity. It fills in `out` only
 * then.
 */
export function sweepFeature(
  index: i32,
  feature: i32,
  path: BallPath,
  time: f32,
  end: f32,
  hasBacks: bool,
  out: SurfacePoint,
): f32 {
  const found = scratchAt<SurfacePoint>(Scratch.trial);
  const obstacle = obstacleAt(index);
  const leastAdvance = (end - time) / <f32>CAREFUL_ADVANCES;
  let lastClear: f32 = -1;
  for (let advances = 0; time <= end; advances++) {
    let pose = measureAt(index, feature, path, time, found);
    const tolerance = maximum<f32>(path.tolerance, found.rounding);
    if (found.distance - path.radius < -tolerance && lastClear >= 0) {
      time = bisect(index, feature, path, lastClear, time, found);
      pose = poseAt(obstacle, time);
    }
    const gap = found.distance - path.radius;
    const isTouching = gap <= tolerance;
    const relative = velocityOn(path, time) - found.velocity;
    const isClosing = isTouching && -inner(relative, found.normal) > path.leastClosing;
    if (isClosing && !hasBacks && isBackOfTriangle(found)) return Infinity;
    if (isClosing && !liesOnSeam(found, positionOn(path, time), time)) {
      copySurfacePoint(out, found);
      return time;
    }
    if (time >= end) return Infinity;
    lastClear = isTouching ? -1 : time;
    let advance = safeTime(pose, found, path, time, end, isTouching ? tolerance : gap);
    const isSlow = obstacle.isRough
      ? isTouching || advances >= CAREFUL_ADVANCES * CAREFUL_ADVANCES
      : advances >= CAREFUL_ADVANCES;
    if (isClosing) advance = maximum<f32>(leastAdvance, (PAST_SEAM * path.radius) / norm(relative));
    if (isSlow) advance = maximum<f32>(leastAdvance, advance);
    if (!(advance <= end - time) && !obstacle.isRough) return Infinity;
    // The least advance that f32 can add to the time.
    time = minimum<f32>(end, time + maximum<f32>(time * 1.2e-7, advance));
  }
  return Infinity;
}

/** Lists the triangles that a stretch of the path may touch, which are all near its middle. */
function listAlong(index: i32, path: BallPath, time: f32, seconds: f32, speed: f32): i32 {
  const middle = time + seconds * 0.5;
  const reach =
    path.radius + path.tolerance + speed * maximum<f32>(middle - time, time + seconds - middle);
  const triangles = scratchAt<usize>(Scratch.features);
  return listFeatures(index, positionOn(path, middle), reach, middle, triangles, MOST_MESH_HITS);
}

/** Takes the path in stretches that are short enough for the triangles near each to be listed. */
function sweepMesh(index: i32, path: BallPath, end: f32, hasBacks: bool, out: SurfacePoint): f32 {
  const obstacle = obstacleAt(index);
  const speed =
    relativeSpeed(obstacle, path, path.begin, end) + norm(obstacle.spin) * leverOf(obstacle);
  const stride = maximum<f32>(path.radius, changetype<MeshHeader>(obstacle.data).grain);
  if (!(speed < Infinity)) return Infinity;
  const touching = path.radius + path.tolerance;
  const triangles = scratchAt<usize>(Scratch.features);
  let time = path.begin;
  do {
    const point = positionOn(path, time);
    let seconds = end - time;
    if (speed * seconds > stride) {
      const query = askMesh(obstacle, poseAt(obstacle, time), point, touching + speed * seconds);
      if (!findNearestTriangle(asPlates(query))) return Infinity;
      const free = meshHitAt(0).distance - touching;
      if (free > stride) {
        time += maximum<f32>(time * 1.2e-7, (free - stride * 0.5) / speed);
        continue;
      }
      seconds = stride / speed;
    }
    let count = listAlong(index, path, time, seconds, speed);
    for (let tries = 0; count == MOST_MESH_HITS && tries < 4; tries++) {
      seconds *= 0.5;
      count = listAlong(index, path, time, seconds, speed);
    }
    const until = seconds < end - time ? time + maximum<f32>(time * 1.2e-7, seconds) : end;
    let first: f32 = Infinity;
    for (let entry = 0; entry < count; entry++) {
      const limit = minimum<f32>(first, until);
      first = minimum<f32>(
        first,
        sweepFeature(index, indexAt(triangles, entry), path, time, limit, hasBacks, out),
      );
    }
    if (first < Infinity) return first;
    time = until;
  } while (time < end);
  return Infinity;
}

/**
 * The first strike on one obstacle until `end`. With `hasBacks`, triangles stop it from behind too.
 */
export function sweepObstacle(
  index: i32,
  path: BallPath,
  end: f32,
  hasBacks: bool,
  out: SurfacePoint,
): f32 {
  const obstacle = obstacleAt(index);
  if (obstacle.shape == Shape.mesh) return sweepMesh(index, path, end, hasBacks, out);
  let first: f32 = Infinity;
  for (let feature = 0; feature < featureCount(obstacle); feature++) {
    const limit = minimum<f32>(first, end);
    first = minimum<f32>(
      first,
      sweepFeature(index, feature, path, path.begin, limit, hasBacks, out),
    );
  }
  return first;
}

/**
 * The time of the ball's first strike on the listed obstacles, or Infinity. Seams are not struck.
 */
export function sweepBall(list: usize, count: i32, path: BallPath, out: SurfacePoint): f32 {
  let first: f32 = Infinity;
  for (let entry = 0; entry < count; entry++) {
    const limit = minimum<f32>(first, path.end);
    first = minimum<f32>(first, sweepObstacle(indexAt(list, entry), path, limit, false, out));
  }
  return first;
}
