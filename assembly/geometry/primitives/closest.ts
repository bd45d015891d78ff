// The closest points of a vertex and a triangle, and of two edges. Any of them may have collapsed.
import { clamp } from '../../core/lanes/lanes';
import { inner, makeRow, Row, square, times } from '../../core/lanes/rows';

/** `part / whole`, kept within [0, 1]. 0 / 0 gives 0. */
@inline function shareOf(part: f32, whole: f32): f32 {
  return clamp<f32>(part / whole, 0, 1);
}

/** How far along `span` the point nearest to `offset` lies, from 0 to 1. */
@inline export function closestOnSegment(offset: Row, span: Row): f32 {
  return shareOf(inner(offset, span), square(span));
}

/** The weights of a, b and c in the point of their triangle that is nearest to `point`. */
export function closestOnTriangle(point: Row, a: Row, b: Row, c: Row): Row {
  const toB = b - a;
  const toC = c - a;
  const offset = point - a;
  const bb = square(toB);
  const bc = inner(toB, toC);
  const cc = square(toC);
  const alongB = inner(offset, toB);
  const alongC = inner(offset, toC);
  // The weights of the point's projection onto the plane, each times `whole`.
  const whole = bb * cc - bc * bc;
  const forB = cc * alongB - bc * alongC;
  const forC = bb * alongC - bc * alongB;
  const hasArea = whole > bb * cc * <f32>1e-6;
  if (hasArea && forB >= 0 && forC >= 0 && forB + forC <= whole)
    return makeRow((whole - forB - forC) / whole, forB / whole, forC / whole);

  const onAB = shareOf(alongB, bb);
  const onAC = shareOf(alongC, cc);
  const onBC = closestOnSegment(point - b, c - b);
  const fromAB = square(offset - times(toB, onAB));
  const fromAC = square(offset - times(toC, onAC));
  const fromBC = square(point - b - times(c - b, onBC));
  const one: f32 = 1;
  if (fromAB <= fromAC && fromAB <= fromBC) return makeRow(one - onAB, onAB, 0);
  return fromAC <= fromBC ? makeRow(one - onAC, 0, onAC) : makeRow(0, one - onBC, onBC);
}

/** How far along ab (x) and along cd (y) the two edges are nearest to each other, from 0 to 1. */
export function closestOnSegments(a: Row, b: Row, c: Row, d: Row): Row {
  const first = b - a;
  const second = d - c;
  const offset = c - a;
  const firstSquared = square(first);
  const secondSquared = square(second);
  const overlap = inner(first, second);
  const alongFirst = inner(offset, first);
  const alongSecond = inner(offset, second);
  // The lines' nearest point, which is anywhere if they are parallel, and then each edge's answer
  // to the other's.
  const guess = shareOf(
    alongFirst * secondSquared - alongSecond * overlap,
    firstSquared * secondSquared - overlap * overlap,
  );
  const onSecond = shareOf(guess * overlap - alongSecond, secondSquared);
  const onFirst = shareOf(onSecond * overlap + alongFirst, firstSquared);
  return makeRow(onFirst, onSecond, 0);
}
