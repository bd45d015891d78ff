// Sorted balls are cut into regions of equal number. A region's pairs reach into the next region
// at most, so all even regions can be worked on at once, and then all odd ones. One last region,
// done alone, takes the pairs that reach farther.
import { clamp } from '../lanes/lanes';
import { parallelFor, Task } from '../threads/team';
import { BallLimits, WORLD } from './world';

export const COLORS = 32;
/**
 * Fewer balls than this stay on one thread. With no resting contact, most of the work is on one
 * anyway.
 */
const LEAST_SHARED = 2048;
const LEAST_SHARED_IN_FLIGHT = 32768;
/** A region is this many layers of cells thick, so that few pairs reach past the next. */
const LAYERS_EACH: f32 = 1.2;

/** One word for each colour follows it, from byte 64. */
@unmanaged export class Region {
  /** Its part of the column of second balls. */
  pairs: usize;
  pairsEnd: usize;
  watchedEnd: usize;
  supports: usize;
  supportsEnd: usize;
  batches: usize;
  batchesEnd: usize;
  /** Whether it lists contacts that belong to the last region. */
  hasFar: bool;
  /** Sums over its contacts, from which substeps.ts chooses the stiffness. */
  contacts: i32;
  blows: f32;
  load: f64;
  weightedStrain: f64;
}

@inline export function regionAt(index: i32): Region {
  return changetype<Region>(WORLD.regions + <usize>index * BallLimits.regionBytes);
}

@inline export function colorsOf(region: Region): usize {
  return changetype<usize>(region) + 64;
}

/** `layers` is how many cells the balls span along the axis that the sort takes last. */
export function cutRegions(layers: f32): void {
  const most = clamp<f32>(<f32>(WORLD.count / BallLimits.regionBalls), 1, <f32>BallLimits.regions);
  let count = <i32>clamp<f32>(layers / LAYERS_EACH, 1, most);
  // Two threads then get equal shares of the even regions, and of the odd ones.
  if (count > 4) count -= count % 4;
  WORLD.regionCount = count;
  WORLD.regionSize = (WORLD.count - 1) / count + 1;
}

function firstOf(region: i32): i32 {
  return min(region * WORLD.regionSize, WORLD.count);
}

export function watchedOf(region: i32): usize {
  return WORLD.watched + <usize>(4 * firstOf(region));
}

export function pairsOf(region: i32): usize {
  const entry = WORLD.pairsEach * firstOf(region) + WORLD.sparePairs * region;
  return WORLD.pairs + WORLD.pairColumn + <usize>(4 * entry);
}

/** A search may write a few lanes past this. */
export function pairsEndOf(region: i32): usize {
  return pairsOf(region + 1) - 64;
}

/** The fewest balls that are worth sharing among threads. */
export function leastShared(): i32 {
  return WORLD.hasContacts ? LEAST_SHARED : LEAST_SHARED_IN_FLIGHT;
}

/** Works on a region's balls, [begin, end). */
export type BallTask = (region: i32, begin: i32, end: i32) => void;
/** Works on a region's contacts. */
export type ContactTask = (region: i32) => void;

function runRegions(task: usize, begin: i32, end: i32): void {
  const parity = WORLD.parity;
  for (let item = begin; item < end; item++) {
    if (parity < 0) call_indirect<void>(<u32>task, item, firstOf(item), firstOf(item + 1));
    else call_indirect<void>(<u32>task, 2 * item + parity);
  }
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
