// 10,000 discs dropped into a box.
import { escaped, lattice, sumSquares, walls, worstOverlap } from './balls.js';

/** @returns {import('../types.js').BallScene} */
export function build() {
  const half = [125, 50];
  const bodies = lattice({
    seed: 3,
    counts: [200, 50],
    pitch: 1.25,
    jitter: 0.1,
    half,
    rmsSpeed: 0,
  });
  return {
    kind: 'rigid',
    dim: 2,
    stride: 2,
    count: bodies.length,
    dt: 1 / 60,
    steps: 600,
    gravity: -9.81,
    restitution: 0.2,
    half,
    walls: walls(half),
    bodies,
    score(x, sim) {
      const v = sim.velocities().map((b) => b.velocity);
      return {
        'overlap/r': worstOverlap(x, 2),
        'rms m/s': Math.sqrt(sumSquares(v) / v.length),
        'max m/s': Math.max(...v.map((a) => Math.hypot(...a))),
        escaped: escaped(x, half),
      };
    },
  };
}
