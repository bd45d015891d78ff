// Five touching balls hit by a sixth. A real cradle gives 0 0 0 0 0 1.
import { RADIUS, sumSquares } from './balls.js';

const SPEED = 2;

/** @type {(dim: number) => import('../types.js').BallScene} */
export function build(dim) {
  /** @type {(x: number) => number[]} */
  const along = (x) => [x, 0, 0].slice(0, dim);
  const bodies = [-2.01, 0, 1, 2, 3, 4].map((x, i) => ({
    position: along(x),
    velocity: along(i ? 0 : SPEED),
    radius: RADIUS,
    mass: 1,
  }));
  return {
    kind: 'rigid',
    dim,
    stride: dim,
    count: 6,
    dt: 1 / 60,
    steps: 120,
    gravity: 0,
    restitution: 1,
    walls: [],
    bodies,
    score(x, sim) {
      const v = sim.velocities().map((b) => b.velocity);
      return {
        'v / v0': v.map((a) => (a[0] / SPEED).toFixed(3)).join(' '),
        'energy %': 100 * (sumSquares(v) / SPEED ** 2 - 1),
      };
    },
  };
}
