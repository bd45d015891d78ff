import { greater, lesser } from '../../core/lanes/lanes';
import { cross, norm, square, zeroRow } from '../../core/lanes/rows';
import { slipOn } from './rest/leaning';
import { settle, unrestOf } from './rest/sleep';
import { landingTime } from './search/clearance';
import { MANIFOLD_BYTES } from './search/manifold';
import { pairTime, touchPair } from './search/pairs';
import { touchWalls, wallTime } from './search/walls';
import { strike } from './solver/impact';
import { engageHeld, support } from './solver/support';
import { advance, Body } from './state/body';
import { arcTime, carry } from './state/fixed';
import { DieStatus } from './state/records';
import { HELD_ALLOWANCE, MARGIN, TOUCH } from './state/tolerances';
import { bitOf, everyBody, firstOf, withoutFirst, World } from './state/world';

// A visit brings one die, and all that it touches, to the present; lets their contacts act; and
// works out when they must be visited next.

/** In gauges: the lowest hop of a die that is perfectly elastic, and what inelasticity adds. */
const LOWEST_HOP: f32 = 1e-4;
const INELASTIC_HOP: f32 = 5e-3;
/** As a share of the dice's speed: slower than this is rounding. */
const ROUNDING: f32 = 1e-5;

/** Finds the island of `first` and its manifolds, and lets each of its dice fall freely. */
@inline function gather(world: World, first: Body): void {
  let waiting = bitOf(first);
  world.island = 0;
  world.friction = world.record.friction;
  world.endManifold = world.firstManifold;
  world.endPoint = world.firstPoint;
  while (waiting != 0) {
    const die = firstOf(world, waiting);
    assert(!die.isFixed, 'a fixed body is never visited');
    waiting = withoutFirst(waiting);
    world.island |= bitOf(die);
    advance(die, world.now);
    if (!die.isSlow) die.calmTime = 0;
    die.isSlow = false;
    if (die.isSlipping) slipOn(world, die);
    die.acceleration = die.gravity;
    die.torque = zeroRow();
    die.status = DieStatus.flying;
    die.heldPoints = 0;
    touchWalls(world, die);
    for (
      let others = everyBody(world) & ~world.island;
      others != 0;
      others = withoutFirst(others)
    ) {
      const other = firstOf(world, others);
      if (touchPair(world, die, other)) waiting |= bitOf(other) & ~world.fixed;
    }
  }
}

/**
 * Decides which bounces are too low to follow. A heap rattles far more than a lone die, and each
 * rattle costs a solve of the whole heap, so the tolerances grow with the number of manifolds.
 */
@inline function setThresholds(world: World): void {
  const tray = world.tray;
  let pull: f32 = 0;
  let speedSquared: f32 = 0;
  let gauge: f32 = Infinity;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const centripetal = cross(tray.spin, cross(tray.spin, die.position - tray.position));
    pull = greater(pull, norm(die.gravity - centripetal) + square(die.spin) * die.radius);
    speedSquared = greater(speedSquared, square(die.velocity));
    gauge = lesser(gauge, die.gauge);
  }
  const manifolds = <f32>(
    ((changetype<usize>(world.endManifold) - changetype<usize>(world.firstManifold)) /
      MANIFOLD_BYTES)
  );
  const inelasticity = <f32>1 - world.record.restitution;
  const hop = lesser(MARGIN, (LOWEST_HOP + INELASTIC_HOP * inelasticity) * manifolds);
  world.looseness = manifolds;
  world.pull = pull;
  world.gauge = gauge;
  world.stillSpeed = sqrt<f32>(<f32>2 * pull * hop * gauge) + ROUNDING * sqrt<f32>(speedSquared);
  world.touchingGap = TOUCH * manifolds;
  world.heldGap = greater(world.touchingGap, <f32>4 * hop);
}

/** The time, at most `limit`, until something of the island may land. */
@inline function nextLanding(world: World, limit: f32): f32 {
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    limit = landingTime(world, manifold, limit);
  }
  if (world.isTrayMoving && world.fixed != 0) limit = arcTime(world, limit);
  let others = everyBody(world);
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    others &= ~bitOf(die);
    if (die.status != DieStatus.asleep) limit = wallTime(world, die, limit);
    for (let left = others; left != 0; left = withoutFirst(left)) {
      const other = firstOf(world, left);
      if (die.status == DieStatus.asleep && other.status >= DieStatus.asleep) continue;
      limit = pairTime(world, die, other, limit);
    }
  }
  return limit;
}

/** The clock moves on by the least span, though something may land sooner. */
function hurry(world: World): void {
  world.isDisturbed = true;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const travel = unrestOf(world, die, die.velocity, die.spin, 0) * world.leastSpan;
    if (!(travel <= HELD_ALLOWANCE * die.gauge)) world.hasGivenUp = true;
  }
}

export function visit(world: World, first: Body): void {
  const timeLeft = <f32>(world.end - world.now);
  let span = timeLeft;
  if (world.isTrayMoving) carry(world, world.now);
  gather(world, first);
  if (world.endManifold != world.firstManifold) {
    setThresholds(world);
    strike(world);
    if (engageHeld(world)) {
      span = support(world, timeLeft);
      span = settle(world, span, timeLeft);
    }
  }
  span = nextLanding(world, span);
  if (!(span >= world.leastSpan)) {
    span = world.leastSpan;
    hurry(world);
  }
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.due = span < timeLeft ? world.now + span : world.end;
    die.separated = 0;
  }
  world.work++;
}
