// Ends a stage, and tells what it did to the pins and the obstacles. A stiff contact's force is
// known only as well as its depth, so each group of pieces has its forces corrected until they
// account for its momentum exactly.
import { reactWithGrips } from '../../../collision/surfaces/grips';
import { NO_OBSTACLE } from '../../../collision/surfaces/records';
import { makeRow, over, readRow, Row, times, zeroRow } from '../../../core/lanes/rows';
import {
  addRowAt,
  isExactPin,
  leaderOf,
  massAt,
  outsideForceAt,
  Piece,
  pieceWith,
  pinOf,
  rowAt,
  setRowAt,
  Solid,
  targetOf,
  Vector,
  VERTEX,
  verticesEnd,
  weightAt,
} from '../state/body';
import { addImbalance, sumPieces } from './balance';
import { releaseSprings } from './planes';
import { findContactForces, firstSpring, Spring, SPRING_BYTES, springsEnd } from './springs';
import { applyMove } from './stage';

@inline function imbalanceOf(piece: Piece): Row {
  return makeRow(<f32>piece.imbalanceX, <f32>piece.imbalanceY, <f32>piece.imbalanceZ);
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
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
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
  findContactForces(body);
  sumPieces(body);
  findHeldPulls(body);
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    if (weightAt(body, vertex) != 0) continue;
    const leader = leaderOf(pieceWith(body, vertex));
    addRowAt(body, Vector.pull, vertex, over(imbalanceOf(leader), <f32>leader.heldVertices));
  }
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    const leader = leaderOf(pieceWith(body, contact.vertexAt(0)));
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
    const pin = pinOf(body, vertex);
    if (pin < 0) continue;
    if (isExactPin(body, pin)) {
      const mass = massAt(body, vertex) < Infinity ? massAt(body, vertex) : <f32>0;
      const own = times(gravity - rowAt(body, Vector.acceleration, vertex), mass);
      const outside = own + outsideForceAt(body, vertex);
      setRowAt(body, Vector.lastPull, vertex, rowAt(body, Vector.pull, vertex) + outside);
    } else {
      const stretch =
        rowAt(body, Vector.origin, vertex) - targetOf(body, pin) + rowAt(body, Vector.fine, vertex);
      setRowAt(body, Vector.lastPull, vertex, times(stretch, body.pinStiffness));
    }
  }
}

/** Follows `softBodySettleForces`. */
export function softBodyEnd(body: Solid): void {
  releaseSprings(body);
  applyMove(body);
  finishPulls(body);
}

/** Lets the forces of the stage that ended last act for `seconds`, which is `share` of the step. */
export function softBodyReact(body: Solid, seconds: f32, share: f32): void {
  reactWithGrips(body.search, seconds, 0);
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    if (pinOf(body, vertex) < 0) continue;
    const sum =
      rowAt(body, Vector.pinForce, vertex) + times(rowAt(body, Vector.lastPull, vertex), share);
    setRowAt(body, Vector.pinForce, vertex, isFinite(sum.x + sum.y + sum.z) ? sum : zeroRow());
  }
}
