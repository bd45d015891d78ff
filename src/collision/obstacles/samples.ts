// Refuses a grid with a sample that is not finite, which would be a hole in its solid. To scan a
// large grid at every call would cost more than the call. So one that lies in the pack is scanned
// when it is first seen, and again whenever a query has come upon such a sample.
import { Address, TableHeader, TableLayout } from '../../../build/generated/bindings.js';
import { checkValues } from '../../core/arguments/arrays.js';
import { LARGEST } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import { FINITE } from '../../core/arguments/values.js';
import type { PackCore } from '../../core/pack/core.js';

/** What `badSamplesIn` was when each array was last found good. */
const SCANNED = new WeakMap<Numbers, number>();

export const badSamplesIn = (core: PackCore): number =>
  core.words[(Address.obstacles + TableLayout.header + TableHeader.badSamples) >> 2];

/** `address` is that of the values, or of their copy. */
export function checkSamples(core: PackCore, call: string, values: Numbers, address: number): void {
  if (!core.checks && SCANNED.get(values) === badSamplesIn(core)) return;
  if (core.exports.anyBeyond(address, values.length, LARGEST))
    checkValues(call, 'values', values, FINITE);
  if ((values as Float32Array).buffer === core.buffer) SCANNED.set(values, badSamplesIn(core));
}
