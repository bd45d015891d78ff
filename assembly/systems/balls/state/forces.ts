// Outside forces and drag. A ball's free acceleration is constant over a slice, which keeps its
// path a parabola. Drag takes half of its toll before the slice and half after, by the trapezoidal
// rule, so a ball at its terminal speed keeps that speed and goes the true way.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, largestIndex } from '../../../core/lanes/lists';
import { norm, over, readRow, Row, times, writeRow } from '../../../core/lanes/rows';
import { awakeItem, BallLimits, vectorAt, WORLD } from './world';

/** The share of its speed that drag should take from a ball in a slice, at the most. */
const DRAG_SHARE: f32 = 0.25;
const MOST_DRAG_SLICES: f32 = 16;

/** The slices a second that drag calls for. */
export function dragRate(): f32 {
  return minimum(WORLD.drag / (WORLD.leastMass * DRAG_SHARE), MOST_DRAG_SLICES / WORLD.dt);
}

@inline function accelerationAt(item: i32): usize {
  return WORLD.accelerations + <usize>item * sizeof<Row>();
}

/** What a ball would have if it touched nothing. */
@inline export function freeAccelerationAt(item: i32): Row {
  return load<Row>(accelerationAt(item & WORLD.forceMask));
}

/** Whether any number of an array is not 0. It takes −0 for one. */
@inline export function hasAny(array: usize, length: i32): bool {
  return largestIndex(array, length) != 0;
}

/**
 * Finds each ball's free acceleration, the greatest, and their mean. False if one is out of range.
 */
export function surveyForces(): bool {
  const hasForces = hasAny(WORLD.force, WORLD.dim * WORLD.count) || WORLD.drag > 0;
  WORLD.forceMask = hasForces ? -1 : 0;
  WORLD.weight = WORLD.meanWeight = norm(WORLD.gravity);
  store<Row>(WORLD.accelerations, WORLD.gravity);
  if (!hasForces) return true;
  let most: f32 = 0;
  let total: f32 = 0;
  for (let item = 0; item < WORLD.count; item++) {
    const mass = floatAt(WORLD.mass, item);
    const force = readRow(vectorAt(WORLD.force, item), WORLD.dim);
    if (!(norm(over(force, mass)) <= <f32>BallLimits.largest)) return false;
    // Drag that would stop a ball within the shortest slice makes it as slow as a heavier one.
    const inertia = maximum(mass, (WORLD.drag * WORLD.dt) / MOST_DRAG_SLICES);
    const pushed = over(force, inertia);
    const acceleration = times(WORLD.gravity, inertia > mass ? mass / inertia : 1) + pushed;
    store<Row>(accelerationAt(item), acceleration);
    most = maximum(most, norm(acceleration));
    total += norm(acceleration);
  }
  WORLD.weight = most;
  WORLD.meanWeight = total / <f32>WORLD.count;
  return true;
}

/** In 1/s. It is never so high that a slice could turn a ball round. */
export function dragRateOf(item: i32): f32 {
  return minimum(WORLD.drag / floatAt(WORLD.mass, item), MOST_DRAG_SLICES / WORLD.dt);
}

/** Before a slice, or after it. One that ended early gives back what was taken for the rest. */
export function applyDrag(isAfter: bool): void {
  for (let entry = 0; WORLD.drag > 0 && entry < WORLD.awake; entry++) {
    const item = awakeItem(entry);
    const early = dragRateOf(item) * WORLD.span * 0.5;
    const late = dragRateOf(item) * WORLD.now - early;
    const kept = isAfter ? <f32>1 / (late + 1) : <f32>1 - early;
    const velocity = vectorAt(WORLD.velocity, item);
    writeRow(velocity, WORLD.dim, times(readRow(velocity, WORLD.dim), kept));
  }
}
