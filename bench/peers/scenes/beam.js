// A rubber cantilever of 5,184 tetrahedra, clamped at x = 0 and released under gravity.
import { WALKS } from './tetrahedra.js';

const CELLS = [24, 6, 6];
const PITCH = 0.1;
const DENSITY = 1000;

/** @returns {import('../types.js').SoftScene} */
export function build() {
  const [nx, ny, nz] = CELLS.map((n) => n + 1);
  const span = [1, nx, nx * ny];
  const count = nx * ny * nz;
  const positions = new Float32Array(3 * count);
  const masses = new Float32Array(count);
  const tetrahedra = /** @type {number[]} */ ([]);
  const pinned = /** @type {number[]} */ ([]);
  const tip = /** @type {number[]} */ ([]);
  for (let i = 0; i < count; i++) {
    const cell = [i % nx, Math.floor(i / nx) % ny, Math.floor(i / (nx * ny))];
    positions.set(
      cell.map((c) => c * PITCH),
      3 * i,
    );
    if (cell[0] === 0) pinned.push(i);
    if (cell[0] === nx - 1) tip.push(i);
    if (cell.some((c, k) => c === CELLS[k])) continue;
    WALKS.forEach(([a, b], w) => {
      const [second, third] = [i + span[a], i + span[a] + span[b]];
      // Odd orders are flipped to stay positive.
      tetrahedra.push(
        i,
        ...(w < 3 ? [second, third] : [third, second]),
        i + span[0] + span[1] + span[2],
      );
    });
  }
  for (const i of tetrahedra) masses[i] += (DENSITY * PITCH ** 3) / 24;
  /** @type {number[]} */
  const sags = [];
  return {
    kind: 'soft',
    stride: 3,
    count,
    dt: 1 / 60,
    steps: 240,
    gravity: -9.81,
    positions,
    masses,
    tetrahedra,
    pinned,
    density: DENSITY,
    youngsModulus: 1e7,
    poissonRatio: 0.3,
    sample(x) {
      sags.push(tip.reduce((sum, i) => sum + positions[3 * i + 1] - x[3 * i + 1], 0) / tip.length);
    },
    score: () => ({
      'mean sag mm': (1000 * sags.slice(12).reduce((a, b) => a + b, 0)) / (sags.length - 12),
      'peak sag mm': 1000 * Math.max(...sags),
    }),
  };
}
