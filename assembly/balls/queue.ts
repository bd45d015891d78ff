// The events foreseen in this slice, in a binary heap by time. An event that a change of path has
// voided stays until its turn.
import { indexAt } from '../lanes/lists';
import { ballAt, partnerAt } from './ball';
import { Touch, touchRecord } from './touch';
import { setIndex, WORLD } from './world';

@unmanaged export class Event {
  time: f32;
  first: i32;
  /** A ball, a surface, or `first` again for a ball that leaves its envelope. */
  second: i32;
  /** The two balls' turns, added up, when it was foreseen. */
  turns: i32;
}

@inline export function eventAt(place: i32): Event {
  return changetype<Event>(WORLD.queue + ((<usize>place) << 4));
}

@inline export function turnsOf(first: i32, second: i32): i32 {
  return ballAt(first).turns + partnerAt(second).turns;
}

function copy(to: usize, from: usize): void {
  if (IS_WIDE) v128.store(to, v128.load(from));
  else for (let word = 0; word < 4; word++) setIndex(to, word, indexAt(from, word));
}

// Times are never negative, so their bits sort as they do, and integers compare sooner than floats.
// Places in the heap are in bytes. Its top is one event from its start.

/**
 * Moves the gap at `place` up to where an event with the time `bits` belongs, and returns that
 * address.
 */
@inline function rise(queue: usize, place: usize, bits: i32): usize {
  for (
    let parent: usize;
    (parent = (place >> 1) & -16) != 0 && load<i32>(queue + parent) > bits;
    place = parent
  )
    copy(queue + place, queue + parent);
  return queue + place;
}

/**
 * For the time in `touchRecord`. With no room for the event, the slice ends when it is due, and the
 * next slice finds it again.
 */
export function schedule(first: i32, second: i32): void {
  const time = touchRecord().time;
  if (!(time <= WORLD.horizon)) return;
  if (WORLD.queued == WORLD.queueCapacity) {
    WORLD.horizon = time;
    return;
  }
  const event = changetype<Event>(
    rise(
      WORLD.queue,
      (<usize>++WORLD.queued) << 4,
      load<i32>(changetype<usize>(touchRecord()), offsetof<Touch>('time')),
    ),
  );
  event.time = time;
  event.first = first;
  event.second = second;
  event.turns = turnsOf(first, second);
}

/** The gap sinks all the way with no test to mispredict, and the last event rises from there. */
export function removeFirst(): void {
  const queue = WORLD.queue;
  const last = (<usize>WORLD.queued) << 4;
  WORLD.queued--;
  let place: usize = 16;
  for (let child: usize = 32; child < last; child = 2 * place) {
    child += (<usize>(load<i32>(queue + child, 16) < load<i32>(queue + child))) << 4;
    copy(queue + place, queue + child);
    place = child;
  }
  copy(rise(queue, place, load<i32>(queue + last)), queue + last);
}
