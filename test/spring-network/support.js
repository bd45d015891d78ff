import { clothMesh, createPack, SpringNetwork } from 'carom';

export const G = 9.81;
export const DOWN = [0, -G, 0];
export const SOLVERS = ['verlet', 'xpbd'];

const pack = createPack();
export const build = (options) => new SpringNetwork(pack, options);

/** `each` is called before every step, with the time at which that step ends. */
export function run(network, seconds, each, dt = 1 / 60) {
  for (let step = 1; step <= Math.round(seconds / dt); step++) {
    each?.(step * dt);
    network.step(dt);
  }
  return network;
}

export const pointOf = (values, particle, dim = 3) => [
  ...values.subarray(dim * particle, dim * (particle + 1)),
];
export const distance = (position, a, b) =>
  Math.hypot(...pointOf(position, a).map((value, axis) => value - position[3 * b + axis]));
export const largest = (values) =>
  values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
export const totalEnergy = (network) => network.energy().kinetic + network.energy().potential;

/** `links` springs in a row, from the origin along `link`. */
export function chain(links, link) {
  return {
    dim: link.length,
    position: Array.from({ length: links + 1 }, (_, particle) =>
      link.map((value) => value * particle),
    ).flat(),
    springs: Array.from({ length: 2 * links }, (_, entry) => (entry + 1) >> 1),
  };
}

/** A square of 1 g particles in the plane y = 0, centred on the origin. */
export function sheet(side, pitch, options) {
  const size = (side - 1) * pitch;
  const { dim, position, springs, stiffness } = clothMesh({
    shape: [side, side],
    origin: [-size / 2, 0, -size / 2],
    across: [size, 0, 0],
    down: [0, 0, size],
    ...options,
  });
  return { dim, position, springs, stiffness, mass: 0.001 };
}
