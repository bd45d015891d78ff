// Parts vertices as balls, four pairs at a time. Most pairs that may touch do not, and which ones
// do is too random for a branch, so those are listed first.
import { keepWhereLess, lanesLess } from '../../../../core/lanes/fours';
import { clamp, dot, lengthSquared, maximum, squareRoot } from '../../../../core/lanes/lanes';
import { Row, zeroRow } from '../../../../core/lanes/rows';
import { transposed } from '../../../../core/lanes/transpose';
import { SHORTEST } from '../../../../kernels/springs/law';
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
import { BallPair, rowAt, SelfCollision } from '../records';

/** Less than for faces, since balls that sink a little into each other leave a way through. */
const DANGER: f32 = 0.12;
const PAIR_BYTES: usize = offsetof<BallPair>();

@inline function across(rows: usize, pair: BallPair): Row {
  return rowAt(rows, pair.a) - rowAt(rows, pair.b);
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

@inline function inverseMassAt(current: usize, vertex: i32): Row {
  return v128.load32_splat(current + ((<usize>vertex) << 4), 12);
}

@inline function moveBalls(current: usize, travels: usize, pair: BallPair, lane: i32): void {
  const a = pair.a;
  const b = pair.b;
  const ofA = inverseMassAt(current, a);
  const ofB = -inverseMassAt(current, b);
  const push = pushIn(lane);
  const stop = stopIn(lane);
  moveVertex(current, travels, a, push * ofA, stop * ofA);
  moveVertex(current, travels, b, push * ofB, stop * ofB);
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
  const travels = self.travels;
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
  NORMAL.set(x * inverseDistance, y * inverseDistance, z * inverseDistance);
  MOTION.setRows(
    across(current, p) - startP,
    across(current, q) - startQ,
    across(current, r) - startR,
    across(current, s) - startS,
  );
  const opening = NORMAL.dot(MOTION);
  MOTION.setRows(across(travels, p), across(travels, q), across(travels, r), across(travels, s));
  const lift = opening - NORMAL.dot(MOTION);
  const gap = f32x4(p.gap, q.gap, r.gap, s.gap);
  const friction = f32x4(p.friction, q.friction, r.friction, s.friction);
  const give = transposed(
    giveOf(current, p),
    giveOf(current, q),
    giveOf(current, r),
    giveOf(current, s),
    3,
  );
  const mass = keepWhereLess(zero, give, f32x4.splat(1) / give);
  const closed = planParting(
    distance,
    distance + opening,
    lift,
    gap,
    friction,
    mass,
    recovery,
    f32x4.splat(self.sag),
  );
  moveBalls(current, travels, p, 0);
  moveBalls(current, travels, q, 1);
  moveBalls(current, travels, r, 2);
  moveBalls(current, travels, s, 3);
  return lanesLess(f32x4.splat(DANGER) * gap, keepWhereLess(zero, give, closed));
}

/** Returns whether any pair was in danger. */
export function partBalls(self: SelfCollision, recovery: f32): bool {
  const list = self.balls + <usize>self.ballCapacity * PAIR_BYTES;
  const count = listTouching(self, list);
  const stretch = stretchOf(count);
  let inDanger = 0;
  for (let index = 0; index < stretch; index++) {
    inDanger |= partFour(
      self,
      listedAt<BallPair>(list, index, count),
      listedAt<BallPair>(list, index + stretch, count),
      listedAt<BallPair>(list, index + 2 * stretch, count),
      listedAt<BallPair>(list, index + 3 * stretch, count),
      f32x4.splat(recovery),
    );
  }
  return inDanger != 0;
}
