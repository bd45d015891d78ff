import { expect, test } from 'vitest';
import { run } from '../support/process.js';

test('examples/d3.js lays its graph out alike both ways', async () => {
  const output = await run(process.execPath, ['examples/d3.js']);
  const [, theirs, ours] = output.match(/centre: (\d+) and (\d+)/);
  expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.02);
});
