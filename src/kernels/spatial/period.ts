import { PeriodicCall } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { checkNumber, obeys, POSITIVE, type Rule } from '../../core/arguments/values.js';
import type { Call } from '../../core/pack/call.js';

const PERIOD: Rule = { least: 0, most: Infinity, text: 'a length, or Infinity or 0 for no wrap' };

/** Checks and writes a `period`, which may be left out. */
export function setPeriod(call: Call, period: unknown = 0): void {
  if (period === 0 && call.wordAt(PeriodicCall.wraps) === 0) return;
  const lengths =
    typeof period === 'number'
      ? checkNumber(call.name, 'period', period, PERIOD)
      : checkPoint(call.name, 'period', period, call.dim, PERIOD);
  let wrapsAny = false;
  for (let axis = 0; axis < 3; axis++) {
    const length = axis >= call.dim ? 0 : typeof lengths === 'number' ? lengths : lengths[axis];
    const wraps = obeys(length, POSITIVE);
    call.setFloat(PeriodicCall.period + 4 * axis, wraps ? length : 0);
    call.setFloat(PeriodicCall.inversePeriod + 4 * axis, wraps ? 1 / length : 0);
    wrapsAny ||= wraps;
  }
  call.setWord(PeriodicCall.wraps, wrapsAny ? 1 : 0);
}
