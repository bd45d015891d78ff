// Turns the points of edges and faces that are nearest to an obstacle into contacts.
import { relativeVelocity } from '../../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../../collision/contacts/sides';
import { surfaceVelocity } from '../../../../collision/obstacles/motion';
import { measureNearest } from '../../../../collision/obstacles/point';
import { ridgeRadiusOf } from '../../../../collision/obstacles/ridges';
import { SurfacePoint } from '../../../../collision/obstacles/surface';
import { obstacleAt, Pose } from '../../../../collision/obstacles/table';
import { greater, lesser, NO_DIRECTION } from '../../../../core/lanes/lanes';
import { floatAt } from '../../../../core/lanes/lists';
import { greatestAxis } from '../../../../core/lanes/quads';
import { inner, makeRow, norm, over, Row, times, zeroRow } from '../../../../core/lanes/rows';
import { pointOfTriangle } from '../../../../geometry/primitives/closest';
import { Particle } from '../../particles';
import { Network, NetworkPart } from '../../records';
import { MESH_SKIN } from '../corners';
import { faceTouchAt, MOST_FACE_TOUCHES, pressFaces } from '../faces';
import { firstPlaceOf, openTouch } from '../press';
import { ContactScratch, scratchFor } from '../scratch';
import { FaceSide, ParticleSide } from '../sides';
import { NetworkEdge, watchAt } from './records';

/** The search round one particle, for one obstacle. */
@unmanaged export class Visit {
  /** Where the particle began the substep. */
  point: Row;
  /** The obstacle's own velocity there. */
  carried: Row;
  /** The same for the corners of the face that was last loaded. */
  a: Row;
  b: Row;
  c: Row;
  part: NetworkPart;
  slot: i32;
  obstacle: i32;
  pose: Pose;
  /** An edge is looked at if it would end the substep this near to the surface round a ridge. */
  doubt: f32;
  /** No edge and obstacle close by more than this in the substep. */
  travel: f32;
  /** The root of the particle's bulge. */
  size: f32;
  /** The least gap so far. */
  gap: f32;
  /** The contacts that are listed, and how deep any would have ended the substep. */
  touchCount: i32;
  deepest: f32;
  /** Whether that is so deep that the edges round it must be looked at again. */
  wasHard: bool;
}

/** A point with a lesser weight on all other corners is a corner, which has its own contact. */
const LEAST_WEIGHT: f32 = 0.001;
/** An edge that is thicker than its end tapers over this share, or meeting it would be a jolt. */
const TAPER: f32 = 0.25;
/** An edge's point belongs to its nearer end. Both take one that rounding may have misjudged. */
export const OWN_SHARE: f32 = 0.501;
/** Beside a pin, the free corners would be levered far away. */
const LEAST_GIVE: f32 = 0.04;
/** These are shares of the root of a particle's bulge. */
export const SLOP: f32 = 0.01;
const HARD: f32 = 0.05;

@inline function sideAt(network: Network, slot: i32): ParticleSide {
  return changetype<ParticleSide>(network.particleAt(slot));
}

/** No contact could free an edge from an obstacle that its pin is in. */
function isPinnedWithin(visit: Visit, corner: Particle, radius: f32): bool {
  if (corner.inverseMass > 0) return false;
  const found = scratchFor<SurfacePoint>(ContactScratch.found);
  measureNearest(
    visit.obstacle,
    firstPlaceOf(visit.part, corner),
    radius,
    visit.part.contactTime,
    found,
  );
  return found.distance < radius / 2;
}

export function pressListed(visit: Visit): void {
  pressFaces(visit.part, visit.touchCount, visit.travel + visit.deepest * 2);
  visit.touchCount = 0;
}

/**
 * Lists the contact of a face's `point` with the surface that has been `found` from there, if it
 * closes.
 */
function listTouch(
  visit: Visit,
  face: FaceSide,
  found: SurfacePoint,
  point: Row,
  radius: f32,
): void {
  const part = visit.part;
  const touch = faceTouchAt(visit.touchCount);
  const friction = inner(face.weights, makeRow(face.a.friction, face.b.friction, face.c.friction));
  openTouch(part, touch, found, point, radius, friction);
  touch.slop = SLOP * visit.size;
  const velocity = relativeVelocity<FaceSide, ObstacleSide>(touch, face, OBSTACLE);
  const depth = -touch.gap - lesser(0, inner(velocity, touch.normal)) * part.h;
  if (depth <= -touch.slop) return;
  if (face.inverseMassAlong(touch, touch.normal) <= LEAST_GIVE * greatestAxis(face.inverseMasses))
    return;
  if (
    isPinnedWithin(visit, face.a, radius) ||
    isPinnedWithin(visit, face.b, radius) ||
    isPinnedWithin(visit, face.c, radius)
  )
    return;
  touch.face.weights = face.weights;
  touch.face.a = face.a;
  touch.face.b = face.b;
  touch.face.c = face.c;
  part.network.markTouched(visit.slot);
  watchAt(part.network, visit.slot).hasTouched = true;
  visit.deepest = greater(visit.deepest, depth);
  if (depth > HARD * visit.size) visit.wasHard = true;
  if (++visit.touchCount == MOST_FACE_TOUCHES) pressListed(visit);
}

/** A face's `point` is the nearest to a ridge, from which it is `offset`. */
function meetRidge(visit: Visit, face: FaceSide, point: Row, offset: Row, radius: f32): void {
  const obstacle = obstacleAt(visit.obstacle);
  const found = scratchFor<SurfacePoint>(ContactScratch.found);
  const distance = norm(offset);
  if (obstacle.isPlain && ridgeRadiusOf(obstacle) > 0 && distance > NO_DIRECTION) {
    const normal = over(offset, distance);
    found.normal = normal;
    found.distance = distance - obstacle.radius;
    found.obstacle = visit.obstacle;
    found.curvature = 0;
    found.velocity = surfaceVelocity(
      obstacle,
      visit.pose,
      point - times(normal, found.distance),
      normal,
    );
  } else {
    // The ridge may be a seam, or buried, or the point may be in the solid. The obstacle knows.
    measureNearest(visit.obstacle, point, 2 * distance + radius, visit.part.contactTime, found);
    radius = greater(radius, MESH_SKIN * found.rounding);
  }
  visit.gap = lesser(visit.gap, found.distance - radius);
  if (found.distance - radius < visit.travel) listTouch(visit, face, found, point, radius);
}

@inline function faceOf(network: Network, a: i32, b: i32, c: i32, weights: Row): FaceSide {
  const face = scratchFor<FaceSide>(ContactScratch.face);
  face.weights = weights;
  face.a = sideAt(network, a);
  face.b = sideAt(network, b);
  face.c = sideAt(network, c);
  return face;
}

/** Meets an edge's point, `share` of the way from the particle. `offset` is from the ridge. */
@inline export function meetEdge(
  visit: Visit,
  edge: NetworkEdge,
  span: Row,
  share: f32,
  offset: Row,
): void {
  if (share < LEAST_WEIGHT || share > OWN_SHARE) return;
  const weights = makeRow(<f32>1 - share, share, 0);
  const face = faceOf(visit.part.network, visit.slot, edge.other, edge.other, weights);
  const radius = lesser(edge.radius, face.a.radius + (edge.radius * share) / TAPER);
  meetRidge(visit, face, visit.point + times(span, share), offset, radius);
}

/** Loads a triangle as a face, and returns its radius. */
export function loadFace(visit: Visit, triangle: i32): f32 {
  const part = visit.part;
  const network = part.network;
  const a = network.cornerOf(triangle, 0);
  const b = network.cornerOf(triangle, 1);
  const c = network.cornerOf(triangle, 2);
  const face = faceOf(network, a, b, c, zeroRow());
  visit.a = firstPlaceOf(part, face.a);
  visit.b = firstPlaceOf(part, face.b);
  visit.c = firstPlaceOf(part, face.c);
  const radii = network.edgeRadii;
  return lesser(floatAt(radii, a), lesser(floatAt(radii, b), floatAt(radii, c)));
}

/** Meets a point of the face that was last loaded, unless it is on an edge. */
@inline export function meetFace(visit: Visit, weights: Row, onRidge: Row, radius: f32): void {
  if (greatestAxis(-weights) >= -LEAST_WEIGHT) return;
  const face = scratchFor<FaceSide>(ContactScratch.face);
  const point = pointOfTriangle(weights, visit.a, visit.b, visit.c);
  face.weights = weights;
  meetRidge(visit, face, point, point - onRidge, radius);
}
