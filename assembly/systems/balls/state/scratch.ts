// How a step shares out a thread's scratch. A set of probes comes first.
import { PROBES_BYTES } from '../../../collision/obstacles/probes';
import { threadScratch } from '../../../core/pack/memory';

export const enum BallScratch {
  /** The ball that each probe stands for. */
  probed = 0,
  /** Room for the index of every obstacle, twice. */
  obstacles = 8192,
  sensors = 24576,
  nearby = 40960,
  view = 41024,
  found = 41280,
}

@inline export function ballScratch(use: BallScratch): usize {
  return threadScratch + PROBES_BYTES + <usize>use;
}
