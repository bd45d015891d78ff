// What sleeps as a whole wakes when a checksum of all that could move it changes.
import type { Storage } from '../../core/system/storage.js';
import type { ObstacleTracker } from '../obstacles/tracker.js';

interface Marking {
  readonly tracker: ObstacleTracker;
  /** In the pack, with entries of one word. */
  readonly arrays: readonly { readonly byteOffset: number; readonly length: number }[];
  /** Mixes in whatever else counts. */
  readonly extend?: (mark: number) => number;
}

interface MarkExports {
  obstacleMark(): number;
  markWords(words: number, count: number, mark: number): number;
}

/** It is 0 only if an obstacle has a mass, and so may move the system at any time. */
export function sleepMarkOf(
  call: string,
  { exports, core }: Pick<Storage, 'core'> & { readonly exports: MarkExports },
  { tracker, arrays, extend }: Marking,
): number {
  let mark: number;
  try {
    tracker.loadStill(call);
    mark = exports.obstacleMark();
  } finally {
    core.returnBorrowed();
  }
  if (mark === 0) return 0;
  if (extend) mark = extend(mark);
  for (const { byteOffset, length } of arrays) mark = exports.markWords(byteOffset, length, mark);
  return (mark | 1) >>> 0;
}
