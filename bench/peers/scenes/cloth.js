// A horizontal 100x100 sheet (rigid structural edges, springy shear edges), pinned at two corners,
// falling on a sphere.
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
  /** @type {(x: Float32Array, edge: number[]) => number} */
  const length = (x, [a, b]) =>
    Math.hypot(x[3 * a] - x[3 * b], x[3 * a + 1] - x[3 * b + 1], x[3 * a + 2] - x[3 * b + 2]);
  const rest = edges.map((edge) => length(positions, edge));
  const sphere = { c: [0, -4, 3], radius: 2.5 };
  let sum = 0;
  let count = 0;
  let max = 0;
  let depth = 0;
  return {
    kind: 'cloth',
    stride: 3,
    count: N * N,
    dt: 1 / 60,
    steps: 120,
    gravity: -9.81,
    positions,
    edges,
    rest,
    compliance,
    triangles,
    pinned: [0, N - 1],
    mass: 0.001,
    thickness: 0.05,
    sphere,
    sample(x) {
      structural.forEach((edge, k) => {
        const stretch = Math.max(0, length(x, edge) / rest[k] - 1);
        sum += stretch;
        count++;
        max = Math.max(max, stretch);
      });
      for (let i = 0; i < x.length; i += 3) {
        depth = Math.max(
          depth,
          sphere.radius - Math.hypot(...sphere.c.map((c, k) => x[i + k] - c)),
        );
      }
    },
    score: (x) => ({
      'mean stretch %': (100 * sum) / count,
      'max stretch %': 100 * max,
      'in sphere mm': 1000 * depth,
      'lowest y': x.reduce((low, y, i) => (i % 3 === 1 ? Math.min(low, y) : low), 0),
    }),
  };
}
