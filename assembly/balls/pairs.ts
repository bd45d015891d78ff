// Lists the pairs whose envelopes overlap: ball and ball, or ball and surface.
import { add, addProduct, LANES, less, loadSplat, maskBits, multiply, subtract } from '../lanes/lanes';
import { appendLanes, indexAt } from '../lanes/lists';
import { listNear } from '../obstacles/near';
import { obstacleAt } from '../obstacles/obstacle';
import { PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { Operand } from '../pack/operand';
import { Level, levelAt } from './grid';
import { aimAtEnvelope, aimAtObstacle, findNear, SPHERE } from './near';
import { pairsEndOf, pairsOf, regionAt } from './regions';
import { visitFaces } from './touch';
import { storeIndexLanes, WORLD } from './world';

/**
 * Pairs each ball of [index, end) with those in three cells of one row, which start `offset` cells from its own.
 * In its own row, which has the offset −1, it looks at the balls after it.
 */
function pairAlongRow(list: usize, listEnd: usize, level: Level, offset: i32, index: i32, end: i32): usize {
  const starts = WORLD.cellStarts + (<usize>level.firstCell << 2), column = WORLD.column;
  for (; index < end && list < listEnd; index++) {
    const own = WORLD.envelopes + (<usize>index << 2), limit = list + WORLD.pairLimit;
    const x = loadSplat<Wide>(own), y = loadSplat<Wide>(own + column), z = loadSplat<Wide>(own + 2 * column), reach = loadSplat<Wide>(own + 3 * column);
    let cell = load<i32>(own + 4 * column) - level.firstCell + offset, first = index + 1, wrapped = 0;
    if (offset != -1) first = indexAt(starts, cell &= level.mask);
    let stop = indexAt(starts, cell + 3);
    if (cell + 2 > level.mask) {
      wrapped = indexAt(starts, (cell + 3) & level.mask);
      stop = level.end;
    }
    for (;;) {
      // Four at a time with either width, so that both stop at the same place.
      for (const group = first + 4; ; ) {
        const at = WORLD.envelopes + (<usize>first << 2), both = add(load<Wide>(at + 3 * column), reach);
        const dx = subtract(load<Wide>(at), x), dy = subtract(load<Wide>(at + column), y), dz = subtract(load<Wide>(at + 2 * column), z);
        const bits = maskBits(less(addProduct(addProduct(multiply(dx, dx), dy, dy), dz, dz), multiply(both, both)));
        storeIndexLanes(list - WORLD.pairColumn, index);
        list = appendLanes<Wide>(list, first, bits & ~(-1 << min(stop - first, LANES)));
        first += LANES;
        if (ASC_FEATURE_SIMD || first == group || first >= stop) break;
      }
      if (first < stop) {
        if (list < limit) continue;
        WORLD.isCrowded = 1;
      }
      if (wrapped == 0) break;
      first = level.begin;
      stop = wrapped;
      wrapped = 0;
    }
  }
  return list;
}

/** Each ball looks along its own row of cells, and along the rows after it: one in 2D, four in 3D. */
export function findPairs(region: i32, begin: i32, end: i32): void {
  const listEnd = pairsEndOf(region);
  let list = regionAt(region).pairsEnd;
  for (let index = 0; index < WORLD.levelCount; index++) {
    const level = levelAt(index);
    for (let row = 0; row < 3 * WORLD.dim - 4; row++) {
      const offset = row < 2 ? row * level.strideY : level.strideZ + (row - 3) * level.strideY;
      list = pairAlongRow(list, listEnd, level, offset - 1, max(begin, level.begin), min(end, level.end));
    }
  }
  if (list >= listEnd) WORLD.isCrowded = 1;
  regionAt(region).pairsEnd = list;
}

function addFarPair(first: i32, second: i32): void {
  const region = regionAt(WORLD.regionCount), list = region.pairsEnd;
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
  const region = regionAt(WORLD.regionCount), list = threadScratch + PROBES_BYTES;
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
        const near = listNear(list, threadScratch, obstacleAt(obstacle), CENTERS, begin, min(begin + BLOCK, level.end), level.mostReach);
        for (let entry = 0; entry < near; entry++) pairWithObstacle(obstacle, indexAt(list, entry));
      }
    }
  }
}
