// Finds the islands that something could move: an obstacle, or a ball that is awake.
import { speedWithin } from '../../../collision/obstacles/bounds';
import { measureNearest } from '../../../collision/obstacles/point';
import { Shape } from '../../../collision/obstacles/shape';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import { meetsGroups, obstacleAt } from '../../../collision/obstacles/table';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { inner, norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { centerAt, reachAt } from '../../../kernels/spatial/grid';
import { findNear, Sphere, Visit } from '../../../kernels/spatial/near';
import { GRID, SLACK_SHARE, travelOfBall } from '../search/envelopes';
import { outreachOf } from '../search/nearby';
import { ballAt, toleranceAt } from '../state/ball';
import { heldNormal, obstacleOfPartner, surfaceSlotsEnd } from '../state/held';
import { BallLimits, WORLD } from '../state/world';
import { Alarm, hasSleepers, raiseAlarm, sleepRecord } from './record';

/** Normals with a greater dot product differ by under 0.1°. */
const PARALLEL: f32 = 0.999999;

/** Stands for no limit, and still has a square in f32. */
const EVERYWHERE: f32 = 1e18;

const SPHERE = changetype<Sphere>(memory.data(offsetof<Sphere>(), 16));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

function visitSleepers(center: Row, radius: f32, visit: Visit, context: i32): void {
  const grid = sleepRecord().grid;
  SPHERE.center = center;
  SPHERE.radius = radius;
  findNear(grid, SPHERE, 0, grid.levelCount, visit, context);
}

function approach(_: i32, sleeper: i32): void {
  raiseAlarm(indexAt(sleepRecord().grid.order, sleeper), Alarm.approached);
}

/**
 * For the sleepers that a ball can reach from within its envelope. Returns whether any alarm is up.
 */
export function alarmNearBall(index: i32): bool {
  if (!hasSleepers()) return false;
  // A fast ball would otherwise find them one envelope at a time, and end a slice each time.
  const ball = ballAt(index);
  const reach = maximum(outreachOf(index), ball.radius + travelOfBall(ball));
  visitSleepers(centerAt(GRID, index), reach, approach, 0);
  return sleepRecord().hasAlarms != 0;
}

/** Whether a grid is still where a sleeper's contacts have it, as measured into `FOUND`. */
function liesAsItDid(item: i32, grid: i32, gap: f32, tolerance: f32): bool {
  for (let slot = item * WORLD.slots, end = surfaceSlotsEnd(item); slot < end; slot++) {
    if (obstacleOfPartner(indexAt(WORLD.heldPartner, slot)) == grid)
      return abs(gap) <= tolerance && inner(heldNormal(slot), FOUND.normal) > PARALLEL;
  }
  return gap >= -tolerance;
}

function meetObstacle(index: i32, sleeper: i32): void {
  const grid = sleepRecord().grid;
  const item = indexAt(grid.order, sleeper);
  if (!meetsGroups(index, indexAt(WORLD.group, item), indexAt(WORLD.mask, item))) return;
  const center = centerAt(grid, sleeper);
  const radius = reachAt(grid, sleeper);
  const time = WORLD.elapsed + WORLD.now;
  const range = SLACK_SHARE * radius + speedWithin(index, center, center) * (WORLD.dt - time);
  measureNearest(index, center, radius + range, time, FOUND);
  const gap = FOUND.distance - radius;
  const isUndisturbed = obstacleAt(index).isChanged
    ? gap > range
    : liesAsItDid(item, index, gap, toleranceAt(center, radius) * 2);
  if (!isUndisturbed) raiseAlarm(item, Alarm.disturbed);
}

/** For the sleepers that an obstacle can reach in this step. Returns whether any alarm is up. */
export function alarmNearObstacle(index: i32): bool {
  if (!hasSleepers()) return false;
  const obstacle = obstacleAt(index);
  if (obstacle.low.x > obstacle.high.x) return false;
  // A grid's solid may have shrunk away from a ball that lay on it, and its box with it.
  const size = obstacle.shape == Shape.grid ? EVERYWHERE : norm(obstacle.high - obstacle.low);
  const radius = minimum(size, EVERYWHERE) * 0.5 + SLACK_SHARE * sleepRecord().grid.mostRadius;
  const center = size < EVERYWHERE ? times(obstacle.low + obstacle.high, 0.5) : zeroRow();
  visitSleepers(center, radius, meetObstacle, index);
  return sleepRecord().hasAlarms != 0;
}

/** Whether an obstacle that a ball lies on, or a sensor that it is in, has changed or gone. */
function hasLostFooting(item: i32): bool {
  for (let slot = item * WORLD.slots, end = surfaceSlotsEnd(item); slot < end; slot++) {
    const obstacle = obstacleOfPartner(indexAt(WORLD.heldPartner, slot));
    if (obstacle == -1) continue;
    if (<u32>obstacle >= <u32>WORLD.obstacleCount || obstacleAt(obstacle).isChanged) return true;
  }
  for (let slot = 0; WORLD.hasSensors && slot < BallLimits.sensorSlots; slot++) {
    const sensor = indexAt(WORLD.sensed, item * BallLimits.sensorSlots + slot) - 1;
    if (sensor < 0) break;
    if (sensor >= WORLD.obstacleCount || obstacleAt(sensor).isChanged) return true;
  }
  return false;
}

/** At the start of a step. */
export function alarmByObstacles(): void {
  const sleep = sleepRecord();
  for (let entry = WORLD.awake; entry < WORLD.count; entry++) {
    const item = indexAt(sleep.items, entry);
    if (hasLostFooting(item)) raiseAlarm(item, Alarm.disturbed);
  }
  for (let index = 0; index < WORLD.obstacleCount; index++) {
    const obstacle = obstacleAt(index);
    if (obstacle.isChanged || obstacle.shape == Shape.grid) alarmNearObstacle(index);
  }
}
