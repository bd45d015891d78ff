// The loops over one piece's vertices that make an explicit substep.
import { SurfaceContact } from '../../../collision/surfaces/records';
import { rowIn } from '../../../collision/surfaces/surface';
import { greater } from '../../../core/lanes/lanes';
import { over, readRow, Row, square, times, withoutW } from '../../../core/lanes/rows';
import { accelerationOfItem, drift, kick } from '../../../kernels/verlet/law';
import {
  addRowAt,
  isExactPin,
  massAt,
  outsideForceAt,
  Piece,
  pinOf,
  rowAt,
  setRowAt,
  Solid,
  targetOf,
  Vector,
  vectorOf,
  VERTEX,
} from '../state/body';
import { sumOfSlots } from '../state/elements';
import { findBoxes } from '../state/transfer';
import { stiffnessAt } from './frequency';

/** The first half of the drift, which gives the shape that the forces are found at. */
export function driftToMiddle(body: Solid, piece: Piece, seconds: f32): void {
  const moves = piece.move;
  const velocities = piece.velocity;
  const starts = vectorOf(body, Vector.startShape);
  const shapes = vectorOf(body, Vector.shape);
  const time = f32x4.splat(seconds);
  for (let vertex = piece.begin, end = piece.end; vertex < end; vertex += VERTEX) {
    const move = drift<Row>(rowIn(moves, vertex), rowIn(velocities, vertex), time);
    store<Row>(moves + vertex, move);
    store<Row>(shapes + vertex, rowIn(starts, vertex) + move);
  }
}

export function driftToEnd(body: Solid, piece: Piece, seconds: f32): void {
  const moves = piece.move;
  const velocities = piece.velocity;
  const time = f32x4.splat(seconds);
  for (let vertex = piece.begin, end = piece.end; vertex < end; vertex += VERTEX)
    store<Row>(moves + vertex, drift<Row>(rowIn(moves, vertex), rowIn(velocities, vertex), time));
  findBoxes(body, piece, Vector.move);
}

/**
 * Follows `stepElements`. Lets the forces act for `seconds`, and returns the highest frequency
 * squared that the piece can have.
 */
export function kickVertices(body: Solid, piece: Piece, seconds: f32): f32 {
  const velocities = piece.velocity;
  const inverseMasses = piece.inverseMass;
  const forces = vectorOf(body, Vector.force);
  const slotLinks = body.slotLinks;
  const restRows = vectorOf(body, Vector.restStiffness);
  const gravity = readRow(body.gravity, body.dim);
  const time = f32x4.splat(seconds);
  let highest: f32 = 0;
  for (let vertex = piece.begin, end = piece.end; vertex < end; vertex += VERTEX) {
    const gradient = sumOfSlots(slotLinks, vertex);
    const inverseMass = load<f32>(inverseMasses + vertex);
    const force = rowIn(forces, vertex) - withoutW(gradient);
    const acceleration = accelerationOfItem(force, inverseMass, gravity);
    store<Row>(velocities + vertex, kick<Row>(rowIn(velocities, vertex), acceleration, time));
    highest = greater(highest, stiffnessAt(restRows, vertex, gradient.w) * inverseMass);
  }
  return highest;
}

/** Adds an impulse that a pin has borne to its mean force over the step. */
@inline function bear(body: Solid, vertex: usize, impulse: Row): void {
  const sum = rowAt(body, Vector.pinForce, vertex) + over(impulse, <f32>body.step);
  if (isFinite(square(sum))) setRowAt(body, Vector.pinForce, vertex, sum);
}

@inline function finiteMassAt(body: Solid, vertex: usize): f32 {
  return massAt(body, vertex) < Infinity ? massAt(body, vertex) : 0;
}

@inline function stretchOfPin(body: Solid, vertex: usize): Row {
  const moved = rowAt(body, Vector.fine, vertex) + rowAt(body, Vector.move, vertex);
  return rowAt(body, Vector.origin, vertex) - targetOf(body, pinOf(body, vertex)) + moved;
}

/**
 * The velocity that takes a vertex to its target by the end of the step, if that holds it exactly.
 */
@inline export function launchedVelocityAt(body: Solid, vertex: usize): Row {
  if (!isExactPin(body, pinOf(body, vertex))) return rowAt(body, Vector.velocity, vertex);
  return over(-stretchOfPin(body, vertex), <f32>body.step);
}

export function launchPins(body: Solid, piece: Piece): void {
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const velocity = launchedVelocityAt(body, vertex);
    bear(
      body,
      vertex,
      times(rowAt(body, Vector.velocity, vertex) - velocity, finiteMassAt(body, vertex)),
    );
    setRowAt(body, Vector.velocity, vertex, velocity);
  }
  findBoxes(body, piece, Vector.move);
}

/** As `kickVertices`, for the pins' springs. It also books what each pin bears. */
export function kickPins(body: Solid, piece: Piece, seconds: f32): f32 {
  let highest: f32 = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const pin = pinOf(body, vertex);
    if (pin < 0) continue;
    const gradient = sumOfSlots(body.slotLinks, vertex);
    if (isExactPin(body, pin)) {
      const weight = times(readRow(body.gravity, body.dim), finiteMassAt(body, vertex));
      bear(
        body,
        vertex,
        times(weight + outsideForceAt(body, vertex) - withoutW(gradient), seconds),
      );
      continue;
    }
    const impulse = times(stretchOfPin(body, vertex), body.pinStiffness * seconds);
    const inverseMass = load<f32>(piece.inverseMass + vertex);
    const stiffness = stiffnessAt(vectorOf(body, Vector.restStiffness), vertex, gradient.w);
    bear(body, vertex, impulse);
    addRowAt(body, Vector.velocity, vertex, times(impulse, -inverseMass));
    highest = greater(highest, (stiffness + body.pinStiffness) * inverseMass);
  }
  return highest;
}

/** Books the contacts' impulses on the pins that hold their vertices exactly. */
export function bearContacts(body: Solid): void {
  const search = body.search;
  for (let at = search.contacts; at < search.contactsEnd; at += search.contactBytes) {
    const contact = changetype<SurfaceContact>(at);
    if (contact.vertexCount == 1 || square(contact.force) == 0) continue;
    for (let corner = 0; corner < contact.vertexCount; corner++) {
      const vertex = contact.vertexAt(corner);
      if (isExactPin(body, pinOf(body, vertex)))
        bear(body, vertex, times(contact.impulse, contact.weightAt(corner)));
    }
  }
}
