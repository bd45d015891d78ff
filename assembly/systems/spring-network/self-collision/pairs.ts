// Which vertices and open triangles, and which of their edges, may touch in the next few substeps.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, indexAt } from '../../../core/lanes/lists';
import { norm, over, Row, times, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { closestOnSegments, closestOnTriangle } from '../../../geometry/primitives/closest';
import { findClosePairs, PairSearch, searchBytes } from '../../../geometry/proximity/pairs';
import { areNeighbours, rowAt, SelfCollision } from './records';

const SEARCH_BYTES: usize = 64;

export function faceSearchBytes(vertices: i32, triangles: i32, edges: i32): usize {
  if (triangles == 0) return 0;
  return SEARCH_BYTES + max(searchBytes(vertices, triangles), searchBytes(edges, 0));
}

/**
 * The weights of a pair's four vertices in the vector from its second part's nearest point to its
 * first's.
 */
@inline export function weightsOf(isEdges: bool, a: Row, b: Row, c: Row, d: Row): v128 {
  const one: f32 = 1;
  if (isEdges) {
    const along = closestOnSegments(a, b, c, d);
    return f32x4(one - along.x, along.x, along.y - one, -along.y);
  }
  const corners = closestOnTriangle(a, b, c, d);
  return f32x4(1, -corners.x, -corners.y, -corners.z);
}

/** The weights sum to zero, so `a` can be left out, and large coordinates with it. */
@inline export function weigh(weights: v128, a: Row, b: Row, c: Row, d: Row): Row {
  const sum = times(b - a, weights.y) + times(c - a, weights.z) + times(d - a, weights.w);
  return f32x4.replace_lane(sum, 3, 0);
}

/** How far apart a pair's two parts are along a direction, which their distance is at least. */
@inline export function gapAlong(
  direction: Row,
  isEdges: bool,
  a: Row,
  b: Row,
  c: Row,
  d: Row,
): f32 {
  const toB = direction * (b - a);
  const toC = direction * (c - a);
  const toD = direction * (d - a);
  const zero = zeroRow();
  // Three dot products at once, in the lanes x, y and z.
  const along =
    transposed(toB, toC, toD, zero, 0) +
    transposed(toB, toC, toD, zero, 1) +
    transposed(toB, toC, toD, zero, 2);
  const highest = maximum<f32>(along.y, along.z);
  return isEdges ? minimum<f32>(0, along.x) - highest : -maximum<f32>(along.x, highest);
}

@inline function addPair(
  self: SelfCollision,
  a: i32,
  b: i32,
  c: i32,
  d: i32,
  parting: Row,
): void {
  if (self.pairCount < self.pairCapacity) {
    const pair = self.pairAt(self.pairCount);
    pair.parting = parting;
    pair.a = a;
    pair.b = b;
    pair.c = c;
    pair.d = d;
  }
  self.pairCount++;
}

function openSearch(self: SelfCollision): PairSearch {
  const search = changetype<PairSearch>(self.work);
  search.start = self.pathStarts;
  search.end = self.pathEnds;
  search.margin = self.skin;
  search.radii = self.radii;
  search.first = 0;
  search.firstCorners = 1;
  search.firstCount = self.count;
  search.secondCorners = 0;
  search.work = self.work + SEARCH_BYTES;
  search.pairs = self.found;
  search.capacity = self.foundCapacity;
  return search;
}

/** Returns how many pairs were stored. */
function runSearch(self: SelfCollision, search: PairSearch): i32 {
  const count = findClosePairs(search);
  self.mostFound = max(self.mostFound, count);
  return min(count, self.foundCapacity);
}

/**
 * How far apart a pair's parts stay along a direction, from the start of their paths to the end.
 */
@inline function leastGapAlong(
  self: SelfCollision,
  direction: Row,
  isEdges: bool,
  a: i32,
  b: i32,
  c: i32,
  d: i32,
): f32 {
  const starts = self.pathStarts;
  const ends = self.pathEnds;
  return minimum<f32>(
    gapAlong(
      direction,
      isEdges,
      rowAt(starts, a),
      rowAt(starts, b),
      rowAt(starts, c),
      rowAt(starts, d),
    ),
    gapAlong(direction, isEdges, rowAt(ends, a), rowAt(ends, b), rowAt(ends, c), rowAt(ends, d)),
  );
}

/** Keeps a vertex and a triangle, or two edges, unless a plane parts their whole paths. */
function consider(self: SelfCollision, isEdges: bool, a: i32, b: i32, c: i32, d: i32): void {
  const startA = rowAt(self.pathStarts, a);
  const startB = rowAt(self.pathStarts, b);
  const startC = rowAt(self.pathStarts, c);
  const startD = rowAt(self.pathStarts, d);
  const weights = weightsOf(isEdges, startA, startB, startC, startD);
  const between = weigh(weights, startA, startB, startC, startD);
  const distance = norm(between);
  const direction = distance > 0 ? over(between, distance) : zeroRow();
  const least = leastGapAlong(self, direction, isEdges, a, b, c, d);
  let gap = floatAt(self.radii, a) + floatAt(self.radii, c);
  if (least >= gap + <f32>2 * self.skin) return;
  // Neighbours may be nearer than the thickness even when the fabric lies flat.
  const isHem =
    areNeighbours(self, a, c) ||
    areNeighbours(self, a, d) ||
    (isEdges ? areNeighbours(self, b, c) || areNeighbours(self, b, d) : areNeighbours(self, a, b));
  if (isHem) gap = minimum<f32>(gap, floatAt(self.hemGaps, a));
  if (least < gap + <f32>2 * self.skin)
    addPair(self, a, b, c, d, f32x4.replace_lane(direction, 3, gap));
}

/** Most pairs lie side by side in the fabric, and the line between their middles shows as much. */
@inline function isPlainlyApart(
  self: SelfCollision,
  isEdges: bool,
  a: i32,
  b: i32,
  c: i32,
  d: i32,
): bool {
  const starts = self.pathStarts;
  const middles = isEdges ? f32x4(1, 1, -1, -1) : f32x4(3, -1, -1, -1);
  const line = weigh(
    middles,
    rowAt(starts, a),
    rowAt(starts, b),
    rowAt(starts, c),
    rowAt(starts, d),
  );
  const reach = floatAt(self.radii, a) + floatAt(self.radii, c) + <f32>2 * self.skin;
  return leastGapAlong(self, line, isEdges, a, b, c, d) > reach * norm(line);
}

function findTriangles(self: SelfCollision): void {
  const search = openSearch(self);
  search.second = self.triangles;
  search.secondCorners = 3;
  search.secondCount = self.triangleCount;
  const count = runSearch(self, search);
  for (let index = 0; index < count; index++) {
    const vertex = indexAt(self.found, 2 * index);
    const corners = self.triangles + 12 * <usize>indexAt(self.found, 2 * index + 1);
    const b = indexAt(corners, 0);
    const c = indexAt(corners, 1);
    const d = indexAt(corners, 2);
    if (!isPlainlyApart(self, false, vertex, b, c, d)) consider(self, false, vertex, b, c, d);
  }
}

function findEdges(self: SelfCollision): void {
  const search = openSearch(self);
  search.first = self.edges;
  search.firstCorners = 2;
  search.firstCount = self.edgeCount;
  const count = runSearch(self, search);
  for (let index = 0; index < count; index++) {
    const first = self.edges + 8 * <usize>indexAt(self.found, 2 * index);
    const second = self.edges + 8 * <usize>indexAt(self.found, 2 * index + 1);
    const a = indexAt(first, 0);
    const b = indexAt(first, 1);
    const c = indexAt(second, 0);
    const d = indexAt(second, 1);
    if (!isPlainlyApart(self, true, a, b, c, d)) consider(self, true, a, b, c, d);
  }
}

export function findFacePairs(self: SelfCollision): void {
  self.pairCount = 0;
  findTriangles(self);
  self.trianglesEnd = min(self.pairCount, self.pairCapacity);
  findEdges(self);
  self.mostPairs = max(self.mostPairs, self.pairCount);
  self.pairCount = min(self.pairCount, self.pairCapacity);
}
