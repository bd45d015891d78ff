// Rolling friction and spin friction: torques at a contact that resist turning, as far as its load
// allows. This pass follows that of solver.ts in each substep.
import { coulombShare } from '../contact/friction';
import { inner, norm, Row, times } from '../lanes/rows';
import { Contact, FIELD_BYTES } from './batches';
import { regionAt } from './regions';
import { WORLD } from './world';

/** Gives a contact's second body the angular impulse, and its first the opposite. */
@inline export function turnBodies(contact: Contact, torque: Row): void {
  const a = contact.a;
  const b = contact.b;
  a.spin -= times(torque, WORLD.spinEase * a.inverseMass * contact.inverseRadiusA);
  b.spin += times(torque, WORLD.spinEase * b.inverseMass * contact.inverseRadiusB);
}

@inline function resist(contact: Contact, load: f32): void {
  const inverseA = contact.inverseRadiusA;
  const inverseB = contact.inverseRadiusB;
  const turning = times(contact.b.spin, inverseB) - times(contact.a.spin, inverseA);
  const easeA = contact.a.inverseMass * inverseA * inverseA;
  const easeB = contact.b.inverseMass * inverseB * inverseB;
  const inertia = <f32>1 / (WORLD.spinEase * (easeA + easeB));
  const before = contact.torque.row;
  const stopping = before - times(turning, inertia);

  const normal = contact.normal.row;
  const twisting = inner(stopping, normal);
  const rolling = stopping - times(normal, twisting);
  // The torque has to slow the ball's travel as well as its spin.
  const arm = (WORLD.rollingFriction * (<f32>1 / WORLD.spinEase + 1)) / (inverseA + inverseB);
  const torque =
    times(rolling, coulombShare<f32>(arm, load, norm(rolling))) +
    times(normal, twisting * coulombShare<f32>(WORLD.spinFriction, load, abs(twisting)));
  contact.torque.row = torque;
  turnBodies(contact, torque - before);
}

export function resistRolling(index: i32): void {
  const region = regionAt(index);
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4) {
      const contact = changetype<Contact>(lane);
      if (contact.mass > 0) resist(contact, contact.impulse > 0 ? contact.impulse : 0);
    }
  }
}
