import { BLOCK } from '../pack/memory';
import { parallelFor } from './team';

/** What a kernel gathers over its items. */
@unmanaged export class Totals {
  sum: f64;
  count: i32;
  largest: f32;
}

/** Does the items [begin, end) of one block, and fills in their totals, which start at zero. */
export type BlockTask = (context: usize, begin: i32, end: i32, totals: Totals) => void;

@unmanaged class Round {
  task: BlockTask;
  context: usize;
  first: i32;
}

const BLOCKS_A_ROUND = 1024;
const ROUND = changetype<Round>(memory.data(offsetof<Round>(), 64));
const BLOCK_TOTALS = memory.data(BLOCKS_A_ROUND * offsetof<Totals>(), 64);

@inline function totalsOf(item: i32): Totals {
  return changetype<Totals>(BLOCK_TOTALS + (<usize>item / BLOCK) * offsetof<Totals>());
}

function runBlocks(context: usize, begin: i32, end: i32): void {
  const round = changetype<Round>(context);
  for (; begin < end; begin += BLOCK) {
    const totals = totalsOf(begin);
    totals.sum = 0;
    totals.count = 0;
    totals.largest = 0;
    round.task(round.context, round.first + begin, round.first + min(begin + BLOCK, end), totals);
  }
}

/**
 * Like `parallelFor`, a block at a time, and adds the blocks' totals to `totals` in index order.
 */
export function parallelTotals(
  task: BlockTask,
  context: usize,
  count: i32,
  leastShared: i32,
  totals: Totals,
): void {
  ROUND.task = task;
  ROUND.context = context;
  for (let first = 0; first < count; first += BLOCKS_A_ROUND * BLOCK) {
    const items = min(count - first, BLOCKS_A_ROUND * BLOCK);
    ROUND.first = first;
    parallelFor(runBlocks, changetype<usize>(ROUND), items, BLOCK, leastShared);
    for (let item = 0; item < items; item += BLOCK) {
      const block = totalsOf(item);
      totals.sum += block.sum;
      totals.count += block.count;
      if (block.largest > totals.largest) totals.largest = block.largest;
    }
  }
}
