// The two things that contacts do: strike, and support.
import {
  Constraint,
  constraintAfter,
  firstConstraint,
  gatherConstraints,
  isConstraint,
  lastOf,
  makeConstraint,
  push,
  rateOf,
  solveConstraints,
} from './constraints';
import { recordImpact } from './impacts';
import { component, cornerComponent, findPose, poseOf, Vector } from './pose';
import { TRIAL_POSE_AT, World } from './world';

const MOST_AIMS = 6;
/** As a fraction of the slop. */
const AIM_TOLERANCE = 1e-3;

/**
 * An impact on a set of contacts at once: the rate of each gap that takes an impulse is multiplied
 * by −restitution. Lasting contacts are stopped instead, and are not listed.
 */
export function strike(world: World, contacts: i32, isLasting: bool): void {
  const restitution = isLasting ? 0 : world.die.material;
  if (world.friction == 0 && popcnt(contacts) <= 1) strikeOne(world, lastOf(contacts), restitution);
  else strikeTogether(world, contacts, restitution);
  if (isLasting) return;
  for (
    let constraint = firstConstraint(world);
    isConstraint(world, constraint);
    constraint = constraintAfter(constraint)
  ) {
    if (!constraint.isFriction && constraint.impulse > 0 && constraint.before < -world.stillSpeed)
      recordImpact(world, constraint);
  }
}

/** λ = −(1 + e)·∇φ·q̇ / (∇φᵀ M⁻¹ ∇φ) */
@inline function strikeOne(world: World, contact: i32, restitution: f64): void {
  const constraint = firstConstraint(world);
  makeConstraint(world, constraint, contact & 3, contact >> 2, false);
  if (constraint.before < 0)
    push(world, constraint, (-(1 + restitution) * constraint.before) / constraint.self);
}

@inline function strikeTogether(world: World, contacts: i32, restitution: f64): void {
  gatherConstraints(world, contacts);
  let scale = 1.0;
  // Friction first tries to stop the slip. With Newton's law that can add energy (Kane's example);
  // then it aims to reverse the slip as the gap's rate is reversed, which never does.
  for (let reversesSlip = world.friction == 0; ; reversesSlip = true) {
    for (
      let constraint = firstConstraint(world);
      isConstraint(world, constraint);
      constraint = constraintAfter(constraint)
    ) {
      constraint.target =
        constraint.isFriction && !reversesSlip ? 0 : -restitution * constraint.before;
    }
    solveConstraints(world);
    // Scaled by s, the impulses change the energy by s·work + s²·recoil / 2.
    let work = 0.0;
    let recoil = 0.0;
    for (
      let constraint = firstConstraint(world);
      isConstraint(world, constraint);
      constraint = constraintAfter(constraint)
    ) {
      work += constraint.impulse * constraint.before;
      recoil += constraint.impulse * (rateOf(world, constraint) - constraint.before);
    }
    if (reversesSlip) {
      // 1 after an exact solve. It keeps the energy right when a wedge stops the sweeps short.
      if (recoil > 0) scale = max(0.0, (-(1 + restitution) * work) / recoil);
      if (world.friction > 0) scale = min(scale, 1);
      break;
    }
    if (2 * work + recoil <= 0) break;
  }
  for (
    let constraint = firstConstraint(world);
    isConstraint(world, constraint);
    constraint = constraintAfter(constraint)
  )
    push(world, constraint, (scale - 1) * constraint.impulse);
}

/**
 * How far a constraint's corner is from the box's centre, towards the wall that the constraint
 * faces.
 */
@inline function reachOf(pose: usize, constraint: Constraint): f64 {
  return (
    component(pose, Vector.centre, constraint.facing) +
    cornerComponent(pose, constraint.corner, constraint.facing)
  );
}

/**
 * The first half of a RATTLE step: gives the held contacts the impulses after which free flight for
 * `time` ends with them on their walls, and not slipped if friction can help it. Returns those that
 * pushed, for a lasting `strike` afterwards.
 */
@inline export function support(world: World, time: f64): i32 {
  const trial = changetype<usize>(world) + TRIAL_POSE_AT;
  gatherConstraints(world, world.held);
  for (let aim = 0; aim < MOST_AIMS; aim++) {
    findPose(world, trial, time);
    let change = 0.0;
    for (
      let constraint = firstConstraint(world);
      isConstraint(world, constraint);
      constraint = constraintAfter(constraint)
    ) {
      const start = reachOf(poseOf(world), constraint);
      const goal = constraint.isFriction ? start : max(start, world.depthOf(constraint.facing));
      const target = rateOf(world, constraint) + (reachOf(trial, constraint) - goal) / time;
      change = max(change, abs(target - constraint.target));
      constraint.target = target;
    }
    if (!(change * time > AIM_TOLERANCE * world.slop)) break;
    solveConstraints(world);
  }
  let pushed = 0;
  for (
    let constraint = firstConstraint(world);
    isConstraint(world, constraint);
    constraint = constraintAfter(constraint)
  ) {
    if (!constraint.isFriction && constraint.impulse > 0)
      pushed |= 1 << (4 * constraint.facing + constraint.corner);
  }
  return pushed;
}
