// A horizontal 100x100 sheet (rigid structural edges, springy shear edges), pinned at two corners,
// falling on a sphere.
import { fallMeter } from './sheets.js';

const N = 100;
const PITCH = 0.1;

/** @returns {import('../types.js').ClothScene} */
export function build() {
  const positions = new Float32Array(3 * N * N);
  /** @type {number[][][]} */
  const groups = Array.from({ length: 8 }, () => []); // no two edges of a group share a particle
  const triangles = [];
  for (let row = 0; row < N; row++) {
    for (let col = 0; col < N; col++) {
      const i = row * N + col;
      positions.set([(col - 49.5) * PITCH, 0, row * PITCH], 3 * i);
      if (col < N - 1) groups[col % 2].push([i, i + 1]);
      if (row < N - 1) groups[2 + (row % 2)].push([i, i + N]);
      if (col < N - 1 && row < N - 1) {
        groups[4 + (row % 2)].push([i, i + N + 1]);
        groups[6 + (row % 2)].push([i + 1, i + N]);
        triangles.push([i, i + N, i + 1], [i + 1, i + N, i + N + 1]);
      }
    }
  }
  const edges = groups.flat();
  const structural = groups.slice(0, 4).flat();
  const compliance = edges.map((_, k) => (k < structural.length ? 0 : 0.01)); // m/N
  const sphere = { center: [0, -4, 3], radius: 2.5 };
  return {
    kind: 'cloth',
    stride: 3,
    count: N * N,
    dt: 1 / 60,
    steps: 120,
    gravity: -9.81,
    positions,
    edges,
    compliance,
    triangles,
    pinned: [0, N - 1],
    mass: 0.001,
    thickness: 0.05,
    sphere,
    ...fallMeter(positions, structural, sphere),
  };
}
