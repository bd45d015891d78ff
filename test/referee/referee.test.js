import { expect, test } from 'vitest';
import { FAMILIES, faultOf } from './referee.js';
import { list } from './solids.js';

const judged = Object.entries(FAMILIES).filter(([, { quick }]) => quick > 0);

test.each(judged)('no scene of %s breaks a law', (family, { quick }) => {
  expect(list(quick, (index) => faultOf(family, index + 1)).filter(Boolean)).toEqual([]);
});
