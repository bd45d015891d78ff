// The second half of a slice: takes its impacts in order of time.
import { minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { inner, isOutside, norm, square, times, uniformRow, zeroRow } from '../../core/lanes/rows';
import { obstacleAt } from '../../collision/obstacles/table';
import { cellOf, centerAt, levelOf, reachAt } from '../../kernels/spatial/grid';
import { Link } from '../../kernels/spatial/near';
import {
  Ball,
  ballAt,
  catchUp,
  Flag,
  groupsMeet,
  toleranceOf,
  travelUntil,
  velocityAt,
} from './ball';
import { obstacleOf } from './bounds';
import { GRID, setEnvelope, SLACK_SHARE } from './envelopes';
import { EVENTS_A_FETCH, fetchBalls, fetchEvents } from './fetch';
import { foresee, foreseeLeaving } from './foresee';
import { collide } from './impact';
import { visitNeighbors } from './neighbors';
import { nextEvent, queueEnd, removeNext, turnsOf } from './queue';
import { firstOf, Region, regionAt, watchedOf } from './regions';
import { Color } from './resting';
import { foreseeSurfaces, meetSurface } from './surfaces';
import { measureTouch, TOUCH } from './touch';
import { carry } from './wear';
import { WORLD } from './world';

const NEAR_SURFACES = Flag.nearBounds | Flag.nearObstacles;
/** How far back in a list `include` looks. */
const LATEST_LINKS = 16;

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
  let link = load<usize>(head);
  for (let looked = 0; link != 0 && looked < LATEST_LINKS; looked++) {
    if (changetype<Link>(link).other == other) return;
    link = changetype<Link>(link).next;
  }
  if (WORLD.nextLink < WORLD.poolEnd) WORLD.nextLink = prepend(WORLD.nextLink, head, other);
  else WORLD.horizon = WORLD.now;
}

/** Links a region's pairs, for which there is always room, and foresees their impacts. */
function foreseePairs(region: Region): void {
  const column = WORLD.pairColumn;
  let link = WORLD.nextLink;
  for (let pair = region.pairs, end = region.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column);
    if (color == Color.ignored || (color >= 0 && color & Color.locked)) continue;
    const first = load<i32>(pair - column);
    const second = load<i32>(pair);
    const a = ballAt(first);
    const b = ballAt(second);
    link = prepend(link, linksOf(a), second);
    link = prepend(link, linksOf(b), first);
    if (color != Color.apart || (a.flags | b.flags) & Flag.owed)
      foresee(first, second, color >= 0 && !(color & Color.loose));
  }
  WORLD.nextLink = link;
}

/** A quick test for two balls with the same acceleration, of which `a` has just caught up. */
@inline function staysApart(a: Ball, b: Ball): bool {
  const now = WORLD.now;
  const offset = b.position - a.position + travelUntil(b, now);
  const approach = inner(offset, a.velocity - velocityAt(b, now));
  const both = a.radius + b.radius;
  const isTooFar = square(offset) - both * both > approach * (WORLD.horizon - now) * 2.001;
  // One branch for the two, since neither can be predicted.
  return (approach <= 0) | isTooFar;
}

function meet(index: i32, other: i32): void {
  if (other == index || (WORLD.hasGroups && !groupsMeet(ballAt(index), ballAt(other)))) return;
  include(linksOf(ballAt(index)), other);
  include(linksOf(ballAt(other)), index);
}

function linkAfresh(index: i32): void {
  ballAt(index).links = 0;
  ballAt(index).isLinked = true;
  visitNeighbors(index, GRID.levelCount, meet);
}

/** For a ball that has just caught up. */
function foreseeAll(index: i32): void {
  const a = ballAt(index);
  if (!a.isLinked) linkAfresh(index);
  for (let link = a.links; link != 0; link = changetype<Link>(link).next) {
    const other = changetype<Link>(link).other;
    const b = ballAt(other);
    if ((a.flags ^ b.flags) & Flag.falls || !staysApart(a, b)) foresee(index, other, false);
  }
  if (a.has(NEAR_SURFACES)) foreseeSurfaces(index);
  foreseeLeaving(index);
}

/** Gives a ball that leaves its envelope a new one, ahead of it, and new neighbours. */
function moveEnvelope(index: i32): void {
  const ball = ballAt(index);
  const level = levelOf(GRID, ball.item);
  const slack = SLACK_SHARE * ball.radius + WORLD.skin;
  catchUp(ball);
  // Too fast to follow: it waits here, and keeps its velocity.
  if (WORLD.eventsLeft < 0 && !ball.has(Flag.immovable)) carry(ball, zeroRow(), 0);
  const lead = minimum((WORLD.span - WORLD.now) * 0.5, (slack * 0.45) / norm(ball.velocity));
  const center = ball.position + times(ball.velocity, lead);
  const cell = level.firstCell + cellOf(level, center);
  const half = uniformRow(ball.radius + slack, WORLD.dim);
  setEnvelope(index, center, ball.radius + slack);
  if (cell != indexAt(WORLD.cells, ball.item))
    include(WORLD.cellVisitors + <usize>(4 * cell), index);
  if (isOutside(center, WORLD.least + half, WORLD.most - half)) ball.raise(Flag.nearBounds);
  if (WORLD.obstacleCount > 0) ball.raise(Flag.nearObstacles);
  // The solver has not checked a jammed ball against its new neighbours.
  if (ball.has(Flag.jammed)) ball.turns++;
  linkAfresh(index);
  foreseeAll(index);
}

function takeImpact(first: i32, second: i32): void {
  const a = ballAt(first);
  const b = ballAt(second);
  const turnsA = a.turns;
  const turnsB = b.turns;
  TOUCH.time = WORLD.now;
  measureTouch(a, b);
  // Time itself is rounded, so a fast ball may stop short.
  const shortfall = WORLD.now * abs(TOUCH.closing) * 2.4e-7;
  if (TOUCH.gap > b.radius * 1e-3 && TOUCH.gap > toleranceOf(a) + shortfall + b.radius * 1e-3) {
    // A search that ran out of rounds is taken up again.
    foresee(first, second, false);
    return;
  }
  collide(a, b);
  if (a.turns != turnsA) foreseeAll(first);
  if (b.turns != turnsB) foreseeAll(second);
}

/** An obstacle that has yielded is on a new path, which may meet other balls. */
function foreseeAround(obstacle: i32): void {
  const low = obstacleAt(obstacle).low;
  const high = obstacleAt(obstacle).high;
  for (let index = 0; index < WORLD.count; index++) {
    const half = uniformRow(reachAt(GRID, index), 3);
    if (isOutside(centerAt(GRID, index), low - half, high + half)) continue;
    ballAt(index).raise(Flag.nearObstacles);
    foreseeSurfaces(index);
    WORLD.eventsLeft--;
  }
}

function takeSurface(index: i32, code: i32): void {
  const ball = ballAt(index);
  const turns = ball.turns;
  const hasYielded = meetSurface(index, code);
  if (ball.turns != turns) foreseeAll(index);
  if (hasYielded && WORLD.eventsLeft > 0) foreseeAround(obstacleOf(code));
}

function foreseeFirstEvents(): void {
  for (let index = 0; index <= WORLD.regionCount; index++) {
    fetchBalls(firstOf(index), firstOf(index + 1));
    foreseePairs(regionAt(index));
  }
  for (let region = 0; region < WORLD.regionCount; region++) {
    for (let at = watchedOf(region); at < regionAt(region).watchedEnd; at += 4) {
      const index = load<i32>(at);
      if (ballAt(index).has(NEAR_SURFACES)) foreseeSurfaces(index);
      if (!ballAt(index).has(Flag.owed)) foreseeLeaving(index);
    }
  }
  if (!WORLD.hasContacts) return;
  for (let index = 0; index < WORLD.count; index++) {
    if (ballAt(index).has(Flag.owed)) foreseeLeaving(index);
  }
}

/**
 * Runs to `WORLD.horizon`, which comes early if memory runs out, or `overdraft`, the events allowed
 * past the step's share.
 */
export function runEvents(overdraft: i32): void {
  WORLD.queued = 0;
  WORLD.isQueueFull = false;
  WORLD.eventsTaken = 0;
  WORLD.nextLink = queueEnd();
  foreseeFirstEvents();
  for (let taken = 0; WORLD.queued > 0 && nextEvent().time <= WORLD.horizon; taken++) {
    if (taken % EVENTS_A_FETCH == 0) fetchEvents();
    const event = nextEvent();
    const first = event.first;
    const second = event.second;
    const isValid = event.turns == turnsOf(first, second);
    WORLD.now = event.time;
    removeNext();
    if (!isValid) continue;
    WORLD.eventsTaken++;
    WORLD.eventsLeft--;
    if (WORLD.eventsLeft < -overdraft) {
      WORLD.horizon = WORLD.now;
      return;
    }
    if (second < 0) takeSurface(first, second);
    else if (second == first) moveEnvelope(first);
    else takeImpact(first, second);
  }
}
