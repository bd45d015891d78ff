// Ends a stage, and tells what it did to the pins and the obstacles. A stiff contact's force is
// known only as well as its depth, so each group of pieces has its forces corrected until they
// account for its momentum exactly.
import { addReaction } from '../../../collision/obstacles/reactions';
import { makeRow, over, readRow, Row, times, zeroRow } from '../../../core/lanes/rows';
import { addImbalance, leaderOf, sumPieces } from './balance';
import {
  addRowAt,
  massAt,
  Piece,
  pieceWith,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  VERTEX,
  verticesEnd,
  weightAt,
  wordOf,
} from '../state/body';
import { CONTACT_BYTES, Grip, GRIP_BYTES, keepGrips, NO_OBSTACLE, SoftContact } from '../contact';
import { applyMove, isExactPin } from './stage';

@inline function imbalanceOf(piece: Piece): Row {
  return makeRow(<f32>piece.imbalanceX, <f32>piece.imbalanceY, <f32>piece.imbalanceZ);
}

/** A vertex's row of one of the user's arrays. */
@inline export function givenRow(body: Solid, array: usize, vertex: usize): Row {
  return readRow(array + 4 * <usize>body.dim * load<usize>(wordOf(body.order, vertex)), body.dim);
}

/** Sets `Vector.pull` at held vertices to what elements and contacts do to them. */
function findHeldPulls(body: Solid): void {
  const end = verticesEnd(body);
  for (let vertex: usize = 0; vertex < end; vertex += VERTEX) {
    const isHeld = weightAt(body, vertex) == 0;
    setRowAt(
      body,
      Vector.pull,
      vertex,
      isHeld ? -rowAt(body, Vector.smoothGradient, vertex) : zeroRow(),
    );
  }
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    for (let corner = 0; corner < contact.vertexCount; corner++) {
      const vertex = contact.vertexAt(corner);
      if (weightAt(body, vertex) == 0)
        addRowAt(body, Vector.pull, vertex, times(contact.force, contact.weightAt(corner)));
    }
  }
  for (let vertex: usize = 0; vertex < end; vertex += VERTEX)
    if (weightAt(body, vertex) == 0)
      addImbalance(leaderOf(pieceWith(body, vertex)), -rowAt(body, Vector.pull, vertex));
}

/**
 * Follows the last evaluation. A group's held vertices take up its imbalance, or else its
 * obstacles.
 */
export function softBodySettleForces(body: Solid): void {
  sumPieces(body);
  findHeldPulls(body);
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    if (weightAt(body, vertex) != 0) continue;
    const leader = leaderOf(pieceWith(body, vertex));
    addRowAt(body, Vector.pull, vertex, over(imbalanceOf(leader), <f32>leader.heldVertices));
  }
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    const leader = leaderOf(pieceWith(body, contact.vertex0));
    const total = leader.touch.x + leader.touch.y + leader.touch.z;
    if (contact.obstacle == NO_OBSTACLE || leader.heldVertices > 0 || total == 0) continue;
    const own = f32x4.abs(contact.force);
    contact.force -= times(imbalanceOf(leader), (own.x + own.y + own.z) / total);
  }
}

/** Follows `applyMove`. A pin also bears its own vertex: the weight, `force` and inertia. */
function finishPulls(body: Solid): void {
  const gravity = readRow(body.gravity, body.dim);
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    const pin = load<i32>(wordOf(body.pins, vertex));
    if (pin < 0) continue;
    if (isExactPin(body, pin)) {
      const mass = massAt(body, vertex) < Infinity ? massAt(body, vertex) : <f32>0;
      const own = times(gravity - rowAt(body, Vector.acceleration, vertex), mass);
      const outside = own + givenRow(body, body.force, vertex);
      setRowAt(body, Vector.lastPull, vertex, rowAt(body, Vector.pull, vertex) + outside);
    } else {
      const target = readRow(body.pinTargets + 4 * <usize>(body.dim * pin), body.dim);
      const stretch =
        givenRow(body, body.position, vertex) - target + rowAt(body, Vector.remainder, vertex);
      setRowAt(body, Vector.lastPull, vertex, times(stretch, body.pinStiffness));
    }
  }
}

/** Follows `softBodySettleForces`. */
export function softBodyEnd(body: Solid): void {
  applyMove(body);
  finishPulls(body);
  keepGrips(body);
}

/** Lets the forces of the stage that ended last act for `seconds`, which is `share` of the step. */
export function softBodyReact(body: Solid, seconds: f32, share: f32): void {
  for (let at = body.grips; at < body.gripsEnd; at += GRIP_BYTES) {
    const grip = changetype<Grip>(at);
    if (grip.obstacle != NO_OBSTACLE)
      addReaction(grip.obstacle, grip.point, times(grip.force, -seconds));
  }
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    if (load<i32>(wordOf(body.pins, vertex)) < 0) continue;
    const sum =
      rowAt(body, Vector.pinForce, vertex) + times(rowAt(body, Vector.lastPull, vertex), share);
    setRowAt(body, Vector.pinForce, vertex, isFinite(sum.x + sum.y + sum.z) ? sum : zeroRow());
  }
}
