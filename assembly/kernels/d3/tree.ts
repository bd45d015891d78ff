// The very tree that d3 builds: its root starts at whole numbers and is a power of two wide, and
// each cell is halved on every axis until its nodes coincide. A layout's look depends on that tree.
// In d3-force-3d a cell even loses 29% of its strength at each level, which makes a layout a third
// smaller than the true sum would, so `manyBodyForces` cannot stand in for it.
import { lanesLess } from '../../core/lanes/fours';
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, setFloat } from '../../core/lanes/lists';
import { quadOf, sameRows } from '../../core/lanes/quads';
import { over, Row, times, zeroRow } from '../../core/lanes/rows';
import { partingDirection } from '../../geometry/primitives/parting';
import { partition, rowAt } from '../many-body/rows';
import { CELL_BYTES, ChargeCall, TreeCell } from './call';

@unmanaged class Tree {
  call: ChargeCall;
  /** The nodes in the tree's order, a row each. Its w is the node's number. */
  sorted: usize;
  count: i32;
  strengths: usize;
  /** Where the next finished cell goes. */
  cellsEnd: usize;
  /** The last of a stack of cells that wait for their parent. It grows down towards the others. */
  waiting: usize;
  /** Room for a list of all the cells. */
  queue: usize;
  isFull: bool;
  /** What a cell's strength is multiplied by. */
  discount: f32;
}

export const TREE = changetype<Tree>(memory.data(offsetof<Tree>(), 64));

/** d3 takes two nodes at one point to be about this far apart. */
const JIGGLE: f32 = 5e-7;
/** Keeps the square of a distance within f32. */
const FARTHEST: f32 = 1e18;

@inline function otherList(list: usize): usize {
  return list == TREE.sorted ? TREE.call.rows : TREE.sorted;
}

/** As in d3, a cell with no strength in all does nothing, whatever it holds. */
@inline function pushCell(
  center: Row,
  strength: f32,
  farSquared: f32,
  parts: usize,
  partCount: i32,
): void {
  if (TREE.waiting - CELL_BYTES < TREE.cellsEnd) TREE.isFull = true;
  if (strength == 0 || TREE.isFull) return;
  TREE.waiting -= CELL_BYTES;
  const cell = changetype<TreeCell>(TREE.waiting);
  cell.center = f32x4.replace_lane(center, 3, strength);
  cell.farSquared = farSquared;
  cell.parts = parts;
  cell.partCount = partCount;
}

/** Replaces the waiting cells below `partsEnd` by their parent. */
@inline function joinParts(partsEnd: usize, width: f64): void {
  const partCount = <i32>((partsEnd - TREE.waiting) / CELL_BYTES);
  // A parent that is just like its only part would change nothing.
  if (partCount == 0 || (partCount == 1 && TREE.discount == 1)) return;
  const parts = TREE.cellsEnd;
  let to = parts;
  let sum = zeroRow();
  let weight: f32 = 0;
  for (let from = TREE.waiting; from < partsEnd; from += CELL_BYTES, to += CELL_BYTES) {
    const part = changetype<TreeCell>(from);
    const center = part.center;
    sum += f32x4.replace_lane(times(center, abs(center.w)), 3, center.w);
    weight += abs(center.w);
    const copy = changetype<TreeCell>(to);
    copy.center = center;
    copy.farSquared = part.farSquared;
    copy.parts = part.parts;
    copy.partCount = part.partCount;
  }
  TREE.cellsEnd = to;
  TREE.waiting = partsEnd;
  const farSquared = <f32>(width * width) / TREE.call.thetaSquared;
  pushCell(over(sum, weight), sum.w * TREE.discount, farSquared, parts, partCount);
}

/** Nodes at one point push each other in directions that depend on who they are. */
function partPile(begin: i32, end: i32, strength: f32): void {
  const distance = max(sqrt(TREE.call.minSquared), JIGGLE);
  for (let index = begin; index < end; index++) {
    const node = <i32>load<f32>(rowAt(TREE.sorted, index), 12);
    const others = strength - floatAt(TREE.strengths, node);
    const direction = partingDirection(node, end - begin, TREE.call.dim);
    if (TREE.call.maxSquared > 0)
      v128.store(rowAt(TREE.call.forces, node), times(direction, others / distance));
  }
}

@inline function addLeaf(list: usize, begin: i32, end: i32): void {
  let strength: f32 = 0;
  let index = begin;
  do {
    const node = v128.load(rowAt(list, index));
    v128.store(rowAt(TREE.sorted, index), node);
    strength += floatAt(TREE.strengths, <i32>node.w);
  } while (++index < end);
  if (end - begin > 1) partPile(begin, end, strength);
  pushCell(v128.load(rowAt(list, begin)), strength, -1, 0, 0);
}

@inline function coincide(list: usize, begin: i32, end: i32): bool {
  const first = v128.load(rowAt(list, begin));
  for (let index = begin + 1; index < end; index++)
    if (!sameRows(first, v128.load(rowAt(list, index)))) return false;
  return true;
}

/**
 * The least f32 that is not under `place`: a node is under the one just if it is under the other.
 */
@inline function roundedUp(place: f64): f32 {
  const near = <f32>place;
  if (<f64>near >= place) return near;
  return reinterpret<f32>(reinterpret<i32>(near) + (place > 0 ? 1 : -1));
}

/**
 * Pushes the cells of the nodes [begin, end) of `list`. They lie in a box from (x, y, z) on, which
 * is half of `width` on the axes before `axis`. With `axis` at 0 that is a whole cell.
 */
function addNodes(
  list: usize,
  begin: i32,
  end: i32,
  axis: i32,
  x: f64,
  y: f64,
  z: f64,
  width: f64,
): void {
  if (end - begin == 1 || (axis == 0 && coincide(list, begin, end))) {
    addLeaf(list, begin, end);
    return;
  }
  const partsEnd = TREE.waiting;
  const half = width / 2;
  const others = otherList(list);
  const cut = (axis == 0 ? x : axis == 1 ? y : z) + half;
  const middle = partition(list, others, begin, end, axis, roundedUp(cut));
  const nextAxis = axis + 1 == TREE.call.dim ? 0 : axis + 1;
  const nextWidth = nextAxis == 0 ? half : width;
  if (begin < middle) addNodes(others, begin, middle, nextAxis, x, y, z, nextWidth);
  if (middle < end)
    addNodes(
      others,
      middle,
      end,
      nextAxis,
      axis == 0 ? cut : x,
      axis == 1 ? cut : y,
      axis == 2 ? cut : z,
      nextWidth,
    );
  if (axis == 0) joinParts(partsEnd, width);
}

/**
 * Leaves the root waiting, if it has any strength. False if there is no room for the cells. A node
 * whose position is not a number is left out.
 */
export function buildTree(call: ChargeCall, count: i32): bool {
  const roomy = (count & ~3) + 16;
  TREE.call = call;
  TREE.sorted = call.workspace;
  TREE.strengths = rowAt(TREE.sorted, roomy);
  TREE.cellsEnd = TREE.strengths + 4 * roomy;
  TREE.waiting = TREE.queue = TREE.cellsEnd + <usize>call.cellRoom * CELL_BYTES;
  TREE.isFull = false;
  TREE.discount = sqrt(<f32>4 / <f32>(1 << call.dim));

  const rows = call.rows;
  const strengths = TREE.strengths;
  let least = quadOf(Infinity);
  let most = quadOf(-Infinity);
  let sound = 0;
  for (let node = 0; node < count; node++) {
    const row = v128.load(rowAt(rows, node));
    setFloat(strengths, node, abs(row.w) < Infinity ? row.w : 0);
    if ((lanesLess(absolute(row), quadOf(FARTHEST)) & 7) != 7) continue;
    least = minimum(least, row);
    most = maximum(most, row);
    v128.store(rowAt(rows, sound++), f32x4.replace_lane(row, 3, <f32>node));
  }
  TREE.count = sound;
  memory.fill(call.forces, 0, 16 * count);
  if (sound == 0) return true;

  const x = floor<f64>(least.x);
  const y = floor<f64>(least.y);
  const z = floor<f64>(least.z);
  const span = max(max(<f64>most.x - x, <f64>most.y - y), <f64>most.z - z);
  let width: f64 = 1;
  while (width <= span) width *= 2;
  addNodes(rows, 0, sound, 0, x, y, z, width);
  return !TREE.isFull;
}
