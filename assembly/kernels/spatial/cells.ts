// A grid of spheres, sorted afresh each time so that the result has no history.
// Spheres of like size form a level, which has cells of its own, as wide as its largest sphere. A
// line of cells runs along x and lies in one piece in the level's table, so its spheres lie in one
// piece too. Cells that are too many for the table are folded round it: distance costs nothing.
import { floatAt, indexAt } from '../../core/lanes/lists';
import { makeRow, Row } from '../../core/lanes/rows';

export const MOST_LEVELS = 32;
/** A level has at most this many cells for each sphere, or `LEAST_FOLDED` if that is more. */
export const CELLS_EACH = 4;
/** In a smaller table, the cells round one cell could fold onto each other. */
export const LEAST_FOLDED = 256;
/** Empty cells on both sides of a level's table, so that a search may run off its ends. */
export const MARGIN_CELLS = 8;
/** Past this, the square of a radius could overflow. */
export const LARGEST_RADIUS: f32 = 1e18;

@unmanaged export class SphereGrid {
  /** 2 or 3. */
  dim: i32;
  count: i32;
  /** Interleaved centres, in the caller's order. */
  position: usize;
  /** In the caller's order. With a stride of 0 there is one for all, repeated to fill a row. */
  radius: usize;
  radiusStride: usize;
  /** A search also lists pairs with a gap under about this share of their two radii. */
  margin: f32;

  // What the sort leaves. It drops a sphere with a centre or a radius that is no sound number.
  sortedCount: i32;
  levelCount: i32;
  levels: usize;
  /** For each cell, the first sphere in it or after it. */
  cellStarts: usize;
  /** An `Entry` for each sphere, in sorted order. */
  entries: usize;
  /** Columns in sorted order, each `column` bytes after the one before. */
  column: usize;
  cells: usize;
  x: usize;
  y: usize;
  radii: usize;
  z: usize;
}

@unmanaged export class Entry {
  /** The sphere's index in the caller's order. */
  item: i32;
  cell: i32;
}

@unmanaged export class Level {
  /** Cells in a unit of length, along each axis. */
  scale: Row;
  /** From a cell to the next in the table along y and z. Along x it is 1. */
  strideY: i32;
  strideZ: i32;
  /** Where the cell at the origin would be in the table. */
  origin: i32;
  /**
   * Places in the table wrap at `mask + 1`. Those from `cellCount` on are empty, and not stored.
   */
  mask: i32;
  cellCount: i32;
  firstCell: i32;
  /** Along x, each cell is split into this many, which spares a search some misses. */
  split: i32;
  /** Its spheres, in sorted order. */
  begin: i32;
  end: i32;
  /** Bounds on their radii. */
  leastRadius: f32;
  mostRadius: f32;
  isFolded: bool;
}

const LEVEL_BYTES: usize = 64;

@inline export function levelAt(grid: SphereGrid, index: i32): Level {
  return changetype<Level>(grid.levels + <usize>index * LEVEL_BYTES);
}

@inline export function entryAt(entries: usize, index: i32): Entry {
  return changetype<Entry>(entries + <usize>index * offsetof<Entry>());
}

@inline export function sortedCenter(grid: SphereGrid, index: i32): Row {
  const z: f32 = grid.dim == 3 ? floatAt(grid.z, index) : 0;
  return makeRow(floatAt(grid.x, index), floatAt(grid.y, index), z);
}

/** The first sphere at or after a place in a level's table. */
@inline export function startOf(grid: SphereGrid, level: Level, place: i32): i32 {
  return indexAt(grid.cellStarts, level.firstCell + min(place, level.cellCount));
}

/** 2²³. From here to twice this, floats are the integers. */
const WHOLE: f32 = 8388608;
const WHOLE_BITS = 0x4b000000;

/**
 * The number of the cell that holds a scaled coordinate: its floor. Where floats lie more than 1
 * apart it counts floats instead, so that it never overflows and far spheres do not share a cell.
 */
@inline export function cellAlong(scaled: f32): i32 {
  const whole = floor<f32>(scaled);
  return abs(whole) < WHOLE ? <i32>whole : farCellAlong(whole);
}

function farCellAlong(whole: f32): i32 {
  const size = reinterpret<i32>(abs(whole) + WHOLE) - WHOLE_BITS;
  return whole < 0 ? -size : size;
}

/** `cellAlong` for four coordinates, in the WASM back end. */
@inline export function cellsAlong(scaled: v128): v128 {
  const whole = f32x4.floor(scaled);
  const size = i32x4.sub(f32x4.abs(whole) + f32x4.splat(WHOLE), f32x4.splat(WHOLE));
  const sign = i32x4.shr_s(whole, 31);
  return i32x4.sub(v128.xor(size, sign), sign);
}

/** `cellAlong` for one axis of a row, which must be a constant. Engines share the work of all. */
@inline export function cellOfLane(scaled: Row, axis: i32): i32 {
  if (IS_WIDE) {
    const cells = cellsAlong(scaled);
    if (axis == 0) return i32x4.extract_lane(cells, 0);
    return axis == 1 ? i32x4.extract_lane(cells, 1) : i32x4.extract_lane(cells, 2);
  } else {
    return cellAlong(axis == 0 ? scaled.x : axis == 1 ? scaled.y : scaled.z);
  }
}

/** The place of a cell in its level's table. */
@inline export function placeOf(level: Level, x: i32, y: i32, z: i32): i32 {
  return (level.origin + x + y * level.strideY + z * level.strideZ) & level.mask;
}

/** The cell of a point, among those of all levels. */
@inline export function cellHolding(level: Level, point: Row): i32 {
  const scaled = point * level.scale;
  const place = placeOf(level, cellOfLane(scaled, 0), cellOfLane(scaled, 1), cellOfLane(scaled, 2));
  return level.firstCell + place;
}

/** Lanes may run a little past the end of a column. */
@inline export function columnBytes(count: i32): usize {
  return (((<usize>count) << 2) + 127) & ~63;
}

/**
 * Gives a grid its memory for `capacity` spheres from `address` on, and returns where that ends.
 */
export function layOutGrid(grid: SphereGrid, address: usize, capacity: i32): usize {
  const column = columnBytes(capacity);
  const levels = min(capacity, MOST_LEVELS);
  const foldedLevels = min(capacity / 16, MOST_LEVELS);
  const cells = CELLS_EACH * capacity + foldedLevels * LEAST_FOLDED + levels * 4 * MARGIN_CELLS;
  grid.levels = address;
  grid.cellStarts = grid.levels + <usize>levels * LEVEL_BYTES;
  grid.entries = grid.cellStarts + columnBytes(cells);
  grid.column = column;
  grid.cells = grid.entries + 2 * column;
  grid.x = grid.cells + column;
  grid.y = grid.x + column;
  grid.radii = grid.y + column;
  grid.z = grid.radii + column;
  return grid.dim == 3 ? grid.z + column : grid.z;
}
