import { COLUMN, PROBES_BYTES } from '../../collision/obstacles/probes';
import { threadScratch } from '../../core/pack/memory';
import { KernelCall, Operand } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';

@unmanaged export class ContactCall extends KernelCall {
  position: Operand;
  mass: Operand;
  stiffness: Operand;
  gradient: Operand;
  force: Operand;
  hessian: Operand;
  distance: Operand;
  vertexEnergy: Operand;
  totals: Totals;
}

// More columns beside the probes, with one entry for each vertex in contact.
export const LIST: usize = PROBES_BYTES;
export const WEIGHT: usize = LIST + COLUMN;
export const SLOPE: usize = WEIGHT + COLUMN;
export const ENERGY: usize = SLOPE + COLUMN;
/** One byte for each vertex of the block, so that a vertex inside two obstacles is counted once. */
export const COUNTED: usize = ENERGY + COLUMN;
/** The obstacles that are near a block, or a vertex. */
export const NEAR: usize = COUNTED + COLUMN;

/**
 * Marks a vertex, by its place in the block. Returns 1 if it was inside an earlier obstacle too.
 */
@inline export function markInside(place: usize): i32 {
  const before = load<u8>(threadScratch + place, COUNTED);
  store<u8>(threadScratch + place, 1, COUNTED);
  return before;
}
