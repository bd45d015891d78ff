// Chooses the contacts with walls and obstacles that the solver takes.
import { maximum } from '../../core/lanes/lanes';
import { floatAt, indexAt } from '../../core/lanes/lists';
import { inner, norm, Row, square, times } from '../../core/lanes/rows';
import { contactAt, findContacts } from '../../collision/obstacles/contacts';
import { SurfacePoint } from '../../collision/obstacles/surface';
import { obstacleAt } from '../../collision/obstacles/table';
import { Ball, ballAt, Flag, toleranceOf } from './ball';
import { Contact } from './batches';
import { distanceToFace, normalOfFace } from './bounds';
import { SLACK_SHARE } from './envelopes';
import { fetchListed } from './fetch';
import { alignment, endSlotOf, firstSlotOf, holdsSurface, SAME_SURFACE } from './held';
import { listNearby, NEARBY, nearbyList } from './nearby';
import { openPatch } from './patches';
import { regionAt, watchedOf } from './regions';
import { strainOfBlow } from './substeps';
import { isNull, Patch, PATCH_BYTES, Support, SUPPORT_BYTES } from './support';
import { LANDING_SHARE } from './touch';
import { WORLD } from './world';

/**
 * The way, in radii, that a ball may go on the word of its supports. Within a way of w it can sink
 * w² / 2 into what a seam has hidden from them.
 */
export const UNSWEPT_TRAVEL: f32 = 0.24;

/** The part of the pool that is still free. */
@unmanaged class Room {
  begin: usize;
  end: usize;
}

const ROOM = changetype<Room>(memory.data(offsetof<Room>()));

/**
 * A jammed ball leaves all surfaces to the solver. Any other rests on one that it lies still on,
 * held last time or overlaps, unless it is about to strike it.
 */
function rests(ball: Ball, normal: Row, gap: f32, closing: f32, surfaceSpeed: f32): bool {
  if (ball.has(Flag.jammed)) return true;
  const tolerance = toleranceOf(ball);
  const pressing = abs(inner(WORLD.gravity, normal));
  if (gap < tolerance && abs(closing) < LANDING_SHARE * pressing * WORLD.span) return true;
  // An obstacle changes its velocity once a step, and a curve turns a ball a little each substep.
  const jolt = surfaceSpeed > 0 ? WORLD.weight * WORLD.dt : WORLD.fallSpeed;
  if (closing > jolt + norm(ball.velocity) * 0.02) return false;
  if (ball.has(Flag.holds) && holdsSurface(ball, normal)) return true;
  return gap < -tolerance && closing <= jolt;
}

/** Null if the pool is full. The ball's impacts with the surface are still found then. */
function addSupport(index: i32, normal: Row, gap: f32, closing: f32): Support {
  if (ROOM.begin + SUPPORT_BYTES + PATCH_BYTES > ROOM.end) return changetype<Support>(0);
  const support = changetype<Support>(ROOM.begin);
  const sinking = maximum<f32>(0, closing * WORLD.span - maximum<f32>(gap, 0));
  ROOM.begin += SUPPORT_BYTES;
  support.normal = normal;
  support.gap = gap;
  support.blow = sinking > 0 ? strainOfBlow(sinking, ballAt(index).mass, ballAt(index).radius) : 0;
  support.ball = index;
  support.slot = -1;
  support.patch = changetype<Patch>(0);
  support.contact = changetype<Contact>(0);
  return support;
}

function findWalls(index: i32, reach: f32): void {
  const ball = ballAt(index);
  for (let face = 0; face < 2 * WORLD.dim; face++) {
    const distance = distanceToFace(face, ball.position);
    if (!(distance < reach)) continue;
    const normal = normalOfFace(face);
    const gap = distance - ball.radius;
    const closing = inner(ball.velocity, normal);
    const isHeld = rests(ball, normal, gap, closing, 0);
    if (!isHeld || isNull(addSupport(index, normal, gap, closing))) ball.raise(Flag.needsSweep);
  }
}

/** For a surface that moves. The ball may be stopped by another, so its own speed counts too. */
@inline function isOutOfReach(ball: Ball, gap: f32, velocity: Row): bool {
  const speed = norm(ball.velocity - velocity) + norm(ball.velocity) * 0.5 + WORLD.fallSpeed;
  return gap > SLACK_SHARE * ball.radius + speed * WORLD.span;
}

function supportOn(index: i32, found: SurfacePoint): void {
  const ball = ballAt(index);
  const normal = times(found.normal, -1);
  const gap = found.distance - ball.radius;
  const closing = inner(ball.velocity - found.velocity, normal);
  const isMoving = obstacleAt(found.obstacle).isMoving;
  if (isMoving && isOutOfReach(ball, gap, found.velocity)) return;
  const isHeld = rests(ball, normal, gap, closing, isMoving ? square(found.velocity) : 0);
  const support = isHeld ? addSupport(index, normal, gap, closing) : changetype<Support>(0);
  if (isNull(support)) {
    ball.raise(Flag.needsSweep);
    return;
  }
  ROOM.end -= PATCH_BYTES;
  support.patch = changetype<Patch>(ROOM.end);
  openPatch(support, found);
}

function findPatches(index: i32, reach: f32): void {
  const ball = ballAt(index);
  listNearby(ball, ball.position, reach);
  if (NEARBY.solids == 0) return;
  const range = ball.has(Flag.jammed) ? reach + NEARBY.speed * WORLD.span : reach;
  const count = findContacts(
    nearbyList(),
    NEARBY.solids,
    ball.position,
    range,
    ball.radius,
    WORLD.elapsed,
  );
  for (let entry = 0; entry < count; entry++) supportOn(index, contactAt(entry));
}

/** Each surface that the ball held passes its forces to the support that points the nearest way. */
function carryOn(ball: Ball, begin: usize, end: usize): void {
  for (let slot = firstSlotOf(ball); slot < endSlotOf(ball); slot++) {
    const partner = indexAt(WORLD.heldPartner, slot);
    if (partner >= 0) continue;
    let best: usize = 0;
    let bestScore = SAME_SURFACE;
    for (let at = begin; at < end; at += SUPPORT_BYTES) {
      const support = changetype<Support>(at);
      // Of two that point alike, the nearer.
      const score = alignment(partner, support.normal) - maximum<f32>(0, support.gap / ball.radius);
      if (support.slot >= 0 || !(score > bestScore)) continue;
      best = at;
      bestScore = score;
    }
    if (best != 0 && floatAt(WORLD.heldForce, slot) > 0) changetype<Support>(best).slot = slot;
  }
}

function findSupportsOf(index: i32): void {
  const ball = ballAt(index);
  if (ball.has(Flag.immovable)) return;
  const first = ROOM.begin;
  // A free ball rests only on what it all but touches. One that rolls slowly looks ahead too, which
  // spares it a sweep.
  let speed = norm(ball.velocity) + WORLD.fallSpeed;
  const isSlow = speed * WORLD.span < UNSWEPT_TRAVEL * ball.radius;
  if (!ball.has(Flag.jammed) && !(isSlow && ball.has(Flag.holds))) {
    speed = WORLD.fallSpeed;
    ball.raise(Flag.needsSweep);
  }
  const reach = ball.radius * (SLACK_SHARE + 1) + speed * WORLD.span;
  if (ball.has(Flag.nearBounds)) findWalls(index, reach);
  if (ball.has(Flag.nearObstacles)) findPatches(index, reach);
  if (ball.has(Flag.holds)) carryOn(ball, first, ROOM.begin);
}

export function findSupports(): void {
  ROOM.begin = WORLD.pool;
  ROOM.end = WORLD.poolEnd;
  for (let index = 0; index < WORLD.regionCount; index++) {
    const region = regionAt(index);
    region.supports = ROOM.begin;
    fetchListed(watchedOf(index), region.watchedEnd);
    for (let at = watchedOf(index); at < region.watchedEnd; at += 4) findSupportsOf(load<i32>(at));
    region.supportsEnd = ROOM.begin;
  }
  WORLD.hasPatches = ROOM.end < WORLD.poolEnd;
}
