// Where a search puts its pairs. There may be any number, so they are handed on a batch at a time.
import { threadScratch } from '../../core/pack/memory';

/** A batch with this many pairs is full. */
const FULL_PAIRS = 3072;
/** A search may add this many more before it looks. */
export const SPARE_PAIRS = 1024;
/**
 * Every batch but the last has a multiple of this many pairs. Nothing else about where batches end
 * is the same in both back ends.
 */
const WINDOW_PAIRS = 256;
export const WINDOW: usize = 4 * WINDOW_PAIRS;
/** Bytes from a pair's first sphere to its second. */
export const SECOND: usize = 4 * (FULL_PAIRS + SPARE_PAIRS) + 64;
export const SINK_BYTES: usize = 2 * SECOND + 64;

/** Takes `count` pairs of sorted indices: the first spheres from `list` on, and each `SECOND`. */
export type TakePairs = (context: usize, list: usize, count: i32) => void;

/** The batch follows it. */
@unmanaged export class PairSink {
  take: TakePairs;
  context: usize;
  /** How many pairs have overlapped so far. Those that are only within the margin do not count. */
  total: f64;
  /** Where the next pair goes. */
  next: usize;
}

@inline export function batchOf(sink: PairSink): usize {
  return changetype<usize>(sink) + 64;
}

@inline export function fullAt(sink: PairSink): usize {
  return batchOf(sink) + 4 * FULL_PAIRS;
}

/** In `SINK_BYTES` at `address`. */
export function openSinkAt(address: usize, take: TakePairs, context: usize): PairSink {
  const sink = changetype<PairSink>(address);
  sink.take = take;
  sink.context = context;
  sink.total = 0;
  sink.next = batchOf(sink);
  return sink;
}

/** In the first `SINK_BYTES` of the thread's scratch. */
export function openSink(take: TakePairs, context: usize): PairSink {
  return openSinkAt(threadScratch, take, context);
}

/** Hands on all the pairs that are waiting. */
export function flush(sink: PairSink): void {
  const count = (<i32>(sink.next - batchOf(sink))) >> 2;
  if (count > 0) sink.take(sink.context, batchOf(sink), count);
  sink.next = batchOf(sink);
}

/** For a batch that is full. */
export function makeRoom(sink: PairSink): void {
  const batch = batchOf(sink);
  const kept = (sink.next - batch) % WINDOW;
  const keptAt = sink.next - kept;
  sink.next = keptAt;
  flush(sink);
  memory.copy(batch, keptAt, kept);
  memory.copy(batch + SECOND, keptAt + SECOND, kept);
  sink.next += kept;
}

@inline export function addPair(sink: PairSink, first: i32, second: i32, overlaps: bool): void {
  store<i32>(sink.next, first);
  store<i32>(sink.next, second, SECOND);
  sink.next += 4;
  if (overlaps) sink.total += 1;
  if (sink.next >= fullAt(sink)) makeRoom(sink);
}
