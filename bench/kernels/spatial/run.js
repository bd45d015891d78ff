// The whole Verlet engine at several sizes, findPairs beside a hand-written grid, and how the
// search's time grows in awkward scenes.
import * as carom from 'carom';
import { seeded } from '../../../test/support/random.js';
import { bestOfRounds } from '../../support/cases.js';
import { rounded } from '../../support/format.js';
import { raceEngines } from './engine.js';
import { plainGrid, scatter } from './pairs.js';

/** @typedef {(share: number) => number} DrawRadius From a number that is even over 0 to 1. */

const ROUNDS = 5;
const pack = carom.createPack({ backend: 'wasm' });

/** @type {Record<string, DrawRadius>} */
const RADII = {
  '0.5 to 1.5': (share) => 0.5 + share,
  '0.5 to 10, few large': (share) => 0.5 / Math.cbrt(1 - share * (1 - 20 ** -3)),
  '0.05 to 10, even in their logarithm': (share) => 0.05 * 200 ** share,
  '0.05, and one in a thousand of 10': (share) => (share < 0.001 ? 10 : 0.05),
};

/** @type {(dim: number, count: number, draw: DrawRadius) => Float32Array[]} */
function makeScene(dim, count, draw) {
  const random = seeded(14);
  const radius = Float32Array.from({ length: count }, () => draw(random()));
  const position = Float32Array.from({ length: dim * count }, () => random(-1, 1));
  scatter(dim, position, radius);
  return [position, radius];
}

function printEngines() {
  const scenes = [
    { count: 8000, width: 220 },
    { count: 1000, width: 60 },
    { count: 100, width: 20 },
  ];
  console.log('\nA whole Verlet engine, in ms a frame. Overlap is the worst in a frame, in radii.');
  console.table(
    scenes.map((scene) => {
      const [byHand, byKernels] = raceEngines(carom, pack, scene);
      return {
        discs: scene.count,
        'by hand': rounded(byHand.ms),
        carom: rounded(byKernels.ms),
        'times faster': rounded(byHand.ms / byKernels.ms),
        'overlap by hand': rounded(byHand.overlap),
        'with carom': rounded(byKernels.overlap),
      };
    }),
  );
}

/** @type {(dim: number, radii: string) => object} */
function raceGrid(dim, radii) {
  const count = 100_000;
  const [position, radius] = makeScene(dim, count, RADII[radii]);
  const arrays = {
    position: pack.f32(position),
    radius: pack.f32(radius),
    out: pack.u32(8 * count),
  };
  const jobs = [
    plainGrid(dim, position, radius, new Uint32Array(8 * count)),
    () => carom.findPairs(pack, { dim, ...arrays }),
  ];
  const [expected, pairs] = jobs.map((job) => job());
  // Rounding may put a pair that grazes on either side.
  if (Math.abs(pairs - expected) > 5)
    throw new Error(`${pairs} pairs, and the grid has ${expected}`);
  const [grid, ours] = bestOfRounds(jobs, count, ROUNDS, count).map((ns) => (ns * count) / 1e6);
  for (const array of Object.values(arrays)) pack.free(array);
  const times = { grid: rounded(grid), carom: rounded(ours), 'times faster': rounded(grid / ours) };
  return { dim, radii, pairs, ...times };
}

/** @type {(dim: number, radii: string, hasOutlier: boolean) => object} */
function growth(dim, radii, hasOutlier) {
  const columns = [1000, 10_000, 100_000].map((count) => {
    const [start, radii32] = makeScene(dim, count, RADII[radii]);
    if (hasOutlier) start.fill(1e6, 0, dim);
    const [position, radius] = [pack.f32(start), pack.f32(radii32)];
    const job = () => {
      position.set(start);
      carom.separate(pack, { dim, position, radius });
    };
    const [ns] = bestOfRounds([job], count, ROUNDS, 20_000);
    pack.free(position);
    pack.free(radius);
    return [`${count} items`, rounded(ns)];
  });
  return { dim, radii, 'one far away': hasOutlier, ...Object.fromEntries(columns) };
}

/** @type {Record<string, () => void>} */
const TABLES = {
  engine: printEngines,
  pairs() {
    const kinds = Object.keys(RADII).slice(0, 2);
    console.log('\nfindPairs among 100,000 items, in ms a call.');
    console.table([2, 3].flatMap((dim) => kinds.map((radii) => raceGrid(dim, radii))));
  },
  growth() {
    const rowsOf = (dim, radii) => [growth(dim, radii, false), growth(dim, radii, true)];
    console.log('\nseparate, in ns an item.');
    console.table(
      [2, 3].flatMap((dim) => Object.keys(RADII).flatMap((radii) => rowsOf(dim, radii))),
    );
  },
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES))
  TABLES[name]();
