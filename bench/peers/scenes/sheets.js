// Set-up and accuracy measures for the scenes of cloth.

/** @import { ClothScene } from '../types.js' */

/** @type {(x: Float32Array, edge: number[]) => number} */
export const edgeLength = (x, [a, b]) =>
  Math.hypot(x[3 * a] - x[3 * b], x[3 * a + 1] - x[3 * b + 1], x[3 * a + 2] - x[3 * b + 2]);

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
