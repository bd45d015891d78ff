import { wrongValue } from '../arguments/errors.js';
import type { Numbers } from '../arguments/types.js';
import type { Rule } from '../arguments/values.js';
import type { Call } from './call.js';
import type { Operand } from './operand.js';

/** What the kernel's subject must export, from assembly/core/pack/range.ts. */
interface Scanner {
  anyOutside(list: number, count: number, least: number, most: number): number;
}

/**
 * Refuses a value outside an operand's rule, such as a mass of 0, in the items that `indices`
 * names, or in all. The other slots may hold anything. A NaN passes, and stays in its own item.
 */
export function checkRange(call: Call, operand: Operand, indices: Numbers | undefined): void {
  if (operand.partCount === 0) return;
  const { least, most, text } = operand.spec.rule as Rule;
  const { array, address } = operand.parts[0];
  const { length } = indices ?? array;
  // WASM scans a whole array in the time that JS takes for a few of its items.
  const isScanned = address !== 0 && array.length < 16 * length;
  if (isScanned && !(call.exports as Scanner).anyOutside(address, array.length, least, most))
    return;
  for (let entry = 0; entry < length; entry++) {
    const item = indices ? indices[entry] : entry;
    if (array[item] < least || array[item] > most)
      throw wrongValue(call.name, `${operand.label}[${item}]`, text, array[item]);
  }
}
