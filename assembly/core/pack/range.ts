// Scans of arguments, which WASM does in a fraction of the time of JS.
import {
  absolute,
  anyLane,
  both,
  either,
  LANES,
  less,
  lessOrEqual,
  maskBits,
  splat,
} from '../lanes/lanes';

/**
 * Whether any of `count` floats is under `least` or over `most`. A NaN is neither. Each subject
 * that needs it for src/core/pack/range.ts exports it, which keeps it out of the core.
 */
export function anyOutside(list: usize, count: i32, least: f32, most: f32): bool {
  const end = list + ((<usize>count) << 2);
  let outside = splat<Wide>(0);
  for (; list + sizeof<Wide>() <= end; list += sizeof<Wide>())
    outside = either(outside, isOutside<Wide>(load<Wide>(list), least, most));
  for (; list < end; list += 4) if (anyLane(isOutside(load<f32>(list), least, most))) return true;
  return anyLane(outside);
}

@inline function isOutside<T>(values: T, least: f32, most: f32): T {
  return either<T>(less<T>(values, splat<T>(least)), less<T>(splat<T>(most), values));
}

/** Whether any of `count` floats is NaN, or farther from 0 than `limit`. */
export function anyBeyond(list: usize, count: i32, limit: f32): bool {
  const end = list + ((<usize>count) << 2);
  let within = lessOrEqual(splat<Wide>(0), splat<Wide>(0));
  for (; list + sizeof<Wide>() <= end; list += sizeof<Wide>())
    within = both(within, lessOrEqual(absolute(load<Wide>(list)), splat<Wide>(limit)));
  for (; list < end; list += 4) if (!(abs(load<f32>(list)) <= limit)) return true;
  return maskBits(within) != (1 << LANES) - 1;
}
