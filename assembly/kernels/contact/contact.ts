import { FEW } from '../../collision/obstacles/bounds';
import { isIgnored, preparePenalty } from '../../collision/obstacles/prepare';
import { hasQuickTest } from '../../collision/obstacles/screen';
import { obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { indexAt } from '../../core/lanes/lists';
import { BLOCK, threadScratch } from '../../core/pack/memory';
import { addressOf, isArray } from '../../core/pack/operand';
import { parallelTotals, Totals } from '../../core/threads/sums';
import { ContactCall, COUNTED, NEAR } from './call';
import { listNearBlock, touchCrowded } from './crowded';
import { isDirectCall, touchDirectly } from './direct';
import { touchStaged } from './staged';

/** About where sharing pays for waking a worker that sleeps. */
const LEAST_SHARED = 98304;
/**
 * With more obstacles near a block, a walk of the tree for each vertex is quicker than testing all.
 */
const CROWD = 32;

@inline function touchBlock(
  call: ContactCall,
  index: i32,
  begin: i32,
  end: i32,
  totals: Totals,
): void {
  if (IS_WIDE && hasQuickTest(obstacleAt(index)) && isDirectCall(call))
    touchDirectly(call, index, begin, end - begin, totals);
  else touchStaged(call, index, begin, end, totals);
}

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
  const count = obstacleCount();
  if (count > 1) memory.fill(threadScratch + COUNTED, 0, BLOCK);
  if (count <= FEW) {
    for (let index = 0; index < count; index++)
      if (!isIgnored(obstacleAt(index))) touchBlock(call, index, begin, end, totals);
    return;
  }
  // The least distance may be to any obstacle, however far.
  const near = isArray(call.distance) ? count : listNearBlock(call.position, begin, end);
  if (near > CROWD) {
    touchCrowded(call, begin, end, totals);
    return;
  }
  for (let entry = 0; entry < near; entry++) {
    const index = isArray(call.distance) ? entry : indexAt(threadScratch + NEAR, entry);
    if (!isIgnored(obstacleAt(index))) touchBlock(call, index, begin, end, totals);
  }
}

export function contact(call: ContactCall, count: i32): void {
  preparePenalty();
  // One block that is the first to add anything can add straight to the totals, with the same bits.
  if (IS_WIDE && count <= BLOCK && call.totals.sum == 0)
    contactBlock(changetype<usize>(call), 0, count, call.totals);
  else parallelTotals(contactBlock, changetype<usize>(call), count, LEAST_SHARED, call.totals);
}
