// The closest points of points, segments and triangles. Any of them may have collapsed.
// Areas come from cross products: from dot products they would lose twice the digits on a sliver.
import { clamp } from '../../core/lanes/lanes';
import { cross, inner, makeRow, Row, square, times } from '../../core/lanes/rows';

/** Edges whose angle has a smaller sine squared span no plane in f32. */
export const COLLINEAR: f32 = 1e-10;

/** `part / whole`, kept within [0, 1]. 0 / 0 gives 0. */
@inline function shareOf(part: f32, whole: f32): f32 {
  return clamp<f32>(part / whole, 0, 1);
}

/** How far along `span` the point nearest to `offset` lies, from 0 to 1. */
@inline export function closestOnSegment(offset: Row, span: Row): f32 {
  return shareOf(inner(offset, span), square(span));
}

/** To the point at `offset` from a segment's start, from the segment's nearest point. */
@inline export function offsetFromSegment(offset: Row, span: Row): Row {
  return offset - times(span, closestOnSegment(offset, span));
}

/** The point of a triangle in which a, b and c have these weights. */
@inline export function pointOfTriangle(weights: Row, a: Row, b: Row, c: Row): Row {
  return a + times(b - a, weights.y) + times(c - a, weights.z);
}

/** The weights of a, b and c in the point of their triangle that is nearest to `point`. */
export function closestOnTriangle(point: Row, a: Row, b: Row, c: Row): Row {
  const toB = b - a;
  const toC = c - a;
  const offset = point - a;
  const normal = cross(toB, toC);
  // The weights of the point's projection onto the plane, each times `whole`.
  const whole = square(normal);
  const forB = inner(cross(offset, toC), normal);
  const forC = inner(cross(toB, offset), normal);
  const hasArea = whole > square(toB) * square(toC) * COLLINEAR;
  if (hasArea && forB >= 0 && forC >= 0 && forB + forC <= whole)
    return makeRow((whole - forB - forC) / whole, forB / whole, forC / whole);

  const onAB = closestOnSegment(offset, toB);
  const onAC = closestOnSegment(offset, toC);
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
  const normal = cross(first, second);
  // The lines' nearest point, which is anywhere if they are parallel, and then each edge's answer
  // to the other's.
  const guess = shareOf(inner(cross(offset, second), normal), square(normal));
  const onSecond = closestOnSegment(times(first, guess) - offset, second);
  const onFirst = closestOnSegment(offset + times(second, onSecond), first);
  return makeRow(onFirst, onSecond, 0);
}
