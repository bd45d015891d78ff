// SimKit's tutorial experiment: a ball of radius 0.16 rises into a hanging block and leaves again,
// in 44 steps of 0.02 s.
import { readFileSync } from 'node:fs';
import { createPack, gridMesh, SoftBody } from 'carom';

/** @import { Mesh, Obstacle, Pack, SoftBodyOptions, SphereObstacle } from 'carom' */
/**
 * @typedef {Record<'contactEnergy' | 'penetration' | 'verticesInside' | 'maxDisplacement' |
 * 'meanDepth', number[]>} Measures
 */
/**
 * @typedef {Measures & { milliseconds: number, iterations: number, converged: boolean, positions:
 * Float32Array[] }} Run
 */
/** @typedef {Measures & { contactStiffness: number, newtonIterations: number[] }} PublishedRun */

/**
 * @type {{ block: { pinned: number[] }, ballPath: number[], soft: PublishedRun, stiff: PublishedRun
 * }}
 */
export const reference = JSON.parse(
  readFileSync(new URL('../../../test/systems/soft-body/soft-block.json', import.meta.url), 'utf8'),
);
export const MOST_ITERATIONS = 350;

/** @type {(ball: Obstacle, contactStiffness: number) => SoftBodyOptions & Mesh} */
export const blockOptions = (ball, contactStiffness) => ({
  ...gridMesh({ shape: [10, 12], min: [-0.3, 0], max: [0.3, 0.8] }),
  youngsModulus: 200,
  poissonRatio: 0.4,
  density: 1,
  material: 'simkit',
  order: 1,
  surfaceContact: false,
  gravity: [0, -4],
  pinned: reference.block.pinned,
  pinStiffness: 1e6,
  obstacles: [ball],
  contactStiffness,
});

/**
 * One run. Each measure has an entry a frame, under the name that the reference gives it.
 * @param {Pack} pack
 * @param {number} contactStiffness
 * @returns {Run}
 */
export function runExperiment(pack, contactStiffness) {
  const ball = /** @type {SphereObstacle & { center: number[] }} */ ({
    type: 'sphere',
    center: [0, 0],
    radius: 0.16,
    kinematic: false,
  });
  const options = blockOptions(ball, contactStiffness);
  const start = performance.now();
  const body = new SoftBody(pack, options);
  const frames = reference.ballPath.map((height) => {
    ball.center[1] = height;
    return { ...body.step(0.02), position: body.position.slice() };
  });
  const milliseconds = performance.now() - start;
  body.dispose();
  /**
   * @type {(position: Float32Array, from: (vertex: number, axis: number) => number) => number[]}
   */
  const distances = (position, from) =>
    Array.from(body.mass, (_, vertex) =>
      Math.hypot(...[0, 1].map((axis) => position[2 * vertex + axis] - from(vertex, axis))),
    );
  return {
    milliseconds,
    iterations: frames.reduce((sum, { iterations }) => sum + iterations, 0),
    converged: frames.every(({ converged }) => converged),
    positions: frames.map(({ position }) => position),
    contactEnergy: frames.map(({ contact }) => contact.energy),
    penetration: frames.map(({ contact }) => contact.maxDepth),
    verticesInside: frames.map(({ contact }) => contact.count),
    maxDisplacement: frames.map(({ position }) =>
      Math.max(...distances(position, (vertex, axis) => options.position[2 * vertex + axis])),
    ),
    meanDepth: frames.map(({ position }, frame) => {
      const depths = distances(position, (_, axis) => axis * reference.ballPath[frame])
        .map((distance) => ball.radius - distance)
        .filter((depth) => depth > 0);
      return depths.reduce((sum, depth) => sum + depth / depths.length, 0);
    }),
  };
}

/**
 * Each row's value, decimals and tolerance.
 * @param {Measures} run
 * @returns {Record<string, [number, number, number]>}
 */
function figuresOf(run) {
  /** @type {(values: number[]) => number} */
  const peakOf = (values) => values.indexOf(Math.max(...values));
  const farthest = peakOf(run.maxDisplacement);
  const peak = peakOf(run.contactEnergy);
  return {
    'largest displacement': [run.maxDisplacement[farthest], 3, 0.001],
    'frame of that': [farthest, 0, 0],
    'deepest penetration': [Math.max(...run.penetration), 3, 0.0005],
    'peak contact energy': [run.contactEnergy[peak], 2, 0.005],
    'frame of the peak': [peak, 0, 0],
    'vertices inside then': [run.verticesInside[peak], 0, 0],
    'their mean depth': [run.meanDepth[peak], 3, 0.0005],
  };
}

/**
 * Runs both stiffnesses and prints them beside SimKit's figures. Throws if one is out of tolerance.
 * @returns {void}
 */
export function printExperiment() {
  const pack = createPack();
  const table = /** @type {Record<string, Record<string, number>>} */ ({});
  const failures = /** @type {string[]} */ ([]);
  for (const expected of [reference.soft, reference.stiff]) {
    const label = `k = ${expected.contactStiffness.toExponential().replace('+', '')}`;
    const run = runExperiment(pack, expected.contactStiffness);
    const published = figuresOf(expected);
    /** @type {(name: string, own: number, theirs: number) => Record<string, number>} */
    const setRow = (name, own, theirs) =>
      Object.assign((table[name] ??= {}), { [label]: own, [`SimKit, ${label}`]: theirs });
    for (const [name, [value, decimals, tolerance]] of Object.entries(figuresOf(run))) {
      const [wanted] = published[name];
      setRow(name, +value.toFixed(decimals), +wanted.toFixed(decimals));
      if (!(Math.abs(value - wanted) <= tolerance))
        failures.push(`${label}: ${name} is ${value}, not ${wanted} ± ${tolerance}`);
    }
    setRow(
      'iterations',
      run.iterations,
      expected.newtonIterations.reduce((sum, each) => sum + each),
    );
    (table['ms, with set-up'] ??= {})[label] = Math.round(run.milliseconds);
    if (!run.converged || run.iterations > MOST_ITERATIONS)
      failures.push(`${label}: not converged within ${MOST_ITERATIONS} iterations`);
  }
  pack.dispose();
  console.log("A ball pushed into a hanging block (SimKit's tutorial)");
  console.table(table);
  if (failures.length > 0) throw new Error(failures.join('\n'));
}
