// The contacts of one surface's vertices with another's faces, or with its own. A vertex is held by
// the nearest face that looks at it, and in a hollow by the faces that rise beside that one.
import { dropWhereLess, lanesLess } from '../../core/lanes/fours';
import { absolute, lesser, maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, indexAt } from '../../core/lanes/lists';
import { Quad, quadOf } from '../../core/lanes/quads';
import { across, inner, isOutside, norm, Row, square, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { partingDirection } from '../../geometry/primitives/parting';
import { listItems } from '../../geometry/proximity/items';
import { everyAxis } from '../obstacles/bounds';
import { approachesTo, heightsOver, squaredGapsToFaces } from './leaves';
import { addContact, reachAgainst, SurfaceContact, SurfaceSearch } from './records';
import {
  closestOnFace,
  depthOf,
  faceAt,
  faceLeafAt,
  normalIn,
  offsetFromFace,
  OVERHANG,
  placeOf,
  rowIn,
  Surface,
  SurfaceFace,
  unit,
} from './surface';

/** How a vertex stands to one face. */
@unmanaged class Standing {
  index: i32;
  /** Over the face's plane. */
  height: f32;
  /** The distance squared, a little less if it is square in front, and more if sidelong. */
  rank: f32;
  padding: i32;
}

/** A face looks at a vertex if their normals have a cosine below this. */
const FACING: f32 = -0.1;
/**
 * A sharp corner can enter a solid by a face that does not look at it. So up to this cosine, a face
 * of another surface counts too, but as if it were so many slacks farther off, at right angles.
 * So a vertex that rests near the rim of a box is still held by its top, and not by its side.
 */
const SIDELONG: f32 = 0.5;
const SIDELONG_HANDICAP: f32 = 0.5;
/** Of faces that share the nearest point, the one that the vertex is most squarely over wins. */
const SQUARELY: f32 = 1e-3;
/** A face rises beside another if their normals differ by more than this sine. */
const LEAST_RISE: f32 = 0.02;
/** A vertex has so many more planes at most. */
const MOST_SIDES = 2;
/** A deep overlap is undone by the faces that have this cosine with the way that the two part. */
const ALONG_PARTING: f32 = 0.3;
/** The faces that look at a vertex: so many fit in the scratch, and the nearest always does. */
const MOST_STANDINGS = 512;
/** As many vertices as a word has bits. */
const RUN_BYTES: usize = 32 * sizeof<Row>();

@inline function standingAt(place: i32): Standing {
  return changetype<Standing>(threadScratch + <usize>place * offsetof<Standing>());
}

/** A leaf's results, kept where a lane can be read by its number. */
const HEIGHTS = memory.data(sizeof<Quad>(), 16);
const RANKS = memory.data(sizeof<Quad>(), 16);
const SQUARED_GAPS = memory.data(sizeof<Quad>(), 16);

/** How far behind the faces of `other` the search looks for what has sunk in. */
@inline export function deepestIn(own: Surface, other: Surface): f32 {
  return other.slack + min(max(own.sunk, other.sunk), 2 * other.slack);
}

@inline function listLeavesNear(surface: Surface, point: Row, reach: f32): i32 {
  return listItems(
    surface.faceTree,
    point - everyAxis(reach),
    point + everyAxis(reach),
    surface.listed,
  );
}

/**
 * The distance from a surface, negative in its solid. If no face is within `farthest`, it is
 * Infinity. The search widens until it finds one, so a point near the surface costs little.
 */
function signedDistance(surface: Surface, point: Row, farthest: f32): f32 {
  let distance: f32 = Infinity;
  for (let reach = surface.slack * 2; distance == Infinity; reach *= 2) {
    let least = reach * reach;
    for (let entry = 0, count = listLeavesNear(surface, point, reach); entry < count; entry++) {
      const leaf = faceLeafAt(surface, indexAt(surface.listed, entry));
      const heights = heightsOver(leaf, point);
      const squaredGaps = squaredGapsToFaces(leaf, point, heights);
      const ranks = squaredGaps - quadOf(SQUARELY) * heights * heights;
      store<Quad>(HEIGHTS, heights);
      store<Quad>(RANKS, ranks);
      store<Quad>(SQUARED_GAPS, squaredGaps);
      for (let lanes = lanesLess(ranks, quadOf(least)); lanes != 0; lanes &= lanes - 1) {
        const lane = ctz(lanes);
        if (!(floatAt(RANKS, lane) < least)) continue;
        least = floatAt(RANKS, lane);
        const gap = sqrt(floatAt(SQUARED_GAPS, lane));
        distance = floatAt(HEIGHTS, lane) < 0 ? -gap : gap;
      }
    }
    if (!(reach < farthest && reach > 0)) break;
  }
  return distance;
}

/**
 * Whether a vertex is behind a face of its own surface in the rest shape too, as where a real mesh
 * overlaps itself. To part the two would strain the body for ever.
 */
function isBuiltBehind(surface: Surface, vertex: usize, face: SurfaceFace): bool {
  const rest = surface.restPosition;
  const point = rowIn(rest, vertex);
  const offset = offsetFromFace(rest, face, closestOnFace(rest, face, point), point);
  const isBehind = inner(offset, normalIn(rest, face)) < -OVERHANG * OVERHANG * surface.slack;
  return isBehind && square(offset) < square(rowIn(rest, face.b) - rowIn(rest, face.a));
}

/**
 * Whether a face of a vertex's own surface may hold it. Near it, many are merely its neighbours.
 */
function mayHoldOwn(surface: Surface, vertex: usize, standing: Standing): bool {
  const face = faceAt(surface, standing.index);
  if (vertex == face.a || vertex == face.b || vertex == face.c) return false;
  if (!(standing.height > -depthOf(surface, face))) return false;
  const point = placeOf(surface, vertex);
  const weights = closestOnFace(surface.position, face, point);
  const offset = offsetFromFace(surface.position, face, weights, point);
  const isOver = norm(across(offset, face.normal)) < OVERHANG * surface.slack;
  return isOver && !isBuiltBehind(surface, vertex, face);
}

/**
 * Lists the faces that look at a vertex from within reach, or from up to `depth` in front of it,
 * with the nearest first. With a `parting` that is not zero, only those count that are in front of
 * it and look along that.
 */
function findStandings(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  depth: f32,
  parting: Row,
): i32 {
  const point = placeOf(own, vertex);
  const normal = rowIn(own.normal, vertex);
  const isParting = square(parting) > 0;
  const reach: f32 = isParting ? 0 : search.reach;
  const farthest = max(reach, depth);
  const least = minimum<Row>(search.leastReach, everyAxis(-depth));
  const most = maximum<Row>(search.mostReach, everyAxis(depth));
  const mostCosine = own == other ? FACING : SIDELONG;
  const handicap = SIDELONG_HANDICAP * other.slack;
  let count = 0;
  const listed = listItems(other.faceTree, point + least, point + most, other.listed);
  for (let entry = 0; entry < listed; entry++) {
    const leaf = faceLeafAt(other, indexAt(other.listed, entry));
    const heights = heightsOver(leaf, point);
    const cosines = leaf.normal.along(normal);
    let lanes = leaf.lanes & lanesLess(cosines, quadOf(mostCosine));
    const highest = minimum<Quad>(quadOf(reach), approachesTo(leaf, least, most));
    lanes &= lanesLess(heights, highest) & lanesLess(quadOf(-depth), heights);
    if (isParting) lanes &= lanesLess(quadOf(ALONG_PARTING), leaf.normal.along(parting));
    if (lanes == 0) continue;
    const squarely = quadOf(SQUARELY) * heights * absolute<Quad>(heights);
    const sidelong = dropWhereLess(cosines, quadOf(FACING), quadOf(handicap * handicap));
    const ranks = squaredGapsToFaces(leaf, point, heights) - squarely + sidelong;
    store<Quad>(HEIGHTS, heights);
    store<Quad>(RANKS, ranks);
    lanes &= lanesLess(ranks, quadOf(farthest * farthest));
    for (; lanes != 0; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const standing = standingAt(count);
      standing.index = leaf.itemAt(lane);
      standing.height = floatAt(HEIGHTS, lane);
      standing.rank = floatAt(RANKS, lane);
      if (own == other && !mayHoldOwn(own, vertex, standing)) continue;
      count++;
      if (count < MOST_STANDINGS) continue;
      // The list is full, so it gives up one that is not the nearest.
      bringNearestFirst(count);
      count--;
    }
  }
  if (count > 1) bringNearestFirst(count);
  return count;
}

@inline function copyStanding(target: Standing, source: Standing): void {
  target.index = source.index;
  target.height = source.height;
  target.rank = source.rank;
}

/** Swaps the nearest of so many standings with the first, by way of the free place after them. */
function bringNearestFirst(count: i32): void {
  let nearest = 0;
  let least = standingAt(0).rank;
  for (let place = 1; place < count; place++) {
    const rank = standingAt(place).rank;
    nearest += (place - nearest) * <i32>(rank < least);
    least = lesser(least, rank);
  }
  copyStanding(standingAt(count), standingAt(0));
  copyStanding(standingAt(0), standingAt(nearest));
  copyStanding(standingAt(nearest), standingAt(count));
}

/** `onFace` has the weights of the nearest point of the face with this index. */
function holdVertex(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  index: i32,
  onFace: Row,
  normal: Row,
): void {
  const face = faceAt(other, index);
  const offset = offsetFromFace(other.position, face, onFace, placeOf(own, vertex));
  const weights = f32x4(1, -onFace.x, -onFace.y, -onFace.z);
  const corners = face.c == face.b ? 3 : 4;
  const gap = inner(normal, offset);
  if (!(gap < reachAgainst(search, normal))) return;
  const contact = addContact(
    search,
    own,
    1,
    corners,
    vertex,
    face.a,
    face.b,
    face.c,
    weights,
    normal,
    gap,
  );
  if (changetype<usize>(contact)) setPartner(contact, other, index);
}

/** Holds a vertex in front of a face's own plane. */
function holdAtPlane(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  index: i32,
): void {
  const face = faceAt(other, index);
  const onFace = closestOnFace(other.position, face, placeOf(own, vertex));
  holdVertex(search, own, vertex, other, index, onFace, face.normal);
}

/** Completes a contact between two surfaces. */
@inline export function setPartner(
  contact: SurfaceContact,
  other: Surface,
  feature: i32,
): void {
  contact.partner = ~other.id;
  contact.feature = feature;
  contact.friction = minimum<f32>(contact.friction, other.friction);
  contact.partingSpeed = minimum<f32>(contact.partingSpeed, other.partingSpeed);
}

/** Whether the middle of each face is in front of the other's plane. */
@inline function makeHollow(first: SurfaceFace, second: SurfaceFace): bool {
  const apart = second.middle - first.middle;
  return (inner(first.normal, apart) > 0) & (inner(second.normal, apart) < 0);
}

@inline function isTurnedFrom(face: SurfaceFace, normal: Row): bool {
  return square(face.normal - normal) >= LEAST_RISE * LEAST_RISE;
}

/** Drops the standings whose faces make no hollow with the first one's, and counts the rest. */
function keepSides(other: Surface, count: i32): i32 {
  const base = faceAt(other, standingAt(0).index);
  const least = lesser(standingAt(0).height, 0) - OVERHANG * other.slack;
  let kept = 1;
  for (let place = 1; place < count; place++) {
    const standing = standingAt(place);
    const face = faceAt(other, standing.index);
    const isSide =
      makeHollow(base, face) & isTurnedFrom(face, base.normal) & (standing.height >= least);
    // It is always written, and kept only if it is a side, since a branch could not be predicted.
    copyStanding(standingAt(kept), standing);
    kept += <i32>isSide;
  }
  return kept;
}

/** In a hollow, one plane would let a vertex slide into the far side before the next search. */
function holdAtSides(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  count: i32,
): void {
  let held = faceAt(other, standingAt(0).index).normal;
  for (let side = 0; side < MOST_SIDES; side++) {
    let nearest = changetype<Standing>(0);
    for (let place = 1; place < count; place++) {
      const standing = standingAt(place);
      if (changetype<usize>(nearest) && !(standing.rank < nearest.rank)) continue;
      if (isTurnedFrom(faceAt(other, standing.index), held)) nearest = standing;
    }
    if (!changetype<usize>(nearest)) return;
    held = faceAt(other, nearest.index).normal;
    holdAtPlane(search, own, vertex, other, nearest.index);
  }
}

/** The way that a surface leaves another that it is deep in: from middle to middle. */
function partingOf(own: Surface, other: Surface): Row {
  const apart = own.low + own.high - (other.low + other.high);
  if (norm(apart) > OVERHANG * own.slack) return unit(apart);
  const dim = own.edgeCount > 0 ? 3 : 2;
  return own.id < other.id
    ? partingDirection(own.id, other.id, dim)
    : -partingDirection(other.id, own.id, dim);
}

/** False if the vertex is not deep in the other's solid. */
function leaveSolid(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  sunk: f32,
): bool {
  const size = norm(other.high - other.low);
  const distance = signedDistance(other, placeOf(own, vertex), min(sunk, size));
  if (!(distance < -other.slack)) return false;
  if (findStandings(search, own, vertex, other, size, partingOf(own, other)) > 0)
    holdAtPlane(search, own, vertex, other, standingAt(0).index);
  return true;
}

function meetVertex(search: SurfaceSearch, own: Surface, vertex: usize, other: Surface): void {
  const point = placeOf(own, vertex);
  const sunk = max(own.sunk, other.sunk);
  const mayBeDeep =
    own != other && sunk > other.slack * 0.5 && !isOutside(point, other.low, other.high);
  if (mayBeDeep && leaveSolid(search, own, vertex, other, sunk + other.slack)) return;
  const depth = deepestIn(own, other);
  const count = findStandings(search, own, vertex, other, depth, zeroRow());
  if (count == 0) return;

  const nearest = standingAt(0);
  const overhang = OVERHANG * other.slack;
  const face = faceAt(other, nearest.index);
  const onFace = closestOnFace(other.position, face, point);
  const offset = offsetFromFace(other.position, face, onFace, point);
  let normal = face.normal;
  const isOver = square(across(offset, normal)) < overhang * overhang;
  if (nearest.height > 0 && !isOver) {
    // Beside the face, it is nearest to an edge or a corner.
    normal = unit(offset);
    if (!(inner(normal, rowIn(own.normal, vertex)) < FACING)) return;
  } else if (own != other && !(isOver && nearest.height > -overhang)) {
    // It may be behind the face's plane and yet outside the solid.
    if (!(signedDistance(other, point, depth) < (isOver ? overhang : 0))) return;
  }
  holdVertex(search, own, vertex, other, nearest.index, onFace, normal);
  holdAtSides(search, own, vertex, other, keepSides(other, count));
}

/** Both surfaces must be fitted. They may be one. */
export function meetWithVertices(search: SurfaceSearch, own: Surface, other: Surface): void {
  const low = other.low - search.mostReach;
  const high = other.high - search.leastReach;
  for (let begin = own.begin; begin < own.end; begin += RUN_BYTES) {
    // A bit for each vertex of the run, since a branch for each could not be predicted.
    let near = 0;
    const end = min(begin + RUN_BYTES, own.end);
    for (let vertex = begin, bit = 1; vertex < end; vertex += sizeof<Row>(), bit <<= 1) {
      const isOnSurface = square(rowIn(own.normal, vertex)) > 0;
      near |= bit * <i32>(isOnSurface & !isOutside(placeOf(own, vertex), low, high));
    }
    for (; near != 0; near &= near - 1)
      meetVertex(search, own, begin + <usize>ctz(near) * sizeof<Row>(), other);
  }
}
