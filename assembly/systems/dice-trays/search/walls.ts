// A die against its tray. Walls 0 to 5 are +x, +y, +z, −x, −y and −z on the tray's axes.
import {
  absolute,
  LANES,
  largestLane,
  less,
  maskBits,
  maximum,
  splat,
} from '../../../core/lanes/lanes';
import { axesBelow, inner, Row, times, uniformRow } from '../../../core/lanes/rows';
import { Body } from '../state/body';
import { DEEPEST, LARGEST_TURN, MARGIN } from '../state/tolerances';
import {
  addPoint,
  closeManifold,
  disturb,
  openManifold,
  withoutFirst,
  World,
} from '../state/world';
import { clearTime, findMotion } from './clearance';

/** A bit for each wall that the box from `low` to `high`, on the tray's axes, goes through. */
@inline function wallsMet(world: World, low: Row, high: Row): i32 {
  return axesBelow(world.halfExtents, high) | (axesBelow(low, -world.halfExtents) << 3);
}

/** The tray's axis on which a wall lies. */
@inline function axisOf(wall: i32): i32 {
  return wall - 3 * <i32>(wall >= 3);
}

/** Into the tray. */
@inline function normalOf(world: World, wall: i32): Row {
  return times(world.tray.axes.column(axisOf(wall)), <f32>2 * <f32>(wall >= 3) - 1);
}

/** From a wall to a point at `offset` from the tray's centre. */
@inline function gapTo(world: World, wall: i32, offset: Row): f32 {
  const halfExtent = load<f32>(
    changetype<usize>(world) + 4 * axisOf(wall),
    offsetof<World>('halfExtents'),
  );
  return halfExtent + inner(normalOf(world, wall), offset);
}

@inline function placeOf(world: World, die: Body): Row {
  return world.tray.axes.applyTransposed(die.position - world.tray.position);
}

/** How far a die reaches from its centre along a direction that `gradientOf` gave. */
@inline export function reachOf(die: Body, gradient: Row): f32 {
  const shape = die.shape;
  let reach = splat<Wide>(0);
  for (let first = 0; first < shape.cornerCount; first += LANES) {
    reach = maximum<Wide>(reach, shape.corners(first).along(gradient));
  }
  return largestLane<Wide>(reach);
}

/** Moves a die back, with no change of velocity, from any wall that it is deep in. */
export function confine(world: World, die: Body): void {
  for (let wall = 0; wall < 6; wall++) {
    const normal = normalOf(world, wall);
    const excess = depthIn(world, die, wall) - DEEPEST * die.gauge;
    if (excess > 0) die.position += times(normal, excess);
  }
}

/** Negative if the die is clear of the wall. */
export function depthIn(world: World, die: Body, wall: i32): f32 {
  return (
    reachOf(die, die.gradientOf(-normalOf(world, wall))) -
    gapTo(world, wall, die.position - world.tray.position)
  );
}

/** Adds a manifold for each wall that a corner of the die is near. */
export function touchWalls(world: World, die: Body): void {
  const margin = MARGIN * die.gauge;
  const place = placeOf(world, die);
  const reach = uniformRow(die.radius + margin, 3);
  const shape = die.shape;
  for (let walls = wallsMet(world, place - reach, place + reach); walls != 0; walls &= walls - 1) {
    const wall = ctz(walls);
    const normal = normalOf(world, wall);
    const byPlace = die.gradientOf(normal);
    let centreGap = gapTo(world, wall, die.position - world.tray.position);
    const depth = reachOf(die, -byPlace) - centreGap;
    if (!(depth > -margin)) continue;
    const excess = depth - DEEPEST * die.gauge;
    if (excess > 0) {
      die.position += times(normal, excess);
      centreGap += excess;
      disturb(world, excess / die.gauge);
    }
    const manifold = openManifold(world, die, world.tray, wall, normal);
    // Thirty-two corners at a time, so that finding the near ones takes no branch.
    for (let start = 0; start < shape.cornerCount; start += 32) {
      const count = min(32, shape.cornerCount - start);
      let near: u32 = 0;
      for (let first = 0; first < count; first += LANES) {
        const gaps = splat<Wide>(centreGap) + shape.corners(start + first).along(byPlace);
        store<Wide>(world.workspace + 4 * first, gaps);
        near |= maskBits<Wide>(less<Wide>(gaps, splat<Wide>(margin))) << first;
      }
      for (near &= u32.MAX_VALUE >>> (32 - count); near != 0; near = withoutFirst(near)) {
        const corner = <i32>ctz(near);
        const position = die.position + die.armTo(shape.corners(start + corner).row);
        addPoint(world, manifold, position, load<f32>(world.workspace + 4 * corner));
      }
    }
    closeManifold(world, manifold);
  }
}

/** The time, at most `limit`, for which the die stays clear of the walls. */
export function wallTime(world: World, die: Body, limit: f32): f32 {
  const motion = findMotion(world, die, world.tray);
  const axes = world.tray.axes;
  const place = axes.applyTransposed(motion.offset);
  if (world.isTrayMoving && motion.turnRate * limit > LARGEST_TURN)
    limit = LARGEST_TURN / motion.turnRate;
  // A box around all that the die's bounding sphere can reach.
  const halfTravel = times(axes.applyTransposed(motion.velocity), <f32>0.5 * limit);
  const sag = times(axes.applyTransposed(motion.acceleration), <f32>0.5 * limit * limit);
  const caution = motion.centreJerk * limit * limit * limit * <f32>(1.0 / 6);
  const reach =
    absolute<Row>(halfTravel) + absolute<Row>(sag) + uniformRow(die.radius + caution, 3);
  const middle = place + halfTravel;
  for (
    let walls = wallsMet(world, middle - reach, middle + reach);
    walls != 0;
    walls &= walls - 1
  ) {
    const wall = ctz(walls);
    limit = clearTime(
      motion,
      die,
      normalOf(world, wall),
      gapTo(world, wall, motion.offset),
      die.gauge,
      limit,
    );
  }
  return limit;
}
