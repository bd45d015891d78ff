// `surfaceContact`: finds the obstacles that reach into a face or an edge between its vertices.
// Each contact is a plane at a fixed point of the face, and is measured again between iterations.
import { facePointWeights, touchSegment, touchTriangle } from '../../collision/obstacles/faces';
import { measureNearest } from '../../collision/obstacles/point';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../collision/obstacles/surface';
import { obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { listObstacles } from '../../collision/obstacles/tree';
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { inner, norm, Row, times, uniformRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { rowAt, Solid, Vector } from './state/body';
import { latestContactOf } from './contact';
import { softBodyClearBorder } from './preconditioner/matching';
import {
  beginSurvey,
  claimContact,
  isWithinMargin,
  NEAR_OBSTACLES,
  probeOf,
  releaseContacts,
  setPlane,
  shiftOf,
  SURVEY,
} from './obstacles';
import { faceAt, normalOf, Skin, SkinFace, unit } from './surface';

/** Faces that share a search for obstacles. */
const RUN = 16;
/** A corner with less weight than this has no part in a point. */
const NO_WEIGHT: f32 = 1e-3;
/** A point must be nearer than the corners by this share of the face's size, or they will do. */
const LEAST_LEAD: f32 = 1e-4;
/** The border's terms are made again when a contact's weights have changed by this much. */
const WEIGHT_DRIFT: f32 = 0.02;
/** Between iterations, contacts are kept within this share of the body's size. */
const MARGIN: f32 = 2e-3;
/** A face that is deeper than its planes by this share of its size needs another. */
const MISSED: f32 = 5e-3;

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));
const CORNER = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));
let hasDrifted = false;
let planesSet = 0;
/** While this is set, the planes stay, and a new one is added only where they let a face sink. */
let isAdding = false;

function mix(body: Solid, vector: Vector, face: SkinFace, weights: Row): Row {
  const a = times(rowAt(body, vector, face.a), weights.x);
  return (
    a +
    times(rowAt(body, vector, face.b), weights.y) +
    times(rowAt(body, vector, face.c), weights.z)
  );
}

function distanceOf(index: i32, point: Row, depth: f32): f32 {
  measureNearest(index, point, depth, SURVEY.time, CORNER);
  return CORNER.distance;
}

/**
 * Inside a box or a mesh, the obstacle's own normal is that of whichever side is nearest. But what
 * touches the inside of a face pushes square to it, and what touches an edge square to that.
 */
function squareNormal(toB: Row, toC: Row, weights: Row, dim: i32): Row {
  const corners = minimum<f32>(minimum<f32>(weights.x, weights.y), weights.z);
  if (dim == 2 || corners > NO_WEIGHT) {
    const normal = unit(normalOf(toB, toC, dim));
    return FOUND.distance > 0 && inner(normal, FOUND.normal) > 0 ? normal : -normal;
  }
  const along = unit(weights.z == corners ? toB : weights.y == corners ? toC : toC - toB);
  return unit(FOUND.normal - times(along, inner(along, FOUND.normal)));
}

/** How deep the face's contacts with an obstacle are, as a gap of 0 or less. */
function heldGapOf(body: Solid, face: SkinFace, index: i32): f32 {
  let gap: f32 = 0;
  let contact = latestContactOf(body, face.a);
  for (; changetype<usize>(contact); contact = contact.next)
    if (contact.obstacle == index && contact.mark == face.b) gap = min(gap, contact.gap);
  return gap;
}

function touchFace(body: Solid, face: SkinFace, index: i32): void {
  const obstacle = obstacleAt(index);
  const time = SURVEY.time;
  const reach = SURVEY.reach + obstacle.speed * (<f32>body.time - time);
  const shift = shiftOf(body, index);
  const a = probeOf(body, face.a) - shift;
  const b = probeOf(body, face.b) - shift;
  const c = probeOf(body, face.c) - shift;
  const isNear =
    body.dim == 3
      ? touchTriangle(index, a, b, c, reach, time, FOUND)
      : touchSegment(index, a, b, reach, time, FOUND);
  if (!isNear) return;
  const weights = facePointWeights();
  if (max(max(weights.x, weights.y), weights.z) > <f32>1 - NO_WEIGHT) return;
  const size = norm(b - a);
  const depth = reach + size;
  const corners = min(
    min(distanceOf(index, a, depth), distanceOf(index, b, depth)),
    distanceOf(index, c, depth),
  );
  if (!(FOUND.distance < corners - LEAST_LEAD * size)) return;
  if (isAdding && !(FOUND.distance < heldGapOf(body, face, index) - MISSED * size)) return;

  const normal = squareNormal(b - a, c - a, weights, body.dim);
  if (!(inner(normal, normal) > 0)) return;
  FOUND.normal = normal;
  const probe = a + times(b - a, weights.y) + times(c - a, weights.z);
  const toOrigin =
    mix(body, Vector.fine, face, weights) - mix(body, SURVEY.probed, face, weights) + shift;
  if (!isWithinMargin(body, FOUND, toOrigin + mix(body, Vector.move, face, weights) - shift))
    return;
  const contact = claimContact(body, face.a, face.b, FOUND);
  if (!changetype<usize>(contact)) return;
  planesSet++;
  if (contact.vertexCount > 1 && norm(weights - contact.weights) > WEIGHT_DRIFT) hasDrifted = true;
  contact.vertexCount = body.dim;
  contact.vertex1 = face.b;
  contact.vertex2 = face.c;
  contact.weights = weights;
  setPlane(body, contact, FOUND, probe, toOrigin);
}

function surveyRun(body: Solid, surface: Skin, begin: i32, end: i32): void {
  let low = probeOf(body, faceAt(surface, begin).a);
  let high = low;
  for (let index = begin; index < end; index++) {
    const face = faceAt(surface, index);
    const a = probeOf(body, face.a);
    const b = probeOf(body, face.b);
    const c = probeOf(body, face.c);
    low = minimum<Row>(minimum<Row>(low, a), minimum<Row>(b, c));
    high = maximum<Row>(maximum<Row>(high, a), maximum<Row>(b, c));
  }
  const list = threadScratch + NEAR_OBSTACLES;
  const room = uniformRow(SURVEY.reach + SURVEY.yielded, body.dim);
  const count = listObstacles(low - room, high + room, list);
  for (let entry = 0; entry < count; entry++)
    for (let index = begin; index < end; index++)
      touchFace(body, faceAt(surface, index), indexAt(list, entry));
}

/** Follows `beginSurvey`. */
export function surveyFaces(body: Solid): void {
  const surface = changetype<Skin>(body.surface);
  hasDrifted = false;
  if (!isAdding) releaseContacts(body, true);
  for (let begin = 0; begin < surface.faceCount; begin += RUN)
    surveyRun(body, surface, begin, min(begin + RUN, surface.faceCount));
  if (hasDrifted) softBodyClearBorder(body);
}

/** Finds the faces that are at an obstacle after `Vector.move`. */
export function softBodyMeasureFaces(body: Solid): void {
  if (obstacleCount() == 0) return;
  beginSurvey(body, Vector.move, <f32>body.time, MARGIN * body.size, MARGIN * body.size);
  surveyFaces(body);
}

/** Follows an evaluation. Keeps the faces' planes, and returns how many it has added to them. */
export function softBodyAddMissedFaces(body: Solid): i32 {
  planesSet = 0;
  isAdding = true;
  softBodyMeasureFaces(body);
  isAdding = false;
  return planesSet;
}
