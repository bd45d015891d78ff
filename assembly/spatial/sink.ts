// Where a search puts its pairs. There may be any number, so they are handed on a batch at a time.
import { threadScratch } from '../pack/memory';

/** A batch stays in the fastest cache. */
export const BATCH_PAIRS = 2048;
/** Bytes from a pair's first sphere to its second. Lanes may run a little past a batch's end. */
export const SECOND: usize = 4 * BATCH_PAIRS + 64;
export const SINK_BYTES: usize = 2 * SECOND + 64;

/** Takes `count` pairs of sorted indices: the first spheres from `list` on, and each `SECOND`. */
export type TakePairs = (context: usize, list: usize, count: i32) => void;

@unmanaged export class PairSink {
  take: TakePairs;
  /** For `take`'s own use. */
  context: usize;
  /** How many pairs have been taken so far. */
  total: f64;
  /** Where the next pair goes. */
  next: usize;
}

/** Each thread has one, in the first `SINK_BYTES` of its scratch. */
export function openSink(take: TakePairs, context: usize): PairSink {
  const sink = changetype<PairSink>(threadScratch + 2 * SECOND);
  sink.take = take;
  sink.context = context;
  sink.total = 0;
  sink.next = threadScratch;
  return sink;
}

@inline export function batchEnd(): usize {
  return threadScratch + 4 * BATCH_PAIRS;
}

/** Hands on the pairs that are waiting. */
export function flush(sink: PairSink): void {
  const count = (<i32>(sink.next - threadScratch)) >> 2;
  if (count > 0) sink.take(sink.context, threadScratch, count);
  sink.total += <f64>count;
  sink.next = threadScratch;
}

@inline export function addPair(sink: PairSink, first: i32, second: i32): void {
  store<i32>(sink.next, first);
  store<i32>(sink.next, second, SECOND);
  sink.next += 4;
  if (sink.next == batchEnd()) flush(sink);
}
