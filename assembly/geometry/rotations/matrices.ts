// 3 × 3 matrices, as three rows of four floats.
import { cross, inner, over, Row, zeroRow } from '../../core/lanes/rows';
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

  @inline clear(): void {
    this.set(zeroRow(), zeroRow(), zeroRow());
  }

  @inline add(x: Row, y: Row, z: Row): void {
    this.set(this.x + x, this.y + y, this.z + z);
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
