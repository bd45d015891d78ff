// npm run bench:peers [-- scene...] carom beside its peers, each in a process of its own, one at a
// time. A run of every scene also writes the table and the chart that docs/performance.md shows
// into build/peers/.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { progress, rounded } from '../support/format.js';
import { chartOf } from './chart.js';

/** @import { Options } from './types.js' */
/** @typedef {[label: string, engine: string, options?: Options]} Entry */
/** @typedef {{ scene: string, engine: string, ms: number, accuracy: string, hash: string }} Row */

const CAROM = /** @type {[string, string]} */ (['carom', 'carom']);
const TWO_THREADS = /** @type {Entry} */ (['carom, 2 threads', 'carom', { threads: 2 }]);
const BOX2D = /** @type {[string, string]} */ (['Box2D v3', 'box2d']);
const JOLT = /** @type {[string, string]} */ (['Jolt', 'jolt']);
const RAPIER = /** @type {[string, string]} */ (['Rapier', 'rapier']);
const PLAIN = /** @type {[string, string]} */ (['plain JS', 'plain']);
const ROUNDS = 3;

/**
 * Each scene's rows: a label, an engine, and its options. carom on one thread comes first.
 * @type {Record<string, Entry[]>}
 */
const SCENES = {
  gas2d: [CAROM, TWO_THREADS, BOX2D, RAPIER, PLAIN],
  gas3d: [CAROM, TWO_THREADS, JOLT, RAPIER, PLAIN],
  pile2d: [CAROM, TWO_THREADS, BOX2D, RAPIER],
  cloth: [
    CAROM,
    TWO_THREADS,
    ['Jolt, 10 substeps, tethers', 'jolt', { substeps: 10, tethers: 1 }],
    RAPIER,
    ['plain JS, 10 substeps', 'plain'],
  ],
  beam: [
    CAROM,
    TWO_THREADS,
    ['Rapier FEM', 'rapier'],
    ['Rapier, constraints', 'rapier', { fem: 0 }],
  ],
  dice: [CAROM, BOX2D, RAPIER],
  cradle: [CAROM, BOX2D, RAPIER, [...JOLT, { dim: 3 }]],
};

/** @type {(scene: string, entry: Entry, round: number) => Row} */
function measure(scene, [label, engine, options = {}], round) {
  progress(`${scene}, ${label}, round ${round} of ${ROUNDS}`);
  const script = fileURLToPath(new URL('measure.js', import.meta.url));
  const output = execFileSync(process.execPath, [script, scene, engine, JSON.stringify(options)], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const { ms, accuracy, hash } = JSON.parse(
    /** @type {string} */ (output.trim().split('\n').at(-1)),
  );
  const described = Object.entries(accuracy)
    .map(([name, value]) => `${name} ${typeof value === 'number' ? rounded(value) : value}`)
    .join('; ');
  return { scene, engine: label, ms: rounded(ms), accuracy: described, hash };
}

/**
 * The engines take turns, so that a slow spell hits them all. Noise only ever adds time, so each
 * row is its engine's fastest run.
 * @param {string} scene
 * @returns {Row[]}
 */
function fastestRows(scene) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) =>
    SCENES[scene].map((entry) => measure(scene, entry, round + 1)),
  );
  return SCENES[scene].map(
    (_, row) => rounds.map((rows) => rows[row]).sort((a, b) => a.ms - b.ms)[0],
  );
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES);
const unknown = chosen.find((scene) => !Object.hasOwn(SCENES, scene));
if (unknown) {
  console.error(
    `There is no scene called ${unknown}. The scenes are ${Object.keys(SCENES).join(', ')}.`,
  );
  process.exit(2);
}

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. ms a step, read-back included. A ratio under 1 beats carom on one thread.`,
);
const tables = chosen.map((scene) => {
  const measured = fastestRows(scene);
  const rows = measured.map((row) => ({ ...row, ratio: rounded(row.ms / measured[0].ms) }));
  progress('');
  console.table(rows, ['scene', 'engine', 'ms', 'ratio', 'accuracy', 'hash']);
  return rows;
});

if (chosen.length === Object.keys(SCENES).length) {
  const folder = new URL('../../build/peers/', import.meta.url);
  const lines = tables
    .flat()
    .map(
      ({ scene, engine, ms, ratio, accuracy, hash }) =>
        `| ${scene} | ${engine} | ${ms} | ${ratio} | ${accuracy} | \`${hash}\` |`,
    );
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    new URL('table.md', folder),
    [
      '| scene | engine | ms a step | time / carom | accuracy | state hash |',
      '|---|---|--:|--:|---|---|',
      ...lines,
      '',
    ].join('\n'),
  );
  writeFileSync(
    new URL('peers.svg', folder),
    chartOf(tables.filter(([{ scene }]) => scene !== 'cradle')),
  );
  console.log('Wrote build/peers/table.md and build/peers/peers.svg');
}
