// After its fixed parts (assembly/core/pack/memory.ts), a pack's memory holds kernels' records, the
// streaming area, each thread's scratch, and the arena.
import { Address, Sizes } from '../../../build/generated/bindings.js';

const RECORD_BYTES = 1 << 15;
export const STREAM_BYTES = 1 << 20;
/** Lanes may read a few items past an array's end. */
const SLACK_BYTES = 1024;

export const RECORDS_AT = Address.fixedEnd;
/** Where foreign arrays are staged. */
export const STREAM_AT = RECORDS_AT + RECORD_BYTES;
/** The largest arena, which keeps every address under 2³¹. */
export const MOST_BYTES = 2032 << 20;

export const scratchOf = (thread: number): number =>
  STREAM_AT + STREAM_BYTES + thread * Sizes.threadScratch;

export const arenaAt = (threads: number): number => scratchOf(threads);

export const totalBytes = (capacity: number, threads: number): number =>
  arenaAt(threads) + capacity + SLACK_BYTES;
