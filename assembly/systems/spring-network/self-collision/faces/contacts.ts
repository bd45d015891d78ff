// Parts vertices from open triangles, and edges from edges, four pairs at a time. A pair is
// followed through the substep by conservative advancement, so one that passes by is not stopped.
import { keepWhereLess, lanesLess } from '../../../../core/lanes/fours';
import { maximum, minimum, squareRoot } from '../../../../core/lanes/lanes';
import { floatAt } from '../../../../core/lanes/lists';
import { Quad, quadOf, whereLess } from '../../../../core/lanes/quads';
import { zeroRow } from '../../../../core/lanes/rows';
import { transposed } from '../../../../core/lanes/transpose';
import { Triple, TRIPLE_BYTES } from '../../../../core/lanes/triples';
import {
  listedAt,
  listIf,
  MOTION,
  moveVertex,
  NORMAL,
  planParting,
  pushIn,
  stopIn,
  stretchOf,
} from '../law';
import { rowAt, SelfCollision, setRowAt } from '../records';
import { OpenFaces, raiseFlag, SurfacePair, SurfacePairs } from './records';
import { Spans, SPANS_BYTES } from './spans';

/** A pair is in danger if it has closed by more than this share of its gap too much. */
const DANGER: f32 = 0.3;
/**
 * An overlap is taken out at once as far as this share of the gap. Were a jam to press a pair any
 * nearer, the push of the next pair could take it through.
 */
const CORE: f32 = 0.5;
/** How often a pair is measured on its way in. It has arrived within so many gaps. */
const MOST_ADVANCES = 4;
const ARRIVED: f32 = 1.25;
/** Nearer than this share of its gap, the way between a pair is no guide to its side. */
const BLURRED: f32 = 0.01;
/** Beside pins, the free vertices would be levered far away. */
const LEAST_GIVE: f32 = 0.01;

/** The pairs where the substep began, how they have moved since, and a moment in between. */
const STARTS = changetype<Spans>(memory.data(SPANS_BYTES, 16));
const MOVES = changetype<Spans>(memory.data(SPANS_BYTES, 16));
const MOMENT = changetype<Spans>(memory.data(SPANS_BYTES, 16));
const WEIGHTS = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const NEAREST = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const BETWEEN = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
/** For each of a, b, c and d: its weight times its inverse mass. */
const SHARES = memory.data(4 * sizeof<Quad>(), 16);

/** Loads the direction that last parted each pair into `NORMAL`, and returns the gaps to keep. */
@inline function loadPartings(
  p: SurfacePair,
  q: SurfacePair,
  r: SurfacePair,
  s: SurfacePair,
): Quad {
  NORMAL.setRows(p.parting, q.parting, r.parting, s.parting);
  return transposed(p.parting, q.parting, r.parting, s.parting, 3);
}

/** Adds those of four pairs that their last direction no longer parts to a list. */
@inline function listTouching(
  end: usize,
  current: usize,
  areEdges: bool,
  p: SurfacePair,
  q: SurfacePair,
  r: SurfacePair,
  s: SurfacePair,
): usize {
  const gap = loadPartings(p, q, r, s);
  MOMENT.gather(current, p, q, r, s);
  const lanes = lanesLess(MOMENT.gapsAlong(areEdges, NORMAL), gap);
  end = listIf(end, p, lanes, 0);
  end = listIf(end, q, lanes, 1);
  end = listIf(end, r, lanes, 2);
  return listIf(end, s, lanes, 3);
}

/** Lists the pairs that touch: of all or, given `jolted`, of those with such a vertex. */
function findTouching(self: SelfCollision, pairs: SurfacePairs, jolted: usize): void {
  const list = pairs.touching;
  const areEdges = pairs.areEdges != 0;
  let end = list;
  for (let index = 0, count = pairs.count; index < count; index++)
    end = listIf(end, pairs.at(index), jolted ? pairs.at(index).hasAny(jolted) : 1, 0);
  const count = <i32>((end - list) >> 2);
  end = list;
  for (let index = 0; index < count; index += 4) {
    end = listTouching(
      end,
      self.current,
      areEdges,
      listedAt<SurfacePair>(list, index, count),
      listedAt<SurfacePair>(list, index + 1, count),
      listedAt<SurfacePair>(list, index + 2, count),
      listedAt<SurfacePair>(list, index + 3, count),
    );
  }
  pairs.touchingCount = <i32>((end - list) >> 2);
}

/** In the lanes in which a < b. */
@inline function replaceWhereLess(a: Quad, b: Quad, kept: Triple, found: Triple): void {
  kept.set(
    whereLess(a, b, found.x, kept.x),
    whereLess(a, b, found.y, kept.y),
    whereLess(a, b, found.z, kept.z),
  );
}

/** What `advance` leaves beside `WEIGHTS`, `NORMAL` and `MOTION`. */
@unmanaged class Approach {
  /** Where each pair was last measured, and how far apart it would then end the substep. */
  distance: Quad;
  ends: Quad;
}

const APPROACH = changetype<Approach>(memory.data(offsetof<Approach>(), 16));

/** Follows each pair until it arrives at its gap, or is seen to miss. */
@inline function advance(areEdges: bool, gap: Quad): void {
  const zero = zeroRow();
  const one = quadOf(1);
  let measured = zero;
  let next = zero;
  for (let round = 0; round < MOST_ADVANCES; round++) {
    if (round > 0) MOMENT.setSum(STARTS, MOVES, next);
    const spans = round > 0 ? MOMENT : STARTS;
    spans.findNearest(areEdges, NEAREST);
    spans.weigh(NEAREST, BETWEEN);
    // A triangle that turns may have got past sooner than foreseen. The last measure then stands.
    const side = round > 0 ? BETWEEN.dot(NORMAL) : one;
    const found = squareRoot<Quad>(BETWEEN.dot(BETWEEN));
    const distance = whereLess(zero, side, found, APPROACH.distance);
    measured = whereLess(zero, side, next, measured);
    replaceWhereLess(zero, side, WEIGHTS, NEAREST);
    BETWEEN.setScaled(BETWEEN, one / found);
    replaceWhereLess(gap * quadOf(BLURRED), keepWhereLess(zero, side, found), NORMAL, BETWEEN);
    MOVES.weigh(WEIGHTS, MOTION);
    const opening = NORMAL.dot(MOTION);
    const ends = distance + opening * (one - measured);
    APPROACH.distance = distance;
    APPROACH.ends = ends;
    const onWay = minimum<Quad>(gap - ends, distance - gap * quadOf(ARRIVED));
    if (!lanesLess(zero, minimum<Quad>(onWay, side))) return;
    next = measured + keepWhereLess(zero, onWay, (gap - distance) / opening);
  }
}

@inline function inverseMassesOf(current: usize, p: i32, q: i32, r: i32, s: i32): Quad {
  return transposed(rowAt(current, p), rowAt(current, q), rowAt(current, r), rowAt(current, s), 3);
}

/** Sets `SHARES`, and returns the mass that each pair's impulse meets, or 0 for no impulse. */
@inline function weighPairs(
  current: usize,
  p: SurfacePair,
  q: SurfacePair,
  r: SurfacePair,
  s: SurfacePair,
): Quad {
  const ofA = inverseMassesOf(current, p.a, q.a, r.a, s.a);
  const ofB = inverseMassesOf(current, p.b, q.b, r.b, s.b);
  const ofC = inverseMassesOf(current, p.c, q.c, r.c, s.c);
  const ofD = inverseMassesOf(current, p.d, q.d, r.d, s.d);
  const weightA = -(WEIGHTS.x + WEIGHTS.y + WEIGHTS.z);
  setRowAt(SHARES, 0, weightA * ofA);
  setRowAt(SHARES, 1, WEIGHTS.x * ofB);
  setRowAt(SHARES, 2, WEIGHTS.y * ofC);
  setRowAt(SHARES, 3, WEIGHTS.z * ofD);
  const give = weightA * rowAt(SHARES, 0) + WEIGHTS.dot(changetype<Triple>(SHARES + 16));
  const freest = maximum<Quad>(maximum<Quad>(ofA, ofB), maximum<Quad>(ofC, ofD));
  return keepWhereLess(freest * quadOf(LEAST_GIVE), give, quadOf(1) / give);
}

@inline function frictionOf(frictions: usize, pair: SurfacePair): f32 {
  return (floatAt(frictions, pair.a) + floatAt(frictions, pair.c)) / 2;
}

@inline function movePair(current: usize, travels: usize, pair: SurfacePair, lane: i32): void {
  const push = pushIn(lane);
  const stop = stopIn(lane);
  const ofA = v128.load32_splat(SHARES + 4 * lane);
  const ofB = v128.load32_splat(SHARES + 4 * lane + 16);
  const ofC = v128.load32_splat(SHARES + 4 * lane + 32);
  const ofD = v128.load32_splat(SHARES + 4 * lane + 48);
  moveVertex(current, travels, pair.a, push * ofA, stop * ofA);
  moveVertex(current, travels, pair.b, push * ofB, stop * ofB);
  moveVertex(current, travels, pair.c, push * ofC, stop * ofC);
  moveVertex(current, travels, pair.d, push * ofD, stop * ofD);
}

/** Returns a bit for each of the pairs that was in danger. */
@inline function partFour(
  self: SelfCollision,
  areEdges: bool,
  p: SurfacePair,
  q: SurfacePair,
  r: SurfacePair,
  s: SurfacePair,
  recovery: Quad,
): i32 {
  const current = self.current;
  const travels = self.travels;
  const frictions = self.frictions;
  STARTS.gather(self.previous, p, q, r, s);
  MOVES.gather(current, p, q, r, s);
  MOVES.setSum(MOVES, STARTS, quadOf(-1));
  const gap = loadPartings(p, q, r, s);
  advance(areEdges, gap);
  p.parting = transposed(NORMAL.x, NORMAL.y, NORMAL.z, gap, 0);
  q.parting = transposed(NORMAL.x, NORMAL.y, NORMAL.z, gap, 1);
  r.parting = transposed(NORMAL.x, NORMAL.y, NORMAL.z, gap, 2);
  s.parting = transposed(NORMAL.x, NORMAL.y, NORMAL.z, gap, 3);
  const friction = f32x4(
    frictionOf(frictions, p),
    frictionOf(frictions, q),
    frictionOf(frictions, r),
    frictionOf(frictions, s),
  );
  const mass = weighPairs(current, p, q, r, s);
  const opening = NORMAL.dot(MOTION);
  MOVES.gather(travels, p, q, r, s);
  MOVES.weigh(WEIGHTS, MOTION);
  const lift = opening - NORMAL.dot(MOTION);
  const core = gap * quadOf(CORE);
  const kept = minimum<Quad>(gap, APPROACH.distance);
  const stopped = maximum<Quad>(kept, APPROACH.ends);
  const toCore = keepWhereLess(stopped, core, (core - stopped) / (gap - stopped));
  planParting(
    APPROACH.distance,
    APPROACH.ends,
    lift,
    gap,
    friction,
    mass,
    maximum<Quad>(recovery, toCore),
    quadOf(self.sag),
  );
  movePair(current, travels, p, 0);
  movePair(current, travels, q, 1);
  movePair(current, travels, r, 2);
  movePair(current, travels, s, 3);
  const room = maximum<Quad>(kept, core);
  return lanesLess(quadOf(DANGER) * room, keepWhereLess(zeroRow(), mass, room - APPROACH.ends));
}

function jolt(jolted: usize, pair: SurfacePair): void {
  raiseFlag(jolted, pair.a);
  raiseFlag(jolted, pair.b);
  raiseFlag(jolted, pair.c);
  raiseFlag(jolted, pair.d);
}

function partTouching(self: SelfCollision, pairs: SurfacePairs, recovery: f32): bool {
  const list = pairs.touching;
  const count = pairs.touchingCount;
  const stretch = stretchOf(count);
  let isInDanger = false;
  for (let index = 0; index < stretch; index++) {
    let lanes = partFour(
      self,
      pairs.areEdges != 0,
      listedAt<SurfacePair>(list, index, count),
      listedAt<SurfacePair>(list, index + stretch, count),
      listedAt<SurfacePair>(list, index + 2 * stretch, count),
      listedAt<SurfacePair>(list, index + 3 * stretch, count),
      quadOf(recovery),
    );
    for (; lanes; lanes &= lanes - 1) {
      jolt(self.faces!.jolted, listedAt<SurfacePair>(list, index + ctz(lanes) * stretch, count));
      isInDanger = true;
    }
  }
  return isInDanger;
}

/**
 * Returns whether any pair was in danger. After a substep's first pass, only what has been jolted
 * is gone through, so that one pinched pair does not make a whole heap dear.
 */
export function partFaces(
  self: SelfCollision,
  faces: OpenFaces,
  isFirst: bool,
  recovery: f32,
): bool {
  const jolted: usize = isFirst ? 0 : faces.jolted;
  findTouching(self, faces.trianglePairs, jolted);
  findTouching(self, faces.edgePairs, jolted);
  memory.fill(faces.jolted, 0, self.count);
  const isVertexInDanger = partTouching(self, faces.trianglePairs, recovery);
  return partTouching(self, faces.edgePairs, recovery) || isVertexInDanger;
}
