// Chooses a back end, memory and threads from what was asked for and what the host allows.
import { Modules, type CoreExports } from '../../../build/generated/bindings.js';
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
  /** Its exports, or why there are none. */
  instantiate(module: WebAssembly.Module, imports: Imports): object | string;
}

/** What an entry point brings for the WASM back end. `carom/js` brings nothing. */
export interface Host {
  readonly wasm: WasmSupport;
  readonly workers: WorkerHost;
}

/** The pack to be made. It is cut down, with a reason, wherever the host falls short. */
interface Plan {
  readonly core: Code<CoreExports>;
  readonly options: PackOptions;
  readonly mustShare: boolean;
  readonly checks: boolean;
  readonly reasons: string[];
  threads: number;
  isShared: boolean;
}

/** The embedded core or the user's whole module, or why neither will do. */
function firstModule(plan: Plan, wasm: WasmSupport): WebAssembly.Module | string {
  const { module } = plan.options;
  // The whole module imports unshared memory, so sharing needs the embedded ones.
  if (module && !plan.isShared) return module;
  const embedded = wasm.compile(plan.core, plan.isShared);
  if (typeof embedded !== 'string') wasm.compileAhead(plan.core, plan.isShared);
  if (typeof embedded !== 'string' || !module || plan.mustShare) return embedded;
  plan.reasons.push(
    'Threads need the embedded WebAssembly, which this host does not compile; ask for one thread.',
  );
  plan.threads = 1;
  plan.isShared = false;
  return module;
}

/**
 * Instantiates the first module, or says why it cannot. What it returns links each subject to that,
 * on this thread and on the workers.
 */
function link(
  plan: Plan,
  wasm: WasmSupport,
  first: WebAssembly.Module,
  memory: WebAssembly.Memory,
  team: Team,
): WasmLoader | string {
  const { isShared } = plan;
  const isWhole = first === plan.options.module;
  const table = new WebAssembly.Table({ element: 'anyfunc', initial: Modules.tableSlots });
  const host = { memory, table, threadScratch: scratchOf(0), waitForWorkers: team.waitForWorkers };
  const imports: Imports = { env: { memory, table }, host };
  const coreExports = wasm.instantiate(first, imports);
  if (typeof coreExports === 'string') return coreExports;
  imports.core = coreExports;
  return <Exports>(code: Code<Exports>) => {
    if (isWhole || code.name === 'core') return coreExports as Exports;
    const module = wasm.compile(code, isShared);
    if (typeof module === 'string') return module;
    const exports = wasm.instantiate(module, imports);
    if (typeof exports === 'string') return exports;
    team.send(module);
    return exports as Exports;
  };
}

/** The pack, or why it cannot run on WASM. */
function packOnWasm(plan: Plan, { wasm, workers }: Host): Pack | string {
  const module = firstModule(plan, wasm);
  if (typeof module === 'string') return module;
  const { core, options, threads, isShared, reasons } = plan;
  const makeMemory = (pages: number): WebAssembly.Memory =>
    new WebAssembly.Memory({ initial: pages, maximum: pages, shared: isShared });
  const reserved = reserve(makeMemory, options.maxBytes, threads, reasons);
  if (typeof reserved === 'string') {
    if (options.maxBytes !== undefined) throw refusal(reserved);
    return reserved;
  }
  const { memory, capacity } = reserved;
  const { buffer } = memory;
  const team = new Team(threads);
  const loadWasm = link(plan, wasm, module, memory, team);
  if (typeof loadWasm === 'string') return loadWasm;
  const linker = new Linker(buffer, scratchOf(0), loadWasm);
  const pack = new PackCore(
    { backend: 'wasm', core, linker, buffer, capacity },
    team,
    reasons,
    plan.checks,
  );
  if (threads > 1) team.start(workers, pack, module, memory);
  return pack;
}

function packOnJs({ core, options, threads, isShared, reasons, checks }: Plan): Pack {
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

export function createPackOn(
  core: Code<CoreExports>,
  host: Host | undefined,
  options: PackOptions = {},
): Pack {
  const { backend, threads: wanted, mustShare, checks } = readOptions(options, host?.workers);
  const threads = canShare() ? wanted : 1;
  const reasons = threads < wanted ? [`Threads need ${NOT_ISOLATED}.`] : [];
  const plan = {
    core,
    options,
    mustShare,
    checks,
    reasons,
    threads,
    isShared: mustShare || threads > 1,
  };
  if (backend === 'js') return packOnJs(plan);
  const outcome = host
    ? packOnWasm(plan, host)
    : "carom/js holds no WebAssembly; import 'carom' where the host can run it.";
  if (typeof outcome !== 'string') return outcome;
  if (backend === 'wasm' || !core.fallback)
    throw refusal(`backend 'wasm' cannot run here. ${outcome}`);
  reasons.push(outcome);
  return packOnJs(plan);
}
