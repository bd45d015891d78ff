// The events foreseen in this slice, in a binary heap by time. An event that a change of path has voided stays until its turn.
import { minimum } from '../lanes/lanes';
import { ballAt, partnerAt, WORLD } from './world';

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
  return <i32>ballAt(first).turns + <i32>partnerAt(second).turns;
}

@inline function copy(to: Event, from: Event): void {
  for (let offset: usize = 0; offset < offsetof<Event>(); offset += ASC_FEATURE_SIMD ? 16 : 4) {
    if (ASC_FEATURE_SIMD) v128.store(changetype<usize>(to), v128.load(changetype<usize>(from)));
    else store<i32>(changetype<usize>(to) + offset, load<i32>(changetype<usize>(from) + offset));
  }
}

/** Moves the gap at `place` up to where an event at `time` belongs. The heap's top is place 1. */
@inline function rise(place: i32, time: f32): Event {
  for (; place > 1 && eventAt(place >> 1).time > time; place >>= 1) copy(eventAt(place), eventAt(place >> 1));
  return eventAt(place);
}

/** With no room for an event, the slice ends when it is due, and the next slice finds it again. */
export function schedule(time: f32, first: i32, second: i32): void {
  if (!(time <= WORLD.horizon)) return;
  if (WORLD.queued == WORLD.queueCapacity) {
    WORLD.horizon = minimum(WORLD.horizon, time);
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
