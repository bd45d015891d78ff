// The centre of mass and the inertia of a solid polyhedron, summed over tetrahedra.
import {
  AXES,
  cross,
  dot,
  meanOf,
  minus,
  ORIGIN,
  plus,
  times,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import type { Loop } from './hull.js';

/** Principal values that differ by less than this share count as equal. */
const ISOTROPIC = 2e-6;

interface Tetrahedron {
  /** From the common fourth corner. */
  readonly corners: Vector[];
  readonly volume: number;
}

function tetrahedraOf(
  points: readonly Vector[],
  faces: readonly Loop[],
  apex: Vector,
): Tetrahedron[] {
  return faces.flatMap(([first, ...rest]) =>
    rest.slice(1).map((third, place) => {
      const [a, b, c] = [first, rest[place], third].map((index) => minus(points[index], apex));
      return { corners: [a, b, c], volume: dot(a, cross(b, c)) / 6 };
    }),
  );
}

const volumeOf = (parts: readonly Tetrahedron[]): number =>
  parts.reduce((sum, { volume }) => sum + volume, 0);

export function centreOfMass(points: readonly Vector[], faces: readonly Loop[]): Vector {
  const apex = meanOf(points);
  const parts = tetrahedraOf(points, faces, apex);
  const moment = parts
    .map(({ corners, volume }) => times(corners.reduce(plus), volume / 4))
    .reduce(plus);
  return plus(apex, times(moment, 1 / volumeOf(parts)));
}

/** The columns of the inertia tensor about the origin, at a mass of 1. */
function inertiaOf(points: readonly Vector[], faces: readonly Loop[]): Vector[] {
  const parts = tetrahedraOf(points, faces, ORIGIN);
  const total = volumeOf(parts);
  // Over a tetrahedron with the corners c, whose sum is s, r·rᵀ averages (Σ c·cᵀ + s·sᵀ) / 20.
  const moments = AXES.map((_, axis) =>
    parts
      .flatMap(({ corners, volume }) =>
        [...corners, corners.reduce(plus)].map((term) =>
          times(term, (term[axis] * volume) / (20 * total)),
        ),
      )
      .reduce(plus),
  );
  const trace = moments[0][0] + moments[1][1] + moments[2][2];
  return moments.map((column, axis) => minus(times(AXES[axis], trace), column));
}

/** Of a symmetric matrix. It lies between the turning points of the characteristic polynomial. */
function middleEigenvalue(matrix: readonly Vector[]): number {
  const shifted = (value: number): Vector[] =>
    matrix.map((column, axis) => minus(column, times(AXES[axis], value)));
  const mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3;
  const spread = Math.sqrt(shifted(mean).reduce((sum, column) => sum + dot(column, column), 0) / 6);
  let low = mean - spread;
  let high = mean + spread;
  for (let halving = 0; halving < 48; halving++) {
    const middle = (low + high) / 2;
    const [x, y, z] = shifted(middle);
    if (dot(x, cross(y, z)) < 0) low = middle;
    else high = middle;
  }
  return low;
}

/** The inverse of an inertia tensor is `inverseInertia` · (1 + `deviation`). */
export interface InverseInertia {
  readonly inverseInertia: number;
  /** Undefined if it is 0. */
  readonly deviation: Vector[] | undefined;
}

/** About the origin, at a mass of 1. */
export function inverseInertiaOf(
  points: readonly Vector[],
  faces: readonly Loop[],
): InverseInertia {
  const [x, y, z] = inertiaOf(points, faces);
  const determinant = dot(x, cross(y, z));
  const inverse = [cross(y, z), cross(z, x), cross(x, y)].map((column) =>
    times(column, 1 / determinant),
  );
  const inverseInertia = middleEigenvalue(inverse);
  const deviation = inverse.map((column, axis) =>
    minus(times(column, 1 / inverseInertia), AXES[axis]),
  );
  const isIsotropic = deviation.flat().every((entry) => Math.abs(entry) < ISOTROPIC);
  return { inverseInertia, deviation: isIsotropic ? undefined : deviation };
}
