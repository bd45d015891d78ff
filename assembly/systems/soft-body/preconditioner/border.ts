// Changes the kept factor's matrix by a few terms ±u·uᵀ, with no new factor. With A = L·Lᵀ, the
// terms' signs Σ and the columns y = L⁻¹u in Y, the Woodbury identity gives
//   (A + U·Σ·Uᵀ)⁻¹ = L⁻ᵀ(I − Y·S⁻¹·Yᵀ)L⁻¹, where S = Σ + YᵀY.
// A term touches few vertices, so its y is zero off the fronts between theirs and the root. It may
// join vertices that share no element, which the factor itself has no room for.
import { Row, times } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { addTo } from '../../../core/pack/operand';
import { spinOfImpulse, Yielder } from '../implicit/yielding';
import { addressAt, Front, Solid, Vector, vectorOf, VERTEX, weightAt, wordOf } from '../state/body';
import { addScaled, sumOfProducts } from '../state/vectors';
import { eliminate, passBoundary } from './substitute';
import { unturned } from './turning';

@unmanaged export class Border {
  count: i32;
  capacity: i32;
  /** A `Term` for each. */
  terms: usize;
  /** The terms' segments, one after another. */
  pool: usize;
  poolEnd: usize;
  poolLimit: usize;
  /** S = T·D·Tᵀ. The rows of T without their diagonal, each padded to whole rows of four. */
  triangle: usize;
  /** A float for each term, padded likewise. */
  shares: usize;
  /** The front of each vertex. */
  frontOf: usize;
}

@unmanaged export class BorderTerm {
  firstSegment: usize;
  endSegment: usize;
  /** Its row of T, which is zero before byte `skipped`. */
  row: usize;
  skipped: usize;
  pivot: f32;
}

/** The part of a y in one front's own rows, or in a yielding obstacle's. The floats follow it. */
@unmanaged class Segment {
  /** A term's segments go from the highest place to the lowest. */
  place: i32;
  bytes: usize;
  /** Where those rows lie between the forward and the backward solve. */
  values: usize;
  padding: i32;

  @inline get floats(): usize {
    return changetype<usize>(this) + offsetof<Segment>();
  }
  @inline get end(): usize {
    return this.floats + this.bytes;
  }
}

/** A pivot below this share of the numbers that cancel in it is mostly rounding. */
const LEAST_PIVOT: f32 = 2e-5;
/** Where `addTerm` lists fronts. Its caller may use the scratch below. */
export const PATH_SCRATCH: usize = 65536;

@inline export function borderOf(body: Solid): Border {
  return changetype<Border>(body.border);
}

@inline function termAt(border: Border, index: i32): BorderTerm {
  return changetype<BorderTerm>(border.terms + <usize>index * offsetof<BorderTerm>());
}

/** The bytes of `count` floats, padded to whole rows. */
@inline function paddedBytes(count: i32): usize {
  return ((<usize>(count + 3)) >> 2) << 4;
}

/** Adds the fronts from `front` to the root to a list that is in falling order, and zeroes them. */
function listPath(front: Front, list: usize, length: i32): i32 {
  for (let entry = 0; changetype<usize>(front); front = front.parent) {
    while (entry < length && changetype<Front>(addressAt(list, entry)).index > front.index) entry++;
    if (entry < length && addressAt(list, entry) == changetype<usize>(front)) break;
    const place = list + 4 * <usize>entry;
    memory.copy(place + 4, place, 4 * <usize>(length - entry));
    store<Front>(place, front);
    length++;
    memory.fill(front.values, 0, (<usize>front.tiles) << 4);
  }
  return length;
}

/** Room for a segment at the end of the pool; 0 if there is none. */
function addSegment(border: Border, place: i32, values: usize, bytes: usize): Segment {
  if (border.poolEnd + offsetof<Segment>() + bytes > border.poolLimit)
    return changetype<Segment>(0);
  const segment = changetype<Segment>(border.poolEnd);
  segment.place = place;
  segment.bytes = bytes;
  segment.values = values;
  border.poolEnd = segment.end;
  return segment;
}

/** Stores y for a push along `direction`, shared among vertices by weights. */
function solveVertices(
  body: Solid,
  vertices: usize,
  weights: usize,
  count: i32,
  direction: Row,
): bool {
  const border = borderOf(body);
  const path = threadScratch + PATH_SCRATCH;
  let length = 0;
  for (let corner = 0; corner < count; corner++) {
    const vertex = addressAt(vertices, corner);
    if (weightAt(body, vertex) == 0) continue;
    const front = load<Front>(wordOf(border.frontOf, vertex));
    length = listPath(front, path, length);
    const push = unturned(body, vertex, times(direction, load<f32>(weights + 4 * <usize>corner)));
    const row = front.values + 4 * <usize>(body.dim * (<i32>(vertex / VERTEX) - front.begin));
    addTo(row, push.x);
    addTo(row + 4, push.y);
    if (body.dim == 3) addTo(row + 8, push.z);
  }
  for (let entry = 0; entry < length; entry++) {
    const front = changetype<Front>(addressAt(path, entry));
    eliminate(front);
    if (front.boundaryNodes > 0) passBoundary(body, front, true);
    if (front.ownTiles == 0) continue;
    const segment = addSegment(border, front.index, front.values, (<usize>front.ownTiles) << 4);
    if (!changetype<usize>(segment)) return false;
    memory.copy(segment.floats, front.values, segment.bytes);
  }
  return true;
}

/** The same for the obstacle's side of the push. Its part of L is the root of its weight. */
function solveYielder(body: Solid, yielder: Yielder, point: Row, direction: Row): bool {
  const values = vectorOf(body, Vector.direction) + yielder.offset;
  const segment = addSegment(borderOf(body), -(<i32>yielder.offset), values, 2 * VERTEX);
  if (!changetype<usize>(segment)) return false;
  const push = times(direction, <f32>-1 / sqrt(weightAt(body, yielder.offset)));
  store<Row>(segment.floats, push);
  store<Row>(segment.floats, spinOfImpulse(yielder, point, push), VERTEX);
  return true;
}

function productOf(first: BorderTerm, second: BorderTerm): f32 {
  let sum: f32 = 0;
  let a = changetype<Segment>(first.firstSegment);
  let b = changetype<Segment>(second.firstSegment);
  while (changetype<usize>(a) < first.endSegment && changetype<usize>(b) < second.endSegment) {
    const ahead = a.place - b.place;
    if (ahead == 0) sum += sumOfProducts(a.floats, b.floats, a.bytes);
    if (ahead >= 0) a = changetype<Segment>(a.end);
    if (ahead <= 0) b = changetype<Segment>(b.end);
  }
  return sum;
}

/** Solves T·x = b in place. b is zero before entry `first`. */
function solveTriangle(border: Border, values: usize, first: i32): void {
  const zeros = ((<usize>first) >> 2) << 4;
  for (let index = first + 1; index < border.count; index++) {
    const term = termAt(border, index);
    const from = max(term.skipped, zeros);
    const known = sumOfProducts(term.row + from, values + from, paddedBytes(index) - from);
    addTo(values + 4 * <usize>index, -known);
  }
}

/** Gives S's factor a row for `term`. Its pivot is 0 if rounding leaves that in doubt. */
function extendTriangle(border: Border, term: BorderTerm, sign: f32): void {
  const count = border.count;
  const row = count == 0 ? border.triangle : termAt(border, count - 1).row + paddedBytes(count - 1);
  memory.fill(row, 0, paddedBytes(count));
  let first = count;
  for (let index = count - 1; index >= 0; index--) {
    const product = productOf(term, termAt(border, index));
    store<f32>(row + 4 * <usize>index, product);
    if (product != 0) first = index;
  }
  solveTriangle(border, row, first);
  const squared = productOf(term, term);
  let pivot = <f64>sign + <f64>squared;
  for (let index = first; index < count; index++) {
    const entry = load<f32>(row + 4 * <usize>index);
    const scaled = entry / termAt(border, index).pivot;
    pivot -= <f64>entry * <f64>scaled;
    store<f32>(row + 4 * <usize>index, scaled);
  }
  term.row = row;
  term.skipped = ((<usize>first) >> 2) << 4;
  term.pivot = sign * <f32>pivot > LEAST_PIVOT * (squared + 1) ? <f32>pivot : 0;
}

/**
 * Adds sign·u·uᵀ, where u is `direction` at each of `count` vertices, times its weight, and the
 * opposite at `point` of `yielder` if there is one. False, with nothing changed, if it cannot,
 * or if that would stiffen the matrix by no more than the factor `leastGain`.
 */
export function addTerm(
  body: Solid,
  vertices: usize,
  weights: usize,
  count: i32,
  yielder: Yielder,
  point: Row,
  direction: Row,
  sign: f32,
  leastGain: f32,
): bool {
  const border = borderOf(body);
  if (border.count == border.capacity) return false;
  const term = termAt(border, border.count);
  term.firstSegment = border.poolEnd;
  let hasRoom = solveVertices(body, vertices, weights, count, direction);
  if (hasRoom && changetype<usize>(yielder))
    hasRoom = solveYielder(body, yielder, point, direction);
  term.endSegment = border.poolEnd;
  if (hasRoom) extendTriangle(border, term, sign);
  if (hasRoom && abs(term.pivot) > leastGain) {
    border.count++;
    return true;
  }
  border.poolEnd = term.firstSegment;
  return false;
}

/** Multiplies by I − Y·S⁻¹·Yᵀ, between the forward and the backward solve. */
export function applyBorder(body: Solid): void {
  const border = borderOf(body);
  const shares = border.shares;
  memory.fill(shares, 0, paddedBytes(border.count));
  for (let index = 0; index < border.count; index++) {
    const term = termAt(border, index);
    for (let at = term.firstSegment; at < term.endSegment; at = changetype<Segment>(at).end) {
      const segment = changetype<Segment>(at);
      addTo(
        shares + 4 * <usize>index,
        sumOfProducts(segment.floats, segment.values, segment.bytes),
      );
    }
  }
  solveTriangle(border, shares, 0);
  for (let index = 0; index < border.count; index++) {
    const share = shares + 4 * <usize>index;
    store<f32>(share, load<f32>(share) / termAt(border, index).pivot);
  }
  for (let index = border.count - 1; index >= 0; index--) {
    const term = termAt(border, index);
    const share = load<f32>(shares + 4 * <usize>index);
    addScaled(
      shares + term.skipped,
      -share,
      term.row + term.skipped,
      paddedBytes(index) - term.skipped,
    );
    for (let at = term.firstSegment; at < term.endSegment; at = changetype<Segment>(at).end) {
      const segment = changetype<Segment>(at);
      addScaled(segment.values, -share, segment.floats, segment.bytes);
    }
  }
}
