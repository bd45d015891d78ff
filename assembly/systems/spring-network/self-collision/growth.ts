// A vertex's fullness is the share of its thickness that it has grown to. It starts at 0, and grows
// only into free room. Forcing a tangle apart would never end, and rods turn each push into speed.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, setFloat } from '../../../core/lanes/lists';
import { norm } from '../../../core/lanes/rows';
import { withW } from '../particles';
import { weigh, weightsOf } from './pairs';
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

/** It reads only where the step began, so another attempt at the step changes nothing more. */
function grow(self: SelfCollision): void {
  const places = self.previous;
  for (let vertex = 0; vertex < self.count; vertex++) setFloat(self.room, vertex, 1);
  for (let index = 0; index < self.ballCount; index++) {
    const pair = self.ballsAt(index);
    limitRoom(self, pair.a, pair.b, norm(rowAt(places, pair.a) - rowAt(places, pair.b)) / pair.gap);
  }
  for (let index = 0; index < self.pairCount; index++) {
    const pair = self.pairAt(index);
    const a = rowAt(places, pair.a);
    const b = rowAt(places, pair.b);
    const c = rowAt(places, pair.c);
    const d = rowAt(places, pair.d);
    const weights = weightsOf(index >= self.trianglesEnd, a, b, c, d);
    const share = norm(weigh(weights, a, b, c, d)) / pair.parting.w;
    limitRoom(self, pair.a, pair.b, share);
    limitRoom(self, pair.c, pair.d, share);
  }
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

/** Shrinks the gaps of the pairs that have just been found to their vertices' fullness. */
export function fitGaps(self: SelfCollision, isFirstSearch: bool): void {
  if (isFullGrown(self)) return;
  // Whether the pairs fitted depends on earlier steps, which a snapshot does not hold.
  const areAllListed =
    self.mostBalls <= self.ballCapacity &&
    self.mostFound <= self.foundCapacity &&
    self.mostPairs <= self.pairCapacity;
  if (isFirstSearch && areAllListed) grow(self);
  for (let index = 0; index < self.ballCount; index++) {
    const pair = self.ballsAt(index);
    pair.gap *= lesserFullness(self, pair.a, pair.b);
  }
  for (let index = 0; index < self.pairCount; index++) {
    const pair = self.pairAt(index);
    const share = minimum(
      lesserFullness(self, pair.a, pair.b),
      lesserFullness(self, pair.c, pair.d),
    );
    pair.parting = withW(pair.parting, share * pair.parting.w);
  }
}
