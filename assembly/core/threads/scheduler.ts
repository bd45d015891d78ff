// Shares a range of items among threads. Each thread has a home run of blocks, so it meets the same
// data at every stage and keeps it in its cache; a thread that runs out takes blocks from the far
// end of the others' runs. The caller works too and can finish alone, so it only ever waits for a
// block that a worker has begun.
import { TEAM, Team } from './team';

// Each is some tens of microseconds: longer than the gap between two stages of a step, far shorter
// than a frame. Longer spins gain little, and cost much where threads outnumber the free cores.
const WORKER_SPINS = 60000;
const CALLER_SPINS = 20000;

/** Lets the caller give up its core for a moment, and throws if a worker is lost. */
@external('host', 'waitForWorkers')
declare function waitForWorkers(remaining: i32, isFirstWait: bool): void;

@inline function runOf(thread: i32): usize {
  return TEAM + Team.runs + ((<usize>thread) << 7);
}

@inline function hasBlocks(run: u32): bool {
  return (run & 0xffff) < run >> 16;
}

/** The shared half of `parallelFor`. */
export function share(
  taskIndex: u32,
  context: usize,
  count: i32,
  alignment: i32,
  leastShared: i32,
): void {
  if (ASC_FEATURE_THREADS) {
    const threads = load<i32>(TEAM + Team.threads);
    const blocksEach = min(2 * (count / leastShared), 16);
    const units = (count - 1) / alignment + 1;
    const unitsEachBlock = (units - 1) / (blocksEach * threads) + 1;
    runJob(taskIndex, context, count, unitsEachBlock * alignment, threads);
  }
}

function runJob(taskIndex: u32, context: usize, count: i32, blockSize: i32, threads: i32): void {
  const blocks = (count - 1) / blockSize + 1;
  store<u32>(TEAM + Team.task, taskIndex);
  store<usize>(TEAM + Team.context, context);
  store<i32>(TEAM + Team.count, count);
  store<i32>(TEAM + Team.blockSize, blockSize);
  atomic.store<i32>(TEAM + Team.remaining, blocks);
  for (let thread = threads - 1; thread >= 0; thread--) {
    const first = (blocks * thread) / threads;
    const end = (blocks * (thread + 1)) / threads;
    atomic.store<u32>(runOf(thread), first | (end << 16));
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
  if (
    finished > 0 &&
    atomic.sub<i32>(TEAM + Team.remaining, finished) == finished &&
    atomic.load<i32>(TEAM + Team.callerWaiting)
  ) {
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
 * One turn of a worker: spins briefly for a job and does it, or else sleeps. False once the pack
 * has stopped, or has sent more than the `modules` that this worker has, which it must come out to
 * receive. It returns after each turn because engines switch to optimised code only between calls.
 */
export function serve(thread: i32, modules: i32): bool {
  if (ASC_FEATURE_THREADS) {
    const home = runOf(thread);
    for (let spins = 0; spins < WORKER_SPINS; spins++) {
      if (!hasBlocks(atomic.load<u32>(home))) continue;
      work(thread);
      return true;
    }
    const alarm = atomic.load<i32>(TEAM + Team.alarm);
    atomic.add<i32>(TEAM + Team.sleepers, 1);
    if (atomic.load<i32>(TEAM + Team.stopped) || atomic.load<i32>(TEAM + Team.modules) != modules)
      return false;
    if (!hasBlocks(atomic.load<u32>(home))) atomic.wait<i32>(TEAM + Team.alarm, alarm, -1);
    return true;
  } else {
    return false;
  }
}
