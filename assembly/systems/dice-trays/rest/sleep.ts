// When a supported island has come to rest.
import { maximum } from '../../../core/lanes/lanes';
import { norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { Body } from '../state/body';
import { DieStatus } from '../state/records';
import { firstOf, withoutFirst, World } from '../state/world';
import { shouldSlip } from './leaning';

/** A die is slow below this share of √(pull · gauge): 4 mm/s for a 16 mm cube. */
const SLOW: f32 = 0.01;
/** It is at rest if this share of the pull would have made it faster since it became slow. */
const CREEP: f32 = 1.5e-3;
/**
 * On fewer than three points it is only balanced, unless it stays for this many √(gauge / pull).
 */
const BALANCING_TIME: f32 = 20;

/** A bound on the speed of any point of the die against the tray. */
@inline function unrestOf(world: World, die: Body, velocity: Row, spin: Row, lead: f32): f32 {
  const tray = world.tray;
  const place = die.position + times(die.velocity - tray.velocity, lead);
  return norm(velocity - tray.velocityAt(place)) + norm(spin - tray.spin) * die.radius;
}

/** Takes the friction from the island's dice that lean. Says whether there are any. */
function startSlipping(world: World): bool {
  let isAnySlipping = false;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.isSlipping = shouldSlip(world, die);
    if (die.isSlipping) isAnySlipping = true;
  }
  return isAnySlipping;
}

/** Sets each die's status after a support for `span`. Says whether the island has fallen asleep. */
export function settle(world: World, span: f32): bool {
  const pull = world.pull;
  let canSleep = !world.isTrayMoving;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const before = unrestOf(world, die, die.velocity, die.spin, 0);
    const after = unrestOf(world, die, die.solvedVelocity, die.solvedSpin, span);
    const slowSpeed =
      SLOW * sqrt<f32>(pull * die.gauge) + SLOW * norm(die.velocity - world.tray.velocity);
    die.isSlow = die.heldPoints > 0 && maximum<f32>(before, after) <= slowSpeed;
    if (die.heldPoints > 0) die.status = DieStatus.supported;
    if (!die.isSlow) {
      canSleep = false;
      continue;
    }
    const isPropped =
      die.heldPoints >= 3 || die.calmTime > BALANCING_TIME * sqrt<f32>(die.gauge / pull);
    if (isPropped && world.isTrayMoving) die.status = DieStatus.riding;
    if (!(isPropped && after <= CREEP * pull * (die.calmTime + span))) canSleep = false;
  }
  if (!canSleep || (world.record.allowsLeaning == 0 && startSlipping(world))) return false;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.velocity = die.acceleration = die.spin = die.momentum = die.torque = zeroRow();
    die.status = DieStatus.asleep;
    die.calmTime = die.slipTime = 0;
    die.isSlipping = false;
  }
  return true;
}
