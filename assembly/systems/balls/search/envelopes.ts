// A ball's envelope is a sphere that it stays inside until its next event, so only balls whose
// envelopes overlap can meet. The envelopes are the spheres of a grid, in the balls' sorted order.
import { maximum, minimum, splat } from '../../../core/lanes/lanes';
import { setFloat } from '../../../core/lanes/lists';
import { norm, readRow, Row, times, writeAcross, writeRow } from '../../../core/lanes/rows';
import { Grid, GridLimits, levelAt, sortByCell } from '../../../kernels/spatial/grid';
import { Ball } from '../state/ball';
import { cutRegions, firstOf, forRegions, leastShared } from '../state/regions';
import { awakeItem, BallLimits, restitutionOf, wasJammed, WORLD } from '../state/world';
import { surveyedExtent } from './survey';

/** The least room that an envelope leaves round its ball, as a share of the radius. */
export const SLACK_SHARE: f32 = 0.05;

export const GRID = changetype<Grid>(memory.data(offsetof<Grid>(), 64));

/**
 * The share of a ball's way by which its envelope lies ahead of it. One that cannot bounce will not
 * go backwards, and a smaller envelope then holds all its paths.
 */
@inline export function leadOf<T>(restitution: T): T {
  return (splat<T>(1) - restitution) * splat<T>(0.5);
}

/** A jammed ball does not bounce. */
@inline function leadOfItem(item: i32): f32 {
  return leadOf<f32>(wasJammed(item) ? 0 : restitutionOf(item));
}

/** The seconds by which an envelope lies ahead of its ball. */
@inline export function leadTimeOf<T>(lead: T, speed: T): T {
  return minimum<T>(lead * splat<T>(WORLD.span), splat<T>(WORLD.skin * 0.9) / speed);
}

/** How far a ball may go from the centre of its envelope, unless something strikes it. */
@inline export function travelOf<T>(lead: T, speed: T): T {
  return (speed * (splat<T>(1) - lead) + splat<T>(WORLD.fallSpeed)) * splat<T>(WORLD.span);
}

export function travelOfBall(ball: Ball): f32 {
  return travelOf<f32>(leadOfItem(ball.item), norm(ball.velocity));
}

@inline export function setEnvelope(index: i32, center: Row, reach: f32): void {
  writeAcross(GRID.spheres + <usize>(4 * index), WORLD.column, center);
  setFloat(GRID.spheres + 3 * WORLD.column, index, reach);
}

function findCenters(region: i32): void {
  const dim = WORLD.dim;
  for (let entry = firstOf(region), end = firstOf(region + 1); entry < end; entry++) {
    const item = awakeItem(entry);
    const offset = <usize>(4 * dim * item);
    const velocity = readRow(WORLD.velocity + offset, dim);
    const time = leadTimeOf<f32>(leadOfItem(item), norm(velocity));
    const center = readRow(WORLD.position + offset, dim) + times(velocity, time);
    writeRow(WORLD.pool + offset, dim, center);
  }
}

export function setRadii(grid: Grid, least: f32, most: f32): void {
  // Each level takes a table, so the smallest balls of a small system share one.
  const levels = min<i32>(GridLimits.levels, 1 + WORLD.count / BallLimits.ballsEachLevel);
  grid.radius = WORLD.radius;
  grid.leastRadius = maximum(least, (most * 1.001) / <f32>(1 << levels));
  grid.mostRadius = most;
}

/** Sorts the balls by the cells of their envelopes' centres. */
export function sortEnvelopes(): void {
  memory.copy(changetype<usize>(GRID), WORLD.grid, offsetof<Grid>());
  GRID.extent = surveyedExtent();
  GRID.dim = WORLD.dim;
  GRID.count = WORLD.awake;
  GRID.members = WORLD.items;
  GRID.position = WORLD.position;
  setRadii(GRID, WORLD.leastRadius, WORLD.mostRadius);
  GRID.growth = SLACK_SHARE + 1;
  GRID.skin = WORLD.skin;
  if (WORLD.leastRestitution < 1 || WORLD.jammedMask != 0) {
    cutRegions(<f32>BallLimits.regions);
    forRegions(findCenters);
    GRID.position = WORLD.pool;
  }
  sortByCell(GRID, leastShared());
  const depth = WORLD.dim == 3 ? GRID.extent.z : GRID.extent.y;
  cutRegions(depth * levelAt(GRID, 0).inverseCellSize + 1);
}
