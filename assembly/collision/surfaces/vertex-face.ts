// The contacts of one surface's vertices with another's faces, or with its own. A vertex is held by
// the nearest face that looks at it, and in a hollow by the faces that rise beside that one.
import { minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { across, inner, isOutside, norm, Row, square, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { partingDirection } from '../../geometry/primitives/parting';
import { listItems } from '../../geometry/proximity/items';
import { everyAxis } from '../obstacles/bounds';
import { addContact, SurfaceContact, SurfaceSearch } from './records';
import {
  closestOnFace,
  depthOf,
  faceAt,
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
  weights: Row;
  /** To the vertex from the face's nearest point. */
  offset: Row;
  index: i32;
  /** Over the face's plane. */
  height: f32;
  /** The distance squared, a little less for a vertex that is square in front. */
  rank: f32;
  padding: i32;
}

/** A face looks at a vertex if their normals have a cosine below this. */
const FACING: f32 = -0.1;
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

@inline function standingAt(place: i32): Standing {
  return changetype<Standing>(threadScratch + <usize>place * offsetof<Standing>());
}

@inline function listFacesNear(surface: Surface, point: Row, reach: f32): i32 {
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
  for (let reach = surface.slack; distance == Infinity; reach *= 2) {
    let least = reach * reach;
    for (let entry = 0, count = listFacesNear(surface, point, reach); entry < count; entry++) {
      const face = faceAt(surface, indexAt(surface.listed, entry));
      const weights = closestOnFace(surface.position, face, point);
      const offset = offsetFromFace(surface.position, face, weights, point);
      const height = inner(face.normal, offset);
      const rank = square(offset) - SQUARELY * height * height;
      if (!(rank < least)) continue;
      least = rank;
      distance = height < 0 ? -norm(offset) : norm(offset);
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
function mayHoldOwn(surface: Surface, vertex: usize, face: SurfaceFace, standing: Standing): bool {
  if (vertex == face.a || vertex == face.b || vertex == face.c) return false;
  const isOver = norm(across(standing.offset, face.normal)) < OVERHANG * surface.slack;
  return (
    isOver && standing.height > -depthOf(surface, face) && !isBuiltBehind(surface, vertex, face)
  );
}

/**
 * Lists the faces that look at a vertex from within `reach`, or from up to `depth` in front of it,
 * with the nearest first. With a `parting` that is not zero, only those that look along it count.
 */
function findStandings(
  own: Surface,
  vertex: usize,
  other: Surface,
  reach: f32,
  depth: f32,
  parting: Row,
): i32 {
  const point = placeOf(own, vertex);
  const normal = rowIn(own.normal, vertex);
  const farthest = max(reach, depth);
  const isParting = square(parting) > 0;
  let count = 0;
  for (let entry = 0, listed = listFacesNear(other, point, farthest); entry < listed; entry++) {
    const index = indexAt(other.listed, entry);
    const face = faceAt(other, index);
    const height = inner(face.normal, point - placeOf(other, face.a));
    if (!((inner(face.normal, normal) < FACING) & (height < reach) & (height > -depth))) continue;
    if (isParting && !(inner(face.normal, parting) > ALONG_PARTING)) continue;
    const standing = standingAt(count);
    standing.index = index;
    standing.height = height;
    standing.weights = closestOnFace(other.position, face, point);
    standing.offset = offsetFromFace(other.position, face, standing.weights, point);
    standing.rank = square(standing.offset) - SQUARELY * height * abs(height);
    if (!(standing.rank < farthest * farthest)) continue;
    if (own == other && !mayHoldOwn(own, vertex, face, standing)) continue;
    if (standing.rank < standingAt(0).rank) swapStandings(standing, standingAt(0));
    if (count < MOST_STANDINGS) count++;
  }
  return count;
}

@inline function swapStandings(first: Standing, second: Standing): void {
  for (let at: usize = 0; at < offsetof<Standing>(); at += 8) {
    const kept = load<u64>(changetype<usize>(first) + at);
    store<u64>(changetype<usize>(first) + at, load<u64>(changetype<usize>(second) + at));
    store<u64>(changetype<usize>(second) + at, kept);
  }
}

function holdVertex(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  standing: Standing,
  normal: Row,
): void {
  const face = faceAt(other, standing.index);
  const onFace = standing.weights;
  const weights = f32x4(1, -onFace.x, -onFace.y, -onFace.z);
  const corners = face.c == face.b ? 3 : 4;
  const gap = inner(normal, standing.offset);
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
  if (changetype<usize>(contact)) setPartner(contact, other, standing.index);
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

/** Whether the middle of `side` is in front of the plane of `base`. */
@inline function risesOver(surface: Surface, side: SurfaceFace, base: SurfaceFace): bool {
  const origin = placeOf(surface, base.a);
  const sum =
    placeOf(surface, side.a) -
    origin +
    (placeOf(surface, side.b) - origin) +
    (placeOf(surface, side.c) - origin);
  return inner(base.normal, sum) > 0;
}

/** In a hollow, one plane would let a vertex slide into the far side before the next search. */
function holdAtSides(
  search: SurfaceSearch,
  own: Surface,
  vertex: usize,
  other: Surface,
  count: i32,
): void {
  const base = faceAt(other, standingAt(0).index);
  const least = min<f32>(standingAt(0).height, 0) - OVERHANG * other.slack;
  let held = base.normal;
  for (let side = 0; side < MOST_SIDES; side++) {
    let nearest = changetype<Standing>(0);
    for (let place = 1; place < count; place++) {
      const standing = standingAt(place);
      const face = faceAt(other, standing.index);
      if (changetype<usize>(nearest) && !(standing.rank < nearest.rank)) continue;
      const rise = min(square(face.normal - base.normal), square(face.normal - held));
      if (rise < LEAST_RISE * LEAST_RISE || standing.height < least) continue;
      if (risesOver(other, face, base) && risesOver(other, base, face)) nearest = standing;
    }
    if (!changetype<usize>(nearest)) return;
    held = faceAt(other, nearest.index).normal;
    holdVertex(search, own, vertex, other, nearest, held);
    nearest.height = -Infinity;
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
  if (findStandings(own, vertex, other, 0, size, partingOf(own, other)) > 0)
    holdVertex(
      search,
      own,
      vertex,
      other,
      standingAt(0),
      faceAt(other, standingAt(0).index).normal,
    );
  return true;
}

function meetVertex(search: SurfaceSearch, own: Surface, vertex: usize, other: Surface): void {
  const point = placeOf(own, vertex);
  const sunk = max(own.sunk, other.sunk);
  const mayBeDeep =
    own != other && sunk > other.slack * 0.5 && !isOutside(point, other.low, other.high);
  if (mayBeDeep && leaveSolid(search, own, vertex, other, sunk + other.slack)) return;
  const depth = other.slack + min(sunk, 2 * other.slack);
  const count = findStandings(own, vertex, other, search.reach, depth, zeroRow());
  if (count == 0) return;

  const nearest = standingAt(0);
  const overhang = OVERHANG * other.slack;
  let normal = faceAt(other, nearest.index).normal;
  const isOver = square(across(nearest.offset, normal)) < overhang * overhang;
  if (nearest.height > 0) {
    // Beside the face, it is nearest to an edge or a corner.
    if (!isOver) normal = unit(nearest.offset);
    if (!(inner(normal, rowIn(own.normal, vertex)) < FACING)) return;
  } else if (own != other && !(isOver && nearest.height > -overhang)) {
    // It may be behind the face's plane and yet outside the solid.
    if (!(signedDistance(other, point, depth) < (isOver ? overhang : 0))) return;
  }
  holdVertex(search, own, vertex, other, nearest, normal);
  holdAtSides(search, own, vertex, other, count);
}

/** Both surfaces must be fitted. They may be one. */
export function meetWithVertices(search: SurfaceSearch, own: Surface, other: Surface): void {
  const low = other.low - everyAxis(search.reach);
  const high = other.high + everyAxis(search.reach);
  for (let vertex = own.begin; vertex < own.end; vertex += sizeof<Row>()) {
    if (isOutside(placeOf(own, vertex), low, high)) continue;
    if (square(rowIn(own.normal, vertex)) > 0) meetVertex(search, own, vertex, other);
  }
}
