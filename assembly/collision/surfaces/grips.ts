// The warm start: a contact that is found again starts from the force that it had. So a heap needs
// one pass a substep, and a body that stands does not creep.
import { across, inner, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { addAngularReaction, addReaction } from '../obstacles/reactions';
import { obstacleCount } from '../obstacles/table';
import {
  endOfRun,
  Grip,
  GRIP_BYTES,
  NO_OBSTACLE,
  pairAt,
  pairOfContact,
  SurfaceContact,
  SurfaceSearch,
} from './records';
import { SurfaceFace } from './surface';

/** Tells an obstacle of the impulses that a contact has given since it last did. */
function reportImpulses(contact: SurfaceContact): void {
  if (contact.obstacle == NO_OBSTACLE || square(contact.total) == 0) return;
  addReaction(contact.obstacle, contact.anchor, -contact.total);
  addAngularReaction(contact.obstacle, -contact.moment);
  contact.total = contact.moment = zeroRow();
}

function keepGrip(search: SurfaceSearch, contact: SurfaceContact): void {
  reportImpulses(contact);
  const size = square(contact.force);
  if (!(size > 0 && size < Infinity)) return;
  const grip = changetype<Grip>(search.gripsEnd);
  search.gripsEnd += GRIP_BYTES;
  assert(search.gripsEnd <= search.grips + <usize>search.capacity * GRIP_BYTES, 'the grips fit');
  grip.normal = contact.normal;
  grip.force = contact.force;
  grip.point = contact.point;
  grip.surface = contact.first;
  grip.vertex = contact.vertexAt(0);
  grip.mark = contact.mark;
  grip.partner = contact.partner;
  grip.feature = contact.feature;
  grip.depth = max<f32>(0, -contact.gap);
  const load = inner(contact.force, contact.normal);
  grip.energy = contact.stiffness > 0 ? load * (load / contact.stiffness) * 0.5 : 0;
}

/** The contacts of stale pairs leave their grips, and are taken off the list. */
export function keepGrips(search: SurfaceSearch): void {
  for (let run = search.contacts; run < search.contactsEnd; run = endOfRun(search, run)) {
    if (!pairOfContact(search, run).isStale) continue;
    for (let at = run, end = endOfRun(search, run); at < end; at += search.contactBytes)
      keepGrip(search, changetype<SurfaceContact>(at));
  }
  dropContacts(search);
}

/** Takes the contacts of stale pairs off the list. */
export function dropContacts(search: SurfaceSearch): void {
  let kept = search.contacts;
  for (let run = kept, end = run; run < search.contactsEnd; run = end) {
    end = endOfRun(search, run);
    if (pairOfContact(search, run).isStale) continue;
    if (kept != run) memory.copy(kept, run, end - run);
    kept += end - run;
  }
  search.contactsEnd = kept;
  for (let index = 0; index < search.pairCount; index++)
    if (pairAt(search, index).isStale) pairAt(search, index).hasContacts = 0;
}

/** Forgets all grips but those of sleeping surfaces. */
export function dropGrips(search: SurfaceSearch): void {
  let kept = search.grips;
  for (let at = kept; at < search.gripsEnd; at += GRIP_BYTES) {
    if (!changetype<Grip>(at).surface.isAsleep) continue;
    if (kept != at) memory.copy(kept, at, GRIP_BYTES);
    kept += GRIP_BYTES;
  }
  search.gripsEnd = kept;
}

export function countSleepingGrips(search: SurfaceSearch): i32 {
  let count = 0;
  for (let at = search.grips; at < search.gripsEnd; at += GRIP_BYTES)
    count += changetype<Grip>(at).surface.isAsleep;
  return count;
}

/** Lets the grips of sleeping surfaces, or else of the others, push on their obstacles. */
export function reactWithGrips(search: SurfaceSearch, seconds: f32, isAsleep: i32): void {
  for (let at = search.grips; at < search.gripsEnd; at += GRIP_BYTES) {
    const grip = changetype<Grip>(at);
    const obstacle = grip.partner - 1;
    if (grip.surface.isAsleep == isAsleep && <u32>obstacle < <u32>obstacleCount())
      addReaction(obstacle, grip.point, times(grip.force, -seconds));
  }
}

@inline function gripCountOf(search: SurfaceSearch): usize {
  return (search.gripsEnd - search.grips) / GRIP_BYTES;
}

/** There must be a grip. */
@inline function bucketOf(search: SurfaceSearch, vertex: usize): usize {
  return search.buckets + 4 * ((vertex / sizeof<Row>()) % gripCountOf(search));
}

/** Before a search: lists the grips by their first vertices. */
export function indexGrips(search: SurfaceSearch): void {
  memory.fill(search.buckets, 0, 4 * gripCountOf(search));
  for (let at = search.grips; at < search.gripsEnd; at += GRIP_BYTES) {
    const grip = changetype<Grip>(at);
    const bucket = bucketOf(search, grip.vertex);
    grip.next = load<Grip>(bucket);
    store<Grip>(bucket, grip);
  }
}

/** Whether a feature of an obstacle bore on a face when that was last solved. */
export function isFaceGripped(
  search: SurfaceSearch,
  face: SurfaceFace,
  obstacle: i32,
  feature: i32,
): bool {
  if (gripCountOf(search) == 0) return false;
  for (let grip = load<Grip>(bucketOf(search, face.a)); changetype<usize>(grip); grip = grip.next) {
    const isOwn = grip.vertex == face.a && grip.mark == face.b;
    if (isOwn && grip.partner == obstacle + 1 && grip.feature == feature) return true;
  }
  return false;
}

/** Gives a contact the first free grip that is of its own features, or only of its own partner. */
function inherit(contact: SurfaceContact, bucket: usize, isExact: bool): void {
  let link = bucket;
  for (let grip = load<Grip>(link); changetype<usize>(grip); grip = grip.next) {
    const isOwn =
      grip.vertex == contact.vertexAt(0) &&
      grip.mark == contact.mark &&
      grip.surface == contact.first;
    const isSame = isExact
      ? grip.partner == contact.partner && grip.feature == contact.feature
      : grip.partner == contact.partner || grip.partner == 0;
    if (isOwn && isSame) {
      // The load turns with the normal, and friction keeps what still lies across it.
      const load = inner(grip.force, grip.normal);
      const rubbing = across(grip.force - times(grip.normal, load), contact.normal);
      const kept = load * max<f32>(0, inner(grip.normal, contact.normal));
      contact.force = times(contact.normal, kept) + rubbing;
      contact.hasGrip = true;
      store<Grip>(link, grip.next);
      return;
    }
    link = changetype<usize>(grip) + offsetof<Grip>('next');
  }
}

/**
 * Sets the `force` of the contacts from `first` on. A point that has slid on to another feature
 * takes the grip that no other has a better claim to.
 */
export function inheritGrips(search: SurfaceSearch, first: usize): void {
  if (gripCountOf(search) == 0) return;
  for (let pass = 0; pass < 2; pass++) {
    for (let at = first; at < search.contactsEnd; at += search.contactBytes) {
      const contact = changetype<SurfaceContact>(at);
      if (!contact.hasGrip) inherit(contact, bucketOf(search, contact.vertexAt(0)), pass == 0);
    }
  }
}
