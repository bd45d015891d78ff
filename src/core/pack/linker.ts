import type { Code, Imports } from './code.js';

/** Instantiates a subject's WASM, or says why it cannot. */
export type WasmLoader = <Exports>(code: Code<Exports>) => Exports | string;

/** Instantiates each subject's code on one pack's memory, when it is first used. */
export class Linker {
  /**
   * Why a subject runs on JS in a pack that has WASM. Both give the same bits, so they can share a
   * memory.
   */
  lateFallback: string | undefined;
  /** By name: each entry point has a `Code` of its own, and a subject has one part of the table. */
  private readonly loaded = new Map<string, unknown>();
  private readonly onJs = new Set<unknown>();
  private fallbackImports: Imports;

  constructor(
    buffer: ArrayBufferLike,
    threadScratch: number,
    private loadWasm?: WasmLoader,
  ) {
    this.fallbackImports = { env: { memory: { buffer }, table: [] }, host: { threadScratch } };
  }

  load<Exports>(call: string, code: Code<Exports>): Exports {
    if (!this.loaded.has(code.name)) this.loaded.set(code.name, this.instantiate(call, code));
    return this.loaded.get(code.name) as Exports;
  }

  /** Drops every reference to the memory. */
  unlink(): void {
    this.loaded.clear();
    this.onJs.clear();
    this.loadWasm = undefined;
    this.fallbackImports = { env: {}, host: {} };
  }

  /** Whether two subjects' exports are on one back end, and so share a function table. */
  canCall(caller: unknown, callee: unknown): boolean {
    return this.onJs.has(caller) === this.onJs.has(callee);
  }

  private instantiate<Exports>(call: string, code: Code<Exports>): Exports {
    const outcome = this.loadWasm?.(code);
    if (outcome && typeof outcome !== 'string') return outcome;
    if (!code.fallback) {
      throw new TypeError(
        `${call}: carom/wasm holds no JS back end, which this pack needs; import 'carom' instead. ${outcome ?? ''}`.trim(),
      );
    }
    if (outcome) this.lateFallback = `${call} runs on the JS back end. ${outcome}`;
    const exports = code.fallback(this.fallbackImports);
    this.onJs.add(exports);
    return exports;
  }
}
