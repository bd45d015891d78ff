// Self-collision between vertices as balls: the search, and the law of self-contacts.ts for four
// pairs at a time.
import { coulombShare } from '../contact/friction';
import { keepWhereLess, lanesLess } from '../lanes/fours';
import { clamp, dot, lengthSquared, maximum, minimum, squareRoot } from '../lanes/lanes';
import { floatAt, setFloat } from '../lanes/lists';
import { norm, Row, times, writeRow, zeroRow } from '../lanes/rows';
import { transposed } from '../lanes/transpose';
import { searchBeyondLevels } from '../spatial/beyond';
import { columnBytes, entryAt, layOutGrid, SphereGrid } from '../spatial/cells';
import { flush, openSink, SECOND } from '../spatial/sink';
import { sortSpheres } from '../spatial/sort';
import { searchWithinLevels } from '../spatial/within';
import { SHORTEST } from '../springs/law';
import { BallPair, DANGER, isListed, moveVertex, rowAt, SelfCollision } from './self-records';

const GRID = changetype<SphereGrid>(memory.data(offsetof<SphereGrid>(), 64));

/** Lays the grid out from `work` on, with its centres and radii, and returns where they end. */
function layOut(work: usize, count: i32): usize {
  GRID.dim = 3;
  GRID.count = count;
  GRID.radiusStride = 4;
  GRID.position = layOutGrid(GRID, work, count);
  GRID.radius = GRID.position + 3 * columnBytes(count);
  return GRID.radius + columnBytes(count);
}

export function ballSearchBytes(count: i32): usize {
  return layOut(0, count);
}

function keepStrangers(context: usize, list: usize, count: i32): void {
  const self = changetype<SelfCollision>(context);
  const last = self.ballCapacity - 1;
  const entries = GRID.entries;
  const starts = self.neighbourStarts;
  const neighbours = self.neighbours;
  let kept = self.ballCount;
  for (let at = list; at < list + <usize>(4 * count); at += 4) {
    const a = entryAt(entries, load<i32>(at)).item;
    const b = entryAt(entries, load<i32>(at, SECOND)).item;
    // Written either way and then counted or not, since a branch would be wrong half the time.
    const pair = self.ballsAt(min(kept, last));
    pair.a = a;
    pair.b = b;
    kept += <i32>!isListed(starts, neighbours, a, b);
  }
  self.ballCount = min(kept, i32.MAX_VALUE >> 1);
}

/** Lists the pairs whose spheres meet, each round a vertex's whole path. */
export function findBalls(self: SelfCollision): void {
  layOut(self.work, self.count);
  for (let vertex = 0; vertex < self.count; vertex++) {
    const start = rowAt(self.pathStarts, vertex);
    const half = times(rowAt(self.pathEnds, vertex) - start, 0.5);
    writeRow(GRID.position + <usize>(12 * vertex), 3, start + half);
    setFloat(GRID.radius, vertex, floatAt(self.ballRadii, vertex) + norm(half) + self.skin);
  }
  sortSpheres(GRID);
  self.ballCount = 0;
  const sink = openSink(keepStrangers, changetype<usize>(self));
  searchWithinLevels(GRID, sink, 0, GRID.sortedCount);
  searchBeyondLevels(GRID, sink, zeroRow(), 0, GRID.sortedCount);
  flush(sink);

  // Up to three more are needed to fill the lanes.
  self.mostBalls = max(self.mostBalls, self.ballCount + 3);
  self.ballCount = min(self.ballCount, self.ballCapacity - 3);
  for (let index = 0; index < self.ballCount; index++) {
    const pair = self.ballsAt(index);
    pair.gap = floatAt(self.ballRadii, pair.a) + floatAt(self.ballRadii, pair.b);
    pair.friction = (floatAt(self.frictions, pair.a) + floatAt(self.frictions, pair.b)) / 2;
  }
  while (self.ballCount & 3)
    store<Row>(changetype<usize>(self.ballsAt(self.ballCount++)), zeroRow());
}

@inline function across(rows: usize, pair: BallPair): Row {
  return rowAt(rows, pair.a) - rowAt(rows, pair.b);
}

@inline function giveOf(self: SelfCollision, pair: BallPair): f32 {
  return rowAt(self.current, pair.a).w + rowAt(self.current, pair.b).w;
}

@inline function moveBalls(self: SelfCollision, pair: BallPair, stop: Row, push: Row): void {
  const a = pair.a;
  const b = pair.b;
  moveVertex(self, a, rowAt(self.current, a).w, stop, push);
  moveVertex(self, b, -rowAt(self.current, b).w, stop, push);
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
  const startP = across(self.previous, p);
  const startQ = across(self.previous, q);
  const startR = across(self.previous, r);
  const startS = across(self.previous, s);
  // Balls that coincide part along x.
  const x = transposed(startP, startQ, startR, startS, 0) + f32x4.splat(SHORTEST);
  const y = transposed(startP, startQ, startR, startS, 1);
  const z = transposed(startP, startQ, startR, startS, 2);
  const motionP = across(self.current, p) - startP;
  const motionQ = across(self.current, q) - startQ;
  const motionR = across(self.current, r) - startR;
  const motionS = across(self.current, s) - startS;
  const motionX = transposed(motionP, motionQ, motionR, motionS, 0);
  const motionY = transposed(motionP, motionQ, motionR, motionS, 1);
  const motionZ = transposed(motionP, motionQ, motionR, motionS, 2);
  const gap = f32x4(p.gap, q.gap, r.gap, s.gap);
  const outward = dot(x, y, z, motionX, motionY, motionZ);
  const when = clamp(-outward / lengthSquared(motionX, motionY, motionZ), zero, f32x4.splat(1));
  const nearest = lengthSquared(x + when * motionX, y + when * motionY, z + when * motionZ);
  if (!lanesLess(nearest, gap * gap)) return 0;

  const distance = maximum(f32x4.splat(SHORTEST), squareRoot(lengthSquared(x, y, z)));
  const inverseDistance = f32x4.splat(1) / distance;
  const normalX = x * inverseDistance;
  const normalY = y * inverseDistance;
  const normalZ = z * inverseDistance;
  const opening = outward * inverseDistance;
  const ends = distance + opening;
  const kept = minimum(gap, distance);
  const closed = keepWhereLess(nearest, gap * gap, maximum(zero, kept - ends));
  const overlap = maximum(zero, gap - maximum(kept, ends));

  const slipX = motionX - opening * normalX;
  const slipY = motionY - opening * normalY;
  const slipZ = motionZ - opening * normalZ;
  const friction = f32x4(p.friction, q.friction, r.friction, s.friction);
  const braking = coulombShare(friction, closed, squareRoot(lengthSquared(slipX, slipY, slipZ)));

  const give = f32x4(giveOf(self, p), giveOf(self, q), giveOf(self, r), giveOf(self, s));
  const mass = keepWhereLess(zero, give, f32x4.splat(1) / give);
  const stopX = mass * (closed * normalX - braking * slipX);
  const stopY = mass * (closed * normalY - braking * slipY);
  const stopZ = mass * (closed * normalZ - braking * slipZ);
  const recovered = mass * recovery * overlap;
  const pushX = stopX + recovered * normalX;
  const pushY = stopY + recovered * normalY;
  const pushZ = stopZ + recovered * normalZ;
  moveBalls(
    self,
    p,
    transposed(stopX, stopY, stopZ, zero, 0),
    transposed(pushX, pushY, pushZ, zero, 0),
  );
  moveBalls(
    self,
    q,
    transposed(stopX, stopY, stopZ, zero, 1),
    transposed(pushX, pushY, pushZ, zero, 1),
  );
  moveBalls(
    self,
    r,
    transposed(stopX, stopY, stopZ, zero, 2),
    transposed(pushX, pushY, pushZ, zero, 2),
  );
  moveBalls(
    self,
    s,
    transposed(stopX, stopY, stopZ, zero, 3),
    transposed(pushX, pushY, pushZ, zero, 3),
  );
  return lanesLess(f32x4.splat(DANGER) * gap, keepWhereLess(zero, give, closed));
}

/**
 * Returns whether any pair was in danger. Each lane takes a quarter of the list, so two lanes
 * seldom share a vertex. If they do, it gets both pushes.
 */
export function partBalls(self: SelfCollision, recovery: f32): bool {
  const quarter = self.ballCount >> 2;
  let inDanger = 0;
  for (let index = 0; index < quarter; index++) {
    inDanger |= partFour(
      self,
      self.ballsAt(index),
      self.ballsAt(index + quarter),
      self.ballsAt(index + 2 * quarter),
      self.ballsAt(index + 3 * quarter),
      f32x4.splat(recovery),
    );
  }
  return inDanger != 0;
}
