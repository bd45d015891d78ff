// Set-up and accuracy measures for the scenes of cloth.
import { minus } from '../../../test/support/vectors.js';

/** @import { ClothScene } from '../types.js' */

/** @type {(x: Float32Array, edge: number[]) => number} */
export const edgeLength = (x, [a, b]) =>
  Math.hypot(x[3 * a] - x[3 * b], x[3 * a + 1] - x[3 * b + 1], x[3 * a + 2] - x[3 * b + 2]);

/**
 * A triangle's normal, as long as twice its area.
 * @type {(a: number[], b: number[], c: number[]) => number[]}
 */
export function normalOf(a, b, c) {
  const [ux, uy, uz] = minus(b, a);
  const [vx, vy, vz] = minus(c, a);
  return [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
}

/**
 * Each particle takes a third of each of its triangles. `density` is in kg/m².
 * @type {(points: number[][], triangles: number[][], density: number) => Float32Array}
 */
export function lumpedMasses(points, triangles, density) {
  const masses = new Float32Array(points.length);
  for (const triangle of triangles) {
    const [a, b, c] = triangle.map((particle) => points[particle]);
    const area = Math.hypot(...normalOf(a, b, c)) / 2;
    for (const particle of triangle) masses[particle] += (density * area) / 3;
  }
  return masses;
}

/**
 * Each edge of some triangles, once, in the order met.
 * @type {(triangles: number[][]) => number[][]}
 */
export function edgesOf(triangles) {
  const sides = triangles.flatMap(([a, b, c]) => [
    [a, b],
    [b, c],
    [c, a],
  ]);
  const ascending = sides.map((side) => side.sort((a, b) => a - b));
  return [...new Map(ascending.map((edge) => [edge.join(), edge])).values()];
}

/**
 * The mesh of a cloth whose particles are numbered row by row. Structural edges run along the rows
 * and columns, and shear edges along both diagonals of a cell. A tube's rows are closed rings.
 * @param {{ columns: number, rows: number, isTube?: boolean }} size
 * @returns {{ structural: number[][], shear: number[][], triangles: number[][] }}
 */
export function gridMesh({ columns, rows, isTube = false }) {
  const structural = [];
  const shear = [];
  const triangles = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const here = row * columns + column;
      const right = row * columns + ((column + 1) % columns);
      const above = here + columns;
      const aboveRight = right + columns;
      const hasRight = isTube || column < columns - 1;
      const hasAbove = row < rows - 1;
      if (hasRight) structural.push([here, right]);
      if (hasAbove) structural.push([here, above]);
      if (!hasRight || !hasAbove) continue;
      shear.push([here, aboveRight], [right, above]);
      triangles.push([here, above, right], [right, above, aboveRight]);
    }
  }
  return { structural, shear, triangles };
}

/**
 * Leaves out the edges between two pins, which could move nothing.
 * @type {(edges: number[][], pinned: number[]) => number[][]}
 */
export const freeEdges = (edges, pinned) =>
  edges.filter((edge) => !edge.every((particle) => pinned.includes(particle)));

/** @type {(state: Float32Array, axis: number) => Float32Array} */
export const along = (state, axis) => state.filter((_, entry) => entry % 3 === axis);

/**
 * @typedef {{ sample: (state: Float32Array) => void, score: (state: Float32Array) => Record<string,
 * number> }} Meter
 */

/**
 * The mean and the worst stretch of some edges, over the samples.
 * @type {(positions: Float32Array, edges: number[][]) => Meter}
 */
export function stretchMeter(positions, edges) {
  const restLengths = edges.map((edge) => edgeLength(positions, edge));
  let sum = 0;
  let count = 0;
  let worst = 0;
  return {
    sample(state) {
      edges.forEach((edge, index) => {
        const stretch = Math.max(0, edgeLength(state, edge) / restLengths[index] - 1);
        sum += stretch;
        count++;
        worst = Math.max(worst, stretch);
      });
    },
    score: () => ({ 'mean stretch %': (100 * sum) / count, 'max stretch %': 100 * worst }),
  };
}

/**
 * For a sheet that falls on a sphere: its stretch, its deepest particle, and how low it hangs.
 * @type {(positions: Float32Array, edges: number[][], sphere: NonNullable<ClothScene['sphere']>) =>
 * Meter}
 */
export function fallMeter(positions, edges, { center, radius }) {
  const stretch = stretchMeter(positions, edges);
  let depth = 0;
  return {
    sample(state) {
      stretch.sample(state);
      for (let at = 0; at < state.length; at += 3) {
        const distance = Math.hypot(...center.map((value, axis) => state[at + axis] - value));
        depth = Math.max(depth, radius - distance);
      }
    },
    score: (state) => ({
      ...stretch.score(state),
      'in sphere mm': 1000 * depth,
      'lowest y': Math.min(...along(state, 1)),
    }),
  };
}
