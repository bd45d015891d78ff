// Takes the balls from the user's arrays into a slice.
import { greater, lesser } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat } from '../../../core/lanes/lists';
import { isOutside, readRow, uniformRow, writeAcross } from '../../../core/lanes/rows';
import { gatherSpin } from '../results/spin';
import { leewayOf, STRAY_SHARE } from '../solver/strays';
import { ballAt, Mode } from '../state/ball';
import { clearList, endList, firstOf, List, listOf, regionAt } from '../state/regions';
import { hasSpin, wasJammed, WORLD } from '../state/world';
import { GRID, leadOf, SLACK_SHARE, travelOf } from './envelopes';
import { watchNearObstacles } from './nearby';

/** Copies the balls [begin, end) from the user's arrays. `dim` is a constant. */
@inline function copyBalls(begin: i32, end: i32, dim: i32): void {
  const order = GRID.order;
  const positions = WORLD.position;
  const velocities = WORLD.velocity;
  const radii = WORLD.radius;
  const masses = WORLD.mass;
  let ball = ballAt(begin);
  for (let index = begin; index < end; index++, ball = ball.next) {
    const item = indexAt(order, index);
    const offset = <usize>(4 * dim * item);
    const position = readRow(positions + offset, dim);
    const velocity = readRow(velocities + offset, dim);
    const radius = floatAt(radii, item & WORLD.radiusMask);
    const mass = floatAt(masses, item & WORLD.massMask);
    const holds = indexAt(WORLD.heldCount, item & WORLD.heldMask) > 0;
    const mode = mass == Infinity ? Mode.driven : select(Mode.jammed, Mode.flying, wasJammed(item));
    ball.clear();
    ball.position = position;
    ball.velocity = velocity;
    ball.radius = radius;
    ball.mass = mass;
    ball.item = item;
    ball.mode = <u8>mode;
    ball.isLinked = mode == Mode.flying;
    ball.holds = holds;
  }
}

/**
 * Gives the balls their envelopes, and lists those that are too fast for them or near the bounds.
 */
@inline function shapeEnvelopes(region: i32, begin: i32, end: i32): void {
  const skin = WORLD.skin;
  // An envelope has room for the speed that an impact may give its ball.
  const usualTravel = WORLD.meanSpeed * WORLD.span * (<f32>4 / 3);
  // The corners of the box in which no envelope reaches the bounds.
  const margin = uniformRow(WORLD.mostRadius * (SLACK_SHARE + STRAY_SHARE * 2 + 1) + skin, 3);
  const clearLeast = WORLD.least + margin;
  const clearMost = WORLD.most - margin;
  const column = WORLD.column;
  let watched = listOf(region, List.watched);
  let envelope = GRID.spheres + <usize>(4 * begin);
  let ball = ballAt(begin);
  for (let index = begin; index < end; index++, ball = ball.next, envelope += 4) {
    const item = ball.item;
    let center = ball.position;
    if (GRID.position != WORLD.position)
      center = readRow(GRID.position + <usize>(4 * WORLD.dim * item), WORLD.dim);
    const travel = travelOf(item, ball.velocity);
    const least = ball.isLinked ? usualTravel * (<f32>1 - leadOf(item)) : <f32>0;
    const isNearBounds = isOutside(center, clearLeast, clearMost);
    writeAcross(envelope, column, center);
    store<f32>(
      envelope + 3 * column,
      ball.radius * (SLACK_SHARE + 1) + lesser(greater(travel, least), skin),
    );
    if (!ball.isLinked) setFloat(WORLD.leeways, index, leewayOf(ball));
    ball.isNearSurface = isNearBounds;
    if ((travel > skin) | isNearBounds) {
      store<i32>(watched, index);
      watched += 4;
    }
  }
  endList(region, List.watched, watched);
}

export function gatherBalls(region: i32): void {
  const begin = firstOf(region);
  const end = firstOf(region + 1);
  for (let list = 0; list < List.count; list++) clearList(region, list);
  regionAt(region).unchecked = STRAY_SHARE * WORLD.leastRadius;
  regionAt(region).fastestHeading = 0;
  if (WORLD.dim == 2) copyBalls(begin, end, 2);
  else copyBalls(begin, end, 3);
  shapeEnvelopes(region, begin, end);
  if (WORLD.obstacleCount > 0) watchNearObstacles(region);
  if (hasSpin()) for (let index = begin; index < end; index++) gatherSpin(ballAt(index));
}
