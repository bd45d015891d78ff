// Finds the overlapping pairs within each level of a grid. Each sphere looks along its own line of
// cells, and along the lines after it: one in 2D, four in 3D.
import { LANES, loadSplat, splat } from '../lanes/lanes';
import { appendLanes, floatAt, indexAt, storeIndexLanes } from '../lanes/lists';
import { entryAt, Level, levelAt, sortedCenter, SphereGrid, startOf } from './cells';
import { overlapBits } from './overlap';
import { addPair, batchEnd, PairSink, SECOND } from './sink';

/**
 * Pairs each sphere of [index, end) with those in a run of cells, from `offset` cells after its own
 * to `stopOffset`. In its own line it starts at the next sphere. Returns the sphere whose pairs
 * would fill the batch, or `end`: with a call in it, the loop would spill its registers.
 */
@inline function scanLine(
  grid: SphereGrid,
  sink: PairSink,
  dim: i32,
  isOneSize: bool,
  isOwnLine: bool,
  offset: i32,
  stopOffset: i32,
  index: i32,
  end: i32,
): i32 {
  const x = grid.x;
  const y = grid.y;
  const z = grid.z;
  const radii = grid.radii;
  const entries = grid.entries;
  const starts = grid.cellStarts + <usize>(4 * offset);
  const stops = grid.cellStarts + <usize>(4 * stopOffset);
  const diameter = splat<Wide>(floatAt(radii, 0) * 2);
  const listEnd = batchEnd();
  let next = sink.next;
  do {
    const own = (<usize>index) << 2;
    const ownX = loadSplat<Wide>(x + own);
    const ownY = loadSplat<Wide>(y + own);
    const ownZ = dim == 3 ? loadSplat<Wide>(z + own) : ownY;
    const ownRadius = isOneSize ? diameter : loadSplat<Wide>(radii + own);
    const cell = entryAt(entries, index).cell;
    const stop = indexAt(stops, cell);
    let other = isOwnLine ? index + 1 : indexAt(starts, cell);
    let list = next;
    // The first lanes are tested even if the run is empty, which no predictor could foresee.
    do {
      const touching = isOneSize ? diameter : ownRadius + load<Wide>(radii + <usize>(4 * other));
      const bits = overlapBits<Wide>(dim, x, y, z, other, ownX, ownY, ownZ, touching);
      storeIndexLanes(list, index);
      list = appendLanes<Wide>(list + SECOND, other, bits & lanesBefore(stop - other)) - SECOND;
      other += LANES;
    } while (other < stop && list < listEnd);
    if (list >= listEnd) break;
    next = list;
  } while (++index < end);
  sink.next = next;
  return index;
}

@inline function lanesBefore(count: i32): i32 {
  return IS_WIDE ? ~(-1 << min(count, LANES)) : <i32>(count > 0);
}

function scanOwnLine(grid: SphereGrid, sink: PairSink, stop: i32, index: i32, end: i32): i32 {
  const isOneSize = IS_WIDE && grid.radiusStride == 0;
  if (grid.dim == 2) {
    if (isOneSize) return scanLine(grid, sink, 2, true, true, 0, stop, index, end);
    return scanLine(grid, sink, 2, false, true, 0, stop, index, end);
  }
  if (isOneSize) return scanLine(grid, sink, 3, true, true, 0, stop, index, end);
  return scanLine(grid, sink, 3, false, true, 0, stop, index, end);
}

function scanOtherLine(
  grid: SphereGrid,
  sink: PairSink,
  offset: i32,
  stop: i32,
  index: i32,
  end: i32,
): i32 {
  const isOneSize = IS_WIDE && grid.radiusStride == 0;
  if (grid.dim == 2) {
    if (isOneSize) return scanLine(grid, sink, 2, true, false, offset, stop, index, end);
    return scanLine(grid, sink, 2, false, false, offset, stop, index, end);
  }
  if (isOneSize) return scanLine(grid, sink, 3, true, false, offset, stop, index, end);
  return scanLine(grid, sink, 3, false, false, offset, stop, index, end);
}

/** One pair at a time, so that the batch can be handed on when it is full. */
function pairWithRun(grid: SphereGrid, sink: PairSink, index: i32, begin: i32, end: i32): void {
  const own = sortedCenter(grid, index);
  for (let other = begin; other < end; other++) {
    const touching = floatAt(grid.radii, index) + floatAt(grid.radii, other);
    if (overlapBits<f32>(grid.dim, grid.x, grid.y, grid.z, other, own.x, own.y, own.z, touching))
      addPair(sink, index, other);
  }
}

/** `across` is the way through the table from a cell to the middle of its run. */
function pairAlongLine(
  grid: SphereGrid,
  sink: PairSink,
  level: Level,
  across: i32,
  begin: i32,
  end: i32,
): void {
  const offset = across - level.split;
  const stopOffset = across + level.split + 1;
  for (let index = begin; index < end; index++) {
    index =
      across == 0
        ? scanOwnLine(grid, sink, stopOffset, index, end)
        : scanOtherLine(grid, sink, offset, stopOffset, index, end);
    if (index == end) return;
    const cell = entryAt(grid.entries, index).cell;
    const first = across == 0 ? index + 1 : indexAt(grid.cellStarts, cell + offset);
    pairWithRun(grid, sink, index, first, indexAt(grid.cellStarts, cell + stopOffset));
  }
}

/** For spheres [begin, end) of one level. */
export function searchLevel(
  grid: SphereGrid,
  sink: PairSink,
  level: Level,
  begin: i32,
  end: i32,
): void {
  // Points never overlap, however many lie in one place.
  if (level.mostRadius < f32.MIN_NORMAL_VALUE) return;
  const lines = grid.dim == 2 ? 2 : 5;
  for (let line = 0; line < lines; line++) {
    const across = line < 2 ? line * level.strideY : level.strideZ + (line - 3) * level.strideY;
    if (!level.isFolded) {
      pairAlongLine(grid, sink, level, across, begin, end);
      continue;
    }
    // The run wraps round the table for the spheres after this cell, and in part for those in it
    // and in the one before.
    const folded = across & level.mask;
    const wrap = level.cellCount - folded;
    pairAlongLine(grid, sink, level, folded, begin, min(end, startOf(grid, level, wrap + 1)));
    pairAlongLine(grid, sink, level, -wrap, max(begin, startOf(grid, level, wrap - 1)), end);
  }
}

/** The pairs that the sorted spheres [begin, end) have with others of their own level. */
export function searchWithinLevels(grid: SphereGrid, sink: PairSink, begin: i32, end: i32): void {
  for (let index = 0; index < grid.levelCount; index++) {
    const level = levelAt(grid, index);
    searchLevel(grid, sink, level, max(begin, level.begin), min(end, level.end));
  }
}
