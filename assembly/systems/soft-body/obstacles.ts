// Finds the contacts of vertices with obstacles.
import { measureProbes } from '../../collision/obstacles/batch';
import { contactAt, findContacts } from '../../collision/obstacles/contacts';
import { velocityOfSurface } from '../../collision/obstacles/motion';
import { COLUMN, PROBE_DISTANCE, PROBE_X, PROBES_BYTES } from '../../collision/obstacles/probes';
import { SurfacePoint } from '../../collision/obstacles/surface';
import {
  frictionWith,
  obstacleAt,
  obstacleCount,
  TableLayout,
} from '../../collision/obstacles/table';
import { listObstacles } from '../../collision/obstacles/tree';
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import {
  inner,
  norm,
  readRow,
  Row,
  square,
  times,
  uniformRow,
  writeAcross,
  zeroRow,
} from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { contactWeight } from '../../kernels/contact/law';
import { massAt, rowAt, Solid, Vector, VERTEX, verticesEnd, weightAt } from './state/body';
import {
  addContact,
  CONTACT_BYTES,
  contactMassOf,
  isStruckAlong,
  latestContactOf,
  NO_OBSTACLE,
  SoftContact,
} from './contact';
import { stuckMoveOf } from './implicit/springs';
import { enrolYielder, moveOfYielder, yielderAt, yielderOf } from './implicit/yielding';

/** How the obstacles are being measured. */
@unmanaged export class Survey {
  /** The move that the points are given, and the time within the step. */
  probed: Vector;
  time: f32;
  /** What is nearer than this is a contact, if `Vector.move` leaves a gap of less than `margin`. */
  reach: f32;
  margin: f32;
  /** How far a point may have gone behind an open mesh. */
  depth: f32;
  /** No obstacle has yielded farther. */
  yielded: f32;
}

export const SURVEY = changetype<Survey>(memory.data(offsetof<Survey>(), 16));

/**
 * Vertices that share a search for obstacles. Neighbours in the solver's order lie close together.
 */
export const RUN: usize = 64;
/**
 * Where the obstacles near a run are listed in the scratch, and which of its vertices they reach.
 */
export const NEAR_OBSTACLES: usize = PROBES_BYTES;
const IS_REACHED: usize = NEAR_OBSTACLES + 4 * TableLayout.capacity;
export const SPARE_SCRATCH: usize = IS_REACHED + RUN;

/**
 * The most that k times a contact's lever may be, in units of g, so that a resting depth of about
 * g/k stays above its rounding. A weak gravity, or none, counts as `LEAST_GRAVITY`.
 */
const MOST_LEVERED: f32 = 1e7;
const LEAST_GRAVITY: f32 = 10;
/**
 * A contact is at most this many times as stiff as the inertia of an obstacle that yields to it.
 */
const MOST_OVER_YIELDER: f32 = 300;
/**
 * The depth behind an open mesh from which a body at rest is still put out, as a share of its size.
 */
const OPEN_DEPTH: f32 = 0.05;
/** The rounding error of a gap, as a share of its contact's lever. */
const LEVER_ROUNDING: f32 = 4e-7;
/** The least cosine between the normals of one contact at two measurings. */
const SAME_CONTACT: f32 = 0.5;

/** See `Survey`. */
export function beginSurvey(body: Solid, probed: Vector, time: f32, reach: f32, margin: f32): void {
  SURVEY.probed = probed;
  SURVEY.time = time;
  SURVEY.reach = reach;
  SURVEY.margin = margin;
  SURVEY.depth = OPEN_DEPTH * body.size;
  SURVEY.yielded = 0;
  for (let index = 0; index < body.yielderCount; index++)
    SURVEY.yielded = max(SURVEY.yielded, norm(shiftOf(body, yielderAt(body, index).obstacle)));
}

/**
 * How far an obstacle has been pushed off its way. It is measured from points moved back by that.
 */
export function shiftOf(body: Solid, obstacle: i32): Row {
  const yielder = yielderOf(body, obstacle);
  if (!changetype<usize>(yielder)) return zeroRow();
  return rowAt(body, Vector.origin, yielder.offset) + rowAt(body, SURVEY.probed, yielder.offset);
}

@inline export function probeOf(body: Solid, vertex: usize): Row {
  return rowAt(body, Vector.origin, vertex) + rowAt(body, SURVEY.probed, vertex);
}

/** The contact that an earlier measuring made for this one, or else a new one; 0 without room. */
export function claimContact(
  body: Solid,
  vertex: usize,
  mark: usize,
  found: SurfacePoint,
): SoftContact {
  let best = changetype<SoftContact>(0);
  let bestCosine: f32 = -Infinity;
  for (
    let contact = latestContactOf(body, vertex);
    changetype<usize>(contact);
    contact = contact.next
  ) {
    if (contact.obstacle != found.obstacle || contact.mark != mark || contact.startGap < Infinity)
      continue;
    const cosine = inner(contact.normal, found.normal);
    if (cosine <= bestCosine || (cosine < SAME_CONTACT && contact.friction * contact.load > 0))
      continue;
    best = contact;
    bestCosine = cosine;
  }
  return changetype<usize>(best)
    ? best
    : addContact(body, vertex, mark, found.obstacle, found.normal);
}

/**
 * Makes `contact`, whose vertices are set, the plane that was found from `probe`. `toOrigin` goes
 * from there to where its point was when the stage began; far from the world's origin, the rounding
 * of the probe alone is a large part of a depth.
 */
export function setPlane(
  body: Solid,
  contact: SoftContact,
  found: SurfacePoint,
  probe: Row,
  toOrigin: Row,
): void {
  const isNew = contact.stiffness == 0;
  const index = found.obstacle;
  const obstacle = obstacleAt(index);
  const normal = found.normal;
  const yielder = enrolYielder(body, index);
  const timeLeft = <f32>body.time - SURVEY.time;
  contact.point = probe;
  contact.curvature = timeLeft == 0 ? found.curvature : 0;
  contact.yielder = yielder;
  if (obstacle.isRough || !obstacle.isPlain) body.hasCreases = 1;
  contact.friction = frictionWith(index, body.friction);
  let startGap = found.distance + inner(normal, toOrigin - times(found.velocity, timeLeft));
  if (changetype<usize>(yielder))
    startGap -= inner(normal, moveOfYielder(body, Vector.origin, yielder, probe));

  // A depth is rounded like the distance to the obstacle's own point, which may be far larger.
  // Taking each new rounding would keep the forces, and so the caps on friction, from settling.
  contact.lever = inner(f32x4.abs(normal), f32x4.abs(probe - obstacle.position));
  const turn = norm(normal - contact.normal);
  const change = abs(startGap - contact.measuredGap) + turn * (norm(toOrigin) + body.size);
  if (isNew || !(change <= LEVER_ROUNDING * contact.lever)) {
    contact.normal = normal;
    contact.measuredGap = startGap;
  }
  contact.startGap = contact.measuredGap;

  contact.surfaceVelocity = found.velocity;
  if (obstacle.isMoving && !body.isSecondOrder && timeLeft == 0) {
    // A first-order step moves along a chord, so it takes the velocity halfway.
    const halfway = probe + times(toOrigin, 0.5);
    contact.surfaceVelocity = velocityOfSurface(
      index,
      halfway,
      normal,
      <f32>(body.time - body.dt / 2),
    );
  }
  if (isNew) contact.stuckMove = stuckMoveOf(body, contact);

  const gravity = max(norm(readRow(body.gravity, body.dim)), LEAST_GRAVITY);
  const stiffness = minimum<f32>(body.contactStiffness, (MOST_LEVERED * gravity) / contact.lever);
  contact.stiffness = contactWeight<f32>(stiffness, contactMassOf(body, contact), -1);
  if (changetype<usize>(yielder))
    contact.stiffness = min(contact.stiffness, MOST_OVER_YIELDER * weightAt(body, yielder.offset));
}

/** Whether the plane that was found is within the survey's margin after a move of `toMoved`. */
@inline export function isWithinMargin(body: Solid, found: SurfacePoint, toMoved: Row): bool {
  const carried = times(found.velocity, <f32>body.time - SURVEY.time);
  return found.distance + inner(found.normal, toMoved - carried) < SURVEY.margin;
}

function touchVertex(
  body: Solid,
  vertex: usize,
  list: usize,
  count: i32,
  shift: Row,
  reach: f32,
  depth: f32,
): void {
  if (!(massAt(body, vertex) > 0)) return;
  const probe = probeOf(body, vertex) - shift;
  const toOrigin = rowAt(body, Vector.origin, vertex) - probe + rowAt(body, Vector.fine, vertex);
  const toMoved = toOrigin + rowAt(body, Vector.move, vertex) - shift;
  const contacts = findContacts(list, count, probe, reach, depth, SURVEY.time);
  for (let place = 0; place < contacts; place++) {
    const found = contactAt(place);
    if (!isWithinMargin(body, found, toMoved) || isStruckAlong(body, vertex, found)) continue;
    const contact = claimContact(body, vertex, vertex, found);
    if (changetype<usize>(contact)) setPlane(body, contact, found, probe, toOrigin);
  }
}

/** Measures a run against obstacles that have all been shifted alike. Lanes rule most of it out. */
function touchRun(
  body: Solid,
  begin: usize,
  end: usize,
  list: usize,
  count: i32,
  shift: Row,
  reach: f32,
  depth: f32,
): void {
  const probes = threadScratch;
  const isReached = threadScratch + IS_REACHED;
  const length = (end - begin) / VERTEX;
  for (let probe: usize = 0; probe < length; probe++)
    writeAcross(
      probes + PROBE_X + 4 * probe,
      COLUMN,
      probeOf(body, begin + probe * VERTEX) - shift,
    );
  memory.fill(isReached, 0, RUN);
  for (let entry = 0; entry < count; entry++) {
    measureProbes(indexAt(list, entry), SURVEY.time, probes, <i32>length, max(reach, depth));
    for (let probe: usize = 0; probe < length; probe++)
      if (load<f32>(probes + 4 * probe, PROBE_DISTANCE) < reach)
        store<bool>(isReached + probe, true);
  }
  for (let probe: usize = 0; probe < length; probe++)
    if (load<bool>(isReached + probe))
      touchVertex(body, begin + probe * VERTEX, list, count, shift, reach, depth);
}

/** The fastest that the surface of any listed obstacle goes. */
export function fastestOf(list: usize, count: i32): f32 {
  let speed: f32 = 0;
  for (let entry = 0; entry < count; entry++)
    speed = max(speed, obstacleAt(indexAt(list, entry)).speed);
  return speed;
}

function surveyRun(body: Solid, begin: usize, end: usize): void {
  let low = probeOf(body, begin);
  let high = low;
  let squaredTravel: f32 = 0;
  for (let vertex = begin; vertex < end; vertex += VERTEX) {
    const probe = probeOf(body, vertex);
    low = minimum<Row>(low, probe);
    high = maximum<Row>(high, probe);
    squaredTravel = maximum<f32>(squaredTravel, square(rowAt(body, SURVEY.probed, vertex)));
  }
  const largest = maximum<Row>(-low, high);
  const rounding = <f32>4e-7 * (largest.x + largest.y + largest.z) + <f32>1e-7 * body.size;
  const travel = sqrt(squaredTravel);
  const list = threadScratch + NEAR_OBSTACLES;
  // An open mesh has no inside, so a point that has gone through one has left its box.
  const room = uniformRow(SURVEY.reach + SURVEY.yielded + SURVEY.depth + travel, body.dim);
  const count = listObstacles(low - room, high + room, list);
  if (count == 0) return;
  const speed = fastestOf(list, count);
  const timeLeft = <f32>body.time - SURVEY.time;
  const reach = SURVEY.reach + rounding + speed * timeLeft;
  const depth = SURVEY.depth + travel + speed * (<f32>(body.dt + body.lead) - timeLeft);

  let unshifted = 0;
  for (let entry = 0; entry < count; entry++) {
    const index = indexAt(list, entry);
    if (changetype<usize>(yielderOf(body, index)))
      touchRun(body, begin, end, list + 4 * <usize>entry, 1, shiftOf(body, index), reach, depth);
    else setIndex(list, unshifted++, index);
  }
  if (unshifted > 0) touchRun(body, begin, end, list, unshifted, zeroRow(), reach, depth);
}

/** Puts the contacts of obstacles with vertices, or else with faces, out of touch. */
export function releaseContacts(body: Solid, areFaces: bool): void {
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    const isFace = contact.vertexCount > 1;
    if (contact.obstacle != NO_OBSTACLE && isFace == areFaces && !contact.isStruck)
      contact.startGap = Infinity;
  }
}

/** Follows `beginSurvey`. */
export function surveyVertices(body: Solid): void {
  releaseContacts(body, false);
  const end = verticesEnd(body);
  for (let begin: usize = 0; begin < end; begin += RUN * VERTEX)
    surveyRun(body, begin, min(begin + RUN * VERTEX, end));
}

/** Finds the vertices that `Vector.move` puts into an obstacle. */
export function measureVertices(body: Solid): void {
  if (obstacleCount() == 0) return;
  beginSurvey(body, Vector.move, <f32>body.time, 0, 0);
  surveyVertices(body);
}
