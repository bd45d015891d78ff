// The entry point for Node and Bun. It is the only one that reaches their built-in modules.
import { coreCode } from '../build/generated/code.js';
import { createPackOn } from './core/pack/create.js';
import type { Pack, PackOptions } from './core/pack/types.js';
import { wasm } from './core/pack/wasm.js';
import { nodeWorkers } from './core/threads/node.js';

export * from './api.js';

export function createPack(options?: PackOptions): Pack {
  return createPackOn(coreCode, { wasm, workers: nodeWorkers }, options);
}
