import { indexAt } from '../lanes/lists';
import { threadScratch } from '../pack/memory';
import { parallelFor } from '../threads/team';
import { DiceBatch, DiceSizes } from './batch';
import { stepWorld } from './events';
import { flyClearWorlds } from './flight';
import { counterOf, joinImpacts } from './impacts';
import { Part } from './world';

/** Both passes go a chunk at a time, so that the second finds its worlds in the cache. */
function stepChunk(batch: DiceBatch, begin: i32, end: i32): void {
  const list = threadScratch + Part.end, listed = <i32>(flyClearWorlds(batch, begin, end, list) - list) >> 2;
  store<i32>(counterOf(batch, begin), 0);
  for (let entry = 0; entry < listed && indexAt(list, entry) < end; entry++) stepWorld(batch, indexAt(list, entry));
}

function stepChunks(context: usize, begin: i32, end: i32): void {
  for (; begin < end; begin += DiceSizes.chunk) stepChunk(changetype<DiceBatch>(context), begin, min(begin + DiceSizes.chunk, end));
}

export function diceStep(batch: DiceBatch): void {
  parallelFor(stepChunks, changetype<usize>(batch), batch.count, DiceSizes.chunk, 2 * DiceSizes.chunk);
  joinImpacts(batch);
}
