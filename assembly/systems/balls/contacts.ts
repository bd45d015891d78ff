// Takes balls, resting pairs and supports into the contact solver's batches.
import { maximum } from '../../core/lanes/lanes';
import { floatAt, indexAt, setIndex, storeIndexLanes } from '../../core/lanes/lists';
import { norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { frictionWith, obstacleAt } from '../../collision/obstacles/table';
import { inverseMassOf } from '../../kernels/verlet/law';
import { Ball, ballAt, Body, bodyAt, fallOf, Flag, ledgerAt } from './ball';
import { BallBatch, Contact, FIELD_BYTES } from './batches';
import { fetchHeld } from './fetch';
import { belongsToSecond, findHeld, heldFriction, heldTorque } from './held';
import { forRuns } from './exchange';
import { colorsOf, LONE_COLOR, Region, regionAt } from './regions';
import { Color } from './resting';
import { openRolling } from './rolling';
import { startRun } from './start';
import { isNull, Support, SUPPORT_BYTES } from './support';
import { normalBetween } from './touch';
import { BallLimits, hasSpin, resistsRolling, WORLD } from './world';

/** The most overlap that a load can explain, as a share of the radius. */
const GIVE: f32 = 0.4;
/** How deep a ball may sink into what drives it, in radii, while a row behind it gathers speed. */
const DRIVEN_DEPTH: f32 = 0.25;

export function loadBodies(_region: i32, begin: i32, end: i32): void {
  fetchHeld(begin, end);
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index);
    const body = bodyAt(index);
    const ledger = ledgerAt(index);
    if (!hasSpin()) body.spin = zeroRow();
    const flatSpin = WORLD.dim == 2 ? body.spin.z : <f32>0;
    const velocity = ball.velocity + f32x4(0, 0, 0, flatSpin);
    body.velocity = velocity + times(WORLD.gravity, fallOf(ball) * WORLD.substep);
    body.last = velocity;
    body.moved = zeroRow();
    body.inverseMass = inverseMassOf<f32>(ball.mass);
    ledger.shift = zeroRow();
    ledger.lastSpin = body.spin;
    ledger.release = 0;
    ledger.push = 0;
  }
}

/**
 * Gives a contact its geometry, and the forces in a held slot. Whether it has one cannot be
 * predicted, so there is no test: slot −1 holds zeros.
 */
@inline function openContact(
  contact: Contact,
  owner: Ball,
  normal: Row,
  gap: f32,
  slot: i32,
): void {
  const seconds = WORLD.substep;
  contact.normal.row = normal;
  contact.gap = gap;
  contact.give = <f32>(<i32>(slot >= 0)) * GIVE * owner.radius;
  contact.limit = Infinity;
  contact.impulse = floatAt(WORLD.heldForce, slot) * seconds;
  if (WORLD.hasFriction) contact.friction.row = times(heldFriction(slot), seconds);
  if (resistsRolling()) contact.torque.row = times(heldTorque(slot), seconds);
}

/**
 * What moves whatever it meets could wind a trapped ball up without end, and then fire it. So it
 * pushes no harder than it takes to drive a row of such balls and to bear the whole jam. Past that
 * the ball sinks into it.
 */
function limitDrive(contact: Contact, ball: Ball, velocity: Row): void {
  if (square(velocity) == 0 || !ball.has(Flag.jammed)) return;
  const speed = norm(velocity) + WORLD.jammedDrift;
  const rowMass = sqrt<f32>(WORLD.jammedMass * ball.mass);
  const driving = (rowMass * speed * speed) / (DRIVEN_DEPTH * 2 * ball.radius);
  contact.limit = (driving + WORLD.jammedMass * WORLD.weight) * WORLD.substep;
}

@inline function fillPair(contact: Contact, one: i32, other: i32, isLoose: bool): void {
  const isSwapped = belongsToSecond(ballAt(one), ballAt(other));
  const first = select(other, one, isSwapped);
  const second = select(one, other, isSwapped);
  const a = ballAt(first);
  const b = ballAt(second);
  const offset = b.position - a.position;
  const distance = norm(offset);
  const gap = distance - (a.radius + b.radius);
  contact.a = bodyAt(first);
  contact.b = bodyAt(second);
  if (WORLD.hasFriction) contact.coefficient = WORLD.friction;
  if (resistsRolling()) openRolling(contact, a.radius, b.radius);
  const slot = isLoose ? -1 : findHeld(a, b.item);
  openContact(contact, a, normalBetween(a, b, offset, distance), gap, slot);
  if (isLoose) contact.limit = 0;
  else if (a.has(Flag.immovable)) limitDrive(contact, b, a.velocity);
  else if (b.has(Flag.immovable)) limitDrive(contact, a, b.velocity);
}

/** `contact` comes with the region's still body at both ends. */
function fillSupport(contact: Contact, support: Support): void {
  const ball = ballAt(support.ball);
  const patch = support.patch;
  support.contact = contact;
  contact.a = bodyAt(support.ball);
  if (!isNull(patch)) contact.b = patch;
  if (WORLD.hasFriction)
    contact.coefficient = isNull(patch)
      ? WORLD.friction
      : frictionWith(patch.obstacle, WORLD.friction);
  if (resistsRolling()) openRolling(contact, ball.radius, Infinity);
  openContact(contact, ball, support.normal, support.gap, support.slot);
  if (!isNull(patch) && patch.inverseMass == 0 && obstacleAt(patch.obstacle).isMoving)
    limitDrive(contact, ball, patch.velocity);
}

/** The next free lane of a colour, or null if the batches are full. */
@inline function takeLane(owner: Region, color: i32): Contact {
  const lane = <usize>indexAt(colorsOf(owner), color);
  if (lane >= owner.batchesEnd) return changetype<Contact>(0);
  const isLastLane = (lane & 12) == 12;
  const step = select<usize>(WORLD.batchBytes - 12, 4, isLastLane);
  setIndex(colorsOf(owner), color, <i32>(lane + (color == LONE_COLOR ? WORLD.batchBytes : step)));
  return changetype<Contact>(lane);
}

/** `far` is `Color.far` for the last region, and 0 for any other. */
function fillFrom(source: Region, owner: Region, far: i32): void {
  const column = WORLD.pairColumn;
  for (let pair = source.pairs, end = source.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column);
    if (color < 0 || (color & Color.far) != far) continue;
    const contact = takeLane(owner, color & Color.hue);
    if (!isNull(contact))
      fillPair(contact, load<i32>(pair - column), load<i32>(pair), (color & Color.loose) != 0);
  }
}

/**
 * Each region has a still body of its own, for walls and empty lanes, so that threads share none.
 */
function clearBatches(region: Region, still: Body): void {
  memory.fill(changetype<usize>(still), 0, BallLimits.recordBytes);
  memory.fill(region.batches, 0, region.batchesEnd - region.batches);
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let at = batch; at < batch + BallBatch.b + FIELD_BYTES; at += sizeof<Wide>())
      storeIndexLanes(at, changetype<i32>(still));
  }
}

function fillRegion(index: i32): void {
  const region = regionAt(index);
  clearBatches(region, bodyAt(WORLD.count + index));
  if (index == WORLD.regionCount) {
    for (let source = 0; source <= index; source++) {
      if (regionAt(source).hasFar) fillFrom(regionAt(source), region, Color.far);
    }
    return;
  }
  for (let at = region.supports; at < region.supportsEnd; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    const contact = takeLane(region, support.color);
    if (isNull(contact)) ballAt(support.ball).raise(Flag.needsSweep);
    else fillSupport(contact, support);
  }
  fillFrom(region, region, 0);
}

export function fillBatches(index: i32): void {
  const region = regionAt(index);
  fillRegion(index);
  forRuns(index, startRun);
  // A support's overlap is eased by itself, after those of the pairs.
  for (let at = region.supports; at < region.supportsEnd; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    if (isNull(support.contact)) continue;
    support.overlap = maximum<f32>(0, support.contact.excess);
    support.contact.excess = 0;
  }
}
