// One point against one obstacle. Nothing here knows of the obstacle's neighbours.
import { absolute, maximum, NO_DIRECTION } from '../../core/lanes/lanes';
import { greatestAxis } from '../../core/lanes/quads';
import { inner, makeRow, norm, over, Row, rowOf, times, zeroRow } from '../../core/lanes/rows';
import { closestOnSegment } from '../../geometry/primitives/closest';
import {
  findNearestTriangle,
  findTriangles,
  measureTriangle,
  MeshHeader,
  MeshHit,
  meshHitAt,
  MeshQuery,
  meshQuery,
} from './mesh';
import { poseAt, surfaceVelocity, toLocal, toWorld } from './motion';
import { sampleGrid } from './samples';
import { Shape } from './shape';
import { roundingAt, SurfacePoint } from './surface';
import { isHollowBox, Obstacle, obstacleAt, Pose, TABLE } from './table';

/** Nearer than this to a capsule's axis, rounding may leave an offset that lies along the axis. */
@inline export function coreOf(span: Row): f32 {
  return NO_DIRECTION + norm(span) * 1e-6;
}

/** A sphere is a capsule with no length. */
@inline function measureRound(
  obstacle: Obstacle,
  pose: Pose,
  offset: Row,
  out: SurfacePoint,
): void {
  const isCapsule = obstacle.shape == Shape.capsule;
  let core = NO_DIRECTION;
  if (isCapsule) {
    const share = closestOnSegment(offset, pose.direction);
    offset -= times(pose.direction, share);
    core = coreOf(pose.direction);
    out.isEdge = obstacle.side > 0 && (share == 0 || share == 1);
  }
  const length = norm(offset);
  const inverse = length < core ? <f32>0 : <f32>1 / length;
  out.distance = length - obstacle.radius;
  out.normal = length < core ? obstacle.wayOut : times(offset, inverse);
  if (!isCapsule) out.curvature = obstacle.side * inverse;
}

/** A box's faces are numbered −x, +x, −y and so on. This is one's normal, out of the box. */
@inline export function faceNormal(pose: Pose, face: i32): Row {
  const axis = rowOf(pose, offsetof<Pose>('axisX') + <usize>(face >> 1) * sizeof<Row>());
  return face & 1 ? axis : -axis;
}

/** From a box's centre to one of its faces. */
@inline export function faceOffset(box: Obstacle, face: i32): f32 {
  return load<f32>(changetype<usize>(box) + <usize>(face >> 1) * 4, offsetof<Obstacle>('size'));
}

/** The face that a point is farthest past: of equals, the first axis and its positive side. */
export function nearestFace(box: Obstacle, local: Row): i32 {
  const past = absolute<Row>(local) - box.size - TABLE.lacking;
  if (past.y <= past.x && past.z <= past.x) return local.x < 0 ? 0 : 1;
  if (past.z <= past.y) return local.y < 0 ? 2 : 3;
  return local.z < 0 ? 4 : 5;
}

function measureSolidBox(box: Obstacle, pose: Pose, offset: Row, out: SurfacePoint): void {
  const local = toLocal(pose, offset);
  const past = absolute<Row>(local) - box.size - TABLE.lacking;
  const outside = maximum<Row>(past, zeroRow());
  const farthest = greatestAxis(past);
  const length = norm(outside);
  out.isEdge = outside.x + outside.y + outside.z > farthest && length >= NO_DIRECTION;
  if (out.isEdge) {
    const signs = makeRow(local.x < 0 ? -1 : 1, local.y < 0 ? -1 : 1, local.z < 0 ? -1 : 1);
    out.distance = length;
    out.normal = toWorld(pose, over(outside * signs, length));
  } else {
    out.distance = farthest;
    out.normal = faceNormal(pose, nearestFace(box, local));
  }
}

/** Where the values are level, they show no surface and no way out. */
function measureGrid(grid: Obstacle, offset: Row, out: SurfacePoint): void {
  const sample = sampleGrid(grid, offset, true);
  const slope = norm(sample);
  const hasSlope = slope > NO_DIRECTION;
  out.distance = hasSlope ? sample.w : grid.side * Infinity;
  out.normal = hasSlope ? over(makeRow(sample.x, sample.y, sample.z), slope) : grid.wayOut;
}

/** Starts an answer. */
@inline export function openAnswer(
  index: i32,
  pose: Pose,
  feature: i32,
  point: Row,
  out: SurfacePoint,
): void {
  out.obstacle = index;
  out.feature = feature;
  out.curvature = 0;
  out.rounding = roundingAt(point, pose.position);
  out.isEdge = false;
  out.isHidden = false;
}

/** Ends an answer whose distance and normal are known. */
@inline export function closeAnswer(pose: Pose, point: Row, out: SurfacePoint): void {
  const obstacle = obstacleAt(out.obstacle);
  const isStill = !(obstacle.isMoving || obstacle.hasConveyor) || !isFinite(out.distance);
  out.velocity = isStill
    ? zeroRow()
    : surfaceVelocity(obstacle, pose, point - times(out.normal, out.distance), out.normal);
}

export function askMesh(obstacle: Obstacle, pose: Pose, point: Row, reach: f32): MeshQuery {
  const query = meshQuery();
  const mesh = changetype<MeshHeader>(obstacle.data);
  query.mesh = mesh;
  query.point = toLocal(pose, point - pose.position);
  query.side = obstacle.side * mesh.facing;
  query.isTwoSided = mesh.enclosure <= 0 && !obstacle.isOneWay && !TABLE.isPenalty;
  // Faces that look inward bound a solid too, if `inside` has turned them round.
  const hasWinding = !query.isTwoSided && (mesh.enclosure > 0 || obstacle.side < 0);
  query.enclosure = hasWinding ? mesh.enclosure * obstacle.side : 0;
  query.reach = reach;
  query.rounding = roundingAt(point, pose.position);
  return query;
}

@inline export function answerWithHit(
  index: i32,
  pose: Pose,
  point: Row,
  hit: MeshHit,
  isInside: bool,
  out: SurfacePoint,
): void {
  const normal = toWorld(pose, hit.normal);
  openAnswer(index, pose, hit.triangle, point, out);
  out.distance = isInside ? -hit.distance : hit.distance;
  out.normal = isInside ? -normal : normal;
  out.isEdge = hit.isEdge;
  closeAnswer(pose, point, out);
}

/** With `isTwoSided`, a triangle is a thin plate, with no solid behind it. */
export function measurePosed(
  index: i32,
  pose: Pose,
  feature: i32,
  point: Row,
  isTwoSided: bool,
  out: SurfacePoint,
): void {
  const obstacle = obstacleAt(index);
  const shape = obstacle.shape;
  if (shape == Shape.mesh) {
    const query = askMesh(obstacle, pose, point, Infinity);
    query.triangle = feature;
    measureTriangle(query);
    const hit = meshHitAt(0);
    const isInside = !isTwoSided && !hit.isEdge && hit.isBehind;
    answerWithHit(index, pose, point, hit, isInside, out);
    return;
  }
  const offset = point - pose.position;
  openAnswer(index, pose, feature, point, out);
  if (shape == Shape.plane) {
    out.distance = inner(offset, pose.direction);
    out.normal = pose.direction;
  } else if (isHollowBox(obstacle)) {
    out.normal = faceNormal(pose, feature);
    out.distance = inner(offset, out.normal) - faceOffset(obstacle, feature);
  } else if (shape == Shape.box) {
    measureSolidBox(obstacle, pose, offset, out);
  } else if (shape == Shape.grid) {
    measureGrid(obstacle, offset, out);
  } else {
    measureRound(obstacle, pose, offset, out);
  }
  if (obstacle.side < 0) {
    out.distance = -out.distance;
    out.normal = -out.normal;
  }
  closeAnswer(pose, point, out);
}

/** Follows one contact as things move. */
export function measureFeature(
  index: i32,
  feature: i32,
  point: Row,
  time: f32,
  out: SurfacePoint,
): void {
  measurePosed(index, poseAt(obstacleAt(index), time), feature, point, false, out);
}

/** A mesh that is farther than `reach` is at distance Infinity. */
export function measureMesh(
  index: i32,
  pose: Pose,
  point: Row,
  reach: f32,
  out: SurfacePoint,
): void {
  const obstacle = obstacleAt(index);
  const query = askMesh(obstacle, pose, point, reach);
  if (findNearestTriangle(query)) {
    const hit = meshHitAt(0);
    answerWithHit(index, pose, point, hit, hit.isBehind, out);
  } else {
    openAnswer(index, pose, 0, point, out);
    out.distance = Infinity;
    out.normal = obstacle.wayOut;
    out.velocity = zeroRow();
  }
}

/** The nearest feature. A mesh is searched as far as `depth`, unless it encloses the point. */
export function measureNearest(
  index: i32,
  point: Row,
  depth: f32,
  time: f32,
  out: SurfacePoint,
): void {
  const obstacle = obstacleAt(index);
  const pose = poseAt(obstacle, time);
  if (obstacle.shape == Shape.mesh) {
    measureMesh(index, pose, point, depth, out);
    return;
  }
  const wall = isHollowBox(obstacle)
    ? nearestFace(obstacle, toLocal(pose, point - pose.position))
    : 0;
  measurePosed(index, pose, wall, point, false, out);
}

/** How many features an obstacle has, unless it is a mesh. */
@inline export function featureCount(obstacle: Obstacle): i32 {
  return isHollowBox(obstacle) ? 2 * TABLE.dim : 1;
}

/**
 * Lists the features that may be within reach of a point, hidden ones too, and counts them. Of a
 * mesh's, it keeps the `room` nearest. `room` is at least 6.
 */
export function listFeatures(
  index: i32,
  point: Row,
  reach: f32,
  time: f32,
  list: usize,
  room: i32,
): i32 {
  const obstacle = obstacleAt(index);
  const pose = poseAt(obstacle, time);
  if (obstacle.shape == Shape.mesh) {
    const found = findTriangles(askMesh(obstacle, pose, point, reach));
    if (found > room) moveNearestFirst(found, room);
    const count = min(found, room);
    for (let place = 0; place < count; place++)
      store<i32>(list + 4 * place, meshHitAt(place).triangle);
    return count;
  }
  if (!isHollowBox(obstacle)) {
    store<i32>(list, 0);
    return 1;
  }
  let count = 0;
  for (let wall = 0; wall < featureCount(obstacle); wall++) {
    const gap = faceOffset(obstacle, wall) - inner(point - pose.position, faceNormal(pose, wall));
    if (gap < reach) store<i32>(list + 4 * count++, wall);
  }
  return count;
}

/** Puts the triangles of the nearest hits in the first places. The rest of a hit is left behind. */
function moveNearestFirst(count: i32, places: i32): void {
  for (let place = 0; place < places; place++) {
    const hit = meshHitAt(place);
    let nearest = hit;
    for (let other = place + 1; other < count; other++)
      if (meshHitAt(other).distance < nearest.distance) nearest = meshHitAt(other);
    const triangle = nearest.triangle;
    nearest.triangle = hit.triangle;
    nearest.distance = hit.distance;
    hit.triangle = triangle;
  }
}

/**
 * Whether the surface is the same plane wherever a point goes along it, as the obstacle travels.
 */
@inline export function staysFlat(found: SurfacePoint): bool {
  const obstacle = obstacleAt(found.obstacle);
  const shape = obstacle.shape;
  const hasFaces = shape == Shape.plane || shape == Shape.box || shape == Shape.mesh;
  return hasFaces && !found.isEdge && !obstacle.isTurning && obstacle.inverseMass == 0;
}
