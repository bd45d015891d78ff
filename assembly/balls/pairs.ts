// Lists the pairs whose envelopes overlap: ball and ball, or ball and surface.
import { add, addProduct, LANES, less, loadSplat, maskBits, multiply, splat, subtract } from '../lanes/lanes';
import { appendLanes, indexAt } from '../lanes/lists';
import { listNear } from '../obstacles/near';
import { obstacleAt } from '../obstacles/obstacle';
import { PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { Operand } from '../pack/operand';
import { ballAt } from './ball';
import { Level, levelAt } from './grid';
import { aimAtEnvelope, aimAtObstacle, findNear, SPHERE } from './near';
import { pairsOf, regionAt } from './regions';
import { surfaceCode, visitFaces } from './touch';
import { boundAt, storeIndexLanes, WORLD } from './world';

/** Bytes that a search may write past its limit. */
const PAIR_PADDING: usize = 256;

/** Each ball looks along its own row of cells from itself on, and along the rows after it: one in 2D, four in 3D. */
function pairWithinLevel(list: usize, listEnd: usize, level: Level, index: i32, end: i32): usize {
  const starts = WORLD.cellStarts + (<usize>level.firstCell << 2), mask = level.mask;
  const centers = WORLD.envelopes, column = WORLD.column, rows = WORLD.dim == 3 ? 4 : 1;
  for (; index < end; index++) {
    const own = centers + (<usize>index << 2), limit = min(listEnd, list + (<usize>WORLD.pairLimit << 2));
    const x = loadSplat<Wide>(own), y = loadSplat<Wide>(own + column), z = loadSplat<Wide>(own + 2 * column), reach = loadSplat<Wide>(own + 3 * column);
    const home = indexAt(WORLD.keys, ballAt(index).id) - level.firstCell;
    for (let row = 0, first = index + 1, last = home + 2; ; ) {
      const stop = indexAt(starts, min(last, mask + 1));
      do {
        const at = centers + (<usize>first << 2), both = add(load<Wide>(at + 3 * column), reach);
        const dx = subtract(load<Wide>(at), x), dy = subtract(load<Wide>(at + column), y), dz = subtract(load<Wide>(at + 2 * column), z);
        const bits = maskBits(less(addProduct(addProduct(multiply(dx, dx), dy, dy), dz, dz), multiply(both, both)));
        storeIndexLanes(list - WORLD.pairColumn, index);
        list = appendLanes<Wide>(list, first, bits & ((1 << min(stop - first, LANES)) - 1));
        first += LANES;
      } while (first < stop && list < limit);
      if (last > mask + 1) {
        first = level.begin;
        last &= mask;
        continue;
      }
      if (row == rows) break;
      const cell = (home - 1 + (row == 0 ? level.strideY : level.strideZ + (row - 2) * level.strideY)) & mask;
      first = indexAt(starts, cell);
      last = cell + 3;
      row++;
    }
    if (list < limit) continue;
    list = limit;
    WORLD.isCrowded = 1;
  }
  return list;
}

function pairWithBounds(list: usize, listEnd: usize, begin: i32, end: i32): usize {
  for (let face = 0; face < 2 * WORLD.dim; face++) {
    const centers = WORLD.envelopes + <usize>(face >> 1) * WORLD.column, reaches = WORLD.envelopes + 3 * WORLD.column;
    const bound = splat<Wide>(boundAt(face)), inward = splat<Wide>(face & 1 ? -1 : 1);
    for (let first = begin; first < end; first += LANES) {
      const offset = <usize>first << 2;
      let bits = maskBits(less(multiply(subtract(load<Wide>(centers + offset), bound), inward), load<Wide>(reaches + offset)));
      for (; bits != 0 && first + ctz(bits) < end && list < listEnd; bits &= bits - 1, list += 4) {
        store<i32>(list - WORLD.pairColumn, first + ctz(bits));
        store<i32>(list, surfaceCode(-1, face));
      }
    }
  }
  return list;
}

export function findPairs(region: i32, begin: i32, end: i32): void {
  const listEnd = pairsOf(region + 1) - PAIR_PADDING;
  let list = pairWithBounds(regionAt(region).pairsEnd, listEnd, begin, end);
  for (let index = 0; index < WORLD.levelCount; index++) {
    const level = levelAt(index);
    list = pairWithinLevel(list, listEnd, level, max(begin, level.begin), min(end, level.end));
  }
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
