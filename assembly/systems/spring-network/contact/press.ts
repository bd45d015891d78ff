// How a substep meets the shared law of contact. A contact is measured where the substep began,
// when it was still on the right side of any obstacle however thin, and its gap may close but no
// more. Pushing along that first normal is SHAKE, so a frictionless slide along a curve keeps its
// energy. What is found deep inside is put out by a move, which gives it no speed.
import { Contact, openContact } from '../../../collision/contacts/contact';
import { relativeVelocity, solveContact, weighContact } from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import { MOST_CONTACTS } from '../../../collision/obstacles/contacts';
import { shiftObstacle } from '../../../collision/obstacles/reactions';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { dropWhereLess } from '../../../core/lanes/fours';
import { greater, minimum } from '../../../core/lanes/lanes';
import { Quad, quadOf, whereLess } from '../../../core/lanes/quads';
import { across, inner, Row, square, times, withoutW } from '../../../core/lanes/rows';
import { Particle } from '../particles';
import { ContactMode, NetworkPart } from '../records';
import { noteReaction } from './reactions';
import { ContactScratch, scratchFor } from './scratch';
import { ParticleSide } from './sides';

@unmanaged export class Touch extends Contact {
  /** Where the substep began. It is negative if it had sunk in. */
  gap: f32;
  /** That of a `SurfacePoint`. */
  curvature: f32;
  /** It may have been pushed this deep by a neighbouring contact, which was solved after it. */
  slop: f32;
  /** For the law, if it is solved more than once. */
  leastSpeed: f32;
}

export const TOUCH_BYTES: usize = 112;

@inline export function touchAt(place: i32): Touch {
  assert(offsetof<Touch>() <= TOUCH_BYTES && place < MOST_CONTACTS, 'the scratch has room for it');
  return changetype<Touch>(scratchFor<usize>(ContactScratch.contacts) + <usize>place * TOUCH_BYTES);
}

/** A particle's `shift` when the substep began. */
@inline export function firstShiftOf(part: NetworkPart, particle: Particle): Row {
  return withoutW(particle.shift - times(particle.velocity, part.lead));
}

@inline export function firstPlaceOf(part: NetworkPart, particle: Particle): Row {
  return particle.start + firstShiftOf(part, particle);
}

/** `found` was measured from `point`, which keeps `radius` from it. */
@inline export function openTouch(
  part: NetworkPart,
  touch: Touch,
  found: SurfacePoint,
  point: Row,
  radius: f32,
  friction: f32,
): void {
  openContact(touch, found, friction);
  touch.point = point;
  touch.time = part.contactTime;
  touch.gap = found.distance - radius;
  touch.curvature = found.curvature;
  touch.slop = 0;
}

/** How far a hollow surface comes out to meet what slides along it for `seconds`. */
@inline function bendOf(touch: Touch, velocity: Row, seconds: f32): f32 {
  if (touch.curvature >= 0) return 0;
  return -touch.curvature * square(across(velocity, touch.normal)) * seconds * seconds * 0.5;
}

/** The `leastSpeed` of the law, for four contacts. `bend` and `slop` are as for one. */
@inline export function leastSpeedsOf(
  part: NetworkPart,
  gap: Quad,
  approach: Quad,
  bend: Quad,
  slop: Quad,
): Quad {
  const h = quadOf(part.h);
  if (part.contactMode == ContactMode.stopping) return dropWhereLess(gap, approach * h, -gap / h);
  const sunk = bend - gap;
  const clearing = sunk / h;
  // A curve has let it sink by about a substep's approach. It leaves again, no faster than it came,
  // so it gains no energy. Anything deeper was put there.
  const leaving = dropWhereLess(approach + approach, clearing, minimum<Quad>(clearing, approach));
  // To take a neighbour's push back by a move alone would feed the rods in every substep.
  return whereLess(slop, sunk, leaving, clearing);
}

/** The same for one, at a relative velocity. */
@inline export function leastSpeedOf(part: NetworkPart, touch: Touch, velocity: Row): f32 {
  const approach = quadOf(-inner(velocity, touch.normal));
  const bend = quadOf(bendOf(touch, velocity, part.h));
  return leastSpeedsOf(part, quadOf(touch.gap), approach, bend, quadOf(touch.slop)).x;
}

/** How deep it would end the substep, at a relative velocity. */
@inline export function depthAtEnd(part: NetworkPart, touch: Touch, velocity: Row): f32 {
  return bendOf(touch, velocity, part.lead) - touch.gap - inner(velocity, touch.normal) * part.lead;
}

/** The obstacle's share of a move that puts a contact out. */
@inline export function shiftBack(touch: Touch, massTimesDepth: f32): void {
  if (touch.yields)
    shiftObstacle(touch.obstacle, touch.point, times(touch.normal, -massTimesDepth), touch.time);
}

/** Solves a particle's only contact. */
@inline export function press(part: NetworkPart, touch: Touch, side: ParticleSide): void {
  weighContact<ParticleSide, ObstacleSide>(touch, side, OBSTACLE);
  if (part.contactMode != ContactMode.placing) {
    const least = leastSpeedOf(
      part,
      touch,
      relativeVelocity<ParticleSide, ObstacleSide>(touch, side, OBSTACLE),
    );
    solveContact<ParticleSide, ObstacleSide>(touch, side, OBSTACLE, least, Infinity);
    noteReaction(touch);
  }
  if (part.contactMode == ContactMode.stopping) return;
  const depth = depthAtEnd(
    part,
    touch,
    relativeVelocity<ParticleSide, ObstacleSide>(touch, side, OBSTACLE),
  );
  const push = greater(0, depth) * touch.normalMass;
  side.move(times(touch.impulse, part.lead) + times(touch.normal, push));
  shiftBack(touch, push);
}
