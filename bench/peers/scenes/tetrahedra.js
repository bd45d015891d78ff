// Geometry for the scenes of soft bodies.
import { dot, itemOf, minus } from '../../../test/support/vectors.js';
import { normalOf } from './sheets.js';

/**
 * A cube splits into six tetrahedra, one for each order of walking its three axes. The even orders
 * come first.
 */
export const WALKS = [
  [0, 1, 2],
  [1, 2, 0],
  [2, 0, 1],
  [0, 2, 1],
  [2, 1, 0],
  [1, 0, 2],
];

/** @type {(positions: ArrayLike<number>, vertices: number[]) => number[][]} */
export const pointsOf = (positions, vertices) =>
  vertices.map((vertex) => itemOf(positions, vertex, 3));

/**
 * Negative if it is inside out.
 * @type {(positions: ArrayLike<number>, tetrahedron: number[]) => number}
 */
export function volumeOf(positions, tetrahedron) {
  const [a, b, c, d] = pointsOf(positions, tetrahedron);
  return dot(normalOf(a, b, c), minus(d, a)) / 6;
}

/**
 * The faces that belong to one tetrahedron only, facing out.
 * @type {(tetrahedra: number[][]) => number[][]}
 */
export function surfaceOf(tetrahedra) {
  const faces = tetrahedra.flatMap(([a, b, c, d]) => [
    [a, c, b],
    [a, b, d],
    [b, c, d],
    [a, d, c],
  ]);
  /** @type {Map<string, number[]>} */
  const unpaired = new Map();
  for (const face of faces) {
    const key = [...face].sort().join();
    if (unpaired.has(key)) unpaired.delete(key);
    else unpaired.set(key, face);
  }
  return [...unpaired.values()];
}
