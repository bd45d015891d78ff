// The innermost loop of the search: each sphere of a strip against a run of cells in one line.
import { less, loadSplat } from '../../core/lanes/lanes';
import { appendLanes, floatAt, indexAt } from '../../core/lanes/lists';
import { SphereGrid } from './cells';
import { firstLanes, radiiAt, squaredDistances, sumOfCounts } from './columns';
import { fullAt, makeRoom, PairSink, SECOND, SPARE_PAIRS } from './sink';

/** The most spheres in one scan. Each may add four pairs without a look at the room. */
export const MOST_STRIP = SPARE_PAIRS / 4;

/** A run of cells, as the way through the table from a sphere's own cell. */
@unmanaged export class Run {
  first: i32;
  stop: i32;
  /** Where a scan that filled the batch is to go on, or −1. */
  resumeAt: i32;
}

/**
 * Four candidates at a time. It is one flat loop, with a copy for each case, since a loop within a
 * loop took half as many instructions again. It stops when the batch is full, since a call would
 * cost it its registers, and returns the sphere that it has reached.
 */
@inline function scanWide(
  grid: SphereGrid,
  sink: PairSink,
  run: Run,
  dim: i32,
  isOneSize: bool,
  hasMargin: bool,
  begin: i32,
  end: i32,
): i32 {
  const xs = grid.x;
  const column = grid.column;
  const firsts = grid.cellStarts + <usize>(4 * run.first);
  const stops = grid.cellStarts + <usize>(4 * run.stop);
  const growth = f32x4.splat(<f32>1 + grid.margin);
  const diameter = f32x4.splat(floatAt(grid.radii, 0) * 2);
  const ownEnd = xs + <usize>(4 * end);
  let own = xs + <usize>(4 * begin);
  let ownIndex = i32x4.splat(begin);
  let overlapping = i32x4.splat(0);
  let list = sink.next;
  let other = indexAt(firsts, load<i32>(own - column));
  let stop = indexAt(stops, load<i32>(own - column));
  if (run.resumeAt >= 0) other = run.resumeAt;
  // The first four are tested even if the run is empty, which no predictor could foresee.
  while (true) {
    const at = xs + ((<usize>other) << 2);
    const x = loadSplat<v128>(own);
    const y = loadSplat<v128>(own + column);
    const z = dim == 3 ? loadSplat<v128>(own + column + 2 * column) : y;
    const squared = squaredDistances<v128>(dim, at, column, x, y, z);
    const touching = isOneSize
      ? diameter
      : loadSplat<v128>(own + 2 * column) + radiiAt<v128>(at, column);
    const reach = hasMargin ? touching * growth : touching;
    const left = stop - other;
    const isInRun = firstLanes(min(left, 4));
    const isNear = v128.and(isInRun, less(squared, reach * reach));
    if (hasMargin)
      overlapping = i32x4.sub(overlapping, v128.and(isInRun, less(squared, touching * touching)));
    v128.store(list, ownIndex);
    list = appendLanes<v128>(list + SECOND, other, i32x4.bitmask(isNear)) - SECOND;
    if (left > 4) {
      other += 4;
      if (list >= fullAt(sink)) break;
    } else {
      own += 4;
      if (own == ownEnd) break;
      ownIndex = i32x4.sub(ownIndex, i32x4.splat(-1));
      const cell = load<i32>(own - column);
      other = indexAt(firsts, cell);
      stop = indexAt(stops, cell);
    }
  }
  sink.total += <f64>(hasMargin ? sumOfCounts(overlapping) : <i32>((list - sink.next) >> 2));
  sink.next = list;
  run.resumeAt = other;
  return <i32>((own - xs) >> 2);
}

/** The same pairs in the same order, one candidate at a time. */
@inline function scanSingly(
  grid: SphereGrid,
  sink: PairSink,
  run: Run,
  dim: i32,
  begin: i32,
  end: i32,
): i32 {
  const xs = grid.x;
  const column = grid.column;
  const firsts = grid.cellStarts + <usize>(4 * run.first);
  const stops = grid.cellStarts + <usize>(4 * run.stop);
  const growth = <f32>1 + grid.margin;
  const full = fullAt(sink);
  let list = sink.next;
  let overlapping = 0;
  let resumeAt = run.resumeAt;
  let index = begin;
  for (; index < end; index++) {
    const own = xs + ((<usize>index) << 2);
    const cell = load<i32>(own - column);
    const x = load<f32>(own);
    const y = load<f32>(own + column);
    const z = dim == 3 ? load<f32>(own + 3 * column) : y;
    const radius = radiiAt<f32>(own, column);
    const stop = indexAt(stops, cell);
    let other = indexAt(firsts, cell);
    if (resumeAt >= 0) other = resumeAt;
    resumeAt = -1;
    for (; other < stop && list < full; other++) {
      const at = xs + ((<usize>other) << 2);
      const squared = squaredDistances<f32>(dim, at, column, x, y, z);
      const touching = radius + radiiAt<f32>(at, column);
      const reach = touching * growth;
      if (!(squared < reach * reach)) continue;
      if (squared < touching * touching) overlapping++;
      store<i32>(list, index);
      store<i32>(list, other, SECOND);
      list += 4;
    }
    run.resumeAt = other;
    if (other < stop) break;
  }
  sink.total += <f64>overlapping;
  sink.next = list;
  return index;
}

@inline function scanIn(
  grid: SphereGrid,
  sink: PairSink,
  run: Run,
  dim: i32,
  begin: i32,
  end: i32,
): i32 {
  if (grid.radiusStride == 0) {
    if (grid.margin > 0) return scanWide(grid, sink, run, dim, true, true, begin, end);
    return scanWide(grid, sink, run, dim, true, false, begin, end);
  }
  if (grid.margin > 0) return scanWide(grid, sink, run, dim, false, true, begin, end);
  return scanWide(grid, sink, run, dim, false, false, begin, end);
}

function scan(grid: SphereGrid, sink: PairSink, run: Run, begin: i32, end: i32): i32 {
  if (!IS_WIDE) {
    if (grid.dim == 2) return scanSingly(grid, sink, run, 2, begin, end);
    return scanSingly(grid, sink, run, 3, begin, end);
  } else {
    if (grid.dim == 2) return scanIn(grid, sink, run, 2, begin, end);
    return scanIn(grid, sink, run, 3, begin, end);
  }
}

/** Pairs each sorted sphere of [begin, end), at most `MOST_STRIP`, with those in its run. */
export function scanStrip(grid: SphereGrid, sink: PairSink, run: Run, begin: i32, end: i32): void {
  run.resumeAt = -1;
  for (let index = begin; index < end;) {
    index = scan(grid, sink, run, index, end);
    if (sink.next >= fullAt(sink)) makeRoom(sink);
  }
}
