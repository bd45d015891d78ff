// Takes a slice's impacts in order of time. Two balls that fly are foreseen to the end of the
// slice. Any other path lasts for one substep, and is looked at again in the next.
import { hasDrifted } from '../../../collision/obstacles/reactions';
import { anyObstacleYields, obstacleAt } from '../../../collision/obstacles/table';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { isOutside, norm, times, uniformRow } from '../../../core/lanes/rows';
import { cellOf, centerAt, levelOf } from '../../../kernels/spatial/grid';
import { Link } from '../../../kernels/spatial/near';
import { GRID, setEnvelope, SLACK_SHARE } from '../search/envelopes';
import { outreachOf } from '../search/nearby';
import { alarmNearBall, alarmNearObstacle } from '../sleep/alarms';
import { Color } from '../solver/colors';
import { ballAt, catchUp, Mode, toleranceOf } from '../state/ball';
import { takePath } from '../state/body';
import { isWithinBounds, obstacleOf } from '../state/bounds';
import { EVENTS_A_FETCH, fetchBalls, fetchEvents } from '../state/fetch';
import { firstOf, List, listEndOf, listOf, regionAt } from '../state/regions';
import { WORLD } from '../state/world';
import {
  foresee,
  foreseeLeaving,
  mayMeet,
  mayMeetInFlight,
  SOLVED_DEPTH,
  solverSlack,
} from './foresee';
import { wait, watchSurfaces } from './handover';
import { collide } from './impact';
import { include, linkAfresh, linkPair, WatchedPair, watchPair } from './links';
import { nextEvent, queueEnd, removeNext, turnsOf } from './queue';
import { foreseeSurfaces, meetSurface } from './surfaces';
import { measureTouch, TOUCH } from './touch';

/** For a ball that has just caught up. */
function foreseeAll(index: i32): void {
  const a = ballAt(index);
  if (!a.isLinked) linkAfresh(index, false);
  for (let link = a.links; link != 0; link = changetype<Link>(link).next) {
    const other = changetype<Link>(link).other;
    const b = ballAt(other);
    const fallAlike = ((<i32>(a.mode | b.mode)) | WORLD.forceMask) == Mode.flying;
    if (fallAlike ? mayMeetInFlight(a, b) : mayMeet(a, b)) foresee(index, other);
  }
  if (a.isNearSurface) foreseeSurfaces(index);
  foreseeLeaving(index);
}

/** Gives a ball that leaves its envelope a new one, ahead of it, and new neighbours. */
function moveEnvelope(index: i32): void {
  const ball = ballAt(index);
  const level = levelOf(GRID, ball.item);
  const slack = SLACK_SHARE * ball.radius + WORLD.skin;
  catchUp(ball);
  // Too fast to follow.
  if (WORLD.eventsLeft < 0) wait(index);
  const lead = minimum((WORLD.span - WORLD.now) * 0.5, (slack * 0.45) / norm(ball.velocity));
  const center = ball.position + times(ball.velocity, lead);
  const cell = level.firstCell + cellOf(level, center);
  setEnvelope(index, center, ball.radius + slack);
  if (cell != indexAt(GRID.cells, ball.item)) include(GRID.cellVisitors + <usize>(4 * cell), index);
  if (WORLD.obstacleCount > 0 || !isWithinBounds(center, outreachOf(index))) watchSurfaces(index);
  // A sleeper joins in with the next slice.
  if (alarmNearBall(index)) WORLD.horizon = WORLD.now;
  linkAfresh(index, true);
  foreseeAll(index);
}

function takeImpact(first: i32, second: i32): void {
  const a = ballAt(first);
  const b = ballAt(second);
  const turnsA = a.turns;
  const turnsB = b.turns;
  takePath(b);
  TOUCH.time = WORLD.now;
  measureTouch(a, b);
  // Time itself is rounded, so a fast ball may stop short.
  const shortfall = WORLD.now * abs(TOUCH.closing) * 2.4e-7;
  if (TOUCH.gap > b.radius * 1e-3 && TOUCH.gap > toleranceOf(a) + shortfall + b.radius * 1e-3) {
    // A search that ran out of rounds is taken up again.
    foresee(first, second);
    return;
  }
  collide(first, second);
  if (a.turns != turnsA) foreseeAll(first);
  if (b.turns != turnsB) foreseeAll(second);
}

/** An obstacle that has yielded is on a new path, which may meet other balls. */
function foreseeAround(index: i32): void {
  const obstacle = obstacleAt(index);
  if (!hasDrifted(index, SOLVED_DEPTH * WORLD.leastRadius) || WORLD.eventsLeft < 0) return;
  if (alarmNearObstacle(index)) WORLD.horizon = WORLD.now;
  for (let ball = 0; ball < WORLD.awake; ball++) {
    const half = uniformRow(outreachOf(ball), 3);
    if (isOutside(centerAt(GRID, ball), obstacle.low - half, obstacle.high + half)) continue;
    watchSurfaces(ball);
    takePath(ballAt(ball));
    if (ballAt(ball).isLinked) foreseeSurfaces(ball);
    WORLD.eventsLeft--;
  }
}

function takeSurface(index: i32, code: i32): void {
  const ball = ballAt(index);
  const turns = ball.turns;
  const obstacle = obstacleOf(code);
  meetSurface(index, code);
  if (ball.turns != turns) foreseeAll(index);
  if (obstacle >= 0 && obstacleAt(obstacle).inverseMass > 0) foreseeAround(obstacle);
}

/** Links a region's pairs, and foresees the impacts of those that the solver does not move. */
function linkPairs(index: i32): void {
  const region = regionAt(index);
  fetchBalls(firstOf(index), firstOf(index + 1));
  const column = WORLD.pairColumn;
  for (let pair = region.pairs, end = region.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column);
    if (!(color & Color.linked)) continue;
    const first = load<i32>(pair - column);
    const second = load<i32>(pair);
    const a = ballAt(first);
    const b = ballAt(second);
    linkPair(first, second);
    // `Color.apart` is for balls that fall alike, and that have not been eased since the search.
    const mayHaveTurned = a.turns | b.turns | WORLD.forceMask;
    if (a.isStepped || b.isStepped) watchPair(first, second);
    else if (!(color & Color.apart) || mayHaveTurned) foresee(first, second);
  }
}

export function openEvents(): void {
  WORLD.queued = 0;
  WORLD.isQueueFull = false;
  WORLD.nextLink = queueEnd();
  WORLD.watchedPairs = WORLD.poolEnd;
  for (let region = 0; region <= WORLD.regionCount; region++) linkPairs(region);
  for (let region = 0; region < WORLD.regionCount; region++) {
    for (let at = listOf(region, List.watched); at < listEndOf(region, List.watched); at += 4) {
      const index = load<i32>(at);
      if (ballAt(index).isStepped) continue;
      if (ballAt(index).isNearSurface) foreseeSurfaces(index);
      foreseeLeaving(index);
    }
  }
}

/** For the balls that the solver has listed. */
function foreseeListed(region: i32, list: List): void {
  for (let at = listOf(region, list), end = listEndOf(region, list); at < end; at += 4) {
    const index = load<i32>(at);
    const ball = ballAt(index);
    takePath(ball);
    if (!ball.isLinked) foreseeAll(index);
    else if (list == List.strayed) foreseeLeaving(index);
    else foreseeSurfaces(index);
  }
}

/** Looks at the paths that the solver has just found. */
export function foreseeSubstep(): void {
  let fastest: f32 = 0;
  for (let region = 0; region < WORLD.regionCount; region++)
    fastest = maximum(fastest, regionAt(region).fastest);
  // Then no two balls that the solver moves can close fast enough for an impact.
  const isCalm = fastest * 2 <= solverSlack();
  for (let at = WORLD.watchedPairs; at < WORLD.poolEnd; at += offsetof<WatchedPair>()) {
    const pair = changetype<WatchedPair>(at);
    const a = ballAt(pair.first);
    const b = ballAt(pair.second);
    if (isCalm && b.isStepped) continue;
    takePath(a);
    if (mayMeet(a, b)) foresee(pair.first, pair.second);
  }
  for (let region = 0; region < WORLD.regionCount; region++) {
    foreseeListed(region, List.strayed);
    foreseeListed(region, List.watched);
  }
  if (!anyObstacleYields()) return;
  for (let obstacle = 0; obstacle < WORLD.obstacleCount; obstacle++) {
    if (obstacleAt(obstacle).inverseMass > 0) foreseeAround(obstacle);
  }
}

/** Takes the events before `end`. The horizon comes early if memory runs out, or events do. */
export function runEvents(end: f32): void {
  for (let taken = 0; WORLD.queued > 0; taken++) {
    if (!(nextEvent().time < end && nextEvent().time <= WORLD.horizon)) return;
    if (taken % EVENTS_A_FETCH == 0) fetchEvents();
    const event = nextEvent();
    const first = event.first;
    const second = event.second;
    const isValid = event.turns == turnsOf(first, second);
    assert(event.time >= WORLD.now, 'events come in order of time');
    WORLD.now = event.time;
    removeNext();
    if (!isValid) continue;
    if (--WORLD.eventsLeft < -WORLD.eventShare) {
      WORLD.horizon = WORLD.now;
      return;
    }
    takePath(ballAt(first));
    if (second < 0) takeSurface(first, second);
    else if (second == first) moveEnvelope(first);
    else takeImpact(first, second);
  }
}
