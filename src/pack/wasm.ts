// The only file that touches the loader, which its makers have deprecated.
import { instantiateSync } from '@assemblyscript/loader';
import type { Exports } from '../../build/generated/bindings.js';
import { binary, hasSimd } from './binary.js';
import type { WasmSupport } from './create.js';

const compiled: (WebAssembly.Module | undefined)[] = [];

export const wasm: WasmSupport = {
  // Under a content security policy `validate` says yes and compiling still throws, so compiling is the test.
  compile(isShared) {
    if (typeof WebAssembly === 'undefined') return 'This host has no WebAssembly; turn it on (in Node, run without --jitless) for full speed.';
    try {
      return (compiled[+isShared] ??= new WebAssembly.Module(binary(isShared)));
    } catch (error) {
      if (!hasSimd()) return 'This host has no WebAssembly SIMD; a newer browser or runtime would give full speed.';
      const advice = error instanceof RangeError ? 'it may be short of address space' : "add 'wasm-unsafe-eval' to the content security policy's script-src";
      return `This host refused to compile WebAssembly (${(error as Error).message}); ${advice}, or pass carom/carom.wasm as the module option.`;
    }
  },

  // The raw exports: the loader's wrappers cost time at every call.
  instantiate: (module, env) => instantiateSync(module, { env } as never).instance.exports as unknown as Exports,
};
