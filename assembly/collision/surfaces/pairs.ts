// The broad phase: which surfaces may meet, and whose contacts are too old to be trusted.
//
// A pair is searched as far as its sides are about to travel on each other, and a slack more. Its
// contacts then stand for all that can touch until half of that slack is used up too, as in a
// Verlet list. The other half is for what the moves did not foretell. Between two surfaces, that
// account is kept along each axis too.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { greatestAxis } from '../../core/lanes/quads';
import { norm, Row, times, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import {
  buildItemTree,
  fitItemTree,
  listItems,
  openItemTree,
  setItemBox,
} from '../../geometry/proximity/items';
import { setItem } from '../../geometry/trees/build';
import { everyAxis, speedWithin } from '../obstacles/bounds';
import { obstacleAt } from '../obstacles/table';
import { listObstacles } from '../obstacles/tree';
import { SurfaceScratch } from './obstacle-vertices';
import { Lacks, Meets, NearPair, pairAt, surfaceAt, SurfaceSearch } from './records';
import { Surface } from './surface';

/** In slacks: how much more room a surface takes than it needs. */
const SPARE_ROOM: f32 = 2;

function addPair(search: SurfaceSearch, first: Surface, second: Surface): void {
  if (search.pairCount == search.pairCapacity) {
    search.lacks |= Lacks.pairs;
    return;
  }
  const pair = pairAt(search, search.pairCount++);
  pair.first = first;
  pair.second = second;
  pair.leeway = -1;
  pair.leastTravel = pair.mostTravel = pair.leastLeeway = pair.mostLeeway = zeroRow();
  pair.isStale = pair.hasContacts = 0;
}

@inline function boxesMeet(low: Row, high: Row, otherLow: Row, otherHigh: Row): bool {
  return greatestAxis(maximum<Row>(low - otherHigh, otherLow - high)) <= 0;
}

@inline function lowReached(surface: Surface, moves: f32, slacks: f32): Row {
  return (
    surface.low +
    times(minimum<Row>(zeroRow(), surface.leastMove), moves) -
    everyAxis(slacks * surface.slack)
  );
}

@inline function highReached(surface: Surface, moves: f32, slacks: f32): Row {
  return (
    surface.high +
    times(maximum<Row>(zeroRow(), surface.mostMove), moves) +
    everyAxis(slacks * surface.slack)
  );
}

@inline function isInRoom(surface: Surface): bool {
  const past = maximum<Row>(
    surface.roomLow - lowReached(surface, 1, 1),
    highReached(surface, 1, 1) - surface.roomHigh,
  );
  return greatestAxis(past) <= 0;
}

@inline function widerLow(surface: Surface, moves: f32): Row {
  return minimum<Row>(surface.roomLow, lowReached(surface, moves, SPARE_ROOM));
}

@inline function widerHigh(surface: Surface, moves: f32): Row {
  return maximum<Row>(surface.roomHigh, highReached(surface, moves, SPARE_ROOM));
}

/** Adds the pairs whose rooms meet once they are widened, and did not before. */
function addMeetingPairs(search: SurfaceSearch, moves: f32): void {
  const tree = search.tree;
  openItemTree(tree, search.surfaceCount);
  for (let index = 0; index < search.surfaceCount; index++)
    setItem(tree, index, surfaceAt(search, index).low);
  buildItemTree(tree);
  for (let index = 0; index < search.surfaceCount; index++) {
    const surface = surfaceAt(search, index);
    if (surface.faceCount > 0)
      setItemBox(tree, index, widerLow(surface, moves), widerHigh(surface, moves));
  }
  fitItemTree(tree);
  for (let index = 0; index < search.surfaceCount; index++) {
    const own = surfaceAt(search, index);
    if (own.faceCount == 0) continue;
    const count = listItems(tree, widerLow(own, moves), widerHigh(own, moves), search.listed);
    for (let entry = 0; entry < count; entry++) {
      const other = surfaceAt(search, indexAt(search.listed, entry));
      const isKnown = boxesMeet(own.roomLow, own.roomHigh, other.roomLow, other.roomHigh);
      if (indexAt(search.listed, entry) > index && !isKnown) addPair(search, own, other);
    }
  }
}

function addOwnPairs(search: SurfaceSearch): void {
  search.pairCount = 0;
  for (let index = 0; index < search.surfaceCount; index++) {
    const surface = surfaceAt(search, index);
    surface.roomLow = f32x4.splat(Infinity);
    surface.roomHigh = f32x4.splat(-Infinity);
    if (search.meets & Meets.obstacles) addPair(search, surface, changetype<Surface>(0));
    if (search.meets & Meets.itself && surface.faceCount > 0) addPair(search, surface, surface);
  }
}

/**
 * Makes sure that the list has every pair that the surfaces' moves can bring together. A room that
 * must be widened is made to last for `moves` of them. Returns whether there are new pairs.
 */
export function findPairs(search: SurfaceSearch, moves: f32): bool {
  const isFirst = !search.hasPairs;
  const known = search.pairCount;
  if (isFirst) {
    assert(search.contactsEnd == search.contacts, 'no contact outlives its pair');
    addOwnPairs(search);
  }
  let isRoomy = true;
  if (search.meets & Meets.others && search.surfaceCount > 1)
    for (let index = 0; index < search.surfaceCount && isRoomy; index++)
      isRoomy = isInRoom(surfaceAt(search, index));
  if (!isRoomy) addMeetingPairs(search, moves);
  if (search.lacks) {
    search.pairCount = isFirst ? 0 : known;
    return false;
  }
  for (let index = 0; index < search.surfaceCount && !isRoomy; index++) {
    const surface = surfaceAt(search, index);
    surface.roomLow = widerLow(surface, moves);
    surface.roomHigh = widerHigh(surface, moves);
  }
  search.hasPairs = 1;
  return isFirst || search.pairCount > known;
}

/** The farthest that a move from the first box can be from one of the second. */
@inline export function farthestApart(
  least: Row,
  most: Row,
  otherLeast: Row,
  otherMost: Row,
): f32 {
  return norm(maximum<Row>(absolute<Row>(most - otherLeast), absolute<Row>(otherMost - least)));
}

/** Lists the obstacles that the surface's moves bring within `slack`, and `margin` more. */
@inline export function listObstaclesNear(surface: Surface, margin: f32): i32 {
  const room = everyAxis(margin);
  const list = threadScratch + SurfaceScratch.near;
  return listObstacles(lowReached(surface, 1, 1) - room, highReached(surface, 1, 1) + room, list);
}

/** −1 if no obstacle is near. */
function travelOnObstacles(search: SurfaceSearch, surface: Surface): f32 {
  let travel: f32 = -1;
  for (let entry = 0, count = listObstaclesNear(surface, search.margin); entry < count; entry++) {
    const index = indexAt(threadScratch + SurfaceScratch.near, entry);
    const velocity = obstacleAt(index).velocity;
    const carried = times(velocity, search.seconds);
    const turning = speedWithin(index, surface.low, surface.high) - norm(velocity);
    const apart = farthestApart(surface.leastMove, surface.mostMove, carried, carried);
    travel = max(travel, apart + max<f32>(turning, 0) * search.seconds + search.margin);
  }
  return travel;
}

@inline export function isPairAsleep(pair: NearPair): bool {
  return pair.first.isAsleep != 0;
}

/** Finds each pair's `travel`, and marks those whose leeway does not cover it. True if any. */
export function findStalePairs(search: SurfaceSearch): bool {
  let hasStale = false;
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    const first = pair.first;
    const second = pair.second;
    assert(
      !changetype<usize>(second) || first.isAsleep == second.isAsleep,
      'neighbours wake together',
    );
    if (isPairAsleep(pair)) continue;
    let hasLeftBox = false;
    if (changetype<usize>(second)) {
      pair.travel = farthestApart(
        first.leastMove,
        first.mostMove,
        second.leastMove,
        second.mostMove,
      );
      pair.leastTravel = first.leastMove - second.mostMove;
      pair.mostTravel = first.mostMove - second.leastMove;
      const beyond = maximum<Row>(
        pair.leastLeeway - pair.leastTravel,
        pair.mostTravel - pair.mostLeeway,
      );
      hasLeftBox = greatestAxis(beyond) > 0;
    } else {
      // With no obstacle near, it needs a search only to drop the contacts that it has.
      const travel = travelOnObstacles(search, first);
      pair.travel =
        travel < 0 ? farthestApart(first.leastMove, first.mostMove, zeroRow(), zeroRow()) : travel;
    }
    pair.isStale = <i32>(hasLeftBox || !(pair.travel <= pair.leeway));
    if (pair.isStale) hasStale = true;
  }
  return hasStale;
}

/** The surfaces have made this share of their moves. */
export function spendLeeway(search: SurfaceSearch, share: f32): void {
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    if (isPairAsleep(pair)) continue;
    pair.leeway -= share * pair.travel;
    pair.leastLeeway -= times(pair.leastTravel, share);
    pair.mostLeeway -= times(pair.mostTravel, share);
  }
}

/** Makes every pair stale that is awake. */
export function expirePairs(search: SurfaceSearch): void {
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    pair.leeway = -1;
    pair.isStale = <i32>!isPairAsleep(pair);
  }
}
