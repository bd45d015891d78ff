// The list of a step's impacts. Each chunk fills its own part, so the list does not depend on the
// threads.
import { DiceBatch, DiceImpactColumn, DiceSizes } from './batch';
import { Constraint } from './constraints';
import { World } from './world';

@inline export function counterOf(batch: DiceBatch, world: i32): usize {
  return batch.chunkImpacts + 4 * (<u32>world / DiceSizes.chunk);
}

export function recordImpact(world: World, constraint: Constraint): void {
  const batch = world.batch;
  const counter = counterOf(batch, world.index);
  const count = load<i32>(counter);
  const column = batch.impactColumnBytes;
  store<i32>(counter, count + 1);
  if (count >= DiceSizes.impactsInChunk) return;
  const entry =
    batch.impacts + 4 * ((<u32>world.index / DiceSizes.chunk) * DiceSizes.impactsInChunk + count);
  store<i32>(entry + column * DiceImpactColumn.world, world.index);
  store<i32>(entry + column * DiceImpactColumn.corner, constraint.corner);
  store<i32>(entry + column * DiceImpactColumn.wall, constraint.facing);
  store<f32>(entry + column * DiceImpactColumn.time, <f32>world.time);
  store<f32>(entry + column * DiceImpactColumn.speed, <f32>-constraint.before);
  store<f32>(entry + column * DiceImpactColumn.impulse, <f32>constraint.impulse);
}
