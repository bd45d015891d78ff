import { obstacleAt } from '../obstacles/obstacle';
import { BLOCK, threadScratch } from '../pack/memory';
import { addressOf, isArray } from '../pack/operand';
import { parallelTotals, Totals } from '../threads/sums';
import { ContactCall, COUNTED } from './call';
import { isDirectCall, isDirectShape, touchDirectly } from './direct';
import { touchStaged } from './staged';

/** About where sharing pays for waking a worker that sleeps. */
const LEAST_SHARED = 98304;

function contactBlock(context: usize, begin: i32, end: i32, totals: Totals): void {
  const call = changetype<ContactCall>(context);
  if (isArray(call.vertexEnergy))
    memory.fill(addressOf(call.vertexEnergy, 0, begin), 0, (<usize>(end - begin)) << 2);
  if (isArray(call.distance)) {
    for (
      let at = addressOf(call.distance, 0, begin), last = addressOf(call.distance, 0, end);
      at < last;
      at += 4
    )
      store<f32>(at, Infinity);
  }
  if (call.obstacleCount > 1) memory.fill(threadScratch + COUNTED, 0, BLOCK);
  for (let index = 0; index < call.obstacleCount; index++) {
    const obstacle = obstacleAt(index);
    if (IS_WIDE && isDirectShape(obstacle) && isDirectCall(call))
      touchDirectly(call, obstacle, begin, end - begin, totals);
    else touchStaged(call, obstacle, begin, end, totals);
  }
}

export function contact(call: ContactCall, count: i32): void {
  call.count = count;
  // One block that is the first to add anything can add straight to the totals, with the same bits.
  if (IS_WIDE && count <= BLOCK && call.totals.sum == 0)
    contactBlock(changetype<usize>(call), 0, count, call.totals);
  else parallelTotals(contactBlock, changetype<usize>(call), count, LEAST_SHARED, call.totals);
}
