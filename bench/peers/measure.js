// node measure.js SCENE ENGINE OPTIONS [STEPS]
// Runs one engine through one scene, and prints its row as JSON.
import { hashOf } from '../../test/support/hash.js';
import { progress } from '../support/format.js';
import { startWorld } from './adapt.js';
import { SAMPLE_EVERY } from './types.js';

/** @import { Scene } from './types.js' */

const UNTIMED_STEPS = 10; // they build the broad phase
const WARM_UP_MS = 2000;

/** @returns {number} */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const [sceneName, engineName, optionsText, stepsText] = process.argv.slice(2);
const options = JSON.parse(optionsText);
/** @type {Scene} */
const scene = (await import(`./scenes/${sceneName}.js`)).build(options.dim ?? 2);
const steps = Math.min(scene.steps, Number(stepsText ?? Infinity));
const engine = await import(`./engines/${engineName}.js`);
const library = await engine.load(scene.dim ?? 3);
const state = new Float32Array(scene.count * scene.stride);

// A throwaway world lets the JIT and the WebAssembly optimiser finish first.
const spare = startWorld(engine, library, scene, options);
await spare.ready;
for (
  let step = 0, start = performance.now();
  step < steps && performance.now() - start < WARM_UP_MS;
  step++
) {
  spare.step();
  spare.read(state);
}
spare.dispose?.();
await new Promise((resolve) => setTimeout(resolve, 300));

const world = startWorld(engine, library, scene, options);
await world.ready;
let total = 0;
/** @type {number[]} */
const stepTimes = [];
for (let step = 1, shown = performance.now(); step <= steps; step++) {
  const cpuStart = cpuMs();
  const start = performance.now();
  world.step();
  world.read(state);
  const elapsed = performance.now() - start;
  if (step > UNTIMED_STEPS) {
    total += elapsed;
    // One step's wall time may include another process, and its CPU time another thread.
    stepTimes.push(Math.min(elapsed, cpuMs() - cpuStart));
  }
  if (step % SAMPLE_EVERY === 0) scene.sample?.(state);
  if (start - shown > 2000) {
    progress(`${sceneName}, ${engineName}: step ${step} of ${steps}`);
    shown = start;
  }
}

// Some engines are read straight from their heap, which is the fastest way they allow. That must
// agree with their getters.
if (world.readByGetters) {
  const checked = new Float32Array(state.length);
  world.readByGetters(checked);
  if (state.some((value, index) => Math.abs(value - checked[index]) > 1e-3))
    throw new Error('the heap read disagrees with the getters');
}

const row = {
  ms: total / (steps - UNTIMED_STEPS),
  accuracy: scene.score(state, world, stepTimes),
  hash: hashOf(state),
};
// Threaded builds of the peers keep idle workers alive.
process.stdout.write(`${JSON.stringify(row)}\n`, () => process.exit(0));
