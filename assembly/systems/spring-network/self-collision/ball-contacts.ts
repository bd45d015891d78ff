// The law of contacts.ts for vertices as balls, four pairs at a time. Most pairs that may
// touch do not, and which ones do is too random for a branch, so those are listed first.
import { coulombShare } from '../../../collision/contacts/friction';
import { keepWhereLess, lanesLess } from '../../../core/lanes/fours';
import { clamp, dot, lengthSquared, maximum, minimum, squareRoot } from '../../../core/lanes/lanes';
import { Row, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { SHORTEST } from '../../../kernels/springs/law';
import { BallPair, rowAt, SelfCollision, setRowAt } from './records';

/** Less than for faces, since balls that sink a little into each other leave a way through. */
const DANGER: f32 = 0.12;
const PAIR_BYTES: usize = offsetof<BallPair>();
/** Fills a spare lane. It has no gap, so it moves nothing. */
const NO_PAIR = changetype<BallPair>(memory.data(offsetof<BallPair>(), 16));
/** Pairs that are nearer than this in the list often share a vertex. */
const LEAST_LANE_SPACING = 16;

@inline function across(rows: usize, pair: BallPair): Row {
  return rowAt(rows, pair.a) - rowAt(rows, pair.b);
}

/** Adds a pair to the list if its bit is set, and returns the list's new end. */
@inline function listIf(end: usize, pair: BallPair, lanes: i32, lane: i32): usize {
  store<BallPair>(end, pair);
  return end + <usize>(4 * ((lanes >> lane) & 1));
}

/** Lists the pairs that came nearer than their gap during the substep, and counts them. */
function listTouching(self: SelfCollision, list: usize): i32 {
  const previous = self.previous;
  const current = self.current;
  const one = f32x4.splat(1);
  const last = self.balls + <usize>self.ballCount * PAIR_BYTES;
  let end = list;
  for (let at = self.balls; at < last; at += 4 * PAIR_BYTES) {
    const p = changetype<BallPair>(at);
    const q = changetype<BallPair>(at + PAIR_BYTES);
    const r = changetype<BallPair>(at + 2 * PAIR_BYTES);
    const s = changetype<BallPair>(at + 3 * PAIR_BYTES);
    const startP = across(previous, p);
    const backP = startP - across(current, p);
    const startQ = across(previous, q);
    const backQ = startQ - across(current, q);
    const startR = across(previous, r);
    const backR = startR - across(current, r);
    const startS = across(previous, s);
    const backS = startS - across(current, s);
    const x = transposed(startP, startQ, startR, startS, 0);
    const y = transposed(startP, startQ, startR, startS, 1);
    const z = transposed(startP, startQ, startR, startS, 2);
    const backX = transposed(backP, backQ, backR, backS, 0);
    const backY = transposed(backP, backQ, backR, backS, 1);
    const backZ = transposed(backP, backQ, backR, backS, 2);
    const inward = dot(x, y, z, backX, backY, backZ);
    const when = clamp(inward / lengthSquared(backX, backY, backZ), zeroRow(), one);
    const nearest = lengthSquared(x - when * backX, y - when * backY, z - when * backZ);
    const gap = f32x4(p.gap, q.gap, r.gap, s.gap);
    const lanes = lanesLess(nearest, gap * gap);
    end = listIf(end, p, lanes, 0);
    end = listIf(end, q, lanes, 1);
    end = listIf(end, r, lanes, 2);
    end = listIf(end, s, lanes, 3);
  }
  return <i32>((end - list) >> 2);
}

@inline function inverseMassAt(current: usize, vertex: i32): v128 {
  return v128.load32_splat(current + ((<usize>vertex) << 4), 12);
}

/** `stop` becomes velocity, and `push` is the whole move. Both are for a unit of inverse mass. */
@inline function moveBalls(
  current: usize,
  kicks: usize,
  pair: BallPair,
  stop: Row,
  push: Row,
): void {
  const a = pair.a;
  const b = pair.b;
  const shareA = inverseMassAt(current, a);
  const shareB = inverseMassAt(current, b);
  setRowAt(current, a, rowAt(current, a) + push * shareA);
  setRowAt(current, b, rowAt(current, b) - push * shareB);
  setRowAt(kicks, a, rowAt(kicks, a) + stop * shareA);
  setRowAt(kicks, b, rowAt(kicks, b) - stop * shareB);
}

@inline function giveOf(current: usize, pair: BallPair): Row {
  return rowAt(current, pair.a) + rowAt(current, pair.b);
}

/** Returns a bit for each of the pairs that was in danger. */
@inline function partFour(
  self: SelfCollision,
  p: BallPair,
  q: BallPair,
  r: BallPair,
  s: BallPair,
  recovery: v128,
): i32 {
  const zero = zeroRow();
  const previous = self.previous;
  const current = self.current;
  const kicks = self.kicks;
  const startP = across(previous, p);
  const startQ = across(previous, q);
  const startR = across(previous, r);
  const startS = across(previous, s);
  // Balls that coincide part along x.
  const x = transposed(startP, startQ, startR, startS, 0) + f32x4.splat(SHORTEST);
  const y = transposed(startP, startQ, startR, startS, 1);
  const z = transposed(startP, startQ, startR, startS, 2);
  const distance = maximum(f32x4.splat(SHORTEST), squareRoot(lengthSquared(x, y, z)));
  const inverseDistance = f32x4.splat(1) / distance;
  const normalX = x * inverseDistance;
  const normalY = y * inverseDistance;
  const normalZ = z * inverseDistance;

  const motionP = across(current, p) - startP;
  const motionQ = across(current, q) - startQ;
  const motionR = across(current, r) - startR;
  const motionS = across(current, s) - startS;
  const motionX = transposed(motionP, motionQ, motionR, motionS, 0);
  const motionY = transposed(motionP, motionQ, motionR, motionS, 1);
  const motionZ = transposed(motionP, motionQ, motionR, motionS, 2);
  const opening = dot(normalX, normalY, normalZ, motionX, motionY, motionZ);
  const gap = f32x4(p.gap, q.gap, r.gap, s.gap);
  const ends = distance + opening;
  const kept = minimum(gap, distance);
  const closed = maximum(zero, kept - ends);
  const overlap = maximum(zero, gap - maximum(kept, ends));

  const slipX = motionX - opening * normalX;
  const slipY = motionY - opening * normalY;
  const slipZ = motionZ - opening * normalZ;
  const friction = f32x4(p.friction, q.friction, r.friction, s.friction);
  const braking = coulombShare(friction, closed, squareRoot(lengthSquared(slipX, slipY, slipZ)));

  const give = transposed(
    giveOf(current, p),
    giveOf(current, q),
    giveOf(current, r),
    giveOf(current, s),
    3,
  );
  const mass = keepWhereLess(zero, give, f32x4.splat(1) / give);
  const stopX = mass * (closed * normalX - braking * slipX);
  const stopY = mass * (closed * normalY - braking * slipY);
  const stopZ = mass * (closed * normalZ - braking * slipZ);
  const recovered = mass * recovery * overlap;
  const pushX = stopX + recovered * normalX;
  const pushY = stopY + recovered * normalY;
  const pushZ = stopZ + recovered * normalZ;
  const stopP = transposed(stopX, stopY, stopZ, zero, 0);
  moveBalls(current, kicks, p, stopP, transposed(pushX, pushY, pushZ, zero, 0));
  const stopQ = transposed(stopX, stopY, stopZ, zero, 1);
  moveBalls(current, kicks, q, stopQ, transposed(pushX, pushY, pushZ, zero, 1));
  const stopR = transposed(stopX, stopY, stopZ, zero, 2);
  moveBalls(current, kicks, r, stopR, transposed(pushX, pushY, pushZ, zero, 2));
  const stopS = transposed(stopX, stopY, stopZ, zero, 3);
  moveBalls(current, kicks, s, stopS, transposed(pushX, pushY, pushZ, zero, 3));
  return lanesLess(f32x4.splat(DANGER) * gap, keepWhereLess(zero, give, closed));
}

@inline function listedAt(list: usize, index: i32, count: i32): BallPair {
  return index < count ? load<BallPair>(list + ((<usize>index) << 2)) : NO_PAIR;
}

/**
 * Returns whether any pair was in danger. Each lane takes its own stretch of the list, so two lanes
 * seldom share a vertex. If they do, it gets both pushes.
 */
export function partBalls(self: SelfCollision, recovery: f32): bool {
  const list = self.balls + <usize>self.ballCapacity * PAIR_BYTES;
  const count = listTouching(self, list);
  const stretch = max((count + 3) >> 2, min(count, LEAST_LANE_SPACING));
  let inDanger = 0;
  for (let index = 0; index < stretch; index++) {
    inDanger |= partFour(
      self,
      listedAt(list, index, count),
      listedAt(list, index + stretch, count),
      listedAt(list, index + 2 * stretch, count),
      listedAt(list, index + 3 * stretch, count),
      f32x4.splat(recovery),
    );
  }
  return inDanger != 0;
}
