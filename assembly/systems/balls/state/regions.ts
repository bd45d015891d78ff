// Sorted balls are cut into regions of equal number. A region's pairs reach into the next region
// at most, so all even regions can be worked on at once, and then all odd ones. One last region,
// done alone, takes the pairs that reach farther.
import { clamp } from '../../../core/lanes/lanes';
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { Row } from '../../../core/lanes/rows';
import { hasWorkers, parallelFor } from '../../../core/threads/team';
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

/** The lists of its own balls that a region keeps. None has a ball twice. */
export const enum List {
  /** The events are to look at them: they are fast, or near a surface that no support covers. */
  watched,
  /** They have left their bounds in this substep. */
  strayed,
  /** The solver has a body for them. */
  stepped,
  /** The solver moves them, and they are near a surface. */
  supported,
  count,
}

export const enum RegionSize {
  bytes = 256,
}

/** One word for each colour follows it, from byte 128. */
@unmanaged export class Region {
  /** Where each `List` ends. */
  listEnds: Row;
  /** Its part of the column of second balls. */
  pairs: usize;
  pairsEnd: usize;
  batches: usize;
  batchesEnd: usize;
  /** Its list of the contacts that have pushed, once the slice is over. */
  pushed: usize;
  pushedEnd: usize;
  /** Its part of the supports that has not been used yet, and the first that was given back. */
  supports: usize;
  supportsEnd: usize;
  freeSupport: usize;
  /** How far its balls may go before `findStrays` has to look at them again. */
  unchecked: f32;
  /** The greatest speed that any of them had when the slice began. */
  fastestHeading: f32;
  /** A bound on the speeds that the solver gave them in the latest substep. */
  fastest: f32;
  /** In radii a second: the fastest surface near one of its balls. */
  surfaceRate: f32;
  /** Whether it lists pairs that belong to the last region. */
  hasFar: bool;
  /** Whether it lists a pair that overlaps by more than its load explains. */
  hasOverlaps: bool;
  /** Sums over its contacts, from which substeps.ts chooses the stiffness. */
  mostStrain: f32;
  load: f64;
  weightedStrain: f64;
}

@inline export function regionAt(index: i32): Region {
  return changetype<Region>(WORLD.regions + <usize>index * RegionSize.bytes);
}

@inline export function regionOf(ball: i32): i32 {
  return ball / WORLD.regionSize;
}

@inline export function colorsOf(region: Region): usize {
  return changetype<usize>(region) + 128;
}

/** `layers` is how many cells the balls span along the axis that the sort takes last. */
export function cutRegions(layers: f32): void {
  const most = clamp<f32>(<f32>(WORLD.awake / BallLimits.regionBalls), 1, <f32>BallLimits.regions);
  let count = <i32>clamp<f32>(layers / LAYERS_EACH, 1, most);
  // Two threads then get equal shares of the even regions, and of the odd ones.
  if (count > 4) count -= count % 4;
  WORLD.regionCount = count;
  // No four lanes of balls then lie in two regions.
  WORLD.regionSize = ((WORLD.awake - 1) / count + 4) & ~3;
}

export function firstOf(region: i32): i32 {
  return min(region * WORLD.regionSize, WORLD.awake);
}

/** Whether a pair that a region lists reaches past the next, and so belongs to the last. */
@inline export function isFar(region: i32, second: i32): bool {
  const reach: u32 = region == WORLD.regionCount ? 0 : 2 * WORLD.regionSize;
  return <u32>(second - region * WORLD.regionSize) >= reach;
}

@inline export function listOf(region: i32, list: List): usize {
  return WORLD.lists + <usize>list * WORLD.column + <usize>(4 * firstOf(region));
}

@inline export function listEndOf(region: i32, list: List): usize {
  return <usize>indexAt(changetype<usize>(regionAt(region)), list);
}

@inline export function endList(region: i32, list: List, end: usize): void {
  setIndex(changetype<usize>(regionAt(region)), list, <i32>end);
}

@inline export function clearList(region: i32, list: List): void {
  endList(region, list, listOf(region, list));
}

@inline export function enlist(region: i32, list: List, ball: i32): void {
  const end = listEndOf(region, list);
  assert(regionOf(ball) == region, 'a region lists its own balls');
  assert(end < listOf(region + 1, list), 'a list has room for each ball once');
  store<i32>(end, ball);
  endList(region, list, end + 4);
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
  return WORLD.hasStepped ? LEAST_SHARED : LEAST_SHARED_IN_FLIGHT;
}

export type RegionTask = (region: i32) => void;

function runRegions(task: usize, begin: i32, end: i32): void {
  for (let region = begin; region < end; region++) call_indirect<void>(<u32>task, region);
}

function isShared(): bool {
  return hasWorkers() && WORLD.awake >= leastShared();
}

/**
 * For a task that writes only to its own region's balls. It leaves out the last region, which has
 * none.
 */
export function forRegions(task: RegionTask): void {
  parallelFor(runRegions, task.index, WORLD.regionCount, 1, isShared() ? 2 : i32.MAX_VALUE);
}

function runEven(task: usize, begin: i32, end: i32): void {
  for (let half = begin; half < end; half++) call_indirect<void>(<u32>task, 2 * half);
}

/** An odd region is the last to touch its own balls, and those of the even one after it. */
function runOdd(task: usize, begin: i32, end: i32): void {
  const count = WORLD.regionCount;
  for (let odd = 2 * begin - 1; odd < 2 * end - 1; odd += 2) {
    if (odd > 0) call_indirect<void>(<u32>task, odd);
    if (WORLD.sequel != 0) runRegions(WORLD.sequel, max(odd, 0), min(odd + 2, count));
  }
}

/**
 * For a task that writes to both balls of its region's pairs. It is as if `sequel` were then given
 * to `forRegions`, but that finds their balls still in the cache.
 */
export function forRegionsInTurn(task: RegionTask, sequel: RegionTask | null = null): void {
  const count = WORLD.regionCount;
  WORLD.sequel = sequel ? sequel.index : 0;
  task(count);
  if (isShared()) {
    parallelFor(runEven, task.index, (count + 1) >> 1, 1, 2);
    parallelFor(runOdd, task.index, (count >> 1) + 1, 1, 2);
    return;
  }
  // The result is the same if each odd region follows its two neighbours at once.
  for (let half = 0; 2 * half <= count; half++) {
    if (2 * half < count) task(2 * half);
    runOdd(task.index, half, half + 1);
  }
}
