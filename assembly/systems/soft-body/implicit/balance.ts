// The balance of each piece's momentum, in f64. Elasticity has no part in it, but in a very stiff
// body the factor loses inertia to rounding beside it.
import { NO_OBSTACLE } from '../../../collision/surfaces/records';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  zeroRow,
} from '../../../core/lanes/rows';
import {
  addRowAt,
  joinPieces,
  leaderOf,
  Piece,
  pieceAt,
  pieceWith,
  rowAt,
  Solid,
  Vector,
  VERTEX,
  weightAt,
} from '../state/body';
import { Block } from './block';
import { findContactForces, firstSpring, Spring, SPRING_BYTES, springsEnd } from './springs';

/**
 * In radians. A larger error of rotation is no rounding, and a linear correction would not mend it.
 */
const MOST_ANGLE: f32 = 0.01;

const INERTIA = changetype<Block>(memory.data(offsetof<Block>(), 16));

export function addImbalance(piece: Piece, force: Row): void {
  piece.imbalanceX += <f64>force.x;
  piece.imbalanceY += <f64>force.y;
  piece.imbalanceZ += <f64>force.z;
}

function joinTouchingPieces(body: Solid): void {
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    piece.partner = piece;
    piece.touch = zeroRow();
    piece.imbalanceX = piece.imbalanceY = piece.imbalanceZ = piece.weight = 0;
    piece.heldVertices = piece.touchesBody = 0;
  }
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    if (contact.obstacle != NO_OBSTACLE || inner(contact.force, contact.force) == 0) continue;
    const own = pieceWith(body, contact.vertexAt(0));
    const other = pieceWith(body, contact.vertexAt(contact.vertexCount - 1));
    own.touchesBody = other.touchesBody = 1;
    joinPieces(own, other);
  }
}

function addVertices(body: Solid, piece: Piece): void {
  const leader = leaderOf(piece);
  let x: f64 = 0;
  let y: f64 = 0;
  let z: f64 = 0;
  let total: f64 = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const weight = <f64>weightAt(body, vertex);
    const loaded = rowAt(body, Vector.load, vertex);
    const move = rowAt(body, Vector.move, vertex);
    if (weight == 0) leader.heldVertices++;
    x += <f64>loaded.x - weight * <f64>move.x;
    y += <f64>loaded.y - weight * <f64>move.y;
    z += <f64>loaded.z - weight * <f64>move.z;
    total += weight;
  }
  leader.imbalanceX += x;
  leader.imbalanceY += y;
  leader.imbalanceZ += z;
  leader.weight += total;
}

/** Sums up each group of touching pieces, with the contact forces that were last found. */
export function sumPieces(body: Solid): void {
  joinTouchingPieces(body);
  for (let index = 0; index < body.pieceCount; index++) addVertices(body, pieceAt(body, index));
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    if (contact.obstacle == NO_OBSTACLE) continue;
    const leader = leaderOf(pieceWith(body, contact.vertexAt(0)));
    addImbalance(leader, contact.force);
    leader.touch += f32x4.abs(contact.force);
  }
}

/**
 * Shifts each group of touching pieces to where its momentum balances, along each axis on which no
 * pin or obstacle acts. Returns the longest shift.
 */
export function softBodyBalance(body: Solid): f32 {
  findContactForces(body);
  sumPieces(body);
  let longest: f32 = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    const leader = leaderOf(piece);
    if (leader.heldVertices > 0) continue;
    const x = leader.touch.x == 0 ? <f32>(leader.imbalanceX / leader.weight) : <f32>0;
    const y = leader.touch.y == 0 ? <f32>(leader.imbalanceY / leader.weight) : <f32>0;
    const z = leader.touch.z == 0 ? <f32>(leader.imbalanceZ / leader.weight) : <f32>0;
    for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
      addRowAt(body, Vector.move, vertex, makeRow(x, y, z));
    const size = max(max(abs(x), abs(y)), abs(z));
    if (size > longest) longest = size;
  }
  return longest;
}

/**
 * Where a vertex is after the move, from another's place before it, in units of the body's size.
 */
@inline function placeOf(body: Solid, vertex: usize, first: usize): Row {
  const atStart = rowAt(body, Vector.origin, vertex) - rowAt(body, Vector.origin, first);
  return over(
    atStart + (rowAt(body, Vector.move, vertex) - rowAt(body, Vector.move, first)),
    body.size,
  );
}

/** Turns a piece about its centre to where its torques balance. Returns the angle. */
function balanceSpin(body: Solid, piece: Piece): f32 {
  const first = piece.begin;
  const total = <f32>piece.weight;
  let center = zeroRow();
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    center += times(placeOf(body, vertex, first), weightAt(body, vertex) / total);
  let torque = zeroRow();
  INERTIA.clear();
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const weight = weightAt(body, vertex);
    const arm = placeOf(body, vertex, first) - center;
    const force =
      rowAt(body, Vector.load, vertex) - times(rowAt(body, Vector.move, vertex), weight);
    torque += cross(arm, over(force, total));
    INERTIA.addInertia(weight / total, arm);
  }
  const turn = INERTIA.solve(torque);
  const angle = norm(turn) / body.size;
  if (!(angle < MOST_ANGLE)) return 0;
  // Backwards, since every place is measured from the first vertex.
  for (let vertex = piece.end; vertex > piece.begin;) {
    vertex -= VERTEX;
    addRowAt(body, Vector.move, vertex, cross(turn, placeOf(body, vertex, first) - center));
  }
  return angle;
}

/**
 * Follows `softBodyBalance` on a solved stage, and does the same for the angular momentum of each
 * piece that nothing holds or touches. Returns the largest angle.
 */
export function softBodyBalanceSpin(body: Solid): f32 {
  let largest: f32 = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.touchesBody || piece.heldVertices > 0 || square(piece.touch) > 0) continue;
    largest = max(largest, balanceSpin(body, piece));
  }
  return largest;
}
