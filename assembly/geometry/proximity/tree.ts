// A tree of boxes with four children a node. It is built afresh from the boxes' places along a
// Z-order curve, which is nearly as quick as refitting one, and leaves no state to be saved.
import { lanesAtMost } from '../../core/lanes/fours';
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { makeRow, Row, times, zeroRow } from '../../core/lanes/rows';

@unmanaged export class Box {
  low: Row;
  high: Row;
}

/** Each bound has one lane a child. A missing child has a box that meets nothing. */
@unmanaged export class TreeNode {
  lowX: v128;
  lowY: v128;
  lowZ: v128;
  highX: v128;
  highY: v128;
  highZ: v128;

  /** A node's address, which is even, or else 2·item + 1. */
  @inline childAt(lane: i32): usize {
    return load<usize>(changetype<usize>(this) + ((<usize>lane) << 2), CHILDREN);
  }

  @inline lowOf(lane: i32): Row {
    const at = changetype<usize>(this) + ((<usize>lane) << 2);
    return makeRow(load<f32>(at), load<f32>(at, 16), load<f32>(at, 32));
  }

  @inline highOf(lane: i32): Row {
    const at = changetype<usize>(this) + ((<usize>lane) << 2);
    return makeRow(load<f32>(at, 48), load<f32>(at, 64), load<f32>(at, 80));
  }

  @inline setChild(lane: i32, child: usize, low: Row, high: Row): void {
    const at = changetype<usize>(this) + ((<usize>lane) << 2);
    store<f32>(at, low.x);
    store<f32>(at, low.y, 16);
    store<f32>(at, low.z, 32);
    store<f32>(at, high.x, 48);
    store<f32>(at, high.y, 64);
    store<f32>(at, high.z, 80);
    store<usize>(at, child, CHILDREN);
  }
}

const CHILDREN: usize = 96;
const NODE_BYTES: usize = 112;

@inline export function isItem(child: usize): bool {
  return (child & 1) != 0;
}

@inline export function itemOf(child: usize): i32 {
  return <i32>(child >> 1);
}

/** An item, and its place on the curve. */
@unmanaged class Entry {
  key: u32;
  item: i32;
}

/** The head of a tree's memory. */
@unmanaged export class Tree {
  /** The box of the node that was built last. */
  low: Row;
  high: Row;
  boxes: usize;
  entries: usize;
  spareEntries: usize;
  nextNode: usize;

  @inline boxAt(item: i32): Box {
    return changetype<Box>(this.boxes + <usize>item * offsetof<Box>());
  }

  @inline entryAt(place: i32): Entry {
    return changetype<Entry>(this.entries + <usize>place * offsetof<Entry>());
  }
}

const HEAD_BYTES: usize = 64;
/** The curve has ten bits an axis, and is sorted in three passes of as many. */
const BITS = 10;
const CELLS = 1 << BITS;
const COUNTS = memory.data(4 * CELLS, 16);

export function treeBytes(count: i32): usize {
  const perItem = offsetof<Box>() + 2 * offsetof<Entry>() + NODE_BYTES;
  return HEAD_BYTES + <usize>(count + 1) * perItem;
}

/** Lays a tree out in `treeBytes(count)` bytes. Fill in its boxes, and then build it. */
export function openTree(bytes: usize, count: i32): Tree {
  const tree = changetype<Tree>(bytes);
  tree.boxes = bytes + HEAD_BYTES;
  tree.entries = tree.boxes + <usize>count * offsetof<Box>();
  tree.spareEntries = tree.entries + <usize>count * offsetof<Entry>();
  tree.nextNode = tree.spareEntries + <usize>count * offsetof<Entry>();
  return tree;
}

/** Puts two zeros after each of ten bits. */
@inline function spread(cell: f32): u32 {
  let bits = <u32>(<i32>cell);
  bits = (bits | (bits << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

function placeOnCurve(tree: Tree, count: i32): void {
  let low = tree.boxAt(0).low + tree.boxAt(0).high;
  let high = low;
  for (let item = 1; item < count; item++) {
    const twiceCentre = tree.boxAt(item).low + tree.boxAt(item).high;
    low = minimum<Row>(low, twiceCentre);
    high = maximum<Row>(high, twiceCentre);
  }
  const size = high - low;
  const scale = <f32>CELLS / maximum<f32>(size.x, maximum<f32>(size.y, size.z));
  const lastCell = f32x4.splat(<f32>(CELLS - 1));
  for (let item = 0; item < count; item++) {
    const twiceCentre = tree.boxAt(item).low + tree.boxAt(item).high;
    const cell = clamp<Row>(times(twiceCentre - low, scale), zeroRow(), lastCell);
    const entry = tree.entryAt(item);
    entry.key = spread(cell.x) | (spread(cell.y) << 1) | (spread(cell.z) << 2);
    entry.item = item;
  }
}

@inline function counterOf(entry: Entry, shift: i32): usize {
  return COUNTS + (((entry.key >> shift) & (CELLS - 1)) << 2);
}

/** One stable pass of a radix sort. */
function sortByDigit(tree: Tree, count: i32, shift: i32): void {
  for (let at = COUNTS; at < COUNTS + 4 * CELLS; at += 4) store<i32>(at, 0);
  for (let place = 0; place < count; place++) {
    const counter = counterOf(tree.entryAt(place), shift);
    store<usize>(counter, load<usize>(counter) + offsetof<Entry>());
  }
  const sorted = tree.spareEntries;
  for (let at = COUNTS, next = sorted; at < COUNTS + 4 * CELLS; at += 4) {
    const bytes = load<usize>(at);
    store<usize>(at, next);
    next += bytes;
  }
  for (let place = 0; place < count; place++) {
    const entry = tree.entryAt(place);
    const counter = counterOf(entry, shift);
    const copy = changetype<Entry>(load<usize>(counter));
    copy.key = entry.key;
    copy.item = entry.item;
    store<usize>(counter, changetype<usize>(copy) + offsetof<Entry>());
  }
  tree.spareEntries = tree.entries;
  tree.entries = sorted;
}

/** Where the highest bit that differs among the entries [begin, end) changes. */
function splitOf(tree: Tree, begin: i32, end: i32): i32 {
  const lastKey = tree.entryAt(end - 1).key;
  const differing = tree.entryAt(begin).key ^ lastKey;
  if (differing == 0) return (begin + end) >> 1;
  const bit = 31 - clz<u32>(differing);
  const firstAbove = (lastKey >> bit) << bit;
  for (end--; end - begin > 1;) {
    const middle = (begin + end) >> 1;
    if (tree.entryAt(middle).key < firstAbove) begin = middle;
    else end = middle;
  }
  return end;
}

/** Builds the node of the entries [begin, end), and leaves its box in the tree's head. */
function buildNode(tree: Tree, begin: i32, end: i32): TreeNode {
  const node = changetype<TreeNode>(tree.nextNode);
  tree.nextNode += NODE_BYTES;
  let second = min(begin + 1, end);
  let third = min(begin + 2, end);
  let fourth = min(begin + 3, end);
  if (end - begin > 4) {
    third = splitOf(tree, begin, end);
    second = splitOf(tree, begin, third);
    fourth = splitOf(tree, third, end);
  }
  const far = f32x4.splat(Infinity);
  let low = far;
  let high = -far;
  for (let lane = 0; lane < 4; lane++) {
    const stop = lane == 0 ? second : lane == 1 ? third : lane == 2 ? fourth : end;
    let child: usize = 1;
    let childLow = far;
    let childHigh = -far;
    if (stop - begin == 1) {
      const item = tree.entryAt(begin).item;
      child = <usize>(2 * item + 1);
      childLow = tree.boxAt(item).low;
      childHigh = tree.boxAt(item).high;
    } else if (stop > begin) {
      child = changetype<usize>(buildNode(tree, begin, stop));
      childLow = tree.low;
      childHigh = tree.high;
    }
    node.setChild(lane, child, childLow, childHigh);
    low = minimum<Row>(low, childLow);
    high = maximum<Row>(high, childHigh);
    begin = stop;
  }
  tree.low = low;
  tree.high = high;
  return node;
}

/** Returns the root. `count` is at least 1. One thread at a time may build. */
export function buildTree(tree: Tree, count: i32): TreeNode {
  placeOnCurve(tree, count);
  for (let shift = 0; shift < 3 * BITS; shift += BITS) sortByDigit(tree, count, shift);
  return buildNode(tree, 0, count);
}

/** One bit for each child of `node` whose box meets the given one. */
@inline export function childrenMeeting(node: TreeNode, low: Row, high: Row): i32 {
  const gapX = maximum<v128>(node.lowX - f32x4.splat(high.x), f32x4.splat(low.x) - node.highX);
  const gapY = maximum<v128>(node.lowY - f32x4.splat(high.y), f32x4.splat(low.y) - node.highY);
  const gapZ = maximum<v128>(node.lowZ - f32x4.splat(high.z), f32x4.splat(low.z) - node.highZ);
  return lanesAtMost(maximum<v128>(gapX, maximum<v128>(gapY, gapZ)), zeroRow());
}
