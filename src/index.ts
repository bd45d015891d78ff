// The entry point for browsers, and for every host that is not Node or Bun.
import { coreCode } from '../build/generated/code.js';
import { createPackOn } from './core/pack/create.js';
import type { Pack, PackOptions } from './core/pack/types.js';
import { wasm } from './core/pack/wasm.js';
import { webWorkers } from './core/threads/web.js';

export * from './api.js';

/** Makes a pack, at once: there is nothing to await or to fetch. @public */
export function createPack(options?: PackOptions): Pack {
  return createPackOn(coreCode, { wasm, workers: webWorkers }, options);
}
