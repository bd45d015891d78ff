// Bodies that move with their tray: fixed pieces, and dice that are kept while others are rolled.
// Like a wall, such a body joins no island and is never visited.
import { greater, lesser } from '../../../core/lanes/lanes';
import { cross, norm } from '../../../core/lanes/rows';
import { compose, setAxes } from '../../../geometry/rotations/quaternions';
import { advance, Body } from './body';
import { DieStatus } from './records';
import { FREE_ALLOWANCE } from './tolerances';
import { bitOf, firstOf, withoutFirst, World } from './world';

/** Makes a body that has just been loaded immovable, where it is. */
export function fix(world: World, body: Body): void {
  world.fixed |= bitOf(body);
  body.inverseMass = body.inverseInertia = 0;
  body.isIsotropic = true;
  // Tolerances come from the die that touches it.
  body.gauge = Infinity;
}

/** Brings the tray and all that is fixed in it to a time. */
export function carry(world: World, time: f64): void {
  const tray = world.tray;
  if (world.isTrayMoving) advance(tray, time);
  for (let bodies = world.fixed; bodies != 0; bodies = withoutFirst(bodies)) {
    const body = firstOf(world, bodies);
    const arm = tray.axes.apply(body.homePosition);
    const swing = cross(tray.spin, arm);
    body.position = tray.position + arm;
    body.velocity = tray.velocity + swing;
    body.acceleration = body.gravity = cross(tray.spin, swing);
    body.spin = body.momentum = tray.spin;
    body.attitude = compose(tray.attitude, body.homeAttitude);
    setAxes(body.axes, body.attitude);
    body.time = time;
  }
}

/**
 * The look ahead takes every path for a parabola, and that of a fixed body in a tray that turns is
 * an arc. Returns the time, at most `limit`, for which the two stay within a free allowance.
 */
export function arcTime(world: World, limit: f32): f32 {
  let jerk: f32 = 0;
  for (let bodies = world.fixed; bodies != 0; bodies = withoutFirst(bodies))
    jerk = greater(jerk, norm(cross(world.tray.spin, firstOf(world, bodies).acceleration)));
  let room: f32 = Infinity;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice))
    room = lesser(room, FREE_ALLOWANCE * firstOf(world, dice).gauge);
  while (jerk * limit * limit * limit > <f32>6 * room && limit > world.leastSpan) limit *= 0.5;
  return limit;
}

/** Lets go of the dice that are kept. The next step finds out whether they can sleep. */
export function releaseKept(world: World): void {
  for (let bodies = world.fixed; bodies != 0; bodies = withoutFirst(bodies)) {
    const die = firstOf(world, bodies);
    if (die.status == DieStatus.kept) die.status = DieStatus.riding;
  }
}
