import { totalBytes } from './layout.js';
import { CALL } from './options.js';

const MIB = 1 << 20;
export const PAGE = 65536;
const DEFAULT_BYTES = 256 * MIB;
const LEAST_RETRY_BYTES = 4 * MIB;

/**
 * Reserves memory. A default size that the host refuses is halved until one fits; one that the user
 * chose is not.
 */
export function reserve<Memory>(
  make: (pages: number) => Memory,
  maxBytes: number | undefined,
  threads: number,
  reasons: string[],
): { memory: Memory; capacity: number } {
  for (let capacity = maxBytes ?? DEFAULT_BYTES; ; capacity /= 2) {
    try {
      const memory = make(Math.ceil(totalBytes(capacity, threads) / PAGE));
      if (capacity < (maxBytes ?? DEFAULT_BYTES))
        reasons.push(
          `This host refused the default memory, so the pack has ${capacity / MIB} MiB; set maxBytes to choose.`,
        );
      return { memory, capacity };
    } catch (error) {
      if (maxBytes !== undefined || capacity <= LEAST_RETRY_BYTES) {
        throw new RangeError(
          `${CALL}: this host refused to reserve a maxBytes of ${capacity} (${(error as Error).message})`,
        );
      }
    }
  }
}
