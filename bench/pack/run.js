// The download, and the time that createPack takes.
import { execFileSync } from 'node:child_process';
import { rounded } from '../support/format.js';
import { downloadSize } from './size.js';

const PROCESSES = 11;

/**
 * The median, over fresh processes, of a process's first call and of its later ones.
 * @param {string} options
 * @returns {Record<string, number>}
 */
function startUp(options) {
  const script = `import { createPack } from 'carom';
    const times = [performance.now()].concat([1, 2, 3, 4, 5, 6].map(() => (createPack(${options}), performance.now())));
    console.log(JSON.stringify([times[1] - times[0], (times[6] - times[1]) / 5]));`;
  /** @type {number[][]} */
  const runs = Array.from({ length: PROCESSES }, () =>
    JSON.parse(
      /** @type {string} */ (
        /** @type {unknown} */ (
          execFileSync(process.execPath, ['--input-type=module', '--eval', script], {
            cwd: new URL('.', import.meta.url),
          })
        )
      ),
    ),
  );
  /** @type {(column: number) => number} */
  const median = (column) =>
    rounded(runs.map((run) => run[column]).sort((a, b) => a - b)[PROCESSES >> 1]);
  return { 'first ms': median(0), 'later ms': median(1) };
}

console.log('\nDownload, minified and gzipped');
const IMPORTS = ['verletStep', 'Balls', 'SpringNetwork', 'SoftBody', 'DiceBoxes'].map(
  (name) => `createPack, ${name}`,
);
/** @type {(names: string) => Record<string, number>} */
const sizes = (names) =>
  Object.fromEntries(
    ['carom', 'carom/wasm', 'carom/js'].map((entry) => [entry, downloadSize(names, entry)]),
  );
console.table(Object.fromEntries([...IMPORTS, '*'].map((names) => [names, sizes(names)])));
console.table(
  Object.fromEntries(
    ['', '{ maxBytes: 32 << 20 }', "{ backend: 'js' }"].map((options) => [
      `createPack(${options})`,
      startUp(options),
    ]),
  ),
);
