// The joint solve for an island's impulses: each patch in turn, with the others' impulses fixed.
import { maximum } from '../../../core/lanes/lanes';
import { inner, square, times } from '../../../core/lanes/rows';
import { Patch } from '../search/manifold';
import { World } from '../state/world';
import { applyImpulse, measure, Rates } from './compliance';
import { findGrip } from './friction';
import { Bearing, factorBearers, solveBearers } from './normal';

const LEAST_SWEEPS = 8;
/** A stack's load takes sweeps to reach its foot. */
const SWEEPS_EACH_PATCH = 12;
/**
 * Sweeps beyond the least may use half of what is left of this much work in a slice. A heap that
 * rattles is then solved roughly and often, and one that has settled is solved well.
 */
const WORK_FOR_SWEEPS = 6000;
/**
 * From this sweep on, a grip goes only half way, which ends a cycle between two sets of bearers.
 */
const FIRST_DAMPED_SWEEP = 4;

@inline export function ratesOf(world: World): Rates {
  return changetype<Rates>(world.workspace);
}

@inline export function frictionOf(world: World, patch: Patch): f32 {
  return patch.die.isSlipping || patch.base.isSlipping ? 0 : world.record.friction;
}

/**
 * Adds the change of its impulses to the patch's trend. Returns that change's energy, and leaves in
 * the world the largest squared change of speed so far.
 */
function solvePatch(world: World, patch: Patch, isFactored: bool, isDamped: bool): f32 {
  const rates = ratesOf(world);
  const bearing = changetype<Bearing>(world.workspace + offsetof<Rates>());
  const friction = frictionOf(world, patch);
  const oldPush = patch.push;
  const oldGrip = patch.grip;
  measure(rates, patch);
  const free = rates.pressing - patch.pressingByPush.apply(oldPush);
  if (!isFactored) factorBearers(bearing, patch);
  solveBearers(bearing, patch, free);
  world.isPatchExact = true;
  if (friction > 0 || square(oldGrip) > 0) {
    const slip =
      rates.sliding + patch.slidingByPush.apply(patch.push - oldPush) - patch.slidingTarget;
    const grip = findGrip(bearing, patch, slip, friction);
    patch.grip = isDamped ? times(grip + oldGrip, 0.5) : grip;
    const gripped = free + patch.pressingByGrip(patch.grip - oldGrip);
    const haveBearersChanged = solveBearers(bearing, patch, gripped);
    // With more bearers, the grip moves the centre of pressure at which it was found.
    world.isPatchExact = patch.bearerCount == 1 && !haveBearersChanged && !isDamped;
  }
  const push = patch.push - oldPush;
  const grip = patch.grip - oldGrip;
  applyImpulse(patch, push, grip);
  patch.pushTrend += push;
  patch.gripTrend += grip;
  const pressing = patch.pressingByPush.apply(push) + patch.pressingByGrip(grip);
  const sliding = patch.slidingByPush.apply(push) + patch.slidingByGrip.apply(grip);
  world.largestChange = maximum<f32>(world.largestChange, square(pressing) + square(sliding));
  return inner(push, pressing) + inner(grip, sliding);
}

/** Goes on along the trend by `share` of it, which is also what is kept of it. */
function extrapolate(world: World, share: f32): void {
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    if (patch.engagedCount == 0) continue;
    patch.pushTrend = times(patch.pushTrend, share);
    patch.gripTrend = times(patch.gripTrend, share);
    patch.push += patch.pushTrend;
    patch.grip += patch.gripTrend;
    applyImpulse(patch, patch.pushTrend, patch.gripTrend);
  }
}

/**
 * Sweeps until no patch changes its motion by more than the speed `tolerance`. Between sweeps it
 * extrapolates as Fletcher and Reeves' conjugate gradients do; plain sweeps let a stack of nine
 * fall.
 */
export function solvePatches(world: World, tolerance: f32): void {
  let patches = 0;
  let points = 0;
  for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
    if (patch.engagedCount > 0) patches++;
    points += patch.engagedCount;
  }
  const affordable = max(0, WORK_FOR_SWEEPS - world.work) / (2 * patches);
  const sweeps =
    points == 1 ? 1 : LEAST_SWEEPS + min(affordable, SWEEPS_EACH_PATCH * (patches - 1));
  const isLone = patches == 1;
  let lastEnergy: f32 = 0;
  for (let sweep = 1; ; sweep++) {
    let energy: f32 = 0;
    world.largestChange = 0;
    for (let patch = world.firstPatch; patch != world.endPatch; patch = patch.next) {
      if (patch.engagedCount > 0)
        energy += solvePatch(
          world,
          patch,
          isLone && sweep > 1,
          isLone && sweep > FIRST_DAMPED_SWEEP,
        );
    }
    world.work += patches;
    if (sweep >= sweeps || !(world.largestChange > tolerance * tolerance)) return;
    if (isLone && world.isPatchExact) return;
    if (!isLone) extrapolate(world, energy < lastEnergy ? energy / lastEnergy : 0);
    lastEnergy = energy;
  }
}
