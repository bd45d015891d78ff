// The balls' energy. Immovable balls have none.
import { floatAt } from '../../../core/lanes/lists';
import { BallsRecord } from '../state/world';

/** The square of an item's `width` floats. */
function squareAt(array: usize, item: i32, width: i32): f64 {
  let total: f64 = 0;
  for (let axis = 0; axis < width; axis++) {
    const value = <f64>floatAt(array, width * item + axis);
    total += value * value;
  }
  return total;
}

export function ballsKineticEnergy(record: BallsRecord): f64 {
  let total: f64 = 0;
  for (let item = 0; item < record.count; item++) {
    const mass = <f64>floatAt(record.mass, item);
    if (mass == Infinity) continue;
    let squared = squareAt(record.velocity, item, record.dim);
    if (record.spinEase > 0) {
      const radius = <f64>floatAt(record.radius, item);
      const turning = squareAt(record.angularVelocity, item, record.dim == 3 ? 3 : 1);
      squared += (turning * radius * radius) / record.spinEase;
    }
    total += 0.5 * mass * squared;
  }
  return total;
}

export function ballsPotentialEnergy(record: BallsRecord): f64 {
  const gravity = changetype<usize>(record) + offsetof<BallsRecord>('gravity');
  let total: f64 = 0;
  for (let item = 0; item < record.count; item++) {
    const mass = <f64>floatAt(record.mass, item);
    if (mass == Infinity) continue;
    for (let axis = 0; axis < record.dim; axis++)
      total -= mass * floatAt(record.position, record.dim * item + axis) * floatAt(gravity, axis);
  }
  return total;
}
