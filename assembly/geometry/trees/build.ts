// Builds a tree of four-way nodes over items that are given by their centres. `planTree` orders the
// items and counts the nodes, so that `writeTree` can be given memory of just the right size. The
// caller then sets the leaves' boxes, and `fitTree` the others.
//
// A range is cut through the middle of its centres' longest side. That takes a fraction of the time
// of the surface-area heuristic.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import { quadOf, whereLess } from '../../core/lanes/quads';
import { Row, times } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import {
  clearNode,
  highOfNode,
  lowOfNode,
  nodeAt,
  setBox,
  setChild,
  slotOf,
  TreeNode,
} from './node';

@unmanaged export class TreePlan {
  /** A row an item, from `setItem`. */
  items: usize;
  /** At most 2²⁴. */
  count: i32;
  /** The most items in a leaf, from 1 to 4. */
  leafSize: i32;
  /**
   * Four i32 a node, parents first: a child's place among the nodes, or a leaf, or 0. There are at
   * most `count` + 1 nodes.
   */
  links: usize;
  nodeCount: i32;
  leafCount: i32;
}

const ITEM: usize = sizeof<Row>();
/** Ranges up to this size are cut by rank, which fills their leaves. */
const SMALL = 32;
/** From this depth on, every range is halved, so no input can make the tree deep. */
const DEEP = 20;
/** Under that depth, each level quarters its range. */
export const MOST_TREE_DEPTH = DEEP + 12;

@inline export function setItem(plan: TreePlan, item: i32, center: Row): void {
  v128.store(plan.items + ITEM * item, f32x4.replace_lane(center, 3, <f32>item));
}

/** As `writeTree` leaves it, a leaf names a run of the ordered items. */
@inline function leafOfRun(begin: i32, end: i32): i32 {
  return ~(4 * begin + (end - begin - 1));
}

@inline export function sizeOfLeaf(leaf: i32): i32 {
  return (~leaf & 3) + 1;
}

@inline export function itemOfLeaf(plan: TreePlan, leaf: i32, place: i32): i32 {
  return <i32>load<f32>(plan.items + ITEM * ((~leaf >> 2) + place), 12);
}

/** Moves the items whose key is under `limit` to the front, and returns where the rest begin. */
function partition(begin: usize, end: usize, key: usize, limit: f32): usize {
  let next = begin;
  for (let item = begin; item < end; item += ITEM) {
    // It swaps every item, since a branch here would be mispredicted half of the time.
    const isBefore = load<f32>(item + key) < limit;
    const row = v128.load(item);
    v128.store(item, v128.load(next));
    v128.store(next, row);
    next += isBefore ? ITEM : 0;
  }
  return next;
}

/** Sorts a small range by counting, for each item, those that come before it. */
function sortByRank(begin: usize, count: i32, key: usize): void {
  const keys = threadScratch;
  const sorted = keys + 4 * (SMALL + 4);
  for (let item = 0; item < count; item++)
    store<f32>(keys + 4 * item, load<f32>(begin + ITEM * item + key));
  v128.store(keys + 4 * count, quadOf(Infinity));
  // One bit for each rank that is given out. Of items with one key, each takes the next free rank.
  let taken: u32 = 0;
  for (let item = 0; item < count; item++) {
    const own = quadOf(load<f32>(keys + 4 * item));
    let before = quadOf(0);
    for (let other = 0; other < count; other += 4)
      before += whereLess(v128.load(keys + 4 * other), own, quadOf(1), quadOf(0));
    const least = <u32>(before.x + before.y + before.z + before.w);
    const rank = least + ctz(~(taken >> least));
    taken |= 1 << rank;
    v128.store(sorted + ITEM * rank, v128.load(begin + ITEM * item));
  }
  for (let item = 0; item < count; item++)
    v128.store(begin + ITEM * item, v128.load(sorted + ITEM * item));
}

/** Cuts a range of more than a leaf in two, and returns where the second part begins. */
function cut(plan: TreePlan, first: i32, count: i32, depth: i32): i32 {
  const begin = plan.items + <usize>first * ITEM;
  const end = begin + <usize>count * ITEM;
  let low = v128.load(begin);
  let high = low;
  for (let item = begin + ITEM; item < end; item += ITEM) {
    low = minimum<Row>(low, v128.load(item));
    high = maximum<Row>(high, v128.load(item));
  }
  const size = high - low;
  const axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const leaves = (count + plan.leafSize - 1) / plan.leafSize;
  const half = first + plan.leafSize * (leaves >> 1);
  if (count <= SMALL) {
    sortByRank(begin, count, 4 * axis);
    return half;
  }
  const middle = times(low, 0.5) + times(high, 0.5);
  const rest = partition(
    begin,
    end,
    4 * axis,
    axis == 0 ? middle.x : axis == 1 ? middle.y : middle.z,
  );
  const isCut = rest > begin && rest < end && depth < DEEP;
  return isCut ? first + <i32>((rest - begin) / ITEM) : half;
}

/** Cuts the largest part again and again, until there are four or all are leaves. */
function planNode(plan: TreePlan, begin: i32, end: i32, depth: i32): i32 {
  assert(depth <= MOST_TREE_DEPTH, 'a tree is no deeper than the stacks that walk it');
  const place = plan.nodeCount++;
  // Until they are the links, these four say where each part ends.
  const ends = plan.links + 16 * place;
  for (let part = 0; part < 4; part++) setIndex(ends, part, end);
  for (let parts = 1; parts < 4; parts++) {
    let largest = 0;
    let first = begin;
    let most = 0;
    for (let part = 0, from = begin; part < parts; from = indexAt(ends, part++)) {
      if (indexAt(ends, part) - from <= most) continue;
      largest = part;
      first = from;
      most = indexAt(ends, part) - from;
    }
    if (most <= plan.leafSize) break;
    for (let part = 2; part > largest; part--) setIndex(ends, part, indexAt(ends, part - 1));
    setIndex(ends, largest, cut(plan, first, most, depth));
  }
  for (let part = 0, from = begin; part < 4; part++) {
    const to = indexAt(ends, part);
    let link = 0;
    if (to - from > plan.leafSize) link = planNode(plan, from, to, depth + 1);
    else if (to > from) link = leafOfRun(from, to);
    if (link < 0) plan.leafCount++;
    setIndex(ends, part, link);
    from = to;
  }
  return place;
}

/** It uses the start of the thread's scratch. */
export function planTree(plan: TreePlan): void {
  plan.nodeCount = plan.leafCount = 0;
  planNode(plan, 0, plan.count, 0);
}

/** Writes the nodes from `root` on, with empty boxes. */
export function writeTree(plan: TreePlan, root: TreeNode): void {
  root.slot = 0;
  for (let place = 0; place < plan.nodeCount; place++) {
    const node = nodeAt(root, place);
    clearNode(node);
    for (let lane = 0; lane < 4; lane++) {
      const link = indexAt(plan.links, 4 * place + lane);
      const slot = slotOf(node, lane);
      if (link > 0) nodeAt(root, link).slot = slot;
      setChild(slot, link > 0 ? <i32>changetype<usize>(nodeAt(root, link)) : link);
    }
  }
}

/** Fits the box of every node to those of its leaves. */
export function fitTree(root: TreeNode, nodeCount: i32): void {
  for (let place = nodeCount - 1; place > 0; place--) {
    const node = nodeAt(root, place);
    setBox(node.slot, lowOfNode(node), highOfNode(node));
  }
}
