import type {
  PackFloats,
  PackIndices,
  QuaternionLike,
  Scalars,
  VectorLike,
  Vectors,
} from '../../core/arguments/types.js';

/** A standard die, or the convex hull of 4 to 64 distinct points. @public */
export type DieShape = 'd4' | 'd6' | 'd8' | 'd10' | 'd12' | 'd20' | { points: Vectors };

/** @public */
export interface DieGeometryOptions {
  shape: DieShape;
  /** An edge in m, the long one of a d10. It scales `points`, for which it defaults to 1. */
  size?: number | undefined;
}

/** A solid die of even density. @public */
export interface TrayDie extends DieGeometryOptions {
  /** In kg. `Infinity` makes a piece that is fixed in its tray, and needs a `position`. */
  mass: number;
  /** Of the centre of mass, in m. Left out, the die is given a place of its own over the floor. */
  position?: VectorLike | undefined;
  /** A quaternion (x, y, z, w). Default: none. */
  rotation?: QuaternionLike | undefined;
  /** In m/s. Default 0. */
  velocity?: VectorLike | undefined;
  /** On the world's axes, in rad/s. Default 0. */
  angularVelocity?: VectorLike | undefined;
}

/** A closed box, whose centre starts at the origin of its own world. @public */
export interface DiceTray {
  /** Inner, in m. */
  halfExtents: VectorLike;
  /** At most 32, with the fixed pieces. */
  dice: readonly TrayDie[];
}

/** @public */
export interface DiceTraysOptions {
  trays: readonly DiceTray[];
  /** In m/s². Default 0. */
  gravity?: VectorLike | undefined;
  /** From 0 to 1, for all trays or for each. */
  restitution: Scalars;
  /** Coulomb's coefficient, for all trays or for each. Default 0. */
  friction?: Scalars | undefined;
  /**
   * Whether friction may hold a die that leans on a wall or on another die. If not, such a die
   * slips until it lies flat, and is nudged if it is jammed. Default false.
   */
  allowLeaning?: boolean | undefined;
}

/** @public */
export interface RollOptions {
  /** The number that each of the tray's dice is to show. `undefined` leaves one to chance. */
  faces?: ArrayLike<number | undefined> | undefined;
  /**
   * With `faces`: the tray moves in steps of this length, in s, until its dice rest. Give the `dt`
   * of `step` for the smoothest motion. Default 1/60.
   */
  dt?: number | undefined;
  /**
   * The dice to throw, by their indices in the tray. The others stay where they lie. Default: all.
   */
  only?: ArrayLike<number> | undefined;
}

/**
 * The impacts of the last step, by tray and then by time. The first `count` entries of each array
 * hold them.
 * @public
 */
export interface TrayImpacts {
  readonly count: number;
  /** Impacts that took place but found no room in the list. */
  readonly dropped: number;
  readonly tray: PackIndices;
  readonly die: PackIndices;
  /** The other die or fixed piece, which has the higher index, or −1 for a wall. */
  readonly other: Int32Array;
  /** 0 to 5: +x, +y, +z, −x, −y and −z on the tray's axes. −1 for a die. */
  readonly wall: Int32Array;
  /** From the start of the step, in s. */
  readonly time: PackFloats;
  /** Of the approach, in m/s. */
  readonly speed: PackFloats;
  /** Along the normal, in N·s. */
  readonly impulse: PackFloats;
  /** (x, y, z), in m. */
  readonly point: PackFloats;
}

/**
 * Where a number is printed in a die's texture. Lengths are shares of the texture's side.
 * @public
 */
export interface DieLabel {
  number: number;
  /** (u, v) of its middle. */
  center: [number, number];
  /** The unit vector (u, v) from its foot to its head. */
  up: [number, number];
  /** A height at which it fits. */
  height: number;
}

/** A die with flat faces, about its centre of mass. @public */
export interface DieGeometry {
  /** (x, y, z) of each vertex, in m. Faces share none. */
  position: Float32Array;
  normal: Float32Array;
  /** (u, v) of each vertex, with v upwards. Each face has its own cell of a square texture. */
  uv: Float32Array;
  /** Counter-clockwise from outside. */
  triangles: Uint32Array;
  /** The number of each triangle's face. A d4's face has the number of the corner opposite it. */
  face: Uint32Array;
  faceCount: number;
  /** (x, y, z) for each number from 1: the direction that is up when the die shows it. */
  up: Float32Array;
  labels: DieLabel[];
}
