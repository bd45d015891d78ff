import { greater } from '../../../core/lanes/lanes';
import { inner, times, zeroRow } from '../../../core/lanes/rows';
import { recordImpact } from '../results/impacts';
import { spinOf } from '../state/body';
import { firstOf, rateAt, withoutFirst, World } from '../state/world';
import { measure, prepareManifold } from './compliance';
import { ratesOf, solveManifolds } from './solver';

// An impact, on all the points of an island that touch.

/** As a share of the fastest approach: for an elastic impact, and what inelasticity adds. */
const TOLERANCE: f32 = 1e-4;
const INELASTIC_TOLERANCE: f32 = 2e-3;
/** As a share of the still speed: a slower approach is left to the support. */
export const SLOWEST_STRIKE: f32 = 0.25;
/** As a share of the energy that the impulses exchange. */
const ROUNDING: f32 = 1e-5;

/** Engages the points that touch, and returns the speed of the fastest approach among them. */
@inline function engageTouching(world: World): f32 {
  const restitution = world.record.restitution;
  let fastest: f32 = 0;
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    manifold.engagedCount = 0;
    for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
      point.isEngaged = point.gap < world.touchingGap * manifold.gauge;
      if (!point.isEngaged) continue;
      const rebound = -restitution * point.rate;
      point.target = abs<f32>(rebound) > world.stillSpeed ? rebound : 0;
      manifold.engagedCount++;
      fastest = greater(fastest, -point.rate);
    }
  }
  return fastest;
}

/** Solves from the velocities before the impact. `slipShare` of each slip is friction's target. */
function solveImpact(world: World, slipShare: f32, tolerance: f32): void {
  const rates = ratesOf(world);
  for (let dice = world.island | world.fixed; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.solvedVelocity = die.velocity;
    die.solvedSpin = die.spin;
    die.kick = zeroRow();
  }
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount == 0) continue;
    prepareManifold(manifold, 0);
    if (slipShare == 0) continue;
    measure(rates, manifold);
    manifold.slipTarget = times(rates.slip, slipShare);
  }
  world.bluntness = 0;
  solveManifolds(world, tolerance);
}

/**
 * The largest share of the solved impulses that adds no energy, which is above 1 if they lose some.
 */
function affordableShare(world: World): f32 {
  // Scaled by s, the impulses change the energy by s·work + s²·recoil / 2.
  const rates = ratesOf(world);
  let workAfter: f32 = 0;
  let recoil: f32 = 0;
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount == 0) continue;
    measure(rates, manifold);
    workAfter +=
      inner(manifold.normalImpulse, rates.normal) + inner(manifold.frictionImpulse, rates.slip);
  }
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const change = die.solvedVelocity - die.velocity;
    recoil += inner(change, change) / die.inverseMass;
    recoil += inner(die.kick, die.solvedSpin - die.spin) / die.inverseInertia;
  }
  const work = workAfter - recoil;
  // The maximum also makes 0 of a NaN from a solve that has diverged.
  return recoil == 0 ? 1 : greater(0, (<f32>-2 * work) / recoil);
}

/**
 * The rate of each gap that takes an impulse is multiplied by −restitution, or made 0 if the
 * rebound would be too slow to leave.
 */
export function strike(world: World): void {
  const fastest = engageTouching(world);
  if (!(fastest > SLOWEST_STRIKE * world.stillSpeed)) return;
  const inelasticity = <f32>1 - world.record.restitution;
  const tolerance = (TOLERANCE + INELASTIC_TOLERANCE * inelasticity) * fastest * world.looseness;
  // Friction first tries to stop the slip. With Newton's law that can add energy (Kane's example);
  // then it aims to reverse the slip as the gap's rate is reversed.
  solveImpact(world, 0, tolerance);
  let share = affordableShare(world);
  if (share < <f32>1 - ROUNDING && world.friction > 0) {
    solveImpact(world, -world.record.restitution, tolerance);
    share = affordableShare(world);
  }
  if (share == 0) {
    world.hasGivenUp = true;
    return;
  }
  if (!(share < <f32>1 - ROUNDING)) share = 1;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    die.velocity += times(die.solvedVelocity - die.velocity, share);
    die.momentum += times(die.kick, share);
    die.spin = spinOf(die, die.momentum);
  }
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    let approach: f32 = 0;
    for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
      if (point.isEngaged) approach = greater(approach, -point.rate);
      point.rate = rateAt(manifold, point.position);
    }
    if (approach > world.stillSpeed && manifold.normalImpulse.x > 0)
      recordImpact(world, manifold, approach, share * manifold.normalImpulse.x);
  }
}
