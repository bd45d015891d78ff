// The download, the time that createPack takes, and the cost of falling back.
import { execFileSync } from 'node:child_process';
import { rounded } from '../../support/format.js';
import { downloadSize } from './size.js';

const PROCESSES = 11;
const ENTRIES = ['carom', 'carom/wasm', 'carom/js'];
const IMPORTS = [
  'verletStep',
  'findPairs',
  'Balls',
  'SpringNetwork',
  'SoftBody',
  'Liquid',
  'World',
  'DiceTrays',
  'DiceBoxes',
];

/**
 * Runs a module in a fresh Node, and returns the JSON that it printed.
 * @type {(script: string, flags?: string[]) => any}
 */
function inFreshNode(script, flags = []) {
  const args = [...flags, '--input-type=module', '--eval', script];
  const cwd = new URL('.', import.meta.url);
  return JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: 'pipe' }));
}

/** @type {(runs: number[][], column: number) => number} */
const medianOf = (runs, column) =>
  rounded(runs.map((run) => run[column]).sort((a, b) => a - b)[runs.length >> 1]);

/**
 * The median, over fresh processes, of a process's first call and of its later ones.
 * @type {(options: string) => Record<string, string | number>}
 */
function startUp(options) {
  const script = `
    import { createPack } from 'carom';
    const start = performance.now();
    createPack(${options});
    const afterFirst = performance.now();
    for (let pack = 0; pack < 5; pack++) createPack(${options});
    console.log(JSON.stringify([afterFirst - start, (performance.now() - afterFirst) / 5]));`;
  /** @type {number[][]} */
  const runs = Array.from({ length: PROCESSES }, () => inFreshNode(script));
  return {
    call: `createPack(${options})`,
    'first ms': medianOf(runs, 0),
    'later ms': medianOf(runs, 1),
  };
}

/**
 * The median ms of importing each package, over fresh processes that take turns.
 * @type {(names: string[]) => Record<string, number>}
 */
function importTimes(names) {
  /** @type {(name: string) => number} */
  const timeOf = (name) =>
    inFreshNode(`
      const start = performance.now();
      await import('${name}');
      console.log(performance.now() - start);`);
  const runs = Array.from({ length: PROCESSES }, () => names.map(timeOf));
  return Object.fromEntries(names.map((name, column) => [name, medianOf(runs, column)]));
}

/**
 * ms a step of a gas of 1,000 discs: the best of several rounds, the first of which warm up.
 * @type {(backend: string, flags?: string[]) => number}
 */
function gasStep(backend, flags) {
  const script = `
    import { Balls, createPack } from 'carom';
    const discs = Array.from({ length: 1000 }, (_, disc) => disc);
    const balls = new Balls(createPack({ backend: '${backend}' }), {
      dim: 2, radius: 0.5, mass: 1, restitution: 1,
      position: discs.flatMap((disc) => [1.6 * (disc % 40), 1.6 * Math.floor(disc / 40)]),
      velocity: discs.flatMap((disc) => [6 * Math.cos(disc ** 2), 6 * Math.sin(disc ** 2)]),
      bounds: { min: [-0.8, -0.8], max: [63.2, 39.2] },
    });
    let best = Infinity;
    for (let round = 0; round < 12; round++) {
      const start = performance.now();
      for (let step = 0; step < 50; step++) balls.step(1 / 60);
      best = Math.min(best, (performance.now() - start) / 50);
    }
    console.log(best);`;
  return rounded(inFreshNode(script, flags));
}

console.log('\nDownload, in bytes, minified and gzipped');
console.table(
  [...IMPORTS.map((name) => `createPack, ${name}`), '*'].map((names) => ({
    import: names,
    ...Object.fromEntries(ENTRIES.map((entry) => [entry, downloadSize(names, entry)])),
  })),
);
console.log('\nAn import in Node, in ms');
console.table(importTimes([...ENTRIES, 'three']));
console.table(['', '{ maxBytes: 32 << 20 }', "{ backend: 'js' }"].map(startUp));

console.log('\nA gas of 1,000 discs, in ms a step');
console.table({
  WASM: gasStep('wasm'),
  JS: gasStep('js'),
  'JS on an interpreter (--jitless)': gasStep('js', ['--jitless']),
});
