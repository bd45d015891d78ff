// Lists the partners of each item: a counting sort of the pairs, by each of their two ends.
import { indexAt, setIndex } from '../../core/lanes/lists';
import { PAIR_BYTES } from '../../core/pack/pairs';
import { GRID, layOutSearch, SearchCall, sortItems } from './call';
import { columnBytes, entryAt } from './cells';
import { relayBytes, searchAll } from './search';
import { SECOND } from './sink';

/** With more pairs an item than this, searching twice spares the memory to keep them. */
const MOST_KEPT_EACH: f64 = 64;
/** Bytes in which pairs are kept, at most. */
const MOST_KEPT_BYTES: f64 = 16777216;

@unmanaged export class FindNeighborsCall extends SearchCall {
  first: usize;
  out: usize;
  /** Entries that `out` has room for. */
  room: u32;
  /** For each sorted sphere: how many partners it has, and then where its next one goes. */
  cursors: usize;
  /** Where the next pair of sorted spheres is kept, and where the room for them ends. */
  kept: usize;
  keptEnd: usize;
}

@inline function advance(cursors: usize, sphere: i32): u32 {
  const cursor = indexAt(cursors, sphere);
  setIndex(cursors, sphere, cursor + 1);
  return cursor;
}

/** A `TakePairs` that counts each sphere's partners, and keeps the pairs while it has room. */
function countPairs(context: usize, list: usize, count: i32): void {
  const call = changetype<FindNeighborsCall>(context);
  const cursors = call.cursors;
  const keptEnd = call.keptEnd;
  let kept = call.kept;
  for (const end = list + <usize>(4 * count); list < end; list += 4) {
    const a = load<i32>(list);
    const b = load<i32>(list, SECOND);
    advance(cursors, a);
    advance(cursors, b);
    if (kept == keptEnd) continue;
    store<i32>(kept, a);
    store<i32>(kept, b, 4);
    kept += PAIR_BYTES;
  }
  call.kept = kept;
}

/** From the counts: where each item's list starts, in `first` and in its sphere's cursor. */
function startLists(call: FindNeighborsCall): void {
  const first = call.first;
  const cursors = call.cursors;
  const entries = GRID.entries;
  const spheres = GRID.sortedCount;
  memory.fill(first, 0, (<usize>(call.itemCount + 1)) << 2);
  for (let sphere = 0; sphere < spheres; sphere++)
    setIndex(first, entryAt(entries, sphere).item + 1, indexAt(cursors, sphere));
  for (let item = 1, total = 0, last = call.itemCount; item <= last; item++) {
    total += indexAt(first, item);
    setIndex(first, item, total);
  }
  for (let sphere = 0; sphere < spheres; sphere++)
    setIndex(cursors, sphere, indexAt(first, entryAt(entries, sphere).item));
}

/** Enters pairs of sorted spheres that lie `step` bytes apart, with their ends `second` apart. */
function enterPairs(
  call: FindNeighborsCall,
  at: usize,
  end: usize,
  step: usize,
  second: usize,
): void {
  const cursors = call.cursors;
  const entries = GRID.entries;
  const out = call.out;
  const room = call.room;
  for (; at < end; at += step) {
    const a = load<i32>(at);
    const b = load<i32>(at + second);
    const placeInA = advance(cursors, a);
    const placeInB = advance(cursors, b);
    if (placeInA < room) setIndex(out, placeInA, entryAt(entries, b).item);
    if (placeInB < room) setIndex(out, placeInB, entryAt(entries, a).item);
  }
}

function enterBatch(context: usize, list: usize, count: i32): void {
  enterPairs(changetype<FindNeighborsCall>(context), list, list + <usize>(4 * count), 4, SECOND);
}

export function findNeighbors(call: FindNeighborsCall, count: i32): void {
  call.cursors = layOutSearch(call, count, 0);
  const relay = call.cursors + columnBytes(count);
  const kept = relay + relayBytes(call, count);
  const mostKept = min(MOST_KEPT_EACH * <f64>count, MOST_KEPT_BYTES / <f64>PAIR_BYTES);
  call.kept = kept;
  call.keptEnd = kept + PAIR_BYTES * <usize>min(mostKept, <f64>(call.room >> 1));
  call.workspaceBytes = <f64>(call.keptEnd - call.workspace);
  if (call.workspace == 0 || !sortItems(call, count)) return;

  memory.fill(call.cursors, 0, columnBytes(count));
  call.pairCount = searchAll(call, relay, countPairs);
  if (2 * call.pairCount > <f64>i32.MAX_VALUE) return;
  startLists(call);
  const keptAll = <f64>((call.kept - kept) / PAIR_BYTES) == call.pairCount;
  if (keptAll) enterPairs(call, kept, call.kept, PAIR_BYTES, 4);
  else if (call.room > 0) searchAll(call, relay, enterBatch);
}
