// Finds the overlapping pairs within each level of a grid. Each sphere looks along its own line of
// cells, and along the lines after it: one in 2D, four in 3D.
import { indexAt } from '../../core/lanes/lists';
import { threadScratch } from '../../core/pack/memory';
import { scanAhead } from './ahead';
import { Level, levelAt, SphereGrid, startOf } from './cells';
import { MOST_STRIP, Run, scanStrip } from './scan';
import { PairSink, SINK_BYTES } from './sink';

const LEAST_STRIP = 16;

/** `across` is the way through the table from a cell to the middle of its run. */
@inline function pairAlongLine(
  grid: SphereGrid,
  sink: PairSink,
  level: Level,
  across: i32,
  begin: i32,
  end: i32,
): void {
  if (across == 0) {
    scanAhead(grid, sink, level.split, begin, end);
    return;
  }
  const run = changetype<Run>(threadScratch + SINK_BYTES);
  run.first = across - level.split;
  run.stop = across + level.split + 1;
  scanStrip(grid, sink, run, begin, end);
}

function searchStrip(grid: SphereGrid, sink: PairSink, level: Level, begin: i32, end: i32): void {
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

/**
 * A strip ends with its line of cells, so that the pairs of a heap are listed line after line. Very
 * short ones would cost more to start than to scan.
 */
@inline function stripEnd(grid: SphereGrid, level: Level, first: i32): i32 {
  if (level.isFolded) return first + MOST_STRIP;
  const line = (indexAt(grid.cells, first) - level.firstCell) / level.strideY;
  const lineEnd = startOf(grid, level, (line + 1) * level.strideY);
  return lineEnd - first < LEAST_STRIP ? first + 4 * LEAST_STRIP : min(lineEnd, first + MOST_STRIP);
}

/** The pairs that the sorted spheres [begin, end) have with others of their own level. */
export function searchWithinLevels(grid: SphereGrid, sink: PairSink, begin: i32, end: i32): void {
  for (let index = 0; index < grid.levelCount; index++) {
    const level = levelAt(grid, index);
    // Points never overlap, however many lie in one place.
    if (level.mostRadius < f32.MIN_NORMAL_VALUE) continue;
    const stop = min(end, level.end);
    let first = max(begin, level.begin);
    while (first < stop) {
      const next = min(stripEnd(grid, level, first), stop);
      searchStrip(grid, sink, level, first, next);
      first = next;
    }
  }
}
