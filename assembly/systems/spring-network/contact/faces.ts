// The contacts of edges and faces that edges/ has found in a substep. Neighbours share corners,
// so they are solved together, and each may take back its impulse. One that went on pushing while
// another lifted it off would do work, and a rope would creep up over a rail.
import { relativeVelocity, solveContact, weighContact } from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import { anyObstacleYields } from '../../../collision/obstacles/table';
import { greater } from '../../../core/lanes/lanes';
import { inner, over, Row, square, times } from '../../../core/lanes/rows';
import { pointOfTriangle } from '../../../geometry/primitives/closest';
import { ContactMode, NetworkPart } from '../records';
import { holdOut } from './corners';
import { depthAtEnd, firstShiftOf, leastSpeedOf, shiftBack, Touch, TOUCH_BYTES } from './press';
import { noteReaction } from './reactions';
import { ContactScratch, scratchFor } from './scratch';
import { FaceSide } from './sides';

@unmanaged export class FaceTouch extends Touch {
  /** A `FaceSide` follows. */
  @inline get face(): FaceSide {
    return changetype<FaceSide>(changetype<usize>(this) + TOUCH_BYTES);
  }
}

const FACE_TOUCH_BYTES: usize = TOUCH_BYTES + 32;
export const MOST_FACE_TOUCHES = 64;
/**
 * They are solved until they agree to this share of the substep's travel. What is left over makes a
 * cloth creep over a rail, uphill too.
 */
const AGREEMENT: f32 = 2e-4;
const LEAST_SWEEPS = 4;
const MOST_SWEEPS = 24;

@inline export function faceTouchAt(place: i32): FaceTouch {
  assert(place < MOST_FACE_TOUCHES, 'the scratch has room for the contact');
  return changetype<FaceTouch>(
    scratchFor<usize>(ContactScratch.faceTouches) + <usize>place * FACE_TOUCH_BYTES,
  );
}

@inline function velocityOf(touch: FaceTouch): Row {
  return relativeVelocity<FaceSide, ObstacleSide>(touch, touch.face, OBSTACLE);
}

/** How far moves that left no velocity have taken it along its normal, since the step began. */
@inline function liftOf(part: NetworkPart, touch: FaceTouch): f32 {
  const face = touch.face;
  const shift = pointOfTriangle(
    face.weights,
    firstShiftOf(part, face.a),
    firstShiftOf(part, face.b),
    firstShiftOf(part, face.c),
  );
  return inner(shift, touch.normal);
}

/** Solves each once, and returns the square of the greatest change of a velocity. */
function sweep(count: i32, isBack: bool): f32 {
  let most: f32 = 0;
  for (let turn = 0; turn < count; turn++) {
    const touch = faceTouchAt(isBack ? count - 1 - turn : turn);
    const before = touch.impulse;
    solveContact<FaceSide, ObstacleSide>(touch, touch.face, OBSTACLE, touch.leastSpeed, Infinity);
    most = greater(most, square(over(touch.impulse - before, touch.normalMass)));
  }
  return most;
}

function solveVelocities(part: NetworkPart, count: i32, travel: f32): void {
  for (let place = 0; place < count; place++) {
    const touch = faceTouchAt(place);
    touch.leastSpeed = leastSpeedOf(part, touch, velocityOf(touch));
  }
  const tolerance = (AGREEMENT * travel) / part.h;
  // With more, another engine's heavy body goes on trembling on a rope.
  const most = anyObstacleYields() ? LEAST_SWEEPS : MOST_SWEEPS;
  // Forward and back, since sweeps in one direction alone would feed a vibration.
  for (let sweeps = 2; sweeps <= most; sweeps += 2) {
    sweep(count, false);
    if (count == 1) break;
    if (sweep(count, true) <= tolerance * tolerance && sweeps >= LEAST_SWEEPS) break;
  }
  for (let place = 0; place < count; place++) {
    const touch = faceTouchAt(place);
    touch.face.move(times(touch.impulse, part.lead));
    noteReaction(touch);
  }
}

/**
 * Puts out what is still in. Several contacts may tell of one depth, so each sees the others'
 * moves.
 */
function solvePositions(part: NetworkPart, count: i32): void {
  for (let place = 0; place < count; place++)
    faceTouchAt(place).gap -= liftOf(part, faceTouchAt(place));
  for (let place = 0; place < count; place++) {
    const touch = faceTouchAt(place);
    const depth = depthAtEnd(part, touch, velocityOf(touch)) - liftOf(part, touch);
    // The next substep takes less than that back through the velocities.
    if (depth <= touch.slop / 2) continue;
    touch.face.move(times(touch.normal, depth * touch.normalMass));
    shiftBack(touch, depth * touch.normalMass);
  }
}

/**
 * Solves the first `count`, and then holds their corners out of whatever those were pushed into.
 */
export function pressFaces(part: NetworkPart, count: i32, travel: f32): void {
  for (let place = 0; place < count; place++)
    weighContact<FaceSide, ObstacleSide>(faceTouchAt(place), faceTouchAt(place).face, OBSTACLE);
  if (part.contactMode == ContactMode.moving) solveVelocities(part, count, travel);
  solvePositions(part, count);
  for (let place = 0; place < count; place++) {
    const face = faceTouchAt(place).face;
    if (face.a.inverseMass > 0) holdOut(part, face.a, travel);
    if (face.b.inverseMass > 0) holdOut(part, face.b, travel);
    if (face.c.inverseMass > 0 && face.c != face.b) holdOut(part, face.c, travel);
  }
}
