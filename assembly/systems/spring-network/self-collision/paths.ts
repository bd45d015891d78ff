// When self-collision searches again. A search foresees a path for each vertex, and its pairs hold
// for as long as all keep to theirs.
import { clamp, maximum, minimum } from '../../../core/lanes/lanes';
import { norm, over, square, times, zeroRow } from '../../../core/lanes/rows';
import { withW } from '../particles';
import { ballSearchBytes, findBalls } from './balls';
import { fitGaps } from './growth';
import { faceSearchBytes, findFacePairs } from './pairs';
import { rowAt, SelfCollision, setRowAt } from './records';

/** The share of the skin that a vertex may stray by. The rest is for the contacts' own pushes. */
const STRAYING: f32 = 0.8;
/** Faces that are searched for fewer substeps than this get less of the skin, down to a share. */
const FULL_HORIZON: f32 = 8;
const LEAST_SKIN: f32 = 0.3;

export function networkSearchBytes(vertices: i32, triangles: i32, edges: i32): usize {
  return max(ballSearchBytes(vertices), faceSearchBytes(vertices, triangles, edges));
}

/** Foresees that each vertex goes on as in this substep, for up to `most` substeps. */
function foresee(self: SelfCollision, most: i32): void {
  let sum = zeroRow();
  for (let vertex = 0; vertex < self.count; vertex++)
    sum += rowAt(self.current, vertex) - rowAt(self.previous, vertex);
  const meanMove = over(sum, <f32>self.count);
  let squares: f32 = 0;
  for (let vertex = 0; vertex < self.count; vertex++)
    squares += square(rowAt(self.current, vertex) - rowAt(self.previous, vertex) - meanMove);
  const affordable = self.longestPath / sqrt<f32>(squares / <f32>self.count);
  self.horizon = <i32>maximum<f32>(1, minimum<f32>(<f32>most, affordable));
  self.meanMove = meanMove;
  for (let vertex = 0; vertex < self.count; vertex++) {
    const start = rowAt(self.previous, vertex);
    const move = rowAt(self.current, vertex) - start - meanMove;
    setRowAt(self.pathStarts, vertex, start);
    const path = times(move, <f32>self.horizon);
    const half = times(path, 0.5);
    setRowAt(self.pathEnds, vertex, start + path);
    setRowAt(self.spheres, vertex, withW(start + half, norm(half)));
  }
}

/** Whether a vertex is off its path, or late on it. */
function hasLeftPath(self: SelfCollision): bool {
  if (self.age > self.horizon) return true;
  const share = <f32>self.age / <f32>self.horizon;
  const carried: v128 = times(self.meanMove, <f32>self.age);
  const farthest = STRAYING * self.skin;
  for (let vertex = 0; vertex < self.count; vertex++) {
    const start = rowAt(self.pathStarts, vertex);
    const foreseen = start + times(rowAt(self.pathEnds, vertex) - start, share) + carried;
    if (square(rowAt(self.current, vertex) - foreseen) > farthest * farthest) return true;
  }
  return false;
}

/** Balls need less: their pairs hold while each stays in the sphere round its whole path. */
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
 * Makes sure that the pairs cover the substep that has just been taken, after which `left` remain.
 * Every step begins with a search, so the pairs are no part of the state.
 */
export function updatePairs(self: SelfCollision, left: i32): void {
  const hasFaces = self.triangleCount > 0;
  let most = left + 1;
  const isFirst = self.age == 0;
  if (!isFirst) {
    const lasted = self.age++;
    if (!(hasFaces ? hasLeftPath(self) : hasLeftSphere(self))) return;
    most = min(most, 2 * lasted);
  }
  foresee(self, most);
  self.age = 1;
  const share = clamp<f32>(<f32>self.horizon / FULL_HORIZON, LEAST_SKIN, 1);
  self.skin = hasFaces ? share * self.fullSkin : self.fullSkin;
  if (self.ballRadii) findBalls(self);
  findFacePairs(self);
  fitGaps(self, isFirst);
}
