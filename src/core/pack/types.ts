import type { PackFloats, PackIndices, PackIntegers } from '../arguments/types.js';

declare global {
  // So that these types also compile against libraries that lack `Symbol.dispose`.
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** Options of {@link createPack}. @public */
export interface PackOptions {
  /** `'auto'`, the default, falls back to JS; `'wasm'` throws where it cannot run. */
  backend?: 'auto' | 'wasm' | 'js' | undefined;
  /** From 1, the default, to 64, counting the calling thread. `'auto'` is one a core, up to 8. */
  threads?: number | 'auto' | undefined;
  /**
   * Puts the arrays on a SharedArrayBuffer, for your own workers. Implied by more than one thread.
   */
  shared?: boolean | undefined;
  /**
   * Bytes for arrays and systems: 256 MiB by default, 2,032 MiB at most. It is fixed, so that no
   * array ever detaches.
   */
  maxBytes?: number | undefined;
  /** Kernels also scan every value for NaN, a mass of 0 and the like. Off by default. */
  checks?: boolean | undefined;
  /**
   * A `WebAssembly.Module` compiled from `carom/carom.wasm`, for hosts that forbid compiling bytes.
   */
  module?: object | undefined;
}

/** The compiled kernels and the memory that they work in. @public */
export interface Pack {
  /** What runs the kernels. Both give the same bits. */
  readonly backend: 'wasm' | 'js';
  /**
   * The threads that it really has, the caller included. Final once `ready` has resolved, unless a
   * worker is lost.
   */
  readonly threads: number;
  /** Why the back end, the threads or the memory are less than was asked for. */
  readonly fallbackReason: string | undefined;
  /**
   * Resolves when the workers are up, with the code of every kernel and system used so far, or have
   * failed; it never rejects. Calls made earlier run on the calling thread.
   */
  readonly ready: Promise<void>;
  /** Bytes held by arrays and systems, each array rounded up to 64. */
  readonly bytesInUse: number;
  /** An array that kernels use in place: zeroed, or filled with the values. */
  f32(lengthOrValues: number | ArrayLike<number>): PackFloats;
  /** The same for indices. */
  u32(lengthOrValues: number | ArrayLike<number>): PackIndices;
  /** The same for signed integers, such as an index that may be -1. */
  i32(lengthOrValues: number | ArrayLike<number>): PackIntegers;
  /** One zeroed array a field for `count` items. `fields` gives each name its floats an item. */
  lattice<K extends string>(count: number, fields: Record<K, number>): Record<K, PackFloats>;
  /** Gives an array's space back. Optional: a dropped pack is collected whole. */
  free(array: Float32Array | Uint32Array | Int32Array): void;
  /**
   * Stops the workers and lets go of the memory, which the host frees once the pack's arrays and
   * systems are dropped too. The pack and its systems refuse every later call.
   */
  dispose(): void;
  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void;
}
