// How the contacts with obstacles share out a thread's scratch. The probes come first.
import { PROBES_BYTES } from '../../../collision/obstacles/probes';
import { threadScratch } from '../../../core/pack/memory';

export const enum ContactScratch {
  /** Room for the index of every obstacle. */
  obstacles = 0,
  /** The records of a chunk's particles or triangles. */
  chunk = 16384,
  reaction = 26624,
  path = 26752,
  found = 26880,
}

@inline export function scratchFor(use: ContactScratch): usize {
  return threadScratch + PROBES_BYTES + <usize>use;
}
