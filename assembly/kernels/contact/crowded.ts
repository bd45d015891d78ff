// Contact among many obstacles: each vertex asks the tree for those that are near it.
import { measurePenalty } from '../../collision/obstacles/batch';
import { everyAxis } from '../../collision/obstacles/bounds';
import { COLUMN, PROBE_DISTANCE, PROBE_X } from '../../collision/obstacles/probes';
import { listObstacles, rootOfTree } from '../../collision/obstacles/tree';
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { bitsAtMost, leastOf, quadOf } from '../../core/lanes/quads';
import { makeRow, Row, writeAcross } from '../../core/lanes/rows';
import { BLOCK, threadScratch } from '../../core/pack/memory';
import { addressOf, isArray, loadAxis, Operand } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';
import { childIn, slotOf, squaredGaps, TreeNode } from '../../geometry/trees/node';
import { ContactCall, LIST, NEAR } from './call';
import { addContacts } from './staged';

@inline function vertexAt(position: Operand, vertex: i32): Row {
  return makeRow(
    loadAxis<f32>(position, 0, vertex),
    loadAxis<f32>(position, 1, vertex),
    loadAxis<f32>(position, 2, vertex),
  );
}

/** Lists the obstacles that meet the box of a block's vertices. */
export function listNearBlock(position: Operand, begin: i32, end: i32): i32 {
  let low = everyAxis(Infinity);
  let high = everyAxis(-Infinity);
  for (let vertex = begin; vertex < end; vertex++) {
    const point = vertexAt(position, vertex);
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
  const nearest = ctz(bitsAtMost(gaps, quadOf(leastOf(gaps))));
  for (let turn = 0; turn < 4; turn++) {
    const lane = (nearest + turn) & 3;
    const child = childIn(slotOf(node, lane));
    const reach = maximum<f32>(least, 0);
    const limit = quadOf(minimum<f32>(reach * reach, f32.MAX_VALUE));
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
    const point = vertexAt(call.position, vertex);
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
