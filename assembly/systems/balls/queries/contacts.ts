// Lists what touches now. It runs the search of a slice that takes no time.
import { contactAt, findContacts } from '../../../collision/obstacles/contacts';
import { measureNearest } from '../../../collision/obstacles/point';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import { indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { norm, Row, times, writeRow, zeroRow } from '../../../core/lanes/rows';
import { normalBetween } from '../events/touch';
import { GRID } from '../search/envelopes';
import { listNearby, nearby, nearbyList, sensorList } from '../search/nearby';
import { findNeighbors, visitNeighbors } from '../search/neighbors';
import { surveyJam, surveyMaterials, surveyMotion } from '../search/survey';
import { Ball, ballAt, groupsMeet, roundingOf } from '../state/ball';
import { codeOfFace, codeOfObstacle, measureWall } from '../state/bounds';
import { belongsToSecond, findHeld, heldForce, partnerOf } from '../state/held';
import { regionAt } from '../state/regions';
import { BallsRecord, openWorld, vectorAt, WORLD } from '../state/world';
import { forgetSorting } from './sorted';

/** Columns with room for `capacity` contacts. `count` goes on past that. */
@unmanaged export class ContactList {
  capacity: i32;
  count: i32;
  a: usize;
  b: usize;
  point: usize;
  normal: usize;
  force: usize;
}

/** In radii. Balls in a heap lie this near without pressing. An envelope has more room. */
const TOUCHING_GAP: f32 = 0.01;

const LIST = changetype<ContactList>(memory.data(offsetof<ContactList>()));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

function reachOf(ball: Ball): f32 {
  return ball.radius * (TOUCHING_GAP + 1) + roundingOf(ball.position);
}

/** `normal` points at `other`. `slot` is the held contact, or −1. */
function addContact(ball: Ball, other: i32, normal: Row, slot: i32): void {
  const entry = LIST.count++;
  if (entry >= LIST.capacity) return;
  const isSwapped = other >= 0 && other < ball.item;
  setIndex(LIST.a, entry, select(other, ball.item, isSwapped));
  setIndex(LIST.b, entry, select(ball.item, other, isSwapped));
  writeRow(vectorAt(LIST.point, entry), WORLD.dim, ball.position + times(normal, ball.radius));
  // Adding 0 turns −0 into 0.
  writeRow(vectorAt(LIST.normal, entry), WORLD.dim, zeroRow() + (isSwapped ? -normal : normal));
  setFloat(LIST.force, entry, heldForce(slot));
}

function addPair(first: i32, second: i32): void {
  const isSwapped = belongsToSecond(ballAt(first), ballAt(second));
  const a = ballAt(select(second, first, isSwapped));
  const b = ballAt(select(first, second, isSwapped));
  const offset = b.position - a.position;
  const distance = norm(offset);
  if (distance > reachOf(a) + b.radius || !groupsMeet(a, b)) return;
  addContact(a, b.item, normalBetween(a, b, offset, distance), findHeld(a, b.item));
}

function addPairOnce(first: i32, second: i32): void {
  if (first < second) addPair(first, second);
}

function addPairs(): void {
  if (WORLD.hasGivenUp) {
    // The lists of pairs have run out of room.
    for (let index = 0; index < WORLD.count; index++)
      visitNeighbors(index, GRID.levelCount, addPairOnce);
    return;
  }
  for (let index = 0; index <= WORLD.regionCount; index++) {
    const region = regionAt(index);
    for (let pair = region.pairs; pair < region.pairsEnd; pair += 4)
      addPair(load<i32>(pair - WORLD.pairColumn), load<i32>(pair));
  }
}

function addSurface(ball: Ball, code: i32, found: SurfacePoint): void {
  addContact(ball, code, -found.normal, findHeld(ball, partnerOf(found.obstacle, found.feature)));
}

function addSurfaces(ball: Ball): void {
  const reach = reachOf(ball);
  for (let face = 0; face < 2 * WORLD.dim; face++) {
    measureWall(face, ball.position, FOUND);
    if (FOUND.distance <= reach) addSurface(ball, codeOfFace(face), FOUND);
  }
  if (WORLD.obstacleCount == 0) return;
  listNearby(ball, ball.position, reach);
  const count = findContacts(nearbyList(), nearby().solids, ball.position, reach, ball.radius, 0);
  for (let entry = 0; entry < count; entry++)
    addSurface(ball, codeOfObstacle(contactAt(entry).obstacle), contactAt(entry));
  for (let entry = 0; entry < nearby().sensors; entry++) {
    const sensor = indexAt(sensorList(), entry);
    measureNearest(sensor, ball.position, reach, 0, FOUND);
    if (FOUND.distance <= ball.radius) addContact(ball, codeOfObstacle(sensor), -FOUND.normal, -1);
  }
}

/** Returns how many there are, or −1 if a value is out of range. There must be a ball. */
export function ballsListContacts(record: BallsRecord, list: ContactList): i32 {
  openWorld(record);
  forgetSorting(record);
  if (!surveyMaterials() || !surveyMotion()) return -1;
  surveyJam();
  WORLD.span = WORLD.skin = WORLD.fallSpeed = 0;
  WORLD.hasGivenUp = WORLD.hasSensors = WORLD.hasStepped = false;
  findNeighbors();
  memory.copy(changetype<usize>(LIST), changetype<usize>(list), offsetof<ContactList>());
  addPairs();
  for (let index = 0; index < WORLD.count; index++) {
    if (ballAt(index).isNearSurface) addSurfaces(ballAt(index));
  }
  return LIST.count;
}
