// node measure.js SCENE ENGINE OPTIONS Runs one engine through one scene, and prints its row as
// JSON.
import { hashOf } from '../../test/support/hash.js';
import { progress } from '../support/format.js';

/** @import { Scene, World } from './types.js' */

const UNTIMED_STEPS = 10; // they build the broad phase
const WARM_UP_MS = 2000;

const [sceneName, engineName, optionsText] = process.argv.slice(2);
const options = JSON.parse(optionsText);
/** @type {Scene} */
const scene = (await import(`./scenes/${sceneName}.js`)).build(options.dim ?? 2);
const engine = await import(`./engines/${engineName}.js`);
const library = await engine.load(scene.dim ?? 3);
const state = new Float32Array(scene.count * scene.stride);

// A throwaway world lets the JIT and the WebAssembly optimiser finish first.
/** @type {World} */
const spare = engine[scene.kind](library, scene, options);
await spare.ready;
for (
  let step = 0, start = performance.now();
  step < scene.steps && performance.now() - start < WARM_UP_MS;
  step++
) {
  spare.step();
  spare.read(state);
}
await new Promise((resolve) => setTimeout(resolve, 300));

/** @type {World} */
const world = engine[scene.kind](library, scene, options);
await world.ready;
let total = 0;
for (let step = 1, shown = performance.now(); step <= scene.steps; step++) {
  const start = performance.now();
  world.step();
  world.read(state);
  if (step > UNTIMED_STEPS) total += performance.now() - start;
  if (step % 10 === 0) scene.sample?.(state);
  if (start - shown > 2000) {
    progress(`${sceneName}, ${engineName}: step ${step} of ${scene.steps}`);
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
  ms: total / (scene.steps - UNTIMED_STEPS),
  accuracy: scene.score(state, world),
  hash: hashOf(state),
};
// Threaded builds of the peers keep idle workers alive.
process.stdout.write(`${JSON.stringify(row)}\n`, () => process.exit(0));
