// The contact part of the objective: a penalty along each normal, and friction across it.
//
// Friction is a stiff spring that starts from the last stage's force and is capped by Coulomb's
// law. So a body that stands has no slip at all. The cap lags behind the normal force, which gives
// it a potential, and `softBodyUpdateFriction` brings it up to date between iterations.
import { coulombShare } from '../../../collision/contacts/friction';
import { measureNearest } from '../../../collision/obstacles/point';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import { SurfaceContact } from '../../../collision/surfaces/records';
import { inner, makeRow, norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { contactEnergy, contactSlope } from '../../../kernels/contact/law';
import { addRowAt, rowAt, Solid, Vector, weightAt } from '../state/body';
import { Block } from './block';
import { addAtYielder, moveOfYielder, Yielder } from './yielding';

/** A contact, with what a stage keeps of it. Its `gap` leaves `excused` out. */
@unmanaged export class Spring extends SurfaceContact {
  /** The Hessian that the border holds for it. */
  matchedX: Row;
  matchedY: Row;
  matchedZ: Row;
  /** Friction starts from the force `grip`, with no slip at `stuckMove`. */
  grip: Row;
  stuckMove: Row;
  /** The weighted move where it was found. */
  foundMove: Row;
  yielder: Yielder;
  /** The part of an overlap that is left for later stages. */
  excused: f32;
  /** The size of the lengths whose difference is the gap. */
  lever: f32;
  /** The normal force that limits friction. It lags, so that friction has a potential. */
  cap: f32;
  /** The friction force over the slip that brings it, in N/m. */
  slipStiffness: f32;
  /** The trace of its Hessian when the border last went without a part of it. */
  waived: f32;
  /** Its plane is measured again at every evaluation. See `followCurve`. */
  isCurved: bool;
  /** See `SurfacePoint`. */
  curvature: f32;

  @inline get matched(): Block {
    return changetype<Block>(changetype<usize>(this) + offsetof<Spring>('matchedX'));
  }
  /** Whether it joins unknowns, so that no vertex's own block of the Hessian can hold it. */
  @inline get isCoupled(): bool {
    return this.vertexCount > 1 || changetype<usize>(this.yielder) != 0;
  }
}

export const SPRING_BYTES: usize = offsetof<Spring>();

@inline export function firstSpring(body: Solid): usize {
  return body.search.contacts;
}

@inline export function springsEnd(body: Solid): usize {
  return body.search.contactsEnd;
}

/** A vector's value at the contact's point, less the obstacle's if that yields. */
@inline export function relativeRow(body: Solid, vector: Vector, contact: Spring): Row {
  let sum = times(rowAt(body, vector, contact.vertexAt(0)), contact.weightAt(0));
  for (let corner = 1; corner < contact.vertexCount; corner++)
    sum += times(rowAt(body, vector, contact.vertexAt(corner)), contact.weightAt(corner));
  if (changetype<usize>(contact.yielder))
    sum -= moveOfYielder(body, vector, contact.yielder, contact.point);
  return sum;
}

/**
 * The friction spring's stiffness, as a share of the normal one. A stiffer one takes more
 * iterations.
 */
const TANGENT_SHARE: f32 = 0.1;
/** The rounding error of a length, as a share of it. */
const ROUNDING: f32 = 1e-7;
/** Friction is up to date when its caps are within this share of the normal forces, in sum. */
const LOAD_TOLERANCE: f32 = 2e-3;

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

@inline function canMove(body: Solid, contact: Spring): bool {
  return contact.isCoupled || weightAt(body, contact.vertexAt(0)) != 0;
}

@inline export function normalForce(contact: Spring): f32 {
  return contact.gap < 0 ? -contactSlope<f32>(contact.stiffness, contact.gap) : 0;
}

function addFriction(body: Solid, contact: Spring, move: Row): void {
  const stiffness = TANGENT_SHARE * contact.stiffness;
  const normal = contact.normal;
  const spring = contact.grip - times(move - contact.stuckMove, stiffness);
  const sticking = spring - times(normal, inner(spring, normal));
  const size = norm(sticking);
  const share = coulombShare<f32>(contact.friction, contact.cap, size);
  contact.force += times(sticking, share);
  contact.slipStiffness = share * stiffness;
  // Quadratic while it sticks, and linear once it slides.
  const energy = <f64>(share * size * (size / stiffness) * (<f32>1 - share / 2));
  body.energy += energy;
  body.magnitude += energy;
}

/** Makes the plane the tangent of a sphere or a capsule where the vertex is now, which is exact. */
function followCurve(body: Solid, contact: Spring, move: Row): void {
  const origin = rowAt(body, Vector.origin, contact.vertexAt(0));
  const fine = rowAt(body, Vector.fine, contact.vertexAt(0));
  const point = origin + (fine + move);
  const time = <f32>body.time;
  measureNearest(contact.obstacle, point, Infinity, time, FOUND);
  if (!isFinite(FOUND.distance)) return;
  contact.normal = FOUND.normal;
  contact.curvature = FOUND.curvature;
  contact.level = 0;
  contact.level = FOUND.distance - contact.gapAt(point - origin - fine, time);
}

/** Finds each contact's gap and force at `Vector.move`, and adds their energy. */
export function findContactForces(body: Solid): void {
  body.contactEnergy = 0;
  body.contactNoise = 0;
  body.pushingContacts = 0;
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    const move = relativeRow(body, Vector.move, contact);
    if (contact.isCurved) followCurve(body, contact, move);
    const gap = contact.gapAt(move, <f32>body.time) + contact.excused;
    contact.gap = gap;
    contact.force = zeroRow();
    contact.slipStiffness = 0;
    if (gap < 0) body.contactEnergy += <f64>contactEnergy<f32>(contact.stiffness, gap);
    if (contact.stiffness == 0 || !canMove(body, contact)) continue;
    if (gap < 0) {
      const push = normalForce(contact);
      contact.force = times(contact.normal, push);
      body.contactNoise = max(body.contactNoise, ROUNDING * contact.lever);
      body.magnitude += <f64>(push * (contact.lever / 16 - gap));
      body.pushingContacts++;
    }
    if (contact.friction > 0 && contact.cap > 0) addFriction(body, contact, move);
  }
  body.energy += body.contactEnergy;
}

/** Adds `row`, which acts at the contact's point, to a vector. */
export function addAtContact(body: Solid, vector: Vector, contact: Spring, row: Row): void {
  for (let corner = 0; corner < contact.vertexCount; corner++)
    addRowAt(body, vector, contact.vertexAt(corner), times(row, contact.weightAt(corner)));
  if (changetype<usize>(contact.yielder))
    addAtYielder(body, vector, contact.yielder, contact.point, -row);
}

/** Adds a stiffness in every direction that is square to a normal. */
function addAcross(block: Block, stiffness: f32, normal: Row, dim: i32): void {
  block.x += makeRow(stiffness, 0, 0);
  block.y += makeRow(0, stiffness, 0);
  if (dim == 3) block.z += makeRow(0, 0, stiffness);
  block.addOuter(-stiffness, normal);
}

/**
 * The contact's Hessian. Sliding has no stiffness along the slip, but is given the same as across
 * it: that stops an iteration from jumping over the narrow range in which it sticks. A vertex is
 * unstable on top of a ball, and that negative part counts only if `isExact`.
 */
export function findContactBlock(body: Solid, contact: Spring, isExact: bool, block: Block): void {
  block.clear();
  if (contact.slipStiffness > 0) addAcross(block, contact.slipStiffness, contact.normal, body.dim);
  if (!(contact.gap < 0 && canMove(body, contact))) return;
  block.addOuter(contact.stiffness, contact.normal);
  const bend = -normalForce(contact) * contact.curvature;
  if (bend > 0 || (isExact && bend < 0)) addAcross(block, bend, contact.normal, body.dim);
}

/**
 * Moves each cap on friction by `share` of the way to the last evaluation's normal force. False,
 * with nothing changed, if they are up to date.
 */
export function softBodyUpdateFriction(body: Solid, share: f32): bool {
  let error: f32 = 0;
  let allowed: f32 = 0;
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    if (contact.friction == 0 || !canMove(body, contact)) continue;
    const push = normalForce(contact);
    // A contact that sticks under either cap has no error.
    const tangent = contact.force - times(contact.normal, push);
    const isSticking = contact.slipStiffness == TANGENT_SHARE * contact.stiffness;
    if (!(isSticking && norm(tangent) <= contact.friction * push)) error += abs(push - contact.cap);
    allowed += LOAD_TOLERANCE * push;
  }
  if (!(error > allowed)) return false;
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    if (contact.friction == 0) continue;
    const push = normalForce(contact);
    contact.cap = push > 0 ? contact.cap + share * (push - contact.cap) : 0;
  }
  return true;
}
