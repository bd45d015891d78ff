// Sorted balls are cut into regions, by their number alone. A region's pairs reach into the next
// region at most, so all even regions can be worked on at once, and then all odd ones. One last
// region, done alone, takes the pairs that reach farther.
import { parallelFor, Task } from '../threads/team';
import { BallLimits, WORLD } from './world';

export const COLORS = 32;
/**
 * Fewer balls than this stay on one thread. With no resting contact, most of the work is on one
 * anyway.
 */
const LEAST_SHARED = 2048;
const LEAST_SHARED_IN_FLIGHT = 32768;

/** One word for each colour follows it, from byte 64. */
@unmanaged export class Region {
  /** Its part of the column of second balls. */
  pairs: usize;
  pairsEnd: usize;
  /** Whether it lists contacts that belong to the last region. */
  hasFar: i32;
  batches: usize;
  batchesEnd: usize;
}

@inline export function regionAt(index: i32): Region {
  return changetype<Region>(WORLD.regions + <usize>index * BallLimits.regionBytes);
}

@inline export function colorsOf(region: Region): usize {
  return changetype<usize>(region) + 64;
}

/** A region is a few rows of a square crowd, or a layer or two of a cubic one. */
export function cutRegions(): void {
  const bits = 32 - clz(WORLD.count);
  WORLD.regionShift = max<i32>(
    BallLimits.regionShift,
    WORLD.dim == 2 ? (bits + 4) >> 1 : (2 * bits + 3) / 3,
  );
  WORLD.regionCount = ((WORLD.count - 1) >> WORLD.regionShift) + 1;
}

function firstOf(region: i32): i32 {
  return min(region << WORLD.regionShift, WORLD.count);
}

export function pairsOf(region: i32): usize {
  return (
    WORLD.pairs +
    WORLD.pairColumn +
    <usize>(4 * (WORLD.pairsEach * firstOf(region) + BallLimits.sparePairs * region))
  );
}

/** A search may write a few lanes past this. */
export function pairsEndOf(region: i32): usize {
  return pairsOf(region + 1) - 64;
}

/** Works on a region's balls, [begin, end). */
export type BallTask = (region: i32, begin: i32, end: i32) => void;
/** Works on a region's contacts. */
export type ContactTask = (region: i32) => void;

function runRegions(task: usize, begin: i32, end: i32): void {
  for (const parity = WORLD.parity; begin < end; begin++) {
    if (parity < 0) call_indirect<void>(<u32>task, begin, firstOf(begin), firstOf(begin + 1));
    else call_indirect<void>(<u32>task, 2 * begin + parity);
  }
}

export function leastShared(): i32 {
  return WORLD.hasContacts ? LEAST_SHARED : LEAST_SHARED_IN_FLIGHT;
}

function share(task: u32, parity: i32, count: i32): void {
  const run: Task = runRegions;
  WORLD.parity = parity;
  parallelFor(run, task, count, 1, WORLD.count < leastShared() ? count + 1 : 2);
}

/**
 * For a task that writes only to its own region's balls. It leaves out the last region, which has
 * none.
 */
export function forRegions(task: BallTask): void {
  share(task.index, -1, WORLD.regionCount);
}

/** For a task that writes to both balls of its region's contacts. */
export function forRegionsInTurn(task: ContactTask): void {
  share(task.index, 0, (WORLD.regionCount + 1) >> 1);
  share(task.index, 1, WORLD.regionCount >> 1);
  task(WORLD.regionCount);
}
