// Set-up and accuracy measures for the scenes of rough, spinning balls of mixed sizes.
import { seeded } from '../../../test/support/random.js';
import { lattice, sumSquares } from './balls.js';

/** @import { Ball, RigidWorld } from '../types.js' */

const DENSITY = 1000;

/** What these scenes have in common. */
export const GRAIN_SETTINGS = /** @type {const} */ ({
  kind: 'rigid',
  dt: 1 / 60,
  gravity: -9.81,
  restitution: 0.2,
  friction: 0.5,
});

/**
 * The first `count` balls of a lattice, made solid, with radii within 20% of `meanRadius`.
 * @param {number} count
 * @param {number} meanRadius
 * @param {Parameters<typeof lattice>[0]} layout
 * @param {number} [density]
 * @returns {Ball[]}
 */
export function grains(count, meanRadius, layout, density = DENSITY) {
  const random = seeded(layout.seed + 100);
  return lattice(layout)
    .slice(0, count)
    .map(({ position, velocity }) => {
      const radius = meanRadius * (1 + 0.2 * random(-1, 1));
      const size = position.length === 3 ? (4 / 3) * Math.PI * radius ** 3 : Math.PI * radius ** 2;
      return { position, velocity, radius, mass: density * size };
    });
}

/** @type {(values: Iterable<number> & { length: number }) => number} */
export const mean = (values) => [...values].reduce((sum, value) => sum + value, 0) / values.length;

/**
 * The deepest overlap, and the mean over the pairs that overlap, in mean radii.
 * @type {(state: Float32Array, balls: Ball[]) => { worst: number, typical: number }}
 */
export function overlaps(state, balls) {
  const dim = state.length / balls.length;
  const radii = balls.map(({ radius }) => radius);
  const widest = Math.max(...radii);
  const byX = [...radii.keys()].sort((a, b) => state[a * dim] - state[b * dim]);
  let worst = 0;
  let sum = 0;
  let count = 0;
  byX.forEach((a, place) => {
    for (let later = place + 1; later < byX.length; later++) {
      const b = byX[later];
      if (state[b * dim] - state[a * dim] >= radii[a] + widest) break;
      let squared = 0;
      for (let axis = 0; axis < dim; axis++)
        squared += (state[a * dim + axis] - state[b * dim + axis]) ** 2;
      const depth = radii[a] + radii[b] - Math.sqrt(squared);
      if (!(depth > 0)) continue;
      worst = Math.max(worst, depth);
      sum += depth;
      count++;
    }
  });
  return { worst: worst / mean(radii), typical: sum / Math.max(1, count) / mean(radii) };
}

/** @type {(state: Float32Array, balls: Ball[], axis: number) => number} */
export function centreOfMass(state, balls, axis) {
  const dim = state.length / balls.length;
  const moments = balls.map(({ mass }, ball) => mass * state[ball * dim + axis]);
  return mean(moments) / mean(balls.map(({ mass }) => mass));
}

/** @type {(world: RigidWorld) => number} */
export const rmsSpeed = (world) =>
  Math.sqrt(mean(world.velocities().map(({ velocity }) => sumSquares([velocity]))));
