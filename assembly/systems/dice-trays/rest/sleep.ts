// When a supported island has come to rest.
import { greater } from '../../../core/lanes/lanes';
import { norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { Body } from '../state/body';
import { releaseKept } from '../state/fixed';
import { DieStatus } from '../state/records';
import { firstOf, withoutFirst, World } from '../state/world';
import { Remedy, remedyLeaning } from './leaning';

/** A die is slow below this share of √(pull · gauge): 4 mm/s for a 16 mm cube. */
const SLOW: f32 = 0.01;
/** It is at rest if this share of the pull would have made it faster since it became slow. */
const CREEP: f32 = 1.5e-3;
/**
 * On fewer than three points it is only balanced, unless it stays for this many √(gauge / pull).
 */
const BALANCING_TIME: f32 = 20;

/** A bound on the speed of any point of the die against the tray. */
@inline export function unrestOf(
  world: World,
  die: Body,
  velocity: Row,
  spin: Row,
  lead: f32,
): f32 {
  const tray = world.tray;
  const place = die.position + times(die.velocity - tray.velocity, lead);
  return norm(velocity - tray.velocityAt(place)) + norm(spin - tray.spin) * die.radius;
}

function putToSleep(world: World): void {
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.velocity = die.acceleration = die.spin = die.momentum = die.torque = zeroRow();
    die.status = DieStatus.asleep;
    die.calmTime = die.slipTime = 0;
  }
}

/** Gives each die its status, and says whether all have stopped. */
@inline function hasStopped(world: World, span: f32): bool {
  const pull = world.pull;
  let haveAll = true;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const before = unrestOf(world, die, die.velocity, die.spin, 0);
    const after = unrestOf(world, die, die.solvedVelocity, die.solvedSpin, span);
    const slowSpeed =
      SLOW * sqrt<f32>(pull * die.gauge) + SLOW * norm(die.velocity - world.tray.velocity);
    die.isSlow = die.heldPoints > 0 && greater(before, after) <= slowSpeed;
    if (die.heldPoints > 0) die.status = DieStatus.supported;
    const isPropped =
      die.isSlow &&
      (die.heldPoints >= 3 || die.calmTime > BALANCING_TIME * sqrt<f32>(die.gauge / pull));
    if (isPropped && world.isTrayMoving && !die.isSlipping) die.status = DieStatus.riding;
    if (!(isPropped && after <= CREEP * pull * (die.calmTime + span))) haveAll = false;
  }
  return haveAll;
}

/**
 * Follows a support for `span`, and puts the island to sleep if it has come to rest. Returns the
 * time, at most `timeLeft`, for which its forces hold.
 */
export function settle(world: World, span: f32, timeLeft: f32): f32 {
  if (!hasStopped(world, span)) return span;
  const remedy = remedyLeaning(world);
  // The forces were found for a die that lay still, so the island is due again at once.
  if (remedy == Remedy.nudge) return world.leastSpan;
  if (remedy == Remedy.slip || world.isTrayMoving) return span;
  putToSleep(world);
  return timeLeft;
}

/** Once all dice are at rest, those that were kept are free, and all may be nudged afresh. */
@inline export function endRollIfOver(world: World): void {
  for (let index = 0; index < world.dieCount; index++) {
    if (world.die(index).status < DieStatus.riding) return;
  }
  releaseKept(world);
  if (world.isTrayMoving) return;
  for (let index = 0; index < world.dieCount; index++) world.die(index).nudges = 0;
}
