// Edges and faces against obstacles, so that a peg or the rim of a table cannot come between
// particles. Only an obstacle's ridges can: a ridge meets an edge, and its end meets a face. They
// are sought round each particle that has an obstacle nearby. An edge may have its ends in two
// tiles, so one thread does this.
import { relativeVelocity } from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import {
  canPierce,
  facePointWeights,
  touchSegment,
  touchTriangle,
} from '../../../collision/obstacles/faces';
import { bodyVelocity, surfaceVelocity, turnRateOf } from '../../../collision/obstacles/motion';
import { measureNearest } from '../../../collision/obstacles/point';
import {
  hasRidges,
  listRidges,
  Ridge,
  RIDGE_BYTES,
  ridgeRadiusOf,
} from '../../../collision/obstacles/ridges';
import { Shape } from '../../../collision/obstacles/shape';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { Obstacle, obstacleAt, Pose } from '../../../collision/obstacles/table';
import { greater, lesser, NO_DIRECTION } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setIndex } from '../../../core/lanes/lists';
import { greatestAxis, sameRows } from '../../../core/lanes/quads';
import { inner, makeRow, norm, over, Row, times, zeroRow } from '../../../core/lanes/rows';
import {
  closestOnSegments,
  closestOnTriangle,
  offsetFromSegment,
  pointOfTriangle,
} from '../../../geometry/primitives/closest';
import { Particle } from '../particles';
import { Network, NetworkPart, Patch } from '../records';
import { linkAt } from '../rods/paths';
import { edgeReachOf, Nearby } from './chunk';
import { MESH_SKIN } from './corners';
import { faceTouchAt, MOST_FACE_TOUCHES, pressFaces } from './faces';
import { contactPoseOf, forgetPoses } from './poses';
import { firstPlaceOf, openTouch } from './press';
import { closeReactions, openReactions } from './reactions';
import { ContactScratch, listAround, scratchFor } from './scratch';
import { FaceSide, ParticleSide } from './sides';

/** A link, or a side of one or two triangles, as one of its ends sees it. */
@unmanaged export class NetworkEdge {
  /** The slot of its other end. */
  other: i32;
  /** Two triangles, which may be the same. A link has the complement of its `SpringLink` twice. */
  first: i32;
  second: i32;
  /** How far it keeps from obstacles. */
  radius: f32;
}

/** One for each slot. */
@unmanaged export class EdgeWatch {
  /** The obstacle that was last nearby, or `Nearby.several`. */
  obstacle: i32;
  /** Its edges cannot touch that until the part's `travelled` has reached this. */
  safeUntil: f32;
  /** Whether they touched in this substep. */
  hasTouched: i32;
}

/** The search round one particle, for one obstacle. */
@unmanaged class Visit {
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
const OWN_SHARE: f32 = 0.501;
/** Beside a pin, the free corners would be levered far away. */
const LEAST_GIVE: f32 = 0.04;
/** These are shares of the root of a particle's bulge. */
const SUNK: f32 = 0.25;
const LOOKING_AHEAD: f32 = 0.5;
const SLOP: f32 = 0.01;
const HARD: f32 = 0.05;
const MOST_ROUNDS = 3;

@inline function watchAt(network: Network, slot: i32): EdgeWatch {
  return changetype<EdgeWatch>(network.edgeWatches + <usize>slot * offsetof<EdgeWatch>());
}

@inline function edgeAt(network: Network, entry: i32): NetworkEdge {
  return changetype<NetworkEdge>(network.edges + <usize>entry * offsetof<NetworkEdge>());
}

@inline function sideAt(network: Network, slot: i32): ParticleSide {
  return changetype<ParticleSide>(network.particleAt(slot));
}

@inline function isWhole(network: Network, edge: NetworkEdge): bool {
  if (edge.first < 0) return linkAt(network, ~edge.first).length >= 0;
  return !network.isTorn(edge.first) || !network.isTorn(edge.second);
}

/** No watch outlasts a step, so they are no part of the state. */
export function forgetWatches(part: NetworkPart): void {
  const bytes = offsetof<EdgeWatch>();
  part.travelled = 0;
  memory.fill(
    part.network.edgeWatches + <usize>part.firstSlot * bytes,
    0,
    <usize>(part.endSlot - part.firstSlot) * bytes,
  );
}

@inline export function listForEdges(
  network: Network,
  tile: Patch,
  slot: i32,
  nearby: i32,
): void {
  const watch = watchAt(network, slot);
  if (watch.obstacle != nearby) watch.safeUntil = 0;
  watch.obstacle = nearby;
  assert(tile.nearbyEnd < tile.endSlot, 'a slot is listed once');
  setIndex(network.nearbySlots, tile.nearbyEnd++, slot);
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

function pressListed(visit: Visit): void {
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

/** How far a particle's path in the substep leads along a normal, as the obstacle sees it. */
@inline function openingOf(visit: Visit, particle: Particle, normal: Row): f32 {
  return inner(particle.velocity - visit.carried, normal) * visit.part.h;
}

/** Notes a gap, and tells whether it may be closed after `opening`. */
@inline function mayClose(visit: Visit, gap: f32, opening: f32): bool {
  if (gap + lesser(0, opening) < visit.doubt) return true;
  visit.gap = lesser(visit.gap, gap - visit.doubt);
  return false;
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
@inline function meetEdge(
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

function meetEdges(visit: Visit, ridge: Ridge): void {
  const part = visit.part;
  const network = part.network;
  const start = visit.point;
  const along = ridge.end - ridge.start;
  const ridgeRadius = ridgeRadiusOf(obstacleAt(visit.obstacle));
  const fromRidge = offsetFromSegment(start - ridge.start, along);
  const distance = norm(fromRidge);
  const normal = over(fromRidge, distance + NO_DIRECTION);
  const opening = openingOf(visit, network.particleAt(visit.slot), normal);
  for (
    let entry = indexAt(network.edgeStarts, visit.slot),
      last = indexAt(network.edgeStarts, visit.slot + 1);
    entry < last;
    entry++
  ) {
    const edge = edgeAt(network, entry);
    const other = network.particleAt(edge.other);
    const span = firstPlaceOf(part, other) - start;
    // The ridge is behind its tangent plane at the particle. Most edges' own halves stay in front.
    const lowest =
      distance + lesser(0, OWN_SHARE * inner(span, normal)) - ridgeRadius - edge.radius;
    const least = lesser(opening, (opening + openingOf(visit, other, normal)) / 2);
    if (!mayClose(visit, lowest, least) || !isWhole(network, edge)) continue;
    const shares = closestOnSegments(start, start + span, ridge.start, ridge.end);
    const offset = start - ridge.start + times(span, shares.x) - times(along, shares.y);
    const apart = norm(offset);
    const gap = apart - ridgeRadius - edge.radius;
    const outward = over(offset, apart + NO_DIRECTION);
    const own = openingOf(visit, network.particleAt(visit.slot), outward);
    if (!mayClose(visit, gap, own + shares.x * (openingOf(visit, other, outward) - own))) continue;
    visit.gap = lesser(visit.gap, gap);
    meetEdge(visit, edge, span, shares.x, offset);
  }
}

/** Loads a triangle as a face, and returns its radius. */
function loadFace(visit: Visit, triangle: i32): f32 {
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
@inline function meetFace(visit: Visit, weights: Row, onRidge: Row, radius: f32): void {
  if (greatestAxis(-weights) >= -LEAST_WEIGHT) return;
  const face = scratchFor<FaceSide>(ContactScratch.face);
  const point = pointOfTriangle(weights, visit.a, visit.b, visit.c);
  face.weights = weights;
  meetRidge(visit, face, point, point - onRidge, radius);
}

/** Meets the insides of the particle's triangles with the end of a ridge. */
function meetTip(visit: Visit, tip: Row): void {
  const network = visit.part.network;
  const slot = visit.slot;
  const ridgeRadius = ridgeRadiusOf(obstacleAt(visit.obstacle));
  const fromTip = visit.point - tip;
  const distance = norm(fromTip);
  const bulge = floatAt(network.bulges, slot);
  const reach = edgeReachOf<f32>(ridgeRadius, floatAt(network.edgeRadii, slot), bulge);
  const opening = openingOf(
    visit,
    network.particleAt(slot),
    over(fromTip, distance + NO_DIRECTION),
  );
  if (!mayClose(visit, distance - ridgeRadius - reach, opening)) return;
  for (
    let entry = indexAt(network.fanStarts, slot);
    entry < indexAt(network.fanStarts, slot + 1);
    entry++
  ) {
    const triangle = indexAt(network.fans, entry);
    if (network.isTorn(triangle)) continue;
    const radius = loadFace(visit, triangle);
    const weights = closestOnTriangle(tip, visit.a, visit.b, visit.c);
    const gap =
      norm(pointOfTriangle(weights, visit.a, visit.b, visit.c) - tip) - ridgeRadius - radius;
    if (!mayClose(visit, gap, -visit.travel)) continue;
    visit.gap = lesser(visit.gap, gap);
    meetFace(visit, weights, tip, radius);
  }
}

/** A grid has no ridges, so each edge's and each face's nearest point stands for it. */
function meetGrid(visit: Visit): void {
  const part = visit.part;
  const network = part.network;
  const slot = visit.slot;
  const found = scratchFor<SurfacePoint>(ContactScratch.found);
  for (
    let entry = indexAt(network.edgeStarts, slot);
    entry < indexAt(network.edgeStarts, slot + 1);
    entry++
  ) {
    const edge = edgeAt(network, entry);
    const end = firstPlaceOf(part, network.particleAt(edge.other));
    const reach = edge.radius + greater(visit.gap, visit.travel);
    if (
      !isWhole(network, edge) ||
      !touchSegment(visit.obstacle, visit.point, end, reach, part.contactTime, found)
    )
      continue;
    visit.gap = lesser(visit.gap, found.distance - edge.radius);
    meetEdge(visit, edge, end - visit.point, facePointWeights().y, zeroRow());
  }
  if (part.firstTriangle == part.endTriangle) return;
  for (
    let entry = indexAt(network.fanStarts, slot);
    entry < indexAt(network.fanStarts, slot + 1);
    entry++
  ) {
    const triangle = indexAt(network.fans, entry);
    if (network.isTorn(triangle)) continue;
    const radius = loadFace(visit, triangle);
    const reach = radius + greater(visit.gap, visit.travel);
    if (!touchTriangle(visit.obstacle, visit.a, visit.b, visit.c, reach, part.contactTime, found))
      continue;
    visit.gap = lesser(visit.gap, found.distance - radius);
    meetFace(visit, facePointWeights(), visit.point, radius);
  }
}

/** What `listRidges` gives for a sphere or a capsule, from a pose that is known. */
@inline function listAxis(obstacle: Obstacle, pose: Pose, list: usize): usize {
  const ridge = changetype<Ridge>(list);
  ridge.start = pose.position;
  ridge.end = obstacle.shape == Shape.capsule ? pose.position + pose.direction : pose.position;
  return list + RIDGE_BYTES;
}

/** `reach` is from the particle to the obstacle's surface. */
function visitObstacle(visit: Visit, index: i32, reach: f32): void {
  if (!canPierce(index)) return;
  const part = visit.part;
  const obstacle = obstacleAt(index);
  visit.obstacle = index;
  if (!hasRidges(obstacle)) return meetGrid(visit);
  const isRound = ridgeRadiusOf(obstacle) > 0;
  visit.pose = contactPoseOf(part, index);
  const list = scratchFor<usize>(ContactScratch.ridges);
  const end = isRound
    ? listAxis(obstacle, visit.pose, list)
    : listRidges(index, visit.point, reach, part.contactTime, list);
  if (end == list) return;
  visit.carried = obstacle.isMoving ? bodyVelocity(obstacle, visit.pose, visit.point) : zeroRow();
  // Across an edge, an obstacle's velocity differs by its turning. And an edge that has sunk in
  // behind a sharp ridge is at a distance from it again.
  const sunk: f32 = isRound ? SLOP : SUNK;
  visit.doubt = visit.size * (turnRateOf(obstacle) * part.h + sunk);
  for (let at = list; at < end; at += RIDGE_BYTES) {
    const ridge = changetype<Ridge>(at);
    meetEdges(visit, ridge);
    if (part.firstTriangle == part.endTriangle) continue;
    meetTip(visit, ridge.start);
    if (!sameRows(ridge.start, ridge.end)) meetTip(visit, ridge.end);
  }
}

function visitParticle(visit: Visit, slot: i32, watch: EdgeWatch): void {
  const part = visit.part;
  const network = part.network;
  const size = sqrt<f32>(floatAt(network.bulges, slot));
  visit.slot = slot;
  visit.point = firstPlaceOf(part, network.particleAt(slot));
  visit.size = size;
  visit.gap = visit.travel + LOOKING_AHEAD * size;
  const reach = edgeReachOf<f32>(0, floatAt(network.edgeRadii, slot) + visit.gap, size * size);
  if (watch.obstacle == Nearby.several) {
    const list = scratchFor<usize>(ContactScratch.obstacles);
    for (
      let place = 0, listed = listAround(visit.point, visit.point, reach, list);
      place < listed;
      place++
    )
      visitObstacle(visit, indexAt(list, place), reach);
  } else {
    visitObstacle(visit, watch.obstacle, reach);
  }
  watch.safeUntil = part.travelled + visit.gap;
}

/** Visits the listed particles that are due or, if it is not the first round, that have touched. */
function visitListed(visit: Visit, isFirst: bool): void {
  const part = visit.part;
  const network = part.network;
  for (let index = 0; index < part.tileCount; index++) {
    const tile = part.patchAt(index);
    for (let entry = tile.firstSlot; entry < tile.nearbyEnd; entry++) {
      const slot = indexAt(network.nearbySlots, entry);
      const watch = watchAt(network, slot);
      if (isFirst) watch.hasTouched = false;
      const isDue = watch.safeUntil <= part.travelled + visit.travel;
      if (isDue && (isFirst || watch.hasTouched)) visitParticle(visit, slot, watch);
    }
  }
}

/** Call it when every tile has touched the obstacles with its particles. */
export function touchEdges(part: NetworkPart): void {
  const visit = scratchFor<Visit>(ContactScratch.visit);
  visit.part = part;
  visit.travel = visit.deepest = 0;
  visit.touchCount = 0;
  for (let index = 0; index < part.tileCount; index++)
    visit.travel = greater(visit.travel, part.patchAt(index).travel);
  openReactions();
  forgetPoses();
  visit.wasHard = true;
  for (let round = 0; round < MOST_ROUNDS && visit.wasHard; round++) {
    visit.wasHard = false;
    visitListed(visit, round == 0);
    pressListed(visit);
  }
  closeReactions();
  part.travelled += visit.travel;
}
