import { Row } from '../../core/lanes/rows';

/** The arguments of d3's forceManyBody. */
@unmanaged export class ChargeCall {
  dim: i32;
  /** A row for each node: x, y, z and strength. The call uses them up. */
  rows: usize;
  /** Gets a row for each node. */
  forces: usize;
  thetaSquared: f32;
  minSquared: f32;
  maxSquared: f32;
  /** A row and a float for each node and for 16 more, 36 bytes for each of `cellRoom`, and 32. */
  workspace: usize;
  cellRoom: i32;
}

/** A square or cube of d3's tree. */
@unmanaged export class TreeCell {
  /**
   * The mean of its parts' centres, weighted by the sizes of their strengths. Its w is its
   * strength.
   */
  center: Row;
  /** It acts as a whole on a node whose squared distance is over this. A leaf has −1. */
  farSquared: f32;
  /** The first of its parts, which lie side by side, and how many there are. */
  parts: usize;
  partCount: i32;
}

export const CELL_BYTES: usize = 32;
