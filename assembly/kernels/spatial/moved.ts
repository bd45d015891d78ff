// `separate` moves copies of the centres, in sorted order, so that the search goes on seeing the
// spheres where they were.
import { readRow, Row, rowOf, setRow, writeRow } from '../../core/lanes/rows';
import { Operand } from '../../core/pack/operand';
import { SearchCall } from './call';

@unmanaged export class SeparateCall extends SearchCall {
  mass: Operand;
  strength: f32;
  /** Two spheres whose squared distance is under this do not meet across an edge. */
  directSquared: f32;
  /** In sorted order: the centres that move, and a float for each sphere. */
  moved: usize;
  inverseMasses: usize;
}

@inline export function movedBytes(dim: i32): usize {
  return dim == 2 ? 8 : 16;
}

@inline export function readMoved(address: usize, dim: i32): Row {
  return dim == 2 ? readRow(address, 2) : rowOf(address, 0);
}

@inline export function writeMoved(address: usize, dim: i32, center: Row): void {
  if (dim == 2) writeRow(address, 2, center);
  else setRow(address, 0, center);
}
