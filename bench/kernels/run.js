// Every kernel at three sizes: SIMD, the JS back end, foreign arrays and a plain loop.
import { execFileSync } from 'node:child_process';
import Benchmark from 'benchmark';
import * as carom from 'carom';
import { buildCase, buildRace, KERNELS } from '../support/cases.js';
import { progress, rounded } from '../support/format.js';

/** @import { Job } from '../support/cases.js' */

const ROUNDS = 3;

/**
 * The best sample of each job, in ns a call. Jobs take turns, so that a slow spell hits them all.
 * @param {Record<string, Job>} jobs
 * @returns {Record<string, number>}
 */
function race(jobs) {
  /** @type {Record<string, number>} */
  const best = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const { stats, error } = new Benchmark(() => job(), {
        minTime: 0.01,
        maxTime: 0.02,
        minSamples: 3,
      }).run();
      if (error) throw error;
      best[name] = Math.min(
        best[name] ?? Infinity,
        ...stats.sample.map((/** @type {number} */ seconds) => seconds * 1e9),
      );
    }
  }
  return best;
}

/**
 * Moves `bytes` in all, half of them read and half written.
 * @param {number} bytes
 * @returns {Job}
 */
function copying(bytes) {
  const from = new Float32Array(Math.round(bytes / 8)).fill(1);
  const to = from.slice();
  return () => to.set(from);
}

/** @type {(count: number) => Record<string, string | number>[]} */
function measure(count) {
  const pack = carom.createPack({ backend: 'wasm', maxBytes: 1 << 30 });
  const fallback = carom.createPack({ backend: 'js', maxBytes: 1 << 30 });
  return KERNELS.map((kernel) => {
    progress(`${kernel} at ${count}`);
    const { carom: simd, plain, bytes } = buildRace(carom, kernel, pack, count);
    const times = race({
      simd,
      plain,
      js: buildCase(carom, kernel, fallback, count, { isInPack: true }).run,
      foreign: buildCase(carom, kernel, pack, count, {}).run,
      float64: buildCase(carom, kernel, pack, count, { isFloat64: true }).run,
      ...(bytes && count >= 1e6 && { copy: copying(bytes * count) }),
    });
    return {
      kernel,
      items: count,
      ...Object.fromEntries(
        ['simd', 'js', 'foreign', 'float64', 'plain'].map((name) => [
          `${name} ns`,
          rounded(times[name] / count),
        ]),
      ),
      'times plain': rounded(times.plain / times.simd),
      ...(times.copy && { '% of set': Math.round((100 * times.copy) / times.simd) }),
    };
  });
}

if (process.argv[2]) {
  console.log(JSON.stringify(measure(Number(process.argv[2]))));
} else {
  /** @type {(count: number) => Record<string, string | number>[]} */
  const inOwnProcess = (count) =>
    JSON.parse(
      /** @type {string} */ (
        /** @type {unknown} */ (
          execFileSync(process.execPath, [process.argv[1], String(count)], {
            stdio: ['ignore', 'pipe', 'inherit'],
          })
        )
      ),
    );
  const rows = [100, 16_000, 1_000_000].flatMap(inOwnProcess);
  progress('');
  console.log(
    '\nKernels, in ns an item. "% of set" is bytes moved a second, against Float32Array.set.',
  );
  console.table(rows);
}
