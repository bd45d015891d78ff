import { expect, test } from 'vitest';
import { run } from '../support/process.js';

test.each([
  ['server', 'Server and player agree to the bit: true'],
  // A regular 12-gon has the area 3r², so this one weighs 7.5 kg.
  ['own-solver', 'The floor carries 73.6 N of a weight of 73.6 N'],
  [
    'rapier',
    [0.01, 1, 100, 1000]
      .map((ratio) => `A crate of ${ratio} balls' mass is borne with 100% of its weight`)
      .join('\n'),
  ],
])('examples/%s.js', async (name, line) => {
  expect(await run(process.execPath, [`examples/${name}.js`])).toBe(`${line}\n`);
});
