// Free flight, four coordinates at a time.
import { absolute, add, equal, keep, maximum, multiply, splat, subtract } from '../lanes/lanes';
import { acceleration, drift, kick } from '../verlet/law';
import { DiceBatch, DiceColumn } from './batch';

/**
 * Flies the coordinates in `byteLength` bytes of the planes from `offset`, each for its own time in `times`.
 * A negative time is that of a sleeping world, which keeps its velocities.
 */
export function advance(batch: DiceBatch, offset: usize, byteLength: usize, times: usize, gravity: usize): void {
  const planeBytes = batch.arrayBytes * 6, half = splat<Wide>(0.5);
  let values = batch.planes + offset;
  for (const end = offset + byteLength; offset < end; offset += sizeof<Wide>(), values += sizeof<Wide>(), times += sizeof<Wide>()) {
    const columns = batch.columnsOf(offset), value = load<Wide>(values), rate = load<Wide>(values + planeBytes), time = load<Wide>(times);
    const pull = acceleration<Wide>(load<Wide>(values + 2 * planeBytes), load<Wide>(columns, DiceColumn.inverseMass), load<Wide>(gravity + (offset & 4)));
    const pullTime = maximum<Wide>(splat<Wide>(0), time);
    const low = keep<Wide>(equal<Wide>(value, load<Wide>(columns, DiceColumn.seen)), load<Wide>(columns, DiceColumn.low));
    const travel = drift<Wide>(low, kick<Wide>(rate, pull, multiply<Wide>(pullTime, half)), absolute<Wide>(time)), next = add<Wide>(value, travel);
    store<Wide>(columns, subtract<Wide>(travel, subtract<Wide>(next, value)), DiceColumn.low);
    store<Wide>(columns, next, DiceColumn.seen);
    store<Wide>(values, next);
    store<Wide>(values + planeBytes, kick<Wide>(rate, pull, pullTime));
  }
}
