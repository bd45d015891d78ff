import type { Numbers } from '../arguments/types.js';

/** A disc or a ball. A point at its very centre is pushed along +y (+x in 1D). @public */
export interface SphereObstacle {
  type: 'sphere';
  /** m. */
  center: Numbers;
  /** m. */
  radius: number;
  /** Makes it a container. */
  inside?: boolean;
}

/** A half space, solid behind its normal. @public */
export interface PlaneObstacle {
  type: 'plane';
  /** Any point of the surface, in m. */
  point: Numbers;
  /** Points out of the solid. Only its direction counts. */
  normal: Numbers;
  /** Makes the other side the solid one. */
  inside?: boolean;
}

/**
 * A rectangle or a box. A point inside leaves by the nearest face; ties go to the first axis and
 * its positive side.
 * @public
 */
export interface BoxObstacle {
  type: 'box';
  /** m. */
  center: Numbers;
  /** m. */
  halfExtents: Numbers;
  /**
   * In 2D an angle in radians, counter-clockwise; in 3D a quaternion (x, y, z, w) of any length.
   */
  rotation?: number | Numbers;
  /** Makes it a container. */
  inside?: boolean;
}

/**
 * All points within `radius` of a segment. A point on the segment is pushed square to it, towards
 * +y, or +x if it is steep.
 * @public
 */
export interface CapsuleObstacle {
  type: 'capsule';
  /** m. */
  start: Numbers;
  /** m. */
  end: Numbers;
  /** m. */
  radius: number;
  /** Makes it a container. */
  inside?: boolean;
}

/**
 * A sampled signed distance, interpolated linearly. Beyond the samples, the distance to their box
 * is added.
 * @public
 */
export interface GridObstacle {
  type: 'grid';
  /** Where the first sample is, in m. */
  origin: Numbers;
  /** m between samples: one number, or one an axis. */
  spacing: number | Numbers;
  /** Samples along each axis, at least 2. */
  shape: Numbers;
  /**
   * m, negative inside, x fastest. An array from the pack is used in place; any other is copied at
   * every call.
   */
  values: Numbers;
  /** Makes it a container. */
  inside?: boolean;
}

/** A plain object, read afresh at every call or step: move an obstacle by changing it. @public */
export type Obstacle =
  SphereObstacle | PlaneObstacle | BoxObstacle | CapsuleObstacle | GridObstacle;
