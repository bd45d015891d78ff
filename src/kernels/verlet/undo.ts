import type { Floats } from '../../core/arguments/types.js';
import type { Call } from '../../core/pack/call.js';

/**
 * Copies of a call's outputs, from which it can be taken back. Its buffers are reused from call to
 * call.
 */
export class Undo {
  private readonly arrays: Floats[] = [];
  private readonly copies: Floats[] = [];
  private count = 0;

  save(call: Call): void {
    this.count = 0;
    for (const operand of call.list) {
      for (let axis = 0; operand.spec.output && axis < operand.partCount; axis++) {
        const array = operand.parts[axis].array as Floats;
        const copy = this.copies[this.count];
        if (copy?.length === array.length && copy.BYTES_PER_ELEMENT === array.BYTES_PER_ELEMENT)
          copy.set(array);
        else this.copies[this.count] = array.slice();
        this.arrays[this.count++] = array;
      }
    }
  }

  /** `isLive` tells the arrays that are still the caller's from any that were freed meanwhile. */
  restore(isLive: (array: Floats) => boolean): void {
    for (let index = 0; index < this.count; index++) {
      if (isLive(this.arrays[index])) this.arrays[index].set(this.copies[index]);
    }
  }
}
