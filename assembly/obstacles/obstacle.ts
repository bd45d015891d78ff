import { Address } from '../pack/memory';

export const enum Shape {
  sphere,
  plane,
  box,
  capsule,
  grid,
  mesh,
}

export const enum ObstacleTable {
  /** Bytes from one record to the next. */
  stride = 128,
  capacity = 4096,
}

/**
 * One obstacle, always in 3D: a 1D or 2D one has zeros on the axes that it lacks. src/obstacles/
 * writes these.
 */
@unmanaged export class ObstacleRecord {
  shape: Shape;
  /** 1, or −1 for a container. */
  side: f32;
  /**
   * The centre of a sphere or a box, a point of a plane, the start of a capsule or the origin of a
   * grid.
   */
  x: f32;
  y: f32;
  z: f32;
  radius: f32;
  /**
   * A plane's unit normal. For a sphere or a capsule, the way out for a point that has no nearest
   * surface point.
   */
  normalX: f32;
  normalY: f32;
  normalZ: f32;
  /**
   * A box's half extents (infinite on an axis that it lacks), a capsule's end − start, or a grid's
   * spacing.
   */
  sizeX: f32;
  sizeY: f32;
  sizeZ: f32;
  /** A box's own axes in world coordinates: `axisXy` is the y component of its x axis. */
  axisXx: f32;
  axisXy: f32;
  axisXz: f32;
  axisYx: f32;
  axisYy: f32;
  axisYz: f32;
  axisZx: f32;
  axisZy: f32;
  axisZz: f32;
  /** A grid's samples along each axis, and their address. */
  samplesX: i32;
  samplesY: i32;
  samplesZ: i32;
  values: usize;
}

/** An obstacle of the current call or step. */
export function obstacleAt(index: i32): ObstacleRecord {
  return changetype<ObstacleRecord>(<usize>Address.obstacles + <usize>index * ObstacleTable.stride);
}
