import { Operand } from '../../core/pack/operand';
import { PeriodicCall } from '../spatial/period';

export const enum PairLaw {
  lennardJones,
  table,
}

@unmanaged export class PairForcesCall extends PeriodicCall {
  pairs: Operand;
  position: Operand;
  force: Operand;
  itemCount: i32;

  law: PairLaw;
  range: f32;
  epsilon: f32;
  sigma: f32;
  /** The table: its floats, and how many there are. */
  values: usize;
  valueCount: i32;

  /** Memory for the call. With 0, the call only works out `workspaceBytes`. */
  workspace: usize;
  workspaceBytes: f64;
  energy: f64;

  /** A row for each value of the table. It follows the parts in the workspace. */
  knots: usize;
  /** The list is cut into parts. Each has a record for each item, and then its energy. */
  partBytes: usize;
  partCount: i32;
  pairsEachPart: i32;
  pairCount: i32;
}
