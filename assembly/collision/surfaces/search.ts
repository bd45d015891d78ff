// The narrow phase: finds the contacts of the pairs that pairs.ts has marked as stale.
import { maximum, minimum } from '../../core/lanes/lanes';
import { greatestAxis } from '../../core/lanes/quads';
import { inner, over, Row, times, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { everyAxis } from '../obstacles/bounds';
import { meetWithEdges } from './edge-edge';
import { fitSurface } from './fit';
import { countSleepingGrips, dropContacts, indexGrips, inheritGrips } from './grips';
import { findFirstLifts, noteSightings } from './lifts';
import { touchWithFaces } from './obstacle-faces';
import { SurfaceScratch, touchWithVertices } from './obstacle-vertices';
import { listObstaclesNear } from './pairs';
import { Meets, NearPair, pairAt, surfaceAt, SurfaceSearch } from './records';
import { faceAt, outwardIn, placeOf, Surface } from './surface';
import { meetWithVertices } from './vertex-face';

/** A surface whose every face looks away from one point cannot cross itself. */
function isStarShaped(surface: Surface): bool {
  let sum = zeroRow();
  for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>())
    sum += placeOf(surface, vertex) - surface.low;
  const center = surface.low + over(sum, <f32>((surface.end - surface.begin) / sizeof<Row>()));
  for (let index = 0; index < surface.faceCount; index++) {
    const face = faceAt(surface, index);
    if (!(inner(placeOf(surface, face.a) - center, outwardIn(surface.position, face)) > 0))
      return false;
  }
  return true;
}

function searchObstacles(search: SurfaceSearch, surface: Surface): void {
  const list = threadScratch + SurfaceScratch.near;
  const count = listObstaclesNear(surface, search.margin);
  if (surface.isPlaced) findFirstLifts(surface, list, count, search.time);
  if (search.meets & Meets.obstaclesWithFaces) touchWithFaces(search, surface, list, count);
  touchWithVertices(search, surface);
  noteSightings(surface, list, count, search.time);
}

/** Sets the box that the search covers from the first surface, and the pair's leeway in it. */
function openBox(search: SurfaceSearch, pair: NearPair, stretch: f32): void {
  const slack = slackOf(pair);
  const spare = everyAxis(slack);
  const farthest = everyAxis(search.reach);
  const behind = maximum<Row>(zeroRow(), times(pair.leastTravel, -stretch)) + spare;
  const ahead = maximum<Row>(zeroRow(), times(pair.mostTravel, stretch)) + spare;
  search.leastReach = -minimum<Row>(farthest, behind);
  search.mostReach = minimum<Row>(farthest, ahead);
  pair.leastLeeway = search.leastReach + everyAxis(slack * 0.5);
  pair.mostLeeway = search.mostReach - everyAxis(slack * 0.5);
}

/** Makes the box reach from the other surface. */
function mirrorBox(search: SurfaceSearch): void {
  const least = search.leastReach;
  search.leastReach = -search.mostReach;
  search.mostReach = -least;
}

function searchSurfaces(search: SurfaceSearch, pair: NearPair, stretch: f32): void {
  const first = pair.first;
  const second = pair.second;
  openBox(search, pair, stretch);
  const low = first.low + search.leastReach;
  const high = first.high + search.mostReach;
  if (greatestAxis(maximum<Row>(low - second.high, second.low - high)) > 0) return;
  if (first == second && isStarShaped(first)) return;
  fitSurface(first);
  fitSurface(second);
  meetWithEdges(search, first, second);
  meetWithVertices(search, first, second);
  if (first == second) return;
  mirrorBox(search);
  meetWithVertices(search, second, first);
}

/**
 * Replaces the contacts of stale pairs, from the surfaces' `position`, and starts them from the
 * grips. A pair of surfaces reaches `mutualStretch` times its travel, and one with obstacles
 * `obstacleStretch` times. Returns where the new ones begin. If the search then `lacks` room, the
 * pairs are still stale.
 */
export function findSurfaceContacts(
  search: SurfaceSearch,
  obstacleStretch: f32,
  mutualStretch: f32,
): usize {
  dropContacts(search);
  indexGrips(search);
  const first = search.contactsEnd;
  const room = search.capacity - countSleepingGrips(search);
  search.contactsLimit = search.contacts + <usize>room * search.contactBytes;
  for (let index = 0; index < search.surfaceCount; index++) surfaceAt(search, index).isFitted = 0;
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    if (!pair.isStale) continue;
    const stretch = changetype<usize>(pair.second) ? mutualStretch : obstacleStretch;
    search.pair = index;
    search.reach = stretch * pair.travel + slackOf(pair);
    // No surface that f32 can place is so far from another.
    if (!(search.reach < FARTHEST)) search.reach = FARTHEST;
    const run = search.contactsEnd;
    if (changetype<usize>(pair.second)) searchSurfaces(search, pair, stretch);
    else searchObstacles(search, pair.first);
    pair.runBytes = search.contactsEnd - run;
  }
  if (search.lacks) {
    search.contactsEnd = first;
    return first;
  }
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    if (!pair.isStale) continue;
    const stretch = changetype<usize>(pair.second) ? mutualStretch : obstacleStretch;
    pair.leeway = stretch * pair.travel + slackOf(pair) * 0.5;
    pair.hasContacts = 1;
    pair.isStale = 0;
  }
  inheritGrips(search, first);
  return first;
}

const FARTHEST: f32 = 1e18;

@inline function slackOf(pair: NearPair): f32 {
  return changetype<usize>(pair.second)
    ? min(pair.first.slack, pair.second.slack)
    : pair.first.slack;
}
