import type {
  Floats,
  Numbers,
  OutputVectors,
  PackFloats,
  QuaternionLike,
  Scalars,
  VectorLike,
  Vectors,
} from '../../core/arguments/types.js';
import type { Obstacle } from '../../collision/obstacles/types.js';

/** Options of {@link Balls}. @public */
export interface BallsOptions {
  /** 2 for discs, 3 for spheres. */
  dim: number;
  /** Centres, in m. It may be empty. */
  position: Vectors;
  /** m/s. Default 0. */
  velocity?: Vectors | undefined;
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
  friction?: number | undefined;
  /** Solid discs or spheres: friction turns them, and they roll. Default true. */
  spin?: boolean | undefined;
  /** In rad/s: one number a ball in 2D, and three in 3D. Default 0. */
  angularVelocity?: Scalars | Vectors | undefined;
  /** An angle a ball in 2D, and a quaternion (x, y, z, w) in 3D. Default: none. */
  rotation?: Scalars | Vectors | undefined;
  /**
   * A ball that rolls on level ground slows at this share of gravity. It acts only in
   * contact. Default 0.
   */
  rollingFriction?: number | undefined;
  /**
   * In 3D, in m: turning on the spot meets a torque of this times the contact's load.
   * Default 0.
   */
  spinFriction?: number | undefined;
  /** Bits. Two things touch if each one's group meets the other's mask. Default: all 32. */
  group?: Scalars | undefined;
  /** Bits: the groups that a ball touches. Default: all 32. */
  mask?: Scalars | undefined;
  /** Slows every ball, airborne or not, by this share of 9.81 m/s², until it stops. Default 0. */
  rollingResistance?: number | undefined;
  /** In N·s/m: each ball meets the force −drag·velocity. Default 0. */
  drag?: number | undefined;
  /** An outside force on each ball, in N. Default 0. */
  force?: Vectors | undefined;
  /** Whether balls that lie still cost next to nothing, until they could move. Default true. */
  sleep?: boolean | undefined;
  /** m/s². Default 0. */
  gravity?: VectorLike | undefined;
  /** Walls round the balls, in m. An infinite coordinate leaves that side open. */
  bounds?: { min: VectorLike; max: VectorLike } | undefined;
  /** Kept by reference, and read afresh at every step. At most 4,096. */
  obstacles?: readonly Obstacle[] | undefined;
  /** The most balls that the system will hold. Default: as many as it starts with. */
  capacity?: number | undefined;
  /** The most impacts that one step records. Default: `capacity`, and at least 1,024. */
  maxImpacts?: number | undefined;
  /**
   * Substeps of resting contact, from 1 to 256. More make a pile stiffer. Default: chosen from dt,
   * gravity, the mean radius and the loads.
   */
  substeps?: number | undefined;
}

/**
 * A ball for {@link Balls.add}. Radius, mass and restitution may be left out where the system was
 * given one number for all.
 * @public
 */
export interface NewBall {
  /** m. */
  position: VectorLike;
  /** m/s. Default 0. */
  velocity?: VectorLike | undefined;
  /** m. */
  radius?: number | undefined;
  /** kg. */
  mass?: number | undefined;
  /** From 0 to 1. */
  restitution?: number | undefined;
  /** In rad/s: one number in 2D, and three in 3D. */
  angularVelocity?: number | VectorLike | undefined;
  /** An angle in 2D, and a quaternion (x, y, z, w) in 3D. */
  rotation?: number | QuaternionLike | undefined;
  /** Bits. */
  group?: number | undefined;
  /** Bits. */
  mask?: number | undefined;
  /** N. Default 0. */
  force?: Numbers | undefined;
}

/** Arguments of {@link Balls.castRay}. @public */
export interface BallRayArguments {
  /** m. */
  origin: VectorLike;
  /** Of any length but 0. */
  direction: VectorLike;
  /** Of a ball that is swept along the ray, in m. Default 0. */
  radius?: number | undefined;
  /** m. Default: no limit. */
  maxDistance?: number | undefined;
  /** The index of a ball to pass through, or several. */
  ignore?: number | Numbers | undefined;
  /** Bits, as on a ball. Default: all 32. */
  group?: number | undefined;
  /** Bits: the groups that the ray hits. Default: all 32. */
  mask?: number | undefined;
}

/** The argument of {@link Balls.castRays}. An item is one ray. Outputs are overwritten. @public */
export interface BallRaysArguments extends Pick<BallRayArguments, 'ignore' | 'group' | 'mask'> {
  /** m. */
  origin: Vectors;
  /** Of any length. A ray whose direction is zero misses. */
  direction: Vectors;
  /** Of a ball that is swept along the ray, in m. Default 0. */
  radius?: Scalars | undefined;
  /** m. Default: no limit. */
  maxDistance?: Scalars | undefined;
  /** How far each went, in m; `Infinity` for a miss. */
  distance: Floats;
  /** The unit normal out of what was hit; zero for a miss. */
  normal?: OutputVectors | undefined;
  /** As in {@link BallRayHit}; −2³¹ for a miss, since −1 is a wall. */
  hit?: Int32Array | undefined;
}

/** What {@link Balls.castRay} found. @public */
export interface BallRayHit {
  /** A ball's index; or −1 to −6 for a wall, or −7 − i for obstacle i, as in `impacts.b`. */
  readonly hit: number;
  /** How far the ray or the swept ball's centre went, in m. */
  readonly distance: number;
  /** Where it touched the surface, in m. */
  readonly point: number[];
  /** The unit normal there, out of what was hit. */
  readonly normal: number[];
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
  readonly time: PackFloats;
  /** The unit normal from `a` towards `b`, `dim` floats an impact. */
  readonly normal: PackFloats;
  /** Where they touched, in m, `dim` floats an impact. */
  readonly point: PackFloats;
  /** How fast the two were closing along the normal, in m/s. */
  readonly speed: PackFloats;
  /** Along the normal, in N·s. It is 0 for a ball that enters a sensor. */
  readonly impulse: PackFloats;
}

/**
 * What touches: the gap is under 1% of the smaller radius. The first `count` entries of each array
 * hold the contacts. The object is reused, and gets longer arrays when it needs them.
 * @public
 */
export interface BallContacts {
  readonly count: number;
  /** A ball's index. */
  readonly a: Int32Array;
  /** What it touches, numbered as in {@link BallImpacts}. */
  readonly b: Int32Array;
  /** m, `dim` floats a contact. */
  readonly point: PackFloats;
  /** The unit normal from `a` towards `b`, `dim` floats a contact. */
  readonly normal: PackFloats;
  /** The lasting push along the normal, in N. It is 0 in a sensor, and for a mere bounce. */
  readonly force: PackFloats;
}
