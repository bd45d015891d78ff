// Lists the pairs whose envelopes overlap: ball and ball, or ball and surface.
import { add, LANES, lengthSquared, less, loadSplat, maskBits, multiply, splat, subtract } from '../lanes/lanes';
import { appendLanes, indexAt } from '../lanes/lists';
import { Operand } from '../pack/operand';
import { listNear } from '../obstacles/near';
import { obstacleAt } from '../obstacles/obstacle';
import { PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { levelAt } from './grid';
import { findNear, SPHERE } from './near';
import { firstOf, PAIR_PADDING, regionAt, regionPairBytes } from './regions';
import { facesOf, isNearSurface, surfaceCode } from './touch';
import { boundAt, WORLD } from './world';

/** Appends the balls [first, end) whose envelopes meet that of ball `index`. It may go a few entries past `limit`. */
@inline function scan(
  list: usize, limit: usize, index: i32, first: i32, end: i32, x: Wide, y: Wide, z: Wide, reach: Wide,
  centerX: usize, column: usize, pairColumn: usize, isSolid: bool,
): usize {
  do {
    const at = centerX + (<usize>first << 2), both = add(load<Wide>(at + 3 * column), reach);
    const dx = subtract(load<Wide>(at), x), dy = subtract(load<Wide>(at + column), y);
    const squared = isSolid ? lengthSquared(dx, dy, subtract(load<Wide>(at + 2 * column), z)) : add(multiply(dx, dx), multiply(dy, dy));
    if (ASC_FEATURE_SIMD) v128.store(list - pairColumn, i32x4.splat(index));
    else store<i32>(list - pairColumn, index);
    list = appendLanes<Wide>(list, first, maskBits(less(squared, multiply(both, both))) & ((1 << min(end - first, LANES)) - 1));
    first += LANES;
  } while (first < end && list < limit);
  return list;
}

/** Each ball looks at its own row from itself on, and at the rows after it: one in 2D, four in 3D. */
function pairWithinLevel(list: usize, listEnd: usize, levelIndex: i32, index: i32, end: i32): usize {
  const level = levelAt(levelIndex), starts = WORLD.cellStarts + (<usize>level.firstCell << 2), mask = level.mask;
  const centerX = WORLD.centerX, column = WORLD.centerY - centerX, pairColumn = WORLD.pairColumn, isSolid = WORLD.dim == 3;
  for (; index < end; index++) {
    const at = centerX + (<usize>index << 2), limit = min(listEnd, list + (<usize>WORLD.pairLimit << 2));
    const x = loadSplat<Wide>(at), y = loadSplat<Wide>(at + column), z = loadSplat<Wide>(at + 2 * column), reach = loadSplat<Wide>(at + 3 * column);
    const own = indexAt(WORLD.keys, indexAt(WORLD.order, index)) - level.firstCell;
    let first = index + 1, last = own + 2;
    for (let row = 0; ; ) {
      list = scan(list, limit, index, first, indexAt(starts, min(last, mask + 1)), x, y, z, reach, centerX, column, pairColumn, isSolid);
      if (last > mask + 1) {
        first = level.begin;
        last &= mask;
        continue;
      }
      if (row == (isSolid ? 4 : 1)) break;
      const cell = (own - 1 + (row == 0 ? level.strideY : level.strideZ + (row - 2) * level.strideY)) & mask;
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
    const centers = WORLD.centerX + <usize>(face >> 1) * (WORLD.centerY - WORLD.centerX), reaches = WORLD.reach;
    const bound = splat<Wide>(boundAt(face)), inward = splat<Wide>(face & 1 ? -1 : 1);
    for (let first = begin; first < end; first += LANES) {
      const offset = <usize>first << 2;
      let bits = maskBits(less(multiply(subtract(load<Wide>(centers + offset), bound), inward), load<Wide>(reaches + offset)));
      for (let index = first; bits != 0 && index < end && list < listEnd; bits >>= 1, index++) {
        store<i32>(list - WORLD.pairColumn, index);
        store<i32>(list, surfaceCode(-1, face));
        list += (bits & 1) << 2;
      }
    }
  }
  return list;
}

/** `region.pairs` points at the second balls. The first lie a column before them, and the colours a column after. */
export function findPairs(index: i32): void {
  const region = regionAt(index), begin = firstOf(index), end = firstOf(index + 1);
  let list = WORLD.pairs + WORLD.pairColumn + <usize>index * regionPairBytes();
  const listEnd = list + regionPairBytes() - PAIR_PADDING;
  region.pairs = list;
  list = pairWithBounds(list, listEnd, begin, end);
  for (let level = 0; level < WORLD.levelCount; level++) {
    list = pairWithinLevel(list, listEnd, level, max(begin, levelAt(level).begin), min(end, levelAt(level).end));
  }
  region.pairsEnd = list;
}

function addFarPair(a: i32, b: i32): void {
  const region = regionAt(WORLD.regionCount), list = region.pairsEnd;
  if (list >= WORLD.pairs + 2 * WORLD.pairColumn) {
    WORLD.isCrowded = 1;
    return;
  }
  store<i32>(list - WORLD.pairColumn, a);
  store<i32>(list, b);
  region.pairsEnd = list + 4;
}

function pairWithObstacle(index: i32, obstacle: i32): void {
  for (let face = facesOf(obstacle) - 1; face >= 0; face--) {
    if (isNearSurface(index, surfaceCode(obstacle, face))) addFarPair(index, surfaceCode(obstacle, face));
  }
}

const CENTERS = changetype<Operand>(memory.data(offsetof<Operand>()));

/** The pairs of the last region: a ball with the smaller ones round it, and with obstacles. */
export function findFarPairs(): void {
  const region = regionAt(WORLD.regionCount);
  region.pairs = region.pairsEnd = WORLD.pairs + WORLD.pairColumn + <usize>WORLD.regionCount * regionPairBytes();
  for (let level = 1; level < WORLD.levelCount; level++) {
    for (let index = levelAt(level).begin; index < levelAt(level).end; index++) {
      SPHERE.setToEnvelope(index);
      findNear(level, addFarPair, index);
    }
  }
  CENTERS.x = WORLD.centerX;
  CENTERS.y = WORLD.centerY;
  CENTERS.z = WORLD.centerZ;
  CENTERS.stride = 4;
  CENTERS.dim = 3;
  const list = threadScratch + PROBES_BYTES;
  for (let obstacle = 0; obstacle < WORLD.obstacleCount; obstacle++) {
    if (SPHERE.setToObstacle(obstacle) && SPHERE.radius * levelAt(0).cellsAMetre < 4) {
      findNear(WORLD.levelCount, pairWithObstacle, obstacle);
      continue;
    }
    for (let level = 0; level < WORLD.levelCount; level++) {
      for (let begin = levelAt(level).begin, end = levelAt(level).end; begin < end; begin += BLOCK) {
        const near = listNear(list, threadScratch, obstacleAt(obstacle), CENTERS, begin, min(begin + BLOCK, end), levelAt(level).mostReach);
        for (let entry = 0; entry < near; entry++) pairWithObstacle(indexAt(list, entry), obstacle);
      }
    }
  }
}
