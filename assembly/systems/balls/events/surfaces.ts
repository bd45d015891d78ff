// Finds when a ball's path next meets a wall or an obstacle.
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import {
  BALL_PATH_BYTES,
  BallPath,
  sweepBall,
  sweepFeature,
  timeToClose,
} from '../../../collision/obstacles/sweep';
import { obstacleAt } from '../../../collision/obstacles/table';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { inner, norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { listNearby, nearby, nearbyList } from '../search/nearby';
import {
  accelerationOf,
  Ball,
  ballAt,
  endOfPath,
  Mode,
  roundingOf,
  travelUntil,
  velocityAt,
} from '../state/ball';
import { bodyAt } from '../state/body';
import {
  alongFace,
  codeOfFace,
  codeOfObstacle,
  distanceToFace,
  isWithinBounds,
  measureWall,
  normalOfFace,
  obstacleOf,
} from '../state/bounds';
import { BallLimits, WORLD } from '../state/world';
import { isNull, lookoutAt } from '../supports/support';
import { bounce, gentleSpeed } from './bounce';
import { SOLVED_DEPTH, SPEED_ROUNDING } from './foresee';
import { schedule } from './queue';
import { enterSensor, foreseeSensors } from './sensors';
import { TOUCH } from './touch';

/** Where a ball will next strike an obstacle. */
@unmanaged class Hit {
  /** Out of the obstacle. */
  normal: Row;
  velocity: Row;
  /** An event with another time or obstacle was foreseen before the obstacle yielded. */
  time: f32;
  obstacle: i32;
}

const PATH = changetype<BallPath>(memory.data(<i32>BALL_PATH_BYTES, 16));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

@inline function hitAt(index: i32): Hit {
  return changetype<Hit>(WORLD.hits + <usize>index * BallLimits.hitBytes);
}

/** Sets `PATH` to the ball's, from now on. */
function openPath(ball: Ball): void {
  PATH.position = ball.position + travelUntil(ball, WORLD.now);
  PATH.velocity = velocityAt(ball, WORLD.now);
  PATH.acceleration = accelerationOf(ball);
  PATH.radius = ball.radius;
  PATH.begin = WORLD.elapsed + WORLD.now;
  PATH.end = WORLD.elapsed + endOfPath(ball);
  PATH.tolerance = ball.radius * 1e-5 + roundingOf(ball.position);
  PATH.leastClosing = SPEED_ROUNDING * norm(PATH.velocity);
}

/** A surface that closes on the ball more slowly is left to the solver. */
function leastClosing(ball: Ball, obstacle: i32, normal: Row, relative: Row): f32 {
  if (ball.mode == Mode.jammed) return (SOLVED_DEPTH * ball.radius) / WORLD.span;
  if (ball.mode == Mode.resting) return gentleSpeed(ball, obstacle, normal, relative);
  return SPEED_ROUNDING * norm(relative);
}

function foreseeWalls(index: i32): void {
  const ball = ballAt(index);
  const left = endOfPath(ball) - WORLD.now;
  const travel = times(PATH.velocity, left * 0.5);
  const reach = PATH.radius + PATH.tolerance + norm(travel) + WORLD.fallSpeed * WORLD.span;
  if (isWithinBounds(PATH.position + travel, reach)) return;
  for (let face = 0; face < 2 * WORLD.dim; face++) {
    const gap = maximum<f32>(0, distanceToFace(face, PATH.position) - PATH.radius);
    let closing = alongFace(face, PATH.velocity);
    if (gap > (maximum<f32>(0, closing) + WORLD.fallSpeed) * WORLD.span) continue;
    if (closing <= leastClosing(ball, -1, normalOfFace(face), PATH.velocity))
      closing = minimum<f32>(closing, 0);
    const advance = timeToClose(gap, closing, alongFace(face, PATH.acceleration));
    if (!(advance <= left)) continue;
    TOUCH.time = WORLD.now + advance;
    schedule(index, codeOfFace(face));
  }
}

/** For what a sweep has put in `FOUND`, at a time within the step. */
function scheduleHit(index: i32, time: f32): void {
  const hit = hitAt(index);
  hit.time = Infinity;
  if (!(time < Infinity)) return;
  TOUCH.time = minimum(WORLD.now + (time - PATH.begin), endOfPath(ballAt(index)));
  hit.normal = FOUND.normal;
  hit.velocity = FOUND.velocity;
  hit.time = TOUCH.time;
  hit.obstacle = FOUND.obstacle;
  schedule(index, codeOfObstacle(FOUND.obstacle));
}

function foreseeObstacles(index: i32): void {
  const ball = ballAt(index);
  const travel = (norm(PATH.velocity) + WORLD.fallSpeed) * (PATH.end - PATH.begin);
  listNearby(ball, PATH.position, ball.radius + travel);
  if (WORLD.hasSensors) foreseeSensors(index, PATH);
  if (ball.mode == Mode.driven || ball.isWaiting) return;
  // The surface is not known yet, so this takes the least that any could have.
  if (ball.isStepped) {
    const relative = PATH.velocity - lookoutAt(index).frame;
    PATH.leastClosing = leastClosing(ball, -1, zeroRow(), relative);
  }
  scheduleHit(index, sweepBall(nearbyList(), nearby().solids, PATH, FOUND));
}

/** For a path that the ball's supports cover. Only one whose plane it crosses can be struck. */
function foreseeSupports(index: i32): void {
  const ball = ballAt(index);
  let first: f32 = Infinity;
  let isOpen = false;
  for (let support = lookoutAt(index).first; !isNull(support); support = support.next) {
    const relative = ball.velocity - support.surfaceVelocity;
    if (support.gapAt(bodyAt(index).moved, WORLD.substepEnd) >= 0 || support.isOverloaded) continue;
    const least = leastClosing(ball, support.obstacle, support.normal, relative);
    if (-inner(relative, support.normal) <= least) continue;
    if (!isOpen) {
      openPath(ball);
      foreseeWalls(index);
      isOpen = true;
    }
    if (support.obstacle < 0) continue;
    // It is a true surface that the sweep meets, whose normal may differ a little.
    PATH.leastClosing = least * 0.5;
    const end = minimum(first, PATH.end);
    first = minimum(
      first,
      sweepFeature(support.obstacle, support.feature, PATH, PATH.begin, end, false, FOUND),
    );
  }
  if (first < Infinity) scheduleHit(index, first);
}

/** For a ball that is near the bounds or an obstacle, and has its path. */
export function foreseeSurfaces(index: i32): void {
  const ball = ballAt(index);
  if (ball.isStepped) {
    const lookout = lookoutAt(index);
    if (lookout.covers(bodyAt(index).moved)) {
      if (!ball.isWaiting) foreseeSupports(index);
      return;
    }
  }
  openPath(ball);
  if (ball.mode != Mode.driven) foreseeWalls(index);
  if (WORLD.obstacleCount > 0) foreseeObstacles(index);
}

/** Takes an event that `foreseeSurfaces` scheduled. */
export function meetSurface(index: i32, code: i32): void {
  const ball = ballAt(index);
  const obstacle = obstacleOf(code);
  if (obstacle < 0) {
    measureWall(codeOfFace(code), ball.position, FOUND);
  } else if (obstacleAt(obstacle).isSensor) {
    enterSensor(ball, obstacle);
    return;
  } else {
    const hit = hitAt(index);
    if (hit.time != WORLD.now || hit.obstacle != obstacle) return;
    hit.time = Infinity;
    FOUND.normal = hit.normal;
    FOUND.velocity = hit.velocity;
    FOUND.obstacle = obstacle;
  }
  bounce(index, FOUND, code);
}
