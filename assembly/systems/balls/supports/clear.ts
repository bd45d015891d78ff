// Moves a ball out of the surfaces that it overlaps. That gives it no velocity.
import {
  findPushes,
  halfSpaceAt,
  MOST_HALF_SPACES,
  sumOfPushes,
} from '../../../collision/contacts/half-spaces';
import { OBSTACLE } from '../../../collision/contacts/sides';
import { shiftObstacle } from '../../../collision/obstacles/reactions';
import { lesser, maximum, minimum } from '../../../core/lanes/lanes';
import { norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { ballAt } from '../state/ball';
import { WORLD } from '../state/world';
import { viewOfThread } from './look';
import { isNull, Lookout, lookoutAt } from './support';

/** In radii. A longer move at once could take a ball's centre through a thin wall. */
const MOST_MOVE: f32 = 0.5;

@inline export function isSunk(lookout: Lookout, moved: Row, time: f32): bool {
  let least: f32 = 0;
  for (let support = lookout.first; !isNull(support); support = support.next)
    least = lesser(least, support.gapAt(moved, time));
  return least < -lookout.slop;
}

/** The shortest move that clears the supports, for a ball that has `moved` at `time`. */
export function wayOut(index: i32, moved: Row, time: f32): Row {
  const ball = ballAt(index);
  let count = 0;
  let deepest: f32 = 0;
  for (let support = lookoutAt(index).first; !isNull(support); support = support.next) {
    if (support.isOverloaded || count == MOST_HALF_SPACES) continue;
    const wall = halfSpaceAt(count++);
    wall.normal = support.normal;
    wall.least = -support.gapAt(moved, time) - lookoutAt(index).slop;
    // A bounce that is still to come will keep it out.
    if (support.wasStruck) wall.least = minimum<f32>(wall.least, 0);
    wall.give = OBSTACLE.inverseMassAlong(support, support.normal) * ball.mass;
    wall.obstacle = support.obstacle;
    deepest = maximum(deepest, wall.least);
  }
  if (deepest == 0) return zeroRow();
  findPushes(count);
  const move = sumOfPushes(count);
  // A ball whose centre is in a solid has no side of a wall to keep to.
  const most: f32 = deepest > ball.radius ? Infinity : MOST_MOVE * ball.radius;
  const share = minimum<f32>(1, most / norm(move));
  for (let place = 0; place < count; place++) {
    const wall = halfSpaceAt(place);
    if (wall.give == 0 || wall.push == 0) continue;
    const shift = times(wall.normal, -wall.push * share * ball.mass);
    shiftObstacle(wall.obstacle, viewOfThread().center, shift, WORLD.elapsed + viewOfThread().time);
  }
  return times(move, share);
}
