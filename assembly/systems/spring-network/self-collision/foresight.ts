// How far ahead a search for pairs looks. It foresees that each vertex goes on as in this substep.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { over, Row, square, zeroRow } from '../../../core/lanes/rows';
import { rowAt, SelfCollision } from './records';

/** The share of the skin that a vertex may stray by. The rest is for the contacts' own pushes. */
export const STRAYING: f32 = 0.8;

export function meanMoveOf(self: SelfCollision): Row {
  const current = self.current;
  const previous = self.previous;
  let sum = zeroRow();
  for (let vertex = 0, count = self.count; vertex < count; vertex++)
    sum += rowAt(current, vertex) - rowAt(previous, vertex);
  return over(sum, <f32>self.count);
}

/** How far the usual vertex goes among the others in this substep. */
export function usualMoveOf(self: SelfCollision, meanMove: Row): f32 {
  const current = self.current;
  const previous = self.previous;
  let squares: f32 = 0;
  for (let vertex = 0, count = self.count; vertex < count; vertex++)
    squares += square(rowAt(current, vertex) - rowAt(previous, vertex) - meanMove);
  return sqrt<f32>(squares / <f32>self.count);
}

/** The substeps, from 1 to `most`, in which that comes to `path`. */
export function horizonOf(self: SelfCollision, meanMove: Row, path: f32, most: i32): i32 {
  const affordable = path / usualMoveOf(self, meanMove);
  return <i32>maximum<f32>(1, minimum<f32>(<f32>most, affordable));
}
