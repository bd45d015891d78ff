import { expect, test } from 'vitest';
import { runScript } from '../../support/process.js';

/** Makes a pack with timers that run ten times as fast, so that 20 s of patience take 2. */
const startPack = (before, after) =>
  runScript(`
    import { createPack } from 'carom';
    import { Worker } from 'node:worker_threads';
    for (const name of ['setTimeout', 'setInterval']) {
      const timer = globalThis[name];
      globalThis[name] = (action, ms, ...rest) => timer(action, ms / 10, ...rest);
    }
    ${before}
    const pack = createPack({ threads: 2 });
    ${after}
    await pack.ready;
    console.log(JSON.stringify([pack.threads, pack.fallbackReason ?? null]));`);

test('a caller that is busy for long after createPack keeps its workers', async () => {
  const block = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);';
  expect(await startPack('', block)).toEqual([2, null]);
});

test('a worker that never answers is given up', async () => {
  const silence = 'Worker.prototype.postMessage = () => {};';
  expect(await startPack(silence, '')).toEqual([1, expect.stringMatching(/gave no answer/)]);
});
