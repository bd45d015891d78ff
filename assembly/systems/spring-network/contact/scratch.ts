// How the contacts with obstacles share out a thread's scratch. The probes come first.
import { everyAxis } from '../../../collision/obstacles/bounds';
import { PROBES_BYTES } from '../../../collision/obstacles/probes';
import { OBSTACLE_SCRATCH } from '../../../collision/obstacles/scratch';
import { listObstacles } from '../../../collision/obstacles/tree';
import { Row } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';

export const enum ContactScratch {
  /** These two have room for the index of every obstacle. */
  obstacles = 0,
  obstaclesOfOne = 16384,
  /** The columns of a chunk of particles. */
  chunk = 32768,
  reaction = 37120,
  received = 37184,
  found = 37248,
  visit = 37376,
  face = 37632,
  /** Room for `MOST_CONTACTS`. */
  contacts = 37888,
  /** Room for `MOST_RIDGES`. */
  ridges = 39936,
  poses = 58368,
  /** Room for `MOST_FACE_TOUCHES`. */
  faceTouches = 59136,
  end = 68352,
}

@inline export function scratchFor<T>(use: ContactScratch): T {
  assert(PROBES_BYTES + ContactScratch.end <= OBSTACLE_SCRATCH, 'the queries keep their own room');
  return changetype<T>(threadScratch + PROBES_BYTES + <usize>use);
}

@inline export function probeAt(index: i32): usize {
  return threadScratch + ((<usize>index) << 2);
}

/** Lists the obstacles within `margin` of a box, and returns how many there are. */
@inline export function listAround(low: Row, high: Row, margin: f32, list: usize): i32 {
  return listObstacles(low - everyAxis(margin), high + everyAxis(margin), list);
}
