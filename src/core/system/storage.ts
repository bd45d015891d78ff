import type { Numbers } from '../arguments/types.js';
import { checkNumber, NOT_NEGATIVE } from '../arguments/values.js';
import type { Span } from '../pack/arena.js';
import type { Code } from '../pack/code.js';
import { openPack, type PackArray, type PackArrayType, type PackCore } from '../pack/core.js';
import type { Pack } from '../pack/types.js';

/** The pack memory that one system owns. An array's address in WASM is its `byteOffset`. */
export class Storage<Exports = unknown> {
  readonly core: PackCore;
  /** The functions of the system's subject. */
  readonly exports: Exports;
  private readonly spans = new Map<PackArray, Span>();
  private isDisposed = false;

  /** `name` is the system's class, for errors. */
  constructor(
    pack: Pack,
    private readonly name: string,
    code: Code<Exports>,
  ) {
    this.core = openPack(name, pack);
    this.exports = this.core.load(name, code);
  }

  f32(lengthOrValues: number | Numbers): Float32Array {
    return this.allocate(Float32Array, lengthOrValues);
  }

  u32(lengthOrValues: number | Numbers): Uint32Array {
    return this.allocate(Uint32Array, lengthOrValues);
  }

  i32(lengthOrValues: number | Numbers): Int32Array {
    return this.allocate(Int32Array, lengthOrValues);
  }

  /** The address of zeroed bytes that last as long as the system. */
  bytes(byteLength: number): number {
    return this.u32(Math.ceil(byteLength / 4)).byteOffset;
  }

  /** Gives back one array early, such as working space for the set-up. */
  release(array: PackArray): void {
    this.core.release(this.spans.get(array) as Span, array);
    this.spans.delete(array);
  }

  /** Runs a constructor's work. If it throws, the pack is as it was. */
  build<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      this.dispose();
      throw error;
    } finally {
      this.core.returnBorrowed();
    }
  }

  /** Begins a method: refuses a disposed system or pack. */
  open(call: string): PackCore {
    if (this.isDisposed) throw new TypeError(`${call}: this ${this.name} has been disposed`);
    return openPack(call, this.core);
  }

  /** Begins a step. Returns dt as f32. */
  openStep(call: string, dt: unknown): number {
    this.open(call);
    return Math.fround(checkNumber(call, 'dt', dt, NOT_NEGATIVE));
  }

  dispose(): void {
    this.isDisposed = true;
    for (const array of [...this.spans.keys()].reverse()) this.release(array);
  }

  private allocate<T extends PackArray>(Type: PackArrayType<T>, source: number | Numbers): T {
    const length = typeof source === 'number' ? source : source.length;
    const span = this.core.allocate(this.name, 4 * length);
    const array = new Type(this.core.buffer, span.begin, length);
    if (typeof source !== 'number') array.set(source);
    this.spans.set(array, span);
    return array;
  }
}
