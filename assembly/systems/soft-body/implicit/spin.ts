// Gives back the angular momentum that a second-order substep loses. A Runge-Kutta method misses it
// by a sum of terms h²·Σ m·v × a, one for each stage: here the second stage's less the first's,
// with h the stage's length. They cancel in a soft body, but a stiff one would slow in every step.
import { cross, inner, over, Row, times, zeroRow } from '../../../core/lanes/rows';
import {
  addRowAt,
  massAt,
  Piece,
  pieceAt,
  rowAt,
  Solid,
  Vector,
  VERTEX,
  weightAt,
} from '../state/body';
import { Block } from './block';

/** The free vertices of a piece, as a whole. Places are from its first vertex. */
@unmanaged class Bulk {
  center: Row;
  velocity: Row;
  mass: f32;
}

const BULK = changetype<Bulk>(memory.data(offsetof<Bulk>(), 16));
const INERTIA = changetype<Block>(memory.data(offsetof<Block>(), 16));

@inline function freeMassAt(body: Solid, vertex: usize): f32 {
  return weightAt(body, vertex) == 0 ? 0 : massAt(body, vertex);
}

/** In units of the body's size, which keeps the inertia's determinant within f32. */
@inline function placeOf(body: Solid, piece: Piece, vertex: usize): Row {
  const first = rowAt(body, Vector.origin, piece.begin);
  return over(rowAt(body, Vector.origin, vertex) - first, body.size);
}

function findBulk(body: Solid, piece: Piece): void {
  let mass: f32 = 0;
  let moment = zeroRow();
  let momentum = zeroRow();
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const own = freeMassAt(body, vertex);
    mass += own;
    moment += times(placeOf(body, piece, vertex), own);
    momentum += times(rowAt(body, Vector.velocity, vertex), own);
  }
  BULK.mass = mass;
  BULK.center = over(moment, mass);
  BULK.velocity = over(momentum, mass);
}

/** Follows `softBodyEnd`, for each of a substep's two stages. */
export function softBodyBookSpin(body: Solid, isFirst: bool): void {
  const dt = <f32>body.dt;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    findBulk(body, piece);
    let term = zeroRow();
    for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
      const velocity = rowAt(body, Vector.velocity, vertex) - BULK.velocity;
      const gained = times(rowAt(body, Vector.acceleration, vertex), dt);
      term += times(cross(velocity, gained), freeMassAt(body, vertex) * dt);
    }
    piece.lostSpin = isFirst ? -term : piece.lostSpin + term;
  }
}

/** Sets the piece's `center` and `extraSpin`, and returns the energy that this spin would add. */
function planSpin(body: Solid, piece: Piece): f32 {
  findBulk(body, piece);
  INERTIA.clear();
  let momentum = zeroRow();
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const mass = freeMassAt(body, vertex);
    const arm = placeOf(body, piece, vertex) - BULK.center;
    INERTIA.addInertia(mass / BULK.mass, arm);
    momentum += times(cross(arm, rowAt(body, Vector.velocity, vertex) - BULK.velocity), mass);
  }
  const lost = over(piece.lostSpin, body.size);
  const spin = INERTIA.solve(over(lost, BULK.mass));
  const energy = inner(spin, momentum + times(lost, 0.5));
  // A piece with fewer than three free vertices has no inertia about some axis.
  piece.extraSpin = isFinite(energy) ? spin : zeroRow();
  piece.center = isFinite(energy) ? BULK.center : zeroRow();
  return isFinite(energy) ? energy : 0;
}

function addSpin(body: Solid, piece: Piece, share: f32): void {
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    if (weightAt(body, vertex) == 0) continue;
    const extra = cross(piece.extraSpin, placeOf(body, piece, vertex) - piece.center);
    addRowAt(body, Vector.velocity, vertex, times(extra, share));
  }
}

/** Follows both bookings. Gives back as much as `allowance` joules will pay for. */
export function softBodyRestoreSpin(body: Solid, allowance: f32): void {
  let energy: f32 = 0;
  for (let index = 0; index < body.pieceCount; index++)
    energy += planSpin(body, pieceAt(body, index));
  const share = energy > allowance ? allowance / energy : <f32>1;
  for (let index = 0; index < body.pieceCount; index++) addSpin(body, pieceAt(body, index), share);
}
