// The law of a rigid contact: the two sides push and never pull, and rub by Coulomb's law.
// Solving a contact again corrects its impulse, which is projected Gauss-Seidel (Catto, "Iterative
// Dynamics with Temporal Coherence", 2005).
import { greater, lesser } from '../../core/lanes/lanes';
import {
  across,
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
} from '../../core/lanes/rows';
import { TABLE } from '../obstacles/table';
import { Contact } from './contact';
import { coulombShare } from './friction';

/** A unit vector across a unit normal. It stays in the plane if the normal does. */
function tangentOf(normal: Row): Row {
  const tangent =
    abs(normal.z) < 0.5 ? makeRow(-normal.y, normal.x, 0) : makeRow(0, -normal.z, normal.y);
  return over(tangent, norm(tangent));
}

@inline function inverseMassOfPair<A, B>(contact: Contact, a: A, b: B, direction: Row): f32 {
  return a.inverseMassAlong(contact, direction) + b.inverseMassAlong(contact, direction);
}

/** Finds the contact's masses. One of the sides must be movable. */
@inline export function weighContact<A, B>(contact: Contact, a: A, b: B): void {
  const normal = contact.normal;
  contact.normalMass = <f32>1 / inverseMassOfPair<A, B>(contact, a, b, normal);
  assert(isFinite(contact.normalMass), 'a contact has a side that can move');
  contact.slipMass = 0;
  if (contact.friction == 0) return;
  // A body may give more easily one way than another. The lesser mass cannot overshoot.
  const tangent = tangentOf(normal);
  let inverseMass = inverseMassOfPair<A, B>(contact, a, b, tangent);
  if (contact.yields && TABLE.dim == 3)
    inverseMass = max(inverseMass, inverseMassOfPair<A, B>(contact, a, b, cross(normal, tangent)));
  contact.slipMass = <f32>1 / inverseMass;
}

@inline export function relativeVelocity<A, B>(contact: Contact, a: A, b: B): Row {
  return a.velocityAt(contact) - b.velocityAt(contact);
}

/** Gives the first side an impulse, and the second the opposite. */
@inline export function exchangeImpulse<A, B>(
  contact: Contact,
  a: A,
  b: B,
  impulse: Row,
): void {
  a.push(contact, impulse);
  b.push(contact, -impulse);
  contact.impulse += impulse;
}

/**
 * Corrects the impulse so that the gap opens at `leastSpeed` or faster, which is negative where the
 * gap may close, and so that friction stops the slip if it can. The load stays under `mostLoad`.
 */
@inline export function solveContact<A, B>(
  contact: Contact,
  a: A,
  b: B,
  leastSpeed: f32,
  mostLoad: f32,
): void {
  const normal = contact.normal;
  const velocity = relativeVelocity<A, B>(contact, a, b);
  const stopping = contact.load + (leastSpeed - inner(velocity, normal)) * contact.normalMass;
  const load = lesser(greater(0, stopping), mostLoad);
  let impulse = times(normal, load);
  if (contact.friction > 0) {
    const sticking = across(contact.impulse - times(velocity, contact.slipMass), normal);
    // Most contacts stick, and then need no root.
    const grip = contact.friction * load;
    const slips = square(sticking) > grip * grip;
    impulse += slips
      ? times(sticking, coulombShare<f32>(contact.friction, load, norm(sticking)))
      : sticking;
  }
  exchangeImpulse<A, B>(contact, a, b, impulse - contact.impulse);
}
