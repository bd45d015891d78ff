import { greater } from '../../../core/lanes/lanes';
import { inner, square, times } from '../../../core/lanes/rows';
import { Manifold } from '../search/manifold';
import { World } from '../state/world';
import { applyImpulse, measure, Rates } from './compliance';
import { solveFriction } from './friction';
import { findModes, Modes, solveNormal } from './normal';

// The joint solve for an island's impulses: each manifold in turn, with the others' impulses fixed.

const LEAST_SWEEPS = 8;
/** A stack's load takes sweeps to reach its foot. */
const SWEEPS_EACH_MANIFOLD = 12;
/**
 * Sweeps beyond the least may use half of what is left of this much work in a slice. A heap that
 * rattles is then solved roughly and often, and one that has settled is solved well.
 */
const WORK_FOR_SWEEPS = 6000;
/**
 * From this sweep on, friction goes only half way, which ends a cycle between two active sets.
 */
const FIRST_DAMPED_SWEEP = 4;

@inline export function ratesOf(world: World): Rates {
  return changetype<Rates>(world.workspace);
}

/**
 * Adds the change of its impulses to the manifold's trend. Returns that change's energy, and leaves
 * in the world the largest squared change of speed so far.
 */
function solveManifold(world: World, manifold: Manifold, hasModes: bool, isDamped: bool): f32 {
  const rates = ratesOf(world);
  const modes = changetype<Modes>(world.workspace + offsetof<Rates>());
  const oldNormal = manifold.normalImpulse;
  const oldFriction = manifold.frictionImpulse;
  measure(rates, manifold);
  const free = rates.normal - manifold.normalCompliance.apply(oldNormal);
  if (!hasModes) findModes(modes, manifold);
  solveNormal(modes, manifold, free);
  world.isManifoldExact = true;
  if (world.friction > 0 || square(oldFriction) > 0) {
    const slip = rates.slip + manifold.coupling.apply(manifold.normalImpulse - oldNormal);
    const sticks = solveFriction(world, modes, manifold, slip - manifold.slipTarget);
    if (isDamped) manifold.frictionImpulse = times(manifold.frictionImpulse + oldFriction, 0.5);
    const added = manifold.coupling.applyTransposed(manifold.frictionImpulse - oldFriction);
    const hasChanged = solveNormal(modes, manifold, free + added);
    // Sliding on several points depends on the centre of pressure, which the friction has moved.
    world.isManifoldExact = (sticks || manifold.activeCount == 1) && !hasChanged && !isDamped;
  }
  const normal = manifold.normalImpulse - oldNormal;
  const friction = manifold.frictionImpulse - oldFriction;
  applyImpulse(manifold, normal, friction);
  manifold.normalTrend += normal;
  manifold.frictionTrend += friction;
  const opening =
    manifold.normalCompliance.apply(normal) + manifold.coupling.applyTransposed(friction);
  const slipping = manifold.coupling.apply(normal) + manifold.frictionCompliance.apply(friction);
  world.largestChange = greater(world.largestChange, square(opening) + square(slipping));
  return inner(normal, opening) + inner(friction, slipping);
}

/** Goes on along the trend by `share` of it, which is also what is kept of it. */
function extrapolate(world: World, share: f32): void {
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount == 0) continue;
    manifold.normalTrend = times(manifold.normalTrend, share);
    manifold.frictionTrend = times(manifold.frictionTrend, share);
    manifold.normalImpulse += manifold.normalTrend;
    manifold.frictionImpulse += manifold.frictionTrend;
    applyImpulse(manifold, manifold.normalTrend, manifold.frictionTrend);
  }
}

/**
 * Sweeps until no manifold changes its motion by more than the speed `tolerance`. Between sweeps it
 * extrapolates as Fletcher and Reeves' conjugate gradients do; plain sweeps let a stack of nine
 * fall.
 */
export function solveManifolds(world: World, tolerance: f32): void {
  let manifolds = 0;
  let points = 0;
  for (
    let manifold = world.firstManifold;
    manifold != world.endManifold;
    manifold = manifold.next
  ) {
    if (manifold.engagedCount > 0) manifolds++;
    points += manifold.engagedCount;
  }
  const affordable = max(0, WORK_FOR_SWEEPS - world.work) / (2 * manifolds);
  const sweeps =
    points == 1 ? 1 : LEAST_SWEEPS + min(affordable, SWEEPS_EACH_MANIFOLD * (manifolds - 1));
  const isLone = manifolds == 1;
  let lastEnergy: f32 = 0;
  for (let sweep = 1; ; sweep++) {
    let energy: f32 = 0;
    world.largestChange = 0;
    for (
      let manifold = world.firstManifold;
      manifold != world.endManifold;
      manifold = manifold.next
    ) {
      if (manifold.engagedCount > 0)
        energy += solveManifold(
          world,
          manifold,
          isLone && sweep > 1,
          isLone && sweep > FIRST_DAMPED_SWEEP,
        );
    }
    world.work += manifolds;
    if (sweep >= sweeps || !(world.largestChange > tolerance * tolerance)) return;
    if (isLone && world.isManifoldExact) return;
    if (!isLone) extrapolate(world, energy < lastEnergy ? energy / lastEnergy : 0);
    lastEnergy = energy;
  }
}
