import type { Numbers } from '../../core/arguments/types.js';

/** Atoms that attract, and repel when close: the energy is 4ε·((σ / r)¹² − (σ / r)⁶). @public */
export interface LennardJonesLaw {
  type: 'lennardJones';
  /** J: the depth of the well. */
  epsilon: number;
  /** m: where the energy, before it is shifted, is 0. */
  sigma: number;
  /** m. From here on there is no force. 2.5·sigma is usual. */
  range: number;
}

/** Any law, from samples of it. The push is linear between them. @public */
export interface TableLaw {
  type: 'table';
  /** N: the push at even distances from 0 to `range`, both included. A negative one attracts. */
  values: Numbers;
  /** m. From here on there is no force. */
  range: number;
}
