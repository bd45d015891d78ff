// Sorts a grid's spheres by level and cell, by counting.
import { both, equal, lessOrEqual, maskBits } from '../../core/lanes/lanes';
import { gatherFour, xOfRows, yOfRows, zOfRows } from '../../core/lanes/layout';
import { appendLanes, floatAt, indexAt, setFloat, setIndex } from '../../core/lanes/lists';
import { inner, readRow, rowOf, setRow, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { BLOCK, threadScratch } from '../../core/pack/memory';
import { parallelFor } from '../../core/threads/team';
import {
  cellHolding,
  cellsAlong,
  Entry,
  entryAt,
  Level,
  levelAt,
  MARGIN_CELLS,
  SphereGrid,
} from './cells';
import { chooseLevels } from './levels';

const LEAST_SHARED = 16384;
/** After the last sphere come so many in no cell, where a search ahead stops. */
const CELLS_PAST_END = 8;

/** Until the spheres are gathered, the column of x holds each one's cell, in the caller's order. */
@inline function unsortedCells(grid: SphereGrid): usize {
  return grid.x;
}

/** Spheres that are dropped go after every level, in the last one's margin. */
@inline function cellOfDropped(grid: SphereGrid): i32 {
  const last = levelAt(grid, grid.levelCount - 1);
  return last.firstCell + last.cellCount + MARGIN_CELLS - 1;
}

/** One sphere at a time, of any size. */
function findAnyCell(grid: SphereGrid, item: i32): i32 {
  const center = readRow(grid.position + <usize>(4 * grid.dim * item), grid.dim);
  const radius = load<f32>(grid.radius + <usize>item * grid.radiusStride);
  if (inner(center, zeroRow()) == 0 && radius >= 0) {
    for (let index = 0; index < grid.levelCount; index++) {
      const level = levelAt(grid, index);
      if (radius <= level.mostRadius) return cellHolding(level, center);
    }
  }
  return cellOfDropped(grid);
}

function largestLevel(grid: SphereGrid): Level {
  let largest = levelAt(grid, 0);
  for (let index = 1; index < grid.levelCount; index++) {
    if (levelAt(grid, index).end > largest.end) largest = levelAt(grid, index);
  }
  return largest;
}

/** Four at a time, as if all were of the level that most are of; then the rest are put right. */
@inline function findFourCells(grid: SphereGrid, dim: i32, begin: i32, end: i32): void {
  const level = largestLevel(grid);
  const cells = unsortedCells(grid);
  const position = grid.position;
  const radius = grid.radius;
  const radiusStride = grid.radiusStride;
  const scaleX = f32x4.splat(level.scale.x);
  const scale = f32x4.splat(level.scale.y);
  const strideY = i32x4.splat(level.strideY);
  const strideZ = i32x4.splat(level.strideZ);
  const origin = i32x4.splat(level.origin);
  const mask = i32x4.splat(level.mask);
  const firstCell = i32x4.splat(level.firstCell);
  const leastRadius = f32x4.splat(level.leastRadius);
  const mostRadius = f32x4.splat(level.mostRadius);
  const others = threadScratch;
  let othersEnd = others;
  for (let item = begin; item < end; item += 4) {
    const at = position + <usize>(4 * dim * item);
    const a = rowOf(at, 0);
    const b = rowOf(at, 16);
    const c = dim == 3 ? rowOf(at, 32) : b;
    const x = dim == 3 ? xOfRows(a, b, c) : v128.shuffle<f32>(a, b, 0, 2, 4, 6);
    const y = dim == 3 ? yOfRows(a, b, c) : v128.shuffle<f32>(a, b, 1, 3, 5, 7);
    let place = i32x4.add(cellsAlong(x * scaleX), i32x4.mul(cellsAlong(y * scale), strideY));
    let sum = x + y;
    if (dim == 3) {
      const z = zOfRows(a, b, c);
      place = i32x4.add(place, i32x4.mul(cellsAlong(z * scale), strideZ));
      sum += z;
    }
    setRow(cells, 4 * item, i32x4.add(firstCell, v128.and(i32x4.add(place, origin), mask)));
    const radii = rowOf(radius, <usize>item * radiusStride);
    const isOfLevel = both(lessOrEqual(leastRadius, radii), lessOrEqual(radii, mostRadius));
    const isFinite = equal(sum - sum, zeroRow());
    const misfits = maskBits(both(isOfLevel, isFinite)) ^ 15;
    if (misfits != 0) othersEnd = appendLanes<v128>(othersEnd, item, misfits);
  }
  for (let at = others; at < othersEnd; at += 4)
    setIndex(cells, load<i32>(at), findAnyCell(grid, load<i32>(at)));
}

function findCells(context: usize, begin: i32, end: i32): void {
  const grid = changetype<SphereGrid>(context);
  if (IS_WIDE)
    while (begin + 4 <= end) {
      const blockEnd = begin + (min(end - begin, BLOCK) & ~3);
      if (grid.dim == 2) findFourCells(grid, 2, begin, blockEnd);
      else findFourCells(grid, 3, begin, blockEnd);
      begin = blockEnd;
    }
  for (let item = begin; item < end; item++)
    setIndex(unsortedCells(grid), item, findAnyCell(grid, item));
}

/** Replaces each of `count` numbers by the sum up to it. It may do up to three more. */
function accumulate(numbers: usize, count: i32): void {
  const end = numbers + ((<usize>count) << 2);
  if (IS_WIDE) {
    const zero = i32x4.splat(0);
    let total: v128 = zero;
    for (let at = numbers; at < end; at += 16) {
      let sums = v128.load(at);
      sums = i32x4.add(sums, i64x2.shl(sums, 32));
      sums = i32x4.add(sums, v128.shuffle<i32>(zero, sums, 0, 0, 5, 5));
      v128.store(at, i32x4.add(sums, total));
      total = i32x4.add(total, v128.shuffle<i32>(sums, sums, 3, 3, 3, 3));
    }
  } else {
    let total = 0;
    for (let at = numbers; at < end; at += 4) {
      total += load<i32>(at);
      store<i32>(at, total);
    }
  }
}

function placeEntries(grid: SphereGrid, cellCount: i32): void {
  const cells = unsortedCells(grid);
  const starts = grid.cellStarts;
  const entries = grid.entries;
  const count = grid.count;
  // Each cell is counted two places on and filled from one place on, which leaves its start in its
  // own place.
  memory.fill(starts, 0, (<usize>(cellCount + 2)) << 2);
  for (let item = 0; item < count; item++) {
    const counter = starts + ((<usize>indexAt(cells, item)) << 2);
    store<i32>(counter, load<i32>(counter, 8) + 1, 8);
  }
  accumulate(starts, cellCount + 2);
  for (let item = 0; item < count; item++) {
    const cell = indexAt(cells, item);
    const counter = starts + ((<usize>cell) << 2);
    const place = load<i32>(counter, 4);
    store<i32>(counter, place + 1, 4);
    const entry = entryAt(entries, place);
    entry.item = item;
    entry.cell = cell;
  }
}

@inline function gatherSpheresIn(grid: SphereGrid, dim: i32, begin: i32, end: i32): void {
  const entries = grid.entries;
  const position = grid.position;
  const radius = grid.radius;
  const radiusStride = grid.radiusStride;
  const cells = grid.cells;
  const x = grid.x;
  const y = grid.y;
  const z = grid.z;
  const radii = grid.radii;
  let index = begin;
  if (IS_WIDE) {
    for (; index + 4 <= end; index += 4) {
      const entry = entries + <usize>index * offsetof<Entry>();
      const first = load<usize>(entry) << 2;
      const second = load<usize>(entry, offsetof<Entry>()) << 2;
      const third = load<usize>(entry, 2 * offsetof<Entry>()) << 2;
      const fourth = load<usize>(entry, 3 * offsetof<Entry>()) << 2;
      const a: v128 = loadCenter(position + first * dim, dim);
      const b = loadCenter(position + second * dim, dim);
      const c = loadCenter(position + third * dim, dim);
      const d = loadCenter(position + fourth * dim, dim);
      setRow(cells, 4 * index, v128.shuffle<i32>(rowOf(entry, 0), rowOf(entry, 16), 1, 3, 5, 7));
      setRow(x, 4 * index, transposed(a, b, c, d, 0));
      setRow(y, 4 * index, transposed(a, b, c, d, 1));
      if (dim == 3) setRow(z, 4 * index, transposed(a, b, c, d, 2));
      const four =
        radiusStride == 0
          ? rowOf(radius, 0)
          : gatherFour(radius + first, radius + second, radius + third, radius + fourth);
      setRow(radii, 4 * index, four);
    }
  }
  for (; index < end; index++) {
    const item = entryAt(entries, index).item;
    setIndex(cells, index, entryAt(entries, index).cell);
    setFloat(x, index, floatAt(position, dim * item));
    setFloat(y, index, floatAt(position, dim * item + 1));
    if (dim == 3) setFloat(z, index, floatAt(position, dim * item + 2));
    setFloat(radii, index, load<f32>(radius + <usize>item * radiusStride));
  }
}

/** In one load. The lanes after the centre's hold anything. */
@inline function loadCenter(address: usize, dim: i32): v128 {
  return dim == 3 ? v128.load(address) : v128.load64_zero(address);
}

function gatherSpheres(context: usize, begin: i32, end: i32): void {
  const grid = changetype<SphereGrid>(context);
  if (grid.dim == 2) gatherSpheresIn(grid, 2, begin, end);
  else gatherSpheresIn(grid, 3, begin, end);
}

/** It uses the start of each thread's scratch. Spheres of one cell keep the caller's order. */
export function sortSpheres(grid: SphereGrid): void {
  grid.sortedCount = 0;
  grid.levelCount = 0;
  if (grid.count == 0) return;
  const cellCount = chooseLevels(grid);
  if (grid.levelCount == 0) return;
  parallelFor(findCells, changetype<usize>(grid), grid.count, BLOCK, 2 * LEAST_SHARED);
  placeEntries(grid, cellCount);
  for (let index = 0; index < grid.levelCount; index++) {
    const level = levelAt(grid, index);
    level.begin = indexAt(grid.cellStarts, level.firstCell);
    level.end = indexAt(grid.cellStarts, level.firstCell + level.cellCount);
    grid.sortedCount = level.end;
  }
  for (let past = 0; past < CELLS_PAST_END; past++)
    setIndex(grid.cells, grid.sortedCount + past, i32.MAX_VALUE);
  parallelFor(gatherSpheres, changetype<usize>(grid), grid.sortedCount, BLOCK, LEAST_SHARED);
}
