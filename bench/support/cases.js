// Builds each kernel's benchmark. Nothing here needs Node, so that the gallery can use it.
// A case makes its arrays through `make`, and returns `run` (carom's call, or the loop that one
// would write by hand), the `result` that both must agree on, and the `bytes` that an item reads
// and writes. V8 compiles a closure best while it is the only one of its kind, so each plain loop
// should be built once a process.
import { seeded } from '../../test/support/random.js';
import { cases as contact } from '../kernels/contact/cases.js';
import { cases as elasticity } from '../kernels/elasticity/cases.js';
import { cases as impact } from '../kernels/impact/cases.js';
import { cases as spatial } from '../kernels/spatial/cases.js';
import { cases as springs } from '../kernels/springs/cases.js';
import { cases as verlet } from '../kernels/verlet/cases.js';

/** @import { Pack } from 'carom' */
/** @typedef {typeof import('carom')} Carom */
/** @typedef {() => unknown} Job */
/**
 * @typedef {{ floats: (width: number, low: number, high: number) => Float32Array, indices: (width:
 * number) => Uint32Array, neighbours: () => Uint32Array }} Make
 */
/** @typedef {{ run: Job, result: Float32Array, bytes?: number }} BuiltCase */
/** @typedef {(carom: Carom, pack: Pack, make: Make, isPlain: boolean) => BuiltCase} Case */

const CASES = { ...impact, ...contact, ...verlet, ...springs, ...spatial, ...elasticity };
export const KERNELS = Object.keys(CASES);
export const HEADLINE_KERNELS = ['impact', 'contact', 'verletStep'];

/**
 * The same seeded data every time, in the pack or outside it.
 * @param {Carom} carom
 * @param {string} kernel
 * @param {Pack} pack
 * @param {number} count
 * @param {{ isInPack?: boolean, isPlain?: boolean, isFloat64?: boolean }} options
 * @returns {BuiltCase}
 */
export function buildCase(carom, kernel, pack, count, { isInPack, isPlain = false, isFloat64 }) {
  const Foreign = /** @type {Float32ArrayConstructor} */ (isFloat64 ? Float64Array : Float32Array);
  /** @type {Make['indices']} */
  const indices = (width) => (isInPack ? pack.u32(count * width) : new Uint32Array(count * width));
  const random = seeded(7);
  return CASES[kernel](
    carom,
    pack,
    {
      floats(width, low, high) {
        const values = isInPack ? pack.f32(count * width) : new Foreign(count * width);
        for (let index = 0; index < values.length; index++) values[index] = random(low, high);
        return values;
      },
      indices,
      /** One pair an item, each with one of the next 32, as in a mesh or a sorted grid. */
      neighbours: () => fillNeighbours(indices(2), random),
    },
    isPlain,
  );
}

/** @type {(pairs: Uint32Array, random: (low: number, high: number) => number) => Uint32Array} */
function fillNeighbours(pairs, random) {
  const count = pairs.length / 2;
  for (let item = 0; item < count; item++)
    pairs.set([item, (item + 1 + Math.floor(random(0, 32))) % count], 2 * item);
  return pairs;
}

/**
 * carom in its pack and the plain loop on ordinary arrays, once both have been seen to compute the
 * same numbers.
 * @param {Carom} carom
 * @param {string} kernel
 * @param {Pack} pack
 * @param {number} count
 * @returns {{ carom: Job, plain: Job, bytes?: number }}
 */
export function buildRace(carom, kernel, pack, count) {
  const ours = buildCase(carom, kernel, pack, count, { isInPack: true });
  const theirs = buildCase(carom, kernel, pack, count, { isPlain: true });
  ours.run();
  theirs.run();
  const bad = theirs.result.findIndex(
    (value, index) => !(Math.abs(value - ours.result[index]) <= 1e-4 * (1 + Math.abs(value))),
  );
  if (bad >= 0)
    throw new Error(
      `${kernel}: entry ${bad} is ${ours.result[bad]}, and the plain loop gives ${theirs.result[bad]}`,
    );
  return { carom: ours.run, plain: theirs.run, bytes: ours.bytes };
}

/**
 * Each job's time for one round, in ns an item. Jobs take turns, so that a slow spell hits them
 * all.
 * @param {Job[]} jobs
 * @param {number} count
 * @param {number} [items]
 * @returns {number[]}
 */
export function timeRound(jobs, count, items = 1e6) {
  const calls = Math.ceil(items / count);
  return jobs.map((job) => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) job();
    return ((performance.now() - start) * 1e6) / calls / count;
  });
}

/** @type {(jobs: Job[], count: number, rounds: number, items?: number) => number[]} */
export function bestOfRounds(jobs, count, rounds, items) {
  const times = Array.from({ length: rounds }, () => timeRound(jobs, count, items));
  return jobs.map((_, job) => Math.min(...times.map((round) => round[job])));
}
