// What findPairs and separate share. A search needs all its items at once, so foreign arrays are
// copied whole instead of being streamed.
import { SearchCall } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Floats, Numbers } from '../../core/arguments/types.js';
import { checkNumber, FINITE, obeys, type Rule } from '../../core/arguments/values.js';
import { aligned } from '../../core/pack/arena.js';
import type { Call } from '../../core/pack/call.js';
import { STREAM_AT, STREAM_BYTES } from '../../core/pack/layout.js';
import type { Operand, OperandSpec } from '../../core/pack/operand.js';
import type { SearchArguments } from './types.js';

/** Keeps every address in the working memory under 2³². */
const MOST_ITEMS = 2 ** 25;
const RADIUS: Rule = { least: 0, most: 1e18, text: 'a number from 0 to 1e18' };
const PERIOD: Rule = { least: 0, most: Infinity, text: 'a length, or Infinity or 0 for no wrap' };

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

function setPeriod(call: Call, period: unknown): void {
  let lengths: Numbers = [];
  if (typeof period === 'number')
    lengths = Array(call.dim).fill(checkNumber(call.name, 'period', period, PERIOD));
  else if (period !== undefined)
    lengths = checkPoint(call.name, 'period', period, call.dim, PERIOD);
  for (let axis = 0; axis < 3; axis++)
    call.setFloat(SearchCall.period + 4 * axis, obeys(lengths[axis], FINITE) ? lengths[axis] : 0);
}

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

/** Memory for one call: the area for streaming as far as it goes, and then the arena. */
export class Scratch {
  private next = STREAM_AT;

  constructor(private readonly call: Call) {}

  take(bytes: number): number {
    const address = this.next;
    if (address + aligned(bytes) > STREAM_AT + STREAM_BYTES)
      return this.call.core.borrow(bytes, this.call.name, false);
    this.next += aligned(bytes);
    return address;
  }
}

interface Copy {
  readonly operand: Operand;
  readonly array: Numbers;
  readonly address: number;
}

function copyForeign({ core, list }: Call, scratch: Scratch): Copy[] {
  const copies: Copy[] = [];
  for (const operand of list) {
    for (let axis = 0; operand.isForeign && axis < operand.partCount; axis++) {
      if (operand.parts[axis].address !== 0) continue;
      const { array } = operand.parts[axis];
      const address = scratch.take(4 * array.length);
      (operand.spec.kind === 'indices' ? core.words : core.floats).set(array, address >> 2);
      operand.point(axis, address);
      copies.push({ operand, array, address });
    }
  }
  return copies;
}

/** Only what has moved is written, so that the rest of a `Float64Array` keeps all its digits. */
function copyBack(floats: Float32Array, { array, address }: Copy): void {
  const first = address >> 2;
  if (array instanceof Float32Array) {
    array.set(floats.subarray(first, first + array.length));
    return;
  }
  for (let entry = 0; entry < array.length; entry++) {
    const value = floats[first + entry];
    if (value !== Math.fround(array[entry])) (array as Floats)[entry] = value;
  }
}

/** Runs a checked call, and returns how many pairs overlap. Then comes `endSearch`, in any case. */
export function runSearch(call: Call, scratch: Scratch, indices: Numbers | undefined): number {
  const count = indices ? call.count : call.indexedCount;
  const copies = copyForeign(call, scratch);
  call.setWord(SearchCall.itemCount, call.indexedCount);
  call.setWord(SearchCall.isThreaded, call.core.threads > 1 ? 1 : 0);
  call.setWord(SearchCall.workspace, 0);
  call.runItems(count);
  call.setWord(SearchCall.workspace, scratch.take(call.doubleAt(SearchCall.workspaceBytes)));
  call.runItems(count);
  const pairCount = call.doubleAt(SearchCall.pairCount);
  if (indices && pairCount < 0) throw repeatedIndex(call.name, indices);
  for (const copy of copies) if (copy.operand.spec.output) copyBack(call.core.floats, copy);
  return pairCount;
}

/** Gives back the call's memory, and drops its references to foreign arrays. */
export function endSearch({ core, list }: Call): void {
  core.returnBorrowed();
  for (const operand of list) if (operand.isForeign) operand.forget();
}
