// A stage's list of contacts. Each is a plane that a point of the body is to stay in front of: a
// vertex or a point of a face against an obstacle, or the offset between two points of the body.
import { SurfacePoint } from '../../collision/obstacles/surface';
import { inner, Row, times } from '../../core/lanes/rows';
import { Block } from './implicit/block';
import { massAt, rowAt, Solid, Vector, wordOf } from './state/body';
import { moveOfYielder, Yielder } from './implicit/yielding';

export const NO_OBSTACLE = -1;

/** It begins with the Hessian that the border holds for it. */
@unmanaged export class SoftContact extends Block {
  normal: Row;
  /** Where it acts. */
  point: Row;
  /** On the body's point, at the last evaluation. */
  force: Row;
  /** The point is the sum of up to four vertices, each times its weight. */
  weights: Row;
  /** The obstacle's surface, conveyor included. */
  surfaceVelocity: Row;
  /**
   * Friction acts across this normal. It starts from the force `grip`, with no slip at `stuckMove`.
   */
  frictionNormal: Row;
  grip: Row;
  stuckMove: Row;
  vertex0: usize;
  vertex1: usize;
  vertex2: usize;
  vertex3: usize;
  vertexCount: i32;
  /** With `vertex0`, this tells it from stage to stage: the next vertex of its edge or face. */
  mark: usize;
  obstacle: i32;
  /** The face or edge of the body that it meets. */
  feature: i32;
  yielder: Yielder;
  /** The next with the same `vertex0`. */
  next: SoftContact;
  /** The gap with no move, or Infinity if the last measuring did not find it; and the gap now. */
  startGap: f32;
  gap: f32;
  /** N/m. */
  stiffness: f32;
  /** The size of the lengths whose difference is the gap. */
  lever: f32;
  friction: f32;
  /** The normal force that limits friction. It lags, so that friction has a potential. */
  load: f32;
  /** The friction force over the slip that brings it, in N/m. */
  slipStiffness: f32;
  /** Of a round obstacle, in 1/m; negative in a container. */
  curvature: f32;
  /** The trace of its Hessian when the border last went without a part of it. */
  waived: f32;
  /** `startGap` as it was last measured. */
  measuredGap: f32;
  /** The vertex's path struck this plane, which stands for the obstacle until the stage ends. */
  isStruck: i32;
  padding0: i32;
  padding1: i32;
  padding2: i32;

  @inline vertexAt(corner: i32): usize {
    return load<usize>(
      changetype<usize>(this) + 4 * <usize>corner,
      offsetof<SoftContact>('vertex0'),
    );
  }
  @inline weightAt(corner: i32): f32 {
    return load<f32>(changetype<usize>(this) + 4 * <usize>corner, offsetof<SoftContact>('weights'));
  }
  /** Whether it joins unknowns, so that no vertex's own block of the Hessian can hold it. */
  @inline get isCoupled(): bool {
    return this.vertexCount > 1 || changetype<usize>(this.yielder) != 0;
  }
}

export const CONTACT_BYTES: usize = offsetof<SoftContact>();

/** What a contact leaves to the next stage, so that a body that stands does not creep. */
@unmanaged export class Grip {
  normal: Row;
  force: Row;
  point: Row;
  vertex: usize;
  mark: usize;
  obstacle: i32;
  next: Grip;
}

export const GRIP_BYTES: usize = offsetof<Grip>();

/** The least cosine between the normals of a grip and a contact that carries it on. */
const SAME_SURFACE: f32 = 0.7;
/** Normals with a lower cosine are those of an obstacle's near and far sides. */
export const OPPOSED: f32 = -0.25;

@inline export function latestContactOf(body: Solid, vertex: usize): SoftContact {
  return load<SoftContact>(wordOf(body.latestContacts, vertex));
}

/** Whether the vertex has struck this surface of an obstacle, or the one opposite. */
export function isStruckAlong(body: Solid, vertex: usize, found: SurfacePoint): bool {
  for (
    let contact = latestContactOf(body, vertex);
    changetype<usize>(contact);
    contact = contact.next
  ) {
    if (!contact.isStruck || contact.obstacle != found.obstacle) continue;
    const cosine = inner(contact.normal, found.normal);
    if (cosine > SAME_SURFACE || cosine < OPPOSED) return true;
  }
  return false;
}

/** What a vertex's contact stiffness is in proportion to. */
@inline export function contactMassAt(body: Solid, vertex: usize): f32 {
  return massAt(body, vertex) * load<f32>(wordOf(body.contactScales, vertex));
}

/** The mass that a push on the contact's point meets. Infinity if nothing can move it. */
export function contactMassOf(body: Solid, contact: SoftContact): f32 {
  if (contact.vertexCount == 1) return contactMassAt(body, contact.vertex0);
  let inverse: f32 = 0;
  for (let corner = 0; corner < contact.vertexCount; corner++) {
    const mass = contactMassAt(body, contact.vertexAt(corner));
    if (mass > 0) inverse += (contact.weightAt(corner) * contact.weightAt(corner)) / mass;
  }
  return <f32>1 / inverse;
}

/** A vector's value at the contact's point, less the obstacle's if that yields. */
@inline export function relativeRow(body: Solid, vector: Vector, contact: SoftContact): Row {
  let sum = times(rowAt(body, vector, contact.vertex0), contact.weightAt(0));
  for (let corner = 1; corner < contact.vertexCount; corner++)
    sum += times(rowAt(body, vector, contact.vertexAt(corner)), contact.weightAt(corner));
  if (changetype<usize>(contact.yielder))
    sum -= moveOfYielder(body, vector, contact.yielder, contact.point);
  return sum;
}

/** Gives a new contact the forces of the grip that it carries on, which no other can then take. */
function inheritGrip(body: Solid, contact: SoftContact): void {
  let link = wordOf(body.latestGrips, contact.vertex0);
  for (let grip = load<Grip>(link); changetype<usize>(grip); grip = grip.next) {
    if (grip.mark == contact.mark && inner(grip.normal, contact.normal) > SAME_SURFACE) {
      if (!body.isSearching) contact.load = max<f32>(inner(grip.force, grip.normal), 0);
      contact.grip = grip.force - times(grip.normal, inner(grip.force, grip.normal));
      store<Grip>(link, grip.next);
      return;
    }
    link = changetype<usize>(grip) + offsetof<Grip>('next');
  }
}

/** A new contact of one vertex, for the caller to fill in; 0 if the list is full. */
export function addContact(
  body: Solid,
  vertex: usize,
  mark: usize,
  obstacle: i32,
  normal: Row,
): SoftContact {
  if (body.contactsEnd == body.contactsLimit) return changetype<SoftContact>(0);
  const contact = changetype<SoftContact>(body.contactsEnd);
  memory.fill(body.contactsEnd, 0, CONTACT_BYTES);
  body.contactsEnd += CONTACT_BYTES;
  contact.vertex0 = vertex;
  contact.vertexCount = 1;
  contact.weights = f32x4(1, 0, 0, 0);
  contact.mark = mark;
  contact.obstacle = obstacle;
  contact.normal = normal;
  contact.frictionNormal = normal;
  contact.next = latestContactOf(body, vertex);
  store<SoftContact>(wordOf(body.latestContacts, vertex), contact);
  inheritGrip(body, contact);
  return contact;
}

/** Empties the list, and makes every grip free to be taken. */
export function softBodyClearContacts(body: Solid): void {
  body.contactsEnd = body.contacts;
  body.isFrozen = body.hasCreases = 0;
  if (body.contacts == body.contactsLimit) return;
  memory.fill(body.latestContacts, 0, 4 * <usize>body.count);
  memory.fill(body.latestGrips, 0, 4 * <usize>body.count);
  for (let at = body.grips; at < body.gripsEnd; at += GRIP_BYTES) {
    const grip = changetype<Grip>(at);
    grip.next = load<Grip>(wordOf(body.latestGrips, grip.vertex));
    store<Grip>(wordOf(body.latestGrips, grip.vertex), grip);
  }
}

/** The contacts that push become the grips. */
export function keepGrips(body: Solid): void {
  body.gripsEnd = body.grips;
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    const size = inner(contact.force, contact.force);
    if (!(size > 0 && size < Infinity)) continue;
    const grip = changetype<Grip>(body.gripsEnd);
    body.gripsEnd += GRIP_BYTES;
    grip.normal = contact.normal;
    grip.force = contact.force;
    grip.point = contact.point;
    // Backward Euler gives a whole impulse first, and moves afterwards.
    if (!body.isSecondOrder) grip.point -= relativeRow(body, Vector.move, contact);
    grip.vertex = contact.vertex0;
    grip.mark = contact.mark;
    grip.obstacle = contact.obstacle;
  }
}

/** The vertices that are the first of a contact that overlaps. */
export function softBodyCountTouching(body: Solid): i32 {
  let count = 0;
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    if (!(contact.gap < 0)) continue;
    let earlier = contact.next;
    while (changetype<usize>(earlier) && !(earlier.gap < 0)) earlier = earlier.next;
    if (!changetype<usize>(earlier)) count++;
  }
  return count;
}
