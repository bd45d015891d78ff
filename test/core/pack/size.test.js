import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bundleOf, downloadSize } from '../../../bench/core/pack/size.js';

// These catch one subject leaking into another. The limits of Balls are its sizes at
// bcc5366: it must not grow past them.
test.each([
  ['createPack, verletStep', 'carom', 22_000],
  ['createPack, Balls', 'carom', 131_868],
  ['createPack, Balls', 'carom/wasm', 74_115],
])('%s from %s is under %i bytes, minified and gzipped', (names, entry, budget) => {
  expect(downloadSize(names, entry)).toBeLessThan(budget);
});

test.each([
  ['verletStep', 'verlet'],
  ['findPairs, separate', 'spatial'],
  ['manyBodyForces', 'many-body'],
  ['pairForces', 'pair-forces'],
  ['projectVolumes', 'volumes'],
  ['Balls', 'balls'],
  ['SpringNetwork', 'spring-network'],
  ['SoftBody', 'soft-body', 'meshes'],
  ['Liquid', 'liquid'],
  ['World', 'world'],
  ['DiceBoxes', 'dice'],
  ['DiceTrays', 'dice-trays'],
  ['ElasticMesh', 'elasticity'],
  ['BoundSurface, tetrahedralize', 'cages'],
])('importing %s brings only the code that it runs', (name, ...subjects) => {
  const modules = bundleOf(`createPack, ${name}`).matchAll(/name:"([\w-]+)",bundled:/g);
  expect([...modules].map(([, module]) => module).sort()).toEqual(['core', ...subjects].sort());
});

test("carom/d3 brings only the code that it runs, and shares it with carom's", () => {
  const modules = bundleOf('*', 'carom/d3').matchAll(/name:"([\w-]+)",bundled:/g);
  expect([...modules].map(([, module]) => module).sort()).toEqual(['core', 'd3', 'spatial']);
  expect(statSync(new URL('../../../build/dist/d3.js', import.meta.url)).size).toBeLessThan(20_000);
});
