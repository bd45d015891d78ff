// The part of each thread's scratch that queries work in.
import { threadScratch } from '../../core/pack/memory';

/** A caller may use its thread's scratch up to this byte. */
export const OBSTACLE_SCRATCH: usize = 98304;

/** Byte offsets. Queries that can run inside one another have a part each. */
export const enum Scratch {
  pose = 0,
  otherPose = 128,
  meshQuery = 256,
  /** Surface points. */
  trial = 512,
  witness = 640,
  rayHit = 704,
  faceTrial = 768,
  rayPath = 832,
  rayEntries = 944,
  exits = 960,
  faceSearch = 1056,
  treeStack = 1152,
  meshWays = 1536,
  meshStack = 2304,

  contacts = 4096,
  witnesses = 7936,
  meshHits = 8192,
  /** A search that gives one hit has the room of the others. */
  meshSearch = 8256,
  features = 20480,
  rayStack = 22016,
  neighbours = 22528,
  halfSpaces = 30720,
}

@inline export function scratchAt<T>(part: Scratch): T {
  return changetype<T>(threadScratch + OBSTACLE_SCRATCH + <usize>part);
}
