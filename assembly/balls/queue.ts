// The events foreseen in this slice, in a binary heap by time. An event that a change of path has voided stays until its turn.
import { indexAt } from '../lanes/lists';
import { ballAt, partnerAt } from './ball';
import { touchRecord } from './touch';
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
  return changetype<Event>(WORLD.queue + (<usize>place << 4));
}

@inline export function turnsOf(first: i32, second: i32): i32 {
  return ballAt(first).turns + partnerAt(second).turns;
}

function copy(to: Event, from: Event): void {
  if (ASC_FEATURE_SIMD) v128.store(changetype<usize>(to), v128.load(changetype<usize>(from)));
  else for (let word = 0; word < 4; word++) setIndex(changetype<usize>(to), word, indexAt(changetype<usize>(from), word));
}

/** Moves the gap at `place` up to where an event at `time` belongs. The heap's top is place 1. */
@inline function rise(place: i32, time: f32): Event {
  for (; place > 1 && eventAt(place >> 1).time > time; place >>= 1) copy(eventAt(place), eventAt(place >> 1));
  return eventAt(place);
}

/** For the time in `touchRecord`. With no room for the event, the slice ends when it is due, and the next slice finds it again. */
export function schedule(first: i32, second: i32): void {
  const time = touchRecord().time;
  if (!(time <= WORLD.horizon)) return;
  if (WORLD.queued == WORLD.queueCapacity) {
    WORLD.horizon = time;
    return;
  }
  const event = rise(++WORLD.queued, time);
  event.time = time;
  event.first = first;
  event.second = second;
  event.turns = turnsOf(first, second);
}

/** The gap sinks all the way with no test to mispredict, and the last event rises from there. */
export function removeFirst(): void {
  const count = WORLD.queued--, last = eventAt(count);
  let place = 1;
  for (let child = 2; child < count; child = 2 * place) {
    child += <i32>(eventAt(child + 1).time < eventAt(child).time);
    copy(eventAt(place), eventAt(child));
    place = child;
  }
  copy(rise(place, last.time), last);
}
