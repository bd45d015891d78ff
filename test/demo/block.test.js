import { createPack } from 'carom';
import { expect, test } from 'vitest';
import { BlockPress, RISE } from '../../demo/scenes/block-press.ts';

test('the ball reaches the greatest height that its slider offers', () => {
  const press = new BlockPress(createPack(), [5e4, 5e5]);
  for (let step = 0; step <= 75; step++) {
    const swing = (1 - Math.cos((Math.PI * step) / 75)) / 2;
    press.step([0, -0.3 + (RISE.most + 0.3) * swing]);
  }
  expect(press.center[1]).toBeGreaterThan(RISE.most - RISE.step / 2);
});
