import type { DrawnFloats } from '../arguments/types.js';

/** A system's energy, in J. @public */
export interface Energy {
  kinetic: number;
  potential: number;
}

/** What a step says of itself. The object is reused. @public */
export interface StepReport {
  /** False if any time was dropped, or any solve given up. */
  readonly converged: boolean;
}

/** The arrays that a system's `interpolate` fills. They are laid out as its own. @public */
export interface Interpolated {
  /** m. */
  position: DrawnFloats;
  /** For a system whose items turn: an angle an item in 2D, and a quaternion in 3D. */
  rotation?: DrawnFloats | undefined;
}

/**
 * A system that a {@link World} can hold: `Balls`, a `SpringNetwork`, a `SoftBody` or a `Liquid`.
 * @public
 */
export interface WorldSystem {
  /** m, interleaved. */
  readonly position: Float32Array;
  /** m/s². */
  readonly gravity: Float32Array;
  /** Its own energy. */
  energy(): Energy;
  /** Its own state. */
  snapshot(): Uint8Array;
  /** Returns to that. */
  restore(bytes: Uint8Array): void;
}
