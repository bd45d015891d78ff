import { Balls, createPack } from 'carom';
import { seeded } from '../support/random.js';

export const DT = 1 / 60;

export const makeBalls = (options, pack = createPack()) =>
  new Balls(pack, { dim: 2, radius: 0.5, mass: 1, restitution: 1, ...options });

/** Steps for `seconds`, calling `watch` after each step. */
export function run(balls, seconds, watch, dt = DT) {
  for (let step = 0; step < Math.round(seconds / dt); step++) {
    balls.step(dt);
    watch?.(step);
  }
  return balls;
}

export const vectorOf = (array, index, dim) => [...array.subarray(index * dim, (index + 1) * dim)];
export const speedsOf = ({ velocity, count, dim }) =>
  Array.from({ length: count }, (_, index) => Math.hypot(...vectorOf(velocity, index, dim)));
export const topSpeed = (balls) => Math.max(...speedsOf(balls));
export const totalEnergy = (balls) => balls.energy().kinetic + balls.energy().potential;

export function momentumOf({ velocity, mass, count, dim }) {
  const total = Array(dim).fill(0);
  for (let entry = 0; entry < count * dim; entry++)
    total[entry % dim] += mass[Math.floor(entry / dim)] * velocity[entry];
  return total;
}

/** The deepest overlap of any two balls, as a share of the smaller radius, by trying every pair. */
export function worstOverlap({ position, radius, count, dim }) {
  let worst = 0;
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < a; b++) {
      let squared = 0;
      for (let axis = 0; axis < dim; axis++)
        squared += (position[a * dim + axis] - position[b * dim + axis]) ** 2;
      const both = radius[a] + radius[b];
      if (squared < both * both)
        worst = Math.max(worst, (both - Math.sqrt(squared)) / Math.min(radius[a], radius[b]));
    }
  }
  return worst;
}

/**
 * `count` points on a jittered lattice with `across` points along every axis but y, which starts at
 * `origin` on each.
 */
export function lattice({ dim, count, across, pitch, jitter = 0, origin = 0, seed = 1 }) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, index) =>
    [index % across, Math.floor(index / across ** (dim - 1)), Math.floor(index / across) % across]
      .slice(0, dim)
      .map((cell) => origin + (cell + 0.5) * pitch + random(-jitter, jitter)),
  ).flat();
}

/** Options for a box of `across` balls of radius 0.5 along each axis. */
export function gas({ dim = 2, across, pitch, speed, seed = 1 }) {
  const count = across ** dim;
  const random = seeded(seed + 100);
  return {
    dim,
    position: lattice({ dim, count, across, pitch, jitter: 0.45 * (pitch - 1), seed }),
    velocity: Array.from({ length: count * dim }, () => random(-speed, speed)),
    bounds: { min: Array(dim).fill(0), max: Array(dim).fill(across * pitch) },
  };
}
