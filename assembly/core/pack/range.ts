// For src/core/pack/range.ts. Each subject that needs it exports it, which keeps it out of the
// core.
import { anyLane, either, less, splat } from '../lanes/lanes';

/** Whether any of `count` floats is under `least` or over `most`. A NaN is neither. */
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
