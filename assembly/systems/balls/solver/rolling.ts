// Rolling friction and spin friction: torques at a contact that resist turning, as far as its load
// allows. This pass follows that of pairs.ts in each substep.
import { coulombShare, rollingArmOf } from '../../../collision/contacts/friction';
import {
  absolute,
  clamp,
  dot,
  lengthSquared,
  maximum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { Row, times } from '../../../core/lanes/rows';
import { WORLD } from '../state/world';
import { PairContact, PairContacts } from './batches';
import { axisOf, inLane, nextLanes, rowInLane } from './exchange';

/**
 * Two balls that resist rolling touch in a patch, which resists twisting with at least this share
 * of that. Without it, a ball that is pinched in a heap would twist to and fro for ever.
 */
const LEAST_TWIST: f32 = 0.1;

@inline function turnSolid(contact: PairContact, torque: Row): void {
  contact.a.spin -= times(torque, contact.easeA);
  contact.b.spin += times(torque, contact.easeB);
}

@inline function turnFlat(contact: PairContact, changeA: Row, changeB: Row): void {
  contact.a.velocity += changeA;
  contact.b.velocity += changeB;
}

/** Gives a contact's second body the angular impulse, and its first the opposite. */
@inline export function turnBodies(contact: PairContact, torque: Row): void {
  const flat = f32x4(0, 0, 0, torque.z);
  if (WORLD.dim == 3) turnSolid(contact, torque);
  else turnFlat(contact, times(flat, -contact.easeA), times(flat, contact.easeB));
}

@inline export function rollingArm(radius: f32): f32 {
  return rollingArmOf(WORLD.rollingFriction, WORLD.spinEase, radius);
}

/** For a contact that has its bodies. */
export function openRolling(contact: PairContact, radiusA: f32, radiusB: f32): void {
  const inverseA = <f32>1 / radiusA;
  const inverseB = <f32>1 / radiusB;
  const easeA = WORLD.spinEase * contact.a.inverseMass * inverseA;
  const easeB = WORLD.spinEase * contact.b.inverseMass * inverseB;
  contact.inverseRadiusA = inverseA;
  contact.inverseRadiusB = inverseB;
  contact.easeA = easeA;
  contact.easeB = easeB;
  contact.inertia = <f32>1 / (easeA * inverseA + easeB * inverseB);
  contact.arm = rollingArm(<f32>1 / (inverseA + inverseB));
}

/** b's angular velocity less a's. */
@inline function turningOf(contact: PairContact): Row {
  const ofA = times(contact.a.spin, contact.inverseRadiusA);
  return times(contact.b.spin, contact.inverseRadiusB) - ofA;
}

@inline function resistSolid(batch: PairContacts<Wide>): void {
  const turning0 = turningOf(batch.lane(0));
  const turning1 = IS_WIDE ? turningOf(batch.lane(1)) : turning0;
  const turning2 = IS_WIDE ? turningOf(batch.lane(2)) : turning0;
  const turning3 = IS_WIDE ? turningOf(batch.lane(3)) : turning0;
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
  const twistArm = maximum(splat<Wide>(WORLD.spinFriction), batch.arm * splat<Wide>(LEAST_TWIST));
  const twistShare = coulombShare<Wide>(twistArm, load, absolute(twisting));
  const x = rollingX * share + twisting * twistShare * nx;
  const y = rollingY * share + twisting * twistShare * ny;
  const z = rollingZ * share + twisting * twistShare * nz;
  batch.torque.x = x;
  batch.torque.y = y;
  batch.torque.z = z;
  turnSolid(batch.lane(0), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 0));
  if (!IS_WIDE) return;
  turnSolid(batch.lane(1), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 1));
  turnSolid(batch.lane(2), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 2));
  turnSolid(batch.lane(3), rowInLane(x - oldX, y - oldY, z - oldZ, zero, 3));
}

/** In 2D the torque is about z, and each spin is the w of a velocity. */
@inline function resistFlat(batch: PairContacts<Wide>): void {
  const first = inLane(batch, 0);
  const second = inLane(batch, 1);
  const third = inLane(batch, 2);
  const fourth = inLane(batch, 3);
  const spinA = axisOf(first.a.velocity, second.a.velocity, third.a.velocity, fourth.a.velocity, 3);
  const spinB = axisOf(first.b.velocity, second.b.velocity, third.b.velocity, fourth.b.velocity, 3);
  const turning = spinB * batch.inverseRadiusB - spinA * batch.inverseRadiusA;
  const zero = splat<Wide>(0);
  const most = batch.arm * maximum(zero, batch.impulse);
  const before = batch.torque.z;
  const torque = clamp<Wide>(before - batch.inertia * turning, zero - most, most);
  batch.torque.z = torque;
  const changeA = (before - torque) * batch.easeA;
  const changeB = (torque - before) * batch.easeB;
  turnFlat(first, rowInLane(zero, zero, zero, changeA, 0), rowInLane(zero, zero, zero, changeB, 0));
  if (!IS_WIDE) return;
  turnFlat(
    second,
    rowInLane(zero, zero, zero, changeA, 1),
    rowInLane(zero, zero, zero, changeB, 1),
  );
  turnFlat(third, rowInLane(zero, zero, zero, changeA, 2), rowInLane(zero, zero, zero, changeB, 2));
  turnFlat(
    fourth,
    rowInLane(zero, zero, zero, changeA, 3),
    rowInLane(zero, zero, zero, changeB, 3),
  );
}

export function resistRolling(begin: usize, end: usize): void {
  const stride = WORLD.batchBytes;
  if (WORLD.dim == 2) {
    for (let at = begin; at < end; at = nextLanes(at, stride))
      resistFlat(changetype<PairContacts<Wide>>(at));
  } else {
    for (let at = begin; at < end; at = nextLanes(at, stride))
      resistSolid(changetype<PairContacts<Wide>>(at));
  }
}
