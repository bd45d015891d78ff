import { drop, either } from '../../core/lanes/lanes';
import { spread } from '../../core/lanes/layout';
import { forComponents } from '../../core/pack/components';
import { BLOCK } from '../../core/pack/memory';
import { addressOf, KernelCall, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { isImmovable } from './law';

@unmanaged export class TransferCall extends KernelCall {
  massA: Operand;
  velocityA: Operand;
  afterA: Operand;
  massB: Operand;
  velocityB: Operand;
  out: Operand;
}

const LEAST_SHARED = 98304;

/**
 * vB' = vB + (mA / mB)·(vA − vA'). With an immovable body, momentum decides nothing and B keeps its
 * velocity.
 */
function transfer<T>(context: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  const call = changetype<TransferCall>(context);
  const lanes = sizeof<T>() >> 2;
  let massA = addressOf(call.massA, 0, begin);
  let massB = addressOf(call.massB, 0, begin);
  let before = addressOf(call.velocityA, axis, begin);
  let after = addressOf(call.afterA, axis, begin);
  let velocityB = addressOf(call.velocityB, axis, begin);
  let out = addressOf(call.out, axis, begin);
  const massAStep = lanes * call.massA.stride;
  const massBStep = lanes * call.massB.stride;
  const beforeStep = isVector<T>() ? 16 : call.velocityA.stride;
  const afterStep = isVector<T>() ? 16 : call.afterA.stride;
  const velocityBStep = isVector<T>() ? 16 : call.velocityB.stride;
  const outStep = isVector<T>() ? 16 : call.out.stride;
  for (; begin < end; begin += <i32>lanes, massA += massAStep, massB += massBStep) {
    const a = load<T>(massA);
    const b = load<T>(massB);
    const ratio = drop<T>(either<T>(isImmovable<T>(a), isImmovable<T>(b)), a / b);
    for (let part = 0; part < width; part++) {
      const lost = load<T>(before) - load<T>(after);
      store<T>(out, load<T>(velocityB) + spread<T>(ratio, width, part) * lost);
      before += beforeStep;
      after += afterStep;
      velocityB += velocityBStep;
      out += outStep;
    }
  }
}

function transferWide(call: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  if (IS_WIDE) transfer<Wide>(call, axis, width, begin, end);
}

function transferSingly(call: usize, begin: i32, end: i32): void {
  for (let axis = 0; axis < changetype<TransferCall>(call).dim; axis++)
    transfer<f32>(call, axis, 1, begin, end);
}

function transferRange(call: usize, begin: i32, end: i32): void {
  forComponents(call, begin, end, transferWide, transferSingly);
}

export function momentumTransfer(call: TransferCall, count: i32): void {
  parallelFor(transferRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / call.dim);
}
