// One particle against every surface that is near it. They are solved together, since one at a time
// they would let it sink into a narrow wedge.
import { findPushes, halfSpaceAt, sumOfPushes } from '../../../collision/contacts/half-spaces';
import {
  exchangeImpulse,
  relativeVelocity,
  solveContact,
  weighContact,
} from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import { contactAt, findContacts } from '../../../collision/obstacles/contacts';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { isMesh, obstacleAt } from '../../../collision/obstacles/table';
import { clamp, greater } from '../../../core/lanes/lanes';
import { inner, Row, square, times } from '../../../core/lanes/rows';
import { Particle } from '../particles';
import { ContactMode, NetworkPart } from '../records';
import {
  depthAtEnd,
  firstPlaceOf,
  firstShiftOf,
  leastSpeedOf,
  openTouch,
  press,
  shiftBack,
  Touch,
  touchAt,
} from './press';
import { noteReaction } from './reactions';
import { ContactScratch, listAround, scratchFor } from './scratch';
import { ParticleSide } from './sides';

/** With less, the two pushes on a particle that is squeezed would cancel to rounding. */
const LEAST_GIVE: f32 = 1e-4;
/**
 * Normals with a lesser cosine may pinch a particle, which gives up at most this share of its
 * radius.
 */
const PINCHING: f32 = -0.8;
const MOST_THINNING: f32 = 0.9;
/** It is left this share as play, since with none the least error would still shoot it out. */
const PLAY: f32 = 0.1;
/**
 * In roundings: how far a point keeps from a mesh, which may have no thickness to tell its side by.
 */
export const MESH_SKIN: f32 = 4;

@inline function velocityOf(touch: Touch, particle: ParticleSide): Row {
  return relativeVelocity<ParticleSide, ObstacleSide>(touch, particle, OBSTACLE);
}

/** Opens a particle's contact with a surface that was measured from its rounded `point`. */
@inline function openParticleTouch(
  part: NetworkPart,
  touch: Touch,
  particle: Particle,
  found: SurfacePoint,
  point: Row,
  radius: f32,
): void {
  openTouch(part, touch, found, point, radius, particle.friction);
  // Without this, one that rests far from the origin would hop by roundings, and creep downhill.
  touch.gap += inner(firstShiftOf(part, particle) - (point - particle.start), found.normal);
}

/**
 * Two surfaces that move by themselves, such as a character's limbs, may pinch a particle. It would
 * be shot out, or gripped without limit, so it is made as thin as there is room for.
 */
function thinBetween(part: NetworkPart, a: Touch, b: Touch, radius: f32): void {
  const passing = a.surfaceVelocity - b.surfaceVelocity;
  if (inner(a.normal, b.normal) > PINCHING || a.yields || b.yields || square(passing) == 0) return;
  const closing = (inner(passing, a.normal - b.normal) / 2) * part.h;
  const thinning = clamp<f32>(
    (closing - a.gap - b.gap) / 2 + PLAY * radius,
    0,
    MOST_THINNING * radius,
  );
  a.gap += thinning;
  b.gap += thinning;
}

/** Opens the contacts that a particle may make within `travel`, and counts them. */
function findTouches(part: NetworkPart, particle: Particle, travel: f32): i32 {
  const point = firstPlaceOf(part, particle);
  const reach = particle.radius + travel;
  const list = scratchFor<usize>(ContactScratch.obstaclesOfOne);
  const listed = listAround(point, point, reach, list);
  const count = findContacts(list, listed, point, reach, reach, part.contactTime);
  for (let place = 0; place < count; place++) {
    const found = contactAt(place);
    const skin: f32 = isMesh(obstacleAt(found.obstacle)) ? MESH_SKIN * found.rounding : 0;
    openParticleTouch(part, touchAt(place), particle, found, point, greater(particle.radius, skin));
    for (let other = 0; other < place; other++)
      thinBetween(part, touchAt(other), touchAt(place), particle.radius);
  }
  return count;
}

/** Gives each contact the least load that keeps all of them from closing too fast. */
function stopTogether(part: NetworkPart, particle: ParticleSide, count: i32): void {
  for (let place = 0; place < count; place++) {
    const wall = halfSpaceAt(place);
    wall.least =
      touchAt(place).leastSpeed - inner(velocityOf(touchAt(place), particle), wall.normal);
  }
  findPushes(count);
  for (let place = 0; place < count; place++) {
    const wall = halfSpaceAt(place);
    const impulse = times(wall.normal, wall.push / particle.inverseMass);
    exchangeImpulse<ParticleSide, ObstacleSide>(touchAt(place), particle, OBSTACLE, impulse);
  }
}

function solveTogether(part: NetworkPart, particle: ParticleSide, count: i32): void {
  for (let place = 0; place < count; place++) {
    const touch = touchAt(place);
    touch.leastSpeed = leastSpeedOf(part, touch, velocityOf(touch, particle));
  }
  stopTogether(part, particle, count);
  let hasRubbed = false;
  for (let place = 0; place < count; place++) {
    const touch = touchAt(place);
    if (touch.friction == 0 || touch.load <= 0) continue;
    weighContact<ParticleSide, ObstacleSide>(touch, particle, OBSTACLE);
    solveContact<ParticleSide, ObstacleSide>(touch, particle, OBSTACLE, touch.leastSpeed, Infinity);
    hasRubbed = true;
  }
  // Friction on one wall may have led into another.
  if (hasRubbed) stopTogether(part, particle, count);
  for (let place = 0; place < count; place++) {
    particle.move(times(touchAt(place).impulse, part.lead));
    noteReaction(touchAt(place));
  }
}

function pressTogether(part: NetworkPart, particle: ParticleSide, count: i32): void {
  for (let place = 0; place < count; place++) {
    const touch = touchAt(place);
    const give = OBSTACLE.inverseMassAlong(touch, touch.normal) / particle.inverseMass;
    halfSpaceAt(place).normal = touch.normal;
    halfSpaceAt(place).give = give > 0 ? greater(give, LEAST_GIVE) : 0;
  }
  if (part.contactMode != ContactMode.placing) solveTogether(part, particle, count);
  if (part.contactMode == ContactMode.stopping) return;
  for (let place = 0; place < count; place++) {
    const touch = touchAt(place);
    halfSpaceAt(place).least = depthAtEnd(part, touch, velocityOf(touch, particle));
  }
  findPushes(count);
  particle.shift += sumOfPushes(count);
  for (let place = 0; place < count; place++)
    shiftBack(touchAt(place), halfSpaceAt(place).push / particle.inverseMass);
}

/**
 * Holds a free particle out of the obstacles, and returns whether it touched any. `travel` bounds
 * how far it and they close in the substep.
 */
export function holdOut(part: NetworkPart, particle: ParticleSide, travel: f32): bool {
  let count = findTouches(part, particle, travel);
  let deepest: f32 = 0;
  let closes = false;
  for (let place = 0; place < count; place++) {
    const touch = touchAt(place);
    const velocity = velocityOf(touch, particle);
    deepest = greater(deepest, -touch.gap);
    if (touch.gap < 0 || inner(velocity, touch.normal) < leastSpeedOf(part, touch, velocity))
      closes = true;
  }
  if (!closes) return false;
  // The way out of one solid may lead into the next.
  if (deepest > travel) count = findTouches(part, particle, travel + 2 * deepest);
  if (count == 1) press(part, touchAt(0), particle);
  else pressTogether(part, particle, count);
  return true;
}
