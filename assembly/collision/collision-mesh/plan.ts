// The first half of a build: it orders the triangles and decides where each node cuts its range.
// A range is cut through the middle of its centres' longest side. That takes a fraction of the time
// of the surface-area heuristic.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { greatestAxis, quadOf, whereLess } from '../../core/lanes/quads';
import { cross, inner, makeRow, norm, readRow, Row, times, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';

/** What src/collision/collision-mesh/ hands over, and gets back. */
@unmanaged export class MeshPlan {
  dim: i32;
  position: usize;
  /** `dim` vertices an element, or 0 if the vertices come in order. */
  indices: usize;
  elementCount: i32;
  /** A row an element: its centre, and its index in w. */
  items: usize;

  /** Three cuts a node, parents first. There are at most `elementCount` + 1 nodes. */
  cuts: usize;

  /** Elements that have an area. */
  count: i32;
  nodeCount: i32;
  leafCount: i32;
  grain: f32;
  isClosed: bool;
}

export const ITEM: usize = sizeof<Row>();
export const LEAF_SIZE = 4;
/** Ranges up to this size are cut by rank, which fills their leaves. */
const SMALL = 32;
/** From this depth on, every range is halved, so no mesh can make the tree deep. */
const DEEP = 20;
/** A triangle is a sliver if it is lower than this share of its length. */
const SLIVER: f32 = 1e-3;
/** A sliver that is lower than this share of its coordinates has a normal made of rounding. */
const FLAT: f32 = 1e-6;
/** A closed surface's areas cancel as vectors, to within this share of their sum. */
const LEAK: f64 = 1e-4;

@inline export function vertexOf(plan: MeshPlan, element: i32, corner: i32): Row {
  const dim = plan.dim;
  const entry = dim * element + min(corner, dim - 1);
  const vertex = plan.indices != 0 ? indexAt(plan.indices, entry) : entry;
  return readRow(plan.position + <usize>(4 * dim * vertex), dim);
}

/** Its length is twice a triangle's area, or a segment's length. It points out of the solid. */
@inline export function areaVector(a: Row, b: Row, c: Row, dim: i32): Row {
  return cross(b - a, dim == 3 ? c - a : makeRow(0, 0, 1));
}

/** Lists the elements that have an area, and finds whether they enclose a solid. */
function listItems(plan: MeshPlan): void {
  const origin = plan.elementCount > 0 ? vertexOf(plan, 0, 0) : zeroRow();
  let item = plan.items;
  let sumX: f64 = 0;
  let sumY: f64 = 0;
  let sumZ: f64 = 0;
  let areas: f64 = 0;
  let volume: f64 = 0;
  let lengths: f64 = 0;
  for (let element = 0; element < plan.elementCount; element++) {
    const a = vertexOf(plan, element, 0);
    const b = vertexOf(plan, element, 1);
    const c = vertexOf(plan, element, 2);
    const low = minimum<Row>(minimum<Row>(a, b), c);
    const high = maximum<Row>(maximum<Row>(a, b), c);
    const vector = areaVector(a, b, c, plan.dim);
    const area = norm(vector);
    const length = greatestAxis(high - low);
    const magnitude = greatestAxis(maximum<Row>(absolute<Row>(low), absolute<Row>(high)));
    const leastHeight = plan.dim == 3 ? minimum<f32>(SLIVER * length, FLAT * magnitude) : <f32>0;
    if (!(area > leastHeight * length)) continue;
    v128.store(item, times(low, 0.5) + times(high, 0.5));
    store<f32>(item, <f32>element, 12);
    item += ITEM;
    sumX += vector.x;
    sumY += vector.y;
    sumZ += vector.z;
    areas += area;
    volume += inner(a - origin, vector);
    lengths += length;
  }
  plan.count = <i32>((item - plan.items) / ITEM);
  plan.grain = plan.count > 0 ? <f32>(lengths / plan.count) : Infinity;
  const isSealed = sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ) <= LEAK * areas;
  // A sheet with faces on both sides is sealed too, and holds nothing.
  plan.isClosed = isSealed && volume > LEAK * areas * plan.grain;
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
function cut(plan: MeshPlan, first: i32, count: i32, depth: i32): i32 {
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
  const leaves = (count + LEAF_SIZE - 1) / LEAF_SIZE;
  const half = first + LEAF_SIZE * (leaves >> 1);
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

/** Where one of a node's four parts ends. `end` is that of the last. */
@inline export function endOfPart(cuts: usize, part: i32, end: i32): i32 {
  return part < 3 ? indexAt(cuts, part) : end;
}

/** Cuts the largest part again and again, until there are four or all are leaves. */
function planNode(plan: MeshPlan, begin: i32, end: i32, depth: i32): void {
  const cuts = plan.cuts + 12 * plan.nodeCount++;
  for (let part = 0; part < 3; part++) store<i32>(cuts + 4 * part, end);
  for (let parts = 1; parts < 4; parts++) {
    let largest = 0;
    let first = begin;
    let most = 0;
    for (let part = 0, from = begin; part < parts; from = indexAt(cuts, part++)) {
      if (indexAt(cuts, part) - from <= most) continue;
      largest = part;
      first = from;
      most = indexAt(cuts, part) - from;
    }
    if (most <= LEAF_SIZE) break;
    for (let part = 2; part > largest; part--) store<i32>(cuts + 4 * part, indexAt(cuts, part - 1));
    store<i32>(cuts + 4 * largest, cut(plan, first, most, depth));
  }
  for (let part = 0, from = begin; part < 4; part++) {
    const to = endOfPart(cuts, part, end);
    if (to - from > LEAF_SIZE) planNode(plan, from, to, depth + 1);
    else if (to > from) plan.leafCount++;
    from = to;
  }
}

export function planMesh(plan: MeshPlan): void {
  listItems(plan);
  planNode(plan, 0, plan.count, 0);
}
