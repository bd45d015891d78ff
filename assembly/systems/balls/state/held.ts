// Held contacts: those that touched when the last slice ended, with the forces that start the
// solver off in the next. A contact of two balls belongs to the smaller, and names the other by its
// index in the user's order. One with a surface names its obstacle and its feature.
import { floatAt, indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { readRow, Row, writeRow } from '../../../core/lanes/rows';
import { Ball } from './ball';
import { awakeItem, resistsRolling, WORLD } from './world';

/** A surface's partner is the complement of these bits. */
export const enum HeldPartner {
  /** Without it the rest is a direction, as older snapshots have it, and names no surface. */
  isNamed = 1 << 30,
  /** The obstacle's index plus 1, or 0 for the walls, comes above the feature's low bits. */
  featureBits = 17,
}

/** Whether a contact between two balls belongs to `b`. It has no branch, which would mispredict. */
@inline export function belongsToSecond(a: Ball, b: Ball): bool {
  return (b.radius < a.radius) | ((b.radius == a.radius) & (b.item < a.item));
}

/** Two triangles with one name would only start with each other's forces. */
@inline export function partnerOf(obstacle: i32, feature: i32): i32 {
  const lowBits = feature & ((1 << HeldPartner.featureBits) - 1);
  return ~(HeldPartner.isNamed | ((obstacle + 1) << HeldPartner.featureBits) | lowBits);
}

/** −1 for a wall, and less if the partner names no surface. */
@inline export function obstacleOfPartner(partner: i32): i32 {
  return ((~partner - HeldPartner.isNamed) >> HeldPartner.featureBits) - 1;
}

@inline export function firstSlotOf(ball: Ball): i32 {
  return ball.item * WORLD.slots;
}

/** The slot of a contact, or −1. */
export function findHeld(owner: Ball, partner: i32): i32 {
  const first = firstSlotOf(owner);
  const count = indexAt(WORLD.heldCount, owner.item);
  const partners = WORLD.heldPartner + <usize>(4 * first);
  assert(count <= WORLD.slots, 'a ball holds no more contacts than it has slots');
  let matches = 0;
  if (IS_WIDE) {
    const wanted = i32x4.splat(partner);
    matches =
      i32x4.bitmask(i32x4.eq(v128.load(partners), wanted)) |
      (i32x4.bitmask(i32x4.eq(v128.load(partners, 16), wanted)) << 4) |
      (i32x4.bitmask(i32x4.eq(v128.load(partners, 32), wanted)) << 8);
    matches &= (1 << count) - 1;
  } else {
    for (let slot = 0; slot < count; slot++) {
      if (indexAt(partners, slot) == partner) matches |= 1 << slot;
    }
  }
  return select(first + ctz(matches), -1, matches != 0);
}

/** Surfaces are held before balls are. */
@inline export function holdsSurface(ball: Ball): bool {
  return ball.holds && indexAt(WORLD.heldPartner, firstSlotOf(ball)) < 0;
}

/** The slot after the last in which a ball holds a surface. */
export function surfaceSlotsEnd(item: i32): i32 {
  let slot = item * WORLD.slots;
  const end = slot + indexAt(WORLD.heldCount, item);
  while (slot < end && indexAt(WORLD.heldPartner, slot) < 0) slot++;
  return slot;
}

@inline export function heldForce(slot: i32): f32 {
  return floatAt(WORLD.heldForce, slot);
}

/** The force of friction on the partner. */
@inline export function heldFriction(slot: i32): Row {
  return readRow(WORLD.heldFriction + <usize>(12 * slot), 3);
}

/** The torque on the partner that resists rolling. */
@inline export function heldTorque(slot: i32): Row {
  return readRow(WORLD.heldTorque + <usize>(12 * slot), 3);
}

/** Out of an obstacle. Only a system that sleeps keeps it. */
@inline export function heldNormal(slot: i32): Row {
  return readRow(WORLD.heldNormal + <usize>(12 * slot), 3);
}

/** The balls that are awake forget their contacts. */
export function releaseHeld(): void {
  if (WORLD.items == 0) memory.fill(WORLD.heldCount, 0, <usize>(4 * WORLD.count));
  else
    for (let entry = 0; entry < WORLD.awake; entry++)
      setIndex(WORLD.heldCount, awakeItem(entry), 0);
}

/** For the contact that a ball is about to hold. */
@inline export function holdNormal(owner: Ball, normal: Row): void {
  const count = indexAt(WORLD.heldCount, owner.item);
  if (WORLD.heldNormal != 0 && count < WORLD.slots)
    writeRow(WORLD.heldNormal + <usize>(12 * (firstSlotOf(owner) + count)), 3, normal);
}

/** A ball with no slot left forgets the contact. */
export function hold(owner: Ball, partner: i32, force: f32, friction: Row, torque: Row): void {
  const count = indexAt(WORLD.heldCount, owner.item);
  assert(!(force < 0), 'a contact does not pull');
  if (count < WORLD.slots) {
    const slot = firstSlotOf(owner) + count;
    setIndex(WORLD.heldCount, owner.item, count + 1);
    setIndex(WORLD.heldPartner, slot, partner);
    setFloat(WORLD.heldForce, slot, force);
    if (WORLD.heldFriction != 0) writeRow(WORLD.heldFriction + <usize>(12 * slot), 3, friction);
    if (resistsRolling()) writeRow(WORLD.heldTorque + <usize>(12 * slot), 3, torque);
  }
}
