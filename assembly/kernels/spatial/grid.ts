// Sorts spheres into grid cells by counting, afresh each time, so that the result has no history.
// Each doubling of radius has a grid of its own, a level. A level's cells wrap round a table, so
// distance costs nothing.
import { clamp, maximum } from '../../core/lanes/lanes';
import { gatherFour } from '../../core/lanes/layout';
import { floatAt, indexAt, setIndex } from '../../core/lanes/lists';
import {
  clampRow,
  LOW_BITS,
  readAcross,
  readRow,
  Row,
  times,
  uniformRow,
  weighFloors,
} from '../../core/lanes/rows';
import { parallelFor } from '../../core/threads/team';

export const enum GridLimits {
  levels = 16,
  levelBytes = 64,
  /** In a smaller table, the cells round one cell could wrap onto each other. */
  leastCells = 256,
}

/** Farther out than this, an f32 cannot tell cells apart. */
const FARTHEST_CELL: f32 = 4e6;

@unmanaged export class Grid {
  /** The size of the box round the centres. */
  extent: Row;
  /** Its middle. Only rays need it. */
  center: Row;
  dim: i32;
  count: i32;
  /** A list of the `count` items to sort, or 0 for the first so many. */
  members: usize;
  /** Interleaved centres, and a radius each, in the caller's order. */
  position: usize;
  radius: usize;
  leastRadius: f32;
  mostRadius: f32;
  /** No sphere reaches farther than `radius * growth + skin`. */
  growth: f32;
  skin: f32;

  // Working memory, which the caller sets aside.
  levels: usize;
  /** Each item's cell, in the caller's order. */
  cells: usize;
  /** The items in order of cell. */
  order: usize;
  /**
   * Five columns in sorted order: x, y, z and reach, which the caller fills in after the sort, and
   * the address of the sphere's entry in `cellStarts`.
   */
  spheres: usize;
  /** Bytes in one of those columns. */
  column: usize;
  cellStarts: usize;
  /** For each cell, the first `Link` to a sphere that has moved into it since the sort, or 0. */
  cellVisitors: usize;
  /** When a search last met each sphere. */
  stamps: usize;

  stamp: i32;
  levelCount: i32;
}

@unmanaged export class Level {
  /** From a cell to the next in the table, along each axis. */
  strideX: i32;
  strideY: i32;
  strideZ: i32;
  mask: i32;
  firstCell: i32;
  /** Its spheres, in sorted order. */
  begin: i32;
  end: i32;
  mostRadius: f32;
  mostReach: f32;
  inverseCellSize: f32;
}

@inline export function levelAt(grid: Grid, index: i32): Level {
  return changetype<Level>(grid.levels + <usize>index * GridLimits.levelBytes);
}

@inline export function memberOf(grid: Grid, entry: i32): i32 {
  return grid.members == 0 ? entry : indexAt(grid.members, entry);
}

/** For an item by its index in the caller's order. */
export function levelOf(grid: Grid, item: i32): Level {
  const radius = floatAt(grid.radius, item);
  let level = 0;
  let limit = grid.leastRadius * 2;
  while (level < GridLimits.levels - 1 && radius >= limit) {
    level++;
    limit *= 2;
  }
  return levelAt(grid, level);
}

@inline export function centerAt(grid: Grid, index: i32): Row {
  return readAcross(grid.spheres + ((<usize>index) << 2), grid.column);
}

@inline export function reachAt(grid: Grid, index: i32): f32 {
  return floatAt(grid.spheres + 3 * grid.column, index);
}

/** A point, in cells. */
@inline export function inCells(level: Level, point: Row): Row {
  const scaled = times(point, level.inverseCellSize);
  return clampRow(scaled, uniformRow(-FARTHEST_CELL, 3), uniformRow(FARTHEST_CELL, 3));
}

/** The place of a point's cell in its level's table. */
@inline export function cellOf(level: Level, point: Row): i32 {
  return weighFloors(inCells(level, point), changetype<usize>(level)) & level.mask;
}

function shapeLevel(grid: Grid, level: Level, count: i32): void {
  level.mostReach = level.mostRadius * grid.growth + grid.skin;
  level.inverseCellSize = <f32>0.499 / level.mostReach;
  const extent = times(grid.extent, level.inverseCellSize);
  const line = floor<f32>(extent.x + 3);
  const layer = line * floor<f32>(extent.y + 3);
  const total = grid.dim == 3 ? layer * (extent.z + 3) : layer;
  let cells: i32 = GridLimits.leastCells;
  while (cells < 2 * count && <f32>cells < total) cells <<= 1;
  // Lines of cells in their natural order keep neighbours close in memory. Where those would pile
  // up, irrational strides spread them.
  const isNatural = total <= <f32>cells;
  level.strideX = 1;
  level.strideY = <i32>(isNatural ? line : <f32>0.618034 * <f32>cells);
  level.strideZ = <i32>(isNatural ? layer : <f32>0.414214 * <f32>cells);
  level.mask = cells - 1;
}

/** Returns how many cells the levels have in all. */
function shapeLevels(grid: Grid): i32 {
  memory.fill(grid.levels, 0, GridLimits.levelBytes * GridLimits.levels);
  if (grid.mostRadius < 2 * grid.leastRadius) {
    levelAt(grid, 0).end = grid.count;
    levelAt(grid, 0).mostRadius = grid.mostRadius;
  } else {
    for (let entry = 0; entry < grid.count; entry++) {
      const item = memberOf(grid, entry);
      const level = levelOf(grid, item);
      level.end++;
      level.mostRadius = maximum(level.mostRadius, floatAt(grid.radius, item));
    }
  }
  let cells = 0;
  let index = 0;
  for (let begin = 0; begin < grid.count; index++) {
    const level = levelAt(grid, index);
    const members = level.end;
    level.begin = begin;
    begin += members;
    level.end = begin;
    // Empty cells on both sides let a search run off the table's ends.
    level.firstCell = cells + 4;
    shapeLevel(grid, level, members);
    cells += level.mask + 9;
  }
  grid.levelCount = index;
  return cells;
}

/** Of four points, the parts of `cellOf` that come from one axis. */
@inline function cellsAlong(level: Level, places: v128, stride: i32): v128 {
  const farthest = f32x4.splat(FARTHEST_CELL);
  const cells = clamp<v128>(times(places, level.inverseCellSize), -farthest, farthest);
  return i32x4.mul(f32x4.floor(cells) + f32x4.splat(LOW_BITS), i32x4.splat(stride));
}

/** The same as `findCells`, for a grid of one level with no list. Returns where it stopped. */
@inline function findCellsByFours(grid: Grid, entry: i32, end: i32): i32 {
  const level = levelAt(grid, 0);
  const dim = grid.dim;
  const stride = <usize>(4 * dim);
  for (; entry + 4 <= end; entry += 4) {
    const center = grid.position + stride * <usize>entry;
    let cells = i32x4.splat(0);
    for (let axis = 0; axis < dim; axis++) {
      const at = center + <usize>(4 * axis);
      const places = gatherFour(at, at + stride, at + 2 * stride, at + 3 * stride);
      cells = i32x4.add(cells, cellsAlong(level, places, indexAt(changetype<usize>(level), axis)));
    }
    cells = i32x4.add(v128.and(cells, i32x4.splat(level.mask)), i32x4.splat(level.firstCell));
    v128.store(grid.cells + <usize>(4 * entry), cells);
  }
  return entry;
}

function findCells(context: usize, begin: i32, end: i32): void {
  const grid = changetype<Grid>(context);
  const dim = grid.dim;
  const cells = grid.cells;
  let level = levelAt(grid, 0);
  const positions = grid.position;
  if (IS_WIDE && grid.levelCount == 1 && grid.members == 0)
    begin = findCellsByFours(grid, begin, end);
  for (let entry = begin; entry < end; entry++) {
    const item = memberOf(grid, entry);
    const center = readRow(positions + <usize>(4 * dim * item), dim);
    if (grid.levelCount > 1) level = levelOf(grid, item);
    setIndex(cells, item, level.firstCell + cellOf(level, center));
  }
}

/** Fewer than `leastShared` items stay on one thread. */
export function sortByCell(grid: Grid, leastShared: i32): void {
  const cellCount = shapeLevels(grid);
  const starts = grid.cellStarts;
  const cells = grid.cells;
  const order = grid.order;
  const count = grid.count;
  const entries = grid.spheres + 4 * grid.column;
  grid.stamp = 0;
  memory.fill(starts, 0, (<usize>(cellCount + 1)) << 2);
  memory.fill(grid.cellVisitors, 0, (<usize>cellCount) << 2);
  parallelFor(findCells, changetype<usize>(grid), count, 256, leastShared);
  for (let entry = 0; entry < count; entry++) {
    const cell = indexAt(cells, memberOf(grid, entry));
    setIndex(starts, cell, indexAt(starts, cell) + 1);
  }
  let total = 0;
  for (let cell = 0; cell <= cellCount; cell++) {
    total += indexAt(starts, cell);
    setIndex(starts, cell, total);
  }
  for (let entry = count - 1; entry >= 0; entry--) {
    const item = memberOf(grid, entry);
    const cell = indexAt(cells, item);
    const place = indexAt(starts, cell) - 1;
    setIndex(starts, cell, place);
    setIndex(order, place, item);
    setIndex(entries, place, <i32>starts + 4 * cell);
  }
}
