// Held contacts: those that bore a load when the last slice ended, with the forces that start the
// solver off in the next. A contact of two balls belongs to the smaller, and names the other by its
// index in the user's order. One with a surface is named by its direction, so that it outlasts a
// change of triangle or a reordered list of obstacles.
import { indexAt, setFloat, setIndex } from '../../core/lanes/lists';
import {
  inner,
  makeRow,
  readRow,
  Row,
  times,
  uniformRow,
  writeRow,
  zeroRow,
} from '../../core/lanes/rows';
import { Ball } from './ball';
import { resistsRolling, WORLD } from './world';

export const enum HeldPartner {
  /** A surface in an unknown direction, as a version 1 snapshot has it. */
  anySurface = -1,
  /** A direction has ten bits an axis: `zero + scale * component`. */
  zero = 512,
  scale = 511,
}

/** Two normals with a smaller cosine are those of different surfaces. */
export const SAME_SURFACE: f32 = 0.8;

/** Whether a contact between two balls belongs to `b`. It has no branch, which would mispredict. */
@inline export function belongsToSecond(a: Ball, b: Ball): bool {
  return (b.radius < a.radius) | ((b.radius == a.radius) & (b.item < a.item));
}

export function partnerTowards(normal: Row): i32 {
  const steps = times(normal, <f32>HeldPartner.scale) + uniformRow(<f32>HeldPartner.zero + 0.5, 3);
  return ~((<i32>steps.x) | ((<i32>steps.y) << 10) | ((<i32>steps.z) << 20));
}

/** The cosine between a normal and the direction of a held surface. */
export function alignment(partner: i32, normal: Row): f32 {
  if (partner == HeldPartner.anySurface) return (SAME_SURFACE + 1) / 2;
  const bits = ~partner;
  const steps = makeRow(<f32>(bits & 1023), <f32>((bits >> 10) & 1023), <f32>(bits >> 20));
  return inner(steps - uniformRow(<f32>HeldPartner.zero, 3), normal) / <f32>HeldPartner.scale;
}

@inline export function firstSlotOf(ball: Ball): i32 {
  return ball.item * WORLD.slots;
}

@inline export function endSlotOf(ball: Ball): i32 {
  return firstSlotOf(ball) + indexAt(WORLD.heldCount, ball.item);
}

/** The slot of a contact between two balls, or −1. */
@inline export function findHeld(owner: Ball, partner: i32): i32 {
  const first = firstSlotOf(owner);
  const count = indexAt(WORLD.heldCount, owner.item);
  const partners = WORLD.heldPartner + <usize>(4 * first);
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

/** Whether the ball holds a surface with about this normal. */
export function holdsSurface(ball: Ball, normal: Row): bool {
  for (let slot = firstSlotOf(ball); slot < endSlotOf(ball); slot++) {
    const partner = indexAt(WORLD.heldPartner, slot);
    if (partner < 0 && alignment(partner, normal) > SAME_SURFACE) return true;
  }
  return false;
}

export function holdsAnySurface(ball: Ball): bool {
  for (let slot = firstSlotOf(ball); slot < endSlotOf(ball); slot++) {
    if (indexAt(WORLD.heldPartner, slot) < 0) return true;
  }
  return false;
}

/** The force of friction on the partner. */
@inline export function heldFriction(slot: i32): Row {
  return readRow(WORLD.heldFriction + <usize>(12 * slot), 3);
}

/** The torque on the partner that resists rolling. */
@inline export function heldTorque(slot: i32): Row {
  return readRow(WORLD.heldTorque + <usize>(12 * slot), 3);
}

/** A ball with no slot left forgets the contact. */
@inline export function hold(
  owner: Ball,
  partner: i32,
  force: f32,
  friction: Row,
  torque: Row,
): void {
  const count = indexAt(WORLD.heldCount, owner.item);
  if (count < WORLD.slots) {
    const slot = firstSlotOf(owner) + count;
    setIndex(WORLD.heldCount, owner.item, count + 1);
    setIndex(WORLD.heldPartner, slot, partner);
    setFloat(WORLD.heldForce, slot, force);
    if (WORLD.heldFriction != 0) writeRow(WORLD.heldFriction + <usize>(12 * slot), 3, friction);
    if (resistsRolling()) writeRow(WORLD.heldTorque + <usize>(12 * slot), 3, torque);
  }
}

/** Hands two balls to the next slice's solver, though they bear no load yet. */
export function holdPair(a: Ball, b: Ball): void {
  const isSwapped = belongsToSecond(a, b);
  const owner = isSwapped ? b : a;
  const partner = isSwapped ? a.item : b.item;
  if (findHeld(owner, partner) < 0) hold(owner, partner, 0, zeroRow(), zeroRow());
}

/** The same for a ball and a surface. */
export function holdSurface(ball: Ball, normal: Row): void {
  if (!holdsSurface(ball, normal)) hold(ball, partnerTowards(normal), 0, zeroRow(), zeroRow());
}
