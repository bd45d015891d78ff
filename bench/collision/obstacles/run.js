// Meshes: the build, the memory and the queries, from ten thousand triangles to a million.
import { castRays, closestPoints, CollisionMesh, createPack } from 'carom';
import { terrain } from '../../../test/collision/collision-mesh/samples.js';
import { seeded } from '../../../test/support/random.js';
import { rounded } from '../../support/format.js';

const QUERIES = 100_000;
const HALF = 18;

/** @type {(x: number, z: number) => number} */
const height = (x, z) => 0.015 * (x * x + z * z) + 0.05 * Math.sin(3 * x) * Math.sin(2.6 * z);

/** @type {(job: () => unknown) => number} */
function bestMs(job) {
  let best = Infinity;
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    job();
    best = Math.min(best, performance.now() - start);
  }
  return rounded(best);
}

const pack = createPack({ backend: 'wasm' });
const random = seeded(15);
const [origin, direction, near] = [0, 1, 2].map(() => pack.f32(3 * QUERIES));
const distance = pack.f32(QUERIES);
/** @type {(lift: number) => number[]} */
function pointOver(lift) {
  const [x, z] = [0, 1].map(() => 0.9 * random(-HALF, HALF));
  return [x, height(x, z) + lift, z];
}
for (let at = 0; at < 3 * QUERIES; at += 3) {
  origin.set(pointOver(random(1, 5)), at);
  direction.set([random(-1, 1), random(-1, 0.2), random(-1, 1)], at);
  near.set(pointOver(random(0.05, 1.05)), at);
}

const rows = [71, 158, 708].map((cells) => {
  const { position, triangles } = terrain(cells, HALF, height);
  const count = triangles.length / 3;
  const options = {
    dim: 3,
    position: Float32Array.from(position),
    triangles: Uint32Array.from(triangles),
  };
  const before = pack.bytesInUse;
  const mesh = new CollisionMesh(pack, options);
  /** @type {{ dim: number, obstacles: import('carom').Obstacle[], distance: Float32Array }} */
  const shared = { dim: 3, obstacles: [{ type: 'mesh', mesh }], distance };
  const row = {
    triangles: count,
    'bytes each': rounded((pack.bytesInUse - before) / count),
    rays: bestMs(() => castRays(pack, { ...shared, origin, direction })),
    'closest points': bestMs(() => closestPoints(pack, { ...shared, position: near })),
  };
  mesh.dispose();
  return { ...row, build: bestMs(() => new CollisionMesh(pack, options).dispose()) };
});
console.log(`\nA terrain mesh: ${QUERIES} queries of each kind, and one build, in ms.`);
console.table(rows);
