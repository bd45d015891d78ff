// A tree with one item in each leaf, for items that move and keep their neighbours, such as the
// faces of a surface. It is built once, and after that only its boxes are fitted.
import { indexAt, setIndex } from '../../core/lanes/lists';
import { bitsAtMost, Quad, quadOf } from '../../core/lanes/quads';
import { Row } from '../../core/lanes/rows';
import { fitTree, itemOfLeaf, planTree, TreePlan, writeTree } from '../trees/build';
import {
  childIn,
  childrenInBox,
  NODE_BYTES,
  nodeAt,
  setBox,
  setChild,
  slotOf,
  squaredGaps,
  squaredLimit,
  TreeNode,
} from '../trees/node';

/** The head of a tree's memory. */
@unmanaged export class ItemTree extends TreePlan {
  root: TreeNode;
  /** For each item, the address of its lane of a node. */
  slots: usize;
}

const HEAD_BYTES: usize = 32;

/** A node has two children or more, so there are no more nodes than items. */
export function itemTreeBytes(count: i32): usize {
  return HEAD_BYTES + <usize>(count + 1) * (NODE_BYTES + 2 * sizeof<Row>() + 4);
}

/** Lays a tree out in `itemTreeBytes(count)` bytes. Call `setItem` for each, and then build it. */
export function openItemTree(tree: ItemTree, count: i32): void {
  const room = <usize>(count + 1);
  tree.count = count;
  tree.leafSize = 1;
  tree.root = changetype<TreeNode>(changetype<usize>(tree) + HEAD_BYTES);
  tree.items = changetype<usize>(tree.root) + room * NODE_BYTES;
  tree.links = tree.items + room * sizeof<Row>();
  tree.slots = tree.links + room * sizeof<Row>();
}

/** Its boxes are empty until `setItemBox` and `fitItemTree` have filled them. */
export function buildItemTree(tree: ItemTree): void {
  planTree(tree);
  writeTree(tree, tree.root);
  for (let lane = 0; lane < 4 * tree.nodeCount; lane++) {
    const slot = slotOf(nodeAt(tree.root, lane >> 2), lane & 3);
    if (childIn(slot) >= 0) continue;
    const item = itemOfLeaf(tree, childIn(slot), 0);
    setChild(slot, ~item);
    setIndex(tree.slots, item, <i32>slot);
  }
}

@inline export function setItemBox(tree: ItemTree, item: i32, low: Row, high: Row): void {
  setBox(<usize>indexAt(tree.slots, item), low, high);
}

/** No search finds it until it has a box again. */
@inline export function hideItem(tree: ItemTree, item: i32): void {
  setItemBox(tree, item, f32x4.splat(Infinity), f32x4.splat(-Infinity));
}

@inline export function fitItemTree(tree: ItemTree): void {
  fitTree(tree.root, tree.nodeCount);
}

@inline function childrenInBall(node: TreeNode, center: Row, squaredRadius: Quad): i32 {
  const gaps = squaredGaps(node, quadOf(center.x), quadOf(center.y), quadOf(center.z));
  return bitsAtMost(gaps, squaredRadius);
}

/** The rows are a box's corners or, with `isBall`, a centre and a squared radius in each lane. */
@inline function listWithin(
  tree: ItemTree,
  isBall: bool,
  first: Row,
  second: Row,
  list: usize,
): i32 {
  const waiting = list + 4 * <usize>(tree.count + 1);
  let count = 0;
  setIndex(waiting, 0, <i32>changetype<usize>(tree.root));
  for (let next = 0, end = 1; next < end; next++) {
    const node = changetype<TreeNode>(<usize>indexAt(waiting, next));
    let lanes = isBall ? childrenInBall(node, first, second) : childrenInBox(node, first, second);
    for (; lanes != 0; lanes &= lanes - 1) {
      // It is written to both lists and kept in one, since a branch could not be predicted.
      const child = childIn(slotOf(node, ctz(lanes)));
      setIndex(list, count, ~child);
      setIndex(waiting, end, child);
      count += <i32>(child < 0);
      end += <i32>(child > 0);
    }
  }
  return count;
}

/**
 * Lists the items whose boxes meet a finite box, and counts them. `list` needs room for twice as
 * many as the tree has, and two more: the nodes that are yet to be opened wait in its second half.
 */
export function listItems(tree: ItemTree, low: Row, high: Row, list: usize): i32 {
  return listWithin(tree, false, low, high, list);
}

/** The same for a ball. Beside a surface, it meets a small part of what its box would. */
export function listItemsAround(tree: ItemTree, center: Row, radius: f32, list: usize): i32 {
  return listWithin(tree, true, center, quadOf(squaredLimit(radius)), list);
}
