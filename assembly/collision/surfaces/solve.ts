// Solves the contacts of an explicit substep, by the law of ../contacts/. It follows the
// kick of the forces, and changes the velocities so that no gap has closed after the next drift.
import { clamp, greater, lesser } from '../../core/lanes/lanes';
import { cross, inner, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { Contact } from '../contacts/contact';
import { exchangeImpulse, relativeVelocity, solveContact, weighContact } from '../contacts/law';
import { OBSTACLE, ObstacleSide } from '../contacts/sides';
import { anyObstacleYields } from '../obstacles/table';
import { endOfRun, NO_OBSTACLE, SurfaceContact, SurfaceSearch } from './records';
import { addToRow } from './surface';

/** The side of a contact that is its weighted vertices. Between two surfaces, it is both sides. */
@unmanaged class CornersSide {
  @inline velocityAt(base: Contact): Row {
    const contact = changetype<SurfaceContact>(base);
    const weights = contact.weights;
    const early =
      times(load<Row>(contact.velocityAddress(0)), weights.x) +
      times(load<Row>(contact.velocityAddress(1)), weights.y);
    const late =
      times(load<Row>(contact.velocityAddress(2)), weights.z) +
      times(load<Row>(contact.velocityAddress(3)), weights.w);
    return early + late;
  }

  @inline inverseMassAlong(base: Contact, _direction: Row): f32 {
    const contact = changetype<SurfaceContact>(base);
    const products = contact.weights * contact.shares;
    return products.x + products.y + products.z + products.w;
  }

  @inline push(base: Contact, impulse: Row): void {
    const contact = changetype<SurfaceContact>(base);
    const shares = contact.shares;
    addToRow(contact.velocityAddress(0), times(impulse, shares.x));
    if (contact.vertexCount == 1) return;
    addToRow(contact.velocityAddress(1), times(impulse, shares.y));
    addToRow(contact.velocityAddress(2), times(impulse, shares.z));
    addToRow(contact.velocityAddress(3), times(impulse, shares.w));
  }
}

const CORNERS = changetype<CornersSide>(0);
/** The share of an overlap that one substep undoes. */
const RECOVERY: f32 = 0.2;
/**
 * Contacts with obstacles that share a vertex undo each other's work. What one pass left of that
 * would be an overlap, and undoing it would feed a swing. So they are solved until they agree.
 */
const MOST_PASSES = 16;

/** An obstacle that has been pushed goes on from where it is, at its new velocity. */
function followYields(search: SurfaceSearch, time: f32): void {
  if (!anyObstacleYields()) return;
  for (let at = search.contacts; at < search.contactsEnd; at += search.contactBytes) {
    const contact = changetype<SurfaceContact>(at);
    if (!contact.yields) continue;
    const velocity = OBSTACLE.velocityAt(contact);
    contact.level += inner(contact.normal, velocity - contact.surfaceVelocity) * time;
    contact.surfaceVelocity = velocity;
  }
}

/** The impulse of a spring over `seconds`, taken at their end, which is stable at any stiffness. */
function springLoad(contact: SurfaceContact, seconds: f32): f32 {
  const parting = inner(
    relativeVelocity<CornersSide, ObstacleSide>(contact, CORNERS, OBSTACLE),
    contact.normal,
  );
  const freeGap = contact.gap + (parting - contact.load / contact.normalMass) * seconds;
  const softness = <f32>1 / (contact.stiffness * seconds) + seconds / contact.normalMass;
  return greater(0, -freeGap / softness);
}

/** Returns whether that changed its drift by more than its slop. */
@inline function solveOne(contact: SurfaceContact, time: f32, seconds: f32, rate: f32): bool {
  const gap = contact.gapAt(contact.moved, time);
  contact.gap = gap;
  let leastSpeed = -gap * rate;
  let mostLoad: f32 = Infinity;
  if (contact.stiffness > 0) mostLoad = springLoad(contact, seconds);
  else if (gap < 0)
    leastSpeed = clamp<f32>((-gap - contact.slop) * RECOVERY * rate, 0, contact.partingSpeed);
  // Most contacts are still open, and stay so.
  const velocity = relativeVelocity<CornersSide, ObstacleSide>(contact, CORNERS, OBSTACLE);
  if (square(contact.force) == 0 && inner(velocity, contact.normal) >= leastSpeed) return false;
  const before = contact.impulse;
  solveContact<CornersSide, ObstacleSide>(contact, CORNERS, OBSTACLE, leastSpeed, mostLoad);
  contact.force = contact.load > 0 ? times(contact.impulse, rate) : zeroRow();
  const slop = contact.slop * rate * contact.normalMass;
  return square(contact.impulse - before) > slop * slop;
}

/** Keeps what an obstacle is to be told of. */
@inline function bookImpulse(contact: SurfaceContact): void {
  if (square(contact.impulse) == 0) return;
  const moved = contact.moved;
  contact.point = contact.anchor + moved;
  contact.total += contact.impulse;
  contact.moment += cross(moved, contact.impulse);
}

@inline function isWithObstacles(run: usize): bool {
  return changetype<SurfaceContact>(run).obstacle != NO_OBSTACLE;
}

/** Solves the contacts with obstacles once, or else the others. True if any has changed. */
function solvePass(search: SurfaceSearch, withObstacles: bool, time: f32, seconds: f32): bool {
  const bytes = search.contactBytes;
  const rate = <f32>1 / seconds;
  let changes = 0;
  for (let run = search.contacts; run < search.contactsEnd; run = endOfRun(search, run)) {
    if (isWithObstacles(run) != withObstacles) continue;
    for (let at = run, end = endOfRun(search, run); at < end; at += bytes)
      changes += <i32>solveOne(changetype<SurfaceContact>(at), time, seconds, rate);
  }
  return changes > 0;
}

/**
 * Solves the contacts at `time`, for a drift of `seconds`. Each starts from its last force, but
 * from no more than would change its speed by `mostWarmth`.
 */
export function solveSurfaceContacts(
  search: SurfaceSearch,
  time: f32,
  seconds: f32,
  mostWarmth: f32,
): void {
  const first = search.contacts;
  const end = search.contactsEnd;
  const bytes = search.contactBytes;
  for (let at = first; at < end; at += bytes) {
    const contact = changetype<SurfaceContact>(at);
    contact.impulse = zeroRow();
    if (contact.yields) {
      contact.time = time;
      weighContact<CornersSide, ObstacleSide>(contact, CORNERS, OBSTACLE);
    }
    const load = inner(contact.force, contact.normal);
    if (!(load > 0)) continue;
    const warmth = lesser(seconds, (mostWarmth * contact.normalMass) / load);
    exchangeImpulse<CornersSide, ObstacleSide>(
      contact,
      CORNERS,
      OBSTACLE,
      times(contact.force, warmth),
    );
  }
  solvePass(search, false, time, seconds);
  // Obstacles come last, so that no load presses a vertex into one.
  let passes = 1;
  while (solvePass(search, true, time, seconds) && passes < MOST_PASSES) passes++;
  for (let run = first; run < end; run = endOfRun(search, run)) {
    if (!isWithObstacles(run)) continue;
    for (let at = run, runEnd = endOfRun(search, run); at < runEnd; at += bytes)
      bookImpulse(changetype<SurfaceContact>(at));
  }
  followYields(search, time);
}

/**
 * Stops what would close a rigid contact within `seconds`, with one blow that leaves no force
 * behind. A step begins with this, since a velocity may have been written or an obstacle set going.
 */
export function strikeSurfaceContacts(search: SurfaceSearch, time: f32, seconds: f32): void {
  const rate = <f32>1 / seconds;
  for (let pass = 0; pass < 2; pass++) {
    for (let at = search.contacts; at < search.contactsEnd; at += search.contactBytes) {
      const contact = changetype<SurfaceContact>(at);
      if (<i32>(contact.obstacle != NO_OBSTACLE) != pass || contact.stiffness > 0) continue;
      const leastSpeed = -(greater(contact.gap, 0) + contact.slop) * rate;
      const velocity = relativeVelocity<CornersSide, ObstacleSide>(contact, CORNERS, OBSTACLE);
      if (inner(velocity, contact.normal) >= leastSpeed) continue;
      const force = contact.force;
      contact.impulse = zeroRow();
      weighContact<CornersSide, ObstacleSide>(contact, CORNERS, OBSTACLE);
      solveOne(contact, time, seconds, rate);
      if (contact.obstacle != NO_OBSTACLE) bookImpulse(contact);
      contact.force = force;
    }
  }
  followYields(search, time);
}
