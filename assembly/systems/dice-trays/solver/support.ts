// Lasting contact: the constant forces under which an island's held points stay on their surfaces.
import { clamp, maximum, minimum } from '../../../core/lanes/lanes';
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
import { Patch } from '../search/manifold';
import { spinRateOf } from '../state/body';
import { TOUCH } from '../state/tolerances';
import { firstOf, withoutFirst, World } from '../state/world';
import { applyImpulse, preparePatch } from './compliance';
import { frictionOf, ratesOf, solvePatches } from './solver';
import { forgetForces, keepForce, recallForce } from './warm-start';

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
/** As a share of the still speed. It is below the speed at which a die can fall asleep. */
const SLOWEST_PIVOT: f32 = 0.01;
/** A solve that multiplies the squared speeds by more than this has diverged, as in a wedge. */
const IMPLAUSIBLE: f32 = 16;

/** Engages the points that are near and slow, and says whether there are any. */
@inline export function engageHeld(world: World): bool {
  let isAnyHeld = false;
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    let count = 0;
    for (let point = patch.firstPoint; point != patch.endPoint; point = point.next) {
      point.isEngaged =
        point.gap < world.heldGap * patch.gauge && abs<f32>(point.rate) < world.stillSpeed;
      if (point.isEngaged) count++;
    }
    patch.engagedCount = count;
    patch.die.heldPoints += count;
    patch.base.heldPoints += count;
    if (count > 0) isAnyHeld = true;
  }
  return isAnyHeld;
}

/** The rate at which a point's relative velocity changes because the bodies turn. */
@inline function swerveAt(patch: Patch, position: Row): Row {
  const die = patch.die;
  const swing = cross(die.spin, position - die.position);
  return (
    cross(die.spin, swing) - cross(patch.base.spin, die.velocity + swing - patch.base.velocity)
  );
}

/**
 * How much too fast a die that a turning base carries would be, were its arc taken to first order.
 * The next order is a half of the turn squared, and a parabola needs a twelfth more than an arc.
 */
@inline function overrunOf(patch: Patch, span: f32): Row {
  const spin = patch.base.spin;
  const carried = cross(spin, patch.die.position - patch.base.position);
  return times(carried, <f32>(5.0 / 12) * square(spin) * span * span);
}

/**
 * The solver sees the geometry of the middle of the span, and gives the velocities at its end. Each
 * point's target there closes in one more span the gap that it has in the middle. An overlap opens
 * no faster than in `settlingTime`.
 */
function aim(world: World, patch: Patch, span: f32, settlingTime: f32): void {
  const lead = <f32>0.5 * span;
  const normalRate = cross(patch.base.spin, patch.normal);
  const slack = <f32>0.5 * TOUCH * patch.gauge;
  preparePatch(ratesOf(world), patch, lead);
  let swerves = zeroRow();
  for (let point = patch.firstPoint; point != patch.endPoint; point = point.next) {
    if (!point.isEngaged) continue;
    const swerve = swerveAt(patch, point.position);
    const velocity = patch.die.velocityAt(point.position) - patch.base.velocityAt(point.position);
    const curving = inner(patch.normal, swerve) + inner(normalRate, velocity);
    const gap = point.gap + point.rate * lead;
    const excess = gap - clamp<f32>(gap, -slack, slack);
    let target = -excess / (excess > 0 ? span : settlingTime);
    // A force that slowed a rising point gently would lift it, and could keep a die rocking.
    const overlap = maximum<f32>(0, -point.gap);
    if (point.rate > 0) target = minimum<f32>(target, overlap / lead - point.rate);
    point.target = target - curving * lead;
    swerves += swerve;
  }
  const meanSwerve = times(swerves, lead / <f32>patch.engagedCount);
  const drift = patch.frame.applyTransposed(meanSwerve + overrunOf(patch, span));
  patch.slidingTarget = makeRow(-drift.x, -drift.y, 0);
}

/** Slows a die that turns on one point, but leaves a slow turn to the solver's exact forces. */
function resistPivoting(world: World, patch: Patch): void {
  const die = patch.die;
  const rate = inner(patch.normal, die.solvedSpin - patch.base.solvedSpin) * die.radius;
  if (!(abs<f32>(rate) > SLOWEST_PIVOT * world.stillSpeed)) return;
  const limit = BLUNTNESS * frictionOf(world, patch) * patch.push.x;
  const twist = clamp<f32>(-rate / patch.slidingByGrip.z.z, -limit, limit);
  applyImpulse(patch, zeroRow(), makeRow(0, 0, twist));
}

/** Sets the solved velocities to those of a span with no contact. */
function fallFreely(world: World, span: f32): void {
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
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
    turnRate = maximum<f32>(turnRate, norm(spin));
    tumbleRate = maximum<f32>(tumbleRate, norm(spin - world.tray.spin));
  }
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    if (patch.engagedCount == 0 || patch.wall >= 0) continue;
    // Sliding over another die changes the geometry as a turn does.
    turnRate = maximum<f32>(
      turnRate,
      norm(patch.die.velocity - patch.base.velocity) / (SLIDING_RADIUS * patch.gauge),
    );
  }
  // A lone patch is solved at once, with no need of a guess.
  const isShared = world.firstPatch.next != world.endPatch;
  // In this time the pull moves a die by an eighth of its gauge.
  const fallTime = <f32>0.5 * sqrt<f32>(world.gauge / world.pull);
  const longest = maximum<f32>(world.leastSpan, minimum<f32>(fallTime, SUPPORTED_TURN / turnRate));
  // Equal parts, since a short one at the end would cost as much as a long one.
  const span = limit > longest ? limit / ceil<f32>(limit / longest) : limit;
  fallFreely(world, span);
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    if (patch.engagedCount == 0) continue;
    aim(world, patch, span, maximum<f32>(span, fallTime));
    if (isShared) recallForce(world, patch, span);
  }
  const tolerance = TOLERANCE * (world.pull * span + world.stillSpeed);
  solvePatches(world, tolerance + TURNING_TOLERANCE * tumbleRate * world.gauge);
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    if (patch.engagedCount > 0 && patch.bearerCount == 1) resistPivoting(world, patch);
  }
  // After a failure the dice fall a little, and the next visit starts afresh.
  const isSolved = isPlausible(world, span);
  if (!isSolved) fallFreely(world, span);
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.acceleration = over(die.solvedVelocity - die.velocity, span);
    die.torque = over(die.kick, span);
    forgetForces(world, die);
  }
  if (!(isShared && isSolved)) return span;
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    if (patch.engagedCount > 0) keepForce(world, patch, span);
  }
  return span;
}
