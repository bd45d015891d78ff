import { laneOf, sumsOfThrees } from '../../core/lanes/across';
import { both, less, lessOrEqual, maskBits, splat } from '../../core/lanes/lanes';
import { makeRow, Row, times } from '../../core/lanes/rows';
import { itemAt, itemDot, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { isArray, Operand } from '../../core/pack/operand';
import {
  areApart,
  forPairsInOrder,
  massesOf,
  PAIR_BYTES,
  valuesOfPairs,
} from '../../core/pack/pairs';
import { forShortRuns } from '../../core/pack/runs';
import { followSchedule } from '../constraints/schedule';
import { shortestOffset } from '../spatial/period';
import { inverseMassOf } from '../verlet/law';
import { DistancesCall, limited, totalWeight } from './call';
import { projectGroups } from './groups';
import { COINCIDENT, excessOf } from './law';

/** False if the two ends of every pair simply share its error evenly. */
@inline function isWeighted(call: DistancesCall): bool {
  return isArray(call.mass) || isArray(call.compliance) || load<f32>(call.compliance.x) != 0;
}

@inline function projectSingly(
  call: DistancesCall,
  shape: VectorShape,
  begin: i32,
  end: i32,
): void {
  const position = call.position;
  const first = position.x;
  const weighs = isWeighted(call);
  const wraps = call.wraps != 0;
  const mass = call.mass.x;
  const massStride = call.mass.stride;
  const restLength = call.restLength.x;
  const restLengthStride = call.restLength.stride;
  const strength = call.strength.x;
  const strengthStride = call.strength.stride;
  const pairs = call.list.x;
  for (let pair = <usize>begin; pair < <usize>end; pair++) {
    const a = load<usize>(pairs + pair * PAIR_BYTES);
    const b = load<usize>(pairs + pair * PAIR_BYTES, 4);
    const whole = load<f32>(strength + pair * strengthStride);
    let shareA = whole * <f32>0.5;
    let shareB = shareA;
    if (weighs) {
      const inverseA = inverseMassOf(load<f32>(mass + a * massStride));
      const inverseB = inverseMassOf(load<f32>(mass + b * massStride));
      const compliance = load<f32>(call.compliance.x + pair * call.compliance.stride);
      const total = totalWeight(call, inverseA, inverseB, compliance);
      shareA = whole * (inverseA / total);
      shareB = whole * (inverseB / total);
    }
    const atA = itemAt(position, shape, first, a);
    const atB = itemAt(position, shape, first, b);
    const placeA = readItem(position, shape, atA);
    const placeB = readItem(position, shape, atB);
    const wanted = load<f32>(restLength + pair * restLengthStride);
    let offset = shortestOffset(call, wraps, placeB - placeA);
    const squared = itemDot(shape, offset, offset);
    // Two immovable ends have no shares, and a bad value must stay in its own item.
    if (!(squared + wanted + shareA < Infinity) || a == b) continue;
    let excess = excessOf(squared, wanted);
    if (squared < COINCIDENT) {
      // As with a spring, they are taken to lie along +x.
      offset = makeRow(1, 0, 0);
      excess = -wanted;
    }
    excess = limited(call, excess);
    writeItem(position, shape, atA, placeA + times(offset, excess * shareA));
    writeItem(position, shape, atB, placeB - times(offset, excess * shareB));
  }
}

function projectAnyPairs(context: usize, begin: i32, end: i32): void {
  const call = changetype<DistancesCall>(context);
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2) projectSingly(call, VectorShape.interleaved2, begin, end);
  else if (shape == VectorShape.interleaved3)
    projectSingly(call, VectorShape.interleaved3, begin, end);
  else projectSingly(call, VectorShape.any, begin, end);
}

/** Moves the ends of one of four pairs together, each by its lane's share of the offset. */
@inline function moveEnds(
  position: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
  lane: i32,
  offset: Row,
  moveA: v128,
  moveB: v128,
): void {
  const atA = itemAt(position, shape, first, load<usize>(ends));
  const atB = itemAt(position, shape, first, load<usize>(ends, 4));
  writeItem(position, shape, atA, readItem(position, shape, atA) + offset * laneOf(moveA, lane));
  writeItem(position, shape, atB, readItem(position, shape, atB) - offset * laneOf(moveB, lane));
}

/** Not `across`, whose wide load would have to wait for a recent store to end. */
@inline function offsetOf(
  position: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
): Row {
  const atA = itemAt(position, shape, first, load<usize>(ends));
  const atB = itemAt(position, shape, first, load<usize>(ends, 4));
  return readItem(position, shape, atB) - readItem(position, shape, atA);
}

/**
 * The same, four at a time. Returns where it stopped: near the end, or at four that share a
 * particle or need `projectSingly`'s care.
 */
@inline function projectFours(
  call: DistancesCall,
  shape: VectorShape,
  begin: i32,
  end: i32,
): i32 {
  const position = call.position;
  const first = position.x;
  const weighs = isWeighted(call);
  const wraps = call.wraps != 0;
  const pairs = call.list.x;
  let pair = begin;
  for (; pair + 4 <= end; pair += 4) {
    const ends = pairs + <usize>pair * PAIR_BYTES;
    if (!areApart(ends)) break;
    const whole = valuesOfPairs(call.strength, pair);
    let shareA = whole * splat<v128>(0.5);
    let shareB = shareA;
    if (weighs) {
      const inverseA = inverseMassOf(massesOf(call.mass, ends));
      const inverseB = inverseMassOf(massesOf(call.mass, ends + 4));
      const total = totalWeight(call, inverseA, inverseB, valuesOfPairs(call.compliance, pair));
      shareA = whole * (inverseA / total);
      shareB = whole * (inverseB / total);
    }
    const offset0 = shortestOffset(call, wraps, offsetOf(position, shape, first, ends));
    const offset1 = shortestOffset(
      call,
      wraps,
      offsetOf(position, shape, first, ends + PAIR_BYTES),
    );
    const offset2 = shortestOffset(
      call,
      wraps,
      offsetOf(position, shape, first, ends + 2 * PAIR_BYTES),
    );
    const offset3 = shortestOffset(
      call,
      wraps,
      offsetOf(position, shape, first, ends + 3 * PAIR_BYTES),
    );
    const squared = sumsOfThrees(
      offset0 * offset0,
      offset1 * offset1,
      offset2 * offset2,
      offset3 * offset3,
    );
    const wanted = valuesOfPairs(call.restLength, pair);
    const isSound = less(squared + wanted + shareA, splat<v128>(Infinity));
    if (maskBits(both(isSound, lessOrEqual(splat<v128>(COINCIDENT), squared))) != 15) break;
    const excess = limited(call, excessOf(squared, wanted));
    const moveA = excess * shareA;
    const moveB = excess * shareB;
    moveEnds(position, shape, first, ends, 0, offset0, moveA, moveB);
    moveEnds(position, shape, first, ends + PAIR_BYTES, 1, offset1, moveA, moveB);
    moveEnds(position, shape, first, ends + 2 * PAIR_BYTES, 2, offset2, moveA, moveB);
    moveEnds(position, shape, first, ends + 3 * PAIR_BYTES, 3, offset3, moveA, moveB);
  }
  return pair;
}

function projectPairsApart(context: usize, begin: i32, end: i32): i32 {
  const call = changetype<DistancesCall>(context);
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2)
    return projectFours(call, VectorShape.interleaved2, begin, end);
  if (shape == VectorShape.interleaved3)
    return projectFours(call, VectorShape.interleaved3, begin, end);
  return projectFours(call, VectorShape.any, begin, end);
}

/** Each pair sees the positions that the pairs before it left, so this runs on one thread. */
export function projectDistances(call: DistancesCall, count: i32): void {
  if (!isArray(call.mass) && load<f32>(call.mass.x) == Infinity) return;
  const context = changetype<usize>(call);
  if (!IS_WIDE) forShortRuns(context, 0, count, projectAnyPairs);
  else if (!followSchedule(call, count, projectGroups))
    forPairsInOrder(context, count, projectPairsApart, projectAnyPairs);
}
