// A grid of balls that stand still, for questions of who is near.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat } from '../../../core/lanes/lists';
import { readRow, Row, times, uniformRow, writeAcross } from '../../../core/lanes/rows';
import { Grid, memberOf, sortByCell } from '../../../kernels/spatial/grid';
import { vectorAt, WORLD } from '../state/world';
import { setRadii } from './envelopes';

/** src/ has given the grid its memory. `members` is as in a `Grid`. */
export function sortStill(grid: Grid, members: usize, count: i32): void {
  grid.dim = WORLD.dim;
  grid.count = count;
  grid.members = members;
  grid.position = WORLD.position;
  grid.growth = 1;
  let low = uniformRow(Infinity, 3);
  let high = -low;
  let leastRadius: f32 = Infinity;
  let mostRadius: f32 = 0;
  for (let entry = 0; entry < count; entry++) {
    const item = memberOf(grid, entry);
    const center = readRow(vectorAt(WORLD.position, item), WORLD.dim);
    low = minimum<Row>(low, center);
    high = maximum<Row>(high, center);
    leastRadius = minimum(leastRadius, floatAt(WORLD.radius, item));
    mostRadius = maximum(mostRadius, floatAt(WORLD.radius, item));
  }
  grid.extent = high - low;
  grid.center = times(low + high, 0.5);
  setRadii(grid, leastRadius, mostRadius);
  sortByCell(grid, i32.MAX_VALUE);
  for (let index = 0; index < count; index++) {
    const item = indexAt(grid.order, index);
    const center = readRow(vectorAt(WORLD.position, item), WORLD.dim);
    writeAcross(grid.spheres + <usize>(4 * index), grid.column, center);
    setFloat(grid.spheres + 3 * grid.column, index, floatAt(WORLD.radius, item));
  }
}
