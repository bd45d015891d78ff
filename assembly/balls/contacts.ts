// Takes balls and resting pairs into the contact solver, and its results out again.
import { coulombShare } from '../contact/friction';
import { maximum, minimum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import {
  inner,
  norm,
  readAcross,
  readRow,
  rowOf,
  setRow,
  square,
  times,
  writeAcross,
  writeRow,
  zeroRow,
  Row,
} from '../lanes/rows';
import { inverseMassOf } from '../verlet/law';
import {
  Ball,
  BALL_BYTES,
  ballAt,
  ballOf,
  bodyOf,
  fallOf,
  Flag,
  INVERSE_MASS,
  LAST,
  MOVED,
  PACE,
  partnerAt,
  PLACE,
  SHIFT,
  travelOf,
  VELOCITY,
  WALL,
} from './ball';
import { BallBatch } from './batches';
import { belongsToSecond, findHeld } from './held';
import { colorsOf, Region, regionAt } from './regions';
import { Color, LONE_COLOR } from './resting';
import { pushBodies } from './solver';
import {
  isConcave,
  measureGap,
  measureOddGap,
  NORMAL,
  toleranceOf,
  Touch,
  touchRecord,
} from './touch';
import { BallStatus, floatAt, GRAVITY, setFloat, setIndex, storeIndexLanes, WORLD } from './world';

/** A loaded contact springs back from this share of its give more than its load explains. */
const SPRING_SHARE: f32 = 0.125;
/** The most that an overlap of two balls is eased in a slice, as a share of the smaller radius. */
const EASE_SHARE: f32 = 0.25;
/** Bytes from one component of a contact's vector to the next. */
const ACROSS: usize = 16;

export function loadBodies(_region: i32, index: i32, end: i32): void {
  for (; index < end; index++) {
    const ball = ballAt(index);
    const body = bodyOf(ball);
    const pace = rowOf(ball, PACE);
    setRow(body, VELOCITY, pace + times(rowOf(WORLD, GRAVITY), fallOf(ball) * WORLD.substep));
    setRow(body, LAST, pace);
    setRow(body, MOVED, zeroRow());
    setRow(body, SHIFT, zeroRow());
    store<f32>(body, inverseMassOf<f32>(ball.mass), INVERSE_MASS);
  }
}

/**
 * Moves two bodies out of the overlap in `touch`, as far as earlier moves have not. `owner` is the
 * smaller.
 */
function ease(contact: BallBatch, touch: Touch, owner: Ball): void {
  const a = contact.a;
  const b = contact.b;
  const normal = rowOf(touch, NORMAL);
  const shiftA = rowOf(a, SHIFT);
  const shiftB = rowOf(b, SHIFT);
  let depth = inner(shiftA - shiftB, normal) - touch.gap;
  if (touch.gap > -toleranceOf(owner)) return;
  // However many balls crowd it, none is thrown through a thin wall.
  if (contact.partner >= 0)
    depth = minimum(
      depth,
      EASE_SHARE * owner.radius - <f32>0.5 * maximum(norm(shiftA), norm(shiftB)),
    );
  depth = maximum<f32>(0, depth) * contact.mass;
  setRow(a, SHIFT, shiftA + times(normal, -depth * load<f32>(a, INVERSE_MASS)));
  setRow(b, SHIFT, shiftB + times(normal, depth * load<f32>(b, INVERSE_MASS)));
}

/**
 * The tangent would lead into a hollow surface, and being lifted out again would give energy. The
 * normal halfway along does not.
 */
function aimAlongChord(touch: Touch, ball: Ball, surface: i32): void {
  const gap = touch.gap;
  const travel = travelOf(ball, rowOf(WORLD, GRAVITY), WORLD.span, WORLD.span);
  setRow(touch, NORMAL, times(travel, -0.5) - rowOf(ball, PLACE));
  measureOddGap(touch, ball, WALL, surface);
  touch.gap = gap;
}

/** `lane` comes with the region's still body at both ends. */
function fillContact(lane: usize, first: i32, second: i32): void {
  if (second >= 0) {
    const swap = (first ^ second) & -(<i32>belongsToSecond(ballAt(first), ballAt(second)));
    first ^= swap;
    second ^= swap;
  }
  const contact = changetype<BallBatch>(lane);
  const a = ballAt(first);
  const b = partnerAt(second);
  const touch = touchRecord();
  const substep = WORLD.substep;
  measureGap(touch, a, b, second, rowOf(b, PLACE) - rowOf(a, PLACE));
  if (second < 0 && isConcave(second)) aimAlongChord(touch, a, second);
  contact.a = bodyOf(a);
  contact.partner = second;
  if (second >= 0) {
    contact.b = bodyOf(b);
    contact.partner = b.id;
  }
  const slot = findHeld(a.id, contact.partner);
  const inverseMass = load<f32>(contact.a, INVERSE_MASS) + load<f32>(contact.b, INVERSE_MASS);
  const warm = <f32>(slot >= 0);
  const impulse = floatAt(WORLD.heldForce, max(slot, 0)) * warm * substep;
  const gap = touch.gap;
  // Overlap that the load does not explain would spring back as speed, so it is eased apart
  // instead.
  const give = WORLD.give * a.radius;
  const explained = minimum(
    give,
    impulse * inverseMass * WORLD.softness + warm * SPRING_SHARE * give,
  );
  writeAcross(lane + offsetof<BallBatch>('x'), ACROSS, rowOf(touch, NORMAL));
  contact.gap = gap;
  contact.mass = 1 / inverseMass;
  contact.impulse = impulse;
  if (gap < -explained) {
    contact.gap = -explained;
    touch.gap = gap + explained;
    ease(contact, touch, a);
  }
  let total = times(rowOf(touch, NORMAL), impulse);
  if (WORLD.friction > 0 && slot >= 0) {
    const grip = times(readRow(WORLD.heldFriction + <usize>(12 * slot), 3), substep);
    writeAcross(lane + offsetof<BallBatch>('gripX'), ACROSS, grip);
    writeAcross(lane + offsetof<BallBatch>('frictionX'), ACROSS, grip);
    total = total + grip;
  }
  pushBodies(lane, total);
}

function fillFrom(source: Region, owner: Region, firstColor: i32): void {
  const column = WORLD.pairColumn;
  const colors = colorsOf(owner);
  const stride = WORLD.batchBytes;
  for (let pair = source.pairs, end = source.pairsEnd; pair < end; pair += 4) {
    const color = (load<i32>(pair + column) & ~Color.locked) - firstColor;
    if (<u32>color > <u32>LONE_COLOR) continue;
    const lane = <usize>indexAt(colors, color);
    if (lane >= owner.batchesEnd) continue;
    setIndex(
      colors,
      color,
      <i32>(lane + (color == LONE_COLOR ? stride : 4 + (stride - 16) * <usize>((lane & 12) == 12))),
    );
    fillContact(lane, load<i32>(pair - column), load<i32>(pair));
  }
}

/**
 * Each region has a still body of its own, for surfaces and empty lanes, so that threads share
 * none.
 */
export function fillBatches(index: i32): void {
  const region = regionAt(index);
  const still = bodyOf(ballAt(WORLD.count + index));
  const isLast = index == WORLD.regionCount;
  memory.fill(still, 0, BALL_BYTES);
  memory.fill(region.batches, 0, region.batchesEnd - region.batches);
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let at = batch; at < batch + offsetof<BallBatch>('x'); at += sizeof<Wide>())
      storeIndexLanes(at, <i32>still);
  }
  for (let source = isLast ? 0 : index; source <= index; source++) {
    if (!isLast || regionAt(source).hasFar)
      fillFrom(regionAt(source), region, isLast ? Color.far : 0);
  }
}

/** How far a contact's first body has moved in this slice, less its second. */
@inline function slipOf(contact: BallBatch): Row {
  return readRow(contact.a + MOVED, 3) - readRow(contact.b + MOVED, 3);
}

/** Friction's spring, stretched by the slice's slip, as far as the load lets it. */
function saveGrip(contact: BallBatch, slot: i32): void {
  const lane = changetype<usize>(contact);
  const normal = readAcross(lane + offsetof<BallBatch>('x'), ACROSS);
  const slip = slipOf(contact);
  let grip =
    readAcross(lane + offsetof<BallBatch>('gripX'), ACROSS) +
    times(slip, contact.mass / WORLD.softness);
  grip = grip + times(normal, -inner(grip, normal));
  writeRow(
    WORLD.heldFriction + <usize>(12 * slot),
    3,
    times(grip, coulombShare<f32>(WORLD.friction, contact.impulse, norm(grip)) / WORLD.substep),
  );
}

/** Marks the balls that were pushed, and remembers the contacts that are still loaded. */
export function saveContacts(index: i32): void {
  const region = regionAt(index);
  const rate = <f32>1 / WORLD.substep;
  const slots = WORLD.slots;
  const still = (WORLD.fallSpeed * WORLD.span) / 1024;
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + 16; lane += 4) {
      const contact = changetype<BallBatch>(lane);
      if (!(contact.total > 0)) continue;
      const a = ballOf(contact.a);
      const count = indexAt(WORLD.heldCount, a.id);
      a.flags |= <u8>Flag.owed;
      if (contact.partner >= 0) {
        const b = ballOf(contact.b);
        b.flags |= <u8>Flag.owed;
        // A stall spreads through what it presses on, and lasts until that is still. A bouncy pile
        // would otherwise stall afresh in every slice, and sink into itself.
        const flags = a.flags | b.flags;
        const isAstir = square(slipOf(contact)) >= still * still;
        const status = <u8>(
          (flags & Flag.frozen && isAstir ? BallStatus.stalled : BallStatus.jammed)
        );
        if (!(flags & Flag.immovable)) a.status = b.status = max(max(a.status, b.status), status);
      }
      if (!(contact.impulse > 0) || count == slots) continue;
      const slot = a.id * slots + count;
      setIndex(WORLD.heldCount, a.id, count + 1);
      setFloat(WORLD.heldPartner, slot, <f32>contact.partner);
      setFloat(WORLD.heldForce, slot, contact.impulse * rate);
      if (WORLD.friction > 0) saveGrip(contact, slot);
    }
  }
}

/**
 * A ball that was pushed goes straight to where the solver left it, and is owed the rest of its
 * velocity.
 */
export function takePaths(_region: i32, index: i32, end: i32): void {
  for (const rate = <f32>1 / WORLD.span; index < end; index++) {
    const ball = ballAt(index);
    const body = bodyOf(ball);
    if (!(ball.flags & Flag.owed)) continue;
    if (!(ball.flags & Flag.immovable)) setRow(ball, PACE, times(readRow(body + MOVED, 3), rate));
    setRow(body, LAST, rowOf(body, LAST) - rowOf(ball, PACE));
    ball.flags &= <u8>~Flag.falls;
  }
}
