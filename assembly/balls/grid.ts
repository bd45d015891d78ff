// The neighbour grid of the balls' envelopes.
import { Grid, GridLimits, sortByCell } from '../spatial/grid';
import { leastShared } from './regions';
import { WORLD } from './world';

/** The least slack of an envelope, as a share of the ball's radius. */
export const SLACK_SHARE: f32 = 0.05;

export const GRID = changetype<Grid>(memory.data(offsetof<Grid>(), 64));
const LEVELS = memory.data(GridLimits.levelBytes * GridLimits.levels, 64);

/** Comes after `survey`. */
export function sortBalls(): void {
  GRID.dim = WORLD.dim;
  GRID.count = WORLD.count;
  GRID.position = WORLD.position;
  GRID.radius = WORLD.radius;
  GRID.leastRadius = WORLD.leastRadius;
  GRID.mostRadius = WORLD.mostRadius;
  GRID.growth = 1 + SLACK_SHARE;
  GRID.skin = WORLD.skin;
  GRID.levels = LEVELS;
  GRID.cells = WORLD.keys;
  GRID.order = WORLD.keys + WORLD.column;
  GRID.stamps = WORLD.keys + 2 * WORLD.column;
  GRID.spheres = WORLD.envelopes;
  GRID.column = WORLD.column;
  GRID.cellStarts = WORLD.cellStarts;
  GRID.cellVisitors = WORLD.cellVisitors;
  sortByCell(GRID, leastShared());
}
