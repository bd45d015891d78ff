// What both solvers do round the search of collision/surfaces/.
import { dropGrips, keepGrips } from '../../../collision/surfaces/grips';
import { rememberDepths } from '../../../collision/surfaces/lifts';
import { expirePairs } from '../../../collision/surfaces/pairs';
import { Grip, GRIP_BYTES, SurfaceContact } from '../../../collision/surfaces/records';
import { findSurfaceContacts } from '../../../collision/surfaces/search';
import { rowIn } from '../../../collision/surfaces/surface';
import { maximum } from '../../../core/lanes/lanes';
import { inner, Row } from '../../../core/lanes/rows';
import { contactWeight } from '../../../kernels/contact/law';
import { massAt, pieceAt, Solid, Vector, vectorOf, VERTEX, verticesEnd, wordOf } from './body';

/**
 * Searches the stale pairs from where the vector `move` puts the pieces, whose boxes must be those.
 * Returns where the new contacts begin.
 */
export function searchFrom(
  body: Solid,
  move: Vector,
  obstacleStretch: f32,
  mutualStretch: f32,
): usize {
  const origins = vectorOf(body, Vector.origin);
  const fines = vectorOf(body, Vector.fine);
  const moves = vectorOf(body, move);
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.isAsleep) continue;
    for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
      // Far from the world's origin, the rounding of a position alone is a large part of a depth.
      const position = rowIn(origins, vertex) + (rowIn(fines, vertex) + rowIn(moves, vertex));
      store<Row>(piece.position + vertex, position);
      store<Row>(piece.moved + vertex, position - rowIn(origins, vertex) - rowIn(fines, vertex));
    }
  }
  return findSurfaceContacts(body.search, obstacleStretch, mutualStretch);
}

/** The pieces now have a past, which their lifts and `sunk` tell of. */
export function forgetPlacing(body: Solid): void {
  for (let index = 0; index < body.pieceCount; index++) pieceAt(body, index).isPlaced = 0;
}

/** What a vertex's contact stiffness is in proportion to. */
@inline function contactMassAt(body: Solid, vertex: usize): f32 {
  return massAt(body, vertex) * load<f32>(wordOf(body.contactScales, vertex));
}

/** In N/m, for a stiffness `k` in 1/s²: that times the mass that a push on the contact meets. */
export function stiffnessOfContact(body: Solid, contact: SurfaceContact, k: f32): f32 {
  let inverse: f32 = 0;
  for (let corner = 0; corner < contact.vertexCount; corner++) {
    const mass = contactMassAt(body, contact.vertexAt(corner));
    if (mass > 0) inverse += (contact.weightAt(corner) * contact.weightAt(corner)) / mass;
  }
  return contactWeight<f32>(k, <f32>1 / inverse, -1);
}

@inline function countTouching(body: Solid, vertex: usize, depth: f32): void {
  const isCounted = vectorOf(body, Vector.spare) + vertex;
  if (load<f32>(isCounted) == 0) body.touchingVertices++;
  store<f32>(isCounted, 1);
  body.contactDepth = maximum<f32>(body.contactDepth, depth);
}

/**
 * Sets `touchingVertices` and `contactDepth`, from the contacts and from the grips of the sleeping.
 * Returns the energy in those grips.
 */
export function reportContacts(body: Solid): f64 {
  const search = body.search;
  let energy: f64 = 0;
  body.touchingVertices = 0;
  body.contactDepth = 0;
  if (search.contactsEnd == search.contacts && search.gripsEnd == search.grips) return 0;
  memory.fill(vectorOf(body, Vector.spare), 0, verticesEnd(body));
  for (let at = search.contacts; at < search.contactsEnd; at += search.contactBytes) {
    const contact = changetype<SurfaceContact>(at);
    if (contact.gap < 0 || inner(contact.force, contact.normal) > 0)
      countTouching(body, contact.vertexAt(0), -contact.gap);
  }
  for (let at = search.grips; at < search.gripsEnd; at += GRIP_BYTES) {
    const grip = changetype<Grip>(at);
    if (!grip.surface.isAsleep) continue;
    countTouching(body, grip.vertex, grip.depth);
    energy += <f64>grip.energy;
  }
  return energy;
}

/** Turns all contacts into grips, as `Vector.move` and `time` leave them, and reports on them. */
export function releaseContacts(body: Solid): void {
  const search = body.search;
  search.time = <f32>body.time;
  expirePairs(search);
  for (let index = 0; index < body.pieceCount; index++)
    if (!pieceAt(body, index).isAsleep) pieceAt(body, index).sunk = 0;
  rememberDepths(search);
  reportContacts(body);
  dropGrips(search);
  keepGrips(search);
  body.contactEnergy = 0;
  for (let at = search.grips; at < search.gripsEnd; at += GRIP_BYTES)
    body.contactEnergy += <f64>changetype<Grip>(at).energy;
}
