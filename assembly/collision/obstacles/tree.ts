// A tree over the obstacles' bounds, so that the cost of a query follows those that are near.
// It is kept from one step to the next and refitted. No answer depends on its shape.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { Quad } from '../../core/lanes/quads';
import { inner, norm, readAcross, Row, times } from '../../core/lanes/rows';
import { Address } from '../../core/pack/memory';
import {
  childIn,
  childrenInBox,
  clearNode,
  highOfNode,
  lowOfNode,
  setBox,
  setChild,
  slotOf,
  TO_HIGH,
  TreeNode,
} from '../../geometry/trees/node';
import { everyAxis } from './bounds';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { roundingAt } from './surface';
import { Obstacle, obstacleAt, TABLE, TableLayout } from './table';

@unmanaged class Branch extends TreeNode {
  /** Its lane in its parent; 0 for the root. */
  slot: usize;
}

const BRANCH_BYTES: usize = 128;
/** While the tree is built: the obstacles' indices, and then their centres along one axis. */
const ORDER: usize = <usize>Address.obstacles + TableLayout.tree;
const KEYS: usize = 4 * TableLayout.capacity;
const BRANCHES: usize = ORDER + 2 * KEYS;
/** A tree that refitting has made this many times as costly is built again. */
const MOST_DECAY: f32 = 1.5;

@inline function branchAt(place: i32): Branch {
  return changetype<Branch>(BRANCHES + <usize>place * BRANCH_BYTES);
}

@inline export function rootOfTree(): TreeNode {
  return branchAt(0);
}

@inline function keyAt(place: i32): f32 {
  return load<f32>(ORDER + 4 * place, KEYS);
}

@inline function swapWords(first: usize, second: usize): void {
  const word = load<i32>(first);
  store<i32>(first, load<i32>(second));
  store<i32>(second, word);
}

/** Keys the obstacles of a range by their places along the axis that they spread most along. */
function keyByWidestAxis(begin: i32, end: i32): void {
  let low = everyAxis(Infinity);
  let high = everyAxis(-Infinity);
  for (let place = begin; place < end; place++) {
    const position = obstacleAt(indexAt(ORDER, place)).position;
    low = minimum<Row>(low, position);
    high = maximum<Row>(high, position);
  }
  const spread = high - low;
  const axis = spread.x >= spread.y && spread.x >= spread.z ? 0 : spread.y >= spread.z ? 1 : 2;
  for (let place = begin; place < end; place++) {
    const record = changetype<usize>(obstacleAt(indexAt(ORDER, place)));
    store<f32>(
      ORDER + 4 * place,
      load<f32>(record + 4 * axis, offsetof<Obstacle>('position')),
      KEYS,
    );
  }
}

/** Splits a range in two halves by Hoare's selection, and returns where the second begins. */
function halve(begin: i32, end: i32): i32 {
  const middle = (begin + end + 1) >> 1;
  if (end - begin > 2) keyByWidestAxis(begin, end);
  else return middle;
  for (let last = end - 1; begin < last;) {
    const pivot = keyAt(middle);
    let left = begin;
    let right = last;
    while (left <= right) {
      while (keyAt(left) < pivot) left++;
      while (pivot < keyAt(right)) right--;
      if (left > right) break;
      swapWords(ORDER + 4 * left, ORDER + 4 * right);
      swapWords(ORDER + KEYS + 4 * left++, ORDER + KEYS + 4 * right--);
    }
    if (right < middle) begin = left;
    if (middle < left) last = right;
  }
  return middle;
}

function fillSlot(slot: usize, begin: i32, end: i32): void {
  if (end - begin == 1) setChild(slot, ~indexAt(ORDER, begin));
  else if (end > begin) setChild(slot, <i32>changetype<usize>(addBranch(slot, begin, end)));
}

function addBranch(slot: usize, begin: i32, end: i32): Branch {
  const branch = branchAt(TABLE.treeNodes++);
  clearNode(branch);
  branch.slot = slot;
  const middle = halve(begin, end);
  const early = halve(begin, middle);
  const late = halve(middle, end);
  fillSlot(slotOf(branch, 0), begin, early);
  fillSlot(slotOf(branch, 1), early, middle);
  fillSlot(slotOf(branch, 2), middle, late);
  fillSlot(slotOf(branch, 3), late, end);
  return branch;
}

/** Fits every box, children first. Returns the summed size of the finite branches. */
function refit(): f32 {
  let cost: f32 = 0;
  for (let place = TABLE.treeNodes - 1; place >= 0; place--) {
    const branch = branchAt(place);
    for (let lane = 0; lane < 4; lane++) {
      const slot = slotOf(branch, lane);
      if (childIn(slot) >= 0) continue;
      const obstacle = obstacleAt(~childIn(slot));
      obstacle.slot = slot;
      setBox(slot, obstacle.low, obstacle.high);
    }
    if (place == 0) break;
    const low = lowOfNode(branch);
    const high = highOfNode(branch);
    setBox(branch.slot, low, high);
    const size = norm(high - low);
    if (size < Infinity) cost += size;
  }
  return cost;
}

export function updateTree(): void {
  const isBuilt = TABLE.treeNodes > 0 && TABLE.treeCount == TABLE.count;
  if (isBuilt && refit() <= MOST_DECAY * TABLE.treeCost) return;
  for (let index = 0; index < TABLE.count; index++) store<i32>(ORDER + 4 * index, index);
  TABLE.treeCount = TABLE.count;
  TABLE.treeNodes = 0;
  addBranch(0, 0, TABLE.count);
  TABLE.treeCost = refit();
}

/** Makes room for an obstacle whose bounds have changed within the step. */
export function growTree(obstacle: Obstacle): void {
  setBox(obstacle.slot, obstacle.low, obstacle.high);
  for (let slot = obstacle.slot; slot != 0; slot = changetype<Branch>(slot & ~15).slot) {
    const low = minimum<Row>(obstacle.low, readAcross(slot, sizeof<Quad>()));
    setBox(slot, low, maximum<Row>(obstacle.high, readAcross(slot + TO_HIGH, sizeof<Quad>())));
  }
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
