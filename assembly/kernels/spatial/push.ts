// Pushes overlapping pairs apart, one after another, in the rounds of each window.
// Four pairs of a round that share no sphere are pushed at once, with the same result.
import { laneOf, sumsOfThrees, sumsOfTwos } from '../../core/lanes/across';
import { both, less, lessOrEqual, maskBits, minimum, splat } from '../../core/lanes/lanes';
import { gatherFour, spread } from '../../core/lanes/layout';
import { floatAt } from '../../core/lanes/lists';
import { Row, rowOf, setRow, times } from '../../core/lanes/rows';
import { itemDot } from '../../core/pack/items';
import { isArray } from '../../core/pack/operand';
import { partingDirection } from '../../geometry/primitives/parting';
import { COINCIDENT, excessOf } from '../distances/law';
import { GRID } from './call';
import { entryAt } from './cells';
import { movedBytes, readMoved, SeparateCall, writeMoved } from './moved';
import { isPeriodic, wholePeriods } from './period';
import { SECOND, WINDOW } from './sink';

/**
 * Pairs that follow each other in a batch often share a sphere. So each window of it is gone
 * through in rounds, which take every eighth pair, and those seldom do.
 */
const ROUNDS = 8;
/** Bytes from a pair to the next of its round. */
const ROUND_STEP: usize = 4 * ROUNDS;
/** Bytes from four pairs of a round to the next four. */
const TILE: usize = 4 * ROUND_STEP;

/** The pair at `at` in a batch. */
@inline function pushPair(call: SeparateCall, dim: i32, wraps: bool, at: usize): void {
  const a = load<i32>(at);
  const b = load<i32>(at, SECOND);
  let shareA = call.strength * <f32>0.5;
  let shareB = shareA;
  if (isArray(call.mass)) {
    const total = floatAt(call.inverseMasses, a) + floatAt(call.inverseMasses, b);
    // Both are immovable, or one has a bad mass.
    if (!(total > 0)) return;
    shareA = call.strength * (floatAt(call.inverseMasses, a) / total);
    shareB = call.strength * (floatAt(call.inverseMasses, b) / total);
  }
  const atA = call.moved + <usize>a * movedBytes(dim);
  const atB = call.moved + <usize>b * movedBytes(dim);
  const centerA = readMoved(atA, dim);
  const centerB = readMoved(atB, dim);
  const touching = floatAt(GRID.radii, a) + floatAt(GRID.radii, b);
  let offset = centerB - centerA;
  if (wraps) offset -= wholePeriods(offset, call.period);
  const squared = itemDot(dim, offset, offset);
  let excess = minimum<f32>(0, excessOf<f32>(squared, touching));
  if (squared < COINCIDENT) {
    const entries = GRID.entries;
    offset = partingDirection(entryAt(entries, a).item, entryAt(entries, b).item, call.dim);
    excess = -touching;
  }
  writeMoved(atA, dim, centerA + times(offset, excess * shareA));
  writeMoved(atB, dim, centerB - times(offset, excess * shareB));
}

/** The pairs of one round, from `at` to `end`. */
function pushSingly(call: SeparateCall, at: usize, end: usize): void {
  if (isPeriodic(call.period))
    for (; at < end; at += ROUND_STEP) pushPair(call, GRID.dim, true, at);
  else if (GRID.dim == 2) for (; at < end; at += ROUND_STEP) pushPair(call, 2, false, at);
  else for (; at < end; at += ROUND_STEP) pushPair(call, 3, false, at);
}

/** The low halves of eight indices: those of the first four rounds lie in the even lanes. */
@inline function shortIndices(at: usize): v128 {
  const late = i32x4.shl(v128.load(at, 16), 16);
  return v128.shuffle<i16>(v128.load(at), late, 0, 9, 2, 11, 4, 13, 6, 15);
}

/** The lanes in which the pairs (a, b) and (c, d) share a sphere. */
@inline function clashes(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.or(v128.or(i16x8.eq(a, c), i16x8.eq(a, d)), v128.or(i16x8.eq(b, c), i16x8.eq(b, d)));
}

/**
 * One bit a round: whether its four pairs from `at` on may share a sphere. Half of each index is
 * enough, since a false alarm only costs time.
 */
function clashesOfRounds(at: usize): i32 {
  const a0 = shortIndices(at);
  const b0 = shortIndices(at + SECOND);
  const a1 = shortIndices(at + ROUND_STEP);
  const b1 = shortIndices(at + ROUND_STEP + SECOND);
  const a2 = shortIndices(at + 2 * ROUND_STEP);
  const b2 = shortIndices(at + 2 * ROUND_STEP + SECOND);
  const a3 = shortIndices(at + 3 * ROUND_STEP);
  const b3 = shortIndices(at + 3 * ROUND_STEP + SECOND);
  let any = clashes(a0, b0, a1, b1);
  any = v128.or(any, clashes(a0, b0, a2, b2));
  any = v128.or(any, clashes(a0, b0, a3, b3));
  any = v128.or(any, clashes(a1, b1, a2, b2));
  any = v128.or(any, clashes(a1, b1, a3, b3));
  any = v128.or(any, clashes(a2, b2, a3, b3));
  return i32x4.bitmask(i32x4.shl(any, 16)) | (i32x4.bitmask(any) << 4);
}

/** Where one end of one of four pairs is, in an array of `bytes` a sphere. */
@inline function endAt(array: usize, bytes: usize, at: usize, lane: i32): usize {
  // A constant offset is part of the load, where a sum would be an instruction of its own.
  if (lane == 0) return array + load<usize>(at) * bytes;
  if (lane == 1) return array + load<usize>(at, ROUND_STEP) * bytes;
  if (lane == 2) return array + load<usize>(at, 2 * ROUND_STEP) * bytes;
  return array + load<usize>(at, 3 * ROUND_STEP) * bytes;
}

@inline function floatsOfEnds(array: usize, at: usize): v128 {
  return gatherFour(
    endAt(array, 4, at, 0),
    endAt(array, 4, at, 1),
    endAt(array, 4, at, 2),
    endAt(array, 4, at, 3),
  );
}

/** Four centres fill two rows in 2D, where a row holds `first` and `next`, and four in 3D. */
@inline function readEnds(dim: i32, first: usize, next: usize): Row {
  return dim == 3 ? rowOf(first, 0) : v128.load64_lane(next, v128.load64_zero(first), 1);
}

@inline function writeEnds(dim: i32, first: usize, next: usize, centers: Row): void {
  if (dim == 3) {
    setRow(first, 0, centers);
  } else {
    v128.store64_lane(first, centers, 0);
    v128.store64_lane(next, centers, 1);
  }
}

/** Lines a value for each pair up with the row that starts with pair `lane`. */
@inline function alongEnds(values: v128, dim: i32, lane: i32): Row {
  return dim == 2 ? spread<v128>(values, 2, lane >> 1) : laneOf(values, lane);
}

/** Four pairs that share no sphere. `isAlike` is for one radius, one mass and no period. */
@inline function pushFour(
  call: SeparateCall,
  dim: i32,
  isAlike: bool,
  moved: usize,
  strength: v128,
  diameter: v128,
  at: usize,
): void {
  const bytes = movedBytes(dim);
  const atA0 = endAt(moved, bytes, at, 0);
  const atA1 = endAt(moved, bytes, at, 1);
  const atA2 = endAt(moved, bytes, at, 2);
  const atA3 = endAt(moved, bytes, at, 3);
  const atB0 = endAt(moved, bytes, at + SECOND, 0);
  const atB1 = endAt(moved, bytes, at + SECOND, 1);
  const atB2 = endAt(moved, bytes, at + SECOND, 2);
  const atB3 = endAt(moved, bytes, at + SECOND, 3);
  const a0 = readEnds(dim, atA0, atA1);
  const b0 = readEnds(dim, atB0, atB1);
  const a2 = readEnds(dim, atA2, atA3);
  const b2 = readEnds(dim, atB2, atB3);
  const a1 = dim == 3 ? rowOf(atA1, 0) : a0;
  const b1 = dim == 3 ? rowOf(atB1, 0) : b0;
  const a3 = dim == 3 ? rowOf(atA3, 0) : a2;
  const b3 = dim == 3 ? rowOf(atB3, 0) : b2;
  const offset0 = b0 - a0;
  const offset1 = b1 - a1;
  const offset2 = b2 - a2;
  const offset3 = b3 - a3;
  const squared =
    dim == 2
      ? sumsOfTwos(offset0 * offset0, offset2 * offset2)
      : sumsOfThrees(offset0 * offset0, offset1 * offset1, offset2 * offset2, offset3 * offset3);
  let isPlain = lessOrEqual(splat<v128>(COINCIDENT), squared);
  if (!isAlike) isPlain = both(isPlain, less(squared, splat<v128>(call.directSquared)));
  let shareA = strength * splat<v128>(0.5);
  let shareB = shareA;
  if (!isAlike && isArray(call.mass)) {
    const inverseA = floatsOfEnds(call.inverseMasses, at);
    const inverseB = floatsOfEnds(call.inverseMasses, at + SECOND);
    const total = inverseA + inverseB;
    isPlain = both(isPlain, less(splat<v128>(0), total));
    shareA = strength * (inverseA / total);
    shareB = strength * (inverseB / total);
  }
  if (maskBits(isPlain) != 15) {
    pushSingly(call, at, at + TILE);
    return;
  }
  const touching =
    isAlike || GRID.radiusStride == 0
      ? diameter
      : floatsOfEnds(GRID.radii, at) + floatsOfEnds(GRID.radii, at + SECOND);
  const excess = minimum(splat<v128>(0), excessOf<v128>(squared, touching));
  const pushA = excess * shareA;
  const pushB = excess * shareB;
  writeEnds(dim, atA0, atA1, a0 + offset0 * alongEnds(pushA, dim, 0));
  writeEnds(dim, atB0, atB1, b0 - offset0 * alongEnds(pushB, dim, 0));
  writeEnds(dim, atA2, atA3, a2 + offset2 * alongEnds(pushA, dim, 2));
  writeEnds(dim, atB2, atB3, b2 - offset2 * alongEnds(pushB, dim, 2));
  if (dim == 2) return;
  setRow(atA1, 0, a1 + offset1 * laneOf(pushA, 1));
  setRow(atB1, 0, b1 - offset1 * laneOf(pushB, 1));
  setRow(atA3, 0, a3 + offset3 * laneOf(pushA, 3));
  setRow(atB3, 0, b3 - offset3 * laneOf(pushB, 3));
}

@inline function pushWindowIn(
  call: SeparateCall,
  dim: i32,
  isAlike: bool,
  window: usize,
  end: usize,
): void {
  const moved = call.moved;
  const strength = splat<v128>(call.strength);
  const diameter = splat<v128>(floatAt(GRID.radii, 0) * 2);
  const tiles = (end - window) / TILE;
  // A byte a tile, and in it a bit a round.
  let clashing: u64 = 0;
  for (let tile: usize = 0; tile < tiles; tile++)
    clashing |= (<u64>clashesOfRounds(window + tile * TILE)) << (<u64>tile * ROUNDS);
  const tilesEnd = window + tiles * TILE;
  for (let round = 0; round < ROUNDS; round++) {
    let clashesAhead = clashing >> round;
    let at = window + <usize>(4 * round);
    for (; at < tilesEnd; at += TILE) {
      if (clashesAhead & 1) pushSingly(call, at, at + TILE);
      else pushFour(call, dim, isAlike, moved, strength, diameter, at);
      clashesAhead >>= ROUNDS;
    }
    if (at < end) pushSingly(call, at, end);
  }
}

function pushWindow(call: SeparateCall, window: usize, end: usize): void {
  if (IS_WIDE) {
    const isAlike = GRID.radiusStride == 0 && !isArray(call.mass) && !isPeriodic(call.period);
    if (GRID.dim == 2 && isAlike) pushWindowIn(call, 2, true, window, end);
    else if (GRID.dim == 2) pushWindowIn(call, 2, false, window, end);
    else if (isAlike) pushWindowIn(call, 3, true, window, end);
    else pushWindowIn(call, 3, false, window, end);
  } else {
    for (let round = 0; round < ROUNDS; round++) pushSingly(call, window + <usize>(4 * round), end);
  }
}

/** A `TakePairs` whose context is the call. */
export function pushPairs(context: usize, list: usize, count: i32): void {
  const end = list + <usize>(4 * count);
  for (let window = list; window < end; window += WINDOW)
    pushWindow(changetype<SeparateCall>(context), window, min(window + WINDOW, end));
}
