// Rolling friction and spin friction: torques at a contact that resist turning, as far as its load
// allows. This pass follows that of solver.ts in each substep.
import { coulombShare } from '../contact/friction';
import { absolute, dot, lengthSquared, maximum, splat, squareRoot } from '../lanes/lanes';
import { Row, times } from '../lanes/rows';
import { Contact, Contacts } from './batches';
import { axisOf, inLane, nextLanes, rowInLane, spinOfBody, turnBody } from './exchange';
import { WORLD } from './world';

/** Gives a contact's second body the angular impulse, and its first the opposite. */
@inline export function turnBodies(contact: Contact, torque: Row): void {
  const spinEase = WORLD.spinEase;
  turnBody(contact.a, torque, -spinEase * contact.a.inverseMass * contact.inverseRadiusA);
  turnBody(contact.b, torque, spinEase * contact.b.inverseMass * contact.inverseRadiusB);
}

/** For a contact that has its bodies. A surface's radius is infinite. */
export function openRolling(contact: Contact, radiusA: f32, radiusB: f32): void {
  const inverseA = <f32>1 / radiusA;
  const inverseB = <f32>1 / radiusB;
  const easeA = contact.a.inverseMass * inverseA * inverseA;
  const easeB = contact.b.inverseMass * inverseB * inverseB;
  contact.inverseRadiusA = inverseA;
  contact.inverseRadiusB = inverseB;
  contact.inertia = <f32>1 / (WORLD.spinEase * (easeA + easeB));
  // The torque has to slow the ball's travel as well as its spin.
  contact.arm = (WORLD.rollingFriction * (<f32>1 / WORLD.spinEase + 1)) / (inverseA + inverseB);
}

/** b's angular velocity less a's. */
@inline function turningOf(contact: Contact): Row {
  const ofA = times(spinOfBody(contact.a), contact.inverseRadiusA);
  return times(spinOfBody(contact.b), contact.inverseRadiusB) - ofA;
}

@inline function resist(batch: Contacts<Wide>): void {
  const turning0 = turningOf(inLane(batch, 0));
  const turning1 = turningOf(inLane(batch, 1));
  const turning2 = turningOf(inLane(batch, 2));
  const turning3 = turningOf(inLane(batch, 3));
  const oldX = batch.torque.x;
  const oldY = batch.torque.y;
  const oldZ = batch.torque.z;
  const stoppingX = oldX - batch.inertia * axisOf(turning0, turning1, turning2, turning3, 0);
  const stoppingY = oldY - batch.inertia * axisOf(turning0, turning1, turning2, turning3, 1);
  const stoppingZ = oldZ - batch.inertia * axisOf(turning0, turning1, turning2, turning3, 2);

  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const nz = batch.normal.z;
  const twisting = dot<Wide>(stoppingX, stoppingY, stoppingZ, nx, ny, nz);
  const rollingX = stoppingX - twisting * nx;
  const rollingY = stoppingY - twisting * ny;
  const rollingZ = stoppingZ - twisting * nz;
  const rolling = squareRoot(lengthSquared<Wide>(rollingX, rollingY, rollingZ));

  const zero = splat<Wide>(0);
  const load = maximum(zero, batch.impulse);
  const share = coulombShare<Wide>(batch.arm, load, rolling);
  const twistShare = coulombShare<Wide>(splat<Wide>(WORLD.spinFriction), load, absolute(twisting));
  const x = rollingX * share + twisting * twistShare * nx;
  const y = rollingY * share + twisting * twistShare * ny;
  const z = rollingZ * share + twisting * twistShare * nz;
  batch.torque.x = x;
  batch.torque.y = y;
  batch.torque.z = z;
  turnBodies(batch.lane(0), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 0));
  if (!IS_WIDE) return;
  turnBodies(batch.lane(1), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 1));
  turnBodies(batch.lane(2), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 2));
  turnBodies(batch.lane(3), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 3));
}

export function resistRolling(begin: usize, end: usize): void {
  for (let at = begin; at < end; at = nextLanes(at, WORLD.batchBytes))
    resist(changetype<Contacts<Wide>>(at));
}
