// A tree over the obstacles' bounds, so that the cost of a query follows those that are near.
// It is kept from one step to the next and refitted. No answer depends on its shape.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { inner, norm, Row, times } from '../../core/lanes/rows';
import { Address } from '../../core/pack/memory';
import {
  fitTree,
  itemOfLeaf,
  planTree,
  setItem,
  TreePlan,
  writeTree,
} from '../../geometry/trees/build';
import {
  childIn,
  childrenInBox,
  highIn,
  lowIn,
  NODE_BYTES,
  nodeAt,
  setBox,
  setChild,
  slotOf,
  TreeNode,
} from '../../geometry/trees/node';
import { everyAxis } from './bounds';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { roundingAt } from './surface';
import { Obstacle, obstacleAt, TABLE, TableLayout } from './table';

/** The tree's plan, a row for each obstacle, the nodes' links, and the nodes. */
const PLAN = changetype<TreePlan>(<usize>Address.obstacles + TableLayout.tree);
const ITEMS: usize = <usize>Address.obstacles + TableLayout.tree + NODE_BYTES;
const LINKS: usize = ITEMS + 16 * TableLayout.capacity;
const NODES: usize = LINKS + 16 * TableLayout.capacity;
/** A tree that refitting has made this many times as costly is built again. */
const MOST_DECAY: f32 = 1.5;

@inline export function rootOfTree(): TreeNode {
  return changetype<TreeNode>(NODES);
}

/** Each leaf is the complement of an obstacle's index. */
function build(): void {
  PLAN.items = ITEMS;
  PLAN.links = LINKS;
  PLAN.count = TABLE.count;
  PLAN.leafSize = 1;
  for (let index = 0; index < TABLE.count; index++)
    setItem(PLAN, index, obstacleAt(index).position);
  planTree(PLAN);
  writeTree(PLAN, rootOfTree());
  for (let lane = 0; lane < 4 * PLAN.nodeCount; lane++) {
    const slot = slotOf(nodeAt(rootOfTree(), lane >> 2), lane & 3);
    if (childIn(slot) >= 0) continue;
    const index = itemOfLeaf(PLAN, childIn(slot), 0);
    obstacleAt(index).slot = slot;
    setChild(slot, ~index);
  }
}

/** Fits every box. Returns the summed size of the finite ones of the nodes under the root. */
function refit(): f32 {
  for (let index = 0; index < TABLE.count; index++) {
    const obstacle = obstacleAt(index);
    setBox(obstacle.slot, obstacle.low, obstacle.high);
  }
  fitTree(rootOfTree(), PLAN.nodeCount);
  let cost: f32 = 0;
  for (let place = 1; place < PLAN.nodeCount; place++) {
    const slot = nodeAt(rootOfTree(), place).slot;
    const size = norm(highIn(slot) - lowIn(slot));
    if (size < Infinity) cost += size;
  }
  return cost;
}

export function updateTree(): void {
  const isBuilt = PLAN.nodeCount > 0 && PLAN.count == TABLE.count;
  if (isBuilt && refit() <= MOST_DECAY * TABLE.treeCost) return;
  build();
  TABLE.treeCost = refit();
}

/** Makes room for an obstacle whose bounds have changed within the step. */
export function growTree(obstacle: Obstacle): void {
  setBox(obstacle.slot, obstacle.low, obstacle.high);
  for (let slot = obstacle.slot; slot != 0; slot = changetype<TreeNode>(slot & ~15).slot)
    setBox(
      slot,
      minimum<Row>(obstacle.low, lowIn(slot)),
      maximum<Row>(obstacle.high, highIn(slot)),
    );
}

/** Whether a plane that does not turn stays clear of a box for the whole step. */
@inline function isClearOfPlane(plane: Obstacle, low: Row, high: Row): bool {
  const normal = times(plane.direction, plane.side);
  const middle = times(low + high, 0.5);
  const half = times(high - low, 0.5);
  const gap = inner(middle - plane.position, normal) - inner(half, absolute<Row>(normal));
  const retreat = maximum<f32>(0, -inner(plane.velocity, normal) * TABLE.dt);
  return gap - retreat > roundingAt(absolute<Row>(middle) + half, plane.position);
}

@inline function entryAt<Entry>(list: usize, place: i32): i32 {
  return <i32>load<Entry>(list + <usize>place * sizeof<Entry>());
}

@inline function setEntry<Entry>(list: usize, place: i32, index: i32): void {
  store<Entry>(list + <usize>place * sizeof<Entry>(), <Entry>index);
}

/** Shell's sort: most lists are of one or two, and a few are of thousands. */
function sortIndices<Entry>(list: usize, count: i32): void {
  for (let gap = count; gap > 1;) {
    gap = max(1, gap / 3);
    for (let next = gap; next < count; next++) {
      const index = entryAt<Entry>(list, next);
      let place = next;
      for (; place >= gap && entryAt<Entry>(list, place - gap) > index; place -= gap)
        setEntry<Entry>(list, place, entryAt<Entry>(list, place - gap));
      setEntry<Entry>(list, place, index);
    }
  }
}

/**
 * Lists, in ascending order, the obstacles that may meet a box during the step, and counts them.
 * The entries are i32, and the list needs room for every obstacle.
 */
@inline export function listObstacles(low: Row, high: Row, list: usize): i32 {
  return listAs<i32>(low, high, list);
}

/** The same for the obstacles that reach a point, into a list of this thread's. */
export function findNeighbours(point: Row, margin: f32): i32 {
  const list = scratchAt<usize>(Scratch.neighbours);
  return listAs<u16>(point - everyAxis(margin), point + everyAxis(margin), list);
}

@inline export function neighbourAt(place: i32): i32 {
  return entryAt<u16>(scratchAt<usize>(Scratch.neighbours), place);
}

function listAs<Entry>(low: Row, high: Row, list: usize): i32 {
  const bottom = scratchAt<usize>(Scratch.treeStack);
  let count = 0;
  store<TreeNode>(bottom, rootOfTree());
  for (let top = bottom + 4; top > bottom;) {
    const node = load<TreeNode>((top -= 4));
    for (let lanes = childrenInBox(node, low, high); lanes != 0; lanes &= lanes - 1) {
      const child = childIn(slotOf(node, ctz(lanes)));
      if (child > 0) {
        store<i32>(top, child);
        top += 4;
      } else if (child < 0 && mayMeet(obstacleAt(~child), low, high)) {
        setEntry<Entry>(list, count++, ~child);
      }
    }
  }
  if (count > 1) sortIndices<Entry>(list, count);
  return count;
}

@inline function mayMeet(obstacle: Obstacle, low: Row, high: Row): bool {
  // An infinite box meets even the empty one of an obstacle that is to be ignored.
  if (obstacle.low.x > obstacle.high.x) return false;
  const isSteadyPlane =
    obstacle.shape == Shape.plane && !obstacle.isTurning && obstacle.inverseMass == 0;
  return !(isSteadyPlane && isClearOfPlane(obstacle, low, high));
}
