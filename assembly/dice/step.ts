import { threadScratch } from '../pack/memory';
import { parallelFor } from '../threads/team';
import { advance } from './advance';
import { DiceBatch, DiceSizes } from './batch';
import { stepWorld } from './events';
import { counterOf } from './impacts';
import { ANGLE_TIMES, screen } from './screen';
import { Part } from './world';

/** Every pass goes a chunk at a time, so that the later ones find their worlds in the cache. */
function stepChunks(context: usize, begin: i32, last: i32): void {
  const batch = changetype<DiceBatch>(context), times = threadScratch + Part.end, list = times + 2 * ANGLE_TIMES;
  for (; begin < last; begin += DiceSizes.chunk) {
    const end = min(begin + DiceSizes.chunk, last), listEnd = screen(batch, begin, end, times, list), bytes: usize = 4 * (end - begin);
    for (let body: usize = 0; body <= batch.arrayBytes * 3; body += batch.arrayBytes * 3) {
      advance(batch, body + 8 * begin, 2 * bytes, times, context + offsetof<DiceBatch>('gravity'));
      advance(batch, body + batch.arrayBytes * 2 + 4 * begin, bytes, times + ANGLE_TIMES, context + offsetof<DiceBatch>('noGravity'));
    }
    store<i32>(counterOf(batch, begin), 0);
    for (let entry = list; entry < listEnd && load<i32>(entry) < end; entry += 4) stepWorld(batch, load<i32>(entry));
  }
}

export function diceStep(batch: DiceBatch): void {
  parallelFor(stepChunks, changetype<usize>(batch), batch.count, DiceSizes.chunk, 2 * DiceSizes.chunk);
}
