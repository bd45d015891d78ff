import { createPack } from 'carom';
import { expect, test } from 'vitest';
import { BIN_WIDTH, createBoard, feed, SIZE } from '../../examples/galton.js';
import { seeded } from '../support/random.js';

test('the Galton board fills its bins to a bell', () => {
  const balls = createBoard(createPack());
  const random = seeded(1);
  for (let step = 0; step < 4500; step++) {
    feed(balls, random);
    balls.step(1 / 60);
  }
  expect(balls.count).toBe(balls.capacity);
  const all = Array.from({ length: balls.count }, (_, ball) => ball);
  expect(all.filter((ball) => balls.position[2 * ball + 1] < SIZE / 2)).toEqual([]);

  const bins = all.map((ball) => Math.round((balls.position[2 * ball] - SIZE / 2) / BIN_WIDTH));
  const moment = (power) => bins.reduce((sum, bin) => sum + bin ** power, 0) / bins.length;
  expect(Math.abs(moment(1))).toBeLessThan(0.4);
  // Twelve fair choices of half a bin would give a variance of 3; an even spread would give 52.
  expect(moment(2)).toBeGreaterThan(2);
  expect(moment(2)).toBeLessThan(15);
  // The kurtosis of a bell is 3, and that of an even spread 1.8.
  expect(moment(4) / moment(2) ** 2).toBeGreaterThan(2.3);
});
