// Hands all the pairs of a sorted grid to one taker, in an order that threads do not change.
// The taker works on one thread. With more, it is a relay: while it takes the pairs of one lap of
// blocks, the other threads list those of the next.
import { hasWorkers, parallelFor } from '../../core/threads/team';
import { searchBeyondLevels } from './beyond';
import { GRID, SearchCall } from './call';
import { flush, openSink, openSinkAt, PairSink, SINK_BYTES, TakePairs } from './sink';
import { searchWithinLevels } from './within';

/** The pairs of so many spheres in a heap fit one batch. */
const BLOCK_SPHERES = 512;
const LAP_BLOCKS = 8;
const LEAST_SHARED = 12 * BLOCK_SPHERES;

@unmanaged class Relay {
  call: SearchCall;
  take: TakePairs;
  /** A sink for each block of two laps. */
  sinks: usize;
  blockCount: i32;
  /** The first block that is being listed. */
  lap: i32;
  total: f64;
}

const RELAY = changetype<Relay>(memory.data(offsetof<Relay>(), 64));

@inline function sinkAddress(block: i32): usize {
  return RELAY.sinks + <usize>(block % (2 * LAP_BLOCKS)) * SINK_BYTES;
}

function searchBlock(sink: PairSink, block: i32): void {
  const begin = block * BLOCK_SPHERES;
  searchWithinLevels(GRID, sink, begin, begin + BLOCK_SPHERES);
  searchBeyondLevels(GRID, sink, RELAY.call.period, begin, begin + BLOCK_SPHERES);
}

function searchAndTake(block: i32): void {
  const sink = openSink(RELAY.take, changetype<usize>(RELAY.call));
  searchBlock(sink, block);
  flush(sink);
  RELAY.total += sink.total;
}

/** A block with more pairs than one batch is marked, and searched again when its turn comes. */
function markOverflow(sink: usize, _list: usize, _count: i32): void {
  changetype<PairSink>(sink).total = NaN;
}

function takeListed(block: i32): void {
  const sink = changetype<PairSink>(sinkAddress(block));
  if (isNaN(sink.total)) {
    searchAndTake(block);
    return;
  }
  sink.take = RELAY.take;
  sink.context = changetype<usize>(RELAY.call);
  flush(sink);
  RELAY.total += sink.total;
}

/** Job 0 takes the last lap, and each of the others lists a block of this one. */
function runLap(_context: usize, begin: i32, end: i32): void {
  for (let job = begin; job < end; job++) {
    if (job == 0) {
      const stop = min(RELAY.lap, RELAY.blockCount);
      for (let block = max(RELAY.lap - LAP_BLOCKS, 0); block < stop; block++) takeListed(block);
    } else {
      const block = RELAY.lap + job - 1;
      searchBlock(openSinkAt(sinkAddress(block), markOverflow, sinkAddress(block)), block);
    }
  }
}

export function relayBytes(call: SearchCall, count: i32): usize {
  return call.isThreaded && count >= LEAST_SHARED ? 2 * LAP_BLOCKS * SINK_BYTES : 0;
}

/** `take` gets the call as its context, and `sinks` has `relayBytes`. Returns how many overlap. */
export function searchAll(call: SearchCall, sinks: usize, take: TakePairs): f64 {
  const blockCount = (GRID.sortedCount + BLOCK_SPHERES - 1) / BLOCK_SPHERES;
  RELAY.call = call;
  RELAY.take = take;
  RELAY.sinks = sinks;
  RELAY.blockCount = blockCount;
  RELAY.total = 0;
  if (relayBytes(call, GRID.sortedCount) > 0 && hasWorkers()) {
    for (let lap = 0; lap < blockCount + LAP_BLOCKS; lap += LAP_BLOCKS) {
      RELAY.lap = lap;
      parallelFor(runLap, 0, 1 + max(0, min(blockCount - lap, LAP_BLOCKS)), 1, 2);
    }
  } else {
    for (let block = 0; block < blockCount; block++) searchAndTake(block);
  }
  return RELAY.total;
}
