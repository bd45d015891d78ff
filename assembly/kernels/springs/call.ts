// What both ways of taking springs share.
import { Row } from '../../core/lanes/rows';
import { itemAt, readItem, VectorShape, writeItem } from '../../core/pack/items';
import { Operand } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';
import { PeriodicCall } from '../spatial/period';

@unmanaged export class SpringsCall extends PeriodicCall {
  springs: Operand;
  position: Operand;
  velocity: Operand;
  force: Operand;
  restLength: Operand;
  stiffness: Operand;
  damping: Operand;
  totals: Totals;
}

@inline export function pullTogether(
  force: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
  pull: Row,
): void {
  const atA = itemAt(force, shape, first, load<usize>(ends));
  const atB = itemAt(force, shape, first, load<usize>(ends, 4));
  writeItem(force, shape, atA, readItem(force, shape, atA) + pull);
  writeItem(force, shape, atB, readItem(force, shape, atB) - pull);
}
