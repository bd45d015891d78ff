// Sorted balls are cut into regions of equal number. A region's pairs reach into the next region
// at most, so all even regions can be worked on at once, and then all odd ones. One last region,
// done alone, takes the pairs that reach farther.
import { clamp } from '../../core/lanes/lanes';
import { hasWorkers, parallelFor } from '../../core/threads/team';
import { BallLimits, WORLD } from './world';

export const COLORS = 32;
/** Contacts of the last colour may share balls, so each has a batch to itself. */
export const LONE_COLOR = COLORS - 1;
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

export function firstOf(region: i32): i32 {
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
  for (let region = begin; region < end; region++)
    call_indirect<void>(<u32>task, region, firstOf(region), firstOf(region + 1));
}

function isShared(): bool {
  return WORLD.count >= leastShared() && hasWorkers();
}

/**
 * For a task that writes only to its own region's balls. It leaves out the last region, which has
 * none.
 */
export function forRegions(task: BallTask): void {
  parallelFor(runRegions, task.index, WORLD.regionCount, 1, isShared() ? 2 : i32.MAX_VALUE);
}

/** An even region is the first to touch its own balls, and those of the odd one after it. */
function takeTurn(task: usize, region: i32): void {
  if (WORLD.preparation != 0 && (region & 1) == 0)
    runRegions(WORLD.preparation, region, min(region + 2, WORLD.regionCount));
  call_indirect<void>(<u32>task, region);
}

function runEven(task: usize, begin: i32, end: i32): void {
  for (let half = begin; half < end; half++) takeTurn(task, 2 * half);
}

function runOdd(task: usize, begin: i32, end: i32): void {
  for (let half = begin; half < end; half++) takeTurn(task, 2 * half + 1);
}

/**
 * For a task that writes to both balls of its region's contacts. It is as if `preparation` had been
 * run on all regions first, but leaves their balls in the cache for the task.
 */
export function forRegionsInTurn(task: ContactTask, preparation: BallTask | null = null): void {
  const count = WORLD.regionCount;
  WORLD.preparation = preparation ? preparation.index : 0;
  if (isShared()) {
    parallelFor(runEven, task.index, (count + 1) >> 1, 1, 2);
    parallelFor(runOdd, task.index, count >> 1, 1, 2);
  } else {
    // The result is the same if each odd region follows its two neighbours at once.
    for (let even = 0; even <= count; even += 2) {
      if (even < count) takeTurn(task.index, even);
      if (even > 0) takeTurn(task.index, even - 1);
    }
  }
  task(count);
}
