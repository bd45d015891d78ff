// Contact among many obstacles: each vertex asks the tree for those that are near it.
import { measurePenalty } from '../../collision/obstacles/batch';
import { everyAxis } from '../../collision/obstacles/bounds';
import { COLUMN, PROBE_DISTANCE, PROBE_X } from '../../collision/obstacles/probes';
import { listObstacles, rootOfTree } from '../../collision/obstacles/tree';
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { bitsAtMost, quadOf } from '../../core/lanes/quads';
import { Row, writeAcross } from '../../core/lanes/rows';
import { readAnyItem } from '../../core/pack/items';
import { BLOCK, threadScratch } from '../../core/pack/memory';
import { addressOf, isArray, Operand } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';
import {
  childIn,
  leastLane,
  slotOf,
  squaredGaps,
  squaredLimit,
  TreeNode,
} from '../../geometry/trees/node';
import { ContactCall, LIST, NEAR } from './call';
import { addContacts } from './staged';

/** Lists the obstacles that meet the box of a block's vertices. */
export function listNearBlock(position: Operand, begin: i32, end: i32): i32 {
  let low = everyAxis(Infinity);
  let high = everyAxis(-Infinity);
  for (let vertex = begin; vertex < end; vertex++) {
    const point = readAnyItem(position, vertex);
    low = minimum<Row>(low, point);
    high = maximum<Row>(high, point);
  }
  return listObstacles(low, high, threadScratch + NEAR);
}

@inline function measureOne(index: i32, probe: usize, point: Row, isExact: bool): f32 {
  writeAcross(probe + PROBE_X, COLUMN, point);
  measurePenalty(index, probe, 1, isExact);
  return load<f32>(probe, PROBE_DISTANCE);
}

/** Lowers `least` to the distance of the nearest obstacle under a node. */
function leastDistance(node: TreeNode, probe: usize, point: Row, least: f32): f32 {
  const gaps = squaredGaps(node, quadOf(point.x), quadOf(point.y), quadOf(point.z));
  const nearest = leastLane(gaps);
  for (let turn = 0; turn < 4; turn++) {
    const lane = (nearest + turn) & 3;
    const child = childIn(slotOf(node, lane));
    const limit = quadOf(squaredLimit(maximum<f32>(least, 0)));
    if ((bitsAtMost(gaps, limit) & (1 << lane)) == 0) continue;
    if (child > 0) least = leastDistance(changetype<TreeNode>(child), probe, point, least);
    else least = minimum<f32>(least, measureOne(~child, probe, point, true));
  }
  return least;
}

export function touchCrowded(call: ContactCall, begin: i32, end: i32, totals: Totals): void {
  const near = threadScratch + NEAR;
  let contacts = 0;
  for (let vertex = begin; vertex < end; vertex++) {
    const point = readAnyItem(call.position, vertex);
    if (isArray(call.distance)) {
      const least = leastDistance(rootOfTree(), threadScratch + 4 * contacts, point, Infinity);
      store<f32>(addressOf(call.distance, 0, vertex), least);
      if (least >= 0) continue;
    }
    for (let entry = 0, count = listObstacles(point, point, near); entry < count; entry++) {
      const probe = threadScratch + 4 * contacts;
      if (!(measureOne(indexAt(near, entry), probe, point, false) < 0)) continue;
      store<i32>(probe, vertex, LIST);
      if (++contacts < BLOCK) continue;
      addContacts(call, contacts, begin, totals);
      contacts = 0;
    }
  }
  if (contacts > 0) addContacts(call, contacts, begin, totals);
}
