// The energy that a stage minimises, and its gradient, at `Vector.move`.
import { dropHeld } from '../preconditioner/preconditioner';
import { Solid, Vector, vectorOf } from '../state/body';
import { addElasticity } from '../state/elements';
import { softBodyInner } from '../state/vectors';
import {
  addAtContact,
  findContactForces,
  firstSpring,
  Spring,
  SPRING_BYTES,
  springsEnd,
} from './springs';

/** Leaves contact out. */
export function softBodyEvaluateSmooth(body: Solid): void {
  const move = vectorOf(body, Vector.move);
  const start = vectorOf(body, Vector.startShape);
  const shape = vectorOf(body, Vector.shape);
  const weight = vectorOf(body, Vector.weight);
  const loads = vectorOf(body, Vector.load);
  const gradient = vectorOf(body, Vector.smoothGradient);
  for (let at: usize = 0, end = body.vectorBytes; at < end; at += sizeof<Wide>()) {
    const moved = load<Wide>(move + at);
    store<Wide>(shape + at, load<Wide>(start + at) + moved);
    store<Wide>(gradient + at, load<Wide>(weight + at) * moved - load<Wide>(loads + at));
  }
  const work = <f64>softBodyInner(body, Vector.move, Vector.load);
  const unbalanced = <f64>softBodyInner(body, Vector.move, Vector.smoothGradient);
  body.smoothEnergy = (unbalanced - work) / 2;
  body.smoothMagnitude = abs(unbalanced) + abs(work);
  addElasticity(body);
}

/** Evaluates again after the contacts have changed, and the move has not. */
export function softBodyAddContacts(body: Solid): void {
  body.energy = body.smoothEnergy;
  body.magnitude = body.smoothMagnitude;
  findContactForces(body);
  const gradient = vectorOf(body, Vector.gradient);
  memory.copy(gradient, vectorOf(body, Vector.smoothGradient), body.vectorBytes);
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    addAtContact(body, Vector.gradient, contact, -contact.force);
  }
  dropHeld(body, Vector.gradient);
}

export function softBodyEvaluate(body: Solid): void {
  softBodyEvaluateSmooth(body);
  softBodyAddContacts(body);
}
