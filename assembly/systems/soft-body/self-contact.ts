// `selfCollision`: follows each vertex against the faces, and each ridge against the other ridges,
// along the straight path of `Vector.move`. Where two meet, the plane between them at that moment
// becomes a contact for the rest of the stage. The solid's outward normals tell which side is
// which, so the surface needs no thickness, and pieces may be built flush.
import { indexAt } from '../../core/lanes/lists';
import { cross, inner, makeRow, norm, Row, square, times } from '../../core/lanes/rows';
import { contactWeight } from '../../kernels/contact/law';
import {
  addressAt,
  addRowAt,
  pieceWith,
  restAt,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
  verticesEnd,
} from './state/body';
import {
  addContact,
  contactMassOf,
  latestContactOf,
  NO_OBSTACLE,
  relativeRow,
  SoftContact,
} from './contact';
import { stuckMoveOf } from './implicit/springs';
import { edgeAt, faceAt, normalOf, Skin, SkinEdge, SkinFace, unit } from './surface';

/**
 * How far outside a face or an edge a point may meet it, as a share of it. This seals the joins.
 */
const OVERHANG: f32 = 0.02;
/**
 * A vertex faces a plane if its normal leans that much towards it, and never if it leans so far
 * away.
 */
const FACING: f32 = 0.3;
/**
 * A corner or a ridge is foremost along a direction if nothing beside it rises by more than this
 * sine.
 */
const FOREMOST: f32 = 0.2;
/** An edge is a ridge if its faces fall away by more than this sine. Vertices cover the others. */
const RIDGE: f32 = 0.2;
/** Edges that cross at less than this sine are left to their vertices. */
const PARALLEL: f32 = 0.1;
/** Contacts of one vertex whose normals have this cosine are one. */
const SAME_PLANE: f32 = 0.99;
/** Below this cosine, two faces are different sides of a solid. */
const ASIDE: f32 = 0.7;
/**
 * Shares of a face's depth: a pair that comes this near is kept, and one this far behind is
 * touching.
 */
const NEAR: f32 = 0.1;
const TOUCHING: f32 = 0.02;
/**
 * What begins behind a face is put out by it if that is no more than this many times the shortest
 * way.
 */
const DETOUR: f32 = 3;
/** Between pieces, a face is at least this deep for its size, however flat its element. */
const LEAST_DEPTH: f32 = 0.15;
/** Shares of a face's size: how deep a built overlap is at least, and how far beside the face. */
const BUILT_DEPTH: f32 = 1e-3;
const BUILT_OVERHANG: f32 = 1;

/** Of the stiffness against obstacles. Both sides' vertices and ridges push, so they are many. */
const STIFFNESS_SHARE: f32 = 0.5;

/** Contacts that the move breaks and that were not known before. */
let broken = 0;
/** Whether the move is a solution for the known contacts, and no mere prediction. */
let isSolved = false;

const NO_FEATURE = -1;
/** In place of a share of the move, this stands for the rest shape. */
const AT_REST: f32 = -1;

/** From one vertex to another, after `share` of the move. */
@inline function between(body: Solid, from: usize, to: usize, share: f32): Row {
  if (share == AT_REST) return restAt(body, to) - restAt(body, from);
  const atStart = rowAt(body, Vector.origin, to) - rowAt(body, Vector.origin, from);
  return atStart + times(rowAt(body, Vector.move, to) - rowAt(body, Vector.move, from), share);
}

@inline function normalAfter(body: Solid, face: SkinFace, share: f32): Row {
  return normalOf(
    between(body, face.a, face.b, share),
    between(body, face.a, face.c, share),
    body.dim,
  );
}

/** Sets the faces' normals, and the vertices' in `Vector.spare`. */
export function findNormals(body: Solid, surface: Skin): void {
  memory.fill(vectorOf(body, Vector.spare), 0, body.vectorBytes);
  for (let index = 0; index < surface.faceCount; index++) {
    const face = faceAt(surface, index);
    const normal = normalAfter(body, face, 0);
    face.startNormal = unit(normal);
    face.endNormal = unit(normalAfter(body, face, 1));
    addRowAt(body, Vector.spare, face.a, normal);
    addRowAt(body, Vector.spare, face.b, normal);
    if (body.dim == 3) addRowAt(body, Vector.spare, face.c, normal);
  }
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX)
    setRowAt(body, Vector.spare, vertex, unit(rowAt(body, Vector.spare, vertex)));
}

/** Follows `findNormals`. Sets the edge's directions, and tells whether it is a ridge. */
export function findRidge(body: Solid, edge: SkinEdge): bool {
  const along = unit(between(body, edge.a, edge.b, 0));
  edge.intoLeft = cross(edge.left.startNormal, along);
  edge.intoRight = cross(along, edge.right.startNormal);
  const isFolded = inner(edge.left.startNormal, edge.right.startNormal) < 0;
  return inner(edge.intoLeft, edge.right.startNormal) < (isFolded ? 0 : -RIDGE);
}

/** How far behind a face a point still counts as having come through it: half of its element. */
function depthOf(body: Solid, face: SkinFace, vertex: usize): f32 {
  const half = <f32>0.5 * inner(face.startNormal, between(body, face.inner, face.a, 0));
  if (pieceWith(body, vertex) == pieceWith(body, face.a)) return half;
  return max(half, LEAST_DEPTH * norm(between(body, face.a, face.b, 0)));
}

function isFacing(body: Solid, vertex: usize, normal: Row): bool {
  const leaning = inner(rowAt(body, Vector.spare, vertex), normal);
  if (abs(leaning) > FACING) return leaning < 0;
  const row = <i32>(vertex / VERTEX);
  for (
    let entry = indexAt(body.rowStarts, row);
    entry < indexAt(body.rowStarts, row + 1);
    entry++
  ) {
    const toNeighbour = between(body, vertex, addressAt(body.columns, entry), 0);
    if (inner(toNeighbour, normal) < -FOREMOST * norm(toNeighbour)) return false;
  }
  return true;
}

/** The weights of the point of a face's plane that is under a vertex, after `share` of the move. */
function weightsUnder(body: Solid, face: SkinFace, vertex: usize, share: f32): Row {
  const toB = between(body, face.a, face.b, share);
  const offset = between(body, face.a, vertex, share);
  if (body.dim == 2) {
    const along = inner(offset, toB) / square(toB);
    return makeRow(<f32>1 - along, along, 0);
  }
  const toC = between(body, face.a, face.c, share);
  const normal = cross(toB, toC);
  const onB = inner(cross(offset, toC), normal) / square(normal);
  const onC = inner(cross(toB, offset), normal) / square(normal);
  return makeRow(<f32>1 - onB - onC, onB, onC);
}

/**
 * The weights of the nearest points of two edges' lines: those of `first`, and then of `second`.
 */
function weightsAcross(body: Solid, first: SkinEdge, second: SkinEdge, share: f32): Row {
  const own = between(body, first.a, first.b, share);
  const other = between(body, second.a, second.b, share);
  const offset = between(body, first.a, second.a, share);
  const normal = cross(own, other);
  const onFirst = inner(cross(offset, other), normal) / square(normal);
  const onSecond = inner(cross(offset, own), normal) / square(normal);
  return f32x4(<f32>1 - onFirst, onFirst, <f32>1 - onSecond, onSecond);
}

@inline function isWithin(weights: Row): bool {
  return (
    weights.x > -OVERHANG && weights.y > -OVERHANG && weights.z > -OVERHANG && weights.w > -OVERHANG
  );
}

/**
 * Whether a pair of one piece has this gap and these weights in the rest shape because the mesh
 * overlaps itself there, as real ones do. To part such a pair would strain the body for ever.
 */
function isBuiltOverlap(gap: f32, weights: Row, size: f32): bool {
  const least = min(min(weights.x, weights.y), min(weights.z, weights.w));
  return gap < -BUILT_DEPTH * size && gap > -size && least > -BUILT_OVERHANG;
}

function isBuiltBehind(body: Solid, face: SkinFace, vertex: usize): bool {
  if (pieceWith(body, vertex) != pieceWith(body, face.a)) return false;
  const gap = inner(unit(normalAfter(body, face, AT_REST)), between(body, face.a, vertex, AT_REST));
  const size = norm(between(body, face.a, face.b, AT_REST));
  return isBuiltOverlap(gap, weightsUnder(body, face, vertex, AT_REST), size);
}

@inline function noteNearest(surface: Skin, feature: i32, gap: f32): void {
  const place = surface.nearest + 4 * <usize>feature;
  if (abs(gap) < abs(load<f32>(place))) store<f32>(place, gap);
}

/** Whether a pair that begins with this gap is a way out for a feature, and not a side face. */
function isWayOut(surface: Skin, feature: i32, gap: f32, depth: f32): bool {
  const nearest = load<f32>(surface.nearest + 4 * <usize>feature);
  return gap > DETOUR * min<f32>(nearest, 0) - TOUCHING * depth;
}

/** The share of the move at which a gap closes, or is least. */
@inline function meetingOf(startGap: f32, endGap: f32): f32 {
  if (startGap <= 0) return 0;
  return endGap < 0 ? startGap / (startGap - endGap) : 1;
}

/** A vertex has one contact for each plane, and an edge one for each other edge. 0 if it is new. */
function knownContact(
  body: Solid,
  vertex: usize,
  mark: usize,
  feature: i32,
  normal: Row,
): SoftContact {
  let contact = latestContactOf(body, vertex);
  for (; changetype<usize>(contact); contact = contact.next) {
    if (contact.obstacle != NO_OBSTACLE || contact.mark != mark) continue;
    if (contact.feature == feature) break;
    if (mark == vertex && inner(contact.normal, normal) > SAME_PLANE) break;
  }
  return contact;
}

@inline function planeGapOf(body: Solid, contact: SoftContact): f32 {
  return contact.startGap + inner(contact.normal, relativeRow(body, Vector.move, contact));
}

/** Whether another plane holds the vertex, so that it is behind this one only near their edge. */
function isHeldAside(body: Solid, vertex: usize, normal: Row): bool {
  let contact = latestContactOf(body, vertex);
  for (; changetype<usize>(contact); contact = contact.next) {
    if (contact.obstacle != NO_OBSTACLE || contact.mark != vertex) continue;
    if (inner(contact.normal, normal) < ASIDE && planeGapOf(body, contact) < 0) return true;
  }
  return false;
}

/**
 * A surface that turns while a point slides on it rises over the contact's plane. This lifts the
 * plane to the true gap, which would otherwise be an overlap for the next stage to throw out.
 */
function liftPlane(body: Solid, contact: SoftContact, trueGap: f32, depth: f32): void {
  const planeGap = planeGapOf(body, contact);
  if (!(trueGap < min<f32>(planeGap, 0) - TOUCHING * depth && trueGap > -depth)) return;
  contact.startGap += trueGap - planeGap;
  broken++;
}

/** Completes a contact whose vertices and weights are set. */
function finishContact(body: Solid, contact: SoftContact): void {
  const first = contact.vertex0;
  let gap: f32 = 0;
  for (let corner = 1; corner < contact.vertexCount; corner++) {
    const vertex = contact.vertexAt(corner);
    const fine = rowAt(body, Vector.fine, vertex) - rowAt(body, Vector.fine, first);
    gap += contact.weightAt(corner) * inner(contact.normal, between(body, first, vertex, 0) + fine);
  }
  contact.startGap = gap;
  contact.point = rowAt(body, Vector.origin, first);
  contact.lever = norm(rowAt(body, Vector.move, first)) + abs(gap);
  contact.friction = body.friction;
  contact.stiffness = contactWeight<f32>(
    STIFFNESS_SHARE * body.contactStiffness,
    contactMassOf(body, contact),
    -1,
  );
  contact.stuckMove = stuckMoveOf(body, contact);
  if (planeGapOf(body, contact) < 0) broken++;
}

/** Notes how near a vertex begins to a face, and tells whether the two may meet. */
export function scoutFace(body: Solid, surface: Skin, vertex: usize, index: i32): bool {
  const face = faceAt(surface, index);
  if (!isFacing(body, vertex, face.startNormal)) return false;
  const startGap = inner(face.startNormal, between(body, face.a, vertex, 0));
  const depth = depthOf(body, face, vertex);
  if (!(startGap > -depth)) return false;
  const endGap = inner(face.endNormal, between(body, face.a, vertex, 1));
  const isNear = min(startGap, endGap) < NEAR * depth;
  if (isNear && isBuiltBehind(body, face, vertex)) return false;
  if (isWithin(weightsUnder(body, face, vertex, 0)))
    noteNearest(surface, <i32>(vertex / VERTEX), startGap);
  return isNear;
}

/** Once every pair has been scouted, makes a contact where these two meet. */
export function meetFace(body: Solid, surface: Skin, vertex: usize, index: i32): void {
  const face = faceAt(surface, index);
  const startGap = inner(face.startNormal, between(body, face.a, vertex, 0));
  const endGap = inner(face.endNormal, between(body, face.a, vertex, 1));
  const depth = depthOf(body, face, vertex);
  if (!isWayOut(surface, <i32>(vertex / VERTEX), startGap, depth)) return;
  const endsInside =
    isSolved &&
    endGap < -TOUCHING * depth &&
    endGap > -depth &&
    isWithin(weightsUnder(body, face, vertex, 1)) &&
    !isHeldAside(body, vertex, face.endNormal);
  let share = meetingOf(startGap, endGap);
  // A vertex that slides along just under the surface comes to this face from the side.
  if (endsInside || (share == 0 && !isWithin(weightsUnder(body, face, vertex, 0)))) share = 1;
  const weights = weightsUnder(body, face, vertex, share);
  if (!isWithin(weights)) return;
  const normal = unit(normalAfter(body, face, share));
  // A face that has turned far from its own plane needs a second one.
  const known = knownContact(body, vertex, vertex, endsInside ? NO_FEATURE : index, normal);
  if (changetype<usize>(known)) {
    if (endsInside) liftPlane(body, known, endGap, depth);
    return;
  }
  const contact = addContact(body, vertex, vertex, NO_OBSTACLE, normal);
  if (!changetype<usize>(contact)) return;
  contact.feature = index;
  contact.vertexCount = body.dim + 1;
  contact.vertex1 = face.a;
  contact.vertex2 = face.b;
  contact.vertex3 = face.c;
  contact.weights = f32x4(1, -weights.x, -weights.y, -weights.z);
  finishContact(body, contact);
}

@inline function isForemost(edge: SkinEdge, direction: Row): bool {
  return inner(edge.intoLeft, direction) < FOREMOST && inner(edge.intoRight, direction) < FOREMOST;
}

/** The unit normal of two edges after `share` of the move, on the side of `outward`. */
function normalAcross(
  body: Solid,
  first: SkinEdge,
  second: SkinEdge,
  share: f32,
  outward: Row,
): Row {
  const normal = unit(
    cross(between(body, first.a, first.b, share), between(body, second.a, second.b, share)),
  );
  return inner(normal, outward) < 0 ? -normal : normal;
}

@inline function startNormalOf(body: Solid, first: SkinEdge, second: SkinEdge): Row {
  return normalAcross(body, first, second, 0, second.left.startNormal + second.right.startNormal);
}

function endGapOf(body: Solid, first: SkinEdge, second: SkinEdge, startNormal: Row): f32 {
  return inner(
    normalAcross(body, first, second, 1, startNormal),
    between(body, second.a, first.a, 1),
  );
}

@inline function depthAcross(body: Solid, first: SkinEdge, second: SkinEdge): f32 {
  return min(depthOf(body, first.left, second.a), depthOf(body, second.left, first.a));
}

function areBuiltAcross(body: Solid, first: SkinEdge, second: SkinEdge): bool {
  if (pieceWith(body, first.a) != pieceWith(body, second.a)) return false;
  const left = unit(normalAfter(body, second.left, AT_REST));
  const right = unit(normalAfter(body, second.right, AT_REST));
  const normal = normalAcross(body, first, second, AT_REST, left + right);
  const gap = inner(normal, between(body, second.a, first.a, AT_REST));
  const size = norm(between(body, second.a, second.b, AT_REST));
  return isBuiltOverlap(gap, weightsAcross(body, first, second, AT_REST), size);
}

/** As `scoutFace`, for two ridges. */
export function scoutEdge(body: Solid, surface: Skin, firstIndex: i32, secondIndex: i32): bool {
  const first = edgeAt(surface, firstIndex);
  const second = edgeAt(surface, secondIndex);
  const startNormal = startNormalOf(body, first, second);
  if (!isForemost(second, startNormal) || !isForemost(first, -startNormal)) return false;
  const crossing = cross(
    unit(between(body, first.a, first.b, 0)),
    unit(between(body, second.a, second.b, 0)),
  );
  if (!(square(crossing) > PARALLEL * PARALLEL)) return false;
  const startGap = inner(startNormal, between(body, second.a, first.a, 0));
  const depth = depthAcross(body, first, second);
  if (!(startGap > -depth)) return false;
  const isNear = min(startGap, endGapOf(body, first, second, startNormal)) < NEAR * depth;
  if (isNear && areBuiltAcross(body, first, second)) return false;
  if (isWithin(weightsAcross(body, first, second, 0))) {
    noteNearest(surface, body.count + firstIndex, startGap);
    noteNearest(surface, body.count + secondIndex, startGap);
  }
  return isNear;
}

/** Whether an end of the edge is behind a face too, with a much shorter way out than this gap. */
function isDetour(surface: Skin, edge: SkinEdge, gap: f32, depth: f32): bool {
  for (let end = 0; end < 2; end++) {
    const vertex = <i32>((end == 0 ? edge.a : edge.b) / VERTEX);
    const isBehind = load<f32>(surface.nearest + 4 * <usize>vertex) < 0;
    if (isBehind && !isWayOut(surface, vertex, gap, depth)) return true;
  }
  return false;
}

export function meetEdge(body: Solid, surface: Skin, firstIndex: i32, secondIndex: i32): void {
  const first = edgeAt(surface, firstIndex);
  const second = edgeAt(surface, secondIndex);
  const startNormal = startNormalOf(body, first, second);
  const startGap = inner(startNormal, between(body, second.a, first.a, 0));
  const endGap = endGapOf(body, first, second, startNormal);
  const depth = depthAcross(body, first, second);
  if (!isWayOut(surface, body.count + firstIndex, startGap, depth)) return;
  if (!isWayOut(surface, body.count + secondIndex, startGap, depth)) return;
  if (isDetour(surface, first, startGap, depth) || isDetour(surface, second, startGap, depth))
    return;
  const share = meetingOf(startGap, endGap);
  const weights = weightsAcross(body, first, second, share);
  const normal = normalAcross(body, first, second, share, startNormal);
  if (!isWithin(weights)) return;
  const known = knownContact(body, first.a, first.b, secondIndex, normal);
  if (changetype<usize>(known)) {
    const hasTurned = inner(known.normal, normalAcross(body, first, second, 1, normal)) < ASIDE;
    if (isSolved && !hasTurned && isWithin(weightsAcross(body, first, second, 1)))
      liftPlane(body, known, endGap, depth);
    return;
  }
  const contact = addContact(body, first.a, first.b, NO_OBSTACLE, normal);
  if (!changetype<usize>(contact)) return;
  contact.feature = secondIndex;
  contact.vertexCount = 4;
  contact.vertex1 = first.b;
  contact.vertex2 = second.a;
  contact.vertex3 = second.b;
  contact.weights = weights * f32x4(1, 1, -1, -1);
  finishContact(body, contact);
}

export function beginMeetings(body: Solid, surface: Skin, isMoveSolved: bool): void {
  broken = 0;
  isSolved = isMoveSolved;
  for (let feature = 0; feature < body.count + surface.edgeCount; feature++)
    store<f32>(surface.nearest + 4 * <usize>feature, Infinity);
}

export function brokenContacts(): i32 {
  return broken;
}
