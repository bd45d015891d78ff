// A vertex that has sunk into a thin obstacle may be nearer to its far side, and one that lies on
// an open mesh is on either side by rounding alone. So obstacles are measured from where the vertex
// would be if it had not sunk. The way there is its lift, which remembers the side that it came
// from.
import { greater, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { inner, norm, over, Row, times, withoutW } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { isOpenMesh } from '../obstacles/bounds';
import { findTriangleOnRay, meshHitAt } from '../obstacles/mesh';
import { poseAt, toLocal, toWorld } from '../obstacles/motion';
import { askMesh, measureNearest } from '../obstacles/point';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../obstacles/surface';
import { obstacleAt } from '../obstacles/table';
import { listObstacles } from '../obstacles/tree';
import { SurfaceScratch } from './obstacle-vertices';
import { endOfRun, pairAt, pairOfContact, SurfaceContact, SurfaceSearch } from './records';
import { addToRow, faceAt, placeOf, rowIn, Surface } from './surface';

/** In slops: how far out of an obstacle a vertex is lifted. */
const CLEARANCE: f32 = 4;
/** A vertex that was placed looks from this share of the way to the middle of its elements. */
const INWARD: f32 = 0.6;
/** Lifted over one face of a hollow, a vertex may be behind the next. */
const MOST_CROSSINGS = 8;

@inline function clearLifts(surface: Surface): void {
  memory.fill(surface.lift + surface.begin, 0, surface.end - surface.begin);
}

@inline function isSheet(index: i32): bool {
  return isOpenMesh(obstacleAt(index)) && !obstacleAt(index).isOneWay;
}

/** Follows a search of the listed obstacles. Keeps where it looked from, for `undoCrossings`. */
export function noteSightings(surface: Surface, list: usize, count: i32, time: f32): void {
  surface.sightedTime = -1;
  for (let entry = 0; entry < count; entry++)
    if (isSheet(indexAt(list, entry))) surface.sightedTime = time;
  if (surface.sightedTime < 0) return;
  for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>())
    store<Row>(surface.sighted + vertex, placeOf(surface, vertex) + rowIn(surface.lift, vertex));
}

@inline function liftedPlaceOf(surface: Surface, vertex: usize): Row {
  const since = rowIn(surface.move, vertex) - rowIn(surface.moved, vertex);
  return placeOf(surface, vertex) + (since + rowIn(surface.lift, vertex));
}

/** Lifts a vertex back over the first triangle that it has passed. False if there is none. */
function undoCrossing(surface: Surface, vertex: usize, index: i32, time: f32): bool {
  const sheet = obstacleAt(index);
  const point = liftedPlaceOf(surface, vertex);
  let pose = poseAt(sheet, time);
  const end = toLocal(pose, point - pose.position);
  const query = askMesh(
    sheet,
    poseAt(sheet, surface.sightedTime),
    rowIn(surface.sighted, vertex),
    0,
  );
  const path = end - query.point;
  const length = norm(path);
  if (!(length > 0 && length < Infinity)) return false;
  query.direction = over(path, length);
  query.reach = length + query.rounding;
  if (!findTriangleOnRay(query)) return false;
  const hit = meshHitAt(0);
  const cosine = inner(hit.normal, query.direction);
  const depth = abs(cosine) * (length - hit.distance) + CLEARANCE * query.rounding;
  pose = poseAt(sheet, time);
  addToRow(surface.lift + vertex, times(toWorld(pose, hit.normal), cosine < 0 ? depth : -depth));
  return true;
}

/**
 * A vertex that slides up to a crease has no contact yet with the face beyond it, and may go a
 * little way through. A solid would tell, but an open mesh has only the vertex's path to go by.
 */
function undoCrossings(surface: Surface, time: f32): void {
  let low = f32x4.splat(Infinity);
  let high = -low;
  for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>()) {
    const from = rowIn(surface.sighted, vertex);
    const to = liftedPlaceOf(surface, vertex);
    low = minimum<Row>(low, minimum<Row>(from, to));
    high = maximum<Row>(high, maximum<Row>(from, to));
  }
  const list = threadScratch + SurfaceScratch.near;
  for (let entry = 0, count = listObstacles(low, high, list); entry < count; entry++) {
    const index = indexAt(list, entry);
    // One with a mass has been pushed off the way that it was sighted on.
    if (!isSheet(index) || obstacleAt(index).inverseMass > 0) continue;
    for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>()) {
      let crossings = 0;
      while (crossings < MOST_CROSSINGS && undoCrossing(surface, vertex, index, time)) crossings++;
    }
  }
}

/** Brings the gaps of a run of contacts up to date. Returns the deepest finite overlap, or 0. */
function measureRun(search: SurfaceSearch, run: usize, end: usize): f32 {
  let depth: f32 = 0;
  for (let at = run; at < end; at += search.contactBytes) {
    const contact = changetype<SurfaceContact>(at);
    contact.gap = contact.gapAt(contact.moved, search.time);
    if (isFinite(contact.gap)) depth = greater(depth, -contact.gap);
  }
  return depth;
}

/** Lifts the vertices of a run of contacts with obstacles clear of their planes. */
function liftRun(search: SurfaceSearch, run: usize, end: usize): void {
  for (let at = run; at < end; at += search.contactBytes) {
    const contact = changetype<SurfaceContact>(at);
    if (contact.vertexCount > 1 || !isFinite(contact.gap)) continue;
    const lift = contact.first.lift + contact.vertexAt(0);
    const lacking = CLEARANCE * contact.slop - contact.gap - inner(contact.normal, load<Row>(lift));
    if (lacking > 0) addToRow(lift, times(contact.normal, lacking));
  }
}

/**
 * Measures the contacts of stale pairs at the surfaces' `move`, before they are dropped, and keeps
 * what the next search must know of them: the lifts, and how deep surfaces have sunk in each other.
 */
export function rememberDepths(search: SurfaceSearch): void {
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    if (pair.isStale && pair.hasContacts && !changetype<usize>(pair.second)) clearLifts(pair.first);
  }
  for (let run = search.contacts; run < search.contactsEnd; run = endOfRun(search, run)) {
    const pair = pairOfContact(search, run);
    if (!pair.isStale) continue;
    const end = run + pair.runBytes;
    const depth = measureRun(search, run, end);
    if (changetype<usize>(pair.second)) {
      pair.first.sunk = maximum<f32>(pair.first.sunk, depth);
      pair.second.sunk = maximum<f32>(pair.second.sunk, depth);
    } else {
      // The second pass mends what one side of a wedge has undone of the other's.
      for (let pass = 0; pass < 2; pass++) liftRun(search, run, end);
    }
  }
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    const isSighted =
      pair.hasContacts && !changetype<usize>(pair.second) && pair.first.sightedTime >= 0;
    if (pair.isStale && isSighted) undoCrossings(pair.first, search.time);
  }
}

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

/** `inward` leads from a vertex into its own solid. */
function liftThroughSheet(
  surface: Surface,
  vertex: usize,
  inward: Row,
  index: i32,
  time: f32,
): void {
  measureNearest(index, placeOf(surface, vertex) + inward, norm(inward), time, FOUND);
  const gap = FOUND.distance - inner(FOUND.normal, inward);
  const lacking =
    CLEARANCE * FOUND.rounding - gap - inner(FOUND.normal, rowIn(surface.lift, vertex));
  if (lacking > 0) addToRow(surface.lift + vertex, times(FOUND.normal, lacking));
}

/**
 * For a surface that has been placed, with no past. Where it lies on an open mesh, or a little way
 * through, it is taken to be on the side that its elements are.
 */
export function findFirstLifts(surface: Surface, list: usize, count: i32, time: f32): void {
  clearLifts(surface);
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(list, entry);
    if (!isSheet(index)) continue;
    // The rows of normals are borrowed, with a count of the faces in w.
    const sums = surface.normal;
    surface.isFitted = 0;
    memory.fill(sums + surface.begin, 0, surface.end - surface.begin);
    for (let each = 0; each < surface.faceCount; each++) {
      const face = faceAt(surface, each);
      const early = placeOf(surface, face.a) + placeOf(surface, face.b);
      const middle = times(early + placeOf(surface, face.c) + placeOf(surface, face.inner), 0.25);
      for (let corner = 0; corner < 3; corner++) {
        const vertex = corner == 0 ? face.a : corner == 1 ? face.b : face.c;
        addToRow(sums + vertex, middle - placeOf(surface, vertex) + f32x4(0, 0, 0, 1));
      }
    }
    for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>()) {
      const sum = rowIn(sums, vertex);
      if (sum.w > 0)
        liftThroughSheet(surface, vertex, times(withoutW(sum), INWARD / sum.w), index, time);
    }
  }
}
