import { laneOf, sumsOfThrees } from '../lanes/across';
import { lessOrEqual, maskBits, splat, squareRoot } from '../lanes/lanes';
import { makeRow, Row, times } from '../lanes/rows';
import { itemAt, itemDot, readItem, shapeOf, VectorShape, writeItem } from '../pack/items';
import { isArray, KernelCall, Operand } from '../pack/operand';
import { across, PAIR_BYTES } from '../pack/pairs';
import { forShortRuns } from '../pack/runs';
import { Totals } from '../threads/sums';
import { SHORTEST, springEnergy, tension } from './law';

@unmanaged export class SpringsCall extends KernelCall {
  springs: Operand;
  position: Operand;
  velocity: Operand;
  force: Operand;
  restLength: Operand;
  stiffness: Operand;
  damping: Operand;
  totals: Totals;
}

@inline function pullTogether(
  force: Operand,
  shape: VectorShape,
  first: usize,
  ends: usize,
  pull: Row,
): void {
  const atA = itemAt(force, shape, first, load<usize>(ends));
  const atB = itemAt(force, shape, first, load<usize>(ends, 4));
  writeItem(force, shape, atA, readItem(force, shape, atA) + pull);
  writeItem(force, shape, atB, readItem(force, shape, atB) - pull);
}

@inline function valueOf<T>(operand: Operand, spring: i32): T {
  return load<T>(operand.x + <usize>spring * operand.stride);
}

@inline function addSingly(call: SpringsCall, shape: VectorShape, begin: i32, end: i32): void {
  const position = call.position;
  const velocity = call.velocity;
  const force = call.force;
  const positions = position.x;
  const forces = force.x;
  const springs = call.springs.x;
  const restLengths = call.restLength.x;
  const restLengthStride = call.restLength.stride;
  const stiffnesses = call.stiffness.x;
  const stiffnessStride = call.stiffness.stride;
  const isDamped = isArray(velocity);
  let energy = call.totals.sum;
  for (let spring = begin; spring < end; spring++) {
    const ends = springs + <usize>spring * PAIR_BYTES;
    const span = across(position, shape, positions, ends);
    const length = sqrt<f32>(itemDot(shape, span, span));
    let direction = times(span, <f32>1 / length);
    if (!(length >= SHORTEST)) {
      if (load<usize>(ends) == load<usize>(ends, 4)) continue;
      if (length < SHORTEST) direction = makeRow(1, 0, 0);
    }
    const stretch = length - load<f32>(restLengths + <usize>spring * restLengthStride);
    const stiffness = load<f32>(stiffnesses + <usize>spring * stiffnessStride);
    let pull = tension<f32>(stiffness, stretch, 0, 0);
    if (isDamped) {
      const rate = itemDot(shape, across(velocity, shape, velocity.x, ends), direction);
      pull = tension<f32>(stiffness, stretch, valueOf<f32>(call.damping, spring), rate);
    }
    pullTogether(force, shape, forces, ends, times(direction, pull));
    energy += <f64>springEnergy<f32>(stiffness, stretch);
  }
  call.totals.sum = energy;
}

function addAnySprings(context: usize, begin: i32, end: i32): void {
  const call = changetype<SpringsCall>(context);
  const shape = IS_WIDE ? VectorShape.any : shapeOf(call);
  if (shape == VectorShape.interleaved2) addSingly(call, VectorShape.interleaved2, begin, end);
  else if (shape == VectorShape.interleaved3) addSingly(call, VectorShape.interleaved3, begin, end);
  else addSingly(call, VectorShape.any, begin, end);
}

/** The same, in fours. Returns where it stopped: near the end, or at a spring of no length. */
@inline function addFours(call: SpringsCall, shape: VectorShape, begin: i32, end: i32): i32 {
  const position = call.position;
  const velocity = call.velocity;
  const force = call.force;
  const positions = position.x;
  const forces = force.x;
  const springs = call.springs.x;
  const isDamped = isArray(velocity);
  let energy = call.totals.sum;
  let spring = begin;
  for (; spring + 4 <= end; spring += 4) {
    const ends0 = springs + <usize>spring * PAIR_BYTES;
    const ends1 = ends0 + PAIR_BYTES;
    const ends2 = ends0 + 2 * PAIR_BYTES;
    const ends3 = ends0 + 3 * PAIR_BYTES;
    const span0 = across(position, shape, positions, ends0);
    const span1 = across(position, shape, positions, ends1);
    const span2 = across(position, shape, positions, ends2);
    const span3 = across(position, shape, positions, ends3);
    const length = squareRoot(
      sumsOfThrees(span0 * span0, span1 * span1, span2 * span2, span3 * span3),
    );
    if (maskBits(lessOrEqual(splat<v128>(SHORTEST), length)) != 15) break;
    const inverse = splat<v128>(1) / length;
    const direction0 = span0 * laneOf(inverse, 0);
    const direction1 = span1 * laneOf(inverse, 1);
    const direction2 = span2 * laneOf(inverse, 2);
    const direction3 = span3 * laneOf(inverse, 3);
    const stretch = length - valueOf<v128>(call.restLength, spring);
    const stiffness = valueOf<v128>(call.stiffness, spring);
    let pull = tension(stiffness, stretch, splat<v128>(0), splat<v128>(0));
    if (isDamped) {
      const rate = sumsOfThrees(
        across(velocity, shape, velocity.x, ends0) * direction0,
        across(velocity, shape, velocity.x, ends1) * direction1,
        across(velocity, shape, velocity.x, ends2) * direction2,
        across(velocity, shape, velocity.x, ends3) * direction3,
      );
      pull = tension(stiffness, stretch, valueOf<v128>(call.damping, spring), rate);
    }
    pullTogether(force, shape, forces, ends0, direction0 * laneOf(pull, 0));
    pullTogether(force, shape, forces, ends1, direction1 * laneOf(pull, 1));
    pullTogether(force, shape, forces, ends2, direction2 * laneOf(pull, 2));
    pullTogether(force, shape, forces, ends3, direction3 * laneOf(pull, 3));
    const energies = springEnergy(stiffness, stretch);
    energy = energy + <f64>energies.x + <f64>energies.y + <f64>energies.z + <f64>energies.w;
  }
  call.totals.sum = energy;
  return spring;
}

function addPlainSprings(call: SpringsCall, begin: i32, end: i32): i32 {
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2)
    return addFours(call, VectorShape.interleaved2, begin, end);
  if (shape == VectorShape.interleaved3)
    return addFours(call, VectorShape.interleaved3, begin, end);
  return addFours(call, VectorShape.any, begin, end);
}

/** Forces are added in list order, so this runs on one thread. */
export function springForces(call: SpringsCall, count: i32): void {
  const context = changetype<usize>(call);
  if (IS_WIDE) {
    for (let spring = 0; spring < count; spring += 4) {
      spring = addPlainSprings(call, spring, count);
      addAnySprings(context, spring, min(spring + 4, count));
    }
  } else {
    forShortRuns(context, 0, count, addAnySprings);
  }
}
