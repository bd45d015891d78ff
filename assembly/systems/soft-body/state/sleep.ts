// Pieces that are near each other make an island, which sleeps once all of it has been calm for a
// while. A sleeping piece keeps its grips, so it still bears on its obstacles, and a checksum of
// all that holds it in balance. It wakes when that changes, or when another piece comes near.
import { reactWithGrips } from '../../../collision/surfaces/grips';
import { pairAt } from '../../../collision/surfaces/records';
import { mixObstacles, mixRow, mixWord, NOT_STILL } from '../../../collision/surfaces/stillness';
import { maximum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { greatestAxis } from '../../../core/lanes/quads';
import { norm, readRow, Row, times, zeroRow } from '../../../core/lanes/rows';
import {
  joinPieces,
  leaderOf,
  massAt,
  Piece,
  pieceAt,
  pinOf,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
} from './body';
import { reportContacts } from './contacts';
import { stopPiece, storePieces } from './transfer';

/**
 * A piece's own scales of speed and time are √(g·size) and √(size/g). It is calm below this share
 * of the first, and must stay so for longer than half the swing of a pendulum of its size.
 */
const CALM_SPEED: f32 = 2e-4;
const CALM_TIME: f32 = 4;
/**
 * Without gravity, a step must move it by less than rounding, while sound crosses it this often.
 */
const CALM_MOVE: f32 = 1e-7;
const CALM_CROSSINGS: f32 = 100;

@inline function topSpeedOf(piece: Piece): f32 {
  return greatestAxis(maximum<Row>(piece.mostVelocity, -piece.leastVelocity));
}

/** `NOT_STILL` if something near it moves. */
function surroundingsOf(body: Solid, piece: Piece): u32 {
  let sum: u32 = 1;
  for (let axis = 0; axis < body.dim; axis++) sum = mixWord(sum, indexAt(body.gravity, axis));
  const forces = vectorOf(body, Vector.force);
  const inverseMasses = vectorOf(body, Vector.inverseMass);
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    sum = mixWord(mixRow(sum, forces + vertex), load<u32>(inverseMasses + vertex));
    if (!piece.hasPins || pinOf(body, vertex) < 0) continue;
    const target = body.pinTargets + 4 * <usize>(body.dim * pinOf(body, vertex));
    for (let axis = 0; axis < body.dim; axis++) sum = mixWord(sum, indexAt(target, axis));
    sum = mixWord(sum, reinterpret<u32>(massAt(body, vertex)));
  }
  return mixObstacles(sum, piece, vectorOf(body, Vector.origin));
}

/** Lets the sleeping pieces push on their obstacles until `time`. */
function restUntil(body: Solid, time: f64): void {
  if (time > body.sleptUntil) reactWithGrips(body.search, <f32>(time - body.sleptUntil), 1);
  body.sleptUntil = time;
}

/** `Vector.pinForce` is a mean over the step, to which the time that it slept still counts. */
function keepPinForces(body: Solid, piece: Piece): void {
  const share = <f32>(body.time / body.step);
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX)
    setRowAt(
      body,
      Vector.pinForce,
      vertex,
      share > 0 ? times(rowAt(body, Vector.pinForce, vertex), share) : zeroRow(),
    );
}

export function wakePiece(body: Solid, piece: Piece): void {
  restUntil(body, body.time);
  piece.isAsleep = 0;
  piece.calm = 0;
  piece.surroundings = 0;
  keepPinForces(body, piece);
}

/** Opens a step: wakes the pieces that have been disturbed, and counts those that are awake. */
export function softBodyWake(body: Solid): i32 {
  let awake = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.isPlaced) piece.calm = 0;
    if (!piece.isAsleep) keepPinForces(body, piece);
    else if (!body.maySleep || piece.isPlaced || topSpeedOf(piece) > 0) wakePiece(body, piece);
    else if (surroundingsOf(body, piece) != piece.surroundings) wakePiece(body, piece);
    if (!piece.isAsleep) awake++;
  }
  return awake;
}

export function softBodyWakeAll(body: Solid): void {
  for (let index = 0; index < body.pieceCount; index++)
    if (pieceAt(body, index).isAsleep) wakePiece(body, pieceAt(body, index));
}

/** Joins the pieces of each pair. With `isWhole`, all pieces are one island. */
export function findIslands(body: Solid, isWhole: bool): void {
  for (let index = 0; index < body.pieceCount; index++) {
    pieceAt(body, index).partner = pieceAt(body, isWhole ? 0 : index);
    pieceAt(body, index).mark = 0;
  }
  for (let index = 0; index < body.search.pairCount; index++) {
    const pair = pairAt(body.search, index);
    if (changetype<usize>(pair.second))
      joinPieces(changetype<Piece>(pair.first), changetype<Piece>(pair.second));
  }
}

/** Books the step on a piece's `calm`, and tells whether that is long enough. */
function isReadyToSleep(body: Solid, piece: Piece): bool {
  const dt = <f32>body.step;
  const gravity = norm(readRow(body.gravity, body.dim));
  const calmSpeed = max(CALM_SPEED * sqrt(gravity * piece.size), (CALM_MOVE * piece.size) / dt);
  const isCalm = topSpeedOf(piece) <= calmSpeed && piece.sunk < piece.slack;
  piece.calm = isCalm ? piece.calm + dt : 0;
  const needed =
    gravity > 0
      ? CALM_TIME * sqrt(piece.size / gravity)
      : (CALM_CROSSINGS * piece.size) / piece.waveSpeed;
  if (!(isCalm && piece.calm >= needed)) return false;
  piece.surroundings = surroundingsOf(body, piece);
  return piece.surroundings != NOT_STILL;
}

function putIslandsToSleep(body: Solid, isWhole: bool): void {
  findIslands(body, isWhole);
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (!piece.isAsleep && !isReadyToSleep(body, piece)) leaderOf(piece).mark = 1;
  }
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.isAsleep) continue;
    if (leaderOf(piece).mark) {
      piece.surroundings = 0;
      continue;
    }
    piece.isAsleep = 1;
    stopPiece(body, piece);
  }
}

/** Closes a step. With `isWhole`, no piece sleeps until all can. */
export function softBodyClose(body: Solid, isWhole: bool): void {
  restUntil(body, body.step);
  storePieces(body);
  if (body.maySleep && !body.hasGivenUp) putIslandsToSleep(body, isWhole);
}

/** For a step in which every piece sleeps. */
export function softBodyReportSleep(body: Solid): void {
  body.contactEnergy = reportContacts(body);
}
