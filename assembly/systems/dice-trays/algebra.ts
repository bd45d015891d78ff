// Matrices and rotations, from sums, products and square roots alone. A quaternion is a row
// (x, y, z, w).
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  zeroRow,
} from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';

export const MATRIX_BYTES: usize = 48;

/** 3 × 3, as its columns. */
@unmanaged export class Matrix {
  x: Row;
  y: Row;
  z: Row;

  @inline column(index: i32): Row {
    return v128.load(changetype<usize>(this) + ((<usize>index) << 4));
  }

  @inline setColumn(index: i32, column: Row): void {
    v128.store(changetype<usize>(this) + ((<usize>index) << 4), column);
  }

  @inline set(x: Row, y: Row, z: Row): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  @inline setRows(first: Row, second: Row, third: Row): void {
    this.x = transposed(first, second, third, zeroRow(), 0);
    this.y = transposed(first, second, third, zeroRow(), 1);
    this.z = transposed(first, second, third, zeroRow(), 2);
  }

  @inline apply(vector: Row): Row {
    return combine(this.x, this.y, this.z, vector);
  }

  @inline applyTransposed(vector: Row): Row {
    return innerWithEach(this.x, this.y, this.z, vector);
  }
}

/** The matrix whose first column is a field of a record. */
@inline export function matrixAt<R>(record: R, offset: usize): Matrix {
  return changetype<Matrix>(changetype<usize>(record) + offset);
}

/** x·weights.x + y·weights.y + z·weights.z */
@inline export function combine(x: Row, y: Row, z: Row, weights: Row): Row {
  const first = x * v128.shuffle<f32>(weights, weights, 0, 0, 0, 0);
  const second = y * v128.shuffle<f32>(weights, weights, 1, 1, 1, 1);
  return first + second + z * v128.shuffle<f32>(weights, weights, 2, 2, 2, 2);
}

/** (x·vector, y·vector, z·vector) */
@inline export function innerWithEach(x: Row, y: Row, z: Row, vector: Row): Row {
  const a = x * vector;
  const b = y * vector;
  const c = z * vector;
  const d = zeroRow();
  return transposed(a, b, c, d, 0) + transposed(a, b, c, d, 1) + transposed(a, b, c, d, 2);
}

/** Cramer's rule, for the matrix with the columns x, y and z. */
@inline export function solve(x: Row, y: Row, z: Row, right: Row): Row {
  const first = cross(y, z);
  return over(innerWithEach(first, cross(z, x), cross(x, y), right), inner(x, first));
}

/** A unit vector at right angles to a unit vector. */
@inline export function perpendicularTo(normal: Row): Row {
  const sign: f32 = normal.z < 0 ? -1 : 1;
  const share = normal.x / (sign + normal.z);
  return makeRow(<f32>1 - sign * normal.x * share, -sign * normal.y * share, -sign * normal.x);
}

/** A bit for each axis on which `a` is less than `b`. */
@inline export function axesBelow(a: Row, b: Row): i32 {
  if (IS_WIDE) return i32x4.bitmask(f32x4.lt(a, b)) & 7;
  else return (a.x < b.x ? 1 : 0) | (a.y < b.y ? 2 : 0) | (a.z < b.z ? 4 : 0);
}

@inline export function differs(a: Row, b: Row): bool {
  if (IS_WIDE) return v128.any_true(f32x4.ne(a, b));
  else return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}

@inline export function quaternionOf(vector: Row, scalar: f32): Row {
  return f32x4.replace_lane(vector, 3, scalar);
}

@inline export function noRotation(): Row {
  return f32x4(0, 0, 0, 1);
}

/** The rotation `second` after `first`. */
@inline export function compose(second: Row, first: Row): Row {
  const vector = times(first, second.w) + times(second, first.w) + cross(second, first);
  return quaternionOf(vector, second.w * first.w - inner(second, first));
}

@inline export function normalised(quaternion: Row): Row {
  return over(quaternion, sqrt<f32>(square(quaternion) + quaternion.w * quaternion.w));
}

/** As `normalised`, for one that is off by rounding only. */
@inline export function renormalised(quaternion: Row): Row {
  const excess = square(quaternion) + quaternion.w * quaternion.w - 1;
  return quaternion - times(quaternion, <f32>0.5 * excess);
}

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

/** The shortest turn that takes the unit quaternion `from` to `to`. */
export function turnBetween(from: Row, to: Row): Row {
  let change = compose(to, quaternionOf(-from, from.w));
  if (change.w < 0) change = -change;
  // Its length is the tangent of a quarter of the angle, and then of a sixteenth.
  let tangent = over(quaternionOf(change, 0), <f32>1 + change.w);
  for (let halving = 0; halving < 2; halving++) {
    tangent = over(tangent, <f32>1 + sqrt<f32>(<f32>1 + square(tangent)));
  }
  const t = square(tangent);
  const arcOverTangent = <f32>1 - t * (<f32>(1.0 / 3) - t * (<f32>0.2 - t * <f32>(1.0 / 7)));
  return times(tangent, <f32>16 * arcOverTangent);
}

@inline export function unit(vector: Row): Row {
  return over(vector, norm(vector));
}
