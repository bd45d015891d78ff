// A vertex's fullness is the share of its thickness that it has grown to. It starts at 0, and grows
// only into free room. Forcing a tangle apart would never end, and rods turn each push into speed.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, setFloat } from '../../../core/lanes/lists';
import { norm } from '../../../core/lanes/rows';
import { withW } from '../particles';
import { distancesOf } from './faces/pairs';
import { SurfacePair, SurfacePairs } from './faces/records';
import { rowAt, SelfCollision } from './records';

function isFullGrown(self: SelfCollision): bool {
  for (let vertex = 0; vertex < self.count; vertex++)
    if (floatAt(self.fullness, vertex) < 1) return false;
  return true;
}

@inline function limitRoom(self: SelfCollision, a: i32, b: i32, share: f32): void {
  setFloat(self.room, a, minimum(floatAt(self.room, a), share));
  setFloat(self.room, b, minimum(floatAt(self.room, b), share));
}

@inline function limitByPair(self: SelfCollision, pair: SurfacePair, distance: f32): void {
  limitRoom(self, pair.a, pair.b, distance / pair.parting.w);
  limitRoom(self, pair.c, pair.d, distance / pair.parting.w);
}

/** A spare lane gives 0 / 0, which `minimum` drops. */
function limitByFaces(self: SelfCollision, pairs: SurfacePairs): void {
  for (let index = 0; index < pairs.count; index += 4) {
    const distances = distancesOf(self, pairs.areEdges != 0, pairs.at(index));
    limitByPair(self, pairs.at(index), distances.x);
    limitByPair(self, pairs.at(index + 1), distances.y);
    limitByPair(self, pairs.at(index + 2), distances.z);
    limitByPair(self, pairs.at(index + 3), distances.w);
  }
}

/** It reads only where the step began, so another attempt at the step changes nothing more. */
function grow(self: SelfCollision): void {
  const places = self.previous;
  for (let vertex = 0; vertex < self.count; vertex++) setFloat(self.room, vertex, 1);
  for (let index = 0; index < self.ballCount; index++) {
    const pair = self.ballsAt(index);
    limitRoom(self, pair.a, pair.b, norm(rowAt(places, pair.a) - rowAt(places, pair.b)) / pair.gap);
  }
  const faces = self.faces;
  if (faces) limitByFaces(self, faces.trianglePairs);
  if (faces) limitByFaces(self, faces.edgePairs);
  for (let vertex = 0; vertex < self.count; vertex++)
    setFloat(
      self.fullness,
      vertex,
      maximum(floatAt(self.fullness, vertex), floatAt(self.room, vertex)),
    );
}

@inline function lesserFullness(self: SelfCollision, a: i32, b: i32): f32 {
  return minimum(floatAt(self.fullness, a), floatAt(self.fullness, b));
}

function fitFaces(self: SelfCollision, pairs: SurfacePairs): void {
  for (let index = pairs.firstNew; index < pairs.count; index++) {
    const pair = pairs.at(index);
    const share = minimum(
      lesserFullness(self, pair.a, pair.b),
      lesserFullness(self, pair.c, pair.d),
    );
    pair.parting = withW(pair.parting, share * pair.parting.w);
  }
}

/** Whether the pairs fitted depends on earlier steps, which a snapshot does not hold. */
function areAllListed(self: SelfCollision): bool {
  const faces = self.faces;
  if (faces && faces.trianglePairs.needed > faces.trianglePairs.capacity) return false;
  if (faces && faces.edgePairs.needed > faces.edgePairs.capacity) return false;
  return self.mostBalls <= self.ballCapacity;
}

/** Shrinks the gaps of the pairs that have just been found to their vertices' fullness. */
export function fitGaps(
  self: SelfCollision,
  hasNewBalls: bool,
  hasNewFaces: bool,
  isFirstSearch: bool,
): void {
  if (!(hasNewBalls || hasNewFaces) || isFullGrown(self)) return;
  if (isFirstSearch && areAllListed(self)) grow(self);
  for (let index = 0; hasNewBalls && index < self.ballCount; index++) {
    const pair = self.ballsAt(index);
    pair.gap *= lesserFullness(self, pair.a, pair.b);
  }
  if (!hasNewFaces) return;
  fitFaces(self, self.faces!.trianglePairs);
  fitFaces(self, self.faces!.edgePairs);
}
