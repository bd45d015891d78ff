// The contacts of a surface's faces and edges with obstacles that reach in between its vertices. A
// ridge of the obstacle meets an edge, and an end of a ridge meets a face or an edge. The surface's
// own normals tell on which side the ridge is, however thin the obstacle.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { greatestAxis, sameRows } from '../../core/lanes/quads';
import { across, inner, makeRow, norm, Row, square, times } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { closestOnSegments, pointOfTriangle } from '../../geometry/primitives/closest';
import { listItems } from '../../geometry/proximity/items';
import { everyAxis } from '../obstacles/bounds';
import { contactAt, findContacts } from '../obstacles/contacts';
import { canPierce, facePointWeights, touchSegment, touchTriangle } from '../obstacles/faces';
import { measureNearest } from '../obstacles/point';
import { hasRidges, listRidges, Ridge, RIDGE_BYTES, ridgeRadiusOf } from '../obstacles/ridges';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../obstacles/surface';
import { obstacleAt } from '../obstacles/table';
import { fitSurface } from './fit';
import { isFaceGripped } from './grips';
import { lanesInBox } from './leaves';
import { SurfaceScratch } from './obstacle-vertices';
import { addContact, setObstacle, SurfaceSearch } from './records';
import {
  closestOnFace,
  depthOf,
  faceAt,
  faceLeafAt,
  isForemost,
  normalAcross,
  offsetFromFace,
  OVERHANG,
  placeOf,
  rowIn,
  Surface,
  SurfaceEdge,
  SurfaceFace,
  unit,
} from './surface';

/** A point of a face, and the point of the obstacle's surface that is nearest to it. */
@unmanaged class Witness {
  weights: Row;
  onObstacle: Row;
  /** From the obstacle into the face. */
  normal: Row;
  gap: f32;
  feature: i32;
  padding: i64;
}

/** The face that is being searched. */
@unmanaged class FaceSearch {
  /** From the obstacle to each corner. */
  distances: Row;
  search: SurfaceSearch;
  surface: Surface;
  face: SurfaceFace;
  obstacle: i32;
  /** How far behind the face the obstacle's surface may be. */
  depth: f32;
  hasDistances: bool;
  witnessCount: i32;
}

/** A face keeps the nearest so many. */
const MOST_WITNESSES = 6;
/** Witnesses whose weights differ by less are one, and a weight so near 1 is a vertex. */
const SAME_POINT: f32 = 0.01;
/** In slacks: a witness must be this much nearer than its corners tell, or they will do. */
const LEAST_LEAD: f32 = 0.01;
/** The least cosine between the normal of a witness and the obstacle's own there. */
const AGREEING: f32 = 0.95;
/** In slacks: how far that angle may take a witness that has sunk. */
const MOST_ASIDE: f32 = 0.05;
/** The least cosine at which a face looks at a ridge. */
const FACING: f32 = 0.3;

const FACE = changetype<FaceSearch>(memory.data(offsetof<FaceSearch>(), 16));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

@inline function witnessAt(place: i32): Witness {
  return changetype<Witness>(
    threadScratch + SurfaceScratch.witnesses + <usize>place * offsetof<Witness>(),
  );
}

function distanceOf(vertex: usize, reach: f32): f32 {
  const lift = rowIn(FACE.surface.lift, vertex);
  const point = placeOf(FACE.surface, vertex) + lift;
  measureNearest(FACE.obstacle, point, reach, FACE.search.time, FOUND);
  return minimum<f32>(reach, FOUND.distance - inner(FOUND.normal, lift));
}

/** Over a flat or a hollow part of an obstacle, no point of a face is nearer than its corners. */
function isLeading(weights: Row, gap: f32): bool {
  const face = FACE.face;
  const surface = FACE.surface;
  if (!FACE.hasDistances) {
    const a = placeOf(surface, face.a);
    const reach =
      FACE.search.reach + norm(placeOf(surface, face.b) - a) + norm(placeOf(surface, face.c) - a);
    FACE.distances = makeRow(
      distanceOf(face.a, reach),
      distanceOf(face.b, reach),
      distanceOf(face.c, reach),
    );
    FACE.hasDistances = true;
  }
  return gap < inner(weights, FACE.distances) - LEAST_LEAD * surface.slack;
}

/** A crushed element has no depth to go by, but a face that is in the solid has surely sunk. */
function isBuried(weights: Row, depth: f32): bool {
  const face = FACE.face;
  const surface = FACE.surface;
  const a = placeOf(surface, face.a);
  const point = pointOfTriangle(weights, a, placeOf(surface, face.b), placeOf(surface, face.c));
  measureNearest(FACE.obstacle, point, depth, FACE.search.time, FOUND);
  return FOUND.distance < 0;
}

/** Whether an obstacle's point lies over a point of the face, or next to that. */
@inline function isOver(weights: Row, onObstacle: Row, normal: Row): bool {
  const offset = offsetFromFace(FACE.surface.position, FACE.face, weights, onObstacle);
  return norm(across(offset, normal)) < OVERHANG * FACE.surface.slack;
}

/**
 * A corner that bears a face may come next to a vertex that has gone down its side, and is held
 * only sideways. To drop it would let the face fall in, and to lift that out again would feed a
 * swing.
 */
function isStillBearing(weights: Row, onObstacle: Row, normal: Row, feature: i32): bool {
  return (
    isFaceGripped(FACE.search, FACE.face, FACE.obstacle, feature) &&
    isOver(weights, onObstacle, normal)
  );
}

function offerWitness(weights: Row, onObstacle: Row, normal: Row, gap: f32, feature: i32): void {
  if (!(gap < FACE.search.reach && (gap > -FACE.depth || isBuried(weights, -gap)))) return;
  const isNew = greatestAxis(weights) <= <f32>1 - SAME_POINT && isLeading(weights, gap);
  if (!isNew && !isStillBearing(weights, onObstacle, normal, feature)) return;
  // It takes the place of the same point, or else a free place, or else that of the farthest.
  let chosen = FACE.witnessCount < MOST_WITNESSES ? FACE.witnessCount : 0;
  for (let place = 0; place < FACE.witnessCount; place++) {
    const other = witnessAt(place);
    if (
      square(other.weights - weights) < SAME_POINT * SAME_POINT &&
      inner(other.normal, normal) > AGREEING
    ) {
      chosen = place;
      break;
    }
    if (chosen < FACE.witnessCount && other.gap > witnessAt(chosen).gap) chosen = place;
  }
  const witness = witnessAt(chosen);
  if (chosen == FACE.witnessCount) FACE.witnessCount++;
  else if (!(gap < witness.gap - LEAST_LEAD * FACE.surface.slack)) return;
  witness.weights = weights;
  witness.onObstacle = onObstacle;
  witness.normal = normal;
  witness.gap = gap;
  witness.feature = feature;
}

/** An end of a ridge over the inside of the face, or in 2D beside it too. */
function meetEnd(point: Row, radius: f32, feature: i32): void {
  const face = FACE.face;
  const rows = FACE.surface.position;
  const height = inner(face.normal, point - rowIn(rows, face.a));
  if (!(height - radius < FACE.search.reach)) return;
  const weights = closestOnFace(rows, face, point);
  if (isOver(weights, point, face.normal))
    offerWitness(
      weights,
      point - times(face.normal, radius),
      -face.normal,
      height - radius,
      feature,
    );
}

/** `side` counts the face's sides from the one that begins at its first corner. */
function meetEdge(edge: SurfaceEdge, side: i32, ridge: Ridge, radius: f32): void {
  if (!changetype<usize>(edge)) return;
  assert(edge.left == FACE.face, 'an edge runs the way of the face that answers for it');
  const start = placeOf(FACE.surface, edge.a);
  const end = placeOf(FACE.surface, edge.b);
  const shares = closestOnSegments(start, end, ridge.start, ridge.end);
  const span = ridge.end - ridge.start;
  const onRidge = ridge.start + times(span, shares.y);
  const offset = onRidge - start - times(end - start, shares.x);
  let outward = normalAcross(edge, end - start, span);
  if (!(shares.y > 0 && shares.y < 1 && square(outward) > 0))
    outward = unit(inner(offset, edge.left.normal + edge.right.normal) < 0 ? -offset : offset);
  // A body that hangs over a ridge has no foremost edge there, but its faces look at it.
  const isFacing =
    min(inner(edge.left.normal, outward), inner(edge.right.normal, outward)) > FACING;
  if (!(square(outward) > 0 && (isFacing || isForemost(edge, end - start, outward)))) return;
  const early = <f32>1 - shares.x;
  const weights =
    side == 0
      ? makeRow(early, shares.x, 0)
      : side == 1
        ? makeRow(0, early, shares.x)
        : makeRow(shares.x, 0, early);
  const gap = inner(outward, offset) - radius;
  offerWitness(
    weights,
    onRidge - times(outward, radius),
    -outward,
    gap,
    4 * ridge.feature + side + 1,
  );
}

function meetRidges(center: Row, size: f32): void {
  const face = FACE.face;
  const radius = ridgeRadiusOf(obstacleAt(FACE.obstacle));
  const first = threadScratch + SurfaceScratch.ridges;
  const end = listRidges(FACE.obstacle, center, size + FACE.search.reach, FACE.search.time, first);
  FACE.depth = max(depthOf(FACE.surface, face), FACE.surface.slack) + radius;
  for (let at = first; at < end; at += RIDGE_BYTES) {
    const ridge = changetype<Ridge>(at);
    meetEnd(ridge.start, radius, 4 * ridge.feature);
    if (!sameRows(ridge.start, ridge.end)) meetEnd(ridge.end, radius, 4 * (ridge.feature + 1));
    meetEdge(face.edgeA, 0, ridge, radius);
    meetEdge(face.edgeB, 1, ridge, radius);
    meetEdge(face.edgeC, 2, ridge, radius);
  }
}

/** A grid has no ridges, so the face's nearest point stands for it. */
function meetSamples(a: Row, b: Row, c: Row): void {
  const search = FACE.search;
  const isNear =
    FACE.face.c == FACE.face.b
      ? touchSegment(FACE.obstacle, a, b, search.reach, search.time, FOUND)
      : touchTriangle(FACE.obstacle, a, b, c, search.reach, search.time, FOUND);
  if (!isNear) return;
  const weights = facePointWeights();
  const onObstacle = pointOfTriangle(weights, a, b, c) - times(FOUND.normal, FOUND.distance);
  FACE.depth = Infinity;
  offerWitness(weights, onObstacle, FOUND.normal, FOUND.distance, 0);
}

/**
 * Asks the obstacles from just outside the witness. That leaves out seams, creases and the far side
 * of a solid, and gives the surface's own normal and velocity.
 */
function confirm(witness: Witness, list: usize, count: i32): void {
  const search = FACE.search;
  const surface = FACE.surface;
  const face = FACE.face;
  const height = surface.slack * 0.25;
  const probe = witness.onObstacle + times(witness.normal, height);
  const found = findContacts(list, count, probe, 2 * height, 0, search.time);
  // A probe that lies on another piece of the surface is at a seam, whatever rounding says.
  for (let place = 0; place < found; place++) if (contactAt(place).distance < height * 0.25) return;
  for (let place = 0; place < found; place++) {
    const plane = contactAt(place);
    if (plane.obstacle != FACE.obstacle) continue;
    if (!(inner(plane.normal, witness.normal) > AGREEING)) continue;
    // Far behind a ridge, a small angle is enough to be beside the solid, and not in it.
    if (-witness.gap * norm(plane.normal - witness.normal) > MOST_ASIDE * surface.slack) continue;
    const gap =
      plane.distance -
      inner(plane.normal, offsetFromFace(surface.position, face, witness.weights, probe));
    const corners = face.c == face.b ? 2 : 3;
    const contact = addContact(
      search,
      surface,
      corners,
      corners,
      face.a,
      face.b,
      face.c,
      0,
      witness.weights,
      plane.normal,
      gap,
    );
    if (!changetype<usize>(contact)) return;
    setObstacle(search, contact, plane);
    contact.feature = witness.feature;
    contact.isFlat = false;
    return;
  }
}

function touchFace(face: SurfaceFace, list: usize, count: i32): void {
  const a = placeOf(FACE.surface, face.a);
  const b = placeOf(FACE.surface, face.b);
  const c = placeOf(FACE.surface, face.c);
  const center = times(
    minimum<Row>(a, minimum<Row>(b, c)) + maximum<Row>(a, maximum<Row>(b, c)),
    0.5,
  );
  const size = sqrt(max(square(a - center), max(square(b - center), square(c - center))));
  FACE.face = face;
  FACE.hasDistances = false;
  FACE.witnessCount = 0;
  if (hasRidges(obstacleAt(FACE.obstacle))) meetRidges(center, size);
  else meetSamples(a, b, c);
  for (let place = 0; place < FACE.witnessCount; place++) confirm(witnessAt(place), list, count);
}

/** Whether an obstacle may have a ridge within reach of a surface. Most floors have none. */
function mayPierce(search: SurfaceSearch, surface: Surface, index: i32): bool {
  if (!canPierce(index)) return false;
  if (!hasRidges(obstacleAt(index))) return true;
  const center = times(surface.low + surface.high, 0.5);
  const reach = norm(surface.high - center) + search.reach;
  const first = threadScratch + SurfaceScratch.ridges;
  return listRidges(index, center, reach, search.time, first) > first;
}

/** `list` holds the obstacles that are near the surface. For one thread. */
export function touchWithFaces(
  search: SurfaceSearch,
  surface: Surface,
  list: usize,
  count: i32,
): void {
  FACE.search = search;
  FACE.surface = surface;
  const reach = everyAxis(search.reach);
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(list, entry);
    if (!mayPierce(search, surface, index)) continue;
    fitSurface(surface);
    FACE.obstacle = index;
    const low = maximum<Row>(surface.low, obstacleAt(index).low) - reach;
    const high = minimum<Row>(surface.high, obstacleAt(index).high) + reach;
    const leaves = listItems(surface.faceTree, low, high, surface.listed);
    for (let place = 0; place < leaves; place++) {
      const leaf = faceLeafAt(surface, indexAt(surface.listed, place));
      for (let lanes = lanesInBox(leaf, low, high); lanes != 0; lanes &= lanes - 1)
        touchFace(faceAt(surface, leaf.itemAt(ctz(lanes))), list, count);
    }
  }
}
