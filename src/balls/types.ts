import type { Numbers, Scalars, Vectors } from '../arguments/types.js';
import type { Obstacle } from '../obstacles/types.js';

/** Options of {@link Balls}. @public */
export interface BallsOptions {
  /** 2 for discs, 3 for spheres. */
  dim: number;
  /** Centres, in m. It may be empty. */
  position: Vectors;
  /** m/s. Default 0. */
  velocity?: Vectors;
  /** m. */
  radius: Scalars;
  /** kg. A ball of mass `Infinity` keeps its velocity, whatever it meets. */
  mass: Scalars;
  /**
   * From 0 to 1. Two balls take the smaller of theirs; against a wall or an obstacle a ball takes
   * its own.
   */
  restitution: Scalars;
  /** Coulomb's coefficient of sliding friction, at every impact and contact. Default 0. */
  friction?: number;
  /** Slows every ball by this share of 9.81 m/s², until it stops. Default 0. */
  rollingResistance?: number;
  /** m/s². Default 0. */
  gravity?: Numbers;
  /** Walls round the balls, in m. An infinite coordinate leaves that side open. */
  bounds?: { min: Numbers; max: Numbers };
  /** Kept by reference, and read afresh at every step. At most 4,096. */
  obstacles?: readonly Obstacle[];
  /** The most balls that the system will hold. Default: as many as it starts with. */
  capacity?: number;
  /** The most impacts that one step records. Default: `capacity`, and at least 1,024. */
  maxImpacts?: number;
  /**
   * Substeps of resting contact, from 1 to 256. More make a pile stiffer. Default: chosen from dt,
   * gravity and the mean radius.
   */
  substeps?: number;
}

/**
 * A ball for {@link Balls.add}. Radius, mass and restitution may be left out where the system was
 * given one number for all.
 * @public
 */
export interface NewBall {
  /** m. */
  position: Numbers;
  /** m/s. Default 0. */
  velocity?: Numbers;
  /** m. */
  radius?: number;
  /** kg. */
  mass?: number;
  /** From 0 to 1. */
  restitution?: number;
}

/**
 * The impacts of the last step, in order of time. The first `count` entries of each array hold
 * them.
 * @public
 */
export interface BallImpacts {
  readonly count: number;
  /** Impacts that took place but found no room here. */
  readonly dropped: number;
  /** A ball's index. */
  readonly a: Int32Array;
  /**
   * A higher index than `a`; or −1 to −6 for the wall at min x, max x, min y, max y, min z, max z;
   * or −7 − i for obstacle i.
   */
  readonly b: Int32Array;
  /** s from the start of the step. */
  readonly time: Float32Array;
  /** The unit normal from `a` towards `b`, `dim` floats an impact. */
  readonly normal: Float32Array;
  /** How fast the two were closing along the normal, in m/s. */
  readonly speed: Float32Array;
  /** Along the normal, in N·s. */
  readonly impulse: Float32Array;
}
