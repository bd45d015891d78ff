// Twelve cubes of jelly fall into a bin: the mean step and the worst, and a step once they sleep.
import { boxMesh, createPack, SoftBody } from 'carom';
import { rounded } from '../../support/format.js';

/** @import { SoftBodyOptions } from 'carom' */

const STEPS = 360;
const MOST_SETTLING_STEPS = 3600;
/** Each step's time is its best of so many runs, which all have the same bits. */
const RUNS = 2;

/** @returns {SoftBodyOptions} */
function heap() {
  const position = [];
  const elements = [];
  for (let piece = 0; piece < 12; piece++) {
    const min = [
      0.2 * Math.sin(2.4 * piece) - 0.14,
      0.2 + 0.3 * piece,
      0.2 * Math.cos(2.4 * piece) - 0.14,
    ];
    const cube = boxMesh({ shape: [4, 4, 4], min, max: min.map((value) => value + 0.28) });
    for (const vertex of cube.elements) elements.push(vertex + position.length / 3);
    position.push(...cube.position);
  }
  return {
    dim: 3,
    position,
    elements,
    youngsModulus: 5e4,
    poissonRatio: 0.4,
    density: 1000,
    damping: 0.002,
    friction: 0.4,
    selfCollision: true,
    gravity: [0, -9.81, 0],
    obstacles: [{ type: 'box', center: [0, 2, 0], halfExtents: [0.45, 2, 0.45], inside: true }],
  };
}

/** @type {(body: SoftBody) => number} */
function timeOfStep(body) {
  const before = performance.now();
  body.step(1 / 60);
  return performance.now() - before;
}

/** @type {(options: Partial<SoftBodyOptions>) => Record<string, string | number>} */
function measure(options) {
  const pack = createPack();
  const bodies = Array.from({ length: RUNS }, () => new SoftBody(pack, { ...heap(), ...options }));
  const times = Array.from({ length: STEPS }, () => Math.min(...bodies.map(timeOfStep)));
  const [body] = bodies;
  let steps = STEPS;
  for (; !body.isResting(0) && steps < MOST_SETTLING_STEPS; steps++) body.step(1 / 60);
  const row = {
    'mean ms': rounded(times.reduce((sum, time) => sum + time) / STEPS),
    'worst ms': rounded(Math.max(...times)),
    'asleep after s': body.isResting(0) ? rounded(steps / 60) : 'never',
    'ms then': rounded(Math.min(...times.map(() => timeOfStep(body)))),
  };
  pack.dispose();
  return row;
}

export function printHeap() {
  console.log('\nTwelve jellies of 1,944 tetrahedra in all, dropped into a bin.');
  console.table({ default: measure({}), implicit: measure({ solver: 'implicit' }) });
}
