import { KernelCall, Layout } from './operand';

/**
 * Runs a law on components over [begin, end), from `axis` on. `rows` is how many axes lie
 * interleaved there.
 */
export type ComponentLoop = (call: usize, axis: i32, rows: i32, begin: i32, end: i32) => void;

/**
 * Covers a range for a law that treats every component alike: four items at a time where the call's
 * vectors share a layout, and one component at a time for the rest.
 */
export function forComponents(
  call: usize,
  begin: i32,
  end: i32,
  wide: ComponentLoop,
  single: ComponentLoop,
): void {
  const dim = changetype<KernelCall>(call).dim;
  const layout = changetype<KernelCall>(call).layout;
  if (IS_WIDE && layout != Layout.mixed) {
    const rows = layout == Layout.interleaved ? dim : 1;
    const wideEnd = end - ((end - begin) & 3);
    for (let axis = 0; axis < dim; axis += rows) wide(call, axis, rows, begin, wideEnd);
    begin = wideEnd;
  }
  for (let axis = 0; axis < dim && begin < end; axis++) single(call, axis, 1, begin, end);
}
