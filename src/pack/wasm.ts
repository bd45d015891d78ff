// The only file that touches the loader, which its makers have deprecated.
import { instantiateSync } from '@assemblyscript/loader';
import type { Exports } from '../../build/generated/bindings.js';
import { binary } from './binary.js';
import type { WasmSupport } from './create.js';

const compiled: (WebAssembly.Module | undefined)[] = [];

export const wasm: WasmSupport = {
  // Under a content security policy `validate` says yes and compiling still throws, so compiling is the test.
  compile(isShared) {
    if (typeof WebAssembly === 'undefined') return 'This host has no WebAssembly; turn it on (in Node, run without --jitless) for full speed.';
    try {
      return (compiled[+isShared] ??= new WebAssembly.Module(binary(isShared)));
    } catch (error) {
      return WebAssembly.validate(binary(isShared))
        ? `This host forbids compiling WebAssembly (${(error as Error).message}); add 'wasm-unsafe-eval' to script-src, or pass carom/carom.wasm as the module option.`
        : 'This host has no WebAssembly SIMD; a newer browser or runtime would give full speed.';
    }
  },

  // The raw exports: the loader's wrappers cost time at every call.
  instantiate: (module, env) => instantiateSync(module, { env } as never).instance.exports as unknown as Exports,
};
