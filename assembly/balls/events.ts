// Takes a slice's impacts in order of time.
import { minimum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { inner, norm, rowOf, square, writeAcross, times } from '../lanes/rows';
import { cellOf, levelOf } from '../spatial/grid';
import { findNear, Link, meetsSphere } from '../spatial/near';
import {
  Ball,
  ballAt,
  catchUp,
  fallOf,
  Flag,
  PACE,
  partnerAt,
  PLACE,
  travelOf,
  WALL,
} from './ball';
import { foresee, foreseeLeaving } from './foresee';
import { GRID, SLACK_SHARE } from './grid';
import { carry, collide } from './impact';
import { aimAtEnvelope, aimAtObstacle, SPHERE } from './near';
import { eventAt, removeFirst, turnsOf } from './queue';
import { Region, regionAt } from './regions';
import { Color } from './resting';
import { measureTouch, toleranceOf, touchRecord, visitFaces } from './touch';
import { GRAVITY, setFloat, WORLD } from './world';

/** Puts `other`, in `link`, on the list whose head is at `head`. Returns the next free link. */
@inline function prepend(link: usize, head: usize, other: i32): usize {
  changetype<Link>(link).other = other;
  changetype<Link>(link).next = load<usize>(head);
  store<usize>(head, link);
  return link + offsetof<Link>();
}

@inline function linksOf(ball: Ball): usize {
  return changetype<usize>(ball) + offsetof<Ball>('links');
}

/** Lists `other`, unless it is among the latest entries. With no room, the slice ends now. */
function include(head: usize, other: i32): void {
  for (
    let link = load<usize>(head), looked = 0;
    link != 0 && looked < 16;
    link = changetype<Link>(link).next, looked++
  ) {
    if (changetype<Link>(link).other == other) return;
  }
  if (WORLD.nextLink < WORLD.links + WORLD.linkBytes)
    WORLD.nextLink = prepend(WORLD.nextLink, head, other);
  else WORLD.horizon = WORLD.now;
}

/** Links a region's pairs, for which there is always room, and foresees their impacts. */
function foreseePairs(region: Region): void {
  let link = WORLD.nextLink;
  for (
    let pair = region.pairs, end = region.pairsEnd, column = WORLD.pairColumn;
    pair < end;
    pair += 4
  ) {
    const color = load<i32>(pair + column);
    if (color >= Color.locked) continue;
    const first = load<i32>(pair - column);
    const second = load<i32>(pair);
    const a = ballAt(first);
    const b = partnerAt(second);
    if (first == second) {
      if (!(a.flags & Flag.owed)) foreseeLeaving(first);
      continue;
    }
    link = prepend(prepend(link, linksOf(a), second), linksOf(b), first);
    if (color != Color.apart || (a.flags | b.flags) & Flag.owed) foresee(first, second, color >= 0);
  }
  WORLD.nextLink = link;
}

/** For a ball that has just caught up. */
function foreseeAll(index: i32): void {
  const a = ballAt(index);
  for (let link = a.links; link != 0; link = changetype<Link>(link).next) {
    const other = changetype<Link>(link).other;
    const b = partnerAt(other);
    if (other >= 0 && !((a.flags ^ b.flags) & Flag.falls)) {
      const gravity = rowOf(WORLD, GRAVITY);
      const time = WORLD.now - b.since;
      const fall = fallOf(b) * time;
      const offset = rowOf(b, PLACE) - rowOf(a, PLACE) + travelOf(b, gravity, time, fall);
      const approach = inner(offset, rowOf(a, PACE) - (rowOf(b, PACE) + times(gravity, fall)));
      const both = a.radius + b.radius;
      if (
        (<i32>(approach <= 0)) |
        (<i32>(square(offset) - both * both > <f32>2.001 * approach * (WORLD.horizon - WORLD.now)))
      )
        continue;
    }
    foresee(index, other, false);
  }
  foreseeLeaving(index);
}

function meet(index: i32, other: i32): void {
  if (other == index) return;
  include(linksOf(ballAt(index)), other);
  if (other >= 0) include(linksOf(ballAt(other)), index);
}

/** Gives a ball that leaves its envelope a new one, ahead of it, and new neighbours. */
function moveEnvelope(index: i32): void {
  const ball = ballAt(index);
  const level = levelOf(GRID, ball.id);
  const slack = SLACK_SHARE * ball.radius + WORLD.skin;
  catchUp(ball);
  // Too fast to follow: it waits here, and keeps its velocity.
  if (WORLD.eventsLeft < 0) carry(ball, WALL);
  const pace = rowOf(ball, PACE);
  const center =
    rowOf(ball, PLACE) +
    times(pace, minimum(<f32>0.5 * (WORLD.span - WORLD.now), (<f32>0.45 * slack) / norm(pace)));
  const cell = level.firstCell + cellOf(level, center);
  writeAcross(WORLD.envelopes + ((<usize>index) << 2), WORLD.column, center);
  setFloat(WORLD.envelopes + 3 * WORLD.column, index, ball.radius + slack);
  if (cell != indexAt(WORLD.keys, ball.id))
    include(WORLD.cellVisitors + ((<usize>cell) << 2), index);
  ball.links = 0;
  aimAtEnvelope(index);
  findNear(GRID, SPHERE, 0, GRID.levelCount, meet, index);
  for (let obstacle = -1; obstacle < WORLD.obstacleCount; obstacle++) {
    if (obstacle < 0 || !aimAtObstacle(obstacle) || meetsSphere(GRID, index, SPHERE))
      visitFaces(index, obstacle, meet);
  }
  foreseeAll(index);
}

function takeImpact(first: i32, second: i32): void {
  const a = ballAt(first);
  const b = partnerAt(second);
  const turnsA = a.turns;
  const turnsB = b.turns;
  const touch = touchRecord();
  touch.time = WORLD.now;
  measureTouch(touch, a, b, second);
  // A search that ran out of rounds, and is taken up again. Time itself is rounded, so a fast ball
  // may stop short.
  if (
    touch.gap >
    toleranceOf(a) + <f32>2.4e-7 * WORLD.now * abs(touch.closing) + <f32>1e-3 * b.radius
  ) {
    foresee(first, second, false);
    return;
  }
  collide(a, b, second, touch);
  if (a.turns != turnsA) foreseeAll(first);
  if (b.turns != turnsB) foreseeAll(second);
}

/**
 * Runs to `WORLD.horizon`, which comes early if memory runs out, or `overdraft`, the events allowed
 * past the step's share.
 */
export function runEvents(overdraft: i32): void {
  WORLD.queued = 0;
  WORLD.nextLink = WORLD.links;
  for (let index = 0; index <= WORLD.regionCount; index++) foreseePairs(regionAt(index));
  for (let index = 0; WORLD.hasContacts && index < WORLD.count; index++) {
    if (ballAt(index).flags & Flag.owed) foreseeLeaving(index);
  }
  while (WORLD.queued > 0 && eventAt(1).time <= WORLD.horizon) {
    const event = eventAt(1);
    const first = event.first;
    const second = event.second;
    const isValid = event.turns == turnsOf(first, second);
    WORLD.now = event.time;
    removeFirst();
    if (!isValid) continue;
    if (--WORLD.eventsLeft < -overdraft) {
      WORLD.horizon = WORLD.now;
      return;
    }
    if (first == second) moveEnvelope(first);
    else takeImpact(first, second);
  }
}
