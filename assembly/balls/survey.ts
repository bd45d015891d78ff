// One look at the user's arrays before a slice: are they sound, and how far do they range?
import { absolute, LANES, maximum, minimum, splat } from '../lanes/lanes';
import { BallLimits, floatAt, setFloat, WORLD } from './world';

/** Twelve floats hold whole vectors in 2D and in 3D, and fill whole lanes. */
const PERIOD = 12;
const LOWS = memory.data(12 * PERIOD, 16);
const HIGHS = LOWS + 4 * PERIOD;
const SUMS = HIGHS + 4 * PERIOD;

/**
 * Finds each axis's range, and returns whether all values lie from `least` to `most`.
 * The sum of their sizes is left in `SUMS`.
 */
function summarize(array: usize, width: i32, least: f32, most: f32): bool {
  const length = WORLD.count * width;
  const whole = length - (length % PERIOD);
  const end = array + ((<usize>whole) << 2);
  for (let place: usize = 0; place < 4 * PERIOD; place += 4 * LANES) {
    let low = splat<Wide>(Infinity);
    let high = splat<Wide>(-Infinity);
    let sum = splat<Wide>(0);
    for (let at = array + place; at < end; at += 4 * PERIOD) {
      const value = load<Wide>(at);
      low = minimum(low, value);
      high = maximum(high, value);
      sum = sum + absolute(value);
    }
    store<Wide>(LOWS + place, low);
    store<Wide>(HIGHS + place, high);
    store<Wide>(SUMS + place, sum);
  }
  let total: f32 = 0;
  let isSound = true;
  for (let place = 0; place < PERIOD; place++) {
    const axis = place % width;
    const last = whole + place < length ? floatAt(end, place) : floatAt(array, axis);
    const low = minimum(floatAt(LOWS, place), last);
    const high = maximum(floatAt(HIGHS, place), last);
    total += floatAt(SUMS, place) + (whole + place < length ? abs(last) : 0);
    setFloat(LOWS, axis, minimum(floatAt(LOWS, axis), low));
    setFloat(HIGHS, axis, maximum(floatAt(HIGHS, axis), high));
    if (low < least || high > most) isSound = false;
  }
  store<f32>(SUMS, total);
  return isSound && total == total;
}

/** After `survey`, the size of the box round the balls' centres. */
@inline export function extentOn(axis: i32): f32 {
  return floatAt(HIGHS, axis) - floatAt(LOWS, axis);
}

/** False if a value is out of range. There must be a ball. */
export function survey(): bool {
  const largest = <f32>BallLimits.largest;
  const count = <f32>WORLD.count;
  let isSound =
    (<i32>summarize(WORLD.mass, 1, f32.MIN_NORMAL_VALUE, Infinity)) &
    (<i32>summarize(WORLD.restitution, 1, 0, 1));
  isSound &= <i32>summarize(WORLD.radius, 1, 1 / largest, largest);
  WORLD.leastRadius = load<f32>(LOWS);
  WORLD.mostRadius = load<f32>(HIGHS);
  WORLD.meanRadius = load<f32>(SUMS) / count;
  isSound &= <i32>summarize(WORLD.velocity, WORLD.dim, -largest, largest);
  // For directions spread evenly, the sizes of the components add up to 4/π of the speed in 2D and
  // 3/2 of it in 3D.
  WORLD.meanSpeed = load<f32>(SUMS) / count / (WORLD.dim == 2 ? <f32>1.27 : <f32>1.5);
  return <bool>(isSound & (<i32>summarize(WORLD.position, WORLD.dim, -largest, largest)));
}
