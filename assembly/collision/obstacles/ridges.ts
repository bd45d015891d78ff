// The parts of an obstacle that can reach into a face between its vertices: the edges of a box or a
// mesh, and the axis of a capsule, with their ends. A sphere, and a corner in 2D, has no length.
import { indexAt } from '../../core/lanes/lists';
import { makeRow, Row, square, times } from '../../core/lanes/rows';
import { offsetFromSegment } from '../../geometry/primitives/closest';
import { measureTriangle } from './mesh';
import { poseAt, toWorld } from './motion';
import { askMesh, faceNormal, faceOffset, listFeatures } from './point';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';

/** The obstacle's surface is its `radius` away from this segment. */
@unmanaged export class Ridge {
  start: Row;
  end: Row;
  /** Each end has a number of its own among the obstacle's: this, and the next. */
  feature: i32;
}

export const RIDGE_BYTES: usize = 48;
/** Of a mesh's triangles, the nearest so many are asked. */
const MOST_TRIANGLES = 128;
export const MOST_RIDGES = 3 * MOST_TRIANGLES;

/** Keeps a ridge that comes within `reach` of `center`. Returns the list's new end. */
@inline function addRidge(
  list: usize,
  start: Row,
  end: Row,
  number: i32,
  center: Row,
  reach: f32,
): usize {
  const ridge = changetype<Ridge>(list);
  ridge.start = start;
  ridge.end = end;
  ridge.feature = 2 * number;
  const isNear = square(offsetFromSegment(center - start, end - start)) <= reach * reach;
  return isNear ? list + RIDGE_BYTES : list;
}

function addBoxRidges(list: usize, box: Obstacle, pose: Pose, center: Row, reach: f32): usize {
  for (let corner = 0; corner < 1 << TABLE.dim; corner++) {
    const signs = makeRow(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    const start = pose.position + toWorld(pose, box.size * signs);
    if (TABLE.dim == 2) {
      list = addRidge(list, start, start, corner, center, reach);
      continue;
    }
    for (let axis = 0; axis < 3; axis++) {
      if (corner & (1 << axis)) continue;
      const span = times(faceNormal(pose, 2 * axis + 1), 2 * faceOffset(box, 2 * axis));
      list = addRidge(list, start, start + span, 3 * corner + axis, center, reach);
    }
  }
  return list;
}

function addMeshRidges(list: usize, index: i32, center: Row, reach: f32, time: f32): usize {
  const mesh = obstacleAt(index);
  const triangles = scratchAt<usize>(Scratch.features);
  const count = listFeatures(index, center, reach, time, triangles, MOST_TRIANGLES);
  const pose = poseAt(mesh, time);
  const query = askMesh(mesh, pose, center, Infinity);
  for (let entry = 0; entry < count; entry++) {
    const triangle = indexAt(triangles, entry);
    query.triangle = triangle;
    measureTriangle(query);
    const a = pose.position + toWorld(pose, query.cornerA);
    const b = pose.position + toWorld(pose, query.cornerB);
    const c = pose.position + toWorld(pose, query.cornerC);
    const isFlat = TABLE.dim == 2;
    list = addRidge(list, a, isFlat ? a : b, 3 * triangle, center, reach);
    list = addRidge(list, b, c, 3 * triangle + 1, center, reach);
    if (!isFlat) list = addRidge(list, c, a, 3 * triangle + 2, center, reach);
  }
  return list;
}

/** Whether an obstacle that can pierce a face does so by ridges. A grid has none. */
@inline export function hasRidges(obstacle: Obstacle): bool {
  return obstacle.shape != Shape.grid;
}

/**
 * Lists the ridges whose surface may be within `reach` of a point, seams and creases too, and
 * returns the list's end. It needs room for `MOST_RIDGES`.
 */
export function listRidges(index: i32, center: Row, reach: f32, time: f32, list: usize): usize {
  const obstacle = obstacleAt(index);
  if (obstacle.shape == Shape.mesh) return addMeshRidges(list, index, center, reach, time);
  const pose = poseAt(obstacle, time);
  if (obstacle.shape == Shape.box) return addBoxRidges(list, obstacle, pose, center, reach);
  const end = obstacle.shape == Shape.capsule ? pose.position + pose.direction : pose.position;
  return addRidge(list, pose.position, end, 0, center, reach + obstacle.radius);
}

/** How far the obstacle's surface is from its ridges. */
@inline export function ridgeRadiusOf(obstacle: Obstacle): f32 {
  return obstacle.shape == Shape.sphere || obstacle.shape == Shape.capsule ? obstacle.radius : 0;
}
