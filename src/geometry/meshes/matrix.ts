// A model's matrix, as 16 numbers by columns. It uses only arithmetic and square roots, so every
// engine gets the same bits.
import { checkLength, checkNumbers, checkValues } from '../../core/arguments/arrays.js';
import type { Floats, Numbers } from '../../core/arguments/types.js';
import { FINITE } from '../../core/arguments/values.js';

/** 16 numbers by columns, or an object that has them as `elements`, as in three.js. @public */
export type Matrix = Numbers | { readonly elements: Numbers };

/** A matrix that has been inverted and multiplied may be off its last row by rounding. */
const LAST_ROW_ROUNDING = 1e-6;

/** A copy, or undefined for a matrix that is left out or changes nothing. */
export function checkMatrix(call: string, value: unknown): Float64Array | undefined {
  if (value === undefined) return undefined;
  const given = (value as { elements?: unknown } | null)?.elements ?? value;
  const numbers = checkNumbers(call, 'matrix', given, '16 numbers by columns, or { elements }');
  checkLength(call, 'matrix', numbers.length, 16, 1);
  checkValues(call, 'matrix', numbers, FINITE);
  const matrix = Float64Array.from(numbers);
  const lastRow = [3, 7, 11, 15].map((at) => matrix[at]);
  if (lastRow.some((entry, column) => Math.abs(entry - (column === 3 ? 1 : 0)) > LAST_ROW_ROUNDING))
    throw new RangeError(
      `${call}: matrix must be by columns, with 0, 0, 0, 1 at places 3, 7, 11 and 15, got ${lastRow.join(', ')}`,
    );
  return matrix.every((entry, at) => entry === (at % 5 === 0 ? 1 : 0)) ? undefined : matrix;
}

/** Of the 3 × 3 part. */
function cofactorOf(matrix: Float64Array, row: number, column: number): number {
  const entry = (down: number, across: number): number =>
    matrix[4 * ((column + across) % 3) + ((row + down) % 3)];
  return entry(1, 1) * entry(2, 2) - entry(1, 2) * entry(2, 1);
}

function determinantOf(matrix: Float64Array): number {
  return [0, 1, 2].reduce((sum, row) => sum + matrix[row] * cofactorOf(matrix, row, 0), 0);
}

export function mirrors(matrix: Float64Array | undefined, dim: number): boolean {
  if (!matrix) return false;
  return (dim === 3 ? determinantOf(matrix) : cofactorOf(matrix, 2, 2)) < 0;
}

export function inverseOf(call: string, matrix: Float64Array): Float64Array {
  const determinant = determinantOf(matrix);
  const inverse = new Float64Array(16);
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 3; column++) {
      inverse[4 * column + row] = cofactorOf(matrix, column, row) / determinant;
      inverse[12 + row] -= inverse[4 * column + row] * matrix[12 + column];
    }
  }
  if (!inverse.every(Number.isFinite))
    throw new RangeError(`${call}: matrix must have an inverse, got one that flattens the model`);
  return inverse;
}

/** In place. In 2D, z is taken as 0. */
export function transformPoints(matrix: Float64Array, points: Floats, dim: number): void {
  const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz, , shiftX, shiftY, shiftZ] = matrix;
  for (let at = 0; at < points.length; at += dim) {
    const x = points[at];
    const y = points[at + 1];
    const z = dim > 2 ? points[at + 2] : 0;
    points[at] = xx * x + yx * y + zx * z + shiftX;
    points[at + 1] = xy * x + yy * y + zy * z + shiftY;
    if (dim > 2) points[at + 2] = xz * x + yz * y + zz * z + shiftZ;
  }
}

/**
 * In place, to unit length. Normals turn by the transposed inverse of what moves the points, so it
 * takes that inverse.
 */
export function transformNormals(inverse: Float64Array, normals: Floats): void {
  const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz] = inverse;
  for (let at = 0; at < normals.length; at += 3) {
    const x = xx * normals[at] + xy * normals[at + 1] + xz * normals[at + 2];
    const y = yx * normals[at] + yy * normals[at + 1] + yz * normals[at + 2];
    const z = zx * normals[at] + zy * normals[at + 1] + zz * normals[at + 2];
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    normals[at] = x * scale;
    normals[at + 1] = y * scale;
    normals[at + 2] = z * scale;
  }
}
