// Lists every overlapping pair, a block of sorted spheres after another.
import { BLOCK, threadScratch } from '../pack/memory';
import { hasWorkers, parallelFor } from '../threads/team';
import { searchBeyondLevels } from './beyond';
import { GRID, layOutSearch, SearchCall, sortItems } from './call';
import { entryAt } from './cells';
import { flush, openSink, SECOND, SINK_BYTES } from './sink';
import { searchWithinLevels } from './within';

@unmanaged export class FindPairsCall extends SearchCall {
  out: usize;
  /** How many pairs `out` has room for. */
  room: i32;
  /** 1 if the pack has more threads than one. */
  isThreaded: i32;
  /** A `Slot` for each block. */
  slots: usize;
}

/** A stretch of memory that pairs of items are written to. Those that do not fit are dropped. */
@unmanaged class Output {
  next: usize;
  room: i32;
}

/** Threads cannot know where a block's pairs go, so they first list them here, after this head. */
@unmanaged class Slot {
  pairCount: f64;
  pairsBefore: f64;
}

const PAIR_BYTES = 8;
/** As many as in a heap of spheres. A block with more is searched a second time. */
const SLOT_PAIRS = 6 * BLOCK;
const SLOT_BYTES = offsetof<Slot>() + PAIR_BYTES * SLOT_PAIRS;
const LEAST_SHARED_BLOCKS = 8;

@inline function slotAt(call: FindPairsCall, block: i32): Slot {
  return changetype<Slot>(call.slots + <usize>block * SLOT_BYTES);
}

@inline function pairsIn(slot: Slot): usize {
  return changetype<usize>(slot) + offsetof<Slot>();
}

function writePairs(context: usize, list: usize, count: i32): void {
  const output = changetype<Output>(context);
  const entries = GRID.entries;
  const fitting = min(count, output.room);
  let next = output.next;
  for (let at = list, end = list + <usize>(4 * fitting); at < end; at += 4) {
    const first = entryAt(entries, load<i32>(at)).item;
    const second = entryAt(entries, load<i32>(at, SECOND)).item;
    store<i32>(next, min(first, second));
    store<i32>(next, max(first, second), 4);
    next += PAIR_BYTES;
  }
  output.next = next;
  output.room -= fitting;
}

/** Writes the pairs of some blocks from `address` on, and returns how many there are. */
function searchBlocks(call: SearchCall, address: usize, room: i32, begin: i32, end: i32): f64 {
  const output = changetype<Output>(threadScratch + 2 * SINK_BYTES);
  output.next = address;
  output.room = room;
  const sink = openSink(writePairs, changetype<usize>(output));
  for (let block = begin; block < end; block++) {
    searchWithinLevels(GRID, sink, block * BLOCK, (block + 1) * BLOCK);
    searchBeyondLevels(GRID, sink, call.period, block * BLOCK, (block + 1) * BLOCK);
  }
  flush(sink);
  return sink.total;
}

function fillSlots(context: usize, begin: i32, end: i32): void {
  const call = changetype<FindPairsCall>(context);
  for (let block = begin; block < end; block++) {
    const slot = slotAt(call, block);
    slot.pairCount = searchBlocks(call, pairsIn(slot), SLOT_PAIRS, block, block + 1);
  }
}

function emptySlots(context: usize, begin: i32, end: i32): void {
  const call = changetype<FindPairsCall>(context);
  for (let block = begin; block < end; block++) {
    const slot = slotAt(call, block);
    if (slot.pairsBefore >= <f64>call.room) return;
    const address = call.out + <usize>slot.pairsBefore * PAIR_BYTES;
    const fitting = <i32>min(slot.pairCount, <f64>call.room - slot.pairsBefore);
    if (fitting <= SLOT_PAIRS) memory.copy(address, pairsIn(slot), PAIR_BYTES * fitting);
    else searchBlocks(call, address, fitting, block, block + 1);
  }
}

export function findPairs(call: FindPairsCall, count: i32): void {
  const mostBlocks = (count + BLOCK - 1) / BLOCK;
  const isShared = mostBlocks >= LEAST_SHARED_BLOCKS && call.isThreaded != 0;
  call.slots = layOutSearch(call, count);
  const slotBytes = isShared ? <f64>mostBlocks * <f64>SLOT_BYTES : 0;
  call.workspaceBytes = <f64>(call.slots - call.workspace) + slotBytes;
  if (call.workspace == 0 || !sortItems(call, count)) return;

  const blocks = (GRID.sortedCount + BLOCK - 1) / BLOCK;
  if (!(isShared && hasWorkers())) {
    call.pairCount = searchBlocks(call, call.out, call.room, 0, blocks);
    return;
  }
  parallelFor(fillSlots, changetype<usize>(call), blocks, 1, 2);
  call.pairCount = 0;
  for (let block = 0; block < blocks; block++) {
    slotAt(call, block).pairsBefore = call.pairCount;
    call.pairCount += slotAt(call, block).pairCount;
  }
  parallelFor(emptySlots, changetype<usize>(call), blocks, 1, 2);
}
