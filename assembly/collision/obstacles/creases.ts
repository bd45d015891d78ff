// The faces of a mesh that rise beyond a hollow crease. To a point that slides towards one, the
// nearest part of such a face is its edge, which looks like a seam. So a point with no radius would
// be through the face before `findContacts` told of it.
import { cross, inner, makeRow, norm, over, Row, square, times } from '../../core/lanes/rows';
import { contactAt, MOST_CONTACTS } from './contacts';
import { findTriangles, measureTriangle, MeshHit, meshHitAt, MeshQuery } from './mesh';
import { poseAt, toLocal } from './motion';
import { answerWithHit, askMesh } from './point';
import { PARALLEL } from './seams';
import { SurfacePoint } from './surface';
import { isMesh, obstacleAt } from './table';

/** In roundings: how far above a face its neighbours are looked at from. */
const HOVER: f32 = 4;

/**
 * Makes the hit be that of its triangle's plane. False unless the triangle rises from the plane
 * that the query hovers over, and the way straight to the crease is within `aside` of it.
 */
function takeRisingPlane(query: MeshQuery, hit: MeshHit, up: Row, aside: f32): bool {
  const hover = HOVER * query.rounding;
  const toHit = times(hit.normal, -hit.distance);
  if (inner(toHit, up) > hover) return false;
  query.triangle = hit.triangle;
  measureTriangle(query);
  const a = query.cornerA - query.point;
  const b = query.cornerB - query.point;
  const c = query.cornerC - query.point;
  if (!(max(inner(a, up), max(inner(b, up), inner(c, up))) > hover)) return false;

  const isSegment = square(c - b) == 0;
  const outward = cross(b - a, isSegment ? makeRow(0, 0, 1) : c - a);
  const normal = over(outward, inner(outward, a) < 0 ? norm(outward) : -norm(outward));
  const crease = cross(normal, up);
  if (!(abs(inner(toHit, crease)) < aside * norm(crease))) return false;
  hit.normal = normal;
  hit.distance = -inner(normal, a);
  hit.isEdge = false;
  return true;
}

function isKnown(contact: SurfacePoint, count: i32): bool {
  for (let place = 0; place < count; place++) {
    const other = contactAt(place);
    const isSame = other.obstacle == contact.obstacle && !other.isEdge;
    if (isSame && inner(other.normal, contact.normal) > PARALLEL) return true;
  }
  return false;
}

/**
 * Follows `findContacts`, and adds to its `found` contacts. Returns their new number. A point that
 * will pass a face by more than `aside` gets no contact with it.
 */
export function addCreases(found: i32, point: Row, reach: f32, aside: f32, time: f32): i32 {
  let count = found;
  for (let place = 0; place < found; place++) {
    const base = contactAt(place);
    const obstacle = obstacleAt(base.obstacle);
    if (base.isEdge || !isMesh(obstacle)) continue;
    const pose = poseAt(obstacle, time);
    const foot = point + times(base.normal, HOVER * base.rounding - base.distance);
    const query = askMesh(obstacle, pose, foot, reach);
    const up = toLocal(pose, base.normal);
    // Measuring a triangle overwrites the first hit, which has been read by then.
    for (let each = 0, hits = findTriangles(query); each < hits && count < MOST_CONTACTS; each++) {
      const hit = meshHitAt(each);
      if (!hit.isEdge || hit.isBehind || !takeRisingPlane(query, hit, up, aside)) continue;
      const contact = contactAt(count);
      answerWithHit(base.obstacle, pose, foot, hit, false, contact);
      contact.distance += inner(point - foot, contact.normal);
      if (contact.distance >= min<f32>(base.distance, 0) && !isKnown(contact, count)) count++;
    }
  }
  return count;
}
