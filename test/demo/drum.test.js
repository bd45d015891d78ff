import { createPack } from 'carom';
import { expect, test } from 'vitest';
import { Drum, DRUM_RADIUS } from '../../demo/scenes/drum/drum.ts';

test.each([
  [300, 0],
  [300, 1],
  [1000, 0.5],
])('%i grains of friction %f stay in a drum that is thrown into reverse', (count, friction) => {
  const drum = new Drum(createPack(), count, friction);
  const { position } = drum.balls;
  let furthest = 0;
  for (let step = 0; step < 480; step++) {
    drum.step(1 / 60, step < 240 ? 3 : -3);
    for (let at = 0; at < 2 * count; at += 2)
      furthest = Math.max(furthest, Math.hypot(position[at], position[at + 1]));
  }
  expect(furthest).toBeGreaterThan(0.95 * DRUM_RADIUS);
  expect(furthest).toBeLessThan(DRUM_RADIUS);
});
