// Each vertex is foreseen to go straight on for some substeps, and its pairs hold while it keeps
// near that path. In a heap a few stray in every substep, so those alone get new paths and pairs.
import { everyAxis } from '../../../../collision/obstacles/bounds';
import { greater, maximum, minimum } from '../../../../core/lanes/lanes';
import { floatAt } from '../../../../core/lanes/lists';
import { Row, square, times, zeroRow } from '../../../../core/lanes/rows';
import { horizonOf, meanMoveOf, STRAYING } from '../foresight';
import { rowAt, SelfCollision, setRowAt } from '../records';
import { OpenFaces, raiseFlag } from './records';

export function beginPaths(faces: OpenFaces): void {
  faces.horizon = faces.age = 0;
  faces.meanMove = faces.carried = zeroRow();
}

/** Call it once for each substep, when that has been taken. */
export function agePaths(self: SelfCollision, faces: OpenFaces): void {
  faces.age++;
  faces.carried += faces.meanMove;
  faces.meanMove = meanMoveOf(self);
}

/** It goes on as in this substep. */
function renewPath(self: SelfCollision, faces: OpenFaces, vertex: i32): void {
  const start = rowAt(self.previous, vertex) - faces.carried;
  const move = rowAt(self.current, vertex) - rowAt(self.previous, vertex) - faces.meanMove;
  const end = start + times(move, <f32>(faces.horizon - faces.age + 1));
  setRowAt(faces.pathMoves, vertex, move);
  setRowAt(faces.pathStarts, vertex, start);
  setRowAt(faces.pathEnds, vertex, end);
  const reach = everyAxis(faces.skin + floatAt(self.radii, vertex));
  setRowAt(faces.lows, vertex, minimum<Row>(start, end) - reach);
  setRowAt(faces.highs, vertex, maximum<Row>(start, end) + reach);
  raiseFlag(faces.renewed, vertex);
}

/** Gives every vertex a new path, for up to `most` substeps from this one on. */
export function renewAll(self: SelfCollision, faces: OpenFaces, most: i32): void {
  faces.horizon = horizonOf(self, faces.meanMove, faces.longestPath, most);
  faces.age = 1;
  for (let vertex = 0; vertex < self.count; vertex++) renewPath(self, faces, vertex);
}

/** The same for those that began or ended the substep off their paths. Returns whether any did. */
export function renewStrays(self: SelfCollision, faces: OpenFaces): bool {
  const ahead = <f32>(faces.horizon - faces.age);
  const farthest = STRAYING * faces.skin;
  const before = faces.carried;
  const after = before + faces.meanMove;
  let hasStrays = false;
  memory.fill(faces.renewed, 0, self.count);
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    const move = rowAt(faces.pathMoves, vertex);
    const foreseen = rowAt(faces.pathEnds, vertex) - times(move, ahead);
    const start = foreseen - move;
    const early = square(rowAt(self.previous, vertex) - before - start);
    const late = square(rowAt(self.current, vertex) - after - foreseen);
    setRowAt(faces.pathStarts, vertex, start);
    if (greater(early, late) <= farthest * farthest) continue;
    renewPath(self, faces, vertex);
    hasStrays = true;
  }
  return hasStrays;
}
