// Lists the overlapping pairs of spheres within each level of a grid.
import { LANES, less, loadSplat, maskBits } from '../../core/lanes/lanes';
import { appendLanes, indexAt, keepBefore, storeIndexLanes } from '../../core/lanes/lists';
import { Grid, levelAt } from './grid';

/** Two columns of sorted indices. */
@unmanaged export class PairList {
  /** Bytes from a pair's first sphere to its second. */
  column: usize;
  /**
   * A sphere that lists more bytes of pairs than this from four candidates looks no farther along
   * that line of cells. 16 is no limit.
   */
  crowdLimit: usize;
}

/**
 * Pairs each sphere of [index, end) with those in three cells of one line, which start `offset`
 * cells from its own. In its own line, which has the offset −1, it looks at the spheres after it.
 * Each turn of the loop takes four candidates with either width, so that both stop at the same
 * place.
 */
function pairAlongLine(
  grid: Grid,
  pairs: PairList,
  list: usize,
  listEnd: usize,
  offset: i32,
  index: i32,
  end: i32,
): usize {
  const spheres = grid.spheres;
  const column = grid.column;
  let done = 0;
  while (index < end) {
    const own = spheres + ((<usize>index) << 2);
    const cell = load<usize>(own + 4 * column) + <usize>(4 * offset);
    const before = list;
    const stop = load<i32>(cell, 12);
    const group = select(index + 1, load<i32>(cell), offset == -1) + done;
    for (let first = group; ; first += LANES) {
      const at = spheres + ((<usize>first) << 2);
      const both = load<Wide>(at + 3 * column) + loadSplat<Wide>(own + 3 * column);
      const dx = load<Wide>(at) - loadSplat<Wide>(own);
      const dy = load<Wide>(at + column) - loadSplat<Wide>(own + column);
      let squared = dx * dx + dy * dy;
      if (grid.dim == 3) {
        const dz = load<Wide>(at + 2 * column) - loadSplat<Wide>(own + 2 * column);
        squared = squared + dz * dz;
      }
      const isNear = less(squared, both * both);
      storeIndexLanes(list - pairs.column, index);
      list = appendLanes<Wide>(list, first, maskBits(keepBefore(isNear, first, stop)));
      if (IS_WIDE || first == group + 3 || first >= stop) break;
    }
    if (list >= listEnd) break;
    done += 4;
    if (group + 4 < stop) {
      if (list - before <= pairs.crowdLimit) continue;
    }
    done = 0;
    index++;
  }
  return min(list, listEnd);
}

/**
 * Each sphere of [begin, end) looks along its own line of cells, and along the lines after it: one
 * in 2D, four in 3D. `list` points into the column of second spheres. Returns the list's new end,
 * which is `listEnd` if it ran out of room; a few lanes past that may be written.
 */
export function listPairs(
  grid: Grid,
  pairs: PairList,
  list: usize,
  listEnd: usize,
  begin: i32,
  end: i32,
): usize {
  const lines = grid.dim == 2 ? 2 : 5;
  for (let index = 0; index < grid.levelCount; index++) {
    const level = levelAt(grid, index);
    const cells = level.mask + 1;
    for (let line = 0; line < lines; line++) {
      const across = line < 2 ? line * level.strideY : level.strideZ + (line - 3) * level.strideY;
      const offset = (across & level.mask) - 1;
      // The line wraps round the table for the spheres from this cell on, and in part for those in
      // the two cells before.
      const wrap = level.firstCell + cells - offset;
      const plainBegin = max(begin, level.begin);
      const plainEnd = min(end, indexAt(grid.cellStarts, wrap));
      list = pairAlongLine(grid, pairs, list, listEnd, offset, plainBegin, plainEnd);
      const wrappedBegin = max(begin, indexAt(grid.cellStarts, wrap - 2));
      const wrappedEnd = min(end, level.end);
      list = pairAlongLine(grid, pairs, list, listEnd, offset - cells, wrappedBegin, wrappedEnd);
    }
  }
  return list;
}
