// Rotations, from sums, products and square roots alone. A quaternion is a row (x, y, z, w), and a
// turn is a rotation vector: an axis times an angle.
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  withoutW,
  zeroRow,
} from '../../core/lanes/rows';
import { angleOf } from '../../core/lanes/trigonometry';
import { Matrix } from './matrices';

@inline export function quaternionOf(vector: Row, scalar: f32): Row {
  return f32x4.replace_lane(vector, 3, scalar);
}

@inline export function noRotation(): Row {
  return f32x4(0, 0, 0, 1);
}

/** Of a unit quaternion. */
@inline export function inverseOf(quaternion: Row): Row {
  return quaternionOf(-quaternion, quaternion.w);
}

/** The rotation `second` after `first`. */
@inline export function compose(second: Row, first: Row): Row {
  const vector = times(first, second.w) + times(second, first.w) + cross(second, first);
  return quaternionOf(vector, second.w * first.w - inner(second, first));
}

/** A vector, turned by a unit quaternion. */
@inline export function rotate(quaternion: Row, vector: Row): Row {
  const twice = times(cross(quaternion, vector), 2);
  return vector + times(twice, quaternion.w) + cross(quaternion, twice);
}

@inline export function normalised(quaternion: Row): Row {
  return over(quaternion, sqrt<f32>(square(quaternion) + quaternion.w * quaternion.w));
}

/** As `normalised`, for one that is off by rounding only. */
@inline export function renormalised(quaternion: Row): Row {
  const excess = square(quaternion) + quaternion.w * quaternion.w - 1;
  return quaternion - times(quaternion, <f32>0.5 * excess);
}

/** The rotation matrix of a unit quaternion. */
@inline export function setAxes(axes: Matrix, quaternion: Row): void {
  const vector = quaternionOf(quaternion, 0);
  const doubled = vector + vector;
  const sines = times(doubled, quaternion.w);
  const cosine = <f32>1 - inner(doubled, vector);
  axes.x = times(doubled, vector.x) + makeRow(cosine, sines.z, -sines.y);
  axes.y = times(doubled, vector.y) + makeRow(-sines.z, cosine, sines.x);
  axes.z = times(doubled, vector.z) + makeRow(sines.y, -sines.x, cosine);
}

/** The rotation about `turn` by its length, which is at most a radian: Taylor's series. */
@inline function smallRotationBy(turn: Row): Row {
  const angleSquared = square(turn);
  const terms0 = f32x4(0.5, 0.5, 0.5, 1);
  const terms1 = f32x4(-1.0 / 48, -1.0 / 48, -1.0 / 48, -1.0 / 8);
  const terms2 = f32x4(1.0 / 3840, 1.0 / 3840, 1.0 / 3840, 1.0 / 384);
  const terms3 = f32x4(-1.0 / 645120, -1.0 / 645120, -1.0 / 645120, -1.0 / 46080);
  const early = terms0 + times(terms1, angleSquared);
  const late = terms2 + times(terms3, angleSquared);
  return quaternionOf(turn, 1) * (early + times(late, angleSquared * angleSquared));
}

const MOST_HALVINGS = 32;

function largeRotationBy(turn: Row): Row {
  let halvings = 0;
  for (; square(turn) > 1 && halvings < MOST_HALVINGS; halvings++) turn = times(turn, 0.5);
  let rotation = smallRotationBy(turn);
  for (; halvings > 0; halvings--) rotation = normalised(compose(rotation, rotation));
  return rotation;
}

/** The rotation about `turn` by its length. */
@inline export function rotationBy(turn: Row): Row {
  if (square(turn) > 1) return largeRotationBy(turn);
  return smallRotationBy(turn);
}

/** A turn, from its axis times its sine, and its cosine. */
export function rotationOf(sineAxis: Row, cosine: f32): Row {
  const sine = norm(sineAxis);
  return sine > 0 ? times(sineAxis, angleOf(sine, cosine) / sine) : zeroRow();
}

/** The shortest turn that takes the unit quaternion `from` to `to`. */
export function turnBetween(from: Row, to: Row): Row {
  let change = compose(to, inverseOf(from));
  if (change.w < 0) change = -change;
  return times(rotationOf(withoutW(change), change.w), 2);
}
