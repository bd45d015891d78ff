import { createPack } from 'carom';
import { expect, test } from 'vitest';
import { Gas } from '../../demo/scenes/gas/gas.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);
function advance(gas, seconds) {
  for (let step = 0; step < 60 * seconds; step++) gas.balls.step(1 / 60);
}

test('gravity on and then off loses no energy', () => {
  const gas = new Gas(createPack(), 3000);
  gas.setGravity(true);
  const start = gas.energy();
  advance(gas, 4.5);
  const fallen = gas.energy();
  expect(fallen.total / start.total).toBeCloseTo(1, 2);
  expect(fallen.kinetic).toBeGreaterThan(1.5 * start.kinetic);
  expect(gas.setGravity(false)).toBeCloseTo(fallen.kinetic - fallen.total, 3);
  advance(gas, 3);
  expect(gas.energy().kinetic / fallen.kinetic).toBeCloseTo(1, 4);
});

test("the histogram counts every disc, however fast, and comes to Maxwell's", () => {
  const gas = new Gas(createPack(), 3000);
  advance(gas, 5);
  const { shares, expected } = gas.histogram();
  shares.forEach((share, bin) => expect(Math.abs(share - expected[bin])).toBeLessThan(0.04));
  gas.balls.velocity.set([200, 0]);
  expect(sum(gas.histogram().shares)).toBeCloseTo(1, 9);
});
