// One pack serves all forces, and holds only what one of them needs during its tick. Whatever lasts
// longer is in ordinary arrays, so a force that is dropped is collected like any object.
import { coreCode } from '../../../build/generated/code.js';
import type { PackCore } from '../../core/pack/core.js';
import { createPackOn } from '../../core/pack/create.js';
import { MOST_BYTES } from '../../core/pack/layout.js';
import { wasm } from '../../core/pack/wasm.js';
import { webWorkers } from '../../core/threads/web.js';

const LEAST_BYTES = 8 << 20;
/** Enough for the search of `forceCollide` to borrow, for each byte of the arrays. */
const BORROWED_SHARE = 7;

/** Hands out the arrays of one tick, one after another. They hold anything at first. */
export class TickMemory {
  readonly pack: PackCore;
  private readonly block: Float32Array;
  private used = 0;

  constructor(readonly words: number) {
    const maxBytes = Math.min(4 * words * (1 + BORROWED_SHARE), MOST_BYTES);
    this.pack = createPackOn(coreCode, { wasm, workers: webWorkers }, { maxBytes }) as PackCore;
    this.block = this.pack.f32(words);
  }

  reset(): this {
    this.used = 0;
    return this;
  }

  floats(length: number): Float32Array {
    const first = this.used;
    this.used += 16 * Math.ceil(length / 16);
    return this.block.subarray(first, first + length);
  }
}

let memory: TickMemory | undefined;

/**
 * For a tick whose few arrays hold so many numbers in all. It takes back those of the last tick.
 */
export function memoryFor(numbers: number): TickMemory {
  const words = numbers + 256;
  if (!memory || memory.words < words) {
    memory?.pack.dispose();
    // If this throws, the next tick starts afresh.
    memory = undefined;
    memory = new TickMemory(Math.max(Math.ceil(1.5 * words), LEAST_BYTES / 32));
  }
  return memory.reset();
}
