// d3's Barnes-Hut sum. Nodes that are neighbours in the tree go through it together, a lane each.
// They go breadth first, from a queue, since no predictor could foresee which cells they open.
import {
  anyLane,
  both,
  drop,
  either,
  equal,
  keep,
  LANES,
  less,
  maskBits,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../core/lanes/lanes';
import { threadScratch } from '../../core/pack/memory';
import { dotIn } from '../many-body/law';
import { addToRows, axisOf, rowAt, splatOf } from '../many-body/rows';
import { ChargeCall, TreeCell } from './call';
import { buildTree, TREE } from './tree';

/** An entry of the queue is the address of a cell, with a low bit for each lane that meets it. */
const LANE_BITS: usize = 15;
const LANE_FLAGS = memory.data<i32>([1, 2, 4, 8], 16);
const PART_OFFSETS = memory.data<u32>([0, 32, 64, 96, 128, 160, 192, 224], 16);

/** No pair is taken to have a smaller squared distance, which keeps any sane strength finite. */
const TOUCHING: f32 = 1e-20;

/** A mask of the lanes that an entry is for. */
@inline function lanesOf(entry: usize): Wide {
  if (IS_WIDE)
    return i32x4.gt_s(v128.and(i32x4.splat(<i32>entry), v128.load(LANE_FLAGS)), i32x4.splat(0));
  else return 1;
}

/**
 * Queues a cell's parts for some lanes, if any. It may write eight entries. Returns the new end.
 */
@inline function queueParts(queueEnd: usize, cell: TreeCell, dim: i32, lanes: i32): usize {
  const first = cell.parts + <usize>lanes;
  const bytes = (<usize>(4 * cell.partCount)) & -(<usize>(lanes != 0));
  if (IS_WIDE) {
    v128.store(queueEnd, i32x4.add(i32x4.splat(<i32>first), v128.load(PART_OFFSETS)));
    if (dim == 3)
      v128.store(queueEnd, i32x4.add(i32x4.splat(<i32>first), v128.load(PART_OFFSETS, 16)), 16);
  } else {
    for (let at: usize = 0; at < bytes; at += 4)
      store<usize>(queueEnd + at, first + load<usize>(PART_OFFSETS + at));
  }
  return queueEnd + bytes;
}

/**
 * For the nodes from `first` on in the tree's order, as many as there are lanes. If `isHopeful`, it
 * spares the root that only softening needs. It is then false, and adds nothing, if a pair needs
 * it.
 */
@inline function walk(call: ChargeCall, dim: i32, isHopeful: bool, first: i32): bool {
  const zero = splat<Wide>(0);
  const minSquared = splat<Wide>(call.minSquared);
  const minDistance = splat<Wide>(sqrt(call.minSquared));
  const maxSquared = splat<Wide>(call.maxSquared);
  const targets = rowAt(TREE.sorted, first);
  const x = axisOf(targets, 0);
  const y = axisOf(targets, 1);
  const z = axisOf(targets, 2);
  let forceX = zero;
  let forceY = zero;
  let forceZ = zero;
  let leastSquared = minSquared;
  let next = TREE.queue;
  let end = next + 4;
  store<usize>(next, TREE.waiting | LANE_BITS);
  do {
    const entry = load<usize>(next);
    const at = entry & ~LANE_BITS;
    const cell = changetype<TreeCell>(at);
    const dx = splatOf(at, 0) - x;
    const dy = splatOf(at, 1) - y;
    const dz = dim == 3 ? splatOf(at, 2) - z : zero;
    const squared = dotIn<Wide>(dim, dx, dy, dz, dx, dy, dz);
    const meets = lanesOf(entry);
    const isFar = less<Wide>(splat<Wide>(cell.farSquared), squared);
    end = queueParts(end, cell, dim, maskBits<Wide>(drop<Wide>(isFar, meets)));

    // The divisor is never 0, so a node's own leaf adds nothing.
    let divisor = maximum<Wide>(squared, splat<Wide>(TOUCHING));
    if (isHopeful) {
      // A set mask is a NaN, which `minimum` passes over.
      leastSquared = minimum<Wide>(leastSquared, either<Wide>(equal<Wide>(squared, zero), squared));
    } else {
      const isNear = less<Wide>(squared, minSquared);
      divisor = maximum<Wide>(divisor, keep<Wide>(isNear, squareRoot<Wide>(squared) * minDistance));
    }
    const takes = both<Wide>(both<Wide>(meets, isFar), less<Wide>(squared, maxSquared));
    const factor = keep<Wide>(takes, splatOf(at, 3) / divisor);
    forceX += dx * factor;
    forceY += dy * factor;
    if (dim == 3) forceZ += dz * factor;
    next += 4;
  } while (next < end);
  if (anyLane<Wide>(less<Wide>(leastSquared, minSquared))) return false;

  const count = min(TREE.count - first, LANES);
  memory.fill(threadScratch, 0, 64);
  addToRows(threadScratch, count, forceX, forceY, forceZ);
  for (let lane = 0; lane < count; lane++) {
    const force = rowAt(call.forces, <i32>load<f32>(rowAt(targets, lane), 12));
    v128.store(force, v128.load(force) + v128.load(rowAt(threadScratch, lane)));
  }
  return true;
}

function walkFrom(call: ChargeCall, first: i32): void {
  if (IS_WIDE && (call.dim == 3 ? walk(call, 3, true, first) : walk(call, 2, true, first))) return;
  if (call.dim == 3) walk(call, 3, false, first);
  else walk(call, 2, false, first);
}

/** Returns 0, with `forces` of no use, if the tree needs more cells than `cellRoom`. */
export function chargeForces(call: ChargeCall, count: i32): i32 {
  if (!buildTree(call, count)) return 0;
  if (TREE.waiting == TREE.queue) return 1;
  // Lanes past the last node repeat it.
  for (let index = TREE.count; index & 3; index++)
    v128.store(rowAt(TREE.sorted, index), v128.load(rowAt(TREE.sorted, index - 1)));
  for (let first = 0; first < TREE.count; first += LANES) walkFrom(call, first);
  return 1;
}
