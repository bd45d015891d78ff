import type { Numbers, Scalars, VectorLike } from '../../core/arguments/types.js';

/** What every kernel that works on pairs of items takes. @public */
export interface PeriodicArguments {
  /**
   * Wraps space: its length along each axis in m, or one length for all. An axis of length
   * `Infinity` or 0 does not wrap. Two items meet the shortest way round.
   */
  period?: number | VectorLike | undefined;
}

/** What the searches take, such as {@link findPairs}. An item is a disc or a sphere. @public */
export interface SearchArguments extends PeriodicArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m. 0 is a point. */
  radius: Scalars;
  /** The items that take part, each once, such as the result of an ECS query. All by default. */
  indices?: Numbers | undefined;
}
