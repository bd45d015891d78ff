import { Task } from '../threads/team';

const SHORT_RUN = 64;

/**
 * Covers a range in many calls. A JS engine that meets one long loop compiles it in mid-run, to
 * code that boxes its constants and takes up to twice as long, and then keeps that code.
 */
export function forShortRuns(call: usize, begin: i32, end: i32, task: Task): void {
  for (; begin < end; begin += SHORT_RUN) task(call, begin, min(begin + SHORT_RUN, end));
}
