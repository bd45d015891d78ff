import type { Numbers, QuaternionLike, VectorLike } from '../../core/arguments/types.js';
import type { CollisionMesh } from '../collision-mesh/collision-mesh.js';

/**
 * What every type of obstacle may have. `contact` and `castRays` heed only `sensor`, `group` and
 * `mask`.
 * @public
 */
export interface ObstacleOptions {
  /**
   * An obstacle that is changed travels and turns to its new pose during the step, and strikes and
   * drags what it meets. `false` makes it jump there. `true` also lets a fresh object carry on the
   * motion of one whose place in the list it takes.
   */
  kinematic?: boolean | undefined;
  /** m/s. A conveyor: friction sees this velocity too, though nothing moves. */
  surfaceVelocity?: VectorLike | undefined;
  /**
   * kg, of a body that another engine moves. Within a step the obstacle yields as a uniform solid
   * of that mass would, so that its reaction can be fed back stably. It implies `kinematic`.
   */
  mass?: number | undefined;
  /** Coulomb's μ for contacts with this obstacle, in place of the system's own. */
  friction?: number | undefined;
  /** For `Balls` only, in place of a ball's own. Above 1 it is a bumper. */
  restitution?: number | undefined;
  /**
   * In `Balls` nothing bounces off it, and each entry is an impact of impulse 0. All else ignores
   * it.
   */
  sensor?: boolean | undefined;
  /** 32 bits, all set by default. It touches a ball if each one's group meets the other's mask. */
  group?: number | undefined;
  /** See `group`. */
  mask?: number | undefined;
  /** Yours. It is never read. */
  userData?: unknown;
}

/** A disc or a ball. A point at its very centre is pushed along +y (+x in 1D). @public */
export interface SphereObstacle extends ObstacleOptions {
  type: 'sphere';
  /** m. */
  center: VectorLike;
  /** m. */
  radius: number;
  /** An angle in 2D, and a quaternion in 3D. As it changes, the surface rolls or rubs. */
  rotation?: number | QuaternionLike | undefined;
  /** Makes it a container. */
  inside?: boolean | undefined;
}

/** A half space, solid behind its normal. @public */
export interface PlaneObstacle extends ObstacleOptions {
  type: 'plane';
  /** Any point of the surface, in m. */
  point: VectorLike;
  /** Points out of the solid. Only its direction counts. */
  normal: VectorLike;
  /** Makes the other side the solid one. */
  inside?: boolean | undefined;
}

/**
 * A rectangle or a box. A point inside leaves by the nearest face; ties go to the first axis and
 * its positive side.
 * @public
 */
export interface BoxObstacle extends ObstacleOptions {
  type: 'box';
  /** m. */
  center: VectorLike;
  /** m. */
  halfExtents: VectorLike;
  /**
   * In 2D an angle in radians, counter-clockwise; in 3D a quaternion (x, y, z, w) of any length.
   */
  rotation?: number | QuaternionLike | undefined;
  /** Makes it a container. */
  inside?: boolean | undefined;
}

/**
 * All points within `radius` of a segment. A point on the segment is pushed square to it, towards
 * +y, or +x if it is steep.
 * @public
 */
export interface CapsuleObstacle extends ObstacleOptions {
  type: 'capsule';
  /** m. */
  start: VectorLike;
  /** m. */
  end: VectorLike;
  /** m. */
  radius: number;
  /** Makes it a container. */
  inside?: boolean | undefined;
}

/**
 * A sampled signed distance, interpolated linearly. Beyond the samples, the distance to their box
 * is added.
 * @public
 */
export interface GridObstacle extends ObstacleOptions {
  type: 'grid';
  /** Where the first sample is, in m. */
  origin: VectorLike;
  /** m between samples: one number, or one an axis. */
  spacing: number | VectorLike;
  /** Samples along each axis, at least 2. */
  shape: Numbers;
  /**
   * m, negative inside, x fastest. An array from the pack is used in place; any other is copied at
   * every call.
   */
  values: Numbers;
  /** Makes it a container. */
  inside?: boolean | undefined;
}

/** Triangles, or segments in 2D. One mesh serves any number of obstacles. @public */
export interface MeshObstacle extends ObstacleOptions {
  type: 'mesh';
  mesh: CollisionMesh;
  /** Where the mesh's own origin is, in m. */
  center?: VectorLike | undefined;
  /**
   * About `center`. In 2D an angle in radians, counter-clockwise; in 3D a quaternion (x, y, z, w).
   */
  rotation?: number | QuaternionLike | undefined;
  /** An open mesh then lets through what comes from behind its faces. */
  oneWay?: boolean | undefined;
  /** Makes the other side of each face the solid one. */
  inside?: boolean | undefined;
}

/** What a system did to an obstacle, as a mean over the last step. @public */
export interface Reaction {
  /** N, `dim` numbers. */
  force: number[];
  /**
   * N·m about the obstacle's `center`, `point`, `start` or `origin`: three numbers in 3D, one in 2D
   * and none in 1D.
   */
  torque: number[];
}

/** A plain object, read afresh at every call or step: move an obstacle by changing it. @public */
export type Obstacle =
  SphereObstacle | PlaneObstacle | BoxObstacle | CapsuleObstacle | GridObstacle | MeshObstacle;
