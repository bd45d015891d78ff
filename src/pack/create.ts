// Chooses a back end, memory and threads from what was asked for and what the host allows.
import { Modules, type CoreExports } from '../../build/generated/bindings.js';
import { Team, type WorkerHost } from '../threads/team.js';
import type { Code, Imports } from './code.js';
import { PackCore } from './core.js';
import { scratchOf } from './layout.js';
import { Linker, type WasmLoader } from './linker.js';
import { canShare, NOT_ISOLATED, readOptions } from './options.js';
import { PAGE, refusal, reserve } from './reserve.js';
import type { Pack, PackOptions } from './types.js';

export interface WasmSupport {
  /** The module, or why there is none. */
  compile(code: Code<unknown>, isShared: boolean): WebAssembly.Module | string;
  /** Compiles every subject now, on a host that would not allow it later. */
  compileAhead(core: Code<unknown>, isShared: boolean): void;
  instantiate(module: WebAssembly.Module, imports: Imports): object;
}

/** What an entry point brings for the WASM back end. `carom/js` brings nothing. */
export interface Host {
  readonly wasm: WasmSupport;
  readonly workers: WorkerHost;
}

/** Links a pack's subjects to its core, on this thread and on the workers. */
function wasmLoader(
  wasm: WasmSupport,
  coreModule: WebAssembly.Module,
  memory: WebAssembly.Memory,
  team: Team,
  isShared: boolean,
  isWhole: boolean,
): WasmLoader {
  const table = new WebAssembly.Table({ element: 'anyfunc', initial: Modules.tableSlots });
  const host = { memory, table, threadScratch: scratchOf(0), waitForWorkers: team.waitForWorkers };
  const imports: Imports = { env: { memory, table }, host };
  const coreExports = wasm.instantiate(coreModule, imports);
  imports.core = coreExports;
  return <Exports>(code: Code<Exports>) => {
    if (isWhole || code.name === 'core') return coreExports as Exports;
    const module = wasm.compile(code, isShared);
    if (typeof module === 'string') return module;
    const exports = wasm.instantiate(module, imports);
    team.send(module);
    return exports as Exports;
  };
}

export function createPackOn(
  core: Code<CoreExports>,
  host: Host | undefined,
  options: PackOptions = {},
): Pack {
  const { backend, threads: wanted, mustShare, checks } = readOptions(options, host?.workers);
  const reasons: string[] = [];
  if (wanted > 1 && !canShare()) reasons.push(`Threads need ${NOT_ISOLATED}.`);
  let threads = canShare() ? wanted : 1;
  let isShared = mustShare || threads > 1;

  function onWasm({ wasm, workers }: Host): Pack | string {
    // The exported binary imports unshared memory, so sharing always takes the embedded one.
    let module = (!isShared && options.module) || wasm.compile(core, isShared);
    if (typeof module === 'string') {
      if (!options.module || mustShare) return module;
      reasons.push(
        'Threads need the embedded WebAssembly, which this host does not compile; ask for one thread.',
      );
      [module, threads, isShared] = [options.module, 1, false];
    }
    const makeMemory = (pages: number): WebAssembly.Memory =>
      new WebAssembly.Memory({ initial: pages, maximum: pages, shared: isShared });
    const reserved = reserve(makeMemory, options.maxBytes, threads, reasons);
    if (typeof reserved === 'string') {
      if (options.maxBytes !== undefined) throw refusal(reserved);
      return reserved;
    }
    if (module !== options.module) wasm.compileAhead(core, isShared);
    const { memory, capacity } = reserved;
    const team = new Team(threads);
    const linker = new Linker(
      memory.buffer,
      scratchOf(0),
      wasmLoader(wasm, module, memory, team, isShared, module === options.module),
    );
    const pack = new PackCore(
      { backend: 'wasm', core, linker, buffer: memory.buffer, capacity },
      team,
      reasons,
      checks,
    );
    if (threads > 1) team.start(workers, pack, module, memory);
    return pack;
  }

  if (backend !== 'js') {
    const outcome = host
      ? onWasm(host)
      : "carom/js holds no WebAssembly; import 'carom' where the host can run it.";
    if (typeof outcome !== 'string') return outcome;
    if (backend === 'wasm' || !core.fallback)
      throw refusal(`backend 'wasm' cannot run here. ${outcome}`);
    reasons.push(outcome);
  }
  if (!core.fallback) throw refusal("backend 'js' is not in carom/wasm; import 'carom' instead");
  if (threads > 1)
    reasons.push('The JS back end runs on one thread; threads need the WebAssembly back end.');
  const makeBuffer = (pages: number): ArrayBufferLike =>
    new (isShared ? SharedArrayBuffer : ArrayBuffer)(pages * PAGE);
  const reserved = reserve(makeBuffer, options.maxBytes, 1, reasons);
  if (typeof reserved === 'string') throw refusal(reserved);
  const { memory: buffer, capacity } = reserved;
  const linker = new Linker(buffer, scratchOf(0));
  return new PackCore(
    { backend: 'js', core, linker, buffer, capacity },
    new Team(1),
    reasons,
    checks,
  );
}
