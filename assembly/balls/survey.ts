// One look at the user's arrays before a slice: are they sound, and how far do they range?
import { isOutside, uniformRow } from '../lanes/rows';
import { measureRanges, Ranges } from '../spatial/ranges';
import { GRID } from './grid';
import { BallLimits, WORLD } from './world';

const RANGES = changetype<Ranges>(memory.data(offsetof<Ranges>(), 16));

/** Measures an array into `RANGES`, and returns whether all values lie from `least` to `most`. */
function isWithin(array: usize, width: i32, least: f32, most: f32): bool {
  measureRanges(RANGES, array, WORLD.count, width);
  const low = uniformRow(least, 3);
  const high = uniformRow(most, 3);
  if (isOutside(RANGES.least, low, high) || isOutside(RANGES.most, low, high)) return false;
  return !isNaN(RANGES.sum);
}

/** False if a value is out of range. There must be a ball. */
export function survey(): bool {
  const largest = <f32>BallLimits.largest;
  const count = <f32>WORLD.count;
  if (!isWithin(WORLD.mass, 1, f32.MIN_NORMAL_VALUE, Infinity)) return false;
  if (!isWithin(WORLD.restitution, 1, 0, 1)) return false;
  if (!isWithin(WORLD.radius, 1, 1 / largest, largest)) return false;
  WORLD.leastRadius = RANGES.least.x;
  WORLD.mostRadius = RANGES.most.x;
  WORLD.meanRadius = RANGES.sum / count;
  if (!isWithin(WORLD.velocity, WORLD.dim, -largest, largest)) return false;
  // For directions spread evenly, the sizes of the components add up to 4/π of the speed in 2D and
  // 3/2 of it in 3D.
  WORLD.meanSpeed = RANGES.sum / count / (WORLD.dim == 2 ? <f32>1.27 : <f32>1.5);
  if (!isWithin(WORLD.position, WORLD.dim, -largest, largest)) return false;
  GRID.extent = RANGES.most - RANGES.least;
  return true;
}
