// Time, stretch and memory of SpringNetwork: a sheet pinned at two corners falls on a sphere. Run
// it after a build.
import { clothMesh, createPack, SpringNetwork } from 'carom';
import { seeded } from '../../../test/support/random.js';

/** @import { ClothMeshOptions, Numbers, SpringNetworkOptions } from 'carom' */
/**
 * @typedef {SpringNetworkOptions & { position: Numbers, stiffness: Float32Array | number[] }}
 * Network
 */
/** @typedef {Network & { position: Float32Array, springs: Uint32Array, pinned: number[] }} Drape */

const WARM_UP = 10;

/** @type {(side: number, springOptions?: Partial<ClothMeshOptions>) => Drape} */
function drape(side, springOptions) {
  const { dim, position, springs, stiffness } = clothMesh({
    shape: [side, side],
    origin: [-4.95, 0, 0],
    across: [9.9, 0, 0],
    down: [0, 0, 9.9],
    shear: 100,
    ...springOptions,
  });
  return {
    dim,
    position,
    springs,
    stiffness,
    mass: 0.001,
    pinned: [0, side - 1],
    radius: 0.05,
    gravity: [0, -9.81, 0],
    obstacles: [{ type: 'sphere', center: [0, -4, 3], radius: 2.5 }],
  };
}

/**
 * The same network with its particles numbered at random.
 * @param {Drape} options
 * @returns {Drape}
 */
function renumbered(options) {
  const random = seeded(1);
  const count = options.position.length / 3;
  const position = new Float32Array(3 * count);
  const numbers = Array.from({ length: count }, (_, particle) => [random(), particle])
    .sort((a, b) => a[0] - b[0])
    .map(([, particle]) => particle);
  numbers.forEach((number, particle) =>
    position.set(options.position.subarray(3 * particle, 3 * particle + 3), 3 * number),
  );
  return {
    ...options,
    position,
    springs: options.springs.map((end) => numbers[end]),
    pinned: options.pinned.map((pin) => numbers[pin]),
  };
}

const heavyRope = {
  dim: 3,
  position: Array.from({ length: 63 }, (_, entry) => (entry % 3 ? 0 : entry / 60)),
  springs: Array.from({ length: 40 }, (_, end) => (end + 1) >> 1),
  stiffness: Array(20).fill(Infinity),
  mass: [...Array(20).fill(0.01), 100],
  pinned: [0],
  gravity: [0, -9.81, 0],
};

/**
 * Samples every tenth step, and only the stiffest springs.
 * @param {Network} options
 * @param {number} threads
 * @param {number} steps
 * @returns {Promise<Record<string, string | number>>}
 */
async function measure(options, threads, steps) {
  const pack = createPack({ threads });
  await pack.ready;
  const network = new SpringNetwork(pack, options);
  const { springs, stiffness } = options;
  const stiffest = /** @type {number[]} */ (stiffness).reduce((most, value) =>
    Math.max(most, value),
  );
  /** @type {(position: Numbers, spring: number) => number} */
  const lengthOf = (position, spring) =>
    Math.hypot(
      ...[0, 1, 2].map(
        (axis) =>
          position[3 * springs[2 * spring] + axis] - position[3 * springs[2 * spring + 1] + axis],
      ),
    );
  const watched = [...stiffness.keys()].filter((spring) => stiffness[spring] === stiffest);
  const rest = watched.map((spring) => lengthOf(options.position, spring));
  let time = 0;
  let sum = 0;
  let worst = 0;
  for (let step = 1; step <= steps; step++) {
    const start = performance.now();
    network.step(1 / 60);
    if (step > WARM_UP) time += performance.now() - start;
    if (step % 10) continue;
    watched.forEach((spring, entry) => {
      const stretch = 100 * Math.max(0, lengthOf(network.position, spring) / rest[entry] - 1);
      sum += stretch;
      worst = Math.max(worst, stretch);
    });
  }
  const row = {
    solver: network.solver,
    substeps: network.substeps,
    steps,
    'ms a step': +(time / (steps - WARM_UP)).toPrecision(3),
    'mean stretch %': +((10 * sum) / steps / watched.length).toFixed(2),
    'worst stretch %': +worst.toFixed(1),
    bytesInUse: pack.bytesInUse,
  };
  pack.dispose();
  return row;
}

/** @type {Record<string, Record<string, string | number>>} */
const table = {};
for (const threads of [1, 2]) {
  table[`100 × 100, threads: ${threads}`] = await measure(drape(100), threads, 120);
  table[`316 × 316, threads: ${threads}`] = await measure(drape(316), threads, 40);
}
table['damped, with friction'] = await measure(
  { ...drape(100), damping: 0.005, friction: 0.5 },
  1,
  120,
);
table['rigid shear springs'] = await measure(drape(100, { shear: Infinity }), 1, 120);
table['numbered at random'] = await measure(renumbered(drape(100)), 1, 120);
table['no rods'] = await measure(drape(100, { stretch: 500 }), 1, 60);
table['rope with 10,000 times a node at its end'] = await measure(heavyRope, 1, 120);
console.table(table);
await import('./setup.js');
await import('./heaps.js');
