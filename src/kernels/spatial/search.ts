// What the searches share.
import { SearchCall } from '../../../build/generated/bindings.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import { FINITE, obeys, type Rule } from '../../core/arguments/values.js';
import type { Call } from '../../core/pack/call.js';
import type { OperandSpec } from '../../core/pack/operand.js';
import { checkRange } from '../../core/pack/range.js';
import type { Scratch } from '../../core/pack/whole.js';
import { setPeriod } from './period.js';
import type { SearchArguments } from './types.js';

/** Keeps every address in the working memory under 2³². */
const MOST_ITEMS = 2 ** 25;
const RADIUS: Rule = { least: 0, most: 1e18, text: 'a number from 0 to 1e18' };

export const INDICES_OPERAND: OperandSpec = {
  field: SearchCall.indices,
  kind: 'indices',
  optional: true,
};

export const RADIUS_OPERAND: OperandSpec = {
  field: SearchCall.radius,
  kind: 'scalars',
  indexed: true,
  rule: RADIUS,
};

/** Slots that `indices` leaves out may hold anything. */
function checkListedValues(call: Call, indices: Numbers): void {
  for (const operand of call.list) {
    const rule = operand.spec.rule ?? FINITE;
    const width = operand.partWidth;
    for (let axis = 0; operand.spec.indexed && axis < operand.partCount; axis++) {
      const { array } = operand.parts[axis];
      for (let entry = 0; entry < width * indices.length; entry++) {
        const at = width * indices[Math.floor(entry / width)] + (entry % width);
        if (!obeys(array[at], rule))
          throw wrongValue(call.name, `${operand.labelOf(axis)}[${at}]`, rule.text, array[at]);
      }
    }
  }
}

/** Comes after the operands are bound. Nothing has been written if it throws. */
export function checkSearch(call: Call, { indices, period }: SearchArguments): void {
  setPeriod(call, period);
  call.checkShapes();
  if (call.indexedCount > MOST_ITEMS)
    throw wrongValue(call.name, 'the number of items', `${MOST_ITEMS} at most`, call.indexedCount);
  checkRange(call, call.operands.radius, indices);
  if (!call.core.checks) return;
  if (indices) checkListedValues(call, indices);
  else for (const operand of call.list) operand.checkValues();
}

function repeatedIndex(call: string, indices: Numbers): RangeError {
  const seen = new Map<number, number>();
  let entry = 0;
  for (; !seen.has(indices[entry]); entry++) seen.set(indices[entry], entry);
  return new RangeError(
    `${call}: indices[${entry}] must name an item that no other entry names, got ${indices[entry]}, as in indices[${seen.get(indices[entry])}]`,
  );
}

/** Runs a checked call, and returns how many pairs overlap. */
export function runSearch(call: Call, scratch: Scratch, indices: Numbers | undefined): number {
  const count = indices ? call.count : call.indexedCount;
  scratch.copyIn();
  call.setWord(SearchCall.itemCount, call.indexedCount);
  call.setWord(SearchCall.isThreaded, call.core.threads > 1 ? 1 : 0);
  scratch.runWithWorkspace(count, SearchCall.workspace, SearchCall.workspaceBytes);
  const pairCount = call.doubleAt(SearchCall.pairCount);
  if (indices && pairCount < 0) throw repeatedIndex(call.name, indices);
  scratch.copyBack();
  return pairCount;
}
