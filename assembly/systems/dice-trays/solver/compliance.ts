// Between a manifold's six coordinates and the motion of its two bodies.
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
import { Manifold } from '../search/manifold';
import { Body, spinOf } from '../state/body';

const FIRST_GUESS = 2;

/** The normal row of a linear and an angular vector, both on the manifold's axes. */
@inline function normalRowOf(linear: Row, angular: Row): Row {
  return v128.shuffle<f32>(linear, angular, 2, 4, 5, 3);
}

@inline function frictionRowOf(linear: Row, angular: Row): Row {
  return v128.shuffle<f32>(linear, angular, 0, 1, 6, 3);
}

/** A manifold's motion. */
@unmanaged export class Rates {
  normal: Row;
  slip: Row;
}

/** With the impulses so far. */
@inline export function measure(rates: Rates, manifold: Manifold): void {
  const die = manifold.die;
  const base = manifold.base;
  const dieVelocity = die.solvedVelocity + cross(die.solvedSpin, manifold.dieArm);
  const baseVelocity = base.solvedVelocity + cross(base.solvedSpin, manifold.baseArm);
  const spin = times(die.solvedSpin - base.solvedSpin, manifold.radius);
  const linear = manifold.frame.applyTransposed(dieVelocity - baseVelocity);
  const angular = manifold.frame.applyTransposed(spin);
  rates.normal = normalRowOf(linear, angular);
  rates.slip = frictionRowOf(linear, angular);
}

@inline function applyTo(body: Body, arm: Row, impulse: Row, twist: Row): void {
  const kick = times(cross(arm, impulse) + twist, body.inverseInertia);
  body.solvedVelocity += times(impulse, body.inverseMass);
  body.solvedSpin += spinOf(body, kick);
  body.kick += kick;
}

/** The linear part of a normal and a friction impulse, on the world's axes. */
@inline export function impulseOf(manifold: Manifold, normal: Row, friction: Row): Row {
  return manifold.frame.apply(v128.shuffle<f32>(friction, normal, 0, 1, 4, 3));
}

/** The angular part, about the middle of the engaged points. */
@inline export function twistOf(manifold: Manifold, normal: Row, friction: Row): Row {
  const twist = v128.shuffle<f32>(normal, friction, 1, 2, 6, 3);
  return times(manifold.frame.apply(twist), manifold.radius);
}

/** Gives the die an impulse, and the base its opposite. */
@inline export function applyImpulse(manifold: Manifold, normal: Row, friction: Row): void {
  const impulse = impulseOf(manifold, normal, friction);
  const twist = twistOf(manifold, normal, friction);
  applyTo(manifold.die, manifold.dieArm, impulse, twist);
  if (manifold.wall < 0) applyTo(manifold.base, manifold.baseArm, -impulse, -twist);
}

/** Starts a prepared manifold with an impulse and a twist that are on the world's axes. */
@inline export function startWith(manifold: Manifold, impulse: Row, twist: Row): void {
  const linear = manifold.frame.applyTransposed(impulse);
  const angular = manifold.frame.applyTransposed(over(twist, manifold.radius));
  manifold.normalImpulse = normalRowOf(linear, angular);
  manifold.frictionImpulse = frictionRowOf(linear, angular);
  applyImpulse(manifold, manifold.normalImpulse, manifold.frictionImpulse);
}

/** Adds what one body gives. All of it is on the manifold's axes, and lengths are in its radii. */
function addCompliance(manifold: Manifold, body: Body, worldArm: Row): void {
  const frame = manifold.frame;
  const arm = over(frame.applyTransposed(worldArm), manifold.radius);
  // The spin that a twist about each axis brings: the inverse of the inertia tensor.
  const turning = body.inverseInertia * manifold.radius * manifold.radius;
  let aboutX = makeRow(turning, 0, 0);
  let aboutY = makeRow(0, turning, 0);
  let aboutZ = makeRow(0, 0, turning);
  if (!body.isIsotropic) {
    aboutX = times(frame.applyTransposed(spinOf(body, frame.x)), turning);
    aboutY = times(frame.applyTransposed(spinOf(body, frame.y)), turning);
    aboutZ = times(frame.applyTransposed(spinOf(body, frame.z)), turning);
  }
  // The spin and the velocity that an impulse along each axis brings.
  const spinX = times(aboutY, arm.z) - times(aboutZ, arm.y);
  const spinY = times(aboutZ, arm.x) - times(aboutX, arm.z);
  const spinZ = times(aboutX, arm.y) - times(aboutY, arm.x);
  const alongX = makeRow(body.inverseMass, 0, 0) + cross(spinX, arm);
  const alongY = makeRow(0, body.inverseMass, 0) + cross(spinY, arm);
  const alongZ = makeRow(0, 0, body.inverseMass) + cross(spinZ, arm);
  const swingX = cross(aboutX, arm);
  const swingY = cross(aboutY, arm);
  manifold.normalCompliance.add(
    normalRowOf(alongZ, spinZ),
    normalRowOf(swingX, aboutX),
    normalRowOf(swingY, aboutY),
  );
  manifold.coupling.add(
    frictionRowOf(alongZ, spinZ),
    frictionRowOf(swingX, aboutX),
    frictionRowOf(swingY, aboutY),
  );
  manifold.frictionCompliance.add(
    frictionRowOf(alongX, spinX),
    frictionRowOf(alongY, spinY),
    frictionRowOf(cross(aboutZ, arm), aboutZ),
  );
}

/**
 * Readies a manifold whose points have been engaged, with its geometry as it will be after `lead`.
 */
export function prepareManifold(manifold: Manifold, lead: f32): void {
  const die = manifold.die;
  const base = manifold.base;
  let normal = manifold.normal;
  if (lead > 0) normal = renormalised(normal + times(cross(base.spin, normal), lead));
  manifold.frame.x = perpendicularTo(normal);
  manifold.frame.y = cross(normal, manifold.frame.x);
  manifold.frame.z = normal;
  let sum = zeroRow();
  for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
    if (!point.isEngaged) continue;
    const arm = point.position - die.position;
    const swing = times(cross(die.spin, arm), lead);
    point.lever = arm + swing + times(cross(die.spin, swing), <f32>0.5 * lead);
    sum += point.lever;
  }
  let activeCount = 0;
  manifold.dieArm = over(sum, <f32>manifold.engagedCount);
  manifold.baseArm =
    manifold.dieArm + die.position - base.position + times(die.velocity - base.velocity, lead);
  for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
    if (!point.isEngaged) continue;
    const place = manifold.frame.applyTransposed(point.lever - manifold.dieArm);
    point.lever = makeRow(1, place.y / manifold.radius, -place.x / manifold.radius);
    // The first guess is that the first few push.
    point.isActive = activeCount < FIRST_GUESS;
    if (point.isActive) manifold.setActive(activeCount++, point);
  }
  manifold.normalCompliance.clear();
  manifold.coupling.clear();
  manifold.frictionCompliance.clear();
  addCompliance(manifold, die, manifold.dieArm);
  if (manifold.wall < 0) addCompliance(manifold, base, manifold.baseArm);
  manifold.normalImpulse = manifold.frictionImpulse = manifold.slipTarget = zeroRow();
  manifold.normalTrend = manifold.frictionTrend = manifold.loads = zeroRow();
  manifold.activeCount = activeCount;
}
