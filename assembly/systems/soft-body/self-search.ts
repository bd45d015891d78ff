// Finds the pairs that self-contact.ts is to follow: first the pieces whose boxes meet, and then
// their vertices, faces and ridges. Each search is in a frame that moves with one of its pieces, so
// that speed alone brings no pairs.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import { inner, over, Row, square, uniformRow, zeroRow } from '../../core/lanes/rows';
import { findClosePairs, PairSearch, searchBytes } from '../../geometry/proximity/pairs';
import { Piece, pieceAt, rowAt, setRowAt, Solid, Vector, vectorOf, VERTEX } from './state/body';
import {
  beginMeetings,
  brokenContacts,
  findNormals,
  findRidge,
  meetEdge,
  meetFace,
  scoutEdge,
  scoutFace,
} from './self-contact';
import { edgeAt, faceAt, Skin } from './surface';
import { softBodyCombine, softBodyLargest } from './state/vectors';

/** A piece's part of the surface. */
@unmanaged export class Shell {
  firstFace: i32;
  endFace: i32;
  firstEdge: i32;
  endEdge: i32;
  /** How far its boxes reach past it. */
  margin: f32;
}

/**
 * Vertices, faces or edges that have been picked for a search: their indices, and their corners.
 */
@unmanaged export class Picked {
  items: usize;
  corners: usize;
  cornerCount: i32;
  count: i32;
}

/** The memory of a search. */
@unmanaged export class SelfSearch {
  shells: usize;
  /** The lowest and highest corner of each piece's swept box. */
  lows: usize;
  highs: usize;
  first: Picked;
  second: Picked;
  work: usize;
  /** Pairs of pieces, one search's pairs, and those of all searches that may meet. */
  piecePairs: usize;
  mostPiecePairs: i32;
  found: usize;
  kept: usize;
  keptCount: i32;
  mostPairs: i32;
}

const SEARCH = changetype<PairSearch>(memory.data(offsetof<PairSearch>(), 16));
/** The box in which items are picked. */
const LOW = memory.data(16, 16);
const HIGH = memory.data(16, 16);
/** A kept pair of edges has this added to its first index. */
const IS_EDGES = 1 << 30;
/** A solution within this share of the body's size of the last search's move needs no new one. */
const SAME_MOVE: f32 = 2e-4;

export function softBodySearchBytes(items: i32): usize {
  return searchBytes(items, items);
}

@inline function searchOf(skin: Skin): SelfSearch {
  return changetype<SelfSearch>(skin.search);
}

@inline function shellAt(skin: Skin, piece: i32): Shell {
  return changetype<Shell>(searchOf(skin).shells + <usize>piece * offsetof<Shell>());
}

function meanOf(body: Solid, vector: Vector, piece: Piece): Row {
  const first = rowAt(body, vector, load<usize>(piece.firstVertex));
  let sum = zeroRow();
  for (let at = piece.firstVertex; at < piece.endVertex; at += 4)
    sum += rowAt(body, vector, load<usize>(at)) - first;
  return first + over(sum, <f32>((piece.endVertex - piece.firstVertex) >> 2));
}

/**
 * Puts the ends of a piece's paths, seen from a frame that moves by `frame`, in `Vector.residual`,
 * and stores its box.
 */
function placePiece(body: Solid, skin: Skin, index: i32, frame: Row): void {
  const piece = pieceAt(body, index);
  let low = rowAt(body, Vector.origin, load<usize>(piece.firstVertex));
  let high = low;
  for (let at = piece.firstVertex; at < piece.endVertex; at += 4) {
    const vertex = load<usize>(at);
    const start = rowAt(body, Vector.origin, vertex);
    const end = start + (rowAt(body, Vector.move, vertex) - frame);
    setRowAt(body, Vector.residual, vertex, end);
    low = minimum<Row>(low, minimum<Row>(start, end));
    high = maximum<Row>(high, maximum<Row>(start, end));
  }
  const margin = uniformRow(shellAt(skin, index).margin, body.dim);
  store<Row>(searchOf(skin).lows + <usize>index * VERTEX, low - margin);
  store<Row>(searchOf(skin).highs + <usize>index * VERTEX, high + margin);
}

/** A surface whose every face looks away from one point cannot cross itself. */
function isStarShaped(body: Solid, skin: Skin, index: i32): bool {
  const shell = shellAt(skin, index);
  const center = meanOf(body, Vector.origin, pieceAt(body, index));
  const centerMove = meanOf(body, Vector.move, pieceAt(body, index));
  for (let each = shell.firstFace; each < shell.endFace; each++) {
    const face = faceAt(skin, each);
    const start = rowAt(body, Vector.origin, face.a) - center;
    const end = start + (rowAt(body, Vector.move, face.a) - centerMove);
    if (!(inner(start, face.startNormal) > 0 && inner(end, face.endNormal) > 0)) return false;
  }
  return true;
}

/** Adds an item if its swept box meets the one at `LOW` and `HIGH`. */
function pick(body: Solid, picked: Picked, item: i32, a: usize, b: usize, c: usize): void {
  const place = picked.count * picked.cornerCount;
  let low = rowAt(body, Vector.origin, a);
  let high = low;
  for (let corner = 0; corner < picked.cornerCount; corner++) {
    const vertex = corner == 0 ? a : corner == 1 ? b : c;
    const start = rowAt(body, Vector.origin, vertex);
    const end = rowAt(body, Vector.residual, vertex);
    low = minimum<Row>(low, minimum<Row>(start, end));
    high = maximum<Row>(high, maximum<Row>(start, end));
    setIndex(picked.corners, place + corner, <i32>(vertex / VERTEX));
  }
  const apart = maximum<Row>(low - load<Row>(HIGH), load<Row>(LOW) - high);
  if (apart.x <= 0 && apart.y <= 0 && apart.z <= 0) setIndex(picked.items, picked.count++, item);
}

function beginPicking(skin: Skin, picked: Picked, cornerCount: i32, piece: i32, near: i32): void {
  const reach = f32x4.splat(shellAt(skin, piece).margin);
  picked.count = 0;
  picked.cornerCount = cornerCount;
  store<Row>(LOW, load<Row>(searchOf(skin).lows + <usize>near * VERTEX) - reach);
  store<Row>(HIGH, load<Row>(searchOf(skin).highs + <usize>near * VERTEX) + reach);
}

function pickVertices(body: Solid, skin: Skin, picked: Picked, index: i32, near: i32): void {
  const piece = pieceAt(body, index);
  beginPicking(skin, picked, 1, index, near);
  for (let at = piece.firstVertex; at < piece.endVertex; at += 4) {
    const vertex = load<usize>(at);
    const isOnSurface = square(rowAt(body, Vector.spare, vertex)) > 0;
    if (isOnSurface) pick(body, picked, <i32>(vertex / VERTEX), vertex, vertex, vertex);
  }
}

function pickFaces(body: Solid, skin: Skin, picked: Picked, index: i32, near: i32): void {
  const shell = shellAt(skin, index);
  beginPicking(skin, picked, body.dim, index, near);
  for (let each = shell.firstFace; each < shell.endFace; each++) {
    const face = faceAt(skin, each);
    pick(body, picked, each, face.a, face.b, face.c);
  }
}

function pickRidges(body: Solid, skin: Skin, picked: Picked, index: i32, near: i32): void {
  const shell = shellAt(skin, index);
  beginPicking(skin, picked, 2, index, near);
  for (let each = shell.firstEdge; each < shell.endEdge; each++) {
    const edge = edgeAt(skin, each);
    const count = picked.count;
    pick(body, picked, each, edge.a, edge.b, edge.b);
    if (picked.count > count && !findRidge(body, edge)) picked.count = count;
  }
}

/** Keeps a pair that may meet. */
function scout(body: Solid, skin: Skin, first: i32, second: i32, areEdges: bool): void {
  const search = searchOf(skin);
  if (areEdges && first > second) {
    scout(body, skin, second, first, true);
    return;
  }
  const isWanted = areEdges
    ? scoutEdge(body, skin, first, second)
    : scoutFace(body, skin, <usize>first * VERTEX, second);
  if (!isWanted || search.keptCount == search.mostPairs) return;
  setIndex(search.kept, 2 * search.keptCount, areEdges ? first + IS_EDGES : first);
  setIndex(search.kept, 2 * search.keptCount + 1, second);
  search.keptCount++;
}

/**
 * Pairs the items [begin, end) of `first` with those of `second`. Pairs that do not fit are found
 * in halves.
 */
function pairPicked(
  body: Solid,
  skin: Skin,
  first: Picked,
  begin: i32,
  end: i32,
  second: Picked,
): void {
  const search = searchOf(skin);
  const isWhole = first == second && end - begin == first.count;
  SEARCH.first = first.corners + 4 * <usize>(begin * first.cornerCount);
  SEARCH.firstCorners = first.cornerCount;
  SEARCH.firstCount = end - begin;
  SEARCH.second = second.corners;
  SEARCH.secondCorners = isWhole ? 0 : second.cornerCount;
  SEARCH.secondCount = second.count;
  const count = findClosePairs(SEARCH);
  if (count > search.mostPairs) {
    const middle = (begin + end) >> 1;
    pairPicked(body, skin, first, begin, middle, second);
    pairPicked(body, skin, first, middle, end, second);
    return;
  }
  for (let pair = 0; pair < count; pair++) {
    const own = indexAt(first.items, begin + indexAt(search.found, 2 * pair));
    const other = indexAt(second.items, indexAt(search.found, 2 * pair + 1));
    scout(body, skin, own, other, first.cornerCount == 2);
  }
}

function pairVertices(body: Solid, skin: Skin, own: i32, other: i32): void {
  const search = searchOf(skin);
  pickVertices(body, skin, search.first, own, other);
  if (search.first.count == 0) return;
  pickFaces(body, skin, search.second, other, own);
  pairPicked(body, skin, search.first, 0, search.first.count, search.second);
}

/** They may be one piece. */
function pairPieces(body: Solid, skin: Skin, own: i32, other: i32): void {
  const search = searchOf(skin);
  const frame = meanOf(body, Vector.move, pieceAt(body, own));
  placePiece(body, skin, own, frame);
  if (other != own) placePiece(body, skin, other, frame);
  SEARCH.start = vectorOf(body, Vector.origin);
  SEARCH.end = vectorOf(body, Vector.residual);
  SEARCH.margin = (shellAt(skin, own).margin + shellAt(skin, other).margin) / 2;
  SEARCH.pairs = search.found;
  SEARCH.capacity = search.mostPairs;
  pairVertices(body, skin, own, other);
  if (other != own) pairVertices(body, skin, other, own);
  pickRidges(body, skin, search.first, own, other);
  if (other != own) pickRidges(body, skin, search.second, other, own);
  pairPicked(
    body,
    skin,
    search.first,
    0,
    search.first.count,
    other == own ? search.first : search.second,
  );
}

/** Lists the pairs of pieces whose swept boxes meet. */
function findPiecePairs(body: Solid, skin: Skin): i32 {
  const search = searchOf(skin);
  const picked = search.first;
  picked.count = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    if (shellAt(skin, index).firstFace == shellAt(skin, index).endFace) continue;
    placePiece(body, skin, index, zeroRow());
    setIndex(picked.items, picked.count++, index);
  }
  // A box is the path from its lowest corner to its highest.
  SEARCH.start = search.lows;
  SEARCH.end = search.highs;
  SEARCH.margin = 0;
  SEARCH.first = picked.items;
  SEARCH.firstCorners = 1;
  SEARCH.firstCount = picked.count;
  SEARCH.secondCorners = 0;
  SEARCH.pairs = search.piecePairs;
  SEARCH.capacity = search.mostPiecePairs;
  const count = min(findClosePairs(SEARCH), search.mostPiecePairs);
  for (let entry = 0; entry < 2 * count; entry++)
    setIndex(search.piecePairs, entry, indexAt(picked.items, indexAt(search.piecePairs, entry)));
  return count;
}

/**
 * Adds the body's contacts with itself along `Vector.move`. Returns how many of them that breaks.
 */
export function softBodyMeetItself(body: Solid, isSolved: bool): i32 {
  const skin = changetype<Skin>(body.surface);
  const search = searchOf(skin);
  if (isSolved) {
    softBodyCombine(body, Vector.residual, Vector.move, -1, Vector.searchedMove);
    if (softBodyLargest(body, Vector.residual) < SAME_MOVE * body.size) return 0;
  }
  memory.copy(vectorOf(body, Vector.searchedMove), vectorOf(body, Vector.move), body.vectorBytes);
  SEARCH.work = search.work;
  search.keptCount = 0;
  beginMeetings(body, skin, isSolved);
  findNormals(body, skin);
  for (let pair = 0, count = findPiecePairs(body, skin); pair < count; pair++)
    pairPieces(
      body,
      skin,
      indexAt(search.piecePairs, 2 * pair),
      indexAt(search.piecePairs, 2 * pair + 1),
    );
  for (let index = 0; index < body.pieceCount; index++)
    if (!isStarShaped(body, skin, index)) pairPieces(body, skin, index, index);

  for (let pair = 0; pair < search.keptCount; pair++) {
    const first = indexAt(search.kept, 2 * pair);
    const second = indexAt(search.kept, 2 * pair + 1);
    if (first >= IS_EDGES) meetEdge(body, skin, first - IS_EDGES, second);
    else meetFace(body, skin, <usize>first * VERTEX, second);
  }
  return brokenContacts();
}
