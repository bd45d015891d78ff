// Compiles and instantiates WASM. It is the only file that touches the loader, which its makers
// have deprecated.
import { Modules } from '../../../build/generated/bindings.js';
import type { Binary, Code, Imports } from './code.js';
import type { WasmSupport } from './create.js';
import { decode } from './decode.js';

type Loader = typeof import('@assemblyscript/loader');

const SHARED_WITH_MAXIMUM = 3;

/** By subject, for unshared and for shared memory. All packs use the same modules. */
const compiled = [new Map<string, WebAssembly.Module>(), new Map<string, WebAssembly.Module>()];

/**
 * The core with an empty custom section that makes it as large as the largest subject. A host that
 * limits what it compiles at once (Chrome before 115 stops at 4 KB on the main thread) then refuses
 * in `createPack`, which can still fall back.
 */
function padded(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const size = Modules.largestBytes;
  const sectionHeader = [0, 0x80 | (size & 0x7f), 0x80 | ((size >> 7) & 0x7f), size >> 14];
  const result = new Uint8Array(bytes.length + sectionHeader.length + size);
  result.set(bytes);
  result.set(sectionHeader, bytes.length);
  return result;
}

function compileBinary(name: string, binary: Binary, isShared: boolean): WebAssembly.Module {
  const bytes = decode(binary);
  if (isShared) bytes[binary.memoryFlagAt] = SHARED_WITH_MAXIMUM;
  return new WebAssembly.Module(name === 'core' ? padded(bytes) : bytes);
}

/** Cloudflare's runtime compiles bytes only while a script starts, and not in its handlers. */
const isWorkerd = (): boolean => globalThis.navigator?.userAgent === 'Cloudflare-Workers';

/** A limit on a module's size holds for compiling it and for instantiating it. */
const whyTooLarge = ({ message }: RangeError): string =>
  `This host refused WebAssembly (${message}); it may be short of address space, or take large modules only in a worker.`;

function whyRefused(error: Error, binary: Binary): string {
  // Every module uses SIMD. Under a content security policy `validate` says yes, and compiling
  // still throws.
  if (!WebAssembly.validate(decode(binary)))
    return 'This host has no WebAssembly SIMD; update it for full speed.';
  if (isWorkerd()) {
    return 'This host compiles WebAssembly only at start-up; call createPack at the top level, or pass carom/carom.wasm as the module option.';
  }
  if (error instanceof RangeError) return whyTooLarge(error);
  return (
    `This host refused to compile WebAssembly (${error.message}); in a page, add 'wasm-unsafe-eval' ` +
    "to the content security policy's script-src, or pass carom/carom.wasm as the module option."
  );
}

function exportsOf(module: WebAssembly.Module, imports: Imports): object {
  // The loader makes a TextDecoder as it starts, which jsdom and audio worklets lack. `require`
  // puts that off until here.
  if (typeof TextDecoder === 'undefined')
    return new WebAssembly.Instance(module, imports as never).exports;
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const loader: Loader = require('@assemblyscript/loader');
  // The raw exports: the loader's wrappers cost time at every call.
  return loader.instantiateSync(module, imports as never).instance.exports;
}

export const wasm: WasmSupport = {
  compile({ name, binary }: Code<unknown>, isShared) {
    if (typeof WebAssembly === 'undefined')
      return 'This host has no WebAssembly; turn it on (in Node, run without --jitless) for full speed.';
    if (!binary)
      return "It was imported from carom/js, which holds no WebAssembly; import 'carom' instead.";
    const modules = compiled[isShared ? 1 : 0];
    try {
      if (!modules.has(name)) modules.set(name, compileBinary(name, binary, isShared));
      return modules.get(name) as WebAssembly.Module;
    } catch (error) {
      return whyRefused(error as Error, binary);
    }
  },

  compileAhead({ bundled }, isShared) {
    if (isWorkerd()) for (const code of bundled) wasm.compile(code, isShared);
  },

  instantiate(module, imports) {
    try {
      return exportsOf(module, imports);
    } catch (error) {
      if (error instanceof RangeError) return whyTooLarge(error);
      throw error;
    }
  },
};
