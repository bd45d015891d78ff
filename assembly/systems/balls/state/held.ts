// Held contacts: those that touched when the last slice ended, with the forces that start the
// solver off in the next. A contact of two balls belongs to the smaller, and names the other by its
// index in the user's order. One with a surface names its obstacle and its feature.
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { readRow, Row, writeRow } from '../../../core/lanes/rows';
import { Ball } from './ball';
import { awakeItem, WORLD } from './world';

/** A surface's partner is the complement of these bits. */
export const enum HeldPartner {
  /** Without it the rest is a direction, as older snapshots have it, and names no surface. */
  isNamed = 1 << 30,
  /** The obstacle's index plus 1, or 0 for the walls, comes above the feature's low bits. */
  featureBits = 17,
}

/** Whether a contact between two balls belongs to `b`. It has no branch, which would mispredict. */
@inline export function belongsToSecond(a: Ball, b: Ball): bool {
  if (IS_WIDE) return b.rank < a.rank;
  else return b.radius < a.radius || (b.radius == a.radius && b.item < a.item);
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

/** 1 + the place of a contact among those of the ball `item`, or 0. */
@inline export function findPlace(item: i32, partner: i32): i32 {
  const first = item * WORLD.slots;
  const count = indexAt(WORLD.heldCount, item);
  const partners = WORLD.heldPartner + <usize>(4 * first);
  assert(count <= WORLD.slots, 'a ball holds no more contacts than it has slots');
  let matches = 0;
  if (IS_WIDE) {
    const wanted = i32x4.splat(partner);
    const early = i16x8.narrow_i32x4_s(
      i32x4.eq(v128.load(partners), wanted),
      i32x4.eq(v128.load(partners, 16), wanted),
    );
    const late = i32x4.eq(v128.load(partners, 32), wanted);
    matches = i8x16.bitmask(i8x16.narrow_i16x8_s(early, i16x8.narrow_i32x4_s(late, late)));
    matches &= (1 << count) - 1;
  } else {
    for (let slot = 0; slot < count; slot++) {
      if (indexAt(partners, slot) == partner) matches |= 1 << slot;
    }
  }
  return 32 - clz(matches);
}

/** For what `findPlace` gave. It is −1 if the contact is not held. */
@inline export function heldSlot(owner: Ball, place: i32): i32 {
  return select(firstSlotOf(owner) + place - 1, -1, place > 0);
}

export function findHeld(owner: Ball, partner: i32): i32 {
  return heldSlot(owner, findPlace(owner.item, partner));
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

@inline export function forceInSlot(slot: i32): usize {
  return WORLD.heldForce + <usize>(4 * WORLD.forceWidth * slot);
}

@inline export function heldForce(slot: i32): f32 {
  return load<f32>(forceInSlot(slot));
}

/** The force of friction on the partner. */
@inline export function heldFriction(slot: i32): Row {
  return readRow(forceInSlot(slot) + 4, 3);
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

/** Returns the contact's slot, or −1 if the ball has none left and forgets it. */
@inline export function hold(owner: Ball, partner: i32, force: f32): i32 {
  const count = indexAt(WORLD.heldCount, owner.item);
  assert(!(force < 0), 'a contact does not pull');
  if (count == WORLD.slots) return -1;
  const slot = firstSlotOf(owner) + count;
  setIndex(WORLD.heldCount, owner.item, count + 1);
  setIndex(WORLD.heldPartner, slot, partner);
  store<f32>(forceInSlot(slot), force);
  return slot;
}

@inline export function holdFriction(slot: i32, friction: Row): void {
  if (WORLD.forceWidth > 1) writeRow(forceInSlot(slot) + 4, 3, friction);
}

@inline export function holdTorque(slot: i32, torque: Row): void {
  writeRow(WORLD.heldTorque + <usize>(12 * slot), 3, torque);
}

@inline export function holdNormal(slot: i32, normal: Row): void {
  writeRow(WORLD.heldNormal + <usize>(12 * slot), 3, normal);
}
