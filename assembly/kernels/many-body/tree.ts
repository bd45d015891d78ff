// Sorts the bodies into a binary tree. A cell is cut through the middle of the longest side of the
// box round its own bodies, so empty space costs nothing, however far an outlier is.
import { maximum, minimum } from '../../core/lanes/lanes';
import { setIndex } from '../../core/lanes/lists';
import { greatestAxis, whereLess } from '../../core/lanes/quads';
import { norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { Cell, CELL_BYTES, cellAt, PROBLEM } from './call';
import { partition, rowAt } from './rows';

/** A cell of so few bodies is not cut. */
const LEAF = 22;
/** Nor is the root, with so few: the exact sum is faster. */
const MOST_UNCUT = 192;
/** Nor is one this deep, which takes sizes over most of the range of f32. */
export const MOST_DEPTH = 120;

/** The bodies go back and forth between their own list and this, once for each cut. */
let spareBodies: usize = 0;
let leafSize = 0;
let nextCell: usize = 0;
let cellsEnd: usize = 0;

/** (y, z, x, w). */
@inline export function nextAxes(row: Row): Row {
  return v128.shuffle<f32>(row, row, 1, 2, 0, 3);
}

@inline function withW(row: Row, w: f32): Row {
  return f32x4.replace_lane(row, 3, w);
}

/** As if the strengths were random, but for what the moments show of a pattern in them. */
function weigh(cell: Cell): void {
  const dipole = cell.dipole;
  const inverse: f32 = cell.center.w > 0 ? <f32>1 / cell.center.w : 0;
  const first = square(times(dipole, inverse));
  const second =
    square(times(times(cell.squares, inverse), inverse)) +
    square(times(times(cell.products, inverse), inverse));
  cell.weight = sqrt<f32>(cell.sumOfSquares + dipole.w * dipole.w + first + second);
}

function finishLeaf(cell: Cell, center: Row, from: usize): void {
  const bodies = PROBLEM.bodies;
  const items = PROBLEM.items;
  const strengths = PROBLEM.strength.x;
  const strengthStride = PROBLEM.strength.stride;
  const scale = PROBLEM.strengthScale;
  let dipole = zeroRow();
  let squares = zeroRow();
  let products = zeroRow();
  let farthest = zeroRow();
  let sumOfSquares: f32 = 0;
  for (let index = cell.begin, end = cell.end; index < end; index++) {
    const body = load<v128>(rowAt(from, index));
    const item = <i32>body.w;
    const strength = load<f32>(strengths + <usize>item * strengthStride) * scale;
    store<v128>(rowAt(bodies, index), withW(body, strength));
    setIndex(items, index, item);
    const offset = withW(body - center, 1);
    const moment = times(offset, strength);
    dipole += moment;
    squares += moment * offset;
    products += moment * nextAxes(offset);
    sumOfSquares += strength * strength;
    const squared = offset * offset;
    farthest = maximum(farthest, squared + nextAxes(squared) + nextAxes(nextAxes(squared)));
  }
  cell.center = withW(center, sqrt<f32>(farthest.x));
  cell.width = -1;
  cell.dipole = dipole;
  cell.squares = squares;
  cell.products = products;
  cell.sumOfSquares = sumOfSquares;
  cell.halves = 0;
  weigh(cell);
}

/** Adds a half's moments, moved to its parent's centre. Returns how far it reaches from that. */
@inline function addHalf(cell: Cell, center: Row, half: Cell): f32 {
  const shift = withW(half.center - center, 0);
  const own = half.dipole;
  const moved = own + times(shift, own.w);
  cell.sumOfSquares += half.sumOfSquares;
  cell.dipole += moved;
  cell.squares += half.squares + (own + moved) * shift;
  cell.products += half.products + moved * nextAxes(shift) + shift * nextAxes(own);
  return norm(shift) + half.center.w;
}

/** For a cell that has its `begin` and `end`. False if there is no room for its cells. */
function build(cell: Cell, depth: i32): bool {
  const bodies = depth & 1 ? spareBodies : PROBLEM.bodies;
  const others = depth & 1 ? PROBLEM.bodies : spareBodies;
  const last = rowAt(bodies, cell.end - 1);
  let least = load<v128>(last);
  let most = least;
  for (let at = rowAt(bodies, cell.begin); at < last; at += 32) {
    least = minimum(least, minimum(load<v128>(at), load<v128>(at, 16)));
    most = maximum(most, maximum(load<v128>(at), load<v128>(at, 16)));
  }
  const center = times(least + most, 0.5);
  const sides = most - least;
  const longest = greatestAxis(sides);
  const isSmall = cell.end - cell.begin <= leafSize;
  if (isSmall || longest == 0 || depth == MOST_DEPTH) {
    finishLeaf(cell, center, bodies);
    PROBLEM.depth = max(PROBLEM.depth, depth);
    return true;
  }
  if (nextCell + 2 * CELL_BYTES > cellsEnd) return false;
  const first = cellAt(nextCell);
  const second = cellAt(nextCell + CELL_BYTES);
  cell.halves = nextCell;
  nextCell += 2 * CELL_BYTES;

  // The middle of two neighbouring floats may round down to the lower, which would cut nothing off.
  cell.center = whereLess(least, center, center, most);
  const axis = longest == sides.x ? 0 : longest == sides.y ? 1 : 2;
  const cut = load<f32>(changetype<usize>(cell) + 4 * axis);
  const middle = partition(bodies, others, cell.begin, cell.end, axis, cut);
  assert(cell.begin < middle && middle < cell.end);
  first.begin = cell.begin;
  first.end = middle;
  second.begin = middle;
  second.end = cell.end;
  if (!build(first, depth + 1) || !build(second, depth + 1)) return false;

  cell.sumOfSquares = 0;
  cell.dipole = cell.squares = cell.products = zeroRow();
  const reach = maximum(addHalf(cell, center, first), addHalf(cell, center, second));
  cell.width = minimum(reach, norm(maximum(most - center, center - least)));
  cell.center = withW(center, cell.width);
  weigh(cell);
  return true;
}

/** There must be a body. `spare` has room for them all. */
export function buildTree(spare: usize, cells: usize, cellRoom: i32): bool {
  spareBodies = spare;
  leafSize = PROBLEM.count <= MOST_UNCUT ? MOST_UNCUT : LEAF;
  nextCell = cells + CELL_BYTES;
  cellsEnd = cells + <usize>cellRoom * CELL_BYTES;
  const root = cellAt(cells);
  root.begin = 0;
  root.end = PROBLEM.count;
  PROBLEM.root = root;
  PROBLEM.depth = 0;
  return build(root, 0);
}
