// All the contacts of one point, with seams left out. Each is a half space to hold the point out
// of, so corners, wedges and creases hold.
import { lesser } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { inner, norm, Row, times } from '../../core/lanes/rows';
import { findExit, isJoinable, measureLeg } from './exits';
import { findTriangles, isEnclosed, meshHitAt } from './mesh';
import { poseAt } from './motion';
import { answerWithHit, askMesh, featureCount, measureMesh, measurePosed } from './point';
import { Scratch, scratchAt } from './scratch';
import { hides, liesUnder } from './seams';
import { Shape } from './shape';
import { copySurfacePoint, SURFACE_POINT_BYTES, SurfacePoint } from './surface';
import { obstacleAt } from './table';

export const MOST_CONTACTS = 16;
/** Before seams are taken out. */
const MOST_CANDIDATES = 60;

/** One of the contacts that this thread last found. */
@inline export function contactAt(place: i32): SurfacePoint {
  return changetype<SurfacePoint>(
    scratchAt<usize>(Scratch.contacts) + <usize>place * SURFACE_POINT_BYTES,
  );
}

/**
 * Of two contacts that hide each other, the one that stays: a face, else the nearer, else the
 * first.
 */
@inline function outranks(a: SurfacePoint, b: SurfacePoint): bool {
  if (a.isEdge != b.isEdge) return b.isEdge;
  if (a.distance != b.distance) return a.distance < b.distance;
  return changetype<usize>(a) < changetype<usize>(b);
}

/**
 * Hidden contacts hide others too: each inner edge of a mesh has only its own neighbours to tell on
 * it.
 */
@inline function isHiddenAmong(contact: SurfacePoint, count: i32, point: Row, time: f32): bool {
  for (let place = 0; place < count; place++) {
    const cover = contactAt(place);
    // Most pairs are ruled out without a call. Only a face hides a face.
    const mayHide = contact.isEdge ? liesUnder(cover, contact) : !cover.isEdge;
    if (!mayHide || cover == contact) continue;
    const isSameObstacle = cover.obstacle == contact.obstacle;
    if (!(contact.isEdge && isSameObstacle) && !hides(cover, contact, point, time)) continue;
    if (outranks(cover, contact) || !hides(contact, cover, point, time)) return true;
  }
  return false;
}

@inline function nearestAmong(count: i32): SurfacePoint {
  let nearest = 0;
  let least = contactAt(0).distance;
  for (let place = 1; place < count; place++) {
    const distance = contactAt(place).distance;
    nearest = select(place, nearest, distance < least);
    least = lesser(least, distance);
  }
  return contactAt(nearest);
}

/** A short cut: most of the edges that a mesh offers are hidden by its nearest face. */
@inline function isSeamBeside(face: SurfacePoint, contact: SurfacePoint): bool {
  const isOutranked = contact.isEdge && !face.isEdge && face.obstacle == contact.obstacle;
  return isOutranked && liesUnder(face, contact);
}

function hideFarthest(count: i32): void {
  let farthest = -1;
  for (let place = 0; place < count; place++) {
    const contact = contactAt(place);
    if (!contact.isHidden && (farthest < 0 || contact.distance >= contactAt(farthest).distance))
      farthest = place;
  }
  contactAt(farthest).isHidden = true;
}

/** Takes out the seams, and then the farthest until `most` are left. Returns how many are. */
function sift(count: i32, most: i32, point: Row, time: f32): i32 {
  const nearest = nearestAmong(count);
  let left = 0;
  for (let place = 0; place < count; place++) {
    const contact = contactAt(place);
    contact.isHidden = isSeamBeside(nearest, contact) || isHiddenAmong(contact, count, point, time);
    if (!contact.isHidden) left++;
  }
  for (; left > most; left--) hideFarthest(count);
  left = 0;
  for (let place = 0; place < count; place++) {
    if (contactAt(place).isHidden) continue;
    if (left < place) copySurfacePoint(contactAt(left), contactAt(place));
    left++;
  }
  return left;
}

/**
 * Keeps the candidate that has just been written after the others, and returns their new number.
 */
@inline function admit(count: i32, point: Row, time: f32): i32 {
  return count + 1 < MOST_CANDIDATES ? count + 1 : sift(count + 1, MOST_CONTACTS, point, time);
}

/**
 * For a point in or on a mesh, whose way out is the next candidate: keeps that, and adds the faces
 * that it will meet once it is out. From where it is, it would also see those that are buried.
 */
function addFacesBeyond(index: i32, count: i32, point: Row, reach: f32, time: f32): i32 {
  const obstacle = obstacleAt(index);
  const pose = poseAt(obstacle, time);
  const exit = contactAt(count);
  const triangle = exit.feature;
  const outside = point + times(exit.normal, <f32>4 * exit.rounding - exit.distance);
  // The way out is never a seam.
  exit.isEdge = false;
  if (exit.distance < reach) count = admit(count, point, time);
  const hits = findTriangles(
    askMesh(obstacle, pose, outside, max<f32>(reach, 0) + norm(outside - point)),
  );
  for (let place = 0; place < hits; place++) {
    const hit = meshHitAt(place);
    if (hit.isBehind || hit.isEdge || hit.triangle == triangle) continue;
    const contact = contactAt(count);
    answerWithHit(index, pose, outside, hit, false, contact);
    contact.distance += inner(point - outside, contact.normal);
    if (contact.distance < reach) count = admit(count, point, time);
  }
  return count;
}

function addMesh(index: i32, count: i32, point: Row, reach: f32, depth: f32, time: f32): i32 {
  const obstacle = obstacleAt(index);
  const pose = poseAt(obstacle, time);
  const query = askMesh(obstacle, pose, point, max<f32>(reach, 0));
  let hits = findTriangles(query);
  let mayBeInside = query.enclosure != 0 ? isEnclosed(query) : hits == 0 && depth > reach;
  for (let place = 0; place < hits && !mayBeInside && !query.isTwoSided; place++)
    mayBeInside = meshHitAt(place).isBehind || meshHitAt(place).distance <= query.rounding;
  if (mayBeInside && !query.isTwoSided) {
    const nearest = contactAt(count);
    measureMesh(index, pose, point, max(reach, depth), nearest);
    if (nearest.distance <= nearest.rounding)
      return addFacesBeyond(index, count, point, reach, time);
    if (hits > 0) hits = findTriangles(askMesh(obstacle, pose, point, max<f32>(reach, 0)));
  }
  for (let place = 0; place < hits; place++) {
    const hit = meshHitAt(place);
    // From behind, only the rim of an open mesh can be touched.
    if ((hit.isBehind && !hit.isEdge) || !(hit.distance < reach)) continue;
    answerWithHit(index, pose, point, hit, false, contactAt(count));
    count = admit(count, point, time);
  }
  return count;
}

function addExit(index: i32, count: i32, point: Row, reach: f32, time: f32): i32 {
  const legs = findExit(index, point, time);
  // With no way out, the nearest face will do.
  if (legs == 0) return admit(count, point, time);
  for (let leg = 0; leg < legs; leg++) {
    measureLeg(leg, contactAt(count));
    if (contactAt(count).distance < reach) count = admit(count, point, time);
  }
  return count;
}

/**
 * Finds the contacts that are nearer than `reach` among the listed obstacles, and counts them.
 * `depth` is how far behind a face of an open mesh the point may have got.
 */
export function findContacts(
  list: usize,
  listed: i32,
  point: Row,
  reach: f32,
  depth: f32,
  time: f32,
): i32 {
  let count = 0;
  for (let entry = 0; entry < listed; entry++) {
    const index = indexAt(list, entry);
    const obstacle = obstacleAt(index);
    if (obstacle.shape == Shape.mesh) {
      count = addMesh(index, count, point, reach, depth, time);
      continue;
    }
    const pose = poseAt(obstacle, time);
    for (let feature = 0, features = featureCount(obstacle); feature < features; feature++) {
      const contact = contactAt(count);
      measurePosed(index, pose, feature, point, false, contact);
      if (!(contact.distance < reach)) continue;
      const mayBeCovered = contact.distance <= 0 && isJoinable(obstacle);
      count = mayBeCovered ? addExit(index, count, point, reach, time) : admit(count, point, time);
    }
  }
  return count > 1 ? sift(count, MOST_CONTACTS, point, time) : count;
}
