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
  [
    'walker',
    // On the ramp: 0.7 + (0.1 + 0.3) / cos(0.35) − 0.3. A wall stops it a radius short.
    [
      '4.00 0.83 0.00: half way up the ramp',
      '4.00 0.83 0.00: still there after a rest',
      '9.70 0.00 0.00: at the wall',
      '9.70 0.00 3.70: in the corner',
    ].join('\n'),
  ],
])('examples/%s.js', async (name, line) => {
  expect(await run(process.execPath, [`examples/${name}.js`])).toBe(`${line}\n`);
});

test('examples/picking.js', async () => {
  const printed = await run(process.execPath, ['examples/picking.js']);
  expect(printed).toMatch(/#{4}\.{4}[^]*\n1152 of 1152 rays agree/);
});
