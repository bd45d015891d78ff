// The events foreseen in this slice, in a binary heap by time. An event that a change of path has
// voided stays until its turn.
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { ballAt } from '../state/ball';
import { WORLD } from '../state/world';
import { TOUCH, Touch } from './touch';

@unmanaged export class Event {
  time: f32;
  first: i32;
  /** As in `impacts.b`; or `first` again, for a ball that leaves its envelope. */
  second: i32;
  /** The balls' turns, added up, when it was foreseen. */
  turns: i32;
}

const EVENT_BYTES: usize = offsetof<Event>();

/** The heap starts the pool, and its top is at place 1. */
@inline export function eventAt(place: i32): Event {
  return changetype<Event>(WORLD.pool + EVENT_BYTES * <usize>place);
}

@inline export function nextEvent(): Event {
  return eventAt(1);
}

export function queueEnd(): usize {
  return WORLD.pool + EVENT_BYTES * <usize>(WORLD.queueCapacity + 2);
}

@inline export function turnsOf(first: i32, second: i32): i32 {
  return ballAt(first).turns + ballAt(select(first, second, second < 0)).turns;
}

@inline function copy(to: usize, from: usize): void {
  if (IS_WIDE) v128.store(to, v128.load(from));
  else for (let word = 0; word < 4; word++) setIndex(to, word, indexAt(from, word));
}

// Times are never negative, so their bits sort as they do, and integers compare sooner than floats.
// Places in the heap are in bytes.

/**
 * Moves the gap at `place` up to where an event with the time `bits` belongs, and returns that
 * address.
 */
@inline function rise(queue: usize, place: usize, bits: i32): usize {
  let parent = (place >> 1) & -EVENT_BYTES;
  while (parent != 0 && load<i32>(queue + parent) > bits) {
    copy(queue + place, queue + parent);
    place = parent;
    parent = (place >> 1) & -EVENT_BYTES;
  }
  return queue + place;
}

/** Returns whether that made enough room to be worth doing again. */
function dropVoidEvents(): bool {
  if (WORLD.isQueueFull) return false;
  const queue = WORLD.pool;
  const last = <usize>WORLD.queued * EVENT_BYTES;
  let kept: usize = 0;
  for (let place = EVENT_BYTES; place <= last; place += EVENT_BYTES) {
    const event = changetype<Event>(queue + place);
    if (event.turns != turnsOf(event.first, event.second)) continue;
    // The heap's place 0 is spare, and holds the event while others move.
    copy(queue, queue + place);
    kept += EVENT_BYTES;
    copy(rise(queue, kept, load<i32>(queue)), queue);
  }
  WORLD.queued = <i32>(kept / EVENT_BYTES);
  WORLD.isQueueFull = WORLD.queued > WORLD.queueCapacity - (WORLD.queueCapacity >> 3) - 1;
  return !WORLD.isQueueFull;
}

/**
 * For the time in `TOUCH`. With no room for the event, the slice ends when it is due, and the next
 * slice finds it again.
 */
export function schedule(first: i32, second: i32): void {
  const time = TOUCH.time;
  if (!(time <= WORLD.horizon)) return;
  if (WORLD.queued == WORLD.queueCapacity && !dropVoidEvents()) {
    WORLD.horizon = time;
    return;
  }
  WORLD.queued++;
  const bits = load<i32>(changetype<usize>(TOUCH), offsetof<Touch>('time'));
  const event = changetype<Event>(rise(WORLD.pool, <usize>WORLD.queued * EVENT_BYTES, bits));
  event.time = time;
  event.first = first;
  event.second = second;
  event.turns = turnsOf(first, second);
}

/** The gap sinks all the way with no test to mispredict, and the last event rises from there. */
export function removeNext(): void {
  const queue = WORLD.pool;
  const last = <usize>WORLD.queued * EVENT_BYTES;
  WORLD.queued--;
  let place = EVENT_BYTES;
  for (let child = place * 2; child < last; child = place * 2) {
    const isSecondEarlier = load<i32>(queue + child, EVENT_BYTES) < load<i32>(queue + child);
    child += <usize>isSecondEarlier * EVENT_BYTES;
    copy(queue + place, queue + child);
    place = child;
  }
  copy(rise(queue, place, load<i32>(queue + last)), queue + last);
}
