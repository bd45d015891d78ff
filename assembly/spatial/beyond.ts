// Finds the pairs that no level has within itself: those of two levels, and those that meet across
// the edge of a space that wraps.
import { floatAt } from '../lanes/lists';
import { makeRow, Row, square } from '../lanes/rows';
import { threadScratch } from '../pack/memory';
import { Probe, probeCost, probeLevel } from './around';
import { Level, levelAt, sortedCenter, SphereGrid } from './cells';
import { isPeriodic, wholePeriods } from './period';
import { addPair, PairSink, SINK_BYTES } from './sink';

/** A sphere of the grid in search of partners. */
@unmanaged class Seeker extends Probe {
  period: Row;
  /** From the sphere to the image of it that is searching. */
  shift: Row;
  grid: SphereGrid;
  sink: PairSink;
  index: i32;
  isOwnLevel: bool;
}

function pairUp(probe: usize, found: i32): void {
  const seeker = changetype<Seeker>(probe);
  addPair(seeker.sink, seeker.index, found);
}

/** In a small space, two spheres may overlap more ways round than one. They are a pair once. */
function pairUpImage(probe: usize, found: i32): void {
  const seeker = changetype<Seeker>(probe);
  const grid = seeker.grid;
  if (seeker.isOwnLevel && found <= seeker.index) return;
  const offset = sortedCenter(grid, found) - sortedCenter(grid, seeker.index);
  const touching = seeker.radius + floatAt(grid.radii, found);
  const overlapsDirectly = square(offset) < touching * touching;
  const fromNearest = wholePeriods(offset, seeker.period) - seeker.shift;
  const isNearest = fromNearest.x == 0 && fromNearest.y == 0 && fromNearest.z == 0;
  if (isNearest && !overlapsDirectly) addPair(seeker.sink, seeker.index, found);
}

/** The nearest image of a partner lies across the nearer edge. 0 if none can be in reach. */
@inline function shiftAlong(place: f32, period: f32, reach: f32): f32 {
  if (place * 2 < period) return place <= reach ? period : 0;
  return place >= period - reach ? -period : 0;
}

function probeImages(seeker: Seeker, level: Level): void {
  const center = seeker.center;
  const period = seeker.period;
  const reach = (seeker.radius + level.mostRadius) * <f32>1.00001;
  const x = shiftAlong(center.x, period.x, reach);
  const y = shiftAlong(center.y, period.y, reach);
  const z = shiftAlong(center.z, period.z, reach);
  const edges = (x != 0 ? 1 : 0) | (y != 0 ? 2 : 0) | (z != 0 ? 4 : 0);
  seeker.visit = pairUpImage;
  // Each subset of the edges that it is near.
  for (let axes = edges; axes != 0; axes = (axes - 1) & edges) {
    seeker.shift = makeRow(axes & 1 ? x : 0, axes & 2 ? y : 0, axes & 4 ? z : 0);
    seeker.center = center + seeker.shift;
    probeLevel(seeker.grid, level, seeker);
  }
}

function costOfSeeking(grid: SphereGrid, seekers: Level, level: Level): f64 {
  return <f64>(seekers.end - seekers.begin) * probeCost(grid, level, seekers.mostRadius);
}

/**
 * Of two levels, the one that does it more cheaply searches the other: a few large spheres among
 * many small ones, or else the small ones, which have few cells to look in.
 */
function isSeeker(grid: SphereGrid, own: Level, other: Level): bool {
  const ownCost = costOfSeeking(grid, own, other);
  const otherCost = costOfSeeking(grid, other, own);
  return ownCost == otherCost ? own.firstCell > other.firstCell : ownCost < otherCost;
}

/**
 * For the sorted spheres [begin, end). Centres must lie from 0 to `period` on an axis that wraps.
 */
export function searchBeyondLevels(
  grid: SphereGrid,
  sink: PairSink,
  period: Row,
  begin: i32,
  end: i32,
): void {
  const wraps = isPeriodic(period);
  const seeker = changetype<Seeker>(threadScratch + SINK_BYTES + 64);
  seeker.grid = grid;
  seeker.sink = sink;
  seeker.period = period;
  for (let ownIndex = 0; ownIndex < grid.levelCount; ownIndex++) {
    const own = levelAt(grid, ownIndex);
    const first = max(begin, own.begin);
    const stop = min(end, own.end);
    for (let otherIndex = 0; first < stop && otherIndex < grid.levelCount; otherIndex++) {
      const other = levelAt(grid, otherIndex);
      seeker.isOwnLevel = otherIndex == ownIndex;
      if (seeker.isOwnLevel ? !wraps : !isSeeker(grid, own, other)) continue;
      for (let index = first; index < stop; index++) {
        seeker.index = index;
        seeker.center = sortedCenter(grid, index);
        seeker.radius = floatAt(grid.radii, index);
        seeker.visit = pairUp;
        if (!seeker.isOwnLevel) probeLevel(grid, other, seeker);
        if (wraps) probeImages(seeker, other);
      }
    }
  }
}
