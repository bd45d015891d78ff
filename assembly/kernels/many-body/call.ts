import { Row } from '../../core/lanes/rows';
import { KernelCall, Operand } from '../../core/pack/operand';

@unmanaged export class ManyBodyCall extends KernelCall {
  position: Operand;
  strength: Operand;
  force: Operand;
  falloff: f32;
  minDistance: f32;
  maxDistance: f32;
  tolerance: f32;
  /** Cells that the tree may have. If it needs more, the call sets this to 0 and adds no force. */
  cellRoom: i32;
  /** Memory for the call. With 0, the call only works out `workspaceBytes`. */
  workspace: usize;
  workspaceBytes: f64;
}

/** A run of bodies in the tree's order, and what a far body needs to know of them. */
@unmanaged export class Cell {
  /** Its w is the radius: no body is farther from the centre. */
  center: Row;
  /** The strength that the error of its series goes by. Strengths of both signs partly cancel. */
  weight: f32;
  /** The radius, or −1 for a leaf. Of two cells that are too near, the wider is split. */
  width: f32;
  begin: i32;
  end: i32;
  /** With s from the centre to a body: Σ strength·s, and in w Σ strength. */
  dipole: Row;
  /** Σ strength·(xx, yy, zz) of s, and Σ strength·(xy, yz, zx). */
  squares: Row;
  products: Row;
  /** The first of its two halves, which lie side by side, or 0 for a leaf. */
  halves: usize;
  /** Σ strength². */
  sumOfSquares: f32;
}

export const CELL_BYTES: usize = 96;

@inline export function cellAt(address: usize): Cell {
  return changetype<Cell>(address);
}

/** The state of one call, in units that make its lengths and strengths near 1. */
@unmanaged export class Problem {
  /** 2 or 3. */
  dim: i32;
  falloff: f32;
  minDistance: f32;
  maxDistance: f32;
  /** For `divisorOf`. */
  nearSquared: f32;
  softening: f32;

  /** The call's strengths, and what scales them. */
  strength: Operand;
  strengthScale: f32;
  /** Bodies with a sound position and strength. */
  count: i32;
  /**
   * In the tree's order. A body is a row of x, y, z and strength. Until it is in a leaf, w is its
   * item.
   */
  bodies: usize;
  items: usize;
  /** A row for each body. Its w is the square of the error that is expected of it. */
  forces: usize;
  root: Cell;
  depth: i32;
}

export const PROBLEM = changetype<Problem>(memory.data(offsetof<Problem>(), 64));
