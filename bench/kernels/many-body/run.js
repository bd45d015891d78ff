// manyBodyForces in easy and hard scenes: its time, and its error against the exact sum.
import { createPack, manyBodyForces } from 'carom';
import { makeScene, PLACES, rmsError, STRENGTHS } from '../../../test/kernels/many-body/scenes.js';
import { seeded } from '../../../test/support/random.js';
import { bestOfRounds } from '../../support/cases.js';
import { rounded } from '../../support/format.js';

const pack = createPack({ backend: 'wasm' });
const GRAVITY = { falloff: 2, minDistance: 2 };

/** @type {(args: any) => Float32Array} */
function forcesOf(args) {
  const force = new Float32Array(args.position.length);
  manyBodyForces(pack, { ...args, force });
  return force;
}

/** @type {(dim: number, places: string, strengths: string, law: object) => object} */
function timeScene(dim, places, strengths, law) {
  const columns = [1000, 10_000, 100_000].map((count) => {
    const scene = { ...makeScene(seeded(1), dim, count, places, strengths), ...law };
    const [ns] = bestOfRounds([() => forcesOf(scene)], count, 3, 50_000);
    return [`${count} items`, rounded(ns)];
  });
  return { dim, places, strengths, law: JSON.stringify(law), ...Object.fromEntries(columns) };
}

/** The error over the tolerance, in every kind of scene. */
function surveyErrors(/** @type {number} */ tolerance) {
  const laws = [{}, GRAVITY, { falloff: 2 }, { minDistance: 20 }, { maxDistance: 30.01 }];
  const kinds = Object.keys(PLACES).flatMap((places) =>
    Object.keys(STRENGTHS).map((strengths) => [places, strengths]),
  );
  const errors = [1, 2, 3]
    .flatMap((dim) =>
      kinds.map(([places, strengths], seed) =>
        makeScene(seeded(seed), dim, 3000, places, strengths),
      ),
    )
    .flatMap((scene) => laws.map((law) => ({ ...scene, ...law })))
    .map(
      (scene) =>
        rmsError(forcesOf({ ...scene, tolerance }), forcesOf({ ...scene, tolerance: 0 })) /
        tolerance,
    )
    .sort((a, b) => a - b);
  const [median, worst] = [errors[errors.length >> 1], errors[errors.length - 1]].map(rounded);
  return {
    tolerance,
    scenes: errors.length,
    median,
    worst,
    over: errors.filter((error) => error > 1).length,
  };
}

console.log('\nmanyBodyForces, in ns an item.');
console.table([
  timeScene(2, 'box', 'alike', {}),
  timeScene(2, 'clusters', 'alike', {}),
  timeScene(2, 'a far outlier', 'alike', {}),
  timeScene(2, 'piles', 'alike', {}),
  timeScene(2, 'box', 'of both signs', {}),
  timeScene(2, 'box', 'alike', { maxDistance: 10 }),
  timeScene(3, 'box', 'alike', {}),
  timeScene(3, 'box', 'alike', GRAVITY),
  timeScene(3, 'cusp', 'a few heavy', GRAVITY),
  timeScene(3, 'box', 'of both signs', GRAVITY),
]);
console.log('Its rms error, in tolerances.');
console.table([0.01, 0.001].map(surveyErrors));
