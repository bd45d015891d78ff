// closest.ts for four pairs at a time, with no branch. They work in static memory, so one thread
// at a time may call them.
import { clamp, lengthSquared, minimum } from '../../core/lanes/lanes';
import { Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { Triple, TRIPLE_BYTES } from '../../core/lanes/triples';
import { COLLINEAR } from './closest';

const NORMAL = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const TURNED = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const FROM = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const SIDE = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));

/** `part / whole`, kept within [0, 1]. 0 / 0 gives 0. */
@inline function sharesOf(part: Quad, whole: Quad): Quad {
  return clamp<Quad>(part / whole, quadOf(0), quadOf(1));
}

@inline function sharesAlong(offset: Triple, span: Triple): Quad {
  return sharesOf(offset.dot(span), span.dot(span));
}

@inline function squaredDistances(offset: Triple, span: Triple, share: Quad): Quad {
  return lengthSquared<Quad>(
    offset.x - span.x * share,
    offset.y - span.y * share,
    offset.z - span.z * share,
  );
}

/** Sets the weights of a, b and c in their triangle's point that is nearest to a + `offset`. */
@inline export function closestOnFourTriangles(
  offset: Triple,
  toB: Triple,
  toC: Triple,
  weights: Triple,
): void {
  const zero = quadOf(0);
  const one = quadOf(1);
  FROM.setDifference(offset, toB);
  SIDE.setDifference(toC, toB);
  const onAB = sharesAlong(offset, toB);
  const onAC = sharesAlong(offset, toC);
  const onBC = sharesAlong(FROM, SIDE);
  const fromAB = squaredDistances(offset, toB, onAB);
  const fromAC = squaredDistances(offset, toC, onAC);
  const fromBC = squaredDistances(FROM, SIDE, onBC);
  const fromA = minimum<Quad>(fromAB, fromAC);
  const rimB = whereLess(fromBC, fromA, one - onBC, whereLess(fromAC, fromAB, zero, onAB));
  const rimC = whereLess(fromBC, fromA, onBC, whereLess(fromAC, fromAB, onAC, zero));

  NORMAL.setCross(toB, toC);
  TURNED.setCross(NORMAL, offset);
  // The weights of the point's projection onto the plane, each times `whole`.
  const whole = NORMAL.dot(NORMAL);
  const forB = TURNED.dot(toC);
  const forC = -TURNED.dot(toB);
  const area = whole - toB.dot(toB) * toC.dot(toC) * quadOf(COLLINEAR);
  const within = minimum<Quad>(minimum<Quad>(forB, forC), minimum<Quad>(whole - forB - forC, area));
  const b = whereLess(zero, within, forB / whole, rimB);
  const c = whereLess(zero, within, forC / whole, rimC);
  weights.set(one - b - c, b, c);
}

/**
 * Sets how far along `first` (x) and along `second` (y) two edges are nearest to each other.
 * `offset` leads from the first one's start to the second's.
 */
@inline export function closestOnFourSegments(
  first: Triple,
  second: Triple,
  offset: Triple,
  shares: Triple,
): void {
  NORMAL.setCross(first, second);
  TURNED.setCross(offset, second);
  const guess = sharesOf(TURNED.dot(NORMAL), NORMAL.dot(NORMAL));
  const common = first.dot(second);
  shares.y = sharesOf(guess * common - offset.dot(second), second.dot(second));
  shares.x = sharesOf(shares.y * common + offset.dot(first), first.dot(first));
}
