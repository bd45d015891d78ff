// Springs four at a time, for the WASM back end: measure a batch, apply the law, add the forces.
// In one loop, each four spent most of their time waiting for their square root.
import { laneOf, sumsOfThrees } from '../../core/lanes/across';
import { less, maskBits, splat, squareRoot } from '../../core/lanes/lanes';
import { Row } from '../../core/lanes/rows';
import { shapeOf, VectorShape } from '../../core/pack/items';
import { threadScratch } from '../../core/pack/memory';
import { isArray, Operand } from '../../core/pack/operand';
import { across, PAIR_BYTES, valuesOfPairs } from '../../core/pack/pairs';
import { shortestOffset } from '../spatial/period';
import { pullTogether, SpringsCall } from './call';
import { SHORTEST, springEnergy, tension } from './law';

const BATCH = 256;
// The thread's scratch holds a float a spring in each of these columns, and then a row a spring.
const SQUARED: usize = 0;
const INVERSE: usize = 4 * BATCH;
const PULL: usize = 8 * BATCH;
const ENERGY: usize = 12 * BATCH;
const SPANS: usize = 16 * BATCH;

@inline function endsOf(call: SpringsCall, spring: i32): usize {
  return call.springs.x + <usize>spring * PAIR_BYTES;
}

/** Returns where it stopped: near the end, or at a spring that may be too short for a direction. */
@inline function measure(call: SpringsCall, shape: VectorShape, begin: i32, end: i32): i32 {
  const position = call.position;
  const positions = position.x;
  const leastSquared = splat<v128>(2 * SHORTEST * SHORTEST);
  const wraps = call.wraps != 0;
  let ends = endsOf(call, begin);
  let staged = threadScratch;
  let spans = threadScratch + SPANS;
  let spring = begin;
  for (; spring + 4 <= end; spring += 4) {
    const span0 = shortestOffset(call, wraps, across(position, shape, positions, ends));
    const span1 = shortestOffset(
      call,
      wraps,
      across(position, shape, positions, ends + PAIR_BYTES),
    );
    const span2 = shortestOffset(
      call,
      wraps,
      across(position, shape, positions, ends + 2 * PAIR_BYTES),
    );
    const span3 = shortestOffset(
      call,
      wraps,
      across(position, shape, positions, ends + 3 * PAIR_BYTES),
    );
    const squared = sumsOfThrees(span0 * span0, span1 * span1, span2 * span2, span3 * span3);
    v128.store(staged, squared, SQUARED);
    v128.store(spans, span0);
    v128.store(spans, span1, 16);
    v128.store(spans, span2, 32);
    v128.store(spans, span3, 48);
    if (maskBits(less(leastSquared, squared)) != 15) break;
    ends += 4 * PAIR_BYTES;
    staged += 16;
    spans += 64;
  }
  return spring;
}

/** The terms of the rate at which one of four springs lengthens. */
@inline function rateTerms(
  velocity: Operand,
  shape: VectorShape,
  ends: usize,
  spans: usize,
  inverse: v128,
  lane: i32,
): Row {
  const direction = v128.load(spans + 16 * lane) * laneOf(inverse, lane);
  return across(velocity, shape, velocity.x, ends + <usize>lane * PAIR_BYTES) * direction;
}

@inline function applyLaw(call: SpringsCall, shape: VectorShape, begin: i32, end: i32): void {
  const velocity = call.velocity;
  const isDamped = isArray(velocity);
  const zero = splat<v128>(0);
  const one = splat<v128>(1);
  let staged = threadScratch;
  for (let spring = begin; spring < end; spring += 4) {
    const length = squareRoot(v128.load(staged, SQUARED));
    const inverse = one / length;
    const stretch = length - valuesOfPairs(call.restLength, spring);
    const stiffness = valuesOfPairs(call.stiffness, spring);
    let pull = tension(stiffness, stretch, zero, zero);
    if (isDamped) {
      const ends = endsOf(call, spring);
      const spans = threadScratch + SPANS + <usize>(16 * (spring - begin));
      const rate = sumsOfThrees(
        rateTerms(velocity, shape, ends, spans, inverse, 0),
        rateTerms(velocity, shape, ends, spans, inverse, 1),
        rateTerms(velocity, shape, ends, spans, inverse, 2),
        rateTerms(velocity, shape, ends, spans, inverse, 3),
      );
      pull = tension(stiffness, stretch, valuesOfPairs(call.damping, spring), rate);
    }
    v128.store(staged, inverse, INVERSE);
    v128.store(staged, pull, PULL);
    v128.store(staged, springEnergy(stiffness, stretch), ENERGY);
    staged += 16;
  }
}

@inline function addForces(call: SpringsCall, shape: VectorShape, begin: i32, end: i32): void {
  const force = call.force;
  const forces = force.x;
  const last = endsOf(call, end);
  let staged = threadScratch;
  let spans = threadScratch + SPANS;
  let energy = call.totals.sum;
  for (let ends = endsOf(call, begin); ends < last; ends += PAIR_BYTES) {
    const direction = v128.load(spans) * v128.load32_splat(staged, INVERSE);
    pullTogether(force, shape, forces, ends, direction * v128.load32_splat(staged, PULL));
    energy += <f64>load<f32>(staged, ENERGY);
    staged += 4;
    spans += 16;
  }
  call.totals.sum = energy;
}

@inline function addBatchIn(call: SpringsCall, shape: VectorShape, begin: i32, end: i32): i32 {
  const stop = measure(call, shape, begin, min(end, begin + BATCH));
  applyLaw(call, shape, begin, stop);
  addForces(call, shape, begin, stop);
  return stop;
}

/** Returns where it stopped, which is `begin` if the next four must be taken singly. */
export function addBatch(call: SpringsCall, begin: i32, end: i32): i32 {
  const shape = shapeOf(call);
  if (shape == VectorShape.interleaved2)
    return addBatchIn(call, VectorShape.interleaved2, begin, end);
  if (shape == VectorShape.interleaved3)
    return addBatchIn(call, VectorShape.interleaved3, begin, end);
  return addBatchIn(call, VectorShape.any, begin, end);
}
