import type { Obstacle } from '../../collision/obstacles/types.js';
import type { PackFloats, PackIndices, VectorLike, Vectors } from '../../core/arguments/types.js';
import type { StepReport } from '../../core/system/types.js';

/** Options of {@link Liquid}. @public */
export interface LiquidOptions {
  /** 2 or 3. */
  dim: number;
  /** The particles, in m. It may be empty. */
  position: Vectors;
  /** m/s. Default 0. */
  velocity?: Vectors | undefined;
  /** An outside force on each particle, in N. Default 0. */
  force?: Vectors | undefined;
  /** Of the particles at rest, in m. Each stands for a square or a cube with this side. */
  spacing: number;
  /** kg/m³, or kg/m² in 2D. Default 1000. */
  density?: number | undefined;
  /** In Pa·s: 0.001 for water, 0.1 for oil and 10 for honey. Default 0. */
  viscosity?: number | undefined;
  /** m/s². Default 0. */
  gravity?: VectorLike | undefined;
  /** Walls round the liquid, in m. An infinite coordinate leaves that side open. */
  bounds?: { min: VectorLike; max: VectorLike } | undefined;
  /** Kept by reference, and read afresh at every step. At most 4,096. */
  obstacles?: readonly Obstacle[] | undefined;
  /** The most particles that it will hold. Default: as many as it starts with. */
  capacity?: number | undefined;
  /** From 1 to 256. Default: chosen in each step from gravity and the motion. */
  substeps?: number | undefined;
  /** Whether a liquid that lies still costs next to nothing, until it could move. Default true. */
  sleep?: boolean | undefined;
}

/** A particle for {@link Liquid.add}. @public */
export interface NewParticle {
  /** m. */
  position: VectorLike;
  /** m/s. Default 0. */
  velocity?: VectorLike | undefined;
}

/** What a step of a {@link Liquid} says of itself. The object is reused. @public */
export interface LiquidReport extends StepReport {
  /** How many it took: 0 while the liquid sleeps. */
  readonly substeps: number;
}

/** A closed surface round a liquid. Its arrays last until the next call of `surface`. @public */
export interface LiquidSurface {
  /** Vertices in m, interleaved. */
  readonly position: PackFloats;
  /** Of unit length, and outward. */
  readonly normal: PackFloats;
  /** Three vertices each, counter-clockwise from outside. Empty in 2D. */
  readonly triangles: PackIndices;
  /** Two vertices each, with the liquid on the left. Empty in 3D. */
  readonly segments: PackIndices;
}
