// The contact part of the objective: a penalty along each normal, and friction across it.
//
// Friction is a stiff spring that starts from the last stage's force and is capped by Coulomb's
// law. So a body that stands has no slip at all. The cap lags behind the normal force, which gives
// it a potential, and `softBodyUpdateFriction` brings it up to date between iterations.
import { coulombShare } from '../../../collision/contacts/friction';
import { inner, makeRow, norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { contactEnergy, contactSlope } from '../../../kernels/contact/law';
import { Block } from './block';
import { addRowAt, Solid, Vector, weightAt } from '../state/body';
import { CONTACT_BYTES, relativeRow, SoftContact } from '../contact';
import { addAtYielder } from './yielding';

/**
 * The friction spring's stiffness, as a share of the normal one. A stiffer one takes more
 * iterations.
 */
const TANGENT_SHARE: f32 = 0.1;
/** The rounding error of a length, as a share of it. */
const ROUNDING: f32 = 1e-7;
/** Friction is up to date when its caps are within this share of the normal forces, in sum. */
const LOAD_TOLERANCE: f32 = 2e-3;

@inline function canMove(body: Solid, contact: SoftContact): bool {
  return contact.isCoupled || weightAt(body, contact.vertex0) != 0;
}

@inline function normalForce(contact: SoftContact): f32 {
  return contact.gap < 0 ? -contactSlope<f32>(contact.stiffness, contact.gap) : 0;
}

/** The move of the contact's point at which it does not slip in this stage. */
export function stuckMoveOf(body: Solid, contact: SoftContact): Row {
  const carried = times(contact.surfaceVelocity, <f32>body.dt);
  return relativeRow(body, Vector.drift, contact) + carried;
}

function addFriction(body: Solid, contact: SoftContact, move: Row): void {
  const stiffness = TANGENT_SHARE * contact.stiffness;
  const normal = contact.frictionNormal;
  const spring = contact.grip - times(move - contact.stuckMove, stiffness);
  const sticking = spring - times(normal, inner(spring, normal));
  const size = norm(sticking);
  const share = coulombShare<f32>(contact.friction, contact.load, size);
  contact.force += times(sticking, share);
  contact.slipStiffness = share * stiffness;
  // Quadratic while it sticks, and linear once it slides.
  const energy = <f64>(share * size * (size / stiffness) * (<f32>1 - share / 2));
  body.energy += energy;
  body.magnitude += energy;
}

/** Finds each contact's gap and force at `Vector.move`, and adds their energy. */
export function findContactForces(body: Solid): void {
  body.contactEnergy = 0;
  body.contactDepth = 0;
  body.contactNoise = 0;
  body.pushingContacts = 0;
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    const move = relativeRow(body, Vector.move, contact);
    const gap = contact.startGap + inner(contact.normal, move);
    contact.gap = gap;
    contact.force = zeroRow();
    contact.slipStiffness = 0;
    if (gap < 0) {
      body.contactEnergy += <f64>contactEnergy<f32>(contact.stiffness, gap);
      body.contactDepth = max(body.contactDepth, -gap);
    }
    if (contact.stiffness == 0 || !canMove(body, contact)) continue;
    if (gap < 0) {
      const push = normalForce(contact);
      contact.force = times(contact.normal, push);
      body.contactNoise = max(body.contactNoise, ROUNDING * contact.lever);
      body.magnitude += <f64>(push * (contact.lever / 16 - gap));
      body.pushingContacts++;
    }
    if (contact.friction > 0 && contact.load > 0) addFriction(body, contact, move);
  }
  body.energy += body.contactEnergy;
}

/** Adds `row`, which acts at the contact's point, to a vector. */
export function addAtContact(body: Solid, vector: Vector, contact: SoftContact, row: Row): void {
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
export function findContactBlock(
  body: Solid,
  contact: SoftContact,
  isExact: bool,
  block: Block,
): void {
  block.clear();
  if (contact.slipStiffness > 0)
    addAcross(block, contact.slipStiffness, contact.frictionNormal, body.dim);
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
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    if (contact.friction == 0 || !canMove(body, contact)) continue;
    const push = normalForce(contact);
    const lesser = min(push, contact.load);
    // A contact that sticks under either cap has no error.
    const tangent = contact.force - times(contact.normal, push);
    const isSticking = contact.slipStiffness == TANGENT_SHARE * contact.stiffness;
    if (!(isSticking && norm(tangent) <= contact.friction * push))
      error += abs(push - contact.load);
    error += lesser * norm(contact.normal - contact.frictionNormal);
    error += contact.slipStiffness * norm(stuckMoveOf(body, contact) - contact.stuckMove);
    allowed += LOAD_TOLERANCE * push;
  }
  if (!(error > allowed)) return false;
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    if (contact.friction == 0) continue;
    const push = normalForce(contact);
    contact.load = push > 0 ? contact.load + share * (push - contact.load) : 0;
    contact.frictionNormal = contact.normal;
    contact.stuckMove = stuckMoveOf(body, contact);
  }
  return true;
}
