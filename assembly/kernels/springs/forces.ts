import { makeRow, times } from '../../core/lanes/rows';
import { itemDot, shapeOf, VectorShape } from '../../core/pack/items';
import { isArray, loadAxis } from '../../core/pack/operand';
import { across, PAIR_BYTES } from '../../core/pack/pairs';
import { forShortRuns } from '../../core/pack/runs';
import { shortestOffset } from '../spatial/period';
import { pullTogether, SpringsCall } from './call';
import { SHORTEST, springEnergy, tension } from './law';
import { addBatch } from './staged';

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
  const wraps = call.wraps != 0;
  let energy = call.totals.sum;
  for (let spring = begin; spring < end; spring++) {
    const ends = springs + <usize>spring * PAIR_BYTES;
    const span = shortestOffset(call, wraps, across(position, shape, positions, ends));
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
      pull = tension<f32>(stiffness, stretch, loadAxis<f32>(call.damping, 0, spring), rate);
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

/** Forces are added in list order, so this runs on one thread. */
export function springForces(call: SpringsCall, count: i32): void {
  const context = changetype<usize>(call);
  if (IS_WIDE) {
    for (let spring = 0; spring < count;) {
      let stop = addBatch(call, spring, count);
      if (stop == spring) {
        stop = min(spring + 4, count);
        addAnySprings(context, spring, stop);
      }
      spring = stop;
    }
  } else {
    forShortRuns(context, 0, count, addAnySprings);
  }
}
