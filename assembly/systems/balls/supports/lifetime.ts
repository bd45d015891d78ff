// The supports at the start of a slice and at its end.
import { addAngularReaction, addReaction } from '../../../collision/obstacles/reactions';
import { maximum } from '../../../core/lanes/lanes';
import { across, inner, norm, square, times, withoutW, zeroRow } from '../../../core/lanes/rows';
import { inverseMassOf } from '../../../kernels/verlet/law';
import { LANDING_SHARE } from '../events/handover';
import { hasContact } from '../solver/choose';
import { Ball, ballAt, freeAccelerationOf, Mode, toleranceOf } from '../state/ball';
import { bodyAt, bodyOf, ledgerOf } from '../state/body';
import { isWithinBounds } from '../state/bounds';
import {
  findHeld,
  heldForce,
  heldFriction,
  heldTorque,
  hold,
  holdFriction,
  holdNormal,
  holdTorque,
  holdsSurface,
  partnerOf,
} from '../state/held';
import { enlist, List, listEndOf, listOf, regionAt } from '../state/regions';
import { resistsRolling, WORLD } from '../state/world';
import { isSunk, wayOut } from './clear';
import { firstLook } from './look';
import { turnByTorque } from './solve';
import { clearSupports, forSupports, freeSupport, isNull, lookoutAt, Support } from './support';

/** Whether a ball that is not jammed has a surface to rest on, or to be put out of. */
function restsOnSurface(index: i32): bool {
  const ball = ballAt(index);
  const tolerance = toleranceOf(ball);
  for (let support = lookoutAt(index).first; !isNull(support); support = support.next) {
    const gap = support.gapAt(zeroRow(), 0);
    const speed = abs(inner(ball.velocity - support.surfaceVelocity, support.normal));
    const pressing = -inner(freeAccelerationOf(ball), support.normal);
    if (gap < -tolerance) return true;
    if (gap < tolerance && speed < LANDING_SHARE * pressing * WORLD.span) return true;
  }
  return false;
}

/** The pairs have not been measured yet, so they do not take this move for a load. */
function putOutOfSurfaces(index: i32): void {
  const lookout = lookoutAt(index);
  if (!isSunk(lookout, zeroRow(), 0)) return;
  const move = wayOut(index, zeroRow(), 0);
  ballAt(index).position += move;
  lookout.anchor -= move;
  for (let support = lookout.first; !isNull(support); support = support.next)
    support.level += inner(support.normal, move);
}

/** Most balls that fly near a wall are clear of it. */
@inline function mayTouchSurface(ball: Ball): bool {
  const reach = ball.radius + toleranceOf(ball) * 2;
  return WORLD.obstacleCount > 0 || !isWithinBounds(ball.position, reach);
}

function openInRegion(region: i32): void {
  const record = regionAt(region);
  clearSupports(region);
  record.surfaceRate = 0;
  for (let at = listOf(region, List.watched); at < listEndOf(region, List.watched); at += 4) {
    const index = load<i32>(at);
    const ball = ballAt(index);
    if (!ball.isNearSurface || ball.mode == Mode.driven) continue;
    const lookout = lookoutAt(index);
    const isStepped = ball.isStepped || (WORLD.hasContacts && hasContact(index));
    const isLikely = isStepped || holdsSurface(ball);
    if (!isLikely && !mayTouchSurface(ball)) continue;
    // A support is weighed as it is opened.
    bodyAt(index).inverseMass = inverseMassOf<f32>(ball.mass);
    firstLook(region, index, zeroRow(), !isLikely);
    const speed = norm(lookout.frame) + lookout.spread;
    record.surfaceRate = maximum(record.surfaceRate, speed / ball.radius);
    if (isStepped || (isLikely && !isNull(lookout.first)) || restsOnSurface(index)) {
      putOutOfSurfaces(index);
      if (!ball.isStepped) ball.mode = <u8>Mode.resting;
      enlist(region, List.supported, index);
      WORLD.hasSupported = true;
      continue;
    }
    while (!isNull(lookout.first)) {
      const support = lookout.first;
      lookout.first = support.next;
      freeSupport(record, support);
    }
  }
}

/**
 * Finds the supports of the balls that are near a surface, and has the solver move those that rest.
 */
export function openSupports(): void {
  WORLD.hasSupported = false;
  forSupports(openInRegion);
}

/** Starts each support off with the forces that it held. */
export function warmSupports(region: i32): void {
  const seconds = WORLD.substep;
  for (let at = listOf(region, List.supported); at < listEndOf(region, List.supported); at += 4) {
    const ball = ballAt(load<i32>(at));
    for (let support = lookoutAt(load<i32>(at)).first; !isNull(support); support = support.next) {
      const slot = findHeld(ball, partnerOf(support.obstacle, support.feature));
      if (slot < 0) continue;
      let force = times(support.normal, heldForce(slot));
      if (WORLD.hasFriction) force -= heldFriction(slot);
      support.impulse = times(force, seconds);
      bodyOf(ball).push(support, support.impulse);
      if (!resistsRolling()) continue;
      support.torque = times(heldTorque(slot), -seconds);
      turnByTorque(ball, support.torque);
    }
  }
}

/** Gives the obstacle its reaction. */
export function reportSupport(ball: Ball, support: Support): void {
  if (support.obstacle < 0 || square(support.total) == 0) return;
  addReaction(support.obstacle, withoutW(ledgerOf(ball).origin), -support.total);
  addAngularReaction(support.obstacle, -support.moment);
}

export function reportSupports(region: i32): void {
  for (let at = listOf(region, List.supported); at < listEndOf(region, List.supported); at += 4) {
    for (let support = lookoutAt(load<i32>(at)).first; !isNull(support); support = support.next)
      reportSupport(ballAt(load<i32>(at)), support);
  }
}

/** Holds the supports that touch. */
export function holdSupports(region: i32): void {
  const rate = WORLD.substepRate;
  for (let at = listOf(region, List.supported); at < listEndOf(region, List.supported); at += 4) {
    const ball = ballAt(load<i32>(at));
    for (let support = lookoutAt(load<i32>(at)).first; !isNull(support); support = support.next) {
      const load = maximum<f32>(0, support.load);
      const gap = support.gapAt(bodyOf(ball).moved, WORLD.substepEnd);
      if (load == 0 && gap > toleranceOf(ball)) continue;
      const slot = hold(ball, partnerOf(support.obstacle, support.feature), load * rate);
      if (slot < 0) continue;
      if (WORLD.heldNormal != 0) holdNormal(slot, support.normal);
      holdFriction(slot, times(across(support.impulse, support.normal), -rate));
      if (resistsRolling()) holdTorque(slot, times(support.torque, -rate));
    }
  }
}
