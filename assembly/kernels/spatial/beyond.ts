// Finds the pairs that no level has within itself: those of two levels, and those that meet across
// the edge of a space that wraps.
import { floatAt } from '../../core/lanes/lists';
import { quadOf, whereLess } from '../../core/lanes/quads';
import { makeRow, Row, square, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { Probe, probeCost, probeLevel, ROUNDING_ROOM } from './around';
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

@inline function overlapsDirectly(grid: SphereGrid, a: i32, b: i32): bool {
  const touching = floatAt(grid.radii, a) + floatAt(grid.radii, b);
  return square(sortedCenter(grid, b) - sortedCenter(grid, a)) < touching * touching;
}

function pairUp(probe: usize, found: i32): void {
  const seeker = changetype<Seeker>(probe);
  const overlaps = seeker.grid.margin == 0 || overlapsDirectly(seeker.grid, seeker.index, found);
  addPair(seeker.sink, seeker.index, found, overlaps);
}

/** In a small space, two spheres may overlap more ways round than one. They are a pair once. */
function pairUpImage(probe: usize, found: i32): void {
  const seeker = changetype<Seeker>(probe);
  const grid = seeker.grid;
  const offset = sortedCenter(grid, found) - sortedCenter(grid, seeker.index);
  const fromNearest = wholePeriods(offset, seeker.period) - seeker.shift;
  const isNearest = fromNearest.x == 0 && fromNearest.y == 0 && fromNearest.z == 0;
  if (isNearest && !overlapsDirectly(grid, seeker.index, found))
    addPair(seeker.sink, seeker.index, found, true);
}

/** The nearest image of a partner lies across the nearer edge. 0 if none can be in reach. */
@inline function shiftAlong(place: f32, period: f32, reach: f32): f32 {
  if (place * 2 < period) return place <= reach ? period : 0;
  return place >= period - reach ? -period : 0;
}

function probeImages(seeker: Seeker, level: Level, index: i32): void {
  const center = sortedCenter(seeker.grid, index);
  const period = seeker.period;
  seeker.index = index;
  seeker.radius = floatAt(seeker.grid.radii, index);
  seeker.visit = pairUpImage;
  const reach = (seeker.radius + level.mostRadius) * ROUNDING_ROOM;
  const x = shiftAlong(center.x, period.x, reach);
  const y = shiftAlong(center.y, period.y, reach);
  const z = shiftAlong(center.z, period.z, reach);
  const edges = (x != 0 ? 1 : 0) | (y != 0 ? 2 : 0) | (z != 0 ? 4 : 0);
  const forwards = (x > 0 ? 1 : 0) | (y > 0 ? 2 : 0) | (z > 0 ? 4 : 0);
  // Each subset of the edges that it is near.
  for (let axes = edges; axes != 0; axes = (axes - 1) & edges) {
    // Two of one level would find each other by opposite shifts. The one that starts forwards does.
    if (seeker.isOwnLevel && (axes & -axes & forwards) == 0) continue;
    seeker.shift = makeRow(axes & 1 ? x : 0, axes & 2 ? y : 0, axes & 4 ? z : 0);
    seeker.center = center + seeker.shift;
    probeLevel(seeker.grid, level, seeker);
  }
}

@inline function isNearEdge(column: usize, index: i32, period: f32, reach: f32): bool {
  if (period == 0) return false;
  const place = floatAt(column, index);
  return place <= reach || place >= period - reach;
}

/** Most spheres are far from every edge, and are passed over quickly. */
function seekAcrossEdges(seeker: Seeker, own: Level, other: Level, begin: i32, end: i32): void {
  const grid = seeker.grid;
  const period = seeker.period;
  const reach = (own.mostRadius + other.mostRadius) * ROUNDING_ROOM;
  seeker.isOwnLevel = own == other;
  for (let index = begin; index < end; index++) {
    const isNear =
      isNearEdge(grid.x, index, period.x, reach) ||
      isNearEdge(grid.y, index, period.y, reach) ||
      isNearEdge(grid.z, index, period.z, reach);
    if (isNear) probeImages(seeker, other, index);
  }
}

function seekInOtherLevel(seeker: Seeker, other: Level, begin: i32, end: i32): void {
  const grid = seeker.grid;
  seeker.visit = pairUp;
  for (let index = begin; index < end; index++) {
    const radius = floatAt(grid.radii, index);
    seeker.index = index;
    seeker.center = sortedCenter(grid, index);
    seeker.radius = radius + grid.margin * (radius + other.leastRadius);
    probeLevel(grid, other, seeker);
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
  const seeker = changetype<Seeker>(threadScratch + SINK_BYTES + 64);
  seeker.grid = grid;
  seeker.sink = sink;
  seeker.period = period;
  seeker.least = whereLess(zeroRow(), period, zeroRow(), quadOf(-Infinity));
  seeker.most = whereLess(zeroRow(), period, period, quadOf(Infinity));
  for (let ownIndex = 0; ownIndex < grid.levelCount; ownIndex++) {
    const own = levelAt(grid, ownIndex);
    const first = max(begin, own.begin);
    const stop = min(end, own.end);
    for (let otherIndex = 0; first < stop && otherIndex < grid.levelCount; otherIndex++) {
      const other = levelAt(grid, otherIndex);
      if (other != own) {
        if (!isSeeker(grid, own, other)) continue;
        seekInOtherLevel(seeker, other, first, stop);
      }
      if (isPeriodic(period)) seekAcrossEdges(seeker, own, other, first, stop);
    }
  }
}
