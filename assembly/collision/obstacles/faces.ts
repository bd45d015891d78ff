// The point of a segment or a triangle that is nearest to an obstacle, or deepest in it, so that an
// obstacle cannot poke through between a surface's vertices.
import { clamp, maximum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { cross, inner, makeRow, norm, Row, square, times } from '../../core/lanes/rows';
import {
  closestOnSegments,
  closestOnTriangle,
  offsetFromSegment,
  pointOfTriangle,
} from '../../geometry/primitives/closest';
import { measureTriangle } from './mesh';
import { poseAt, toWorld } from './motion';
import { askMesh, listFeatures, measureMesh, measurePosed } from './point';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { copySurfacePoint, SurfacePoint } from './surface';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';

/** A share of an edge is found to within 2 to the minus this. */
const BISECTIONS = 12;
/** Rounds of going from the face to the obstacle and back. */
const PROJECTIONS = 4;
/** Of a mesh's triangles near the face, the nearest so many are asked. */
const MOST_TRIANGLES = 12;

@unmanaged class FaceSearch {
  /** A segment has its end twice. */
  a: Row;
  b: Row;
  c: Row;
  /** Of the best point so far. */
  weights: Row;
  index: i32;
  pose: Pose;
  reach: f32;
  isSegment: bool;
  best: SurfacePoint;
}

@inline function searchRecord(): FaceSearch {
  return scratchAt<FaceSearch>(Scratch.faceSearch);
}

/** The barycentric weights of the point that this thread last found. */
@inline export function facePointWeights(): Row {
  return searchRecord().weights;
}

@inline function pointAt(search: FaceSearch, weights: Row): Row {
  return pointOfTriangle(weights, search.a, search.b, search.c);
}

/** Measures one point of the face, and keeps it if it is the best so far. */
function tryPoint(search: FaceSearch, weights: Row): SurfacePoint {
  const trial = scratchAt<SurfacePoint>(Scratch.faceTrial);
  const point = pointAt(search, weights);
  if (obstacleAt(search.index).shape == Shape.mesh)
    measureMesh(search.index, search.pose, point, search.reach, trial);
  else measurePosed(search.index, search.pose, 0, point, false, trial);
  if (trial.distance < search.best.distance) {
    copySurfacePoint(search.best, trial);
    search.weights = weights;
  }
  return trial;
}

@inline function between(from: Row, to: Row, share: f32): Row {
  return from + times(to - from, share);
}

/** The weights of a corner. Counting goes round, so 3 is 0 again. */
@inline function cornerWeights(corner: i32): Row {
  return makeRow(corner == 0 || corner == 3 ? 1 : 0, corner == 1 ? 1 : 0, corner == 2 ? 1 : 0);
}

@inline function edgeCount(search: FaceSearch): i32 {
  return search.isSegment ? 1 : 3;
}

/** The weights of the face's point that is nearest to a point. */
function nearestWeights(search: FaceSearch, point: Row): Row {
  const weights = closestOnTriangle(point, search.a, search.b, search.c);
  return search.isSegment ? makeRow(weights.x, weights.y + weights.z, 0) : weights;
}

/** The weights of the face's point that is nearest to a segment. */
function weightsNearSegment(search: FaceSearch, from: Row, to: Row): Row {
  const other = to - from;
  // The candidates: under each end, where it crosses the face's plane, and on each edge.
  const normal = cross(search.b - search.a, search.c - search.a);
  const crossing = clamp<f32>(inner(search.a - from, normal) / inner(other, normal), 0, 1);
  let nearest = cornerWeights(0);
  let least: f32 = Infinity;
  for (let turn = -3; turn < edgeCount(search); turn++) {
    let weights: Row;
    if (turn < 0) {
      weights = nearestWeights(search, between(from, to, turn == -1 ? crossing : <f32>(turn + 3)));
    } else {
      const start = pointAt(search, cornerWeights(turn));
      const end = pointAt(search, cornerWeights(turn + 1));
      const share = closestOnSegments(start, end, from, to).x;
      weights = between(cornerWeights(turn), cornerWeights(turn + 1), share);
    }
    const squared = square(offsetFromSegment(pointAt(search, weights) - from, other));
    if (!(squared < least)) continue;
    least = squared;
    nearest = weights;
  }
  return nearest;
}

/** Along a line, the distance to a convex solid falls and then rises. This finds where it turns. */
function searchEdges(search: FaceSearch): void {
  for (let edge = 0; edge < edgeCount(search); edge++) {
    let from = cornerWeights(edge);
    let to = cornerWeights(edge + 1);
    const span = pointAt(search, to) - pointAt(search, from);
    if (inner(tryPoint(search, from).normal, span) >= 0) continue;
    if (inner(tryPoint(search, to).normal, span) <= 0) continue;
    for (let turn = 0; turn < BISECTIONS; turn++) {
      const middle = between(from, to, 0.5);
      if (inner(tryPoint(search, middle).normal, span) < 0) from = middle;
      else to = middle;
    }
  }
}

function searchBoxCorners(search: FaceSearch, box: Obstacle, middle: Row, reach: f32): void {
  tryPoint(search, nearestWeights(search, search.pose.position));
  for (let corner = 0; corner < 1 << TABLE.dim; corner++) {
    const signs = makeRow(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    const point = search.pose.position + toWorld(search.pose, box.size * signs);
    if (square(point - middle) <= reach * reach) tryPoint(search, nearestWeights(search, point));
  }
}

function searchMesh(search: FaceSearch, mesh: Obstacle, middle: Row, reach: f32, time: f32): void {
  const triangles = scratchAt<usize>(Scratch.features);
  const count = listFeatures(search.index, middle, reach, time, triangles, MOST_TRIANGLES);
  const pose = search.pose;
  for (let entry = 0; entry < count; entry++) {
    const query = askMesh(mesh, pose, middle, Infinity);
    query.triangle = indexAt(triangles, entry);
    measureTriangle(query);
    const a = pose.position + toWorld(pose, query.cornerA);
    const b = pose.position + toWorld(pose, query.cornerB);
    const c = pose.position + toWorld(pose, query.cornerC);
    for (let edge = 0; edge < (TABLE.dim == 3 ? 3 : 1); edge++) {
      const from = edge == 0 ? a : edge == 1 ? b : c;
      const to = edge == 0 ? b : edge == 1 ? c : a;
      const weights = weightsNearSegment(search, from, to);
      const gap = norm(offsetFromSegment(pointAt(search, weights) - from, to - from));
      if (gap >= maximum<f32>(search.best.distance, query.rounding)) continue;
      tryPoint(search, weights);
      // An edge that crosses the face says only that one of its ends has come through.
      if (gap > query.rounding) continue;
      tryPoint(search, nearestWeights(search, from));
      tryPoint(search, nearestWeights(search, to));
    }
  }
}

function descend(search: FaceSearch, weights: Row): void {
  for (let turn = 0; turn < PROJECTIONS; turn++) {
    const trial = tryPoint(search, weights);
    if (!isFinite(trial.distance)) return;
    const deeper = pointAt(search, weights) - times(trial.normal, abs(trial.distance));
    weights = nearestWeights(search, deeper);
  }
}

/** Whether a face can be nearer to the obstacle than its corners are. */
export function canPierce(index: i32): bool {
  const obstacle = obstacleAt(index);
  const isSampled = obstacle.shape == Shape.mesh || obstacle.shape == Shape.grid;
  return obstacle.shape != Shape.plane && (obstacle.side > 0 || isSampled);
}

function touchFace(search: FaceSearch, index: i32, reach: f32, time: f32, out: SurfacePoint): bool {
  const obstacle = obstacleAt(index);
  const shape = obstacle.shape;
  if (!canPierce(index)) return false;
  const pose = poseAt(obstacle, time);
  const center = search.isSegment ? makeRow(0.5, 0.5, 0) : times(makeRow(1, 1, 1), 1 / <f32>3);
  const middle = pointAt(search, center);
  const size = sqrt<f32>(
    max(square(search.a - middle), max(square(search.b - middle), square(search.c - middle))),
  );
  search.index = index;
  search.pose = pose;
  search.reach = size + maximum<f32>(reach, 0);
  search.best = out;
  out.distance = reach;
  if (!(tryPoint(search, center).distance - size < reach)) return false;

  if (shape == Shape.sphere) {
    tryPoint(search, nearestWeights(search, pose.position));
  } else if (shape == Shape.capsule) {
    tryPoint(search, weightsNearSegment(search, pose.position, pose.position + pose.direction));
  } else if (shape == Shape.mesh) {
    for (let corner = 0; corner < (search.isSegment ? 2 : 3); corner++)
      tryPoint(search, cornerWeights(corner));
    searchMesh(search, obstacle, middle, search.reach, time);
  } else {
    searchEdges(search);
    if (shape == Shape.box) searchBoxCorners(search, obstacle, middle, search.reach);
    else descend(search, center);
  }
  return out.distance < reach;
}

/**
 * Whether a triangle is within reach of an obstacle, and where. It is false for planes and
 * containers, which are always nearest to a corner.
 */
export function touchTriangle(
  index: i32,
  a: Row,
  b: Row,
  c: Row,
  reach: f32,
  time: f32,
  out: SurfacePoint,
): bool {
  const search = searchRecord();
  search.a = a;
  search.b = b;
  search.c = c;
  search.isSegment = false;
  return touchFace(search, index, reach, time, out);
}

export function touchSegment(
  index: i32,
  a: Row,
  b: Row,
  reach: f32,
  time: f32,
  out: SurfacePoint,
): bool {
  const search = searchRecord();
  search.a = a;
  search.b = search.c = b;
  search.isSegment = true;
  return touchFace(search, index, reach, time, out);
}
