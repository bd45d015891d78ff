import { expect, test } from 'vitest';
import { run } from '../support/process.js';

test('examples/bitecs.js keeps the living apart, and the despawned still', async () => {
  const lines = (await run(process.execPath, ['examples/bitecs.js'])).split('\n');
  // Three ids in seven are despawned.
  expect(lines.slice(0, 2)).toEqual([
    '5715 discs lie in the pit, and 0 pairs overlap by a tenth of a radius',
    '0 of the 4285 despawned have moved since',
  ]);
});
