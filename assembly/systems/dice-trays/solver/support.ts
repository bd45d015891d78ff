import { clamp, greater, lesser } from '../../../core/lanes/lanes';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  zeroRow,
} from '../../../core/lanes/rows';
import { Manifold } from '../search/manifold';
import { spinRateOf } from '../state/body';
import { TOUCH } from '../state/tolerances';
import { firstOf, withoutFirst, World } from '../state/world';
import { prepareManifold } from './compliance';
import { SLOWEST_STRIKE } from './impact';
import { solveManifolds } from './solver';
import { forgetForces, keepForce, recallForce } from './warm-start';

// Lasting contact: the constant forces under which an island's held points stay on their surfaces.

/** In radians: the most that a supported die turns under one set of forces. */
const SUPPORTED_TURN: f32 = 0.3;
/** In gauges: a slide this long over another die counts as a turn of a radian. */
const SLIDING_RADIUS: f32 = 0.2;
/** As a share of the speed that the pull gives over the span, and of the speed of the turning. */
const TOLERANCE: f32 = 3e-4;
const TURNING_TOLERANCE: f32 = 2e-3;
/**
 * In radii of the die: the arm at which friction resists a turn on one corner. A real corner is
 * blunt, and on a true point a die could spin like a top for ever.
 */
const BLUNTNESS: f32 = 0.03;
/**
 * As a share of the still speed: a point that rises faster is not held. A force does work on it,
 * which is given back only if the span runs to its end. Where bounces cut every span short, that
 * work could keep a lively die rocking for ever. A point that is let go must land fast enough to
 * strike, or it would never lose its energy.
 */
const FASTEST_RISE: f32 = 1.4 * SLOWEST_STRIKE;
/** A solve that multiplies the squared speeds by more than this has diverged, as in a wedge. */
const IMPLAUSIBLE: f32 = 16;

/** Engages the points that are near and slow, and says whether there are any. */
@inline export function engageHeld(world: World): bool {
  let isAnyHeld = false;
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    let count = 0;
    for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
      const isSlow = point.rate > -world.stillSpeed && point.rate < FASTEST_RISE * world.stillSpeed;
      point.isEngaged = isSlow && point.gap < world.heldGap * manifold.gauge;
      if (point.isEngaged) count++;
    }
    manifold.engagedCount = count;
    manifold.die.heldPoints += count;
    manifold.base.heldPoints += count;
    if (count > 0) isAnyHeld = true;
  }
  return isAnyHeld;
}

/** The rate at which a point's relative velocity changes because the bodies turn. */
@inline function swerveAt(manifold: Manifold, position: Row): Row {
  const die = manifold.die;
  const swing = cross(die.spin, position - die.position);
  return (
    cross(die.spin, swing) -
    cross(manifold.base.spin, die.velocity + swing - manifold.base.velocity)
  );
}

/**
 * How much too fast a die that a turning base carries would be, were its arc taken to first order.
 * The next order is a half of the turn squared, and a parabola needs a twelfth more than an arc.
 */
@inline function overrunOf(manifold: Manifold, span: f32): Row {
  const spin = manifold.base.spin;
  const carried = cross(spin, manifold.die.position - manifold.base.position);
  return times(carried, <f32>(5.0 / 12) * square(spin) * span * span);
}

/**
 * The solver sees the geometry of the middle of the span, and gives the velocities at its end. Each
 * point's target there closes in one more span the gap that it has in the middle. An overlap opens
 * no faster than in `settlingTime`.
 */
function aim(world: World, manifold: Manifold, span: f32, settlingTime: f32): void {
  const lead = <f32>0.5 * span;
  const normalRate = cross(manifold.base.spin, manifold.normal);
  const slack = <f32>0.5 * TOUCH * manifold.gauge;
  prepareManifold(manifold, lead);
  let swerves = zeroRow();
  for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
    if (!point.isEngaged) continue;
    const swerve = swerveAt(manifold, point.position);
    const velocity =
      manifold.die.velocityAt(point.position) - manifold.base.velocityAt(point.position);
    const curving = inner(manifold.normal, swerve) + inner(normalRate, velocity);
    const gap = point.gap + point.rate * lead;
    const excess = gap - clamp<f32>(gap, -slack, slack);
    let target = -excess / (excess > 0 ? span : settlingTime);
    // A force that slowed a rising point gently would lift it, and could keep a die rocking.
    const overlap = greater(0, -point.gap);
    if (point.rate > 0) target = lesser(target, overlap / lead - point.rate);
    point.target = target - curving * lead;
    swerves += swerve;
  }
  const meanSwerve = times(swerves, lead / <f32>manifold.engagedCount);
  const drift = manifold.frame.applyTransposed(meanSwerve + overrunOf(manifold, span));
  manifold.slipTarget = makeRow(-drift.x, -drift.y, 0);
}

/** Sets the solved velocities to those of a span with no contact. */
function fallFreely(world: World, span: f32): void {
  for (let dice = world.island | world.fixed; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.solvedVelocity = die.velocity + times(die.gravity, span);
    die.solvedSpin = die.spin + times(spinRateOf(die), span);
    die.kick = zeroRow();
  }
}

/** Whether the solver has left no die much faster than the island was, or would be by falling. */
function isPlausible(world: World, span: f32): bool {
  const tray = world.tray;
  let before: f32 = 0;
  let after: f32 = 0;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const carried = tray.velocityAt(die.position);
    const reach = die.radius * die.radius;
    before += square(die.velocity - carried) + square(die.spin - tray.spin) * reach;
    after += square(die.solvedVelocity - carried) + square(die.solvedSpin - tray.spin) * reach;
  }
  const gain = world.pull * span + world.stillSpeed;
  return after <= IMPLAUSIBLE * (before + gain * gain * <f32>popcnt(world.island));
}

/**
 * Sets the dice's accelerations and torques, and returns the span, at most `limit`, that they are
 * for.
 */
export function support(world: World, limit: f32): f32 {
  let turnRate = norm(world.tray.spin);
  let tumbleRate: f32 = 0;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const spin = firstOf(world, dice).spin;
    turnRate = greater(turnRate, norm(spin));
    tumbleRate = greater(tumbleRate, norm(spin - world.tray.spin));
  }
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount == 0 || manifold.wall >= 0) continue;
    // Sliding over another die changes the geometry as a turn does.
    turnRate = greater(
      turnRate,
      norm(manifold.die.velocity - manifold.base.velocity) / (SLIDING_RADIUS * manifold.gauge),
    );
  }
  // A lone manifold is solved at once, with no need of a guess.
  const isShared = world.firstManifold.next != world.endManifold;
  // In this time the pull moves a die by an eighth of its gauge.
  const fallTime = <f32>0.5 * sqrt<f32>(world.gauge / world.pull);
  const longest = greater(world.leastSpan, lesser(fallTime, SUPPORTED_TURN / turnRate));
  // Equal parts, since a short one at the end would cost as much as a long one.
  const span = limit > longest ? limit / ceil<f32>(limit / longest) : limit;
  fallFreely(world, span);
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount == 0) continue;
    aim(world, manifold, span, greater(span, fallTime));
    if (isShared) recallForce(world, manifold, span);
  }
  const tolerance = TOLERANCE * (world.pull * span + world.stillSpeed);
  world.bluntness = BLUNTNESS;
  solveManifolds(world, tolerance + TURNING_TOLERANCE * tumbleRate * world.gauge);
  // After a failure the dice fall a little, and the next visit starts afresh.
  const isSolved = isPlausible(world, span);
  if (!isSolved) {
    world.hasGivenUp = true;
    fallFreely(world, span);
  }
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.acceleration = over(die.solvedVelocity - die.velocity, span);
    die.torque = over(die.kick, span);
    forgetForces(world, die);
  }
  if (!(isShared && isSolved)) return span;
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount > 0) keepForce(world, manifold, span);
  }
  return span;
}
