// Lists the pairs of balls whose envelopes overlap.
import { maximum } from '../../../core/lanes/lanes';
import { centerAt, levelAt, reachAt } from '../../../kernels/spatial/grid';
import { findNear, Sphere, Visit } from '../../../kernels/spatial/near';
import { listPairs, PairList } from '../../../kernels/spatial/pairs';
import { firstOf, forRegions, pairsEndOf, pairsOf, regionAt } from '../state/regions';
import { WORLD } from '../state/world';
import { GRID, sortEnvelopes } from './envelopes';
import { gatherBalls } from './gather';

/** Values of `PairList.crowdLimit`: four pairs, which is no limit, and two. */
const ALL_PAIRS: usize = 16;
const FEW_PAIRS: usize = 8;

const PAIRS = changetype<PairList>(memory.data(offsetof<PairList>()));
const SPHERE = changetype<Sphere>(memory.data(offsetof<Sphere>(), 16));

/** Calls `visit(index, other)` for each envelope of the first `levels` that meets this ball's. */
export function visitNeighbors(index: i32, levels: i32, visit: Visit): void {
  SPHERE.center = centerAt(GRID, index);
  SPHERE.radius = reachAt(GRID, index);
  findNear(GRID, SPHERE, 0, levels, visit, index);
}

function pairWithinLevels(index: i32): void {
  const region = regionAt(index);
  const listEnd = pairsEndOf(index);
  region.pairs = pairsOf(index);
  region.pairsEnd = listPairs(
    GRID,
    PAIRS,
    region.pairs,
    listEnd,
    firstOf(index),
    firstOf(index + 1),
  );
  if (region.pairsEnd == listEnd) WORLD.isCrowded = true;
}

function addFarPair(first: i32, second: i32): void {
  const region = regionAt(WORLD.regionCount);
  const list = region.pairsEnd;
  if (list >= WORLD.pairs + 2 * WORLD.pairColumn) {
    WORLD.isCrowded = true;
    return;
  }
  store<i32>(list - WORLD.pairColumn, first);
  store<i32>(list, second);
  region.pairsEnd = list + 4;
}

/** The pairs of the last region: each ball with those of smaller levels. */
function pairAcrossLevels(): void {
  const region = regionAt(WORLD.regionCount);
  region.pairs = pairsOf(WORLD.regionCount);
  region.pairsEnd = region.pairs;
  for (let levels = 1; levels < GRID.levelCount; levels++) {
    const level = levelAt(GRID, levels);
    for (let index = level.begin; index < level.end; index++)
      visitNeighbors(index, levels, addFarPair);
  }
}

/**
 * Where pairs are too many to list, envelopes shrink. If that is not enough, the balls overlap in a
 * heap, and each lists a few.
 */
export function findNeighbors(): void {
  const leastSkin = WORLD.fallSpeed * WORLD.span * 2;
  PAIRS.column = WORLD.pairColumn;
  PAIRS.crowdLimit = ALL_PAIRS;
  while (true) {
    WORLD.isCrowded = false;
    sortEnvelopes();
    forRegions(gatherBalls);
    forRegions(pairWithinLevels);
    pairAcrossLevels();
    if (PAIRS.crowdLimit == FEW_PAIRS) WORLD.hasGivenUp = true;
    if (!WORLD.isCrowded || PAIRS.crowdLimit == FEW_PAIRS) return;
    if (WORLD.skin <= leastSkin + WORLD.leastRadius * 0.05) PAIRS.crowdLimit = FEW_PAIRS;
    WORLD.skin = maximum(leastSkin, WORLD.skin / 3);
  }
}
