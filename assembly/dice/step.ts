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
    const end = min(begin + DiceSizes.chunk, last), listEnd = screen(batch, begin, end, times, list), arrayBytes = batch.arrayBytes;
    for (let body = 0; body < 2; body++) {
      const pairs = batch.planes + arrayBytes * 3 * body, angles = pairs + arrayBytes * 2;
      advance(pairs + 8 * begin, pairs + 8 * end, arrayBytes * 6, times, context + offsetof<DiceBatch>('gravity'));
      advance(angles + 4 * begin, angles + 4 * end, arrayBytes * 6, times + ANGLE_TIMES, context + offsetof<DiceBatch>('noGravity'));
    }
    store<i32>(counterOf(batch, begin), 0);
    for (let entry = list; entry < listEnd && load<i32>(entry) < end; entry += 4) stepWorld(batch, load<i32>(entry));
  }
}

export function diceStep(batch: DiceBatch): void {
  parallelFor(stepChunks, changetype<usize>(batch), batch.count, DiceSizes.chunk, DiceSizes.chunk);
}
