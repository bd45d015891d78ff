// Finds the balls that are near an obstacle, and the obstacles that are near a ball.
import { measureProbes } from '../../../collision/obstacles/batch';
import { speedWithin } from '../../../collision/obstacles/bounds';
import { COLUMN, PROBE_DISTANCE, PROBE_X } from '../../../collision/obstacles/probes';
import { meetsGroups, obstacleAt } from '../../../collision/obstacles/table';
import { listObstacles } from '../../../collision/obstacles/tree';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setIndex } from '../../../core/lanes/lists';
import { Row, uniformRow, writeAcross } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { centerAt, reachAt } from '../../../kernels/spatial/grid';
import { STRAY_SHARE } from '../solver/strays';
import { Ball, ballAt } from '../state/ball';
import { holdsSurface } from '../state/held';
import { clearList, enlist, firstOf, List } from '../state/regions';
import { ballScratch, BallScratch } from '../state/scratch';
import { BallLimits, WORLD } from '../state/world';
import { GRID, travelOfBall } from './envelopes';

/** Balls that are looked at together. They are neighbours, so few obstacles are near them all. */
const BLOCK_BALLS = 256;
/** With more obstacles than this near a block, each of its balls asks the tree. */
const MOST_PROBED = 6;

/** What `listNearby` found on this thread. */
@unmanaged class Nearby {
  solids: i32;
  sensors: i32;
}

@inline export function nearby(): Nearby {
  return changetype<Nearby>(ballScratch(BallScratch.nearby));
}

@inline export function nearbyList(): usize {
  return ballScratch(BallScratch.obstacles);
}

@inline export function sensorList(): usize {
  return ballScratch(BallScratch.sensors);
}

/** The solids, and then the sensors. */
@inline export function nearbyAt(entry: i32): i32 {
  const solids = nearby().solids;
  return entry < solids ? indexAt(nearbyList(), entry) : indexAt(sensorList(), entry - solids);
}

/** From the centre of its envelope, a ball reaches no farther before the events hear of it. */
@inline export function outreachOf(index: i32): f32 {
  return reachAt(GRID, index) + STRAY_SHARE * 2 * ballAt(index).radius;
}

function listRound(center: Row, reach: f32): i32 {
  const half = uniformRow(reach, WORLD.dim);
  return listObstacles(center - half, center + half, nearbyList());
}

/** Lists the obstacles that a ball may touch within a sphere. */
export function listNearby(ball: Ball, center: Row, reach: f32): void {
  const list = nearbyList();
  const count = listRound(center, reach);
  const found = nearby();
  const group = WORLD.hasGroups ? indexAt(WORLD.group, ball.item) : -1;
  const mask = WORLD.hasGroups ? indexAt(WORLD.mask, ball.item) : -1;
  found.solids = 0;
  found.sensors = 0;
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(list, entry);
    if (!meetsGroups(index, group, mask)) continue;
    if (obstacleAt(index).isSensor) setIndex(sensorList(), found.sensors++, index);
    else setIndex(list, found.solids++, index);
  }
}

/** Marks the probed balls that an obstacle can reach in this slice. They are within a box. */
function probe(obstacle: i32, count: i32, low: Row, high: Row, mostReach: f32): void {
  const margin = speedWithin(obstacle, low, high) * WORLD.span;
  measureProbes(obstacle, WORLD.elapsed, threadScratch, count, mostReach + margin);
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(ballScratch(BallScratch.probed), entry);
    if (floatAt(threadScratch + PROBE_DISTANCE, entry) < outreachOf(index) + margin)
      ballAt(index).isNearSurface = true;
  }
}

/** Most likely it lies on a surface. One that is in a sensor has to notice when it is out. */
@inline function isSurelyNear(ball: Ball): bool {
  if (ball.isNearSurface || holdsSurface(ball)) return true;
  return WORLD.hasSensors && indexAt(WORLD.sensed, ball.item * BallLimits.sensorSlots) != 0;
}

function markBlock(begin: i32, end: i32): void {
  let low = centerAt(GRID, begin);
  let high = low;
  let mostReach: f32 = 0;
  let probed = 0;
  for (let index = begin; index < end; index++) {
    if (isSurelyNear(ballAt(index))) {
      ballAt(index).isNearSurface = true;
      continue;
    }
    const center = centerAt(GRID, index);
    low = minimum<Row>(low, center);
    high = maximum<Row>(high, center);
    mostReach = maximum(mostReach, outreachOf(index));
    writeAcross(threadScratch + PROBE_X + <usize>(4 * probed), COLUMN, center);
    setIndex(ballScratch(BallScratch.probed), probed++, index);
  }
  if (probed == 0) return;
  low -= uniformRow(mostReach, WORLD.dim);
  high += uniformRow(mostReach, WORLD.dim);
  const count = listObstacles(low, high, nearbyList());
  if (count > MOST_PROBED) {
    for (let index = begin; index < end; index++) {
      if (listRound(centerAt(GRID, index), outreachOf(index)) > 0)
        ballAt(index).isNearSurface = true;
    }
    return;
  }
  for (let entry = 0; entry < count; entry++)
    probe(indexAt(nearbyList(), entry), probed, low, high, mostReach);
}

/** Marks a region's balls whose envelopes may reach an obstacle, and has them watched. */
export function watchNearObstacles(region: i32): void {
  const begin = firstOf(region);
  const end = firstOf(region + 1);
  for (let first = begin; first < end; first += BLOCK_BALLS)
    markBlock(first, min(first + BLOCK_BALLS, end));
  clearList(region, List.watched);
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index);
    if (ball.isNearSurface || travelOfBall(ball) > WORLD.skin) enlist(region, List.watched, index);
  }
}
