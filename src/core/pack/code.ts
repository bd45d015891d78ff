/**
 * One subject's compiled code, from build/generated/code.js. The kernel or class that needs it
 * imports it, so a bundler drops the rest. `carom/js` has no binary, and `carom/wasm` no fallback.
 */
export interface Code<Exports> {
  readonly name: string;
  /** Every module that the user's bundler has kept. */
  readonly bundled: readonly Code<unknown>[];
  readonly binary?: Binary;
  readonly fallback?: (imports: Imports) => Exports;
}

/** WASM as text, for `decode`. */
export interface Binary {
  /** Runs of bytes with spaces between them, the commonest first. */
  readonly words: string;
  /** Places in `words`. */
  readonly instructions: string;
  /** The byte after each instruction that names a local. */
  readonly locals: string;
  readonly length: number;
  /** The place of the one byte that differs for a shared memory. */
  readonly memoryFlagAt: number;
}

/**
 * What every module is linked to: the memory and the function table, what its thread owns, and the
 * core's exports.
 */
export interface Imports {
  readonly env: object;
  readonly host: object;
  core?: object;
}
