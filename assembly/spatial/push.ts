// Pushes overlapping pairs apart, one after another, in the rounds of each window.
// Four pairs of a round that share no sphere are pushed at once, with the same result.
import { COINCIDENT, excessOf } from '../distances/law';
import { laneOf, sumsOfThrees, sumsOfTwos } from '../lanes/across';
import { both, less, lessOrEqual, maskBits, minimum, splat } from '../lanes/lanes';
import { gatherFour, spread } from '../lanes/layout';
import { floatAt } from '../lanes/lists';
import { Row, rowOf, setRow, times } from '../lanes/rows';
import { itemDot } from '../pack/items';
import { isArray } from '../pack/operand';
import { GRID } from './call';
import { entryAt } from './cells';
import { movedBytes, readMoved, SeparateCall, writeMoved } from './moved';
import { partingDirection } from './parting';
import { isPeriodic, wholePeriods } from './period';
import { ROUND_STEP, ROUNDS, SECOND, WINDOW } from './sink';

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

/** Where the four pairs at `at` share a sphere with the four at `other`, lane by lane. */
@inline function clashes(at: usize, other: usize): v128 {
  const a = rowOf(at, 0);
  const b = rowOf(at, SECOND);
  const withFirst = v128.or(i32x4.eq(a, rowOf(other, 0)), i32x4.eq(b, rowOf(other, 0)));
  const withSecond = v128.or(i32x4.eq(a, rowOf(other, SECOND)), i32x4.eq(b, rowOf(other, SECOND)));
  return v128.or(withFirst, withSecond);
}

/** One bit for each of four rounds: whether its four pairs from here on share a sphere. */
@inline function clashesOfRounds(first: usize): i32 {
  const second = first + ROUND_STEP;
  const third = first + 2 * ROUND_STEP;
  const fourth = first + 3 * ROUND_STEP;
  const near = v128.or(
    v128.or(clashes(first, second), clashes(second, third)),
    clashes(third, fourth),
  );
  const far = v128.or(
    v128.or(clashes(first, third), clashes(second, fourth)),
    clashes(first, fourth),
  );
  return maskBits(v128.or(near, far));
}

/** Where one end of each of four pairs is in an array of `bytes` a sphere. */
@inline function endAt(array: usize, bytes: usize, at: usize, lane: usize): usize {
  return array + load<usize>(at + lane * ROUND_STEP) * bytes;
}

@inline function floatsOfEnds(array: usize, at: usize): v128 {
  return gatherFour(
    endAt(array, 4, at, 0),
    endAt(array, 4, at, 1),
    endAt(array, 4, at, 2),
    endAt(array, 4, at, 3),
  );
}

/** The centres of one end of the four pairs fill two rows in 2D, and four in 3D. */
@inline function readEnds(moved: usize, dim: i32, at: usize, row: usize): Row {
  if (dim == 3) return rowOf(endAt(moved, 16, at, row), 0);
  const first = v128.load64_zero(endAt(moved, 8, at, 2 * row));
  return v128.load64_lane(endAt(moved, 8, at, 2 * row + 1), first, 1);
}

@inline function writeEnds(moved: usize, dim: i32, at: usize, row: usize, centers: Row): void {
  if (dim == 3) {
    setRow(endAt(moved, 16, at, row), 0, centers);
  } else {
    v128.store64_lane(endAt(moved, 8, at, 2 * row), centers, 0);
    v128.store64_lane(endAt(moved, 8, at, 2 * row + 1), centers, 1);
  }
}

/** Lines a value for each pair up with a row of `readEnds`. */
@inline function alongEnds(values: v128, dim: i32, row: i32): Row {
  return dim == 2 ? spread<v128>(values, 2, row) : laneOf(values, row);
}

/** False, having done nothing, if one of the four needs `pushPair`'s care. */
@inline function pushFour(
  call: SeparateCall,
  dim: i32,
  isAlike: bool,
  moved: usize,
  at: usize,
): bool {
  const a0 = readEnds(moved, dim, at, 0);
  const a1 = readEnds(moved, dim, at, 1);
  const a2 = dim == 3 ? readEnds(moved, dim, at, 2) : a0;
  const a3 = dim == 3 ? readEnds(moved, dim, at, 3) : a0;
  const b0 = readEnds(moved, dim, at + SECOND, 0);
  const b1 = readEnds(moved, dim, at + SECOND, 1);
  const b2 = dim == 3 ? readEnds(moved, dim, at + SECOND, 2) : b0;
  const b3 = dim == 3 ? readEnds(moved, dim, at + SECOND, 3) : b0;
  const offset0 = b0 - a0;
  const offset1 = b1 - a1;
  const offset2 = b2 - a2;
  const offset3 = b3 - a3;
  const squared =
    dim == 2
      ? sumsOfTwos(offset0 * offset0, offset1 * offset1)
      : sumsOfThrees(offset0 * offset0, offset1 * offset1, offset2 * offset2, offset3 * offset3);
  const strength = splat<v128>(call.strength);
  let isPlain = lessOrEqual(splat<v128>(COINCIDENT), squared);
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
  if (maskBits(isPlain) != 15) return false;
  const touching = isAlike
    ? rowOf(GRID.radius, 0) + rowOf(GRID.radius, 0)
    : floatsOfEnds(GRID.radii, at) + floatsOfEnds(GRID.radii, at + SECOND);
  const excess = minimum(splat<v128>(0), excessOf<v128>(squared, touching));
  const pushA = excess * shareA;
  const pushB = excess * shareB;
  writeEnds(moved, dim, at, 0, a0 + offset0 * alongEnds(pushA, dim, 0));
  writeEnds(moved, dim, at, 1, a1 + offset1 * alongEnds(pushA, dim, 1));
  writeEnds(moved, dim, at + SECOND, 0, b0 - offset0 * alongEnds(pushB, dim, 0));
  writeEnds(moved, dim, at + SECOND, 1, b1 - offset1 * alongEnds(pushB, dim, 1));
  if (dim == 2) return true;
  writeEnds(moved, dim, at, 2, a2 + offset2 * alongEnds(pushA, dim, 2));
  writeEnds(moved, dim, at, 3, a3 + offset3 * alongEnds(pushA, dim, 3));
  writeEnds(moved, dim, at + SECOND, 2, b2 - offset2 * alongEnds(pushB, dim, 2));
  writeEnds(moved, dim, at + SECOND, 3, b3 - offset3 * alongEnds(pushB, dim, 3));
  return true;
}

@inline function pushWindow(call: SeparateCall, dim: i32, isAlike: bool, window: usize): void {
  const moved = call.moved;
  let clashing = 0;
  for (let tile: usize = 0; tile < WINDOW / TILE; tile++) {
    const at = window + tile * TILE;
    clashing |= (clashesOfRounds(at) | (clashesOfRounds(at + 16) << 4)) << (ROUNDS * <i32>tile);
  }
  for (let round = 0; round < ROUNDS; round++) {
    let clashesAhead = clashing >> round;
    let at = window + <usize>(4 * round);
    do {
      if (clashesAhead & 1 || !pushFour(call, dim, isAlike, moved, at))
        pushSingly(call, at, at + TILE);
      clashesAhead >>= ROUNDS;
      at += TILE;
    } while (at < window + WINDOW);
  }
}

function pushWholeWindow(call: SeparateCall, window: usize): void {
  const isAlike = GRID.radiusStride == 0 && !isArray(call.mass);
  if (GRID.dim == 2 && isAlike) pushWindow(call, 2, true, window);
  else if (GRID.dim == 2) pushWindow(call, 2, false, window);
  else if (isAlike) pushWindow(call, 3, true, window);
  else pushWindow(call, 3, false, window);
}

/** A `TakePairs` whose context is the call. */
export function pushPairs(context: usize, list: usize, count: i32): void {
  const call = changetype<SeparateCall>(context);
  const end = list + <usize>(4 * count);
  let window = list;
  if (IS_WIDE) {
    for (; window + WINDOW <= end && !isPeriodic(call.period); window += WINDOW)
      pushWholeWindow(call, window);
  }
  for (; window < end; window += WINDOW) {
    for (let round = 0; round < ROUNDS; round++)
      pushSingly(call, window + <usize>(4 * round), min(window + WINDOW, end));
  }
}
