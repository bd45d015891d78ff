// For a kernel that needs all its items at once, such as a search: foreign arrays are copied whole
// instead of being streamed.
import type { Floats, Numbers } from '../arguments/types.js';
import { aligned } from './arena.js';
import type { Call } from './call.js';
import { STREAM_AT, STREAM_BYTES } from './layout.js';

interface Copy {
  readonly array: Numbers;
  readonly address: number;
}

/** Only what has changed is written, so that the rest of a `Float64Array` keeps all its digits. */
function writeChanges(floats: Float32Array, { array, address }: Copy): void {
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

/**
 * Memory for one call: the area for streaming as far as it goes, and then the arena. Its `release`
 * comes last, in any case.
 */
export class Scratch {
  private next = STREAM_AT;
  private readonly outputs: Copy[] = [];

  constructor(private readonly call: Call) {}

  /** A full arena is an error. */
  take(bytes: number): number {
    return this.tryToTake(bytes) || this.call.core.borrow(bytes, this.call.name, false);
  }

  /** The address is 0 if the arena is full. */
  tryToTake(bytes: number): number {
    const address = this.next;
    if (address + aligned(bytes) > STREAM_AT + STREAM_BYTES)
      return this.call.core.borrow(bytes, undefined, false);
    this.next += aligned(bytes);
    return address;
  }

  /** Points each foreign operand at a copy. */
  copyIn(): void {
    const { core, list } = this.call;
    for (const operand of list) {
      for (let axis = 0; operand.isForeign && axis < operand.partCount; axis++) {
        if (operand.parts[axis].address !== 0) continue;
        const { array } = operand.parts[axis];
        const address = this.take(4 * array.length);
        (operand.spec.kind === 'indices' ? core.words : core.floats).set(array, address >> 2);
        operand.point(axis, address);
        if (operand.spec.output) this.outputs.push({ array, address });
      }
    }
  }

  /** Runs a kernel twice. With no workspace it only says, as an f64, how many bytes it needs. */
  runWithWorkspace(count: number, workspaceField: number, bytesField: number): void {
    const { call } = this;
    call.setWord(workspaceField, 0);
    call.runItems(count);
    call.setWord(workspaceField, this.take(call.doubleAt(bytesField)));
    call.runItems(count);
  }

  copyBack(): void {
    for (const copy of this.outputs) writeChanges(this.call.core.floats, copy);
  }

  /** Gives back the call's memory, and drops its references to foreign arrays. */
  release(): void {
    this.call.core.returnBorrowed();
    for (const operand of this.call.list) if (operand.isForeign) operand.forget();
  }
}
