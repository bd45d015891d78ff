import { Team as TeamLayout } from '../../../build/generated/bindings.js';
import { wrongType } from '../arguments/errors.js';
import { checkBoolean, checkChoice, checkInteger, Keys, orDefault } from '../arguments/values.js';
import type { WorkerHost } from '../threads/team.js';
import { MOST_BYTES } from './layout.js';
import type { PackOptions } from './types.js';

export const CALL = 'createPack';
const KEYS = new Keys(['backend', 'threads', 'shared', 'maxBytes', 'checks', 'module']);
const MOST_AUTO_THREADS = 8;
export const NOT_ISOLATED =
  'SharedArrayBuffer, which a page has only when it is cross-origin isolated: serve it with Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp';

export const canShare = (): boolean =>
  typeof SharedArrayBuffer !== 'undefined' && globalThis.crossOriginIsolated !== false;

function checkModule(module: object): void {
  const isOurs =
    typeof WebAssembly !== 'undefined' &&
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === 'largestIndex');
  if (!isOurs)
    throw wrongType(CALL, 'module', 'a WebAssembly.Module compiled from carom/carom.wasm', module);
}

/** The options, checked and with their defaults. */
export function readOptions(
  options: PackOptions,
  workers: WorkerHost | undefined,
): { backend: string; threads: number; mustShare: boolean; checks: boolean } {
  KEYS.check(CALL, 'options', options);
  const threads =
    options.threads === 'auto'
      ? Math.min(workers?.cores() || 1, MOST_AUTO_THREADS)
      : checkInteger(
          CALL,
          "threads, unless 'auto',",
          orDefault(options.threads, 1),
          1,
          TeamLayout.maxThreads,
        );
  const mustShare = checkBoolean(CALL, 'shared', orDefault(options.shared, false));
  if (mustShare && !canShare()) throw new TypeError(`${CALL}: shared needs ${NOT_ISOLATED}`);
  if (options.shared === false && options.threads !== 'auto' && threads > 1)
    throw new RangeError(
      `${CALL}: shared must be true or left out with ${threads} threads, got false`,
    );
  if (options.maxBytes !== undefined)
    checkInteger(CALL, 'maxBytes', options.maxBytes, 1, MOST_BYTES);
  if (options.module !== undefined) checkModule(options.module);
  return {
    backend: checkChoice(CALL, 'backend', orDefault(options.backend, 'auto'), [
      'auto',
      'wasm',
      'js',
    ]),
    threads: options.shared === false ? 1 : threads,
    mustShare,
    checks: checkBoolean(CALL, 'checks', orDefault(options.checks, false)),
  };
}
