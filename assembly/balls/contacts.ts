// Takes balls and resting pairs into the contact solver, and its results out again.
import { dot, lengthSquared, maximum, minimum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { inverseMassOf } from '../verlet/law';
import { Batch, Body, bodyAt, LEAK } from './batches';
import { belongsToSecond, findHeld } from './held';
import { colorsOf, firstOf, Region, regionAt } from './regions';
import { Color, LONE_COLOR } from './resting';
import { coulombShare, pushBodies } from './solver';
import { measureTouch, toleranceOf, touchRecord } from './touch';
import { ballAt, BallStatus, Flag, floatAt, partnerAt, setFloat, setIndex, WORLD } from './world';

/** A loaded contact springs back from this share of the radius more than its load explains. */
const SPRING_SHARE: f32 = 0.02;
/** The most that an overlap of two balls is eased in a slice, as a share of the smaller radius. */
const EASE_SHARE: f32 = 0.25;

export function loadBodies(region: i32): void {
  const begin = firstOf(region), end = firstOf(region + 1);
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index), body = bodyAt(index), fall = <f32>(ball.flags & Flag.falls) * WORLD.substep;
    body.vx = (body.lastX = ball.ux) + WORLD.gravityX * fall;
    body.vy = (body.lastY = ball.uy) + WORLD.gravityY * fall;
    body.vz = (body.lastZ = ball.uz) + WORLD.gravityZ * fall;
    body.zero = body.lastZero = body.dx = body.dy = body.dz = body.shiftX = body.shiftY = body.shiftZ = 0;
    body.inverseMass = inverseMassOf<f32>(ball.mass);
    body.index = index;
  }
}

@inline function shift(body: Body, contact: Batch, distance: f32): void {
  body.shiftX += contact.x * distance;
  body.shiftY += contact.y * distance;
  body.shiftZ += contact.z * distance;
}

/** Moves two bodies out of the overlap that `touchRecord` holds, as far as earlier moves have not. */
function ease(contact: Batch): void {
  const a = contact.a, b = contact.b, radius = ballAt(a.index).radius;
  let depth = -touchRecord().gap - dot<f32>(b.shiftX - a.shiftX, b.shiftY - a.shiftY, b.shiftZ - a.shiftZ, contact.x, contact.y, contact.z);
  if (b.index >= 0) {
    // However many balls crowd it, none is thrown through a thin wall.
    const moved = maximum(lengthSquared<f32>(a.shiftX, a.shiftY, a.shiftZ), lengthSquared<f32>(b.shiftX, b.shiftY, b.shiftZ));
    depth = minimum(depth, minimum(EASE_SHARE * radius, 2 * EASE_SHARE * radius - sqrt<f32>(moved)));
  }
  if (depth <= 0) return;
  shift(a, contact, -depth * (contact.mass * a.inverseMass));
  shift(b, contact, depth * (contact.mass * b.inverseMass));
}

@inline function fillContact(contact: Batch, first: i32, second: i32, still: Body): void {
  if (second >= 0) {
    const swap = (first ^ second) & -<i32>belongsToSecond(ballAt(first), ballAt(second));
    first ^= swap;
    second ^= swap;
  }
  const a = ballAt(first), b = partnerAt(second), touch = touchRecord(), substep = WORLD.substep;
  let x = b.x - a.x, y = b.y - a.y, z = b.z - a.z;
  const length = sqrt<f32>(lengthSquared<f32>(x, y, z)), inverse = <f32>1 / length;
  let gap = length - (a.radius + b.radius);
  x *= inverse;
  y *= inverse;
  z *= inverse;
  if (second < 0 || !(length > 1e-18)) {
    touch.time = 0;
    measureTouch(touch, first, second);
    x = touch.x;
    y = touch.y;
    z = touch.z;
    gap = touch.gap;
  }
  const bodyA = bodyAt(first), bodyB = select<Body>(still, bodyAt(second), second < 0), partner = select(second, b.id, second < 0);
  const slot = findHeld(a.id, partner), inverseMass = bodyA.inverseMass + bodyB.inverseMass, warm = <f32>(slot >= 0);
  const impulse = floatAt(WORLD.heldForce, max(slot, 0)) * warm * substep;
  // Overlap that the load does not explain would spring back as speed, so it is eased apart instead.
  const explained = impulse * inverseMass * substep * (LEAK / (1 - LEAK)) / WORLD.recovery + warm * SPRING_SHARE * a.radius;
  contact.a = bodyA;
  contact.b = bodyB;
  contact.x = x;
  contact.y = y;
  contact.z = z;
  contact.gap = max(gap, -explained);
  contact.mass = 1 / inverseMass;
  contact.impulse = impulse;
  contact.partner = partner;
  if (gap + explained < -<f32>1e-3 * a.radius && gap + explained < -toleranceOf(a)) {
    touch.gap = gap + explained;
    ease(contact);
  }
  x *= impulse;
  y *= impulse;
  z *= impulse;
  if (WORLD.friction > 0 && slot >= 0) {
    x += contact.gripX = contact.frictionX = floatAt(WORLD.heldFriction, 3 * slot) * substep;
    y += contact.gripY = contact.frictionY = floatAt(WORLD.heldFriction, 3 * slot + 1) * substep;
    z += contact.gripZ = contact.frictionZ = floatAt(WORLD.heldFriction, 3 * slot + 2) * substep;
  }
  pushBodies(contact, x, y, z);
}

function fillFrom(source: Region, owner: Region, firstColor: i32, still: Body): void {
  const column = WORLD.pairColumn, colors = colorsOf(owner), stride = WORLD.batchBytes;
  for (let pair = source.pairs, end = source.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column) - firstColor;
    if (<u32>color > <u32>LONE_COLOR) continue;
    const lane = <usize>indexAt(colors, color);
    if (lane >= owner.batchesEnd) continue;
    setIndex(colors, color, <i32>(lane + (color == LONE_COLOR ? stride : select<usize>(stride - 12, 4, (lane & 12) == 12))));
    fillContact(changetype<Batch>(lane), load<i32>(pair - column), load<i32>(pair), still);
  }
}

export function fillBatches(index: i32): void {
  const region = regionAt(index), still = bodyAt(WORLD.count + index);
  memory.fill(changetype<usize>(still), 0, offsetof<Body>());
  still.index = -1;
  memory.fill(region.batches, 0, region.batchesEnd - region.batches);
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let at = batch; at < batch + offsetof<Batch>('x'); at += 4) store<Body>(at, still);
  }
  if (index < WORLD.regionCount) {
    fillFrom(region, region, 0, still);
    return;
  }
  for (let source = 0; source <= index; source++) {
    if (regionAt(source).hasFar) fillFrom(regionAt(source), region, Color.far, still);
  }
}

/** Friction's spring, stretched by the slice's slip, as far as the load lets it. */
function saveGrip(contact: Batch, slot: i32): void {
  const a = contact.a, b = contact.b, rate = <f32>1 / WORLD.substep, stiffness = contact.mass * WORLD.recovery * rate * ((1 - LEAK) / LEAK);
  let x = contact.gripX - stiffness * (b.dx - a.dx), y = contact.gripY - stiffness * (b.dy - a.dy), z = contact.gripZ - stiffness * (b.dz - a.dz);
  const along = dot<f32>(x, y, z, contact.x, contact.y, contact.z);
  x -= along * contact.x;
  y -= along * contact.y;
  z -= along * contact.z;
  const scale = coulombShare<f32>(WORLD.friction, contact.impulse, x, y, z) * rate;
  setFloat(WORLD.heldFriction, 3 * slot, x * scale);
  setFloat(WORLD.heldFriction, 3 * slot + 1, y * scale);
  setFloat(WORLD.heldFriction, 3 * slot + 2, z * scale);
}

/** Marks the balls that were pushed, and remembers the contacts that are still loaded. */
export function saveContacts(index: i32): void {
  const region = regionAt(index), rate = <f32>1 / WORLD.substep, slots = WORLD.slots;
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + 16; lane += 4) {
      const contact = changetype<Batch>(lane);
      if (!(contact.peak > 0)) continue;
      const a = ballAt(contact.a.index), count = indexAt(WORLD.heldCount, a.id);
      a.flags |= <u8>Flag.loaded;
      if (contact.partner >= 0) {
        const b = ballAt(contact.b.index);
        b.flags |= <u8>Flag.loaded;
        if (!((a.flags | b.flags) & Flag.immovable)) a.status = b.status = <u8>BallStatus.jammed;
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

/** A ball that was pushed goes straight to where the solver left it, and is owed the rest of its velocity. */
export function takePaths(region: i32): void {
  const rate = <f32>1 / WORLD.span;
  for (let index = firstOf(region), end = firstOf(region + 1); index < end; index++) {
    const ball = ballAt(index), body = bodyAt(index);
    if ((ball.flags & (Flag.loaded | Flag.immovable)) != Flag.loaded) continue;
    ball.flags &= <u8>~Flag.falls;
    ball.owedX = body.lastX - (ball.ux = body.dx * rate);
    ball.owedY = body.lastY - (ball.uy = body.dy * rate);
    ball.owedZ = body.lastZ - (ball.uz = body.dz * rate);
  }
}
