// Lists the pairs whose envelopes overlap: ball and ball, or ball and surface.
import { indexAt } from '../lanes/lists';
import { listNear } from '../obstacles/near';
import { obstacleAt } from '../obstacles/obstacle';
import { PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { Operand } from '../pack/operand';
import { levelAt } from '../spatial/grid';
import { findNear } from '../spatial/near';
import { listPairs, PairList } from '../spatial/pairs';
import { GRID } from './grid';
import { aimAtEnvelope, aimAtObstacle, SPHERE } from './near';
import { pairsEndOf, pairsOf, regionAt } from './regions';
import { visitFaces } from './touch';
import { WORLD } from './world';

export const PAIRS = changetype<PairList>(memory.data(offsetof<PairList>()));

/** The pairs of a region's balls with others of their level. */
export function findPairs(region: i32, begin: i32, end: i32): void {
  const listEnd = pairsEndOf(region);
  const list = listPairs(GRID, PAIRS, regionAt(region).pairsEnd, listEnd, begin, end);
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
  for (let levels = 0; levels < GRID.levelCount; levels++) {
    const level = levelAt(GRID, levels);
    for (let index = level.begin; levels > 0 && index < level.end; index++) {
      aimAtEnvelope(index);
      findNear(GRID, SPHERE, 0, levels, addFarPair, index);
    }
    for (let obstacle = 0; obstacle < WORLD.obstacleCount; obstacle++) {
      if (aimAtObstacle(obstacle) && SPHERE.radius * level.inverseCellSize < 4) {
        findNear(GRID, SPHERE, levels, levels + 1, pairWithObstacle, obstacle);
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
