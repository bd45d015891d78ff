// npm run bench:peers [-- [scene...] [--rounds=3] [--steps=N]]
// carom beside its peers, each in a process of its own, one at a time. A whole run of every scene
// also writes the table and the chart that docs/performance.md shows into build/peers/. `--steps`
// cuts the scenes short, for a quick check: its times and accuracy are not those of the whole
// scene.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { progress, rounded } from '../support/format.js';
import { chartOf } from './chart.js';
import { LINEUPS } from './lineups.js';

/** @import { Entry } from './lineups.js' */
/** @typedef {{ scene: string, engine: string, ms: number, accuracy: string, hash: string }} Row */

/** Ten steps are not timed, and accuracy is sampled every ten. */
const LEAST_STEPS = 20;

/** @type {(message: string) => never} */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** @type {(name: string, text: string, least: number) => number} */
function checkCount(name, text, least) {
  if (!Number.isInteger(Number(text)) || Number(text) < least)
    refuse(`--${name} must be an integer, ${least} or more, got ${text}.`);
  return Number(text);
}

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '3' }, steps: { type: 'string' } },
  allowPositionals: true,
});
const ROUNDS = checkCount('rounds', values.rounds, 1);
const STEPS =
  values.steps === undefined ? Infinity : checkCount('steps', values.steps, LEAST_STEPS);
const ALL_SCENES = Object.keys(LINEUPS);
const chosen = positionals.length > 0 ? positionals : ALL_SCENES;
const unknown = chosen.find((scene) => !ALL_SCENES.includes(scene));
if (unknown !== undefined)
  refuse(`There is no scene called ${unknown}. The scenes are ${ALL_SCENES.join(', ')}.`);

/** @type {(scene: string, entry: Entry, round: number) => Row} */
function measure(scene, { label, engine, options }, round) {
  progress(`${scene}, ${label}, round ${round} of ${ROUNDS}`);
  const script = fileURLToPath(new URL('measure.js', import.meta.url));
  const output = execFileSync(
    process.execPath,
    [script, scene, engine, JSON.stringify(options), String(STEPS)],
    {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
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
    LINEUPS[scene].map((entry) => measure(scene, entry, round + 1)),
  );
  return LINEUPS[scene].map(
    (_, row) => rounds.map((rows) => rows[row]).sort((a, b) => a.ms - b.ms)[0],
  );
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

if (positionals.length === 0 && STEPS === Infinity) {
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
