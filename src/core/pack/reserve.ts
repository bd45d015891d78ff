import { totalBytes } from './layout.js';
import { CALL } from './options.js';

const MIB = 1 << 20;
export const PAGE = 65536;
const DEFAULT_BYTES = 256 * MIB;
const LEAST_RETRY_BYTES = 4 * MIB;

export interface Reserved<Memory> {
  readonly memory: Memory;
  /** Bytes for the arena. */
  readonly capacity: number;
}

/**
 * Each WASM memory takes the same large range of addresses, so a host runs out of them by number,
 * not by size.
 */
function isOutOfMemories(make: (pages: number) => unknown): boolean {
  try {
    make(1);
    return false;
  } catch {
    return true;
  }
}

/**
 * Reserves memory, or says why it cannot. A default size that the host refuses is halved until one
 * fits; one that the user chose is not.
 */
export function reserve<Memory>(
  make: (pages: number) => Memory,
  maxBytes: number | undefined,
  threads: number,
  reasons: string[],
): Reserved<Memory> | string {
  const wanted = maxBytes ?? DEFAULT_BYTES;
  for (let capacity = wanted; ; capacity /= 2) {
    try {
      const memory = make(Math.ceil(totalBytes(capacity, threads) / PAGE));
      if (capacity < wanted)
        reasons.push(
          `This host refused the default memory, so the pack has ${capacity / MIB} MiB; set maxBytes to choose.`,
        );
      return { memory, capacity };
    } catch (error) {
      if (isOutOfMemories(make)) {
        return (
          'This host has no room for another WebAssembly memory of any size (Chromium allows about 124 live packs); ' +
          'dispose of unused packs and drop their systems and arrays, or share one pack.'
        );
      }
      if (maxBytes !== undefined || capacity <= LEAST_RETRY_BYTES) {
        return `This host refused to reserve a maxBytes of ${capacity} (${(error as Error).message}).`;
      }
    }
  }
}

export const refusal = (reason: string): RangeError => new RangeError(`${CALL}: ${reason}`);
