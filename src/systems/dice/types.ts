import type { PackFloats, PackIndices, Scalars, VectorLike } from '../../core/arguments/types.js';

/** A rigid rectangle in the plane. @public */
export interface DiceBody {
  /** In kg. `Infinity` makes it immovable: it keeps the velocity that it is given. */
  mass: number;
  /**
   * About the centre, in kg·m², or `Infinity`. The default is that of a solid die, or of a thin
   * frame.
   */
  inertia?: number | undefined;
  /** Half the width and half the height, in m. A box's are its inner ones. */
  halfExtents: VectorLike;
  /** Of the centre, in m. */
  position: VectorLike;
  /** Counter-clockwise, in radians. Default 0. */
  angle?: number | undefined;
  /** In m/s. Default 0. */
  velocity?: VectorLike | undefined;
  /** In rad/s. Default 0. */
  angularVelocity?: number | undefined;
}

/** A die inside a box. @public */
export interface DiceWorld {
  die: DiceBody;
  box: DiceBody & {
    /** On the centre, in the world's frame, in N. Default 0. */
    force?: VectorLike | undefined;
    /** In N·m. Default 0. */
    torque?: number | undefined;
  };
}

/** @public */
export interface DiceBoxesOptions {
  worlds: readonly DiceWorld[];
  /** In m/s². Default 0. */
  gravity?: VectorLike | undefined;
  /** From 0 to 1, for all worlds or for each. */
  restitution: Scalars;
  /** Coulomb's coefficient, for all worlds or for each. Default 0. */
  friction?: Scalars | undefined;
  /**
   * Lets friction hold a die that leans on two walls, a corner on each. By default such a die slips
   * until it lies flat.
   */
  allowLeaning?: boolean | undefined;
}

/** Live arrays with one entry a world, which may be written to between steps. @public */
export interface DiceState {
  /** (x, y) of each centre, in m. */
  readonly position: PackFloats;
  /** In radians, never wrapped. */
  readonly angle: PackFloats;
  /** (x, y), in m/s. */
  readonly velocity: PackFloats;
  /** In rad/s. */
  readonly angularVelocity: PackFloats;
}

/** The boxes' live arrays. A force or torque acts until it is changed. @public */
export interface DiceBoxState extends DiceState {
  /** (x, y), in N. */
  readonly force: PackFloats;
  /** In N·m. */
  readonly torque: PackFloats;
}

/**
 * The impacts of the last step, by world and then by time. The first `count` entries of each array
 * hold them.
 * @public
 */
export interface DiceImpacts {
  readonly count: number;
  /** Impacts that took place but found no room in the list. */
  readonly dropped: number;
  readonly world: PackIndices;
  /** 0 to 3: (+x, +y), (−x, +y), (−x, −y) and (+x, −y) in the die's frame. */
  readonly corner: PackIndices;
  /** 0 to 3: +x, +y, −x and −y in the box's frame. */
  readonly wall: PackIndices;
  /** From the start of the step, in s. */
  readonly time: PackFloats;
  /** At which the corner approached the wall, in m/s. */
  readonly speed: PackFloats;
  /** Along the wall's normal, in N·s. */
  readonly impulse: PackFloats;
}
