// Takes a slice's impacts in order of time.
import { lengthSquared } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { foresee, foreseeLeaving } from './foresee';
import { cellAlong, levelOf, SLACK_SHARE, wrapCell } from './grid';
import { collide } from './impact';
import { findNear, Link, SPHERE } from './near';
import { eventAt, removeFirst, turnsOf } from './queue';
import { Region, regionAt } from './regions';
import { Color } from './resting';
import { catchUp, facesOf, isNearSurface, measureTouch, surfaceCode, toleranceOf, touchRecord } from './touch';
import { Ball, ballAt, Flag, partnerAt, setFloat, WORLD } from './world';

/** Puts `other` on the list whose head is at `head`. With no room, the slice ends now. */
@inline function prepend(head: usize, other: i32): void {
  const link = WORLD.nextLink;
  if (link < WORLD.linksEnd) {
    changetype<Link>(link).other = other;
    changetype<Link>(link).next = load<usize>(head);
    store<usize>(head, link);
    WORLD.nextLink = link + offsetof<Link>();
  } else {
    WORLD.horizon = WORLD.now;
  }
}

@inline function linksOf(index: i32): usize {
  return changetype<usize>(ballAt(index)) + offsetof<Ball>('links');
}

/** Lists `other`, unless it is among the latest entries. */
function include(head: usize, other: i32): void {
  for (let link = load<usize>(head), looked = 0; link != 0 && looked < 32; link = changetype<Link>(link).next, looked++) {
    if (changetype<Link>(link).other == other) return;
  }
  prepend(head, other);
}

function foreseePairs(region: Region): void {
  const column = WORLD.pairColumn;
  for (let pair = region.pairs, end = region.pairsEnd; pair < end; pair += 4) {
    const first = load<i32>(pair - column), second = load<i32>(pair), isSolved = load<i32>(pair + column) != Color.none;
    if (second >= 0) {
      if (isSolved && ballAt(first).flags & ballAt(second).flags & Flag.frozen) continue;
      prepend(linksOf(second), first);
    }
    prepend(linksOf(first), second);
    foresee(first, second, isSolved);
  }
}

function foreseeAll(index: i32, except: i32): void {
  for (let link = ballAt(index).links; link != 0; link = changetype<Link>(link).next) {
    if (changetype<Link>(link).other != except) foresee(index, changetype<Link>(link).other, false);
  }
  foreseeLeaving(index);
}

function meet(other: i32, index: i32): void {
  if (other == index) return;
  prepend(linksOf(index), other);
  if (other >= 0) include(linksOf(other), index);
  foresee(index, other, false);
}

/** Gives a ball that leaves its envelope a new one, ahead of it, and new neighbours. */
function moveEnvelope(index: i32): void {
  const ball = ballAt(index), level = levelOf(ball.radius), slack = SLACK_SHARE * ball.radius + WORLD.skin;
  catchUp(ball);
  if (WORLD.eventsLeft < 0) {
    // Too fast to follow: it waits here, and keeps its velocity.
    ball.owedX += ball.ux;
    ball.owedY += ball.uy;
    ball.owedZ += ball.uz;
    ball.ux = ball.uy = ball.uz = 0;
    ball.flags = <u8>((ball.flags & ~Flag.falls) | Flag.frozen);
    ball.turns++;
    return;
  }
  const ahead = min(<f32>0.5 * (WORLD.span - WORLD.now), <f32>0.45 * slack / sqrt<f32>(lengthSquared<f32>(ball.ux, ball.uy, ball.uz)));
  const x = ball.x + ball.ux * ahead, y = ball.y + ball.uy * ahead, z = ball.z + ball.uz * ahead;
  setFloat(WORLD.centerX, index, x);
  setFloat(WORLD.centerY, index, y);
  setFloat(WORLD.centerZ, index, z);
  setFloat(WORLD.reach, index, ball.radius + slack);
  const cell = level.firstCell + wrapCell(level, cellAlong(level, x), cellAlong(level, y), cellAlong(level, z));
  if (cell != indexAt(WORLD.keys, ball.id)) include(WORLD.cellVisitors + (<usize>cell << 2), index);
  ball.links = 0;
  SPHERE.setToEnvelope(index);
  findNear(WORLD.levelCount, meet, index);
  for (let obstacle = -1; obstacle < WORLD.obstacleCount; obstacle++) {
    if (obstacle >= 0 && SPHERE.setToObstacle(obstacle) && !SPHERE.meets(index)) continue;
    for (let face = (obstacle < 0 ? 2 * WORLD.dim : facesOf(obstacle)) - 1; face >= 0; face--) {
      if (isNearSurface(index, surfaceCode(obstacle, face))) meet(surfaceCode(obstacle, face), index);
    }
  }
  foreseeLeaving(index);
}

function takeEvent(first: i32, second: i32): void {
  const a = ballAt(first), b = partnerAt(second), turnsA = a.turns, turnsB = b.turns, touch = touchRecord();
  touch.time = WORLD.now;
  measureTouch(touch, first, second);
  // A search that ran out of rounds, and is taken up again. Time itself is rounded, so a fast ball may stop short.
  if (touch.gap > toleranceOf(a) + <f32>2.4e-7 * WORLD.now * abs(touch.closing) + <f32>1e-3 * b.radius) {
    foresee(first, second, false);
    return;
  }
  collide(first, second, touch);
  if (a.turns != turnsA) foreseeAll(first, first);
  if (b.turns != turnsB) foreseeAll(second, a.turns != turnsA ? first : second);
}

function takeNext(): void {
  const event = eventAt(1), first = event.first, second = event.second, isValid = event.turns == turnsOf(first, second);
  WORLD.now = event.time;
  removeFirst();
  if (!isValid) return;
  WORLD.eventsLeft--;
  if (first == second) moveEnvelope(first);
  else takeEvent(first, second);
}

/** Runs to `WORLD.horizon`, which comes early if memory or `overdraft`, the events allowed past the step's share, runs out. */
export function runEvents(overdraft: i32): void {
  WORLD.queued = 0;
  WORLD.nextLink = WORLD.links;
  for (let index = 0; index <= WORLD.regionCount; index++) foreseePairs(regionAt(index));
  for (let index = 0; index < WORLD.count; index++) foreseeLeaving(index);
  while (WORLD.queued > 0 && eventAt(1).time <= WORLD.horizon) {
    takeNext();
    if (WORLD.eventsLeft >= -overdraft) continue;
    WORLD.horizon = WORLD.now;
    return;
  }
}
