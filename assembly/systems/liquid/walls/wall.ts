// A wall is a plane that stands for the bounds, an obstacle or another system, near some point.
import { Node } from '../../../collision/members/node';
import { Row } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';

/** In place of an obstacle's index. */
export const enum Owner {
  bounds = -1,
  party = -2,
}

@unmanaged export class Wall {
  /** Of unit length, towards the liquid. */
  normal: Row;
  velocity: Row;
  /** Of a party's nodes `a`, `b` and `c`. */
  weights: Row;
  /**
   * In a shore: the faces of its node that it blocks, as the sum of their outward areas in cells.
   */
  area: Row;
  /** From the point that it was found for, or in a shore from the node. Negative behind it. */
  distance: f32;
  owner: i32;
  a: Node;
  b: Node;
  c: Node;
  /** It is the true surface for as far as a particle can go. */
  isFlat: bool;
  /** It can be pushed. */
  yields: bool;
  /** The point is behind this face of a solid. */
  isBehind: bool;
  /** For viscosity.ts. */
  drag: f32;
  padding: i32;
}

export const WALL_BYTES: usize = offsetof<Wall>();
export const MOST_WALLS = 32;
export const MOST_CANDIDATES = 256;

/** Parts of the thread's scratch. */
export const enum WallScratch {
  obstacles = 0,
  walls = 16384,
  candidates = 20480,
  found = 49152,
}

/** One of the walls that this thread last found. */
@inline export function wallAt(place: i32): Wall {
  assert(place < MOST_WALLS, 'a wall has room');
  return changetype<Wall>(threadScratch + WallScratch.walls + <usize>place * WALL_BYTES);
}

export function copyWall(to: Wall, from: Wall): void {
  to.normal = from.normal;
  to.velocity = from.velocity;
  to.weights = from.weights;
  to.distance = from.distance;
  to.owner = from.owner;
  to.a = from.a;
  to.b = from.b;
  to.c = from.c;
  to.isFlat = from.isFlat;
  to.yields = from.yields;
  to.isBehind = from.isBehind;
}
