// Sorted balls are cut into regions, by their number alone. A region's pairs reach into the next region at most, so all
// even regions can be worked on at once, and then all odd ones. One last region, done alone, takes the pairs that reach farther.
import { parallelFor, Task } from '../threads/team';
import { LEAST_SHARED, WORLD } from './world';

export const COLORS = 32;

@unmanaged export class Region {
  pairs: usize;
  pairsEnd: usize;
  /** Whether it lists solver pairs that belong to the last region. */
  hasFar: i32;
  batches: usize;
  batchesEnd: usize;
}

/** A region's record is followed by one word a colour. */
export const REGION_BYTES: usize = 64 + 4 * COLORS;
export const LEAST_REGION_SHIFT = 8;
/** Bytes that a search may write past a region's pairs. */
export const PAIR_PADDING: usize = 256;

@inline export function regionAt(index: i32): Region {
  return changetype<Region>(WORLD.regions + <usize>index * REGION_BYTES);
}

@inline export function colorsOf(region: Region): usize {
  return changetype<usize>(region) + 64;
}

/** log₂ of the balls in a region: a few rows of a square crowd, or a layer or two of a cubic one. */
export function regionShiftFor(count: i32): i32 {
  const bits = 32 - clz(count);
  return max(LEAST_REGION_SHIFT, WORLD.dim == 2 ? (bits + 4) >> 1 : (2 * bits + 3) / 3);
}

@inline export function regionPairBytes(): usize {
  return (<usize>WORLD.pairsEach << (WORLD.regionShift + 2)) + PAIR_PADDING;
}

export type RegionTask = (region: i32) => void;

function runRegions(task: usize, begin: i32, end: i32): void {
  const parity = WORLD.parity;
  for (; begin < end; begin++) call_indirect<void>(<u32>task, parity < 0 ? begin : 2 * begin + parity);
}

function share(task: RegionTask, parity: i32, count: i32): void {
  const run: Task = runRegions;
  WORLD.parity = parity;
  parallelFor(run, task.index, count, 1, WORLD.count < LEAST_SHARED ? count + 1 : 2);
}

/** For a task that writes only to its own region's balls. It leaves out the last region, which has none. */
export function forRegions(task: RegionTask): void {
  share(task, -1, WORLD.regionCount);
}

/** For a task that writes to both balls of its region's pairs. */
export function forRegionsInTurn(task: RegionTask): void {
  share(task, 0, (WORLD.regionCount + 1) >> 1);
  share(task, 1, WORLD.regionCount >> 1);
  task(WORLD.regionCount);
}

@inline export function firstOf(region: i32): i32 {
  return min(region << WORLD.regionShift, WORLD.count);
}
