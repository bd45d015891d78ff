// Shares a range of items among threads. Each thread has a home run of blocks, so it meets the same data at every
// stage and keeps it in its cache; a thread that runs out takes blocks from the far end of the others' runs.
// The caller works too and can finish alone, so it only ever waits for a block that a worker has begun.

/** Byte offsets of the shared words. Words that different threads write are 128 bytes apart. */
export const enum Team {
  task = 0,
  context = 4,
  count = 8,
  blockSize = 12,
  threads = 16,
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

const TEAM = memory.data(Team.runs + 128 * Team.maxThreads, 128);
// Each is some tens of microseconds: longer than the gap between two stages of a step, far shorter than a frame.
const WORKER_SPINS = 60000;
const CALLER_SPINS = 20000;

/** Lets the caller give up its core for a moment, and throws if a worker is lost. */
@external('env', 'waitForWorkers')
declare function waitForWorkers(remaining: i32, isFirstWait: bool): void;

let threadCount = 1;

export function teamAddress(): usize {
  return TEAM;
}

export function setThreadCount(count: i32): void {
  threadCount = count;
}

/**
 * Runs `task` over [0, count), and returns when all of it is done. Ranges begin at multiples of `alignment`.
 * Fewer than `leastShared` items stay on the caller. A task must not call this itself.
 */
export function parallelFor(task: Task, context: usize, count: i32, alignment: i32, leastShared: i32): void {
  if (ASC_FEATURE_THREADS && threadCount > 1 && count >= leastShared && count > alignment) {
    const blocksEach = min(2 * (count / leastShared), 16);
    const units = (count - 1) / alignment + 1;
    share(task.index, context, count, ((units - 1) / (blocksEach * threadCount) + 1) * alignment);
  } else if (count > 0) {
    task(context, 0, count);
  }
}

@inline function runOf(thread: i32): usize {
  return TEAM + Team.runs + (<usize>thread << 7);
}

@inline function hasBlocks(run: u32): bool {
  return (run & 0xffff) < run >> 16;
}

function share(taskIndex: u32, context: usize, count: i32, blockSize: i32): void {
  const blocks = (count - 1) / blockSize + 1, threads = threadCount;
  store<u32>(TEAM + Team.task, taskIndex);
  store<usize>(TEAM + Team.context, context);
  store<i32>(TEAM + Team.count, count);
  store<i32>(TEAM + Team.blockSize, blockSize);
  store<i32>(TEAM + Team.threads, threads);
  atomic.store<i32>(TEAM + Team.remaining, blocks);
  for (let thread = threads - 1; thread >= 0; thread--) {
    atomic.store<u32>(runOf(thread), ((blocks * thread) / threads) | (((blocks * (thread + 1)) / threads) << 16));
  }
  if (atomic.load<i32>(TEAM + Team.sleepers) > 0 && atomic.xchg<i32>(TEAM + Team.sleepers, 0) > 0) {
    atomic.add<i32>(TEAM + Team.alarm, 1);
    atomic.notify(TEAM + Team.alarm, -1);
  }
  work(0);
  for (let spins = 0; ; spins++) {
    const remaining = atomic.load<i32>(TEAM + Team.remaining);
    if (remaining == 0) return;
    if (spins >= CALLER_SPINS) waitForWorkers(remaining, spins == CALLER_SPINS);
  }
}

/** Does the blocks of one run that nobody has claimed, from its near or its far end. */
function drain(runAddress: usize, isHome: bool): void {
  let finished = 0;
  for (let run = atomic.load<u32>(runAddress); hasBlocks(run); run = atomic.load<u32>(runAddress)) {
    if (atomic.cmpxchg<u32>(runAddress, run, isHome ? run + 1 : run - 0x10000) != run) continue;
    // Read the job only now: a claimed block keeps it from ending, and so from being replaced.
    const blockSize = load<i32>(TEAM + Team.blockSize);
    const begin = <i32>(isHome ? run & 0xffff : (run >> 16) - 1) * blockSize;
    const end = min(begin + blockSize, load<i32>(TEAM + Team.count));
    call_indirect<void>(load<u32>(TEAM + Team.task), load<usize>(TEAM + Team.context), begin, end);
    finished++;
  }
  if (finished > 0 && atomic.sub<i32>(TEAM + Team.remaining, finished) == finished && atomic.load<i32>(TEAM + Team.callerWaiting)) {
    atomic.notify(TEAM + Team.remaining, 1);
  }
}

function work(thread: i32): void {
  drain(runOf(thread), true);
  const threads = atomic.load<i32>(TEAM + Team.threads);
  for (let other = 0; other < threads; other++) {
    if (other != thread) drain(runOf(other), false);
  }
}

/**
 * One turn of a worker: spins briefly for a job and does it, or else sleeps. False once the pack has stopped.
 * It returns after each turn because engines switch to optimised code only between calls.
 */
export function serve(thread: i32): bool {
  if (ASC_FEATURE_THREADS) {
    const home = runOf(thread);
    for (let spins = 0; spins < WORKER_SPINS; spins++) {
      if (!hasBlocks(atomic.load<u32>(home))) continue;
      work(thread);
      return true;
    }
    const alarm = atomic.load<i32>(TEAM + Team.alarm);
    atomic.add<i32>(TEAM + Team.sleepers, 1);
    if (atomic.load<i32>(TEAM + Team.stopped)) return false;
    if (!hasBlocks(atomic.load<u32>(home))) atomic.wait<i32>(TEAM + Team.alarm, alarm, -1);
    return true;
  } else {
    return false;
  }
}
