// From a call's items to bodies, and back to its forces. In between, lengths and strengths are
// scaled by powers of two to be near 1, so that atoms in metres and galaxies in metres both fit in
// f32.
import { lanesLess } from '../../core/lanes/fours';
import { absolute, maximum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { greatestAxis, quadOf } from '../../core/lanes/quads';
import { clampRow, times } from '../../core/lanes/rows';
import {
  itemAt,
  readAnyItem,
  readItem,
  shapeOf,
  VectorShape,
  writeItem,
} from '../../core/pack/items';
import { isArray, loadAxis, Operand } from '../../core/pack/operand';
import { ManyBodyCall, PROBLEM } from './call';
import { LEAST_DIVISOR, raised } from './law';
import { exponentOf, power, powerOfTwo, twoToThe } from './power';
import { rowAt } from './rows';

const SAMPLED_PAIRS = 16;
/** Two items at random are about 2 to this power apart, in the scaled units. */
const SPAN_EXPONENT: f32 = 5;
/** Keeps the square of a scaled distance within f32. */
const FARTHEST: f32 = 1e18;

/**
 * The exponent of 2 for a unit of length. It is a mean of exponents, which an outlier hardly moves.
 */
export function lengthExponent(call: ManyBodyCall, count: i32): f32 {
  let sum: f32 = 0;
  let samples: f32 = 0;
  for (let item = 1; item < count; item += count / SAMPLED_PAIRS + 1) {
    const offset = readAnyItem(call.position, item) - readAnyItem(call.position, item >> 1);
    const span = greatestAxis(absolute(offset));
    if (!(span > 0 && span < Infinity)) continue;
    sum += exponentOf(span);
    samples += 1;
  }
  return samples == 0 ? 0 : max<f32>(floor(sum / samples) - SPAN_EXPONENT, -126);
}

export function strengthExponent(call: ManyBodyCall, count: i32): f32 {
  let largest = f32.MIN_NORMAL_VALUE;
  for (let item = 0, end = isArray(call.strength) ? count : 1; item < end; item++) {
    const size = abs(loadAxis<f32>(call.strength, 0, item));
    if (size < Infinity) largest = maximum(largest, size);
  }
  return min<f32>(exponentOf(largest), 126);
}

/**
 * Returns how many there are. One whose position or strength is not a finite number is left out.
 */
@inline function loadSound(
  call: ManyBodyCall,
  shape: VectorShape,
  count: i32,
  scale: f32,
): i32 {
  const position = call.position;
  const first = position.x;
  const strengths = call.strength.x;
  const strengthStride = call.strength.stride;
  const farthest = quadOf(FARTHEST);
  let body = PROBLEM.bodies;
  for (let item = 0; item < count; item++) {
    const place = readItem(position, shape, itemAt(position, shape, first, item));
    const whole = f32x4.replace_lane(place, 3, load<f32>(strengths + <usize>item * strengthStride));
    if (lanesLess(absolute(whole), quadOf(Infinity)) != 15) continue;
    const scaled = clampRow(times(place, scale), -farthest, farthest);
    v128.store(body, f32x4.replace_lane(scaled, 3, <f32>item));
    body += 16;
  }
  // Lanes read a little past the last body.
  memory.fill(body, 0, 64);
  return <i32>((body - PROBLEM.bodies) >> 4);
}

/** `length` and `strength` are the exponents of their units. */
export function loadBodies(call: ManyBodyCall, count: i32, length: f32, strength: f32): void {
  const scale = powerOfTwo(-length);
  const isUsual = IS_WIDE && shapeOf(call) == VectorShape.interleaved2;
  PROBLEM.count = isUsual
    ? loadSound(call, VectorShape.interleaved2, count, scale)
    : loadSound(call, VectorShape.any, count, scale);
  PROBLEM.strength = call.strength;
  PROBLEM.strengthScale = powerOfTwo(-strength);

  const minDistance = min(call.minDistance * scale, FARTHEST);
  const tooNearSquared = power(LEAST_DIVISOR, <f32>2 / (call.falloff + 1));
  PROBLEM.minDistance = minDistance;
  PROBLEM.maxDistance = call.maxDistance * scale;
  PROBLEM.nearSquared = max(minDistance * minDistance, max(tooNearSquared, f32.MIN_NORMAL_VALUE));
  PROBLEM.softening = min(
    raised(max(minDistance, f32.MIN_NORMAL_VALUE), call.falloff),
    f32.MAX_VALUE,
  );
}

@inline function addScaled(force: Operand, shape: VectorShape, early: f32, late: f32): void {
  const first = force.x;
  const items = PROBLEM.items;
  const forces = PROBLEM.forces;
  for (let index = 0, count = PROBLEM.count; index < count; index++) {
    const at = itemAt(force, shape, first, indexAt(items, index));
    const own = times(times(v128.load(rowAt(forces, index)), early), late);
    writeItem(force, shape, at, readItem(force, shape, at) + own);
  }
}

/** Adds each body's force, times 2 to the `exponent`, to its item's. */
export function addForces(call: ManyBodyCall, exponent: f32): void {
  // In two factors, since the whole may be beyond f32 where the result is not.
  const half = floor<f32>(exponent * 0.5);
  const early = powerOfTwo(half);
  const late = twoToThe(exponent - half);
  const isUsual = IS_WIDE && shapeOf(call) == VectorShape.interleaved2;
  if (isUsual) addScaled(call.force, VectorShape.interleaved2, early, late);
  else addScaled(call.force, VectorShape.any, early, late);
}
