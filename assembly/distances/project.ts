import { makeRow, Row, times } from '../lanes/rows';
import { itemAt, itemDot, readItem, shapeOf, VectorShape, writeItem } from '../pack/items';
import { isArray, KernelCall, Operand } from '../pack/operand';
import { checkedInverse, COINCIDENT, excessOf } from './law';

@unmanaged export class DistancesCall extends KernelCall {
  pairs: Operand;
  position: Operand;
  mass: Operand;
  restLength: Operand;
  strength: Operand;
}

@inline function projectAll(call: DistancesCall, shape: VectorShape, count: i32): void {
  const position = call.position;
  const first = position.x;
  const hasMasses = isArray(call.mass);
  const mass = call.mass.x;
  const restLength = call.restLength.x;
  const restLengthStride = call.restLength.stride;
  const strength = call.strength.x;
  const strengthStride = call.strength.stride;
  const pairs = call.pairs.x;
  if (!hasMasses && load<f32>(mass) == Infinity) return;
  for (let pair: usize = 0; pair < <usize>count; pair++) {
    const a = load<usize>(pairs + 8 * pair);
    const b = load<usize>(pairs + 8 * pair, 4);
    let shareA = load<f32>(strength + pair * strengthStride) * <f32>0.5;
    let shareB = shareA;
    if (hasMasses) {
      const inverseA = checkedInverse(load<f32>(mass + 4 * a));
      const inverseB = checkedInverse(load<f32>(mass + 4 * b));
      const whole = shareA * 2;
      shareA = whole * (inverseA / (inverseA + inverseB));
      shareB = whole * (inverseB / (inverseA + inverseB));
    }
    const atA = itemAt(position, shape, first, a);
    const atB = itemAt(position, shape, first, b);
    const placeA = readItem(position, shape, atA);
    const placeB = readItem(position, shape, atB);
    const wanted = load<f32>(restLength + pair * restLengthStride);
    let offset: Row = placeB - placeA;
    const squared = itemDot(shape, offset, offset);
    // Two immovable ends have no shares, and a bad value must stay in its own item.
    if (!(squared + wanted + shareA < Infinity) || a == b) continue;
    let excess = excessOf(squared, wanted);
    if (squared < COINCIDENT) {
      // As with a spring, they are taken to lie along +x.
      offset = makeRow(1, 0, 0);
      excess = -wanted;
    }
    writeItem(position, shape, atA, placeA + times(offset, excess * shareA));
    writeItem(position, shape, atB, placeB - times(offset, excess * shareB));
  }
}

/** Each pair sees the positions that the pairs before it left, so this runs on one thread. */
export function projectDistances(call: DistancesCall, count: i32): void {
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2) projectAll(call, VectorShape.interleaved2, count);
  else if (shape == VectorShape.interleaved3) projectAll(call, VectorShape.interleaved3, count);
  else projectAll(call, VectorShape.any, count);
}
