// One substep of resting contact: a single pass of projected Gauss-Seidel, four contacts at a time.
// More substeps stiffen a pile faster than more passes do, so there is no second pass.
import { coulombShare } from '../contact/friction';
import { maximum, minimum, splat, squareRoot } from '../lanes/lanes';
import { makeRow, Row, times } from '../lanes/rows';
import { transposed } from '../lanes/transpose';
import { bodyAt, ledgerAt } from './ball';
import { Contact, Contacts, FIELD_BYTES } from './batches';
import { regionAt } from './regions';
import { resistRolling } from './rolling';
import { LEAK } from './substeps';
import { hasSpin, resistsRolling, WORLD } from './world';

const enum Quantity {
  /** b's velocity less a's. */
  velocity,
  /** How far b has moved, less a. */
  moved,
  /**
   * The two spins added up. Across the normal, that is how fast turning makes the surfaces slip.
   */
  spin,
}

@inline function rowFor(contact: Contact, quantity: Quantity): Row {
  if (quantity == Quantity.velocity) return contact.b.velocity - contact.a.velocity;
  if (quantity == Quantity.moved) return contact.b.moved - contact.a.moved;
  return contact.b.spin + contact.a.spin;
}

/**
 * One axis of a quantity, in each lane. Engines merge the loads and shuffles that the axes share.
 */
@inline function gather(batch: Contacts<Wide>, quantity: Quantity, axis: i32): Wide {
  const first = rowFor(batch.lane(0), quantity);
  if (IS_WIDE) {
    const second = rowFor(batch.lane(1), quantity);
    const third = rowFor(batch.lane(2), quantity);
    return transposed(first, second, third, rowFor(batch.lane(3), quantity), axis);
  } else {
    return axis == 0 ? first.x : axis == 1 ? first.y : first.z;
  }
}

/** Gives a contact's second body the impulse, and its first the opposite. */
@inline export function pushBodies(contact: Contact, impulse: Row): void {
  const a = contact.a;
  const b = contact.b;
  a.velocity -= times(impulse, a.inverseMass);
  b.velocity += times(impulse, b.inverseMass);
}

/** `twist` is `spinEase` × friction's impulse on b × the normal. It turns both the same way. */
@inline export function pushAndTwistBodies(contact: Contact, impulse: Row, twist: Row): void {
  const a = contact.a;
  const b = contact.b;
  const inverseMassA = a.inverseMass;
  const inverseMassB = b.inverseMass;
  a.velocity -= times(impulse, inverseMassA);
  a.spin += times(twist, inverseMassA);
  b.velocity += times(impulse, inverseMassB);
  b.spin += times(twist, inverseMassB);
}

/** One lane's vector. */
@inline export function rowInLane(x: Wide, y: Wide, z: Wide, zero: Wide, lane: i32): Row {
  if (IS_WIDE) return transposed(x, y, z, zero, lane);
  else return makeRow(x, y, z);
}

/** The three flags are constants, so that each kind of system gets a loop with no test in it. */
@inline function solveBatches(index: i32, isSolid: bool, isRough: bool, spins: bool): void {
  const region = regionAt(index);
  const stride = WORLD.batchBytes;
  // Not a literal, which engines would build afresh at each use.
  const zero = splat<Wide>(WORLD.substep * 0);
  const rate = splat<Wide>(<f32>1 / WORLD.substep);
  const softRate = splat<Wide>(WORLD.recovery / WORLD.substep);
  const kept = zero + splat<Wide>(<f32>1 - LEAK);
  const spinEase = splat<Wide>(WORLD.spinEase);
  const slipShare = splat<Wide>(<f32>1 / (WORLD.spinEase + 1));
  for (let start = region.batches, end = region.batchesEnd; start < end; start += stride) {
    for (let at = start; at < start + FIELD_BYTES; at += sizeof<Wide>()) {
      const batch = changetype<Contacts<Wide>>(at);
      const nx = batch.normal.x;
      const ny = batch.normal.y;
      const nz = isSolid ? batch.normal.z : zero;
      let opened = gather(batch, Quantity.moved, 0) * nx + gather(batch, Quantity.moved, 1) * ny;
      if (isSolid) opened += gather(batch, Quantity.moved, 2) * nz;
      let vx = gather(batch, Quantity.velocity, 0);
      let vy = gather(batch, Quantity.velocity, 1);
      let vz = isSolid ? gather(batch, Quantity.velocity, 2) : zero;
      let opening = vx * nx + vy * ny;
      if (isSolid) opening += vz * nz;
      if (spins) {
        const sz = gather(batch, Quantity.spin, 2);
        vx += sz * ny;
        vy -= sz * nx;
        if (isSolid) {
          const sx = gather(batch, Quantity.spin, 0);
          const sy = gather(batch, Quantity.spin, 1);
          vx -= sy * nz;
          vy += sx * nz;
          vz += sy * nx - sx * ny;
        }
      }

      const mass = batch.mass;
      const before = batch.impulse;
      const total = batch.total;
      const gap = batch.gap + opened;
      const stopping = before - mass * opening;
      // A gap may close within the substep, and an overlap opens slowly.
      const allowedSpeed = maximum(gap * rate, gap * softRate);
      const pushing = stopping - mass * allowedSpeed;
      // The warm start overshoots, which would be a bounce, so a contact may take back what it has
      // given in this slice.
      const wanted = maximum(pushing, minimum(zero, stopping)) * kept;
      const impulse = minimum(maximum(wanted, zero - total), batch.limit);
      batch.impulse = impulse;
      batch.total = total + impulse;
      const change = impulse - before;
      let x = change * nx;
      let y = change * ny;
      let z = change * nz;

      let twistX = zero;
      let twistY = zero;
      let twistZ = zero;
      if (isRough) {
        // The impulse that would stop the slip, across the normal, as far as Coulomb allows.
        const slipMass = spins ? mass * slipShare : mass;
        const oldX = batch.friction.x;
        const oldY = batch.friction.y;
        const oldZ = isSolid ? batch.friction.z : zero;
        let fx = oldX - slipMass * vx;
        let fy = oldY - slipMass * vy;
        let fz = oldZ - slipMass * vz;
        let along = fx * nx + fy * ny;
        if (isSolid) along += fz * nz;
        fx -= along * nx;
        fy -= along * ny;
        fz -= along * nz;
        let squared = fx * fx + fy * fy;
        if (isSolid) squared += fz * fz;
        const load = maximum(zero, impulse);
        const share = coulombShare<Wide>(batch.coefficient, load, squareRoot(squared));
        fx *= share;
        fy *= share;
        fz *= share;
        batch.friction.x = fx;
        batch.friction.y = fy;
        if (isSolid) batch.friction.z = fz;
        const changeX = fx - oldX;
        const changeY = fy - oldY;
        const changeZ = fz - oldZ;
        x += changeX;
        y += changeY;
        z += changeZ;
        if (spins) twistZ = (changeX * ny - changeY * nx) * spinEase;
        if (spins && isSolid) {
          twistX = (changeY * nz - changeZ * ny) * spinEase;
          twistY = (changeZ * nx - changeX * nz) * spinEase;
        }
      }
      if (!isSolid) z = zero;

      pushLane(batch, 0, x, y, z, twistX, twistY, twistZ, zero, spins);
      if (IS_WIDE) {
        pushLane(batch, 1, x, y, z, twistX, twistY, twistZ, zero, spins);
        pushLane(batch, 2, x, y, z, twistX, twistY, twistZ, zero, spins);
        pushLane(batch, 3, x, y, z, twistX, twistY, twistZ, zero, spins);
        break;
      }
    }
  }
}

@inline function pushLane(
  batch: Contacts<Wide>,
  lane: i32,
  x: Wide,
  y: Wide,
  z: Wide,
  twistX: Wide,
  twistY: Wide,
  twistZ: Wide,
  zero: Wide,
  spins: bool,
): void {
  const impulse = rowInLane(x, y, z, zero, lane);
  if (spins)
    pushAndTwistBodies(batch.lane(lane), impulse, rowInLane(twistX, twistY, twistZ, zero, lane));
  else pushBodies(batch.lane(lane), impulse);
}

function solveDiscs(index: i32): void {
  if (!WORLD.hasFriction) solveBatches(index, false, false, false);
  else if (!hasSpin()) solveBatches(index, false, true, false);
  else solveBatches(index, false, true, true);
}

function solveSpheres(index: i32): void {
  if (!WORLD.hasFriction) solveBatches(index, true, false, false);
  else solveBatches(index, true, true, false);
}

function solveSpinningSpheres(index: i32): void {
  solveBatches(index, true, true, true);
}

export function solveRegion(index: i32): void {
  if (WORLD.dim == 2) solveDiscs(index);
  else if (WORLD.hasFriction && hasSpin()) solveSpinningSpheres(index);
  else solveSpheres(index);
  if (resistsRolling()) resistRolling(index);
}

/**
 * Moves a region's bodies through a substep. Each then gains again what it gained in this substep,
 * which applies gravity and every contact's last impulse without a pass over the contacts.
 */
export function advanceBodies(_region: i32, begin: i32, end: i32): void {
  const substep = WORLD.substep;
  const spins = hasSpin();
  for (let index = begin; index < end; index++) {
    const body = bodyAt(index);
    const velocity = body.velocity;
    body.velocity = velocity + (velocity - body.last);
    body.last = velocity;
    body.moved += times(velocity, substep);
    if (!spins) continue;
    const ledger = ledgerAt(index);
    const spin = body.spin;
    body.spin = spin + (spin - ledger.lastSpin);
    ledger.lastSpin = spin;
  }
}
