// Sensors stop nothing, and report each ball that enters. A ball remembers those that it is in.
import { measureNearest } from '../../../collision/obstacles/point';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import { BallPath, sweepBall } from '../../../collision/obstacles/sweep';
import { obstacleAt } from '../../../collision/obstacles/table';
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { inner, Row, times } from '../../../core/lanes/rows';
import { nearby, sensorList } from '../search/nearby';
import { Ball, ballAt, catchUp, toleranceOf } from '../state/ball';
import { codeOfObstacle } from '../state/bounds';
import { ballScratch, BallScratch } from '../state/scratch';
import { BallLimits, WORLD } from '../state/world';
import { schedule } from './queue';
import { report } from './report';
import { TOUCH } from './touch';

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

@inline function slotsOf(ball: Ball): usize {
  return WORLD.sensed + <usize>(4 * BallLimits.sensorSlots * ball.item);
}

/** The slot of a sensor that the ball is in, else the first free one, else `sensorSlots`. */
function slotFor(ball: Ball, sensor: i32): i32 {
  let slot = 0;
  for (; slot < BallLimits.sensorSlots; slot++) {
    const entry = indexAt(slotsOf(ball), slot);
    if (entry == 0 || entry == sensor + 1) break;
  }
  return slot;
}

/** Whether the ball is outside a sensor as far as it knows, and could remember entering. */
function canEnter(ball: Ball, sensor: i32): bool {
  const slot = slotFor(ball, sensor);
  return slot < BallLimits.sensorSlots && indexAt(slotsOf(ball), slot) == 0;
}

function gapTo(sensor: i32, ball: Ball, center: Row, time: f32): f32 {
  const found = changetype<SurfacePoint>(ballScratch(BallScratch.found));
  measureNearest(sensor, center, ball.radius * 2, time, found);
  return found.distance - ball.radius;
}

function isNearby(sensor: i32): bool {
  for (let entry = 0; entry < nearby().sensors; entry++) {
    if (indexAt(sensorList(), entry) == sensor) return true;
  }
  return false;
}

function forgetThoseLeft(ball: Ball, center: Row, time: f32): void {
  const slots = slotsOf(ball);
  let kept = 0;
  for (let slot = 0; slot < BallLimits.sensorSlots; slot++) {
    const sensor = indexAt(slots, slot) - 1;
    if (sensor < 0) return;
    setIndex(slots, slot, 0);
    if (isNearby(sensor) && gapTo(sensor, ball, center, time) < toleranceOf(ball) * 2)
      setIndex(slots, kept++, sensor + 1);
  }
}

/** Once a step. With no sensor, no ball is in one, and none need look. */
export function surveySensors(): void {
  WORLD.hasSensors = false;
  for (let index = 0; index < WORLD.obstacleCount; index++) {
    if (obstacleAt(index).isSensor) WORLD.hasSensors = true;
  }
  if (!WORLD.hasSensors && WORLD.sensed != 0)
    memory.fill(WORLD.sensed, 0, <usize>(4 * BallLimits.sensorSlots * WORLD.count));
}

/** Whether a ball is within `range` of a listed sensor that it is not in. Any thread may ask. */
export function mayEnterSensor(ball: Ball, center: Row, time: f32, range: f32): bool {
  forgetThoseLeft(ball, center, time);
  for (let entry = 0; entry < nearby().sensors; entry++) {
    const sensor = indexAt(sensorList(), entry);
    if (canEnter(ball, sensor) && gapTo(sensor, ball, center, time) <= range) return true;
  }
  return false;
}

/** Among the sensors that `listNearby` has just found. */
export function foreseeSensors(index: i32, path: BallPath): void {
  const ball = ballAt(index);
  forgetThoseLeft(ball, path.position, path.begin);
  for (let entry = 0; entry < nearby().sensors; entry++) {
    const sensor = indexAt(sensorList(), entry);
    if (!canEnter(ball, sensor)) continue;
    TOUCH.time = WORLD.now;
    if (!(gapTo(sensor, ball, path.position, path.begin) < 0))
      TOUCH.time += sweepBall(sensorList() + <usize>(4 * entry), 1, path, FOUND) - path.begin;
    schedule(index, codeOfObstacle(sensor));
  }
}

export function enterSensor(ball: Ball, sensor: i32): void {
  if (!canEnter(ball, sensor)) return;
  setIndex(slotsOf(ball), slotFor(ball, sensor), sensor + 1);
  catchUp(ball);
  measureNearest(sensor, ball.position, ball.radius * 2, WORLD.elapsed + WORLD.now, FOUND);
  const normal = times(FOUND.normal, -1);
  const closing = inner(ball.velocity - FOUND.velocity, normal);
  report(ball, codeOfObstacle(sensor), normal, closing > 0 ? closing : 0, 0);
}
