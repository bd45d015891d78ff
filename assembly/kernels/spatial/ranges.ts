// One look at an array of vectors or numbers: how far does each axis range?
import { absolute, LANES, maximum, minimum, splat } from '../../core/lanes/lanes';
import { floatAt, setFloat } from '../../core/lanes/lists';
import { readRow, Row } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';

/** An axis that the items lack repeats x. */
@unmanaged export class Ranges {
  least: Row;
  most: Row;
  /** Of all the values' sizes. NaN if one of them is. */
  sum: f32;
}

/** Twelve floats hold whole vectors in 2D and in 3D, and fill whole lanes. */
const PERIOD = 12;

/** For `count` items, at least one, of `width` interleaved floats. It uses the thread's scratch. */
export function measureRanges(ranges: Ranges, array: usize, count: i32, width: i32): void {
  const lows = threadScratch;
  const highs = lows + 4 * PERIOD;
  const sums = highs + 4 * PERIOD;
  const length = count * width;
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
    store<Wide>(lows + place, low);
    store<Wide>(highs + place, high);
    store<Wide>(sums + place, sum);
  }
  let total: f32 = 0;
  for (let place = 0; place < PERIOD; place++) {
    const axis = place % width;
    const isLeftOver = whole + place < length;
    const last = isLeftOver ? floatAt(end, place) : floatAt(array, axis);
    total += floatAt(sums, place) + (isLeftOver ? abs(last) : 0);
    setFloat(lows, axis, minimum(floatAt(lows, axis), minimum(floatAt(lows, place), last)));
    setFloat(highs, axis, maximum(floatAt(highs, axis), maximum(floatAt(highs, place), last)));
  }
  for (let axis = width; axis < 3; axis++) {
    setFloat(lows, axis, floatAt(lows, 0));
    setFloat(highs, axis, floatAt(highs, 0));
  }
  ranges.least = readRow(lows, 3);
  ranges.most = readRow(highs, 3);
  ranges.sum = total;
}
