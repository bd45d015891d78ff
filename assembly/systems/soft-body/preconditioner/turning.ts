// A piece that has turned by R since the factor of A was made has the Hessian R·A·Rᵀ, so the kept
// factor serves a tumbling body as well as a resting one.
import { cross, inner, makeRow, over, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { Block } from '../implicit/block';
import {
  Piece,
  pieceAt,
  pieceWith,
  restAt,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  VERTEX,
  weightAt,
} from '../state/body';

const POLAR_ITERATIONS = 10;

@inline function turned(piece: Piece, row: Row): Row {
  return times(piece.turnX, row.x) + times(piece.turnY, row.y) + times(piece.turnZ, row.z);
}

@inline function turnedBack(piece: Piece, row: Row): Row {
  return makeRow(inner(piece.turnX, row), inner(piece.turnY, row), inner(piece.turnZ, row));
}

@inline function isUnturned(piece: Piece): bool {
  return piece.turnX.x == 1 && piece.turnY.y == 1 && piece.turnX.y == 0;
}

/** A vector at a vertex, as the kept factor sees it. */
export function unturned(body: Solid, vertex: usize, row: Row): Row {
  return turnedBack(pieceWith(body, vertex), row);
}

/** A block of the kept factor becomes R·block·Rᵀ. */
export function turnBlock(body: Solid, vertex: usize, block: Block): void {
  const piece = pieceWith(body, vertex);
  const x = turned(piece, block.times(turnedBack(piece, makeRow(1, 0, 0))));
  const y = turned(piece, block.times(turnedBack(piece, makeRow(0, 1, 0))));
  const z = turned(piece, block.times(turnedBack(piece, makeRow(0, 0, 1))));
  block.x = x;
  block.y = y;
  block.z = z;
}

/** Turns `Vector.direction` into the kept factor's frame, or out of it. */
export function turnDirection(body: Solid, isInward: bool): void {
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (isUnturned(piece)) continue;
    for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
      const row = rowAt(body, Vector.direction, vertex);
      setRowAt(
        body,
        Vector.direction,
        vertex,
        isInward ? turnedBack(piece, row) : turned(piece, row),
      );
    }
  }
}

/** Where a vertex lies in a shape, from the first vertex of its piece. */
@inline function placeIn(body: Solid, shape: Vector, vertex: usize, first: usize): Row {
  const atRest = restAt(body, vertex) - restAt(body, first);
  return atRest + (rowAt(body, shape, vertex) - rowAt(body, shape, first));
}

function clearTurn(piece: Piece): void {
  piece.turnX = makeRow(1, 0, 0);
  piece.turnY = makeRow(0, 1, 0);
  piece.turnZ = makeRow(0, 0, 1);
}

/** The rotation nearest to a matrix, by Higham's iteration. It is left out if there is none. */
function setTurn(piece: Piece, x: Row, y: Row, z: Row): void {
  for (let iteration = 0; iteration < POLAR_ITERATIONS; iteration++) {
    const cofactorX = cross(y, z);
    const cofactorY = cross(z, x);
    const cofactorZ = cross(x, y);
    if (!(inner(x, cofactorX) > 0)) return;
    // The mean of the matrix and its inverse transpose, both scaled to the size of a rotation.
    const own = sqrt(<f32>0.75 / (square(x) + square(y) + square(z)));
    const other = sqrt(<f32>0.75 / (square(cofactorX) + square(cofactorY) + square(cofactorZ)));
    x = times(x, own) + times(cofactorX, other);
    y = times(y, own) + times(cofactorY, other);
    z = times(z, own) + times(cofactorZ, other);
  }
  if (!(abs(inner(x, cross(y, z)) - 1) < 1e-4)) return;
  piece.turnX = x;
  piece.turnY = y;
  piece.turnZ = z;
}

/** Fits the rotation from the kept shape to the last one evaluated. A held piece gets none. */
function fitTurn(body: Solid, piece: Piece): void {
  const first = piece.begin;
  const scale = <f32>1 / body.size;
  let keptSum = zeroRow();
  let sum = zeroRow();
  let x = zeroRow();
  let y = zeroRow();
  let z = zeroRow();
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    if (weightAt(body, vertex) == 0) return;
    const kept = times(placeIn(body, Vector.keptShape, vertex, first), scale);
    const now = times(placeIn(body, Vector.shape, vertex, first), scale);
    keptSum += kept;
    sum += now;
    x += times(now, kept.x);
    y += times(now, kept.y);
    z += times(now, kept.z);
  }
  const mean = over(sum, <f32>((piece.end - piece.begin) / VERTEX));
  x -= times(mean, keptSum.x);
  y -= times(mean, keptSum.y);
  z -= times(mean, keptSum.z);
  if (body.dim == 2) z = makeRow(0, 0, sqrt(square(x) + square(y)));
  const size = sqrt(square(x) + square(y) + square(z));
  setTurn(piece, over(x, size), over(y, size), over(z, size));
}

/** Finds each piece's rotation; or with `isKept` false, as for a new factor, clears it. */
export function softBodyFindTurns(body: Solid, isKept: bool): void {
  for (let index = 0; index < body.pieceCount; index++) {
    clearTurn(pieceAt(body, index));
    if (isKept) fitTurn(body, pieceAt(body, index));
  }
}

/** How far any vertex is, along an axis, from its place in the kept shape after that has turned. */
export function softBodyDeparture(body: Solid): f32 {
  let most: f32 = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    const first = piece.begin;
    for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
      const kept = turned(piece, placeIn(body, Vector.keptShape, vertex, first));
      const apart = f32x4.abs(placeIn(body, Vector.shape, vertex, first) - kept);
      most = max(most, max(max(apart.x, apart.y), apart.z));
    }
  }
  return most;
}
