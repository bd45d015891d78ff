// Which vertices, edges and triangles of a moving surface may come close to each other.
import { maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, indexAt } from '../../core/lanes/lists';
import { Row } from '../../core/lanes/rows';
import { buildTree, childrenMeeting, isItem, itemOf, openTree, treeBytes, TreeNode } from './tree';

/** The arguments of `findClosePairs`. An item is a vertex, an edge or a triangle. */
@unmanaged export class PairSearch {
  /** A row a vertex: where its straight path begins, and where it ends. They may be one array. */
  start: usize;
  end: usize;
  /** Each vertex reaches this far, so pairs within twice this are found. */
  margin: f32;
  /** A float a vertex that adds to its margin, or 0. */
  radii: usize;
  /**
   * The first items: `firstCorners` vertex indices each. With an address of 0, item i is vertex i.
   */
  first: usize;
  firstCorners: i32;
  firstCount: i32;
  /** The second items. With 0 `secondCorners`, the first are paired with each other, once. */
  second: usize;
  secondCorners: i32;
  secondCount: i32;
  /** `searchBytes` of working space, aligned to 16. */
  work: usize;
  /** Room for `capacity` pairs of i32: a first item and a second item. */
  pairs: usize;
  capacity: i32;
  /** The pairs found so far. */
  count: i32;
}

export function searchBytes(firstCount: i32, secondCount: i32): usize {
  return treeBytes(firstCount) + treeBytes(secondCount);
}

@inline function cornerOf(items: usize, corners: i32, item: i32, corner: i32): i32 {
  return items ? indexAt(items, item * corners + corner) : item;
}

function treeOf(
  search: PairSearch,
  bytes: usize,
  items: usize,
  corners: i32,
  count: i32,
): TreeNode {
  const tree = openTree(bytes, count);
  for (let item = 0; item < count; item++) {
    let low = f32x4.splat(Infinity);
    let high = -low;
    for (let corner = 0; corner < corners; corner++) {
      const vertex = cornerOf(items, corners, item, corner);
      const start = load<Row>(search.start + ((<usize>vertex) << 4));
      const end = load<Row>(search.end + ((<usize>vertex) << 4));
      const radius: f32 = search.radii ? floatAt(search.radii, vertex) : 0;
      const reach = f32x4.splat(search.margin + radius);
      low = minimum<Row>(low, minimum<Row>(start, end) - reach);
      high = maximum<Row>(high, maximum<Row>(start, end) + reach);
    }
    tree.boxAt(item).low = low;
    tree.boxAt(item).high = high;
  }
  return buildTree(tree, count);
}

/** An item with fewer than three corners has its last one again. */
@inline function hasCorner(items: usize, corners: i32, item: i32, vertex: i32): i32 {
  return (
    (<i32>(vertex == cornerOf(items, corners, item, 0))) |
    (<i32>(vertex == cornerOf(items, corners, item, corners >> 1))) |
    (<i32>(vertex == cornerOf(items, corners, item, corners - 1)))
  );
}

/** Without branches, which would be wrong half the time. */
@inline function shareVertex(search: PairSearch, first: i32, second: i32): bool {
  const isSelf = search.secondCorners == 0;
  const others = isSelf ? search.first : search.second;
  const otherCorners = isSelf ? search.firstCorners : search.secondCorners;
  let shared = 0;
  for (let corner = 0; corner < search.firstCorners; corner++) {
    const vertex = cornerOf(search.first, search.firstCorners, first, corner);
    shared |= hasCorner(others, otherCorners, second, vertex);
  }
  return shared != 0;
}

@inline function report(search: PairSearch, first: usize, second: usize): void {
  const count = search.count;
  if (count < search.capacity) {
    const pair = search.pairs + ((<usize>count) << 3);
    store<i32>(pair, itemOf(first));
    store<i32>(pair, itemOf(second), 4);
  }
  if (count < i32.MAX_VALUE)
    search.count = count + <i32>!shareVertex(search, itemOf(first), itemOf(second));
}

/** Pairs an item, whose box is given, with all under `node`. */
function pairItem(
  search: PairSearch,
  item: usize,
  isFirst: bool,
  low: Row,
  high: Row,
  node: TreeNode,
): void {
  for (let lanes = childrenMeeting(node, low, high); lanes; lanes &= lanes - 1) {
    const child = node.childAt(ctz(lanes));
    if (!isItem(child)) pairItem(search, item, isFirst, low, high, changetype<TreeNode>(child));
    else report(search, isFirst ? item : child, isFirst ? child : item);
  }
}

/** Pairs all under `first` with all under `second`, which may be the same node. */
function pairNodes(search: PairSearch, first: TreeNode, second: TreeNode): void {
  for (let lane = 0; lane < 4; lane++) {
    const own = first.childAt(lane);
    const low = first.lowOf(lane);
    const high = first.highOf(lane);
    let lanes = childrenMeeting(second, low, high);
    // Within a node, a child meets those after it, and itself if it holds several items.
    if (first == second) lanes &= isItem(own) ? 14 << lane : 15 << lane;
    for (; lanes; lanes &= lanes - 1) {
      const otherLane = ctz(lanes);
      const other = second.childAt(otherLane);
      if (isItem(own)) {
        if (isItem(other)) report(search, own, other);
        else pairItem(search, own, true, low, high, changetype<TreeNode>(other));
      } else if (isItem(other)) {
        const otherLow = second.lowOf(otherLane);
        const otherHigh = second.highOf(otherLane);
        pairItem(search, other, false, otherLow, otherHigh, changetype<TreeNode>(own));
      } else {
        pairNodes(search, changetype<TreeNode>(own), changetype<TreeNode>(other));
      }
    }
  }
}

/**
 * Lists the pairs of items that share no vertex and whose swept boxes meet, in an order that
 * depends only on the arguments. Returns how many there are, even if they did not all fit. It runs
 * on the calling thread, and not within a task.
 */
export function findClosePairs(search: PairSearch): i32 {
  const isSelf = search.secondCorners == 0;
  search.count = 0;
  if (search.firstCount == 0 || (!isSelf && search.secondCount == 0)) return 0;
  const first = treeOf(search, search.work, search.first, search.firstCorners, search.firstCount);
  const rest = search.work + treeBytes(search.firstCount);
  const second = isSelf
    ? first
    : treeOf(search, rest, search.second, search.secondCorners, search.secondCount);
  pairNodes(search, first, second);
  return search.count;
}
