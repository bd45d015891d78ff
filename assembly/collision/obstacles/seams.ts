// Seams: the edges and faces of one piece of a surface that another piece hides. They are found
// from the geometry at each query, so meshes need no adjacency, and boxes may be joined in any way.
import { absolute } from '../../core/lanes/lanes';
import { inner, norm, Row, times } from '../../core/lanes/rows';
import { findTriangles, meshHitAt } from './mesh';
import { poseAt, toLocal } from './motion';
import { askMesh, featureCount, measurePosed } from './point';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { SurfacePoint } from './surface';
import { isSolidBox, Obstacle, obstacleAt, TABLE } from './table';
import { findNeighbours, neighbourAt } from './tree';

/** Normals with a greater dot product are one direction: they differ by under 0.1°. */
export const PARALLEL: f32 = 0.999999;
/** A step of this share of the distance is no step, and a rise at this share of the speed none. */
const FLUSH: f32 = 1e-5;
/** Of the triangles that meet at a point, no more are asked. */
const MOST_WITNESSES = 64;

/** Whether one obstacle stops all that the other would, so that it may stand in for it. */
@inline export function canCover(cover: Obstacle, covered: Obstacle): bool {
  const stopsAll = (covered.group & ~cover.group) == 0 && (covered.mask & ~cover.mask) == 0;
  return stopsAll && !cover.isSensor && !covered.isSensor;
}

/** How far the top of a solid box stands above another contact's tangent plane. */
function heightOfBox(box: Obstacle, cover: SurfacePoint, point: Row, time: f32): f32 {
  const pose = poseAt(box, time, Scratch.otherPose);
  const half = inner(box.size, absolute<Row>(toLocal(pose, cover.normal)));
  return inner(pose.position - point, cover.normal) + cover.distance + half;
}

@inline function slackOf(cover: SurfacePoint, contact: SurfacePoint): f32 {
  return cover.rounding + contact.rounding + FLUSH * abs(contact.distance);
}

/** Whether a contact on an edge lies on or under the tangent plane of `cover`, and is no nearer. */
@inline export function liesUnder(cover: SurfacePoint, contact: SurfacePoint): bool {
  const slack = slackOf(cover, contact);
  const rise = cover.distance - contact.distance * inner(cover.normal, contact.normal);
  return !((cover.distance > contact.distance + slack) | (rise > slack));
}

/**
 * Whether a point that is held out of `cover` has no need of `contact`. Of two contacts that are
 * the same, each hides the other.
 */
export function hides(cover: SurfacePoint, contact: SurfacePoint, point: Row, time: f32): bool {
  const obstacle = obstacleAt(contact.obstacle);
  const slack = slackOf(cover, contact);
  if (cover.distance > contact.distance + slack) return false;
  if (contact.isEdge) {
    if (!liesUnder(cover, contact)) return false;
  } else if (inner(cover.normal, contact.normal) > PARALLEL) {
    if (cover.isEdge || contact.distance > cover.distance + slack) return false;
  } else {
    // A point that has sunk into one box is level with the side of the next.
    const isBeside = cover.distance <= slack && contact.distance >= -slack && isSolidBox(obstacle);
    if (!isBeside || cover.isEdge || heightOfBox(obstacle, cover, point, time) > slack)
      return false;
  }
  if (cover.obstacle == contact.obstacle) return true;
  // What is level now, but rising, will be felt.
  const relative = contact.velocity - cover.velocity;
  const isRising =
    obstacle.isMoving || obstacleAt(cover.obstacle).isMoving
      ? inner(relative, cover.normal) * TABLE.dt > slack + FLUSH * norm(relative) * TABLE.dt
      : false;
  return !isRising && canCover(obstacleAt(cover.obstacle), obstacle);
}

/** A piece that comes this near to a contact's point reaches it. */
@inline function marginOf(contact: SurfacePoint): f32 {
  return <f32>2 * contact.rounding + FLUSH * abs(contact.distance);
}

/** Whether a feature hides the contact, and is more than the same contact again. */
function isHiddenBy(index: i32, feature: i32, contact: SurfacePoint, point: Row, time: f32): bool {
  if (index == contact.obstacle && feature == contact.feature) return false;
  const witness = scratchAt<SurfacePoint>(Scratch.witness);
  measurePosed(index, poseAt(obstacleAt(index), time), feature, point, true, witness);
  if (!hides(witness, contact, point, time)) return false;
  if (contact.isEdge && !witness.isEdge) return true;
  // The witness reaches the contact's point, so if its nearest point is another, that is nearer.
  const apart = times(witness.normal, witness.distance) - times(contact.normal, contact.distance);
  return norm(apart) > <f32>2 * marginOf(contact);
}

/**
 * Whether a contact that has been measured lies on a seam. Only pieces that reach it can hide it.
 */
export function liesOnSeam(contact: SurfacePoint, point: Row, time: f32): bool {
  const isJoinable = TABLE.hasJoins && isSolidBox(obstacleAt(contact.obstacle));
  if (!contact.isEdge && !isJoinable) return false;
  const onSurface = point - times(contact.normal, contact.distance);
  const margin = marginOf(contact);
  const triangles = scratchAt<usize>(Scratch.witnesses);
  for (let place = 0, count = findNeighbours(onSurface, margin); place < count; place++) {
    const index = neighbourAt(place);
    const neighbour = obstacleAt(index);
    const isMesh = neighbour.shape == Shape.mesh;
    let features = featureCount(neighbour);
    if (isMesh) {
      const query = askMesh(neighbour, poseAt(neighbour, time), onSurface, margin);
      features = min(findTriangles(query), MOST_WITNESSES);
      for (let hit = 0; hit < features; hit++)
        store<i32>(triangles + 4 * hit, meshHitAt(hit).triangle);
    }
    for (let entry = 0; entry < features; entry++) {
      const feature = isMesh ? load<i32>(triangles + 4 * entry) : entry;
      if (isHiddenBy(index, feature, contact, point, time)) return true;
    }
  }
  return false;
}

/** Whether the contact that was last measured is the face of a triangle, seen from behind. */
@inline export function isBackOfTriangle(contact: SurfacePoint): bool {
  const obstacle = obstacleAt(contact.obstacle);
  return obstacle.shape == Shape.mesh && !contact.isEdge && meshHitAt(0).isBehind;
}
