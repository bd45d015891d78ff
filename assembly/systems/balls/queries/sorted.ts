// The grid that rays walk through. It is made in a step's working memory when rays call for it, and
// serves until the next step, or until the user writes a position or a radius.
import { firstDifference } from '../../../core/lanes/lists';
import { Grid } from '../../../kernels/spatial/grid';
import { sortStill } from '../search/still';
import { surveyMaterials, surveyMotion } from '../search/survey';
import { BallsRecord, WORLD } from '../state/world';

/** To sort the balls costs about as much as to try them all for so many rays. */
const RAYS_A_SORT = 4;

/** Copies of the positions and radii that were sorted. The bodies lend their memory. */
@inline function sortedPositions(): usize {
  return WORLD.bodies;
}

@inline function sortedRadii(): usize {
  return WORLD.bodies + 3 * WORLD.column;
}

function isUpToDate(record: BallsRecord): bool {
  const count = WORLD.count;
  const words = WORLD.dim * count;
  return (
    record.sortedCount == count &&
    firstDifference(WORLD.position, sortedPositions(), 0, words) == words &&
    firstDifference(WORLD.radius, sortedRadii(), 0, count) == count
  );
}

export function forgetSorting(record: BallsRecord): void {
  record.sortedCount = 0;
  record.unsortedRays = 0;
}

/** Whether `WORLD.grid` holds the balls as they are. It sorts them if these rays make that pay. */
export function sortForRays(record: BallsRecord, rays: i32): bool {
  if (WORLD.count == 0) return false;
  if (isUpToDate(record)) return true;
  record.unsortedRays += rays;
  // A value that is out of range has no cell. The next step names it.
  if (record.unsortedRays <= RAYS_A_SORT || !surveyMaterials() || !surveyMotion()) return false;
  sortStill(changetype<Grid>(WORLD.grid), 0, WORLD.count);
  memory.copy(sortedPositions(), WORLD.position, <usize>(4 * WORLD.dim * WORLD.count));
  memory.copy(sortedRadii(), WORLD.radius, <usize>(4 * WORLD.count));
  record.sortedCount = WORLD.count;
  record.unsortedRays = 0;
  return true;
}
