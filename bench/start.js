// npm start Checks known figures on the SIMD path, and races the three hot kernels, and a whole
// engine made of kernels, against plain loops.
import * as carom from 'carom';
import { printExperiment } from './systems/soft-body/experiment.js';
import { raceEngines } from './kernels/spatial/engine.js';
import { bestOfRounds, buildRace, HEADLINE_KERNELS } from './support/cases.js';
import { rounded } from './support/format.js';

const COUNT = 16_000;
const pack = carom.createPack({ backend: 'wasm' });

/** @type {(massA: number, a: number, massB: number, b: number, restitution: number) => number} */
function bounce(massA, a, massB, b, restitution) {
  const velocityA = pack.f32(COUNT).fill(a);
  carom.impact(pack, { massA, velocityA, massB, velocityB: pack.f32(COUNT).fill(b), restitution });
  return velocityA[COUNT - 1];
}

/** @type {(mesh: carom.Mesh, stiffness: number, obstacle: carom.Obstacle) => carom.Contact} */
function touch(mesh, stiffness, obstacle) {
  return carom.contact(pack, {
    dim: 2,
    position: mesh.position,
    mass: carom.lumpedMass(pack, { ...mesh, density: 1 }),
    stiffness,
    obstacles: [obstacle],
  });
}

/** @type {(steps: number) => number} */
function hang(steps) {
  const position = pack.f32([0, 13.1]);
  const previous = pack.f32([0, 10]);
  const force = pack.f32(2);
  for (let step = 0; step < steps; step++) {
    carom.springForces(pack, {
      dim: 1,
      position,
      springs: [0, 1],
      restLength: 15,
      stiffness: 50,
      force: force.fill(0),
    });
    carom.verletStep(pack, {
      dim: 1,
      position,
      previous,
      force,
      mass: [Infinity, 5.5],
      gravity: [9.81],
      drag: 1.05,
      dt: 0.1,
    });
  }
  return position[1];
}

const block = touch(carom.gridMesh({ shape: [10, 12], min: [-0.3, 0], max: [0.3, 0.8] }), 5e4, {
  type: 'sphere',
  center: [0, 0.4],
  radius: 0.16,
});
const figures = /** @type {[string, number, number, number][]} */ ([
  ['impact: equal masses swap', bounce(1.25, 3, 1.25, -0.5, 1), -0.5, 0],
  ['impact: 1 kg on 1,000 t, e = 0', bounce(1, 2, 1e6, 0, 0), Math.fround(1.99999795e-6), 0],
  ['impact: 1 kg on 1,000 t, e = 0.5', bounce(1, 2, 1e6, 0, 0.5), Math.fround(-9.9999702e-1), 0],
  ['impact: 1 kg on 1,000 t, e = 0.9', bounce(1, 2, 1e6, 0, 0.9), Math.fround(-1.79999626), 0],
  ['impact: on an immovable mass', bounce(1, -2, Infinity, 0, 0.5), 1, 0],
  ['contact: vertices inside the ball', block.count, 16, 0],
  ['contact: energy of the block', block.energy, 8.423764, 2e-5],
  ...[
    [1, 16.41165],
    [10, 19.75001],
    [100, 12.03585],
    [2000, 16.0791],
  ].map(([steps, x]) => [`Verlet: hanging mass, step ${steps}`, hang(steps), x, 5e-5]),
]).map(([figure, got, expected, tolerance]) => ({
  figure,
  got: Number(got.toPrecision(9)),
  expected: Number(expected.toPrecision(9)),
  holds: Math.abs(got - expected) <= tolerance,
}));
console.log(`carom on ${pack.backend} SIMD`);
console.table(figures);
if (!figures.every(({ holds }) => holds)) process.exitCode = 1;

console.log();
printExperiment();

console.log(`\nSpeed at ${COUNT} items, in ns an item, best of 15 rounds`);
console.table(
  HEADLINE_KERNELS.map((kernel) => {
    const race = buildRace(carom, kernel, pack, COUNT);
    const [ours, plain] = bestOfRounds([race.carom, race.plain], COUNT, 15, 2e6);
    return {
      kernel,
      carom: rounded(ours),
      'plain JS': rounded(plain),
      'times faster': rounded(plain / ours),
    };
  }),
);

console.log('\nA whole Verlet engine of 8000 discs, for 300 frames of 8 substeps');
const [byHand, byKernels] = raceEngines(carom, pack);
/** @type {(engine: { ms: number, overlap: number }) => object} */
const rowOf = ({ ms, overlap }) => ({
  'ms a frame': rounded(ms),
  'worst overlap, in radii': rounded(overlap),
  'times faster': rounded(byHand.ms / ms),
});
console.table({ 'plain JS': rowOf(byHand), carom: rowOf(byKernels) });
