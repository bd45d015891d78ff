// Which vertices may touch as balls in the next few substeps. Their pairs hold while each stays in
// the sphere round the path that was foreseen for it.
import { floatAt, setFloat } from '../../../../core/lanes/lists';
import { norm, Row, square, times, writeRow, zeroRow } from '../../../../core/lanes/rows';
import { searchBeyondLevels } from '../../../../kernels/spatial/beyond';
import { columnBytes, entryAt, layOutGrid, SphereGrid } from '../../../../kernels/spatial/cells';
import { flush, openSink, SECOND } from '../../../../kernels/spatial/sink';
import { sortSpheres } from '../../../../kernels/spatial/sort';
import { searchWithinLevels } from '../../../../kernels/spatial/within';
import { withW } from '../../particles';
import { horizonOf, meanMoveOf, STRAYING } from '../foresight';
import { BallPair, isListed, rowAt, SelfCollision, setRowAt } from '../records';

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

export function networkBallSearchBytes(count: i32): usize {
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

/** Adds the braces that may come down to their gaps. */
function keepBraces(self: SelfCollision): void {
  const spheres = self.spheres;
  const last = self.ballCapacity - 1;
  const skins = self.skin * 2;
  const end = self.braces + <usize>self.braceCount * offsetof<BallPair>();
  let kept = self.ballCount;
  for (let at = self.braces; at < end; at += offsetof<BallPair>()) {
    const brace = changetype<BallPair>(at);
    const a = rowAt(spheres, brace.a);
    const b = rowAt(spheres, brace.b);
    const reach = brace.gap + (a + b).w + skins;
    const pair = self.ballsAt(min(kept, last));
    pair.a = brace.a;
    pair.b = brace.b;
    pair.gap = brace.gap;
    kept += <i32>(square(a - b) < reach * reach);
  }
  self.ballCount = kept;
}

/** Lists the pairs whose spheres meet. */
function findBalls(self: SelfCollision): void {
  layOut(self.work, self.count);
  for (let vertex = 0; vertex < self.count; vertex++) {
    const sphere = rowAt(self.spheres, vertex);
    writeRow(GRID.position + <usize>(12 * vertex), 3, sphere);
    setFloat(GRID.radius, vertex, floatAt(self.ballRadii, vertex) + sphere.w + self.skin);
  }
  sortSpheres(GRID);
  self.ballCount = 0;
  const sink = openSink(keepStrangers, changetype<usize>(self));
  searchWithinLevels(GRID, sink, 0, GRID.sortedCount);
  searchBeyondLevels(GRID, sink, zeroRow(), 0, GRID.sortedCount);
  flush(sink);
  const strangers = self.ballCount;
  keepBraces(self);

  // Up to three more are needed to fill the lanes.
  self.mostBalls = max(self.mostBalls, self.ballCount + 3);
  self.ballCount = min(self.ballCount, self.ballCapacity - 3);
  for (let index = 0; index < self.ballCount; index++) {
    const pair = self.ballsAt(index);
    if (index < strangers)
      pair.gap = floatAt(self.ballRadii, pair.a) + floatAt(self.ballRadii, pair.b);
    pair.friction = (floatAt(self.frictions, pair.a) + floatAt(self.frictions, pair.b)) / 2;
  }
  while (self.ballCount & 3)
    store<Row>(changetype<usize>(self.ballsAt(self.ballCount++)), zeroRow());
}

/** For up to `most` substeps. */
function foreseeSpheres(self: SelfCollision, most: i32): void {
  const meanMove = meanMoveOf(self);
  const horizon = <f32>horizonOf(self, meanMove, self.longestPath, most);
  self.meanMove = meanMove;
  for (let vertex = 0; vertex < self.count; vertex++) {
    const start = rowAt(self.previous, vertex);
    const half = times(times(rowAt(self.current, vertex) - start - meanMove, horizon), 0.5);
    setRowAt(self.spheres, vertex, withW(start + half, norm(half)));
  }
}

function hasLeftSphere(self: SelfCollision): bool {
  const carried: v128 = times(self.meanMove, <f32>self.age);
  const spheres = self.spheres;
  const current = self.current;
  const straying = STRAYING * self.skin;
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    const sphere = rowAt(spheres, vertex);
    const farthest = sphere.w + straying;
    if (square(rowAt(current, vertex) - carried - sphere) > farthest * farthest) return true;
  }
  return false;
}

/**
 * Makes sure that the pairs cover the substep that has just been taken, and returns whether they
 * are new. `most` substeps are left of the step, with this one.
 */
export function updateBalls(self: SelfCollision, most: i32): bool {
  const lasted = self.age++;
  if (lasted > 0 && !hasLeftSphere(self)) return false;
  foreseeSpheres(self, lasted > 0 ? min(most, 2 * lasted) : most);
  self.age = 1;
  findBalls(self);
  return true;
}
