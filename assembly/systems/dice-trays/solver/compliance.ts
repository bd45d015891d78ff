// Between a patch's six coordinates and the motion of its two bodies.
import {
  cross,
  makeRow,
  over,
  perpendicularTo,
  Row,
  times,
  zeroRow,
} from '../../../core/lanes/rows';
import { renormalised } from '../../../geometry/rotations/quaternions';
import { Patch } from '../search/manifold';
import { Body, spinOf } from '../state/body';

/** From a relative velocity and a relative spin, both on the patch's axes. */
@inline function pressingOf(linear: Row, angular: Row): Row {
  return v128.shuffle<f32>(linear, angular, 2, 4, 5, 3);
}

@inline function slidingOf(linear: Row, angular: Row): Row {
  return v128.shuffle<f32>(linear, angular, 0, 1, 6, 3);
}

/** A patch's motion. */
@unmanaged export class Rates {
  pressing: Row;
  sliding: Row;
}

@inline function setRates(rates: Rates, patch: Patch, velocity: Row, spin: Row): void {
  const linear = patch.frame.applyTransposed(velocity);
  const angular = patch.frame.applyTransposed(times(spin, patch.die.radius));
  rates.pressing = pressingOf(linear, angular);
  rates.sliding = slidingOf(linear, angular);
}

/** With the impulses so far. */
@inline export function measure(rates: Rates, patch: Patch): void {
  const die = patch.die;
  const base = patch.base;
  const dieVelocity = die.solvedVelocity + cross(die.solvedSpin, patch.dieArm);
  const baseVelocity = base.solvedVelocity + cross(base.solvedSpin, patch.baseArm);
  setRates(rates, patch, dieVelocity - baseVelocity, die.solvedSpin - base.solvedSpin);
}

@inline function kickOf(body: Body, arm: Row, impulse: Row, twist: Row): Row {
  return times(cross(arm, impulse) + twist, body.inverseInertia);
}

@inline function applyTo(body: Body, arm: Row, impulse: Row, twist: Row): void {
  const kick = kickOf(body, arm, impulse, twist);
  body.solvedVelocity += times(impulse, body.inverseMass);
  body.solvedSpin += spinOf(body, kick);
  body.kick += kick;
}

/** The linear part of a push and a grip, on the world's axes. */
@inline export function impulseOf(patch: Patch, push: Row, grip: Row): Row {
  return patch.frame.apply(v128.shuffle<f32>(grip, push, 0, 1, 4, 3));
}

/** The angular part, about the middle of the engaged points. */
@inline export function twistOf(patch: Patch, push: Row, grip: Row): Row {
  return times(patch.frame.apply(v128.shuffle<f32>(push, grip, 1, 2, 6, 3)), patch.die.radius);
}

@inline export function pushOf(patch: Patch, impulse: Row, twist: Row): Row {
  return pressingOf(
    patch.frame.applyTransposed(impulse),
    patch.frame.applyTransposed(over(twist, patch.die.radius)),
  );
}

@inline export function gripOf(patch: Patch, impulse: Row, twist: Row): Row {
  return slidingOf(
    patch.frame.applyTransposed(impulse),
    patch.frame.applyTransposed(over(twist, patch.die.radius)),
  );
}

/** Gives the die an impulse, and the base its opposite. */
@inline export function applyImpulse(patch: Patch, push: Row, grip: Row): void {
  const impulse = impulseOf(patch, push, grip);
  const twist = twistOf(patch, push, grip);
  applyTo(patch.die, patch.dieArm, impulse, twist);
  if (patch.wall < 0) applyTo(patch.base, patch.baseArm, -impulse, -twist);
}

/** The patch's motion after an impulse and an angular impulse, on bodies at rest. */
@inline function respond(rates: Rates, patch: Patch, impulse: Row, twist: Row): void {
  const die = patch.die;
  let spin = spinOf(die, kickOf(die, patch.dieArm, impulse, twist));
  let velocity = times(impulse, die.inverseMass) + cross(spin, patch.dieArm);
  if (patch.wall < 0) {
    const base = patch.base;
    const baseSpin = spinOf(base, kickOf(base, patch.baseArm, impulse, twist));
    velocity += times(impulse, base.inverseMass) + cross(baseSpin, patch.baseArm);
    spin += baseSpin;
  }
  setRates(rates, patch, velocity, spin);
}

function findCompliance(rates: Rates, patch: Patch): void {
  for (let axis = 0; axis < 2; axis++) {
    const tangent = patch.frame.column(axis);
    respond(rates, patch, tangent, zeroRow());
    patch.slidingByGrip.setColumn(axis, rates.sliding);
    respond(rates, patch, zeroRow(), times(tangent, patch.die.radius));
    patch.pressingByPush.setColumn(axis + 1, rates.pressing);
    patch.slidingByPush.setColumn(axis + 1, rates.sliding);
  }
  respond(rates, patch, patch.frame.z, zeroRow());
  patch.pressingByPush.x = rates.pressing;
  patch.slidingByPush.x = rates.sliding;
  respond(rates, patch, zeroRow(), times(patch.frame.z, patch.die.radius));
  patch.slidingByGrip.z = rates.sliding;
}

/**
 * Readies a patch whose points have been engaged, with its geometry as it will be after `lead`.
 * `rates` is only room to work in.
 */
export function preparePatch(rates: Rates, patch: Patch, lead: f32): void {
  const die = patch.die;
  const base = patch.base;
  let normal = patch.normal;
  if (lead > 0) normal = renormalised(normal + times(cross(base.spin, normal), lead));
  patch.frame.x = perpendicularTo(normal);
  patch.frame.y = cross(normal, patch.frame.x);
  patch.frame.z = normal;
  let sum = zeroRow();
  for (let point = patch.firstPoint; point != patch.endPoint; point = point.next) {
    if (!point.isEngaged) continue;
    const arm = point.position - die.position;
    const swing = times(cross(die.spin, arm), lead);
    point.lever = arm + swing + times(cross(die.spin, swing), <f32>0.5 * lead);
    sum += point.lever;
  }
  patch.dieArm = over(sum, <f32>patch.engagedCount);
  patch.baseArm =
    patch.dieArm + die.position - base.position + times(die.velocity - base.velocity, lead);
  for (let point = patch.firstPoint; point != patch.endPoint; point = point.next) {
    if (!point.isEngaged) continue;
    const place = over(patch.frame.applyTransposed(point.lever - patch.dieArm), die.radius);
    point.lever = makeRow(1, place.y, -place.x);
  }
  findCompliance(rates, patch);
  patch.push = patch.grip = patch.slidingTarget = zeroRow();
  patch.pushTrend = patch.gripTrend = zeroRow();
  patch.bearerCount = 0;
}
