// Finds the balls that are near an obstacle, and the obstacles that are near a ball.
import { maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, indexAt, setIndex } from '../../core/lanes/lists';
import { Row, uniformRow, writeAcross } from '../../core/lanes/rows';
import { measureProbes } from '../../collision/obstacles/batch';
import { COLUMN, PROBE_DISTANCE, PROBE_X, PROBES_BYTES } from '../../collision/obstacles/probes';
import { meetsGroups, obstacleAt, TableLayout } from '../../collision/obstacles/table';
import { listObstacles } from '../../collision/obstacles/tree';
import { threadScratch } from '../../core/pack/memory';
import { centerAt, reachAt } from '../../kernels/spatial/grid';
import { Ball, ballAt, Flag, ledgerAt } from './ball';
import { GRID } from './envelopes';
import { holdsAnySurface } from './held';
import { regionAt } from './regions';
import { BallLimits, WORLD } from './world';

/** Balls that are looked at together. They are neighbours, so few obstacles are near them all. */
const BLOCK_BALLS = 256;
/** With more obstacles than this near a block, each of its balls asks the tree. */
const MOST_PROBED = 6;

/** The thread's list of obstacles, past a set of probes and a list of their balls. */
@inline export function nearbyList(): usize {
  return threadScratch + PROBES_BYTES + COLUMN;
}

/** Where `listNearby` puts the sensors. */
@inline export function sensorList(): usize {
  return nearbyList() + 4 * TableLayout.capacity;
}

/** What `listNearby` found. One thread uses it. */
@unmanaged class Nearby {
  solids: i32;
  sensors: i32;
  /** The speed of the fastest of the solids. */
  speed: f32;
}

export const NEARBY = changetype<Nearby>(memory.data(offsetof<Nearby>()));

function listRound(center: Row, reach: f32): i32 {
  const half = uniformRow(reach, WORLD.dim);
  return listObstacles(center - half, center + half, nearbyList());
}

/** Lists the obstacles that a ball may touch within a sphere. */
export function listNearby(ball: Ball, center: Row, reach: f32): void {
  const list = nearbyList();
  const count = listRound(center, reach);
  NEARBY.solids = 0;
  NEARBY.sensors = 0;
  NEARBY.speed = 0;
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(list, entry);
    const obstacle = obstacleAt(index);
    if (!meetsGroups(index, indexAt(WORLD.group, ball.item), indexAt(WORLD.mask, ball.item)))
      continue;
    if (obstacle.isSensor) {
      setIndex(sensorList(), NEARBY.sensors++, index);
    } else {
      setIndex(list, NEARBY.solids++, index);
      NEARBY.speed = maximum(NEARBY.speed, obstacle.speed);
    }
  }
}

/** Marks the probed balls that an obstacle is near at one time. */
function probe(obstacle: i32, time: f32, count: i32, mostReach: f32): void {
  const margin = obstacleAt(obstacle).speed * WORLD.span;
  measureProbes(obstacle, time, threadScratch, count, mostReach + margin);
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(threadScratch + PROBES_BYTES, entry);
    if (floatAt(threadScratch + PROBE_DISTANCE, entry) < reachAt(GRID, index) + margin)
      ballAt(index).raise(Flag.nearObstacles);
  }
}

/** Most likely it lies on a surface. One that is in a sensor has to notice when it is out. */
@inline function isSurelyNear(ball: Ball): bool {
  if (ball.has(Flag.holds) && holdsAnySurface(ball)) return true;
  return WORLD.hasSensors && indexAt(WORLD.sensed, ball.item * BallLimits.sensorSlots) != 0;
}

function markBlock(begin: i32, end: i32): void {
  let low = centerAt(GRID, begin);
  let high = low;
  let mostReach: f32 = 0;
  let probed = 0;
  for (let index = begin; index < end; index++) {
    if (isSurelyNear(ballAt(index))) {
      ballAt(index).raise(Flag.nearObstacles);
      continue;
    }
    const center = centerAt(GRID, index);
    low = minimum<Row>(low, center);
    high = maximum<Row>(high, center);
    mostReach = maximum(mostReach, reachAt(GRID, index));
    writeAcross(threadScratch + PROBE_X + <usize>(4 * probed), COLUMN, center);
    setIndex(threadScratch + PROBES_BYTES, probed++, index);
  }
  if (probed == 0) return;
  const margin = uniformRow(mostReach, WORLD.dim);
  const count = listObstacles(low - margin, high + margin, nearbyList());
  if (count > MOST_PROBED) {
    for (let index = begin; index < end; index++) {
      if (listRound(centerAt(GRID, index), reachAt(GRID, index)) > 0)
        ballAt(index).raise(Flag.nearObstacles);
    }
    return;
  }
  for (let entry = 0; entry < count; entry++) {
    const obstacle = indexAt(nearbyList(), entry);
    probe(obstacle, WORLD.elapsed, probed, mostReach);
    // The speed of a plane leaves its turning out.
    if (obstacleAt(obstacle).isTurning)
      probe(obstacle, WORLD.elapsed + WORLD.span, probed, mostReach);
  }
}

/** Marks a region's balls whose envelopes may reach an obstacle, and has them watched. */
export function watchNearObstacles(index: i32, begin: i32, end: i32): void {
  const region = regionAt(index);
  for (let first = begin; first < end; first += BLOCK_BALLS)
    markBlock(first, min(first + BLOCK_BALLS, end));
  let watched = region.watchedEnd;
  for (let ball = begin; ball < end; ball++) {
    ledgerAt(ball).bearer = -1;
    if (!ballAt(ball).has(Flag.nearObstacles) || ballAt(ball).has(Flag.watched)) continue;
    store<i32>(watched, ball);
    watched += 4;
  }
  region.watchedEnd = watched;
}
