// A batch of pairs in three stages: measure them, apply the law, add the forces. In one loop, each
// four would spend most of their time waiting for their division. Both back ends take four pairs at
// a time, so that the energy is summed in one order.
import { sumsOfThrees } from '../../core/lanes/across';
import { keepWhereLess, lanesLess } from '../../core/lanes/fours';
import { minimum, NO_DIRECTION, roundDown, splat, squareRoot } from '../../core/lanes/lanes';
import { setIndex } from '../../core/lanes/lists';
import { makeRow, Row, rowOf, setRow, square, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { threadScratch } from '../../core/pack/memory';
import { PAIR_BYTES } from '../../core/pack/pairs';
import { shortestWay } from '../spatial/period';
import { PairForcesCall, PairLaw } from './call';
import { lennardJonesEnergy, lennardJonesPush, tableEnergy, tablePush } from './law';

export const BATCH = 256;
/** An item's record is a row for its position, and then one for its force. */
export const RECORD_BYTES = 32;
export const FORCE: usize = 16;

// The thread's scratch holds these for each pair.
/** Its squared distance, and after the law its push over its distance. */
const VALUES: usize = 0;
/** The addresses of the records of its two ends. */
const ENDS: usize = VALUES + 4 * BATCH;
/** The row from its first end to its second. */
const OFFSETS: usize = ENDS + 8 * BATCH;
/** Under this squared distance, two items have no line of centres. */
const COINCIDENT: f32 = NO_DIRECTION * NO_DIRECTION;

/** Fills the batch up to whole fours with item 0 paired with itself, which adds nothing. */
function findEnds(records: usize, pairs: usize, count: i32): void {
  const ends = threadScratch + ENDS;
  let entry = 0;
  if (IS_WIDE) {
    const first = i32x4.splat(<i32>records);
    for (let to = ends; entry + 8 <= 2 * count; entry += 8, pairs += 32, to += 32) {
      v128.store(to, i32x4.add(first, i32x4.shl(v128.load(pairs), ctz(RECORD_BYTES))));
      v128.store(to, i32x4.add(first, i32x4.shl(v128.load(pairs, 16), ctz(RECORD_BYTES))), 16);
    }
  }
  for (; entry < 2 * count; entry++, pairs += 4)
    setIndex(ends, entry, <i32>records + RECORD_BYTES * load<i32>(pairs));
  for (; entry & 7; entry++) setIndex(ends, entry, <i32>records);
}

@inline function offsetBetween(
  a: usize,
  b: usize,
  wraps: bool,
  period: Row,
  inverse: Row,
): Row {
  const offset = v128.load(b) - v128.load(a);
  return wraps ? shortestWay<Row>(offset, period, inverse) : offset;
}

/** Returns whether any pair needs `mendOddPairs`. */
@inline function measure(call: PairForcesCall, wraps: bool, count: i32): bool {
  const period = call.period;
  const inverse = call.inversePeriod;
  const coincident = splat<v128>(COINCIDENT);
  let plainLanes = 15;
  let ends = threadScratch + ENDS;
  let offsets = threadScratch + OFFSETS;
  for (let at = threadScratch + VALUES, end = at + 4 * count; at < end; at += 16) {
    const offset0 = offsetBetween(
      load<usize>(ends, 0),
      load<usize>(ends, 4),
      wraps,
      period,
      inverse,
    );
    const offset1 = offsetBetween(
      load<usize>(ends, 8),
      load<usize>(ends, 12),
      wraps,
      period,
      inverse,
    );
    const offset2 = offsetBetween(
      load<usize>(ends, 16),
      load<usize>(ends, 20),
      wraps,
      period,
      inverse,
    );
    const offset3 = offsetBetween(
      load<usize>(ends, 24),
      load<usize>(ends, 28),
      wraps,
      period,
      inverse,
    );
    v128.store(offsets, offset0);
    v128.store(offsets, offset1, 16);
    v128.store(offsets, offset2, 32);
    v128.store(offsets, offset3, 48);
    const squared = sumsOfThrees(
      offset0 * offset0,
      offset1 * offset1,
      offset2 * offset2,
      offset3 * offset3,
    );
    v128.store(at, squared);
    plainLanes &= lanesLess(coincident, squared);
    ends += 4 * PAIR_BYTES;
    offsets += 64;
  }
  return plainLanes != 15;
}

/**
 * Under a table, ends that coincide are taken to lie along +x. Other pairs with no line of centres
 * are put out of range: an item with itself, or one whose position is not a number.
 */
function mendOddPairs(call: PairForcesCall, count: i32): void {
  for (let pair = 0, ends = threadScratch + ENDS; pair < count; pair++, ends += PAIR_BYTES) {
    const squared = load<f32>(threadScratch + VALUES + 4 * pair);
    if (squared > COINCIDENT) continue;
    const areTwo = load<i32>(ends) != load<i32>(ends, 4);
    const parts = call.law == PairLaw.table && areTwo && !isNaN(squared);
    const offset = parts ? makeRow(NO_DIRECTION, 0, 0) : zeroRow();
    setRow(threadScratch + OFFSETS, 16 * pair, offset);
    store<f32>(threadScratch + VALUES + 4 * pair, parts ? square(offset) : Infinity);
  }
}

@inline function sumOfLanes(values: v128): f64 {
  return <f64>values.x + <f64>values.y + <f64>values.z + <f64>values.w;
}

function applyLennardJones(call: PairForcesCall, count: i32): f64 {
  const sigmaSquared = splat<v128>(call.sigma * call.sigma);
  const rangeSquared = splat<v128>(call.range * call.range);
  const atRange = sigmaSquared / rangeSquared;
  const shift = lennardJonesEnergy<v128>(atRange * atRange * atRange);
  const scale = splat<v128>(call.epsilon * 24) / sigmaSquared;
  let energy = zeroRow();
  for (let at = threadScratch + VALUES, end = at + 4 * count; at < end; at += 16) {
    const squared = v128.load(at);
    const second = sigmaSquared / squared;
    const sixth = second * second * second;
    const push = lennardJonesPush<v128>(sixth) * (second * scale);
    v128.store(at, keepWhereLess(squared, rangeSquared, push));
    energy += keepWhereLess(squared, rangeSquared, lennardJonesEnergy<v128>(sixth) - shift);
  }
  return sumOfLanes(energy) * 4 * <f64>call.epsilon;
}

function applyTable(call: PairForcesCall, count: i32): f64 {
  const knots = call.knots;
  const lastKnot = splat<v128>(<f32>(call.valueCount - 1));
  const range = splat<v128>(call.range);
  const knotsInLength = lastKnot / range;
  let total = zeroRow();
  for (let at = threadScratch + VALUES, end = at + 4 * count; at < end; at += 16) {
    const distance = squareRoot<v128>(v128.load(at));
    const place = minimum<v128>(lastKnot, distance * knotsInLength);
    const knot = roundDown<v128>(place);
    const past = place - knot;
    const a = rowOf(knots, 16 * <i32>knot.x);
    const b = rowOf(knots, 16 * <i32>knot.y);
    const c = rowOf(knots, 16 * <i32>knot.z);
    const d = rowOf(knots, 16 * <i32>knot.w);
    const push = transposed(a, b, c, d, 0);
    const rise = transposed(a, b, c, d, 1);
    const energy = tableEnergy<v128>(transposed(a, b, c, d, 2), push, rise, past);
    v128.store(at, keepWhereLess(distance, range, tablePush<v128>(push, rise, past) / distance));
    total += keepWhereLess(distance, range, energy);
  }
  return (sumOfLanes(total) * <f64>call.range) / <f64>(call.valueCount - 1);
}

@inline function pushApart(a: usize, b: usize, push: Row): void {
  v128.store(a, v128.load(a, FORCE) - push, FORCE);
  v128.store(b, v128.load(b, FORCE) + push, FORCE);
}

function addForces(count: i32): void {
  let ends = threadScratch + ENDS;
  let offsets = threadScratch + OFFSETS;
  for (let at = threadScratch + VALUES, end = at + 4 * count; at < end; at += 16) {
    const push0 = v128.load(offsets, 0) * v128.load32_splat(at, 0);
    const push1 = v128.load(offsets, 16) * v128.load32_splat(at, 4);
    const push2 = v128.load(offsets, 32) * v128.load32_splat(at, 8);
    const push3 = v128.load(offsets, 48) * v128.load32_splat(at, 12);
    pushApart(load<usize>(ends, 0), load<usize>(ends, 4), push0);
    pushApart(load<usize>(ends, 8), load<usize>(ends, 12), push1);
    pushApart(load<usize>(ends, 16), load<usize>(ends, 20), push2);
    pushApart(load<usize>(ends, 24), load<usize>(ends, 28), push3);
    ends += 4 * PAIR_BYTES;
    offsets += 64;
  }
}

/** Adds the forces of up to `BATCH` pairs to their items' records. Returns their energy. */
export function addBatch(call: PairForcesCall, records: usize, pairs: usize, count: i32): f64 {
  findEnds(records, pairs, count);
  const lanes = (count + 3) & ~3;
  const hasOddPairs = call.wraps ? measure(call, true, lanes) : measure(call, false, lanes);
  if (hasOddPairs) mendOddPairs(call, lanes);
  const energy =
    call.law == PairLaw.table ? applyTable(call, lanes) : applyLennardJones(call, lanes);
  addForces(lanes);
  return energy;
}
