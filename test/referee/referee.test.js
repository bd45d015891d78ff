import { expect, test } from 'vitest';
import { FAMILIES, faultOf } from './referee.js';
import { list } from './solids.js';

const judged = Object.entries(FAMILIES).filter(([, { quick }]) => quick > 0);

test.each(judged)('no scene of %s breaks a law', (family, { quick }) => {
  expect(list(quick, (index) => faultOf(family, index + 1)).filter(Boolean)).toEqual([]);
});

test.each([
  ['a heavy ball on a light net, whose faces have to roll over it', 'nets', 227],
  ['a heavy jelly that is wedged in the pocket of a net', 'nets', 416],
  ['another such jelly', 'nets', 867],
  ['light balls whose blow asks for more rounds than a step has', 'nets', 726],
  ['the same against a heavy ball', 'collisions', 865],
  ['a ball that the floor stops under a falling rope', 'mixed', 594],
  ['a light ball that a heavy jelly presses on the floor', 'mixed', 525],
  ['a rope that is squeezed between two balls', 'mixed', 855],
  ['a jelly that bounces on a ball that lies on the floor', 'mixed', 827],
  ['a heavy ball that lands on a light one there', 'mixed', 1363],
  ['light balls under a heavy jelly that rings', 'mixed', 27],
  ['a cloth with a particle that is wedged between its layers', 'cloth', 97],
  ['a jelly on the corner of a table, with a vertex just below that', 'jellies', 169],
])('%s breaks no law', (_, family, seed) => {
  expect(faultOf(family, seed)).toBeUndefined();
});
