import { Task } from '../threads/team';
import { KernelCall, Layout } from './operand';
import { forShortRuns } from './runs';

/**
 * Runs a law on the components of the items [begin, end), four items at a time, from `axis` on.
 * `width` is how many axes lie interleaved there.
 */
export type ComponentLoop = (call: usize, axis: i32, width: i32, begin: i32, end: i32) => void;

/**
 * Covers a range for a law that treats every component alike: four items at a time where the call's
 * vectors share a layout, and one item at a time for the rest.
 */
export function forComponents(
  call: usize,
  begin: i32,
  end: i32,
  wide: ComponentLoop,
  single: Task,
): void {
  const dim = changetype<KernelCall>(call).dim;
  const layout = changetype<KernelCall>(call).layout;
  if (IS_WIDE && layout != Layout.mixed) {
    const width = layout == Layout.interleaved ? dim : 1;
    const wideEnd = end - ((end - begin) & 3);
    for (let axis = 0; axis < dim; axis += width) wide(call, axis, width, begin, wideEnd);
    begin = wideEnd;
  }
  forShortRuns(call, begin, end, single);
}
