// Each ball's list of the neighbours that it may have an impact with, and the list of those pairs
// whose paths change in every substep. The first fill the pool from its start, and the second from
// its end.
import { square } from '../../../core/lanes/rows';
import { Link } from '../../../kernels/spatial/near';
import { GRID } from '../search/envelopes';
import { visitNeighbors } from '../search/neighbors';
import { LEAST_LEEWAY, setBounds } from '../solver/strays';
import { Ball, ballAt, groupsMeet } from '../state/ball';
import { ledgerAt } from '../state/body';
import { wasJammed, WORLD } from '../state/world';

/** How far back in a list `include` looks. */
const LATEST_LINKS = 16;

/** Two linked balls, of which the solver moves the first, and perhaps the second. */
@unmanaged export class WatchedPair {
  first: i32;
  second: i32;
}

/** With no room, the slice ends now. */
@inline function hasRoom(): bool {
  if (WORLD.nextLink < WORLD.watchedPairs) return true;
  WORLD.horizon = WORLD.now;
  return false;
}

/** Puts `other` on the list whose head is at `head`. */
@inline function prepend(head: usize, other: i32): void {
  const link = WORLD.nextLink;
  assert(link < WORLD.watchedPairs, 'the pool has room for a link');
  changetype<Link>(link).other = other;
  changetype<Link>(link).next = load<usize>(head);
  store<usize>(head, link);
  WORLD.nextLink = link + offsetof<Link>();
}

@inline function linksOf(ball: Ball): usize {
  return changetype<usize>(ball) + offsetof<Ball>('links');
}

/** Lists `other`, unless it is among the latest entries. */
export function include(head: usize, other: i32): void {
  let link = load<usize>(head);
  for (let looked = 0; link != 0 && looked < LATEST_LINKS; looked++) {
    if (changetype<Link>(link).other == other) return;
    link = changetype<Link>(link).next;
  }
  if (hasRoom()) prepend(head, other);
}

export function watchPair(first: i32, second: i32): void {
  if (!hasRoom()) return;
  WORLD.watchedPairs -= offsetof<WatchedPair>();
  const isInOrder = ballAt(first).isStepped;
  changetype<WatchedPair>(WORLD.watchedPairs).first = select(first, second, isInOrder);
  changetype<WatchedPair>(WORLD.watchedPairs).second = select(second, first, isInOrder);
}

/** For a pair that the search found, for which there is always room. */
@inline export function linkPair(first: i32, second: i32): void {
  prepend(linksOf(ballAt(first)), second);
  prepend(linksOf(ballAt(second)), first);
}

@inline function canMeet(index: i32, other: i32): bool {
  return other != index && (!WORLD.hasGroups || groupsMeet(ballAt(index), ballAt(other)));
}

/** Whether they were jammed and touched when the slice began, so that the solver has the pair. */
@inline function isSolved(first: i32, second: i32): bool {
  const a = ballAt(first);
  const b = ballAt(second);
  if (!a.isStepped || !b.isStepped || !wasJammed(a.item) || !wasJammed(b.item)) return false;
  const both = (a.radius + b.radius) * (LEAST_LEEWAY + 1);
  return square(ledgerAt(first).origin - ledgerAt(second).origin) < both * both;
}

function meetAnew(index: i32, other: i32): void {
  if (!canMeet(index, other)) return;
  const a = ballAt(index);
  const b = ballAt(other);
  if (hasRoom()) prepend(linksOf(a), other);
  if (b.isLinked) include(linksOf(b), index);
  if ((a.isStepped || b.isStepped) && !isSolved(index, other)) watchPair(index, other);
}

/** A ball that is linked knows of this one already. */
function meetAgain(index: i32, other: i32): void {
  if (!ballAt(other).isLinked) meetAnew(index, other);
  else if (canMeet(index, other) && hasRoom()) prepend(linksOf(ballAt(index)), other);
}

/** Finds all the neighbours of a ball's envelope, which `hasMoved` since the search, or has not. */
export function linkAfresh(index: i32, hasMoved: bool): void {
  const ball = ballAt(index);
  ball.links = 0;
  ball.isLinked = true;
  if (ball.isStepped) setBounds(index);
  visitNeighbors(index, GRID.levelCount, hasMoved ? meetAnew : meetAgain);
}
