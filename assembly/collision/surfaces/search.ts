// The narrow phase: finds the contacts of the pairs that pairs.ts has marked as stale.
import { maximum } from '../../core/lanes/lanes';
import { greatestAxis } from '../../core/lanes/quads';
import { inner, over, Row, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { meetWithRidges } from './edge-edge';
import { countSleepingGrips, dropContacts, inheritGrips } from './grips';
import { findFirstLifts, noteSightings } from './lifts';
import { touchWithFaces } from './obstacle-faces';
import { SurfaceScratch, touchWithVertices } from './obstacle-vertices';
import { listObstaclesNear } from './pairs';
import { Meets, NearPair, pairAt, surfaceAt, SurfaceSearch } from './records';
import { faceAt, fitSurface, outwardIn, placeOf, Surface } from './surface';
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

function searchSurfaces(search: SurfaceSearch, first: Surface, second: Surface): void {
  const apart = greatestAxis(maximum<Row>(first.low - second.high, second.low - first.high));
  if (apart > search.reach) return;
  if (first == second && isStarShaped(first)) return;
  fitSurface(first);
  fitSurface(second);
  meetWithRidges(search, first, second);
  meetWithVertices(search, first, second);
  if (first != second) meetWithVertices(search, second, first);
}

/**
 * Replaces the contacts of stale pairs, from the surfaces' `position`, and starts them from the
 * grips. Each reaches `stretch` times its travel. Returns where the new ones begin. If the search
 * then `lacks` room, the pairs are still stale.
 */
export function findSurfaceContacts(search: SurfaceSearch, stretch: f32): usize {
  dropContacts(search);
  const first = search.contactsEnd;
  const room = search.capacity - countSleepingGrips(search);
  search.contactsLimit = search.contacts + <usize>room * search.contactBytes;
  for (let index = 0; index < search.surfaceCount; index++) surfaceAt(search, index).isFitted = 0;
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    if (!pair.isStale) continue;
    search.pair = index;
    search.reach = stretch * pair.travel + slackOf(pair);
    // No surface that f32 can place is so far from another.
    if (!(search.reach < FARTHEST)) search.reach = FARTHEST;
    if (changetype<usize>(pair.second)) searchSurfaces(search, pair.first, pair.second);
    else searchObstacles(search, pair.first);
  }
  if (search.lacks) {
    search.contactsEnd = first;
    return first;
  }
  for (let index = 0; index < search.pairCount; index++) {
    const pair = pairAt(search, index);
    if (!pair.isStale) continue;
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
