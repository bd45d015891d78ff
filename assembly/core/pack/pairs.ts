// A list of pairs of items: a0, b0, a1, b1, …
import { gatherFour } from '../lanes/layout';
import { Row } from '../lanes/rows';
import { Task } from '../threads/team';
import { itemAt, readItem, VectorShape } from './items';
import { isArray, Operand } from './operand';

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

/** One number a pair, for the four pairs from `pair` on. */
@inline export function valuesOfPairs(operand: Operand, pair: i32): v128 {
  return v128.load(operand.x + <usize>pair * operand.stride);
}

/** The masses of one end of four pairs, whose first index is at `entry`. */
@inline export function massesOf(mass: Operand, entry: usize): v128 {
  const masses = mass.x;
  if (!isArray(mass)) return v128.load(masses);
  return gatherFour(
    masses + 4 * load<usize>(entry),
    masses + 4 * load<usize>(entry, PAIR_BYTES),
    masses + 4 * load<usize>(entry, 2 * PAIR_BYTES),
    masses + 4 * load<usize>(entry, 3 * PAIR_BYTES),
  );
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

/** Takes pairs four at a time for as long as it can, and returns where it stopped. */
export type TakeFours = (call: usize, begin: i32, end: i32) => i32;

const MOST_SINGLY = 256;

/**
 * Covers a list in order, with `singly` wherever `fours` stops. Where it keeps stopping, as along a
 * chain, it is tried less and less often.
 */
export function forPairsInOrder(call: usize, count: i32, fours: TakeFours, singly: Task): void {
  let stride = 1;
  for (let pair = 0; pair < count;) {
    const stop = fours(call, pair, count);
    stride = stop > pair ? 2 : min(stride + (stride >> 1) + 1, MOST_SINGLY);
    pair = min(stop + stride, count);
    singly(call, stop, pair);
  }
}
