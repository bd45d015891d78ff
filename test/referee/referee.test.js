import { expect, test } from 'vitest';
import { FAMILIES, faultOf } from './referee.js';
import { list } from './solids.js';

const judged = Object.entries(FAMILIES).filter(([, { quick }]) => quick > 0);

test.each(judged)('no scene of %s breaks a law', (family, { quick }) => {
  expect(list(quick, (index) => faultOf(family, index + 1)).filter(Boolean)).toEqual([]);
});

// A heavy ball in a light net, which gains energy or sinks unless the faces roll over it.
test.each([127, 175, 227, 294])('the hard net of seed %i breaks no law', (seed) => {
  expect(faultOf('nets', seed)).toBeFalsy();
});
