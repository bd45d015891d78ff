// Pushes overlapping pairs apart, one after another. It moves copies of the centres, in sorted
// order, so that the search goes on seeing the spheres where they were.
import { COINCIDENT, excessOf } from '../distances/law';
import { minimum } from '../lanes/lanes';
import { floatAt } from '../lanes/lists';
import { readRow, Row, rowOf, setRow, times, writeRow, zeroRow } from '../lanes/rows';
import { itemDot } from '../pack/items';
import { isArray, Operand } from '../pack/operand';
import { GRID, SearchCall } from './call';
import { entryAt } from './cells';
import { partingDirection } from './parting';
import { isPeriodic, wholePeriods } from './period';
import { SECOND } from './sink';

@unmanaged export class SeparateCall extends SearchCall {
  mass: Operand;
  strength: f32;
  /** In sorted order: the centres that move, and a float for each sphere. */
  moved: usize;
  inverseMasses: usize;
}

/**
 * A batch is gone through this many times, each time taking one pair in so many. Pairs that
 * follow each other share a sphere, and each would wait for the root and the division of the last.
 */
const ROUNDS = 4;

@inline export function movedBytes(dim: i32): usize {
  return dim == 2 ? 8 : 16;
}

@inline export function readMoved(address: usize, dim: i32): Row {
  return dim == 2 ? readRow(address, 2) : rowOf(address, 0);
}

@inline export function writeMoved(address: usize, dim: i32, center: Row): void {
  if (dim == 2) writeRow(address, 2, center);
  else setRow(address, 0, center);
}

/** With `isAnyPair` false it stops at two spheres that coincide. Returns where it stopped. */
@inline function pushRound(
  call: SeparateCall,
  dim: i32,
  isAlike: bool,
  isAnyPair: bool,
  at: usize,
  end: usize,
): usize {
  const moved = call.moved;
  const radii = GRID.radii;
  const inverseMasses = call.inverseMasses;
  const hasMasses = !isAlike && isArray(call.mass);
  const strength = call.strength;
  const half = strength * <f32>0.5;
  const diameter = floatAt(radii, 0) * 2;
  do {
    const a = load<i32>(at);
    const b = load<i32>(at, SECOND);
    let shareA = half;
    let shareB = half;
    if (hasMasses) {
      const total = floatAt(inverseMasses, a) + floatAt(inverseMasses, b);
      // Both are immovable, or one has a bad mass.
      if (!(total > 0)) continue;
      shareA = strength * (floatAt(inverseMasses, a) / total);
      shareB = strength * (floatAt(inverseMasses, b) / total);
    }
    const atA = moved + <usize>a * movedBytes(dim);
    const atB = moved + <usize>b * movedBytes(dim);
    const centerA = readMoved(atA, dim);
    const centerB = readMoved(atB, dim);
    const touching = isAlike ? diameter : floatAt(radii, a) + floatAt(radii, b);
    let offset = centerB - centerA;
    if (isAnyPair) offset -= wholePeriods(offset, call.period);
    const squared = itemDot(dim, offset, offset);
    let excess = excessOf(squared, touching);
    if (squared < COINCIDENT) {
      if (!isAnyPair) break;
      const entries = GRID.entries;
      offset = partingDirection(entryAt(entries, a).item, entryAt(entries, b).item, call.dim);
      excess = -touching;
    }
    // Earlier pushes may have parted them. In lanes, this is no branch.
    const push = offset * minimum(f32x4.splat(excess), zeroRow());
    writeMoved(atA, dim, centerA + times(push, shareA));
    writeMoved(atB, dim, centerB - times(push, shareB));
  } while ((at += 4 * ROUNDS) < end);
  return at;
}

function pushAnyPairs(call: SeparateCall, at: usize, end: usize): usize {
  return pushRound(call, GRID.dim, false, true, at, end);
}

/** The usual cases, each with a loop that has no call in it and no work that it does not need. */
function pushPlainPairs(call: SeparateCall, at: usize, end: usize): usize {
  const isAlike = GRID.radiusStride == 0 && !isArray(call.mass);
  if (GRID.dim == 2)
    return isAlike
      ? pushRound(call, 2, true, false, at, end)
      : pushRound(call, 2, false, false, at, end);
  return isAlike
    ? pushRound(call, 3, true, false, at, end)
    : pushRound(call, 3, false, false, at, end);
}

/** A `TakePairs`, for a sink whose context is the call. */
export function pushPairs(context: usize, list: usize, count: i32): void {
  const call = changetype<SeparateCall>(context);
  const end = list + <usize>(4 * count);
  for (let round = 0; round < ROUNDS; round++) {
    let at = list + <usize>(4 * round);
    if (at < end && !isPeriodic(call.period)) at = pushPlainPairs(call, at, end);
    if (at < end) pushAnyPairs(call, at, end);
  }
}
