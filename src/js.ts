// `carom/js`: the same API with neither the loader nor WASM, for hosts such as React Native.
import { coreCode } from '../build/generated/code.js';
import { createPackOn } from './core/pack/create.js';
import type { Pack, PackOptions } from './core/pack/types.js';

export * from './api.js';

/** Makes a pack on the JS back end. @public */
export function createPack(options?: PackOptions): Pack {
  return createPackOn(coreCode, undefined, options);
}
