// Finds when a ball's path next meets a wall or an obstacle.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import { norm, Row, times, zeroRow } from '../../core/lanes/rows';
import { findTriangles, meshHitAt } from '../../collision/obstacles/mesh';
import { toWorld } from '../../collision/obstacles/motion';
import { askMesh } from '../../collision/obstacles/point';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../collision/obstacles/surface';
import { BALL_PATH_BYTES, BallPath, sweepBall } from '../../collision/obstacles/sweep';
import {
  anyObstacleMoves,
  anyObstacleYields,
  isMesh,
  Obstacle,
  obstacleAt,
} from '../../collision/obstacles/table';
import { Ball, ballAt, fallOf, Flag, roundingOf, travelUntil, velocityAt } from './ball';
import {
  alongFace,
  codeOfFace,
  codeOfObstacle,
  distanceToFace,
  normalOfFace,
  obstacleOf,
} from './bounds';
import { SOLVED_DEPTH, solverSlack, SPEED_ROUNDING, timeToClose } from './foresee';
import { holdsSurface } from './held';
import { collideWithSurface } from './impact';
import { listNearby, NEARBY, nearbyList } from './nearby';
import { schedule } from './queue';
import { enterSensor, foreseeSensors } from './sensors';
import { UNSWEPT_TRAVEL } from './supports';
import { TOUCH } from './touch';
import { Wear } from './wear';
import { BallLimits, WORLD } from './world';

/** Where a ball will next strike an obstacle. */
@unmanaged class Hit {
  /** Out of the obstacle. */
  normal: Row;
  velocity: Row;
  /** An event with another time or obstacle was foreseen before the obstacle yielded. */
  time: f32;
  obstacle: i32;
  gap: f32;
}

/** Between two looks at a mesh, in radii. A spike could reach 0.03 of one into the path unseen. */
const LOOK_SHARE: f32 = 0.5;
const MOST_LOOKS: f32 = 4;

const PATH = changetype<BallPath>(memory.data(<i32>BALL_PATH_BYTES, 16));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

@inline function hitAt(index: i32): Hit {
  return changetype<Hit>(WORLD.hits + <usize>index * BallLimits.hitBytes);
}

/** Sets `PATH` to the ball's, from now on. */
function openPath(ball: Ball): void {
  PATH.position = ball.position + travelUntil(ball, WORLD.now);
  PATH.velocity = velocityAt(ball, WORLD.now);
  PATH.acceleration = times(WORLD.gravity, fallOf(ball));
  PATH.radius = ball.radius;
  PATH.begin = WORLD.elapsed + WORLD.now;
  PATH.end = WORLD.elapsed + WORLD.horizon;
  PATH.tolerance = ball.radius * 1e-5 + roundingOf(ball);
  PATH.leastClosing = SPEED_ROUNDING * norm(PATH.velocity) + solverSlack(ball.flags);
}

/** Lets the ball sink a little into what the contact solver answers for. */
function allowSinking(ball: Ball): void {
  const depth = SOLVED_DEPTH * ball.radius;
  PATH.radius = ball.radius - depth;
  PATH.leastClosing = maximum(PATH.leastClosing, depth / WORLD.span);
}

/** Whether the ball is on the path that the solver gave it. */
@inline function isSolved(ball: Ball): bool {
  return ball.turns == 0 && ball.has(Flag.owed);
}

@inline function isSolvedAgainst(ball: Ball, normal: Row): bool {
  return isSolved(ball) && holdsSurface(ball, normal);
}

function foreseeWalls(index: i32): void {
  const ball = ballAt(index);
  for (let face = 0; face < 2 * WORLD.dim; face++) {
    const gap = maximum<f32>(0, distanceToFace(face, PATH.position) - PATH.radius);
    const closing = alongFace(face, PATH.velocity);
    if (gap > (maximum<f32>(0, closing) + WORLD.fallSpeed) * WORLD.span) continue;
    const pressing = alongFace(face, PATH.acceleration);
    const advance = timeToClose(gap, closing, pressing, closing > PATH.leastClosing);
    if (!(advance <= WORLD.span) || isSolvedAgainst(ball, normalOfFace(face))) continue;
    TOUCH.time = WORLD.now + advance;
    schedule(index, codeOfFace(face));
  }
}

/**
 * Whether a ball that the solver has moved over a still mesh strikes nothing of it. A sweep would
 * have to rule out every triangle that it rolls over, and a look every half radius is far quicker.
 */
function rollsClear(ball: Ball, mesh: Obstacle): bool {
  if (!isMesh(mesh) || mesh.isMoving || mesh.inverseMass > 0) return false;
  const way = times(ball.velocity, WORLD.span);
  const looks = ceil(norm(way) / (LOOK_SHARE * ball.radius));
  if (looks > MOST_LOOKS) return false;
  const deepest = ball.radius * (<f32>1 - SOLVED_DEPTH);
  for (let look: f32 = 1; look <= looks; look++) {
    const point = ball.position + times(way, look / looks);
    const hits = findTriangles(askMesh(mesh, mesh, point, PATH.radius));
    for (let place = 0; place < hits; place++) {
      const hit = meshHitAt(place);
      if (hit.distance < deepest || !holdsSurface(ball, -toWorld(mesh, hit.normal))) return false;
    }
  }
  return true;
}

/** Takes the meshes that the ball rolls clear of off the list of those nearby. */
function dropRolledOver(ball: Ball): void {
  const list = nearbyList();
  let kept = 0;
  for (let entry = 0; entry < NEARBY.solids; entry++) {
    const obstacle = indexAt(list, entry);
    if (!rollsClear(ball, obstacleAt(obstacle))) setIndex(list, kept++, obstacle);
  }
  NEARBY.solids = kept;
}

function foreseeSolids(index: i32): void {
  const ball = ballAt(index);
  const hit = hitAt(index);
  if (isSolved(ball) && WORLD.now == 0) dropRolledOver(ball);
  let time = sweepBall(nearbyList(), NEARBY.solids, PATH, FOUND);
  // A straight path dips into a curved surface that the ball rolls over.
  if (
    time < Infinity &&
    PATH.radius == ball.radius &&
    isSolvedAgainst(ball, times(FOUND.normal, -1))
  ) {
    allowSinking(ball);
    time = sweepBall(nearbyList(), NEARBY.solids, PATH, FOUND);
  }
  hit.time = Infinity;
  if (!(time < Infinity)) return;
  TOUCH.time = minimum(WORLD.now + (time - PATH.begin), WORLD.horizon);
  hit.normal = FOUND.normal;
  hit.velocity = FOUND.velocity;
  hit.time = TOUCH.time;
  hit.obstacle = FOUND.obstacle;
  hit.gap = FOUND.distance - ball.radius;
  schedule(index, codeOfObstacle(FOUND.obstacle));
}

/** The solver has had every surface that the ball can reach. */
@inline function isCovered(ball: Ball, travel: f32): bool {
  if (WORLD.hasSensors || anyObstacleMoves() || anyObstacleYields()) return false;
  return isSolved(ball) && !ball.has(Flag.needsSweep) && travel < UNSWEPT_TRAVEL * ball.radius;
}

/** For a ball that is near the bounds or an obstacle. */
export function foreseeSurfaces(index: i32): void {
  const ball = ballAt(index);
  const travel =
    (norm(ball.velocity) + WORLD.fallSpeed * fallOf(ball) * 2) * (WORLD.span - WORLD.now);
  if (WORLD.now == 0 && isCovered(ball, travel)) return;
  const hasObstacles = ball.has(Flag.nearObstacles);
  openPath(ball);
  if (hasObstacles) {
    listNearby(ball, PATH.position, ball.radius + travel);
    if (WORLD.hasSensors) foreseeSensors(index, PATH);
  }
  if (ball.has(Flag.immovable) || ball.wear >= <f32>Wear.caught) return;
  if (ball.has(Flag.jammed)) allowSinking(ball);
  if (ball.has(Flag.nearBounds)) foreseeWalls(index);
  if (!hasObstacles || NEARBY.solids == 0) return;
  const isTooSlow = travel < PATH.leastClosing * (WORLD.span - WORLD.now) && NEARBY.speed == 0;
  if (!isTooSlow || anyObstacleYields()) foreseeSolids(index);
}

/** Takes an event that `foreseeSurfaces` scheduled. Returns whether an obstacle yielded. */
export function meetSurface(index: i32, code: i32): bool {
  const ball = ballAt(index);
  const obstacle = obstacleOf(code);
  if (obstacle < 0) {
    const face = codeOfFace(code);
    TOUCH.normal = normalOfFace(face);
    TOUCH.gap = distanceToFace(face, ball.position + travelUntil(ball, WORLD.now)) - ball.radius;
    return collideWithSurface(ball, code, zeroRow());
  }
  if (obstacleAt(obstacle).isSensor) {
    enterSensor(ball, obstacle);
    return false;
  }
  const hit = hitAt(index);
  if (hit.time != WORLD.now || hit.obstacle != obstacle) return false;
  hit.time = Infinity;
  TOUCH.normal = times(hit.normal, -1);
  TOUCH.gap = hit.gap;
  return collideWithSurface(ball, code, hit.velocity);
}
