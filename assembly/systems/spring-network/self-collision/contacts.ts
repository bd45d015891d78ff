// Keeps a network from passing through itself. Each pair stays on the side where it began the
// substep, so the thickness may be far less than a substep's travel, and a tangle is left as it is.
import { coulombShare } from '../../../collision/contacts/friction';
import { lanesLess } from '../../../core/lanes/fours';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt } from '../../../core/lanes/lists';
import { across, inner, norm, over, Row, times, withoutW, zeroRow } from '../../../core/lanes/rows';
import { Particle, particleOf, withW } from '../particles';
import { Network, NetworkPart } from '../records';
import { partBalls } from './ball-contacts';
import { gapAlong, weigh, weightsOf } from './pairs';
import { updatePairs } from './paths';
import { rowAt, SelfCollision, setRowAt, SurfacePair } from './records';

/** The share of an overlap that a substep takes out. It gives no velocity. */
const RECOVERY: f32 = 0.2;
/** A pair is in danger if it has closed by more than this share of its gap too much. */
const DANGER: f32 = 0.3;
/** The pairs are gone through again while one is in danger. */
const MOST_PASSES = 6;
/** How often a pair is measured on its way in, so that one which only passes by is not stopped. */
const MOST_ADVANCES = 4;

@inline function placeOf(origin: Row, particle: Particle): Row {
  return particle.start - origin + particle.shift;
}

@inline function addTo(rows: usize, vertex: i32, row: Row): void {
  setRowAt(rows, vertex, rowAt(rows, vertex) + row);
}

/** `stop` becomes velocity, and `push` is the whole move. Both are for a unit of `share`. */
@inline function moveVertex(
  self: SelfCollision,
  vertex: i32,
  share: f32,
  stop: Row,
  push: Row,
): void {
  addTo(self.current, vertex, times(push, share));
  addTo(self.kicks, vertex, times(stop, share));
}

/**
 * Parts a vertex and a triangle, or two edges, and returns whether they were in danger.
 */
function partFaces(self: SelfCollision, pair: SurfacePair, isEdges: bool, recovery: f32): bool {
  const gap = pair.parting.w;
  const endA = rowAt(self.current, pair.a);
  const endB = rowAt(self.current, pair.b);
  const endC = rowAt(self.current, pair.c);
  const endD = rowAt(self.current, pair.d);
  const moveA = endA - rowAt(self.previous, pair.a);
  const moveB = endB - rowAt(self.previous, pair.b);
  const moveC = endC - rowAt(self.previous, pair.c);
  const moveD = endD - rowAt(self.previous, pair.d);
  let normal = withoutW(pair.parting);
  let weights = zeroRow();
  let motion = zeroRow();
  let distance: f32 = 0;
  let ends: f32 = 0;
  let left: f32 = 1;
  for (let advance = 0; advance < MOST_ADVANCES; advance++) {
    const a = endA - times(moveA, left);
    const b = endB - times(moveB, left);
    const c = endC - times(moveC, left);
    const d = endD - times(moveD, left);
    const nearest = weightsOf(isEdges, a, b, c, d);
    const between = weigh(nearest, a, b, c, d);
    // A triangle that turns may have got past sooner than foreseen. The last measure then stands.
    if (advance > 0 && inner(between, normal) <= 0) break;
    weights = nearest;
    distance = norm(between);
    if (distance > gap * <f32>0.01) normal = over(between, distance);
    motion = weigh(weights, moveA, moveB, moveC, moveD);
    const closing = -inner(normal, motion);
    ends = distance - closing * left;
    if (ends >= gap || distance <= <f32>1.25 * gap) break;
    left -= (distance - gap) / closing;
  }
  pair.parting = withW(normal, gap);
  if (ends >= gap) return false;
  const shares = weights * f32x4(endA.w, endB.w, endC.w, endD.w);
  const give = inner(shares, weights) + shares.w * weights.w;
  // Beside pins, the free vertices would be levered far away.
  const freest = maximum<f32>(maximum<f32>(endA.w, endB.w), maximum<f32>(endC.w, endD.w));
  if (give <= <f32>0.01 * freest) return false;
  const kept = minimum<f32>(gap, distance);
  const closed = maximum<f32>(0, kept - ends);
  const friction = (floatAt(self.frictions, pair.a) + floatAt(self.frictions, pair.c)) / 2;
  const slip = across(motion, normal);
  const stop = times(normal, closed) - times(slip, coulombShare<f32>(friction, closed, norm(slip)));
  const overlap = gap - maximum<f32>(kept, ends);
  const push = stop + times(normal, recovery * overlap);
  moveVertex(self, pair.a, shares.x / give, stop, push);
  moveVertex(self, pair.b, shares.y / give, stop, push);
  moveVertex(self, pair.c, shares.z / give, stop, push);
  moveVertex(self, pair.d, shares.w / give, stop, push);
  return closed > DANGER * maximum<f32>(kept, <f32>0.1 * gap);
}

/** Returns whether any pair was in danger. */
function passOver(self: SelfCollision, recovery: f32): bool {
  let isInDanger = partBalls(self, recovery);
  for (let index = 0, end = self.pairCount; index < end; index++) {
    const pair = self.pairAt(index);
    const isEdges = index >= self.trianglesEnd;
    const a = rowAt(self.current, pair.a);
    const b = rowAt(self.current, pair.b);
    const c = rowAt(self.current, pair.c);
    const d = rowAt(self.current, pair.d);
    if (gapAlong(pair.parting, isEdges, a, b, c, d) >= pair.parting.w) continue;
    if (partFaces(self, pair, isEdges, recovery)) isInDanger = true;
  }
  return isInDanger;
}

/** Call it when the particles have been loaded. */
export function beginSelfCollision(network: Network): void {
  const self = changetype<SelfCollision>(network.selfCollision);
  self.origin = network.particleAt(0).start;
  self.age = 0;
  self.mostFound = self.mostBalls = self.mostPairs = 0;
  keepSides(network);
}

/** Each pair is to stay on the side where it is now. */
export function keepSides(network: Network): void {
  const self = changetype<SelfCollision>(network.selfCollision);
  const blocks = network.blocks;
  const origin: v128 = self.origin;
  const previous = self.previous;
  for (let vertex = 0, count = self.count; vertex < count; vertex++)
    setRowAt(previous, vertex, placeOf(origin, particleOf(blocks, vertex)));
}

function loadVertices(network: Network, self: SelfCollision): void {
  const blocks = network.blocks;
  const origin: v128 = self.origin;
  const current = self.current;
  const kicks = self.kicks;
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    setRowAt(current, vertex, placeOf(origin, particleOf(blocks, vertex)));
    setRowAt(kicks, vertex, zeroRow());
  }
}

function saveVertices(network: Network, self: SelfCollision, h: f32): void {
  const blocks = network.blocks;
  const touched = network.touched;
  const origin = self.origin;
  const current = self.current;
  const kicks = self.kicks;
  const inverseH: v128 = f32x4.splat(<f32>1 / h);
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    const particle = particleOf(blocks, vertex);
    const place = rowAt(current, vertex);
    const kick = rowAt(kicks, vertex);
    particle.shift += place - placeOf(origin, particle);
    particle.velocity += kick * inverseH;
    // Which vertices were kicked is too random for a branch.
    const mark = touched + <usize>vertex;
    store<u8>(mark, load<u8>(mark) | lanesLess(zeroRow(), kick * kick));
  }
}

/**
 * Returns whether any pair was in danger. `isFirst` is false if the substep has been here before.
 */
export function collideWithSelf(part: NetworkPart, isFirst: bool): bool {
  const network = part.network;
  const self = changetype<SelfCollision>(network.selfCollision);
  loadVertices(network, self);
  if (isFirst) updatePairs(self, part.substeps - part.substep);
  const wasInDanger = passOver(self, isFirst ? RECOVERY : 0);
  for (let pass = 1, isInDanger = wasInDanger; isInDanger && pass < MOST_PASSES; pass++)
    isInDanger = passOver(self, 0);
  saveVertices(network, self, part.h);
  return wasInDanger;
}
