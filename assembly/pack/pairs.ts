// A list of pairs of items: a0, b0, a1, b1, …
import { Row } from '../lanes/rows';
import { itemAt, readItem, VectorShape } from './items';
import { Operand } from './operand';

export const PAIR_BYTES: usize = 8;

/**
 * The second item's vector less the first's, for the pair at `ends`. Its w may hold anything.
 * `first` is `operand.x`, kept by the loop.
 */
@inline export function across(
  operand: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
): Row {
  const atA = itemAt(operand, shape, first, load<usize>(ends));
  const atB = itemAt(operand, shape, first, load<usize>(ends, 4));
  // One load an item, not two.
  if (IS_WIDE && shape == VectorShape.interleaved3) return v128.load(atB) - v128.load(atA);
  return readItem(operand, shape, atB) - readItem(operand, shape, atA);
}

@inline function turned(items: v128): v128 {
  return v128.shuffle<i32>(items, items, 1, 2, 3, 0);
}

@inline function swapped(items: v128): v128 {
  return v128.shuffle<i32>(items, items, 2, 3, 0, 1);
}

/** Whether the four pairs from `ends` on name eight different items. For the WASM back end. */
@inline export function areApart(ends: usize): bool {
  const early = v128.load(ends);
  const late = v128.load(ends, 16);
  const inEarly = v128.or(i32x4.eq(early, turned(early)), i32x4.eq(early, swapped(early)));
  const inLate = v128.or(i32x4.eq(late, turned(late)), i32x4.eq(late, swapped(late)));
  const straight = v128.or(i32x4.eq(early, late), i32x4.eq(early, turned(late)));
  const crossed = v128.or(i32x4.eq(swapped(early), late), i32x4.eq(turned(early), late));
  return !v128.any_true(v128.or(v128.or(inEarly, inLate), v128.or(straight, crossed)));
}
