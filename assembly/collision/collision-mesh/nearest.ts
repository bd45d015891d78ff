// Searches round a point.
import { maximum, minimum } from '../../core/lanes/lanes';
import { bitsAtMost, leastOf, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { Row, times } from '../../core/lanes/rows';
import {
  childIn,
  childrenInBox,
  leastLane,
  slotOf,
  squaredGaps,
  squaredLimit,
  TreeNode,
} from '../../geometry/trees/node';
import { MeshHit, meshHitAt, MeshQuery, MOST_MESH_HITS } from '../obstacles/mesh';
import { roundingAt } from '../obstacles/surface';
import { clearanceOf, findWayOut } from './exit';
import {
  distancesToLeaf,
  LEAVES_AT_ONCE,
  measureInto,
  measureLeaf,
  readHit,
  sidesOfLeaf,
  squaredDistanceOf,
} from './leaf';
import { leadsInside, snapToCorner } from './side';
import {
  laneScratch,
  leafOf,
  MeshTree,
  PENDING_BYTES,
  pendingAt,
  pushChildren,
  pushLanes,
  stackBottom,
} from './tree';
import { isSolidAt } from './winding';

/** Nodes that a search opens together. */
const NODES_AT_ONCE: usize = 4;

function farthestHit(): MeshHit {
  let farthest = meshHitAt(0);
  for (let place = 1; place < MOST_MESH_HITS; place++)
    if (meshHitAt(place).distance > farthest.distance) farthest = meshHitAt(place);
  return farthest;
}

/**
 * Adds the listed leaves' triangles within `limit` to `count` hits, and returns their new number.
 * All are measured first, so that no mispredicted branch comes between one leaf and the next.
 */
@inline function addLeaves(
  query: MeshQuery,
  leaves: usize,
  end: usize,
  limit: Quad,
  count: i32,
): i32 {
  let entries = 0;
  for (let at = leaves, place = 0; at < end; at += 4, place++)
    entries |= bitsAtMost(measureLeaf(query, load<i32>(at), place), limit) << (4 * place);
  for (; entries != 0; entries &= entries - 1) {
    const entry = ctz(entries);
    const isFull = count == MOST_MESH_HITS;
    const hit = isFull ? farthestHit() : meshHitAt(count++);
    if (!isFull || squaredDistanceOf(entry) <= hit.distance * hit.distance)
      readHit(query, entry, hit);
  }
  return count;
}

/** A word of each line of a leaf. Leaves that are read like this arrive from memory together. */
@inline function fetchLeaf(leaf: usize): i32 {
  return load<i32>(leaf) | load<i32>(leaf, 64) | load<i32>(leaf, 128);
}

/**
 * Replaces each node among the top few entries by its children within `limit`, and returns the new
 * top. One node at a time would wait for each to arrive from memory.
 */
@inline function openNodes(bottom: usize, top: usize, point: Row, limit: Quad): usize {
  const taken = laneScratch();
  const bytes = min<usize>(top - bottom, NODES_AT_ONCE * 4);
  top -= bytes;
  store<i32>(taken, load<i32>(top));
  store<i32>(taken, load<i32>(top, 4), 4);
  store<i32>(taken, load<i32>(top, 8), 8);
  store<i32>(taken, load<i32>(top, 12), 12);
  for (let at = taken; at < taken + bytes; at += 4) {
    const child = load<i32>(at);
    if (child < 0) {
      store<i32>(top, child);
      top += 4;
      continue;
    }
    const node = changetype<TreeNode>(child);
    const gaps = squaredGaps(node, quadOf(point.x), quadOf(point.y), quadOf(point.z));
    top = pushLanes(top, node, bitsAtMost(gaps, limit));
  }
  return top;
}

/**
 * The lowest node that has all that is within reach. On the way down, each node waits for the last,
 * and boxes are compared much sooner than distances are found.
 */
@inline function nodeRound(mesh: MeshTree, point: Row, reach: f32): TreeNode {
  const low = point - quadOf(reach);
  const high = point + quadOf(reach);
  let node = mesh.root;
  while (true) {
    const lanes = childrenInBox(node, low, high);
    if (popcnt(lanes) != 1) return node;
    const child = childIn(slotOf(node, ctz(lanes)));
    if (child <= 0) return node;
    node = changetype<TreeNode>(child);
  }
}

export function findWithin(query: MeshQuery): i32 {
  const mesh = changetype<MeshTree>(query.mesh);
  const point = query.point;
  const leaves = stackBottom();
  const bottom = leaves + LEAVES_AT_ONCE * 4;
  let limit = quadOf(squaredLimit(query.reach));
  let count = 0;
  store<TreeNode>(bottom, nodeRound(mesh, point, query.reach));
  for (let top = bottom + 4; top > bottom;) {
    let leavesEnd = leaves;
    while (top > bottom && leavesEnd < bottom) {
      const child = load<i32>(top - 4);
      if (child < 0) {
        top -= 4;
        store<i32>(leavesEnd, ~child);
        leavesEnd += 4;
        if (IS_WIDE) store<i32>(laneScratch(), fetchLeaf(changetype<usize>(leafOf(mesh, ~child))));
      } else {
        top = openNodes(bottom, top, point, limit);
      }
    }
    count = addLeaves(query, leaves, leavesEnd, limit, count);
    if (count == MOST_MESH_HITS) limit = quadOf(farthestHit().distance * farthestHit().distance);
  }
  return count;
}

/** Decides by all the triangles that meet at the nearest point. */
function settleSide(query: MeshQuery, triangle: i32): void {
  const hit = meshHitAt(0);
  const point = query.point;
  const reach = query.reach;
  const direction = hit.normal;
  const nearest = point - times(direction, hit.distance);
  query.reach = <f32>4 * maximum<f32>(query.rounding, roundingAt(nearest, point));
  query.point = snapToCorner(
    changetype<MeshTree>(query.mesh),
    triangle,
    nearest,
    <f32>2 * query.reach,
  );
  const isInside = leadsInside(query, findWithin(query), direction);
  query.point = point;
  query.reach = reach;
  measureInto(query, triangle, hit);
  hit.isBehind = isInside;
}

/** The side that it gives is that of the nearest triangles alone. */
function findNearestFace(query: MeshQuery): i32 {
  const mesh = changetype<MeshTree>(query.mesh);
  const point = query.point;
  const x = quadOf(point.x);
  const y = quadOf(point.y);
  const z = quadOf(point.z);
  const side = quadOf(query.side);
  const none = quadOf(Infinity);
  const bottom = stackBottom();
  // These are all squared. `limit` is a little over `best`, so that its equals are seen too.
  let best = squaredLimit(query.reach);
  let limit = best;
  let leastInFront: Quad = none;
  let leastBehind: Quad = none;
  let triangle = -1;
  pendingAt(bottom).child = <i32>changetype<usize>(mesh.root);
  pendingAt(bottom).key = 0;
  for (let top = bottom + PENDING_BYTES; top > bottom;) {
    top -= PENDING_BYTES;
    if (pendingAt(top).key > limit) continue;
    let child = pendingAt(top).child;
    // Down by the nearest child, as far as a leaf or a dead end.
    while (child > 0) {
      const node = changetype<TreeNode>(child);
      const gaps = squaredGaps(node, x, y, z);
      const lanes = bitsAtMost(gaps, quadOf(limit));
      const nearest = leastLane(gaps);
      top = pushChildren(top, node, lanes & ~(1 << nearest), gaps);
      child = lanes != 0 ? childIn(slotOf(node, nearest)) : 0;
    }
    if (child == 0) continue;
    const distances = distancesToLeaf(query, ~child);
    const heights = sidesOfLeaf() * side;
    leastInFront = minimum<Quad>(leastInFront, whereLess(heights, quadOf(0), none, distances));
    leastBehind = minimum<Quad>(leastBehind, whereLess(heights, quadOf(0), distances, none));
    const least = leastOf(distances);
    if (!(least < best)) continue;
    best = least;
    triangle = ~child + leastLane(distances);
    limit = squaredLimit(sqrt<f32>(best) * 1.000001 + query.rounding);
  }
  if (triangle < 0) return 0;
  const hit = meshHitAt(0);
  measureInto(query, triangle, hit);
  if (query.isTwoSided) return 1;
  const isDisputed = leastOf(hit.isBehind ? leastInFront : leastBehind) <= limit;
  const mayBeRim = hit.isBehind && hit.isEdge;
  if ((isDisputed || mayBeRim) && hit.distance > query.rounding) settleSide(query, triangle);
  return 1;
}

export function findNearest(query: MeshQuery): i32 {
  if (query.enclosure == 0) return findNearestFace(query);
  let isInside = isSolidAt(query, query.point);
  if (isInside) query.reach = Infinity;
  if (!findNearestFace(query)) return 0;
  const hit = meshHitAt(0);
  if (hit.isBehind != isInside) isInside = isSolidAt(query, query.point, true);
  if (isInside) findWayOut(query);
  else if (hit.distance > clearanceOf(changetype<MeshTree>(query.mesh))) hit.isBehind = false;
  return 1;
}
