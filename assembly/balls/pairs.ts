// Lists the pairs whose envelopes overlap: ball and ball, or ball and surface.
import { LANES, less, loadSplat, maskBits } from '../lanes/lanes';
import { appendLanes, indexAt } from '../lanes/lists';
import { listNear } from '../obstacles/near';
import { obstacleAt } from '../obstacles/obstacle';
import { PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { Operand } from '../pack/operand';
import { levelAt } from './grid';
import { aimAtEnvelope, aimAtObstacle, findNear, SPHERE } from './near';
import { pairsEndOf, pairsOf, regionAt } from './regions';
import { visitFaces } from './touch';
import { storeIndexLanes, WORLD } from './world';

const LANE_NUMBERS = memory.data<i32>([0, 1, 2, 3], 16);

/** Clears the lanes of a mask, numbered from `first`, that are not before `stop`. */
@inline function keepBefore(mask: Wide, first: i32, stop: i32): Wide {
  if (IS_WIDE)
    return v128.and(
      mask,
      i32x4.lt_s(i32x4.add(i32x4.splat(first), v128.load(LANE_NUMBERS)), i32x4.splat(stop)),
    );
  else return first < stop ? mask : 0;
}

/**
 * Pairs each ball of [index, end) with those in three cells of one row, which start `offset` cells
 * from its own. In its own row, which has the offset −1, it looks at the balls after it. Each turn
 * of the loop takes four candidates with either width, so that both stop at the same place.
 */
function pairAlongRow(list: usize, listEnd: usize, offset: i32, index: i32, end: i32): usize {
  for (let done = 0, column = WORLD.column; index < end;) {
    const own = WORLD.envelopes + ((<usize>index) << 2);
    const cell = load<usize>(own + 4 * column) + <usize>(4 * offset);
    const before = list;
    const stop = load<i32>(cell, 12);
    const group = select(index + 1, load<i32>(cell), offset == -1) + done;
    for (let first = group; ; first += LANES) {
      const at = WORLD.envelopes + ((<usize>first) << 2);
      const both = load<Wide>(at + 3 * column) + loadSplat<Wide>(own + 3 * column);
      const dx = load<Wide>(at) - loadSplat<Wide>(own);
      const dy = load<Wide>(at + column) - loadSplat<Wide>(own + column);
      let squared = dx * dx + dy * dy;
      if (WORLD.dim == 3) {
        const dz = load<Wide>(at + 2 * column) - loadSplat<Wide>(own + 2 * column);
        squared = squared + dz * dz;
      }
      const isNear = less(squared, both * both);
      storeIndexLanes(list - WORLD.pairColumn, index);
      list = appendLanes<Wide>(list, first, maskBits(keepBefore(isNear, first, stop)));
      if (IS_WIDE || first == group + 3 || first >= stop) break;
    }
    if (list >= listEnd) break;
    done += 4;
    if (group + 4 < stop) {
      if (list - before <= WORLD.pairLimit) continue;
    }
    done = 0;
    index++;
  }
  return min(list, listEnd);
}

/**
 * Each ball looks along its own row of cells, and along the rows after it: one in 2D, four in 3D.
 */
export function findPairs(region: i32, begin: i32, end: i32): void {
  const listEnd = pairsEndOf(region);
  let list = regionAt(region).pairsEnd;
  for (let index = 0; index < WORLD.levelCount; index++) {
    const level = levelAt(index);
    const cells = level.mask + 1;
    for (let row = 0; row < 3 * WORLD.dim - 4; row++) {
      const offset =
        ((row < 2 ? row * level.strideY : level.strideZ + (row - 3) * level.strideY) & level.mask) -
        1;
      // The row wraps round the table for the balls from this cell on, and in part for those in the
      // two cells before.
      const wrap = level.firstCell + cells - offset;
      list = pairAlongRow(
        list,
        listEnd,
        offset,
        max(begin, level.begin),
        min(end, indexAt(WORLD.cellStarts, wrap)),
      );
      list = pairAlongRow(
        list,
        listEnd,
        offset - cells,
        max(begin, indexAt(WORLD.cellStarts, wrap - 2)),
        min(end, level.end),
      );
    }
  }
  if (list == listEnd) WORLD.isCrowded = 1;
  regionAt(region).pairsEnd = list;
}

function addFarPair(first: i32, second: i32): void {
  const region = regionAt(WORLD.regionCount);
  const list = region.pairsEnd;
  if (list >= WORLD.pairs + 2 * WORLD.pairColumn) {
    WORLD.isCrowded = 1;
    return;
  }
  store<i32>(list - WORLD.pairColumn, first);
  store<i32>(list, second);
  region.pairsEnd = list + 4;
}

function pairWithObstacle(obstacle: i32, index: i32): void {
  visitFaces(index, obstacle, addFarPair);
}

const CENTERS = changetype<Operand>(memory.data(offsetof<Operand>()));

/** The pairs of the last region: a ball with the smaller ones round it, and with obstacles. */
export function findFarPairs(): void {
  const region = regionAt(WORLD.regionCount);
  const list = threadScratch + PROBES_BYTES;
  region.pairs = region.pairsEnd = pairsOf(WORLD.regionCount);
  CENTERS.z = (CENTERS.y = (CENTERS.x = WORLD.envelopes) + WORLD.column) + WORLD.column;
  CENTERS.stride = 4;
  CENTERS.dim = 3;
  for (let levels = 0; levels < WORLD.levelCount; levels++) {
    const level = levelAt(levels);
    for (let index = level.begin; levels > 0 && index < level.end; index++) {
      aimAtEnvelope(index);
      findNear(0, levels, addFarPair, index);
    }
    for (let obstacle = 0; obstacle < WORLD.obstacleCount; obstacle++) {
      if (aimAtObstacle(obstacle) && SPHERE.radius * level.cellsAMetre < 4) {
        findNear(levels, levels + 1, pairWithObstacle, obstacle);
        continue;
      }
      for (let begin = level.begin; begin < level.end; begin += BLOCK) {
        const near = listNear(
          list,
          threadScratch,
          obstacleAt(obstacle),
          CENTERS,
          begin,
          min(begin + BLOCK, level.end),
          level.mostReach,
        );
        for (let entry = 0; entry < near; entry++) pairWithObstacle(obstacle, indexAt(list, entry));
      }
    }
  }
}
