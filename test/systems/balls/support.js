import { Balls, CollisionMesh, createPack } from 'carom';
import { seeded } from '../../support/random.js';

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

export const G = 9.81;
/** The first `dim` of three components. */
export const point = (dim, x, y, z = 0) => [x, y, z].slice(0, dim);
export const down = (dim, g = G) => point(dim, 0, -g);
export const floorOf = (dim, more) => ({
  type: 'plane',
  point: point(dim, 0, 0),
  normal: point(dim, 0, 1),
  ...more,
});
export const list = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Moment of inertia over mass × radius². */
export const inertiaShare = (dim) => (dim === 2 ? 1 / 2 : 2 / 5);
/** An angular velocity about z, and that part of a ball's. */
export const aboutZ = (dim, rate) => (dim === 2 ? [rate] : [0, 0, rate]);
export const spinZ = ({ angularVelocity, dim }, index = 0) =>
  angularVelocity[dim === 2 ? index : 3 * index + 2];

/** About the z axis. */
export function angularMomentumOf(balls) {
  const { position, velocity, mass, radius, count, dim } = balls;
  let total = 0;
  for (let index = 0; index < count; index++) {
    const [x, y] = vectorOf(position, index, dim);
    const [vx, vy] = vectorOf(velocity, index, dim);
    const own = inertiaShare(dim) * radius[index] ** 2 * spinZ(balls, index);
    total += mass[index] * (x * vy - y * vx + own);
  }
  return total;
}

/** Ground with the height `heightAt(x, z)` over [−half, half], of `cells` along each side. */
export function groundMesh(pack, dim, half, cells, heightAt = () => 0) {
  const random = seeded(7);
  const along = (step) =>
    half * ((2 * (step + (step % cells ? random(-0.2, 0.2) : 0))) / cells - 1);
  const side = cells + 1;
  const position = list(side ** (dim - 1), (vertex) => {
    const [x, z] = [along(vertex % side), dim === 3 ? along(Math.floor(vertex / side)) : 0];
    return point(dim, x, heightAt(x, z), z);
  }).flat();
  if (dim === 2) {
    const segments = list(cells, (cell) => [cell + 1, cell]).flat();
    return new CollisionMesh(pack, { dim, position, segments });
  }
  const triangles = list(cells * cells, (cell) => {
    const corner = cell + Math.floor(cell / cells);
    return [corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1];
  }).flat();
  return new CollisionMesh(pack, { dim, position, triangles });
}
