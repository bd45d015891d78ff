// Pairs each sphere of a strip with those just ahead of it in its own line of cells.
// They follow it in the sorted order, so four spheres at once meet their next neighbours, then
// their next but one, and so on while any of the four has one in reach.
import { LANES, less, splat } from '../../core/lanes/lanes';
import { appendLanes } from '../../core/lanes/lists';
import { threadScratch } from '../../core/pack/memory';
import { SphereGrid } from './cells';
import { firstLanes, radiiAt, squaredDistances, sumOfCounts } from './columns';
import { fullAt, makeRoom, PairSink, SECOND, SINK_BYTES } from './sink';

const GROUP = 4;

/** How far a strip has got. The scan stops when the batch is full, and goes on from here. */
@unmanaged class Progress {
  /** The first of four spheres. */
  group: i32;
  /** How many places ahead their partners are. */
  lead: i32;
}

@inline function squaredToLead<T>(dim: i32, own: usize, other: usize, column: usize): T {
  const x = load<T>(own);
  const y = load<T>(own + column);
  const z = dim == 3 ? load<T>(own + 3 * column) : y;
  return squaredDistances<T>(dim, other, column, x, y, z);
}

@inline function scanWide(
  grid: SphereGrid,
  sink: PairSink,
  progress: Progress,
  dim: i32,
  isOneSize: bool,
  split: i32,
  end: i32,
): void {
  const xs = grid.x;
  const column = grid.column;
  const growth = splat<v128>(<f32>1 + grid.margin);
  const diameter = splat<v128>(load<f32>(grid.radii) * 2);
  const cellsInReach = i32x4.splat(split + 1);
  const full = fullAt(sink);
  let overlapping = i32x4.splat(0);
  let list = sink.next;
  let group = progress.group;
  let lead = progress.lead;
  for (; group < end; group += GROUP) {
    const own = xs + ((<usize>group) << 2);
    // A lane past the end of the strip has nothing in reach.
    const isInStrip = firstLanes(min(end - group, LANES));
    const stopCells = v128.and(isInStrip, i32x4.add(v128.load(own - column), cellsInReach));
    let other = own + ((<usize>lead) << 2);
    let isInRun = i32x4.lt_s(v128.load(other - column), stopCells);
    do {
      const squared = squaredToLead<v128>(dim, own, other, column);
      const touching = isOneSize
        ? diameter
        : radiiAt<v128>(own, column) + radiiAt<v128>(other, column);
      const reach = touching * growth;
      overlapping = i32x4.sub(overlapping, v128.and(isInRun, less(squared, touching * touching)));
      const bits = i32x4.bitmask(v128.and(isInRun, less(squared, reach * reach)));
      appendLanes<v128>(list + SECOND, group + lead, bits);
      list = appendLanes<v128>(list, group, bits);
      lead++;
      other += 4;
      isInRun = i32x4.lt_s(v128.load(other - column), stopCells);
      if (list >= full) break;
    } while (i32x4.bitmask(isInRun) != 0);
    if (list >= full) break;
    lead = 1;
  }
  sink.total += <f64>sumOfCounts(overlapping);
  sink.next = list;
  progress.group = group;
  progress.lead = lead;
}

/** The same pairs in the same order, one at a time. */
@inline function scanSingly(
  grid: SphereGrid,
  sink: PairSink,
  progress: Progress,
  dim: i32,
  split: i32,
  end: i32,
): void {
  const xs = grid.x;
  const column = grid.column;
  const growth = <f32>1 + grid.margin;
  const full = fullAt(sink);
  let overlapping = 0;
  let list = sink.next;
  let group = progress.group;
  let lead = progress.lead;
  while (group < end && list < full) {
    let hasAnyInRun = false;
    for (let index = group, stop = min(group + GROUP, end); index < stop; index++) {
      const own = xs + ((<usize>index) << 2);
      const other = own + ((<usize>lead) << 2);
      if (load<i32>(other - column) - load<i32>(own - column) > split) continue;
      hasAnyInRun = true;
      const squared = squaredToLead<f32>(dim, own, other, column);
      const touching = radiiAt<f32>(own, column) + radiiAt<f32>(other, column);
      const reach = touching * growth;
      if (!(squared < reach * reach)) continue;
      if (squared < touching * touching) overlapping++;
      store<i32>(list, index);
      store<i32>(list, index + lead, SECOND);
      list += 4;
    }
    lead = hasAnyInRun ? lead + 1 : 1;
    if (!hasAnyInRun) group += GROUP;
  }
  sink.total += <f64>overlapping;
  sink.next = list;
  progress.group = group;
  progress.lead = lead;
}

function scan(grid: SphereGrid, sink: PairSink, progress: Progress, split: i32, end: i32): void {
  if (!IS_WIDE) {
    if (grid.dim == 2) scanSingly(grid, sink, progress, 2, split, end);
    else scanSingly(grid, sink, progress, 3, split, end);
  } else if (grid.radiusStride == 0) {
    if (grid.dim == 2) scanWide(grid, sink, progress, 2, true, split, end);
    else scanWide(grid, sink, progress, 3, true, split, end);
  } else {
    if (grid.dim == 2) scanWide(grid, sink, progress, 2, false, split, end);
    else scanWide(grid, sink, progress, 3, false, split, end);
  }
}

/** For the sorted spheres [begin, end), whose partners lie at most `split` cells ahead. */
export function scanAhead(
  grid: SphereGrid,
  sink: PairSink,
  split: i32,
  begin: i32,
  end: i32,
): void {
  const progress = changetype<Progress>(threadScratch + SINK_BYTES);
  progress.group = begin;
  progress.lead = 1;
  while (progress.group < end) {
    scan(grid, sink, progress, split, end);
    if (sink.next >= fullAt(sink)) makeRoom(sink);
  }
}
