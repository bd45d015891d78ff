// Lets a kernel write integers through an operand.
import { typedArrayName, wrongType } from '../arguments/errors.js';
import type { Call } from './call.js';

/** The same array gets the same view, which an operand then knows that it has checked. */
const FLOAT_VIEWS = new WeakMap<Int32Array, Float32Array>();

/**
 * Operands are floats. Copies between float arrays keep every bit, so integers can pass as those.
 */
export function asFloats(call: Call, name: string, array: Int32Array | undefined): unknown {
  if (array === undefined) return undefined;
  if (typedArrayName(array) !== 'Int32Array')
    throw wrongType(call.name, name, 'an Int32Array', array);
  if (call.core.isFreed(array)) throw new TypeError(`${call.name}: ${name} has been freed`);
  let view = FLOAT_VIEWS.get(array);
  if (view?.length !== array.length)
    FLOAT_VIEWS.set(array, (view = new Float32Array(array.buffer, array.byteOffset, array.length)));
  return view;
}
