// Time, accuracy and memory of SoftBody: backward Euler on a cantilever at two sizes and on awkward
// cases, then meshes that land, a heap of jellies, and the published experiment.
import { boxMesh, createPack, gridMesh, SoftBody } from 'carom';
import { hashOf } from '../../../test/support/hash.js';
import { printExperiment } from './experiment.js';
import { printHeap } from './heap.js';
import { printLandings } from './landing.js';

/** @import { Mesh, Obstacle, SoftBodyOptions } from 'carom' */
/**
 * @typedef {{ options: SoftBodyOptions, sagOf?: (body: SoftBody) => number, disturb?: (body:
 * SoftBody) => void }} Scene
 */

const WARM_UP = 10;
const RUBBER = { youngsModulus: 1e7, poissonRatio: 0.3, density: 1000, gravity: [0, -9.81, 0] };
/** @type {(mesh: Mesh) => number[]} */
const verticesOf = ({ position, dim }) =>
  Array.from({ length: position.length / dim }, (_, vertex) => vertex);
/** @type {(values: number[]) => number} */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * 2.4 × 0.6 × 0.6 m times `scale`, clamped at its left end.
 * @param {number} cells
 * @param {number} [scale]
 * @param {number} [offset]
 * @returns {Scene}
 */
function beam(cells, scale = 1, offset = 0) {
  const mesh = boxMesh({
    shape: [4 * cells + 1, cells + 1, cells + 1],
    min: [offset, offset, offset],
    max: [2.4, 0.6, 0.6].map((side) => offset + scale * side),
  });
  /** @type {(place: number) => number[]} */
  const column = (place) => verticesOf(mesh).filter((vertex) => vertex % (4 * cells + 1) === place);
  const tip = column(4 * cells);
  return {
    options: { ...mesh, ...RUBBER, youngsModulus: 1e7 * scale, pinned: column(0) },
    sagOf: ({ position }) =>
      mean(tip.map((vertex) => mesh.position[3 * vertex + 1] - position[3 * vertex + 1])) / scale,
  };
}

/**
 * @type {(scene: Scene, steps: number, threads?: number) => Promise<Record<string, string |
 * number>>}
 */
async function measure({ options, sagOf, disturb }, steps, threads = 1) {
  const pack = createPack({ threads });
  await pack.ready;
  const start = performance.now();
  const body = new SoftBody(pack, { ...options, order: 1, sleep: false });
  const setUp = performance.now() - start;
  const times = [];
  const reports = [];
  const sags = [];
  disturb?.(body);
  for (let step = 0; step < steps; step++) {
    const before = performance.now();
    reports.push(body.step(1 / 60));
    times.push(performance.now() - before);
    sags.push(sagOf?.(body));
  }
  const row = {
    elements: options.elements.length / (options.dim + 1),
    'ms a step': +mean(times.slice(WARM_UP)).toFixed(2),
    iterations: +mean(reports.map(({ iterations }) => iterations)).toFixed(1),
    unconverged: reports.filter(({ converged }) => !converged).length,
    ...(sagOf &&
      steps >= 240 && {
        'mean sag mm': +(1000 * mean(/** @type {number[]} */ (sags.slice(120)))).toFixed(1),
      }),
    ...(sagOf && {
      'peak sag mm': +(1000 * Math.max(.../** @type {number[]} */ (sags))).toFixed(1),
    }),
    ...(options.obstacles && {
      'depth mm': +(1000 * Math.max(...reports.map(({ contact }) => contact.maxDepth))).toFixed(2),
    }),
    'set-up ms': Math.round(setUp),
    MB: +(pack.bytesInUse / 1e6).toFixed(1),
    hash: hashOf(body.position),
  };
  pack.dispose();
  return row;
}

const loose = { ...beam(6).options, pinned: [], youngsModulus: 1e6 };
const floor = /** @type {Obstacle} */ ({
  type: 'plane',
  point: [0, -0.5, 0],
  normal: [0.1, 1, 0.05],
});
const sheet = gridMesh({ shape: [101, 101] });
await measure(beam(6), 60);
console.table({
  beam: await measure(beam(6), 240),
  'beam, 2 threads': await measure(beam(6), 240, 2),
  'beam × 10': await measure(beam(13), 50),
  'beam × 10, 2 threads': await measure(beam(13), 50, 2),
  'beam 100 m away': await measure(beam(6, 1, 100), 60),
  'beam of 24 mm': await measure(beam(6, 0.01), 60),
  'dropped on a ball': await measure(
    {
      options: {
        ...loose,
        obstacles: [floor, { type: 'sphere', center: [1, -0.6, 0.3], radius: 0.4 }],
      },
    },
    90,
  ),
  'turned inside out': await measure(
    {
      options: { ...loose, gravity: [0, 0, 0] },
      disturb: ({ position }) =>
        position.set(position.map((value, entry) => (entry % 3 === 1 ? -value : value))),
    },
    40,
  ),
  '2D, on a floor': await measure(
    {
      options: {
        ...sheet,
        ...RUBBER,
        youngsModulus: 1e6,
        gravity: [0, -9.81],
        obstacles: [{ type: 'plane', point: [0, -0.1], normal: [0, 1] }],
      },
    },
    40,
  ),
});
printLandings();
printHeap();
printExperiment();
