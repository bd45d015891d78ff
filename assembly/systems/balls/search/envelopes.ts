// A ball's envelope is a sphere that it stays inside until its next event, so only balls whose
// envelopes overlap can meet. The envelopes are the spheres of a grid, in the balls' sorted order.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { setFloat } from '../../../core/lanes/lists';
import { norm, readRow, Row, times, writeAcross, writeRow } from '../../../core/lanes/rows';
import { Grid, GridLimits, levelAt, sortByCell } from '../../../kernels/spatial/grid';
import { cutRegions, firstOf, forRegions, leastShared } from '../state/regions';
import { BallLimits, restitutionOf, wasJammed, WORLD } from '../state/world';
import { surveyedExtent } from './survey';

/** The least room that an envelope leaves round its ball, as a share of the radius. */
export const SLACK_SHARE: f32 = 0.05;

export const GRID = changetype<Grid>(memory.data(offsetof<Grid>(), 64));
const LEVELS = memory.data(GridLimits.levels * GridLimits.levelBytes, 64);

/**
 * The share of a ball's way by which its envelope lies ahead of it. One that cannot bounce will not
 * go backwards, and a smaller envelope then holds all its paths.
 */
@inline export function leadOf(item: i32): f32 {
  if (wasJammed(item)) return 0.5;
  return (<f32>1 - restitutionOf(item)) * 0.5;
}

/** How far a ball may go from the centre of its envelope, unless something strikes it. */
@inline export function travelOf(item: i32, velocity: Row): f32 {
  return (norm(velocity) * (<f32>1 - leadOf(item)) + WORLD.fallSpeed) * WORLD.span;
}

@inline export function setEnvelope(index: i32, center: Row, reach: f32): void {
  writeAcross(WORLD.envelopes + <usize>(4 * index), WORLD.column, center);
  setFloat(WORLD.envelopes + 3 * WORLD.column, index, reach);
}

function findCenters(region: i32): void {
  const dim = WORLD.dim;
  for (let item = firstOf(region), end = firstOf(region + 1); item < end; item++) {
    const offset = <usize>(4 * dim * item);
    const velocity = readRow(WORLD.velocity + offset, dim);
    const time = minimum(leadOf(item) * WORLD.span, (WORLD.skin * 0.9) / norm(velocity));
    const center = readRow(WORLD.position + offset, dim) + times(velocity, time);
    writeRow(WORLD.pool + offset, dim, center);
  }
}

/** Sorts the balls by the cells of their envelopes' centres, which are left at `GRID.position`. */
export function sortEnvelopes(): void {
  GRID.extent = surveyedExtent();
  GRID.dim = WORLD.dim;
  GRID.count = WORLD.count;
  GRID.position = WORLD.position;
  GRID.radius = WORLD.radius;
  // Each level takes a table, so the smallest balls of a small system share one.
  const levels = min<i32>(GridLimits.levels, 1 + WORLD.count / BallLimits.ballsEachLevel);
  GRID.leastRadius = maximum(WORLD.leastRadius, (WORLD.mostRadius * 1.001) / <f32>(1 << levels));
  GRID.mostRadius = WORLD.mostRadius;
  GRID.growth = SLACK_SHARE + 1;
  GRID.skin = WORLD.skin;
  GRID.levels = LEVELS;
  GRID.cells = WORLD.cells;
  GRID.order = WORLD.order;
  GRID.spheres = WORLD.envelopes;
  GRID.column = WORLD.column;
  GRID.cellStarts = WORLD.cellStarts;
  GRID.cellVisitors = WORLD.cellVisitors;
  GRID.stamps = WORLD.stamps;
  if (WORLD.leastRestitution < 1) {
    cutRegions(<f32>BallLimits.regions);
    forRegions(findCenters);
    GRID.position = WORLD.pool;
  }
  sortByCell(GRID, leastShared());
  const depth = WORLD.dim == 3 ? GRID.extent.z : GRID.extent.y;
  cutRegions(depth * levelAt(GRID, 0).inverseCellSize + 1);
}
