/* global test, expect, backend */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const { Balls, createPack } = require('carom');

test('equal balls swap their velocities', () => {
  const pack = createPack();
  const balls = new Balls(pack, {
    dim: 2,
    radius: 0.5,
    mass: 1,
    restitution: 1,
    position: [-2, 0, 0, 0],
    velocity: [2, 0, 0, 0],
  });
  balls.step(1);
  expect([pack.backend, ...balls.velocity]).toEqual([backend, 0, 0, 2, 0]);
});
