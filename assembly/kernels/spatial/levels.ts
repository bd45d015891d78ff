// Chooses a grid's levels from its radii, and each level's cells from the box round the centres.
import { maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, indexAt, setIndex } from '../../core/lanes/lists';
import { makeRow, readRow, Row, rowOf } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import {
  cellAlong,
  CELLS_EACH,
  LARGEST_RADIUS,
  LEAST_FOLDED,
  Level,
  levelAt,
  MARGIN_CELLS,
  MOST_LEVELS,
  SphereGrid,
} from './cells';

/**
 * A sphere's crowding is (its level's largest radius / its own)^dim: about how many like it would
 * fit in a cell. These bound a level's mean. With more, cells would hold too many spheres; with
 * less, there would be more levels for each sphere to search.
 */
const MOST_CROWDING_2D: f32 = 10;
const MOST_CROWDING_3D: f32 = 20;
/** A level of so few spheres has one cell. */
const FEW = 16;
/** Radii are counted in bins, eight for each doubling, by their highest bits. */
const BIN_SHIFT = 20;
const BIN_COUNT = 1 << (31 - BIN_SHIFT);

@unmanaged class Box {
  least: Row;
  most: Row;
}

/** A NaN is left out. */
@inline function measureBox(box: Box, position: usize, count: i32, dim: i32): void {
  let least = f32x4.splat(Infinity);
  let most = f32x4.splat(-Infinity);
  let at = position;
  const end = position + <usize>(4 * dim * count);
  if (IS_WIDE) {
    // Four at a time, or each would wait for the one before. A row holds two centres in 2D.
    const step: usize = dim == 2 ? 16 : 12;
    for (; at + 4 * step <= end; at += 4 * step) {
      const a = rowOf(at, 0);
      const b = rowOf(at, step);
      const c = rowOf(at, 2 * step);
      const d = rowOf(at, 3 * step);
      const above = f32x4.splat(Infinity);
      const below = f32x4.splat(-Infinity);
      least = minimum(least, minimum(minimum(minimum(minimum(above, a), b), c), d));
      most = maximum(most, maximum(maximum(maximum(maximum(below, a), b), c), d));
    }
    if (dim == 2) {
      least = minimum(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
      most = maximum(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
    }
  }
  for (; at < end; at += 4 * dim) {
    least = minimum(least, readRow(at, dim));
    most = maximum(most, readRow(at, dim));
  }
  box.least = makeRow(least.x, least.y, dim == 3 ? least.z : 0);
  box.most = makeRow(most.x, most.y, dim == 3 ? most.z : 0);
}

function addLevel(grid: SphereGrid, leastRadius: f32): Level {
  const level = levelAt(grid, grid.levelCount++);
  level.begin = 0;
  level.end = 0;
  level.leastRadius = leastRadius;
  return level;
}

@inline function toPowerOfDim<T>(ratio: T, dim: i32): T {
  return dim == 2 ? ratio * ratio : ratio * ratio * ratio;
}

/** `crowding` is the sum for `count` spheres. */
@inline function isRoomy(crowding: f32, count: i32, dim: i32): bool {
  return crowding <= <f32>count * (dim == 2 ? MOST_CROWDING_2D : MOST_CROWDING_3D);
}

/** Makes one level of all the spheres, if their radii are sound and alike. */
function tryOneLevel(grid: SphereGrid): bool {
  const dim = grid.dim;
  const count = grid.radiusStride == 0 ? 4 : grid.count;
  const radius = grid.radius;
  const first = floatAt(radius, 0);
  const firsts = f32x4.splat(first);
  let lows = firsts;
  let highs = firsts;
  // As if the first were the largest, until that is known.
  let crowdings = f32x4.splat(0);
  let item = 0;
  for (; item + 4 <= count; item += 4) {
    const radii = rowOf(radius, 4 * item);
    lows = minimum(lows, radii);
    highs = maximum(highs, radii);
    crowdings += toPowerOfDim(firsts / radii, dim);
  }
  let least = minimum(minimum(lows.x, lows.y), minimum(lows.z, lows.w));
  let most = maximum(maximum(highs.x, highs.y), maximum(highs.z, highs.w));
  let crowding = crowdings.x + crowdings.y + crowdings.z + crowdings.w;
  for (; item < count; item++) {
    least = minimum(least, floatAt(radius, item));
    most = maximum(most, floatAt(radius, item));
    crowding += toPowerOfDim(first / floatAt(radius, item), dim);
  }
  const isAlike = least == most || isRoomy(crowding * toPowerOfDim(most / first, dim), count, dim);
  if (!(isAlike && least >= 0 && most <= LARGEST_RADIUS)) return false;
  const level = addLevel(grid, 0);
  level.mostRadius = most;
  level.end = grid.count;
  return true;
}

@inline function leastInBin(bin: i32): f32 {
  return reinterpret<f32>(bin << BIN_SHIFT);
}

@inline function binOf(radiusBits: i32): i32 {
  return (radiusBits >> BIN_SHIFT) & (BIN_COUNT - 1);
}

/** Goes up through the sizes, and starts a new level where the last would get too crowded. */
function groupBySize(grid: SphereGrid, counts: usize): void {
  const radius = grid.radius;
  memory.fill(counts, 0, 4 * BIN_COUNT);
  for (let item = 0, count = grid.count; item < count; item++) {
    const bin = binOf(indexAt(radius, item));
    setIndex(counts, bin, indexAt(counts, bin) + 1);
  }
  let level = levelAt(grid, 0);
  let crowding: f32 = 0;
  let lastMost: f32 = 1;
  for (let bin = 0, last = binOf(reinterpret<i32>(LARGEST_RADIUS)); bin <= last; bin++) {
    const members = indexAt(counts, bin);
    if (members == 0) continue;
    const most = leastInBin(bin + 1);
    crowding = crowding * toPowerOfDim(most / lastMost, grid.dim) + <f32>members;
    lastMost = most;
    const fits = grid.levelCount > 0 && isRoomy(crowding, level.end + members, grid.dim);
    if (!fits && grid.levelCount < MOST_LEVELS) {
      level = addLevel(grid, leastInBin(bin));
      crowding = <f32>members;
    }
    level.end += members;
    level.mostRadius = reinterpret<f32>(((bin + 1) << BIN_SHIFT) - 1);
  }
}

/** Lays the box's cells out line by line, if they number `mostCells` at most. */
function tryUnfolded(level: Level, box: Box, dim: i32, split: i32, mostCells: i32): bool {
  const scale = level.scale * makeRow(<f32>split, 1, 1);
  const low = box.least * scale;
  const high = box.most * scale;
  // Empty cells after each line, each layer and the whole keep a search from wrapping.
  const width = <f64>(cellAlong(high.x) - cellAlong(low.x) + 1 + split);
  const height = <f64>(cellAlong(high.y) - cellAlong(low.y) + 2);
  const depth = <f64>(cellAlong(high.z) - cellAlong(low.z) + 2);
  const cells = dim == 3 ? width * (height * depth + 1) : width * height;
  if (!(cells <= <f64>mostCells)) return false;
  level.scale = scale;
  level.split = split;
  level.strideY = <i32>width;
  level.strideZ = <i32>(width * height);
  level.origin = -(
    cellAlong(low.x) +
    cellAlong(low.y) * level.strideY +
    cellAlong(low.z) * level.strideZ
  );
  level.cellCount = <i32>cells;
  level.mask = -1 >>> clz(level.cellCount);
  level.isFolded = false;
  return true;
}

/** Irrational strides spread any shape evenly over the table. */
function fold(level: Level, count: i32): void {
  let cells = LEAST_FOLDED;
  while (cells < 2 * count) cells <<= 1;
  level.split = 1;
  level.strideY = (<i32>(0.618034 * <f64>cells)) | 1;
  level.strideZ = (<i32>(0.414214 * <f64>cells)) | 1;
  level.origin = 0;
  level.cellCount = cells;
  level.mask = cells - 1;
  level.isFolded = true;
}

function shapeLevel(level: Level, box: Box, dim: i32, margin: f32): void {
  const count = level.end;
  if (count <= FEW) {
    // With a scale of 0, every point lies at the origin.
    const point = changetype<Box>(changetype<usize>(box) + offsetof<Box>());
    level.scale = point.least = point.most = makeRow(0, 0, 0);
    tryUnfolded(level, point, dim, 1, LEAST_FOLDED);
    return;
  }
  // A little wider than a sphere, for rounding.
  const scale = <f32>0.499 / maximum(level.mostRadius * (<f32>1 + margin), <f32>1 / LARGEST_RADIUS);
  level.scale = makeRow(scale, scale, scale);
  if (tryUnfolded(level, box, dim, 4, 2 * count)) return;
  if (tryUnfolded(level, box, dim, 2, 3 * count)) return;
  if (!tryUnfolded(level, box, dim, 1, CELLS_EACH * count)) fold(level, count);
}

/**
 * Returns how many cells there are in all. It leaves in each level's `end` how many spheres it has
 * at most. There must be a sphere.
 */
export function chooseLevels(grid: SphereGrid): i32 {
  grid.levelCount = 0;
  if (!tryOneLevel(grid) && grid.radiusStride != 0) groupBySize(grid, threadScratch);
  const box = changetype<Box>(threadScratch);
  if (grid.dim == 2) measureBox(box, grid.position, grid.count, 2);
  else measureBox(box, grid.position, grid.count, 3);
  // An axis with no number on it.
  box.least = minimum(box.least, box.most);
  let cells = 0;
  for (let index = 0; index < grid.levelCount; index++) {
    const level = levelAt(grid, index);
    shapeLevel(level, box, grid.dim, grid.margin);
    level.firstCell = cells + MARGIN_CELLS;
    cells += level.cellCount + 2 * MARGIN_CELLS;
  }
  return cells;
}
