// Finds the walls round a point, and how far the nodes are from any.
import { speedWithin } from '../../../collision/obstacles/bounds';
import { contactAt, findContacts } from '../../../collision/obstacles/contacts';
import { measureNearest, staysFlat } from '../../../collision/obstacles/point';
import { Shape } from '../../../collision/obstacles/shape';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { isMesh, Obstacle, obstacleAt, obstacleCount } from '../../../collision/obstacles/table';
import { listObstacles } from '../../../collision/obstacles/tree';
import { greater, maximum, minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { greatestAxis } from '../../../core/lanes/quads';
import { inner, norm, over, Row, uniformRow, zeroRow } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { parallelTotals, Totals } from '../../../core/threads/sums';
import { directionOf, GridNode, nodeAt, nodeCount } from '../grid/nodes';
import { LIQUID, LiquidRecord } from '../state/record';
import { addCandidates, listCandidates, nearestCandidate } from './parties';
import { Owner, wallAt, WallScratch } from './wall';

/** In cells: a node looks this far, and as far again as it is about to go. */
const SIGHT: f32 = 2;

@inline function listNear(point: Row, reach: f32): i32 {
  if (obstacleCount() == 0) return 0;
  const half = uniformRow(reach, 3);
  return listObstacles(point - half, point + half, threadScratch + WallScratch.obstacles);
}

@inline function listedAt(entry: i32): i32 {
  return indexAt(threadScratch + WallScratch.obstacles, entry);
}

@inline function speedNear(index: i32, point: Row, reach: f32): f32 {
  if (!obstacleAt(index).isMoving) return 0;
  return speedWithin(index, point - uniformRow(reach, 3), point + uniformRow(reach, 3));
}

/** Starts the list with the bounds that are within reach, and counts them. */
export function findBoundsNear(point: Row, reach: f32): i32 {
  let count = 0;
  for (let side = 0; side < 2 * LIQUID.dim; side++) {
    const corner = side & 1 ? offsetof<LiquidRecord>('high') : offsetof<LiquidRecord>('low');
    const level = load<f32>(changetype<usize>(LIQUID) + corner + <usize>(4 * (side >> 1)));
    const normal = directionOf(side ^ 1);
    const distance = inner(point, normal) + (side & 1 ? level : -level);
    if (!(distance < reach)) continue;
    const wall = wallAt(count++);
    wall.normal = normal;
    wall.velocity = zeroRow();
    wall.distance = distance;
    wall.owner = Owner.bounds;
    wall.isFlat = true;
    wall.yields = false;
  }
  return count;
}

/** Finds the walls that can come within `reach` of a point in `seconds`, and counts them. */
export function findWalls(point: Row, reach: f32, time: f32, seconds: f32): i32 {
  let count = findBoundsNear(point, reach);
  const listed = listNear(point, reach);
  let speed: f32 = 0;
  for (let entry = 0; entry < listed; entry++)
    speed = max(speed, speedNear(listedAt(entry), point, reach));
  const far = reach + speed * seconds;
  const list = threadScratch + WallScratch.obstacles;
  const found = listed > 0 ? findContacts(list, listed, point, far, far, time) : 0;
  for (let place = 0; place < found; place++) {
    const contact = contactAt(place);
    const obstacle = obstacleAt(contact.obstacle);
    const wall = wallAt(count++);
    wall.normal = contact.normal;
    wall.velocity = contact.velocity;
    wall.distance = contact.distance;
    wall.owner = contact.obstacle;
    wall.isFlat = staysFlat(contact) && !isMesh(obstacle);
    wall.yields = obstacle.inverseMass > 0;
  }
  if (LIQUID.partyCount == 0) return count;
  return addCandidates(count, listCandidates(point, reach, time, seconds, false));
}

/** In 1/s: with substeps at this rate, the liquid is driven a cell into the wall at most. */
@inline function rateOfApproach(distance: f32, normal: Row, velocity: Row): f32 {
  return -inner(normal, velocity) / (greater(distance, 0) + LIQUID.cell);
}

/**
 * A plane or a container has one convex space in front of it. No liquid is behind it, and the
 * distance between nodes is no less than theirs, interpolated.
 */
@inline function isPlainWall(obstacle: Obstacle): bool {
  const shape = obstacle.shape;
  return shape == Shape.plane || (obstacle.side < 0 && shape != Shape.mesh && shape != Shape.grid);
}

/** Sets a node's clearances. Returns its greatest rate of approach. */
function lookRound(node: GridNode, velocity: Row): f32 {
  const found = changetype<SurfacePoint>(threadScratch + WallScratch.found);
  const point = node.position;
  const left = LIQUID.timeLeft;
  const reach = SIGHT * LIQUID.cell + norm(velocity) * left;
  let fromPlain = reach;
  let fromOthers = reach;
  let rate: f32 = 0;
  for (let entry = 0, listed = listNear(point, reach); entry < listed; entry++) {
    const index = listedAt(entry);
    const travel = speedNear(index, point, reach) * left;
    measureNearest(index, point, reach + travel, LIQUID.time, found);
    if (isPlainWall(obstacleAt(index)))
      fromPlain = minimum<f32>(fromPlain, found.distance - travel);
    else fromOthers = minimum<f32>(fromOthers, found.distance - travel);
    rate = maximum<f32>(
      rate,
      rateOfApproach(found.distance, found.normal, velocity - found.velocity),
    );
  }
  const candidates = LIQUID.partyCount > 0 ? listCandidates(point, reach, LIQUID.time, 0, true) : 0;
  if (candidates > 0) {
    const wall = nearestCandidate(candidates);
    fromOthers = minimum<f32>(fromOthers, wall.distance - LIQUID.partySpeed * left);
    rate = maximum<f32>(rate, rateOfApproach(wall.distance, wall.normal, velocity - wall.velocity));
  }
  const halfDiagonal = LIQUID.cell * sqrt<f32>(<f32>LIQUID.dim) * 0.5;
  node.clearance = min(fromPlain, fromOthers);
  node.leeway = min(fromPlain, fromOthers - halfDiagonal) - LIQUID.radius;
  node.maySplit = fromOthers < LIQUID.cell;
  return rate;
}

function surveyBlock(_: usize, begin: i32, end: i32, totals: Totals): void {
  const hasSolids = obstacleCount() > 0 || LIQUID.partyCount > 0;
  const cell = f32x4.splat(LIQUID.cell);
  const leastWeight = <f32>LIQUID.corners * 0.5;
  let most: f32 = 0;
  for (let index = begin; index < end; index++) {
    const node = nodeAt(index);
    const sum = node.velocity;
    const velocity = over(sum, greater(sum.w, f32.MIN_NORMAL_VALUE));
    const rising = velocity / (maximum<Row>(LIQUID.high - node.position, zeroRow()) + cell);
    const falling = -velocity / (maximum<Row>(node.position - LIQUID.low, zeroRow()) + cell);
    let rate = greatestAxis(maximum<Row>(rising, falling));
    if (hasSolids) rate = greater(rate, lookRound(node, velocity));
    // Spray has no pressure to keep up with.
    if (sum.w > leastWeight) most = greater(most, rate);
  }
  totals.largest = most;
}

const TOTALS = changetype<Totals>(memory.data(offsetof<Totals>(), 16));

/** Sets the nodes' clearances, and returns the greatest rate of approach. */
export function surveyNodes(): f32 {
  const isShared = obstacleCount() > 0 && LIQUID.partyCount == 0;
  TOTALS.largest = 0;
  parallelTotals(surveyBlock, 0, nodeCount(), isShared ? 2048 : i32.MAX_VALUE, TOTALS);
  return TOTALS.largest;
}
