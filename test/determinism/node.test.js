import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as carom from 'carom';
import { expect, test } from 'vitest';
import { expectedOf, runSuite, SETUPS } from './suite.js';

test.each(SETUPS)('the pinned hashes come out on $backend with $threads threads', async (setup) => {
  expect(await runSuite(carom, setup)).toEqual(expectedOf(setup));
});

test('the pinned hashes come out on carom/carom.wasm', async () => {
  const module = new WebAssembly.Module(
    readFileSync(createRequire(import.meta.url).resolve('carom/carom.wasm')),
  );
  expect(await runSuite(carom, { module })).toEqual(expectedOf({ backend: 'wasm', threads: 1 }));
});
