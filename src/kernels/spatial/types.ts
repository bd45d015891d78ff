import type { Numbers, Scalars } from '../../core/arguments/types.js';

/** What {@link findPairs} and {@link separate} both take. An item is a disc or a sphere. @public */
export interface SearchArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m. 0 is a point. */
  radius: Scalars;
  /** The items that take part, each once, such as the result of an ECS query. All by default. */
  indices?: Numbers | undefined;
  /**
   * Wraps space: its length along each axis in m, or one length for all. An axis of length
   * `Infinity` or 0 does not wrap.
   */
  period?: Scalars | undefined;
}
