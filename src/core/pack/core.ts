import type { CoreExports } from '../../../build/generated/bindings.js';
import { checkIndices, checkNumbers } from '../arguments/arrays.js';
import { typedArrayName, wrongType } from '../arguments/errors.js';
import type { Numbers } from '../arguments/types.js';
import { checkInteger, checkObject } from '../arguments/values.js';
import type { Team } from '../threads/team.js';
import { aligned, Arena, type Span } from './arena.js';
import type { Code } from './code.js';
import { makeDisposable } from './disposable.js';
import { arenaAt, MOST_BYTES, RECORDS_AT, STREAM_AT } from './layout.js';
import type { Linker } from './linker.js';
import type { Pack } from './types.js';

/** A memory, and the back end that works in it. */
export interface Instance {
  readonly backend: 'wasm' | 'js';
  readonly core: Code<CoreExports>;
  readonly linker: Linker;
  readonly buffer: ArrayBufferLike;
  /** Bytes for the arena. */
  readonly capacity: number;
}

export type PackArray = Float32Array | Uint32Array | Int32Array;
export interface PackArrayType<T extends PackArray> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
}

/** The pack as kernels and systems see it. */
export class PackCore implements Pack {
  readonly backend: 'wasm' | 'js';
  exports: CoreExports;
  buffer: ArrayBufferLike;
  /** The whole memory, by byte address / 4. */
  floats: Float32Array;
  words: Uint32Array;
  /** The whole memory, by byte address / 8. */
  doubles: Float64Array;
  /** Each kernel's state for this pack, by the kernel's number. */
  readonly calls: unknown[] = [];
  /** Changes whenever an array is freed, which voids what kernels remember of their arguments. */
  epoch = 0;
  isDisposed = false;
  declare [Symbol.dispose]: () => void;

  private readonly capacity: number;
  private arena: Arena;
  private readonly userSpans = new WeakMap<object, Span>();
  private readonly freed = new WeakSet<object>();
  private readonly temporaries: Span[] = [];
  readonly linker: Linker;
  private nextRecord: number = RECORDS_AT;

  constructor(
    instance: Instance,
    private readonly team: Team,
    private readonly reasons: readonly string[],
    readonly checks: boolean,
  ) {
    this.backend = instance.backend;
    this.linker = instance.linker;
    this.buffer = instance.buffer;
    this.capacity = instance.capacity;
    this.floats = new Float32Array(this.buffer);
    this.words = new Uint32Array(this.buffer);
    this.doubles = new Float64Array(this.buffer);
    this.exports = this.load('createPack', instance.core);
    this.arena = new Arena(new Uint8Array(this.buffer), arenaAt(team.size), this.capacity);
    makeDisposable(this);
  }

  get threads(): number {
    return this.team.size;
  }

  get fallbackReason(): string | undefined {
    const reasons = [...this.reasons, this.linker.lateFallback, this.team.failure];
    return reasons.filter(Boolean).join(' ') || undefined;
  }

  get ready(): Promise<void> {
    return this.team.ready;
  }

  get bytesInUse(): number {
    return this.arena.bytesInUse;
  }

  f32(lengthOrValues: number | ArrayLike<number>): Float32Array {
    return this.userArray('pack.f32', Float32Array, lengthOrValues);
  }

  u32(lengthOrValues: number | ArrayLike<number>): Uint32Array {
    return this.userArray('pack.u32', Uint32Array, lengthOrValues);
  }

  i32(lengthOrValues: number | ArrayLike<number>): Int32Array {
    return this.userArray('pack.i32', Int32Array, lengthOrValues);
  }

  lattice<K extends string>(count: number, fields: Record<K, number>): Record<K, Float32Array> {
    const call = 'pack.lattice';
    openPack(call, this);
    checkInteger(call, 'count', count, 0, Number.MAX_SAFE_INTEGER);
    checkObject(call, 'fields', fields);
    const arrays: [string, Float32Array][] = [];
    try {
      for (const [name, width] of Object.entries(fields)) {
        const length = count * checkInteger(call, `fields.${name}`, width, 1, 65536);
        arrays.push([name, this.userArray(call, Float32Array, length)]);
      }
    } catch (error) {
      for (const [, array] of arrays) this.free(array);
      throw error;
    }
    return Object.fromEntries(arrays) as Record<K, Float32Array>;
  }

  free(array: PackArray): void {
    const call = 'pack.free';
    openPack(call, this);
    const span = this.userSpans.get(array);
    if (this.freed.has(array)) throw new TypeError(`${call}: array has already been freed`);
    if (!span)
      throw wrongType(
        call,
        'array',
        "a whole array from this pack's f32, u32, i32 or lattice",
        array,
      );
    this.release(span, array);
  }

  dispose(): void {
    this.isDisposed = true;
    this.team.stop();
    // A host frees a memory only when nothing refers to it, and the user may well keep the pack.
    this.linker.unlink();
    this.calls.length = 0;
    this.exports = {} as CoreExports;
    this.buffer = new ArrayBuffer(0);
    this.floats = new Float32Array(0);
    this.words = new Uint32Array(0);
    this.doubles = new Float64Array(0);
    this.arena = new Arena(new Uint8Array(0), 0, 0);
    this.temporaries.length = 0;
  }

  /** A subject's functions, instantiated on first use. */
  load<Exports>(call: string, code: Code<Exports>): Exports {
    return this.linker.load(call, code);
  }

  /** Room for a kernel's arguments, which lasts as long as the pack. */
  reserveRecord(byteLength: number): number {
    const address = this.nextRecord;
    // The kernels of each entry point have records of their own.
    if (address + byteLength > STREAM_AT) return this.allocate('createPack', byteLength).begin;
    this.nextRecord += aligned(byteLength);
    return address;
  }

  allocate(call: string, byteLength: number, isZeroed = true): Span {
    const span = this.arena.allocate(byteLength, isZeroed);
    if (span) return span;
    throw new RangeError(
      `${call}: no room for ${byteLength} more bytes, with ${this.arena.bytesInUse} of ${this.capacity} in use; ` +
        'dispose of systems and free arrays that are no longer needed (dropping them is not enough), or create the pack with a larger maxBytes',
    );
  }

  release(span: Span, array: PackArray): void {
    if (this.isDisposed) return;
    this.arena.release(span);
    this.freed.add(array);
    this.epoch++;
  }

  /**
   * Memory until `returnBorrowed`. Given `call`, a full arena is an error; otherwise the address is
   * 0.
   */
  borrow(byteLength: number, call?: string, isZeroed = true): number {
    const span = call
      ? this.allocate(call, byteLength, isZeroed)
      : this.arena.allocate(byteLength, isZeroed);
    if (span) this.temporaries.push(span);
    return span?.begin ?? 0;
  }

  returnBorrowed(): void {
    while (this.temporaries.length > 0) this.arena.release(this.temporaries.pop() as Span);
  }

  /**
   * The address of a live array of the pack that has the given class, or 0 for an array that must
   * be copied.
   */
  addressOf(
    call: string,
    name: string,
    array: Numbers,
    type: 'Float32Array' | 'Uint32Array',
  ): number {
    const view = array as Float32Array;
    if (view.buffer !== this.buffer) return 0;
    if (this.isDead(view)) throw new TypeError(`${call}: ${name} has been freed`);
    // An index has the same bits signed or not, and a negative one is out of range either way.
    const given = typedArrayName(view);
    return (given === 'Int32Array' ? 'Uint32Array' : given) === type ? view.byteOffset : 0;
  }

  isFreed(view: ArrayBufferView): boolean {
    return view.buffer === this.buffer && this.isDead(view);
  }

  private isDead(view: ArrayBufferView): boolean {
    return (
      this.freed.has(view) || !this.arena.holds(view.byteOffset, view.byteOffset + view.byteLength)
    );
  }

  private userArray<T extends PackArray>(
    call: string,
    Type: PackArrayType<T>,
    source: number | ArrayLike<number>,
  ): T {
    openPack(call, this);
    const length =
      typeof source === 'number'
        ? checkInteger(call, 'length', source, 0, Number.MAX_SAFE_INTEGER)
        : this.checkSource(call, source).length;
    if (typeof source !== 'number' && (Type as unknown) === Uint32Array)
      checkIndices(call, 'values', source, 2 ** 32);
    if (typeof source !== 'number' && (Type as unknown) === Int32Array)
      for (let at = 0; at < length; at++)
        if ((source[at] | 0) !== source[at])
          checkInteger(call, `values[${at}]`, source[at], -(2 ** 31), 2 ** 31 - 1);
    const span = this.allocate(call, 4 * length);
    const array = new Type(this.buffer, span.begin, length);
    if (typeof source !== 'number') array.set(source);
    this.userSpans.set(array, span);
    return array;
  }

  private checkSource(call: string, source: ArrayLike<number>): Numbers {
    const isBareArrayLike =
      typeof source === 'object' &&
      !Array.isArray(source) &&
      !ArrayBuffer.isView(source) &&
      source?.length <= MOST_BYTES / 4;
    const values = checkNumbers(
      call,
      'values',
      isBareArrayLike ? Array.from(source) : source,
      'a length or an array of numbers',
    );
    this.addressOf(call, 'values', values, 'Float32Array');
    return values;
  }
}

function notAPack(call: string, given: Partial<Pack> | undefined): TypeError {
  if (!given?.lattice) return wrongType(call, 'pack', 'a pack from createPack', given);
  return new TypeError(
    `${call}: pack comes from another copy of carom; install one version, and load it by import or by require, not both`,
  );
}

function unusable(call: string, pack: PackCore): TypeError {
  if (pack.isDisposed) return new TypeError(`${call}: the pack has been disposed`);
  return new TypeError(
    `${call}: the pack's memory is detached: an array's buffer was transferred, as by postMessage; ` +
      'make a new pack, and send array.slice() instead',
  );
}

/** The inside of a pack that can still be used. */
export function openPack(call: string, pack: Pack): PackCore {
  if (!(pack instanceof PackCore)) throw notAPack(call, pack);
  if (pack.words.length === 0) throw unusable(call, pack);
  return pack;
}
