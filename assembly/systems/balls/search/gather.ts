// Takes the balls from the user's arrays into a slice.
import {
  drop,
  either,
  LANES,
  lengthSquared,
  less,
  maskBits,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { appendLanes, floatAt, gatherListed, indexAt, keepBefore } from '../../../core/lanes/lists';
import { readRow, uniformRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { gatherSpin } from '../results/spin';
import { leewayOf, STRAY_SHARE } from '../solver/strays';
import { Ball, ballAt, Mode } from '../state/ball';
import { clearList, endList, firstOf, List, listOf, regionAt } from '../state/regions';
import { BallLimits, hasSpin, wasJammed, WORLD } from '../state/world';
import { GRID, leadOf, leadTimeOf, SLACK_SHARE, travelOf } from './envelopes';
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
    let mode = select(Mode.jammed, Mode.flying, wasJammed(item));
    if (WORLD.hasDriven && mass == Infinity) mode = Mode.driven;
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

/** A float of each of the next balls, from one of the user's arrays. */
@inline function gatherItems(array: usize, mask: i32, index: i32): Wide {
  return gatherListed(array, 4 & mask, GRID.order + <usize>(4 * index));
}

/** One axis of a row of each of the next balls. `row` is the address of the first one's. */
@inline function gatherAxis(row: usize, axis: i32): Wide {
  if (IS_WIDE) {
    const next = <usize>BallLimits.recordBytes;
    const first = v128.load(row);
    const second = v128.load(row, next);
    return transposed(first, second, v128.load(row, 2 * next), v128.load(row, 3 * next), axis);
  } else {
    return floatAt(row, axis);
  }
}

@inline function isBeyond(place: Wide, least: f32, most: f32): Wide {
  return either(less(place, splat<Wide>(least)), less(splat<Wide>(most), place));
}

/**
 * Gives the balls their envelopes, and lists those that are too fast for them or near the bounds.
 */
@inline function shapeEnvelopes(region: i32, begin: i32, end: i32): void {
  const skin = splat<Wide>(WORLD.skin);
  // An envelope has room for the speed that an impact may give a ball that is not jammed.
  const usualTravel = splat<Wide>(WORLD.meanSpeed * WORLD.span * (<f32>4 / 3));
  // The corners of the box in which no envelope reaches the bounds.
  const margin = uniformRow(WORLD.mostRadius * (SLACK_SHARE + STRAY_SHARE * 2 + 1) + WORLD.skin, 3);
  const clearLeast = WORLD.least + margin;
  const clearMost = WORLD.most - margin;
  const column = WORLD.column;
  let watched = listOf(region, List.watched);
  for (let index = begin; index < end; index += LANES) {
    // Read as a float, a flag of 1 is above 0 too.
    const isJammed = less(splat<Wide>(0), gatherItems(WORLD.jammed, WORLD.jammedMask, index));
    const restitution = gatherItems(WORLD.restitution, WORLD.restitutionMask, index);
    const radius = gatherItems(WORLD.radius, WORLD.radiusMask, index);
    const lead = leadOf<Wide>(drop(isJammed, restitution));
    const position = changetype<usize>(ballAt(index));
    const velocity = position + offsetof<Ball>('velocity');
    const velocityX = gatherAxis(velocity, 0);
    const velocityY = gatherAxis(velocity, 1);
    const velocityZ = gatherAxis(velocity, 2);
    const speed = squareRoot(lengthSquared<Wide>(velocityX, velocityY, velocityZ));
    const time = leadTimeOf<Wide>(lead, speed);
    const x = gatherAxis(position, 0) + velocityX * time;
    const y = gatherAxis(position, 1) + velocityY * time;
    const z = gatherAxis(position, 2) + velocityZ * time;
    const travel = travelOf<Wide>(lead, speed);
    const least = drop(isJammed, usualTravel * (splat<Wide>(1) - lead));
    const room = minimum(maximum(travel, least), skin);
    const envelope = GRID.spheres + <usize>(4 * index);
    store<Wide>(envelope, x);
    store<Wide>(envelope + column, y);
    store<Wide>(envelope + 2 * column, z);
    store<Wide>(envelope + 3 * column, radius * splat<Wide>(SLACK_SHARE + 1) + room);
    store<Wide>(WORLD.leeways + <usize>(4 * index), leewayOf(radius, speed));

    let isNear = isBeyond(x, clearLeast.x, clearMost.x);
    isNear = either(isNear, isBeyond(y, clearLeast.y, clearMost.y));
    isNear = either(isNear, isBeyond(z, clearLeast.z, clearMost.z));
    const lanes = maskBits(keepBefore(either(isNear, less(skin, travel)), index, end));
    watched = appendLanes<Wide>(watched, index, lanes);
    for (let near = lanes & maskBits(isNear); near != 0; near &= near - 1)
      ballAt(index + ctz(near)).isNearSurface = true;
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
