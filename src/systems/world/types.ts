import type { PackFloats } from '../../core/arguments/types.js';
import type { WorldSystem } from '../../core/system/types.js';

/** Options of {@link World}. @public */
export interface WorldOptions {
  /** Of one pack and one `dim`. Default: none yet. */
  systems?: readonly WorldSystem[] | undefined;
}

/**
 * The last step's impacts between systems, in order of time. The first `count` entries of each
 * array hold them.
 * @public
 */
export interface WorldImpacts {
  readonly count: number;
  /** Impacts that took place but found no room here. */
  readonly dropped: number;
  /** An index in the world's `systems`. */
  readonly systemA: Int32Array;
  /** A higher one. */
  readonly systemB: Int32Array;
  /** The ball, particle or vertex of `systemA` that was nearest. */
  readonly a: Int32Array;
  /** The same of `systemB`. */
  readonly b: Int32Array;
  /** s from the start of the step. */
  readonly time: PackFloats;
  /** Where they touched, in m, `dim` floats an impact. */
  readonly point: PackFloats;
  /** The unit normal from `a` towards `b`, `dim` floats an impact. */
  readonly normal: PackFloats;
  /** How fast the two were closing along the normal, in m/s. */
  readonly speed: PackFloats;
  /** Of the first touch, in N·s. What gives way goes on pushing after that. */
  readonly impulse: PackFloats;
}
