// How a subject hands work to the pack's threads. The scheduler itself is in the core module.
import { Address } from '../pack/memory';

/** Byte offsets of the shared words. Words that different threads write are 128 bytes apart. */
export const enum Team {
  task = 0,
  context = 4,
  count = 8,
  blockSize = 12,
  /** Threads that may be given work, the caller included. 0 until the workers are up. */
  threads = 16,
  /** Modules that have been sent to the workers. */
  modules = 20,
  /** Instances of those that workers have yet to make. Until it is 0, the caller works alone. */
  unloaded = 24,
  /** Blocks of the current job that are not finished. */
  remaining = 128,
  callerWaiting = 132,
  /** Set by a worker whose task threw. */
  failed = 136,
  sleepers = 256,
  /** Sleeping workers wait for this word to change. */
  alarm = 260,
  stopped = 264,
  /** One word a thread: its next block in the low half, and the end of its run in the high half. */
  runs = 384,
  maxThreads = 64,
}

/** Does items [begin, end). The result must not depend on how a range is split. */
export type Task = (context: usize, begin: i32, end: i32) => void;

export const TEAM: usize = Address.team;

@external('core', 'share')
declare function share(
  taskIndex: u32,
  context: usize,
  count: i32,
  alignment: i32,
  leastShared: i32,
): void;

/** Whether there are workers to share with. No result may depend on it. */
@inline export function hasWorkers(): bool {
  return (
    ASC_FEATURE_THREADS &&
    load<i32>(TEAM + Team.threads) > 1 &&
    load<i32>(TEAM + Team.unloaded) == 0
  );
}

/**
 * Runs `task` over [0, count), and returns when all of it is done. Ranges begin at multiples of
 * `alignment`. Fewer than `leastShared` items stay on the caller. A task must not call this itself.
 */
export function parallelFor(
  task: Task,
  context: usize,
  count: i32,
  alignment: i32,
  leastShared: i32,
): void {
  if (count >= leastShared && count > alignment && hasWorkers())
    share(task.index, context, count, alignment, leastShared);
  else if (count > 0) task(context, 0, count);
}
