import { laneOf, sumsOfThrees } from '../../core/lanes/across';
import { anyLane, both, choose, drop, equal, less, maskBits, splat } from '../../core/lanes/lanes';
import { Row, times } from '../../core/lanes/rows';
import { itemAt, itemDot, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { Operand } from '../../core/pack/operand';
import {
  across,
  areApart,
  forPairsInOrder,
  massesOf,
  PAIR_BYTES,
  valuesOfPairs,
} from '../../core/pack/pairs';
import { forShortRuns } from '../../core/pack/runs';
import { Totals } from '../../core/threads/sums';
import { PeriodicCall, shortestOffset } from '../spatial/period';
import { isImmovable, velocityChange } from './law';

@unmanaged export class PairsCall extends PeriodicCall {
  pairs: Operand;
  position: Operand;
  velocity: Operand;
  mass: Operand;
  restitution: Operand;
  totals: Totals;
}

/** Not if both are immovable, nor if a mass is NaN, which must stay in its own item. */
@inline function canBounce<T>(massA: T, massB: T): T {
  const total = massA + massB;
  return drop<T>(both<T>(isImmovable<T>(massA), isImmovable<T>(massB)), equal<T>(total, total));
}

@inline function impactSingly(call: PairsCall, shape: VectorShape, begin: i32, end: i32): void {
  const position = call.position;
  const velocity = call.velocity;
  const positions = position.x;
  const velocities = velocity.x;
  const masses = call.mass.x;
  const massStride = call.mass.stride;
  const restitutions = call.restitution.x;
  const restitutionStride = call.restitution.stride;
  const pairs = call.pairs.x;
  const wraps = call.wraps != 0;
  let changed = 0;
  for (let pair = <usize>begin; pair < <usize>end; pair++) {
    const ends = pairs + pair * PAIR_BYTES;
    const a = load<usize>(ends);
    const b = load<usize>(ends, 4);
    const offset = shortestOffset(call, wraps, across(position, shape, positions, ends));
    const atA = itemAt(velocity, shape, velocities, a);
    const atB = itemAt(velocity, shape, velocities, b);
    const beforeA = readItem(velocity, shape, atA);
    const beforeB = readItem(velocity, shape, atB);
    const closing = itemDot(shape, beforeA - beforeB, offset);
    if (!(closing > 0)) continue;
    // The law is linear, so it can work in lengths of the line of centres a second, with no root.
    // B's frame keeps a shared drift out of it.
    const speed = closing / itemDot(shape, offset, offset);
    const massA = load<f32>(masses + a * massStride);
    const massB = load<f32>(masses + b * massStride);
    if (!(speed < Infinity) || !anyLane(canBounce(massA, massB))) continue;
    const restitution = load<f32>(restitutions + pair * restitutionStride);
    const changeA = velocityChange<f32>(massA, speed, massB, 0, restitution);
    const changeB = velocityChange<f32>(massB, 0, massA, speed, restitution);
    writeItem(velocity, shape, atA, beforeA + times(offset, changeA));
    writeItem(velocity, shape, atB, beforeB + times(offset, changeB));
    changed++;
  }
  call.totals.count += changed;
}

function impactAnyPairs(context: usize, begin: i32, end: i32): void {
  const call = changetype<PairsCall>(context);
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2) impactSingly(call, VectorShape.interleaved2, begin, end);
  else if (shape == VectorShape.interleaved3)
    impactSingly(call, VectorShape.interleaved3, begin, end);
  else impactSingly(call, VectorShape.any, begin, end);
}

/** The velocity of the item whose index is at `entry`. */
@inline function velocityOf(
  velocity: Operand,
  shape: VectorShape,
  first: usize,
  entry: usize,
): Row {
  return readItem(velocity, shape, itemAt(velocity, shape, first, load<usize>(entry)));
}

/** How fast the pair at `ends` closes along each axis. */
@inline function approachOf(
  velocity: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
): Row {
  return velocityOf(velocity, shape, first, ends) - velocityOf(velocity, shape, first, ends + 4);
}

/** Changes the velocities of one of four pairs, if its lane of `hits` is set. */
@inline function bounce(
  velocity: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
  lane: i32,
  offset: Row,
  hits: v128,
  changeA: v128,
  changeB: v128,
): void {
  const atA = itemAt(velocity, shape, first, load<usize>(ends));
  const atB = itemAt(velocity, shape, first, load<usize>(ends, 4));
  const beforeA = readItem(velocity, shape, atA);
  const beforeB = readItem(velocity, shape, atB);
  const isHit = laneOf(hits, lane);
  writeItem(velocity, shape, atA, choose(isHit, beforeA + offset * laneOf(changeA, lane), beforeA));
  writeItem(velocity, shape, atB, choose(isHit, beforeB + offset * laneOf(changeB, lane), beforeB));
}

/**
 * The same, four at a time and with no branch on which are closing. Returns where it stopped: near
 * the end, or at four that share an item.
 */
@inline function impactFours(call: PairsCall, shape: VectorShape, begin: i32, end: i32): i32 {
  const position = call.position;
  const velocity = call.velocity;
  const positions = position.x;
  const velocities = velocity.x;
  const pairs = call.pairs.x;
  const zero = splat<v128>(0);
  const wraps = call.wraps != 0;
  let changed = 0;
  let pair = begin;
  for (; pair + 4 <= end; pair += 4) {
    const ends0 = pairs + <usize>pair * PAIR_BYTES;
    const ends1 = ends0 + PAIR_BYTES;
    const ends2 = ends0 + 2 * PAIR_BYTES;
    const ends3 = ends0 + 3 * PAIR_BYTES;
    if (!areApart(ends0)) break;
    const offset0 = shortestOffset(call, wraps, across(position, shape, positions, ends0));
    const offset1 = shortestOffset(call, wraps, across(position, shape, positions, ends1));
    const offset2 = shortestOffset(call, wraps, across(position, shape, positions, ends2));
    const offset3 = shortestOffset(call, wraps, across(position, shape, positions, ends3));
    const closing = sumsOfThrees(
      approachOf(velocity, shape, velocities, ends0) * offset0,
      approachOf(velocity, shape, velocities, ends1) * offset1,
      approachOf(velocity, shape, velocities, ends2) * offset2,
      approachOf(velocity, shape, velocities, ends3) * offset3,
    );
    const squared = sumsOfThrees(
      offset0 * offset0,
      offset1 * offset1,
      offset2 * offset2,
      offset3 * offset3,
    );
    const speed = closing / squared;
    const massA = massesOf(call.mass, ends0);
    const massB = massesOf(call.mass, ends0 + 4);
    const isClosing = both(less(zero, closing), less(speed, splat<v128>(Infinity)));
    const hits = both(canBounce(massA, massB), isClosing);
    const restitution = valuesOfPairs(call.restitution, pair);
    const changeA = velocityChange(massA, speed, massB, zero, restitution);
    const changeB = velocityChange(massB, zero, massA, speed, restitution);
    bounce(velocity, shape, velocities, ends0, 0, offset0, hits, changeA, changeB);
    bounce(velocity, shape, velocities, ends1, 1, offset1, hits, changeA, changeB);
    bounce(velocity, shape, velocities, ends2, 2, offset2, hits, changeA, changeB);
    bounce(velocity, shape, velocities, ends3, 3, offset3, hits, changeA, changeB);
    changed += popcnt(maskBits(hits));
  }
  call.totals.count += changed;
  return pair;
}

function impactPairsApart(context: usize, begin: i32, end: i32): i32 {
  const call = changetype<PairsCall>(context);
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2)
    return impactFours(call, VectorShape.interleaved2, begin, end);
  if (shape == VectorShape.interleaved3)
    return impactFours(call, VectorShape.interleaved3, begin, end);
  return impactFours(call, VectorShape.any, begin, end);
}

/** Each pair sees the velocities that the pairs before it left, so this runs on one thread. */
export function impactPairs(call: PairsCall, count: i32): void {
  const context = changetype<usize>(call);
  if (IS_WIDE) forPairsInOrder(context, count, impactPairsApart, impactAnyPairs);
  else forShortRuns(context, 0, count, impactAnyPairs);
}
