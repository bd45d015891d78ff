// The lists of indices that a search writes.
import { typedArrayName, wrongType } from '../../core/arguments/errors.js';
import type { Call } from '../../core/pack/call.js';

/** Refuses an output that shares bytes with the span [begin, end) of another argument. */
export function checkApartFrom(
  call: Call,
  name: string,
  output: ArrayBufferView,
  otherName: string,
  other: { buffer: unknown; begin: number; end: number },
): void {
  const { buffer, byteOffset, byteLength } = output;
  if (other.buffer === buffer && other.begin < byteOffset + byteLength && byteOffset < other.end) {
    throw new RangeError(
      `${call.name}: ${name} overlaps ${otherName}; it must be apart from every other argument`,
    );
  }
}

/**
 * Returns its address, or 0 if it has to be copied. `mayBeShort` is left out where 16 bits are
 * never enough.
 */
export function checkIndexOutput(
  call: Call,
  name: string,
  output: Uint32Array | Int32Array | Uint16Array,
  mayBeShort?: boolean,
): number {
  const type = typedArrayName(output);
  if (type !== 'Uint32Array' && type !== 'Int32Array' && !(type === 'Uint16Array' && mayBeShort)) {
    const short = mayBeShort === undefined ? '' : ', or a Uint16Array for up to 65536 items';
    throw wrongType(call.name, name, `a Uint32Array or Int32Array${short}`, output);
  }
  for (const operand of call.list) {
    for (let axis = 0; axis < operand.partCount; axis++)
      checkApartFrom(call, name, output, operand.labelOf(axis), operand.parts[axis]);
  }
  return call.core.addressOf(call.name, name, output, 'Uint32Array');
}
