// Which parts of a network may touch each other in the next few substeps.
//
// A triangle that is small beside the thickness is covered by balls at its corners, which cost far
// less to keep apart. The others are open: vertices are kept from them, and edges from their edges.
import { maximum, minimum } from '../lanes/lanes';
import { floatAt, indexAt } from '../lanes/lists';
import { inner, norm, over, Row, square, times, zeroRow } from '../lanes/rows';
import { closestOnSegment, closestOnSegments, closestOnTriangle } from '../proximity/closest';
import { findClosePairs, PairSearch, searchBytes } from '../proximity/pairs';

/** Two balls (a and b), a vertex (a) and a triangle, or two edges. */
@unmanaged export class SurfacePair {
  /** The last direction that parted the first from the second. Its w is the distance to keep. */
  parting: Row;
  a: i32;
  b: i32;
  c: i32;
  d: i32;
}

/** A network with one has a single part, whose first `count` slots are its vertices. */
@unmanaged export class SelfCollision {
  /** Positions are taken from here, which keeps their digits. */
  origin: Row;
  /** The mean move of a substep, at the last search. Paths leave it out. */
  meanMove: Row;
  count: i32;
  /**
   * Rows, one a vertex: where it began the substep, and where it is, with its inverse mass in w.
   */
  previous: usize;
  current: usize;
  /** The part of its contacts' pushes that becomes velocity. */
  kicks: usize;
  /** The path that the last search foresaw for it. */
  pathStarts: usize;
  pathEnds: usize;
  /** Floats, one a vertex. `ballRadii` is 0 if there are no balls. */
  ballRadii: usize;
  radii: usize;
  /** The distance to keep from what it is joined to. */
  hemGaps: usize;
  /** Each vertex's neighbours in the fabric, ascending, in the manner of `Network.links`. */
  neighbourStarts: usize;
  neighbours: usize;
  /** The open triangles that are not torn, and their edges. */
  triangles: usize;
  triangleCount: i32;
  edges: usize;
  edgeCount: i32;
  /** How far a vertex may stray from its path, and how long a path should be at most. */
  skin: f32;
  longestPath: f32;
  /** The substeps that the paths cover, and how many of those are past. */
  horizon: i32;
  age: i32;

  /** `networkSearchBytes` of working space. */
  work: usize;
  /** Room for what one search finds, and for what is kept of all three. */
  found: usize;
  foundCapacity: i32;
  pairs: usize;
  pairCapacity: i32;
  /** The most that there have been of each in this step, even if they did not fit. */
  mostFound: i32;
  mostPairs: i32;
  /** Balls come first among the pairs, then vertices and triangles, and then edges. */
  ballsEnd: i32;
  trianglesEnd: i32;
  pairCount: i32;

  @inline pairAt(index: i32): SurfacePair {
    return changetype<SurfacePair>(this.pairs + <usize>index * offsetof<SurfacePair>());
  }
}

const SEARCH_BYTES: usize = 64;

export function networkSearchBytes(vertices: i32, triangles: i32, edges: i32): usize {
  return SEARCH_BYTES + max(searchBytes(vertices, triangles), searchBytes(edges, 0));
}

@inline export function rowAt(rows: usize, vertex: i32): Row {
  return load<Row>(rows + ((<usize>vertex) << 4));
}

@inline export function setRowAt(rows: usize, vertex: i32, row: Row): void {
  store<Row>(rows + ((<usize>vertex) << 4), row);
}

@inline function areNeighbours(self: SelfCollision, vertex: i32, other: i32): bool {
  let begin = indexAt(self.neighbourStarts, vertex);
  let end = indexAt(self.neighbourStarts, vertex + 1);
  while (begin < end) {
    const middle = (begin + end) >> 1;
    const neighbour = indexAt(self.neighbours, middle);
    if (neighbour == other) return true;
    if (neighbour < other) begin = middle + 1;
    else end = middle;
  }
  return false;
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
  const toB = inner(direction, b - a);
  const highest = maximum<f32>(inner(direction, c - a), inner(direction, d - a));
  return isEdges ? minimum<f32>(0, toB) - highest : -maximum<f32>(toB, highest);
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

function openSearch(self: SelfCollision, radii: usize): PairSearch {
  const search = changetype<PairSearch>(self.work);
  search.start = self.pathStarts;
  search.end = self.pathEnds;
  search.margin = self.skin;
  search.radii = radii;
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

function findBalls(self: SelfCollision): void {
  const count = runSearch(self, openSearch(self, self.ballRadii));
  for (let index = 0; index < count; index++) {
    const a = indexAt(self.found, 2 * index);
    const b = indexAt(self.found, 2 * index + 1);
    const distance = floatAt(self.ballRadii, a) + floatAt(self.ballRadii, b);
    const start = rowAt(self.pathStarts, a) - rowAt(self.pathStarts, b);
    const path = rowAt(self.pathEnds, a) - rowAt(self.pathEnds, b) - start;
    const nearest = start + times(path, closestOnSegment(-start, path));
    const reach = distance + <f32>2 * self.skin;
    if (square(nearest) < reach * reach && !areNeighbours(self, a, b))
      addPair(self, a, b, 0, 0, f32x4(1, 0, 0, distance));
  }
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
  const endA = rowAt(self.pathEnds, a);
  const endB = rowAt(self.pathEnds, b);
  const endC = rowAt(self.pathEnds, c);
  const endD = rowAt(self.pathEnds, d);
  const least = minimum<f32>(distance, gapAlong(direction, isEdges, endA, endB, endC, endD));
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

function findTriangles(self: SelfCollision): void {
  const search = openSearch(self, self.radii);
  search.second = self.triangles;
  search.secondCorners = 3;
  search.secondCount = self.triangleCount;
  const count = runSearch(self, search);
  for (let index = 0; index < count; index++) {
    const vertex = indexAt(self.found, 2 * index);
    const corners = self.triangles + 12 * <usize>indexAt(self.found, 2 * index + 1);
    consider(self, false, vertex, indexAt(corners, 0), indexAt(corners, 1), indexAt(corners, 2));
  }
}

function findEdges(self: SelfCollision): void {
  const search = openSearch(self, self.radii);
  search.first = self.edges;
  search.firstCorners = 2;
  search.firstCount = self.edgeCount;
  const count = runSearch(self, search);
  for (let index = 0; index < count; index++) {
    const first = self.edges + 8 * <usize>indexAt(self.found, 2 * index);
    const second = self.edges + 8 * <usize>indexAt(self.found, 2 * index + 1);
    consider(
      self,
      true,
      indexAt(first, 0),
      indexAt(first, 1),
      indexAt(second, 0),
      indexAt(second, 1),
    );
  }
}

/** Foresees that each vertex goes on as in this substep, for up to `most` substeps. */
function foresee(self: SelfCollision, most: i32): void {
  let sum = zeroRow();
  for (let vertex = 0; vertex < self.count; vertex++)
    sum += rowAt(self.current, vertex) - rowAt(self.previous, vertex);
  const meanMove = over(sum, <f32>self.count);
  let squares: f32 = 0;
  for (let vertex = 0; vertex < self.count; vertex++)
    squares += square(rowAt(self.current, vertex) - rowAt(self.previous, vertex) - meanMove);
  const affordable = self.longestPath / sqrt<f32>(squares / <f32>self.count);
  self.horizon = <i32>maximum<f32>(1, minimum<f32>(<f32>most, affordable));
  self.meanMove = meanMove;
  for (let vertex = 0; vertex < self.count; vertex++) {
    const start = rowAt(self.previous, vertex);
    const move = rowAt(self.current, vertex) - start - meanMove;
    setRowAt(self.pathStarts, vertex, start);
    setRowAt(self.pathEnds, vertex, start + times(move, <f32>self.horizon));
  }
}

function hasStrayed(self: SelfCollision): bool {
  const share = <f32>self.age / <f32>self.horizon;
  const carried = times(self.meanMove, <f32>self.age);
  // The rest of the skin is for the contacts' own pushes.
  const farthest = <f32>0.8 * self.skin;
  for (let vertex = 0; vertex < self.count; vertex++) {
    const start = rowAt(self.pathStarts, vertex);
    const foreseen = start + times(rowAt(self.pathEnds, vertex) - start, share) + carried;
    if (square(rowAt(self.current, vertex) - foreseen) > farthest * farthest) return true;
  }
  return false;
}

/**
 * Makes sure that the pairs cover the substep that has just been taken, after which `left` remain.
 * Every step begins with a search, so the pairs are no part of the state.
 */
export function updatePairs(self: SelfCollision, left: i32): void {
  let most = left + 1;
  if (++self.age <= self.horizon) {
    if (!hasStrayed(self)) return;
    most = min(most, 2 * self.age);
  }
  foresee(self, most);
  self.age = 1;
  self.pairCount = 0;
  if (self.ballRadii) findBalls(self);
  self.ballsEnd = min(self.pairCount, self.pairCapacity);
  findTriangles(self);
  self.trianglesEnd = min(self.pairCount, self.pairCapacity);
  findEdges(self);
  self.mostPairs = max(self.mostPairs, self.pairCount);
  self.pairCount = min(self.pairCount, self.pairCapacity);
}
