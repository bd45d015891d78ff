// Keeps the pairs that may touch: no plane parts their paths by their thickness and two skins.
import { lanesLess } from '../../../../core/lanes/fours';
import { maximum, minimum, NO_DIRECTION, squareRoot } from '../../../../core/lanes/lanes';
import { floatAt } from '../../../../core/lanes/lists';
import { Quad, quadOf } from '../../../../core/lanes/quads';
import { Triple, TRIPLE_BYTES } from '../../../../core/lanes/triples';
import { withW } from '../../particles';
import { areNeighbours, SelfCollision } from '../records';
import { OpenFaces, PAIR_BYTES, SurfacePair, SurfacePairs } from './records';
import { Spans, SPANS_BYTES } from './spans';

/** A list has room for so many more, which fill the lanes of its last four. */
const SPARE_PAIRS = 3;

const SPANS = changetype<Spans>(memory.data(SPANS_BYTES, 16));
const WEIGHTS = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const DIRECTION = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));

@inline export function pairAfter(pair: SurfacePair, steps: i32): SurfacePair {
  return changetype<SurfacePair>(changetype<usize>(pair) + <usize>steps * PAIR_BYTES);
}

/** For the four pairs from `first` on. */
@inline export function gatherFour(spans: Spans, rows: usize, first: SurfacePair): void {
  spans.gather(rows, first, pairAfter(first, 1), pairAfter(first, 2), pairAfter(first, 3));
}

/** How far apart four pairs began the substep. It leaves the way between them in `DIRECTION`. */
export function distancesOf(self: SelfCollision, areEdges: bool, first: SurfacePair): Quad {
  gatherFour(SPANS, self.previous, first);
  SPANS.findNearest(areEdges, WEIGHTS);
  SPANS.weigh(WEIGHTS, DIRECTION);
  return squareRoot<Quad>(DIRECTION.dot(DIRECTION));
}

@inline function copyPair(to: SurfacePair, from: SurfacePair): void {
  to.parting = from.parting;
  to.a = from.a;
  to.b = from.b;
  to.c = from.c;
  to.d = from.d;
}

/** Fills the lanes from `end` on with pairs that have no thickness, and so do nothing. */
export function fillLanes(end: SurfacePair): void {
  memory.fill(changetype<usize>(end), 0, <usize>SPARE_PAIRS * PAIR_BYTES);
}

@inline function thicknessOf(radii: usize, pair: SurfacePair): f32 {
  return floatAt(radii, pair.a) + floatAt(radii, pair.c);
}

function isHem(self: SelfCollision, areEdges: bool, pair: SurfacePair): bool {
  if (areNeighbours(self, pair.a, pair.c) || areNeighbours(self, pair.a, pair.d)) return true;
  if (!areEdges) return areNeighbours(self, pair.a, pair.b);
  return areNeighbours(self, pair.b, pair.c) || areNeighbours(self, pair.b, pair.d);
}

/** The pair is in a `lane` of `DIRECTION`, along which it may come as near as `nearest`. */
@inline function keepPair(
  self: SelfCollision,
  list: SurfacePairs,
  pair: SurfacePair,
  lane: i32,
  nearest: f32,
): void {
  let gap = thicknessOf(self.radii, pair);
  // Neighbours may be nearer than the thickness even when the fabric lies flat.
  const hemGap = floatAt(self.hemGaps, pair.a);
  if (hemGap < gap && isHem(self, list.areEdges != 0, pair)) gap = hemGap;
  if (nearest >= gap) return;
  pair.parting = withW(DIRECTION.rowIn(lane), gap);
  if (list.count + SPARE_PAIRS < list.capacity) copyPair(list.at(list.count), pair);
  list.count = min(list.count + 1, i32.MAX_VALUE >> 1);
}

/** Adds those that may touch, of `count` pairs from `first` on. It writes past the last. */
export function keepNear(
  self: SelfCollision,
  list: SurfacePairs,
  first: SurfacePair,
  count: i32,
): void {
  const faces = self.faces!;
  const radii = self.radii;
  const areEdges = list.areEdges != 0;
  fillLanes(pairAfter(first, count));
  for (let left = count; left > 0; left -= 4, first = pairAfter(first, 4)) {
    const distance = distancesOf(self, areEdges, first);
    DIRECTION.setScaled(DIRECTION, quadOf(1) / maximum<Quad>(distance, quadOf(NO_DIRECTION)));
    gatherFour(SPANS, faces.pathStarts, first);
    const early = SPANS.gapsAlong(areEdges, DIRECTION);
    gatherFour(SPANS, faces.pathEnds, first);
    const late = SPANS.gapsAlong(areEdges, DIRECTION);
    const nearest = minimum<Quad>(early, late) - quadOf(2 * faces.skin);
    const thickness = f32x4(
      thicknessOf(radii, first),
      thicknessOf(radii, pairAfter(first, 1)),
      thicknessOf(radii, pairAfter(first, 2)),
      thicknessOf(radii, pairAfter(first, 3)),
    );
    WEIGHTS.x = nearest;
    const used = (1 << min(left, 4)) - 1;
    for (let lanes = lanesLess(nearest, thickness) & used; lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      keepPair(self, list, pairAfter(first, lane), lane, floatAt(changetype<usize>(WEIGHTS), lane));
    }
  }
}

/** Before a search: drops the pairs that have a vertex with a new path. */
export function openPairs(faces: OpenFaces, list: SurfacePairs): void {
  const renewed = faces.renewed;
  let count = list.count;
  for (let index = count - 1; index >= 0; index--) {
    const pair = list.at(index);
    if (pair.hasAny(renewed)) copyPair(pair, list.at(--count));
  }
  list.count = list.firstNew = count;
}

export function closePairs(list: SurfacePairs): void {
  list.needed = max(list.needed, list.count + SPARE_PAIRS);
  list.count = min(list.count, list.capacity - SPARE_PAIRS);
  fillLanes(list.at(list.count));
}
