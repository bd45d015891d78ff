// The two things that contacts do: strike, and support.
import { recordImpact } from './impacts';
import { component, cornerComponent, findPose, poseOf, Vector } from './pose';
import {
  firstRow,
  gatherRows,
  isRow,
  makeRow,
  push,
  rateOf,
  Row,
  rowAfter,
  solveRows,
} from './rows';
import { Part, World } from './world';

const MOST_AIMS = 6;
/** As a fraction of the slop. */
const AIM_TOLERANCE = 1e-3;

/**
 * An impact on a set of contacts at once: the rate of each gap that takes an impulse is multiplied
 * by −restitution. Lasting contacts are stopped instead, and are not listed.
 */
export function strike(world: World, contacts: i32, isLasting: bool): void {
  const restitution = isLasting ? 0 : world.die.material;
  if (world.friction == 0 && !(contacts & (contacts - 1)))
    strikeOne(world, 31 - clz(contacts), restitution);
  else strikeTogether(world, contacts, restitution);
  if (isLasting) return;
  for (let row = firstRow(world); isRow(world, row); row = rowAfter(row)) {
    if (!row.isFriction && row.impulse > 0 && row.before < -world.stillSpeed)
      recordImpact(world, row);
  }
}

/** λ = −(1 + e)·∇φ·q̇ / (∇φᵀ M⁻¹ ∇φ) */
@inline function strikeOne(world: World, contact: i32, restitution: f64): void {
  const row = firstRow(world);
  makeRow(world, row, contact & 3, contact >> 2, false);
  if (row.before < 0) push(world, row, (-(1 + restitution) * row.before) / row.self);
}

@inline function strikeTogether(world: World, contacts: i32, restitution: f64): void {
  gatherRows(world, contacts);
  let scale = 1.0;
  // Friction first tries to stop the slip. With Newton's law that can add energy (Kane's example);
  // then it aims to reverse the slip as the gap's rate is reversed, which never does.
  for (let reversesSlip = world.friction == 0; ; reversesSlip = true) {
    for (let row = firstRow(world); isRow(world, row); row = rowAfter(row)) {
      row.target = row.isFriction && !reversesSlip ? 0 : -restitution * row.before;
    }
    solveRows(world);
    // Scaled by s, the impulses change the energy by s·work + s²·recoil / 2.
    let work = 0.0;
    let recoil = 0.0;
    for (let row = firstRow(world); isRow(world, row); row = rowAfter(row)) {
      work += row.impulse * row.before;
      recoil += row.impulse * (rateOf(world, row) - row.before);
    }
    if (reversesSlip) {
      // 1 after an exact solve. It keeps the energy right when a wedge stops the sweeps short.
      if (recoil > 0) scale = max(0.0, (-(1 + restitution) * work) / recoil);
      if (world.friction > 0) scale = min(scale, 1);
      break;
    }
    if (2 * work + recoil <= 0) break;
  }
  for (let row = firstRow(world); isRow(world, row); row = rowAfter(row))
    push(world, row, (scale - 1) * row.impulse);
}

/** How far a row's corner is from the box's centre, towards the wall that the row faces. */
@inline function reachOf(pose: usize, row: Row): f64 {
  return component(pose, Vector.centre, row.facing) + cornerComponent(pose, row.corner, row.facing);
}

/**
 * The first half of a RATTLE step: gives the held contacts the impulses after which free flight for
 * `time` ends with them on their walls, and not slipped if friction can help it. Returns those that
 * pushed, for a lasting `strike` afterwards.
 */
@inline export function support(world: World, time: f64): i32 {
  const trial = changetype<usize>(world) + Part.trialPose;
  gatherRows(world, world.held);
  for (let aim = 0; aim < MOST_AIMS; aim++) {
    findPose(world, trial, time);
    let change = 0.0;
    for (let row = firstRow(world); isRow(world, row); row = rowAfter(row)) {
      const start = reachOf(poseOf(world), row);
      const goal = row.isFriction ? start : max(start, world.depthOf(row.facing));
      const target = rateOf(world, row) + (reachOf(trial, row) - goal) / time;
      change = max(change, abs(target - row.target));
      row.target = target;
    }
    if (!(change * time > AIM_TOLERANCE * world.slop)) break;
    solveRows(world);
  }
  let pushed = 0;
  for (let row = firstRow(world); isRow(world, row); row = rowAfter(row)) {
    if (!row.isFriction && row.impulse > 0) pushed |= 1 << (4 * row.facing + row.corner);
  }
  return pushed;
}
