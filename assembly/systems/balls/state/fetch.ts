// Brings what a loop is about to need into the cache. A loop that jumps about in memory waits for
// each line in turn, while these read a word of many lines at once. WASM has no prefetch, so the
// words are stored, or the reads would be optimised away. No result depends on any of it.
import { indexAt } from '../../../core/lanes/lists';
import { threadScratch } from '../../../core/pack/memory';
import { Link } from '../../../kernels/spatial/near';
import { eventAt } from '../events/queue';
import { GRID } from '../search/envelopes';
import { Ball, ballAt } from './ball';
import { firstSlotOf, forceInSlot } from './held';
import { WORLD } from './world';

/** Fewer balls than this stay in the cache. */
const LEAST_FETCHED = 24000;
/** The top five levels of the queue hold most of the next few events. */
const TOP_EVENTS = 31;
export const EVENTS_A_FETCH = 16;

/** Held contacts lie in the user's order. */
@inline function fetchSlots(ball: Ball): i32 {
  const slot = firstSlotOf(ball);
  return indexAt(WORLD.heldPartner, slot) | load<i32>(forceInSlot(slot));
}

/** The held contacts of the balls [begin, end). */
export function fetchHeld(begin: i32, end: i32): void {
  if (!IS_WIDE || WORLD.heldMask == 0) return;
  let words = 0;
  for (let index = begin; index < end; index++) {
    if (ballAt(index).holds) words |= fetchSlots(ballAt(index));
  }
  store<i32>(threadScratch, words);
}

/** The balls [begin, end), for a loop that meets them out of order. */
export function fetchBalls(begin: i32, end: i32): void {
  if (!IS_WIDE || WORLD.awake < LEAST_FETCHED) return;
  let words = 0;
  for (let index = begin; index < end; index++) words |= ballAt(index).turns;
  store<i32>(threadScratch, words);
}

/** Their quaternions. */
export function fetchRotations(begin: i32, end: i32): void {
  if (!IS_WIDE) return;
  let words = 0;
  for (let index = begin; index < end; index++)
    words |= indexAt(WORLD.rotation, 4 * ballAt(index).item);
  store<i32>(threadScratch, words);
}

/** The balls of the next events, and their neighbours. Each loop needs what the last fetched. */
export function fetchEvents(): void {
  if (!IS_WIDE || WORLD.awake < LEAST_FETCHED) return;
  const column = WORLD.column;
  const list = threadScratch;
  let listEnd = list;
  for (let place = min(WORLD.queued, TOP_EVENTS); place > 0; place--) {
    const event = eventAt(place);
    store<i32>(listEnd, event.first);
    store<i32>(listEnd, select(event.first, event.second, event.second < 0), 4);
    listEnd += 8;
  }
  let words = 0;
  for (let at = list; at < listEnd; at += 4) {
    const ball = ballAt(load<i32>(at));
    const envelope = GRID.spheres + 4 * load<usize>(at);
    words |= load<i32>(ball.links) | indexAt(WORLD.restitution, ball.item);
    words |= load<i32>(envelope) | load<i32>(envelope + column);
    words |= load<i32>(envelope + 2 * column) | load<i32>(envelope + 3 * column);
  }
  for (let at = list; at < listEnd; at += 4) {
    let link = changetype<Link>(ballAt(load<i32>(at)).links);
    for (; changetype<usize>(link) != 0; link = changetype<Link>(link.next))
      words |= ballAt(link.other).turns;
  }
  store<i32>(threadScratch, words);
}
