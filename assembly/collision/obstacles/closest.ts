// The `closestPoints` kernel.
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { bitsAtMost, quadOf } from '../../core/lanes/quads';
import { inner, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { readAnyItem } from '../../core/pack/items';
import { threadScratch } from '../../core/pack/memory';
import { isArray, loadAxis, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import {
  childIn,
  leastLane,
  slotOf,
  squaredGaps,
  squaredGapsToSegment,
  squaredLimit,
  TreeNode,
} from '../../geometry/trees/node';
import { LEAST_SHARED_QUERIES, QUERIES_A_TASK, QueryCall, writeAnswer } from './answers';
import { asPlates, findTriangleNearSegment, meshHitAt } from './mesh';
import { toLocal } from './motion';
import { answerWithHit, askMesh, measureNearest } from './point';
import { prepareObstacles } from './prepare';
import { Shape } from './shape';
import { copySurfacePoint, SurfacePoint } from './surface';
import { isMesh, Obstacle, obstacleAt, TABLE } from './table';
import { rootOfTree } from './tree';

@unmanaged export class ClosestCall extends QueryCall {
  position: Operand;
  end: Operand;
}

/** One for each thread. As a surface point, it is the nearest so far. */
@unmanaged class ClosestSearch extends SurfacePoint {
  /** The segment, which for a point has no length. */
  start: Row;
  span: Row;
  /** The point of it that the nearest was measured from. */
  from: Row;
}

/** A share of a segment is found to the last place of f32. */
const BISECTIONS = 24;
/** A segment across a grid is taken in no more pieces. */
const MOST_PIECES: f32 = 4096;
/** Covers the rounding of a distance to a box, so that no answer depends on the tree's shape. */
const SLACK: f32 = 1.00001;

@inline function trialPoint(): SurfacePoint {
  return changetype<SurfacePoint>(threadScratch + offsetof<ClosestSearch>());
}

@inline function reachOf(search: ClosestSearch): f32 {
  return maximum<f32>(search.distance, 0) * SLACK;
}

/** Keeps what was measured from a point if it is the nearest. Of equals, the lowest index wins. */
function keepNearest(search: ClosestSearch, trial: SurfacePoint, from: Row): void {
  const isFirstOfEquals = trial.distance == search.distance && trial.obstacle < search.obstacle;
  if (!(trial.distance < search.distance || isFirstOfEquals)) return;
  copySurfacePoint(search, trial);
  search.from = from;
}

/** Measures a point of the segment, and returns the slope of the distance along it. */
function tryShare(search: ClosestSearch, index: i32, share: f32): f32 {
  const trial = trialPoint();
  const from = search.start + times(search.span, share);
  measureNearest(index, from, reachOf(search), 0, trial);
  keepNearest(search, trial, from);
  return inner(trial.normal, search.span);
}

function searchMeshAlong(search: ClosestSearch, index: i32): void {
  const obstacle = obstacleAt(index);
  const query = asPlates(askMesh(obstacle, obstacle, search.start, reachOf(search)));
  query.direction = toLocal(obstacle, search.span);
  if (!findTriangleNearSegment(query)) return;
  const from = search.start + times(search.span, query.share);
  answerWithHit(index, obstacle, from, meshHitAt(0), false, trialPoint());
  keepNearest(search, trialPoint(), from);
}

/** Between two shares where the distance falls and rises, finds where it turns. */
function bisect(search: ClosestSearch, index: i32, falling: f32, rising: f32): void {
  for (let turn = 0; turn < BISECTIONS; turn++) {
    const middle = (falling + rising) * 0.5;
    if (tryShare(search, index, middle) < 0) falling = middle;
    else rising = middle;
  }
}

/** The distance to a convex solid turns once at most. A grid's may turn in every half cell. */
function piecesAcross(obstacle: Obstacle, span: Row): i32 {
  if (obstacle.shape != Shape.grid) return 1;
  return <i32>clamp<f32>(<f32>2 * norm(span / obstacle.size) + 1, 1, MOST_PIECES);
}

function searchObstacle(search: ClosestSearch, index: i32): void {
  const obstacle = obstacleAt(index);
  let slope = tryShare(search, index, 0);
  if (!(square(search.span) > 0)) return;
  for (let piece = 0, pieces = piecesAcross(obstacle, search.span); piece < pieces; piece++) {
    const begin = <f32>piece / <f32>pieces;
    const end = <f32>(piece + 1) / <f32>pieces;
    const wasFalling = slope < 0;
    slope = tryShare(search, index, end);
    if (wasFalling && slope > 0 && !isMesh(obstacle)) bisect(search, index, begin, end);
  }
  if (isMesh(obstacle) && search.distance >= 0) searchMeshAlong(search, index);
}

function searchUnder(search: ClosestSearch, node: TreeNode): void {
  const gaps =
    square(search.span) > 0
      ? squaredGapsToSegment(node, search.start, search.span)
      : squaredGaps(node, quadOf(search.start.x), quadOf(search.start.y), quadOf(search.start.z));
  for (let turn = 0, nearest = leastLane(gaps); turn < 4; turn++) {
    const lane = (nearest + turn) & 3;
    if (!(bitsAtMost(gaps, quadOf(squaredLimit(reachOf(search)))) & (1 << lane))) continue;
    const child = childIn(slotOf(node, lane));
    if (child > 0) searchUnder(search, changetype<TreeNode>(child));
    else searchObstacle(search, ~child);
  }
}

function searchRange(context: usize, begin: i32, end: i32): void {
  const call = changetype<ClosestCall>(context);
  const search = changetype<ClosestSearch>(threadScratch);
  for (let item = begin; item < end; item++) {
    search.start = readAnyItem(call.position, item);
    search.span = isArray(call.end) ? readAnyItem(call.end, item) - search.start : zeroRow();
    search.distance = minimum<f32>(loadAxis<f32>(call.maxDistance, 0, item), f32.MAX_VALUE);
    search.obstacle = TABLE.count;
    if (isFinite(inner(search.start, search.span))) searchUnder(search, rootOfTree());
    const distance = search.obstacle < TABLE.count ? search.distance : <f32>Infinity;
    writeAnswer(call, item, distance, search.from - times(search.normal, distance), search);
  }
}

export function closestPoints(call: ClosestCall, count: i32): void {
  // As for a ray, an open mesh has two sides.
  for (let index = 0; index < TABLE.count; index++) obstacleAt(index).isOneWay = false;
  prepareObstacles();
  parallelFor(searchRange, changetype<usize>(call), count, QUERIES_A_TASK, LEAST_SHARED_QUERIES);
}
