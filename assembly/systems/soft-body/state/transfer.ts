// Between the user's arrays and the solver's vectors. A step reads the arrays when it opens and
// writes them when it closes, and in between the vectors are the whole state.
import { mixRow } from '../../../collision/surfaces/stillness';
import { rowIn } from '../../../collision/surfaces/surface';
import { dropWhereLess } from '../../../core/lanes/fours';
import { absolute, maximum, minimum } from '../../../core/lanes/lanes';
import {
  norm,
  readRow,
  Row,
  square,
  uniformRow,
  writeRow,
  zeroRow,
} from '../../../core/lanes/rows';
import { remainderOf } from '../../../kernels/verlet/law';
import {
  AXES,
  component,
  isExactPin,
  massAt,
  Piece,
  pieceAt,
  pinOf,
  rowAt,
  setComponent,
  setRowAt,
  Solid,
  targetOf,
  Vector,
  vectorOf,
  VERTEX,
  verticesEnd,
  wordOf,
} from './body';

/**
 * An overlap is undone at this share of the speed of sound, which strains the body by as little,
 * and at no more than this share of √(g·size), so that it does not make a stiff body hop.
 */
const PARTING_STRAIN: f32 = 0.03;
const PARTING_FALL: f32 = 0.2;

@inline function givenAddress(body: Solid, array: usize, vertex: usize): usize {
  return array + 4 * <usize>body.dim * load<usize>(wordOf(body.order, vertex));
}

/** The checksum of a piece's `Vector.origin`. It is never 0. */
function placementOf(body: Solid, piece: Piece): u32 {
  const origins = vectorOf(body, Vector.origin);
  let sum: u32 = 1;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    sum = mixRow(sum, origins + vertex);
  return sum | 1;
}

/** Sets a piece's box and that of its velocities. `move` is the vector to add to `origin`. */
export function findBoxes(body: Solid, piece: Piece, move: Vector): void {
  const origins = vectorOf(body, Vector.origin);
  const moves = vectorOf(body, move);
  const velocities = vectorOf(body, Vector.velocity);
  let low = f32x4.splat(Infinity);
  let high = -low;
  let least = low;
  let most = high;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const position = rowIn(origins, vertex) + rowIn(moves, vertex);
    low = minimum<Row>(low, position);
    high = maximum<Row>(high, position);
    least = minimum<Row>(least, rowIn(velocities, vertex));
    most = maximum<Row>(most, rowIn(velocities, vertex));
  }
  piece.low = low;
  piece.high = high;
  piece.leastVelocity = least;
  piece.mostVelocity = most;
}

function loadPiece(body: Solid, piece: Piece): void {
  const dim = body.dim;
  let poison = zeroRow();
  piece.hasPins = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const position = readRow(givenAddress(body, body.position, vertex), dim);
    const velocity = readRow(givenAddress(body, body.velocity, vertex), dim);
    const force = readRow(givenAddress(body, body.force, vertex), dim);
    const mass = massAt(body, vertex);
    const pin = pinOf(body, vertex);
    if (!(mass >= 0)) body.isInvalid = 1;
    if (pin >= 0) piece.hasPins = 1;
    // A remainder that shows in the position belongs to another, which the user has written over.
    const remainder = rowAt(body, Vector.remainder, vertex);
    const shown = absolute<Row>(position + remainder - position);
    const isFree = mass >= f32.MIN_NORMAL_VALUE && !isExactPin(body, pin);
    setRowAt(body, Vector.origin, vertex, position);
    setRowAt(body, Vector.fine, vertex, dropWhereLess(zeroRow(), shown, remainder));
    setRowAt(body, Vector.move, vertex, zeroRow());
    setRowAt(body, Vector.velocity, vertex, velocity);
    setRowAt(body, Vector.force, vertex, force);
    setRowAt(body, Vector.inverseMass, vertex, uniformRow(isFree ? <f32>1 / mass : 0, 3));
    // Only what is not finite makes this other than 0.
    poison += position - position + (velocity - velocity) + (force - force);
    if (pin >= 0) poison += targetOf(body, pin) - targetOf(body, pin);
  }
  if (square(poison) != 0) body.isInvalid = 1;
  findBoxes(body, piece, Vector.move);
  piece.isPlaced = <i32>(placementOf(body, piece) != piece.placement);
  piece.sunk = piece.isPlaced ? Infinity : piece.lastSunk;
  const gravity = norm(readRow(body.gravity, dim));
  const fall: f32 = gravity * piece.size > 0 ? sqrt(gravity * piece.size) : Infinity;
  piece.partingSpeed = min(PARTING_STRAIN * piece.waveSpeed, PARTING_FALL * fall);
}

/** Reads the live arrays, and sets `isInvalid`. Nothing lasting is written. */
export function softBodyLoad(body: Solid): void {
  const gravity = readRow(body.gravity, body.dim);
  body.isInvalid = <i32>(square(gravity - gravity) != 0);
  body.hasGivenUp = body.substeps = 0;
  body.time = body.sleptUntil = 0;
  body.search.hasPairs = body.search.pairCount = 0;
  body.search.margin = 0;
  for (let index = 0; index < body.pieceCount; index++) loadPiece(body, pieceAt(body, index));
}

/** In f64, since at a small strain it is the small difference of large numbers. */
@inline export function findStartShape(body: Solid, vertex: usize, anchor: usize): void {
  for (let axis: usize = 0; axis < AXES; axis += 4) {
    const shift =
      component(body, Vector.origin, anchor + axis) - component(body, Vector.rest, anchor + axis);
    const x =
      component(body, Vector.origin, vertex + axis) + component(body, Vector.fine, vertex + axis);
    setComponent(
      body,
      Vector.startShape,
      vertex + axis,
      x - component(body, Vector.rest, vertex + axis) - shift,
    );
  }
}

/** A vertex that has overflowed stays where the step began, at rest. */
function storePiece(body: Solid, piece: Piece): void {
  const dim = body.dim;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const origin = rowAt(body, Vector.origin, vertex);
    const travel = rowAt(body, Vector.fine, vertex) + rowAt(body, Vector.move, vertex);
    let position = origin + travel;
    let remainder = remainderOf<Row>(travel, origin, position);
    let velocity = rowAt(body, Vector.velocity, vertex);
    if (square(remainder - remainder + (velocity - velocity)) != 0) {
      position = origin;
      remainder = velocity = zeroRow();
      body.hasGivenUp = 1;
    }
    if (piece.hasPins && isExactPin(body, pinOf(body, vertex))) {
      position = targetOf(body, pinOf(body, vertex));
      remainder = zeroRow();
    }
    setRowAt(body, Vector.origin, vertex, position);
    setRowAt(body, Vector.move, vertex, zeroRow());
    setRowAt(body, Vector.remainder, vertex, remainder);
    setRowAt(body, Vector.velocity, vertex, velocity);
    writeRow(givenAddress(body, body.position, vertex), dim, position);
    writeRow(givenAddress(body, body.velocity, vertex), dim, velocity);
  }
  piece.placement = placementOf(body, piece);
  piece.lastSunk = piece.sunk < Infinity ? piece.sunk : f32.MAX_VALUE;
  findBoxes(body, piece, Vector.move);
}

/** Writes the pieces that are awake to the live arrays. */
export function storePieces(body: Solid): void {
  for (let index = 0; index < body.pieceCount; index++)
    if (!pieceAt(body, index).isAsleep) storePiece(body, pieceAt(body, index));
}

/** In a world, between two parts of a step: writes where the vertices are, and how they go. */
export function softBodyShowMotion(body: Solid): void {
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    const travel = rowAt(body, Vector.fine, vertex) + rowAt(body, Vector.move, vertex);
    writeRow(
      givenAddress(body, body.position, vertex),
      body.dim,
      rowAt(body, Vector.origin, vertex) + travel,
    );
    writeRow(
      givenAddress(body, body.velocity, vertex),
      body.dim,
      rowAt(body, Vector.velocity, vertex),
    );
  }
}

/**
 * Before the next part: reads the velocities and forces again, with what other systems have done.
 */
export function softBodyTakePushes(body: Solid): void {
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    setRowAt(
      body,
      Vector.velocity,
      vertex,
      readRow(givenAddress(body, body.velocity, vertex), body.dim),
    );
    setRowAt(body, Vector.force, vertex, readRow(givenAddress(body, body.force, vertex), body.dim));
  }
  for (let index = 0; index < body.pieceCount; index++)
    findBoxes(body, pieceAt(body, index), Vector.move);
}

export function stopPiece(body: Solid, piece: Piece): void {
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    writeRow(givenAddress(body, body.velocity, vertex), body.dim, zeroRow());
}

/**
 * Follows `softBodyLoad`. Sums the energies that need no mesh: motion, gravity and pins' springs.
 */
export function softBodySumEnergies(body: Solid): void {
  let kinetic: f64 = 0;
  let potential: f64 = 0;
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    const pin = pinOf(body, vertex);
    const mass = massAt(body, vertex) < Infinity ? <f64>massAt(body, vertex) : 0;
    for (let axis: usize = 0; axis < 4 * <usize>body.dim; axis += 4) {
      const x =
        component(body, Vector.origin, vertex + axis) + component(body, Vector.fine, vertex + axis);
      const velocity = component(body, Vector.velocity, vertex + axis);
      kinetic += mass * velocity * velocity;
      potential -= mass * <f64>load<f32>(body.gravity + axis) * x;
      if (pin < 0 || isExactPin(body, pin)) continue;
      const stretch = <f64>load<f32>(body.pinTargets + 4 * <usize>(pin * body.dim) + axis) - x;
      potential += 0.5 * <f64>body.pinStiffness * stretch * stretch;
    }
  }
  body.kinetic = kinetic / 2;
  body.potential = potential;
}
