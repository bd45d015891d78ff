// The list of a step's impacts. Each chunk fills its own part, so the list does not depend on the threads.
import { DiceBatch, DiceImpactColumn, DiceSizes } from './batch';
import { Row } from './rows';
import { World } from './world';

@inline export function counterOf(batch: DiceBatch, world: i32): usize {
  return batch.chunkImpacts + (<usize>(world / DiceSizes.chunk) << 2);
}

@inline function partOf(batch: DiceBatch, world: i32): usize {
  return batch.impacts + <usize>(world / DiceSizes.chunk) * (4 * DiceSizes.impactsInChunk);
}

export function recordImpact(world: World, row: Row): void {
  const batch = world.batch, counter = counterOf(batch, world.index), count = load<i32>(counter), column = batch.impactColumnBytes;
  store<i32>(counter, count + 1);
  if (count >= DiceSizes.impactsInChunk) return;
  const entry = partOf(batch, world.index) + (<usize>count << 2);
  store<i32>(entry + column * DiceImpactColumn.world, world.index);
  store<i32>(entry + column * DiceImpactColumn.corner, row.corner);
  store<i32>(entry + column * DiceImpactColumn.wall, row.facing);
  store<f32>(entry + column * DiceImpactColumn.time, <f32>world.time);
  store<f32>(entry + column * DiceImpactColumn.speed, <f32>-row.before);
  store<f32>(entry + column * DiceImpactColumn.impulse, <f32>row.impulse);
}

/** Closes the gaps between the chunks' parts. */
export function joinImpacts(batch: DiceBatch): void {
  let total = 0, dropped = 0.0;
  for (let world = 0; world < batch.count; world += DiceSizes.chunk) {
    const count = load<i32>(counterOf(batch, world)), kept = min(count, DiceSizes.impactsInChunk);
    for (let column: usize = 0; column < <usize>DiceImpactColumn.count; column++) {
      const offset = column * batch.impactColumnBytes, from = partOf(batch, world) + offset, to = batch.impacts + offset + (<usize>total << 2);
      for (let at: usize = 0; at < <usize>kept << 2; at += 4) store<u32>(to + at, load<u32>(from + at));
    }
    total += kept;
    dropped += count - kept;
  }
  batch.impactCount = total;
  batch.droppedCount = dropped;
}
