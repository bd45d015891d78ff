// Elasticity on several kinds of mesh, beside plain JS that keeps its rest shapes; and the cost of
// making a cage and of following it.
import * as carom from 'carom';
import { TorusKnotGeometry } from 'three';
import { seeded } from '../../../test/support/random.js';
import { bestOfRounds } from '../../support/cases.js';
import { rounded } from '../../support/format.js';
import { elasticCase } from './cases.js';

/** @import { Mesh } from 'carom' */

const ROUNDS = 15;
const ITEMS_A_ROUND = 40_000;

/** @type {(count: number) => number[]} */
function permutation(count) {
  const random = seeded(count);
  const keys = Array.from({ length: count }, () => random());
  return [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
}

/** @type {(mesh: Mesh) => Mesh} */
function shuffled({ dim, position, elements }) {
  const places = permutation(position.length / dim);
  const moved = new Float32Array(position.length);
  places.forEach((place, vertex) =>
    moved.set(position.subarray(dim * vertex, dim * (vertex + 1)), dim * place),
  );
  const corners = permutation(elements.length / (dim + 1)).flatMap((element) => [
    ...elements.subarray((dim + 1) * element, (dim + 1) * (element + 1)),
  ]);
  return { dim, position: moved, elements: Uint32Array.from(corners, (vertex) => places[vertex]) };
}

const pack = carom.createPack({ backend: 'wasm' });
const fallback = carom.createPack({ backend: 'js' });
const knot = new TorusKnotGeometry(3, 1.2, 256, 32);
const drawn = { position: knot.attributes.position.array, normal: knot.attributes.normal.array };

const start = performance.now();
const cage = carom.tetrahedralize({
  position: drawn.position,
  triangles: knot.index,
  cellSize: 1,
});
const made = performance.now();
const surface = new carom.BoundSurface(pack, { cage, ...drawn });
const bound = performance.now();

const meshes = {
  beam: carom.boxMesh({ shape: [41, 5, 5], max: [40, 4, 4] }),
  'knot, shuffled': shuffled(cage),
  triangles: carom.gridMesh({ shape: [61, 33], max: [60, 32] }),
};
const rows = Object.entries(meshes).map(([name, mesh]) => {
  const count = mesh.elements.length / (mesh.dim + 1);
  const cases = {
    plain: elasticCase(carom, pack, mesh, 'plain', false),
    ElasticMesh: elasticCase(carom, pack, mesh, 'ElasticMesh', true),
    neoHookean: elasticCase(carom, pack, mesh, 'neoHookean', true),
    'ElasticMesh, js': elasticCase(carom, fallback, mesh, 'ElasticMesh', true),
    'neoHookean, js': elasticCase(carom, fallback, mesh, 'neoHookean', true),
  };
  const jobs = Object.values(cases).map(({ run }) => run);
  const energies = jobs.map((job) => Number(job()));
  if (!energies.every((energy) => Math.abs(energy / energies[0] - 1) < 1e-4))
    throw new Error(`${name}: the energies differ: ${energies.join(', ')}`);
  const times = bestOfRounds(jobs, count, ROUNDS, ITEMS_A_ROUND);
  const columns = Object.keys(cases).map((way, job) => [way, rounded(times[job])]);
  return {
    mesh: name,
    elements: count,
    ...Object.fromEntries(columns),
    'times plain': rounded(times[0] / times[1]),
  };
});
console.log('\nElastic energy and gradient, in ns an element.');
console.table(rows);

const vertices = drawn.position.length / 3;
const update = () => surface.update({ cagePosition: cage.position, ...drawn });
const [ns] = bestOfRounds([update], vertices, ROUNDS, 10 * ITEMS_A_ROUND);
console.log(
  `A knot of ${vertices} vertices in a cage of ${cage.elements.length / 4} tetrahedra, in ms.`,
);
console.table([
  {
    tetrahedralize: rounded(made - start),
    bind: rounded(bound - made),
    update: rounded((ns * vertices) / 1e6),
  },
]);
