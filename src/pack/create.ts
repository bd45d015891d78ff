// Chooses a back end, memory and threads from what was asked for and what the host allows.
import { Team as TeamLayout, type Exports } from '../../build/generated/bindings.js';
import { instantiate as instantiateFallback } from '../../build/generated/fallback.js';
import { wrongType } from '../arguments/errors.js';
import { checkBoolean, checkChoice, checkInteger, Keys, orDefault } from '../arguments/values.js';
import { Team, type WorkerHost } from '../threads/team.js';
import { MOST_BYTES, PackCore, totalBytes } from './core.js';
import type { Pack, PackOptions } from './types.js';

export interface WasmSupport {
  /** The module, or why there is none. */
  compile(isShared: boolean): WebAssembly.Module | string;
  instantiate(module: WebAssembly.Module, env: object): Exports;
}

/** What an entry point brings with it. `carom/js` brings nothing. */
export interface Host {
  readonly wasm: WasmSupport;
  readonly workers: WorkerHost;
}

interface Memory {
  readonly buffer: ArrayBufferLike;
}

const CALL = 'createPack';
const KEYS = new Keys(['backend', 'threads', 'shared', 'maxBytes', 'checks', 'module']);
const MIB = 1 << 20;
const PAGE = 65536;
const DEFAULT_BYTES = 256 * MIB;
const LEAST_RETRY_BYTES = 4 * MIB;
const MOST_AUTO_THREADS = 8;
const NOT_ISOLATED = 'SharedArrayBuffer, which a page has only when it is cross-origin isolated: serve it with Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp';

const canShare = (): boolean => typeof SharedArrayBuffer !== 'undefined' && globalThis.crossOriginIsolated !== false;

function checkModule(module: object): void {
  const isOurs = typeof WebAssembly !== 'undefined' && module instanceof WebAssembly.Module
    && WebAssembly.Module.exports(module).some(({ name }) => name === 'setThreadScratch');
  if (!isOurs) throw wrongType(CALL, 'module', 'a WebAssembly.Module compiled from carom/carom.wasm', module);
}

/** Reserves memory. A default size that the host refuses is halved until one fits; one that the user chose is not. */
function reserve(make: (pages: number) => Memory, maxBytes: number | undefined, threads: number, reasons: string[]): { memory: Memory; capacity: number } {
  for (let capacity = maxBytes ?? DEFAULT_BYTES; ; capacity /= 2) {
    try {
      const memory = make(Math.ceil(totalBytes(capacity, threads) / PAGE));
      if (capacity < (maxBytes ?? DEFAULT_BYTES)) reasons.push(`This host refused the default memory, so the pack has ${capacity / MIB} MiB; set maxBytes to choose.`);
      return { memory, capacity };
    } catch (error) {
      if (maxBytes !== undefined || capacity <= LEAST_RETRY_BYTES) {
        throw new RangeError(`${CALL}: this host refused to reserve a maxBytes of ${capacity} (${(error as Error).message})`);
      }
    }
  }
}

/** The options, checked and with their defaults. */
function readOptions(options: PackOptions, host: Host | undefined): { backend: string; threads: number; mustShare: boolean; checks: boolean } {
  KEYS.check(CALL, 'options', options);
  const threads = options.threads === 'auto'
    ? Math.min(host?.workers.cores() || 1, MOST_AUTO_THREADS)
    : checkInteger(CALL, "threads, unless 'auto',", orDefault(options.threads, 1), 1, TeamLayout.maxThreads);
  const mustShare = checkBoolean(CALL, 'shared', orDefault(options.shared, false));
  if (mustShare && !canShare()) throw new TypeError(`${CALL}: shared needs ${NOT_ISOLATED}`);
  if (options.shared === false && options.threads !== 'auto' && threads > 1) throw new RangeError(`${CALL}: shared must be true or left out with ${threads} threads, got false`);
  if (options.maxBytes !== undefined) checkInteger(CALL, 'maxBytes', options.maxBytes, 1, MOST_BYTES);
  if (options.module !== undefined) checkModule(options.module);
  return {
    backend: checkChoice(CALL, 'backend', orDefault(options.backend, 'auto'), ['auto', 'wasm', 'js']),
    threads: options.shared === false ? 1 : threads,
    mustShare,
    checks: checkBoolean(CALL, 'checks', orDefault(options.checks, false)),
  };
}

export function createPackOn(host: Host | undefined, options: PackOptions = {}): Pack {
  const { backend, threads: wanted, mustShare, checks } = readOptions(options, host);
  const reasons: string[] = [];
  if (wanted > 1 && !canShare()) reasons.push(`Threads need ${NOT_ISOLATED}.`);
  let threads = canShare() ? wanted : 1;
  let isShared = mustShare || threads > 1;

  function onWasm({ wasm, workers }: Host): Pack | string {
    // The exported binary imports unshared memory, so sharing always takes the embedded one.
    let module = (!isShared && options.module) || wasm.compile(isShared);
    if (typeof module === 'string') {
      if (!options.module || mustShare) return module;
      reasons.push('Threads need the embedded WebAssembly, which this host does not compile; ask for one thread.');
      [module, threads, isShared] = [options.module, 1, false];
    }
    let reserved;
    try {
      reserved = reserve((pages) => new WebAssembly.Memory({ initial: pages, maximum: pages, shared: isShared }), options.maxBytes, threads, reasons);
    } catch (error) {
      if (options.maxBytes !== undefined || backend === 'wasm') throw error;
      return 'This host refused every size of WebAssembly memory; raise its limit on address space, or drop unused packs.';
    }
    const { memory, capacity } = reserved, team = new Team(threads);
    const exports = wasm.instantiate(module, { memory, waitForWorkers: team.waitForWorkers });
    const pack = new PackCore({ backend: 'wasm', exports, buffer: memory.buffer, capacity }, team, reasons, checks);
    if (threads > 1) team.start(workers, pack, module, memory as WebAssembly.Memory);
    return pack;
  }

  if (backend !== 'js') {
    const outcome = host ? onWasm(host) : "carom/js holds no WebAssembly; import 'carom' where the host can run it.";
    if (typeof outcome !== 'string') return outcome;
    if (backend === 'wasm') throw new RangeError(`${CALL}: backend 'wasm' cannot run here. ${outcome}`);
    reasons.push(outcome);
  }
  if (threads > 1) reasons.push('The JS back end runs on one thread; threads need the WebAssembly back end.');
  const { memory, capacity } = reserve((pages) => ({ buffer: new (isShared ? SharedArrayBuffer : ArrayBuffer)(pages * PAGE) }), options.maxBytes, 1, reasons);
  const exports = instantiateFallback({ env: { memory } }) as Exports;
  return new PackCore({ backend: 'js', exports, buffer: memory.buffer, capacity }, new Team(1), reasons, checks);
}
