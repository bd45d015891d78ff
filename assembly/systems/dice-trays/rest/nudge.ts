import { absolute, greater, LANES, largestLane, maximum, splat } from '../../../core/lanes/lanes';
import {
  axesBelow,
  cross,
  inner,
  norm,
  over,
  perpendicularTo,
  Row,
  times,
  uniformRow,
} from '../../../core/lanes/rows';
import { rotate, rotationBy } from '../../../geometry/rotations/quaternions';
import { Body, momentumOf } from '../state/body';
import { DieStatus } from '../state/records';
import { MARGIN } from '../state/tolerances';
import { bitOf, everyBody, firstOf, withoutFirst, World } from '../state/world';

// A die that is jammed while cocked is knocked loose, as a player would do with a finger. It hops
// to the nearest clear part of the floor, and lands there by the usual laws. Where the floor has no
// such part, as under a heap, it is left alone.

/** For one die in one roll. */
const MOST_NUDGES = 6;
/**
 * Clear floor is looked for on this many rings about the die, each a radius wider than the last.
 */
const RINGS = 8;
const SPOKES = 12;
/** In radii: how much higher the first hop goes than it must, and each later one than the last. */
const HOP: f32 = 1;

/** Whether a ball would be clear of a body: one of the body's faces has all of it in front. */
function isClearOf(body: Body, centre: Row, radius: f32): bool {
  const place = body.axes.applyTransposed(centre - body.position);
  let clearance = splat<Wide>(-Infinity);
  for (let first = 0; first < body.shape.faceCount; first += LANES) {
    const faces = body.shape.faces(first);
    const height = faces.normal.along(place) - faces.distance<Wide>() * splat<Wide>(body.size);
    clearance = maximum<Wide>(clearance, height);
  }
  return largestLane<Wide>(clearance) >= radius;
}

/** Whether a die could turn freely at a place over the floor. */
function hasRoomAt(world: World, die: Body, place: Row): bool {
  const reach = absolute<Row>(world.tray.axes.applyTransposed(place));
  const room = world.halfExtents - uniformRow((<f32>1 - MARGIN) * die.radius, 3);
  if (axesBelow(room, reach) != 0) return false;
  for (let others = everyBody(world) & ~bitOf(die); others != 0; others = withoutFirst(others)) {
    if (!isClearOf(firstOf(world, others), place, die.radius)) return false;
  }
  return true;
}

/** Starts a die on a parabola that ends `travel` to its side, rolling as it goes. */
function hop(world: World, die: Body, travel: Row, up: Row, drop: f32): void {
  const gravity = norm(die.gravity);
  const rise = HOP * <f32>++die.nudges * die.radius + <f32>0.25 * norm(travel);
  const riseTime = sqrt<f32>((<f32>2 * rise) / gravity);
  const time = riseTime + sqrt<f32>((<f32>2 * greater(0, rise + drop)) / gravity);
  const way = travel - times(up, drop);
  die.velocity = over(way, time) - times(die.gravity, <f32>0.5 * time);
  die.spin = over(cross(up, travel), time * die.radius);
  die.momentum = momentumOf(die, die.spin);
  die.slipTime = 0;
  die.isSlow = false;
  die.status = DieStatus.flying;
}

function nudge(world: World, die: Body, up: Row): bool {
  const floorDepth = inner(absolute<Row>(world.tray.axes.applyTransposed(up)), world.halfExtents);
  const drop = inner(die.position, up) + floorDepth - die.radius;
  const below = die.position - times(up, drop);
  const nextSpoke = rotationBy(times(up, <f32>((2 * Math.PI) / SPOKES)));
  let spoke = perpendicularTo(up);
  // A second nudge looks the other way first.
  if (die.nudges & 1) spoke = -spoke;
  for (let ring = 1; ring <= RINGS; ring++) {
    for (let place = 0; place < SPOKES; place++, spoke = rotate(nextSpoke, spoke)) {
      const travel = times(spoke, <f32>ring * die.radius);
      if (!hasRoomAt(world, die, below + travel)) continue;
      hop(world, die, travel, up, drop);
      return true;
    }
  }
  return false;
}

/** Nudges the highest of a set of dice in a tray that is still. Says whether it has. */
export function nudgeOneOf(world: World, dice: u32, up: Row): bool {
  assert(!world.isTrayMoving, "the tray's centre is the origin");
  let highest = firstOf(world, dice);
  for (; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    if (inner(die.position - highest.position, up) > 0) highest = die;
  }
  return highest.nudges < MOST_NUDGES && nudge(world, highest, up);
}
