import { threadScratch } from '../../core/pack/memory';
import { parallelFor } from '../../core/threads/team';
import { advance, PAIR_LOGS, RUN } from './advance';
import { DiceBatch, DiceSizes } from './batch';
import { stepWorld } from './events';
import { counterOf } from './impacts';
import { screen } from './screen';
import { WORLD_BYTES } from './world';

function stepRuns(context: usize, begin: i32, last: i32): void {
  const batch = changetype<DiceBatch>(context);
  const list = threadScratch + WORLD_BYTES;
  for (; begin < last; begin += RUN) {
    const end = min(begin + RUN, last);
    if (begin % DiceSizes.chunk == 0) store<i32>(counterOf(batch, begin), 0);
    advance(batch, begin, end);
    const listEnd = screen(batch, begin, end, list);
    assert(listEnd <= threadScratch + PAIR_LOGS, 'the list ends before the logs begin');
    // The list may end with worlds of the padding.
    for (let entry = list; entry < listEnd && load<i32>(entry) < end; entry += 4)
      stepWorld(batch, begin, load<i32>(entry));
  }
}

export function diceStep(batch: DiceBatch): void {
  batch.hasGivenUp = 0;
  parallelFor(stepRuns, changetype<usize>(batch), batch.count, DiceSizes.chunk, DiceSizes.chunk);
}
