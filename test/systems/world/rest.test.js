// What friction can hold stays where it is, though two solvers share its contacts.
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  ballIn,
  down,
  floorOf,
  G,
  jellyIn,
  list,
  plateIn,
  point,
  run,
  worldOf,
} from './support.js';

/** Lets the systems settle, and expects that no vertex then goes 0.1 mm in a second. */
function expectRest(pack, systems, seconds) {
  const world = run(worldOf(pack, ...systems), seconds);
  const all = (name) => systems.flatMap((system) => [...system[name]]);
  const settled = all('position');
  run(world, 1);
  expectClose(all('position'), settled, 1e-4);
  expect(Math.max(...all('velocity').map(Math.abs))).toBeLessThan(1e-3);
}

describe.each([2, 3])('in %iD', (dim) => {
  const gravity = down(dim);
  const at = (...place) => point(dim, ...place);

  test.each([0.02, 0.05])('a jelly with a damping of %f s lies still on another', (damping) => {
    const pack = createPack();
    const options = { gravity, damping, sleep: false, obstacles: [floorOf(dim)] };
    const jellies = [at(0, 0, 0), at(0.02, 0.31, 0.01)].map((min) =>
      jellyIn(pack, dim, min, options),
    );
    expectRest(pack, jellies, 5);
  });

  test('rough balls of two systems, in turns, lie still in a narrow shaft', () => {
    const pack = createPack();
    // Each leans on a wall of its own system, and rubs on the balls of the other.
    const bounds = { min: at(-0.16, 0, -1), max: at(0.16, 9, 1) };
    const heaps = [0, 1].map((side) => {
      const places = list(2, (ball) => at(0.12 * side - 0.06, 0.1 + 0.1602 * (2 * ball + side)));
      return ballIn(pack, dim, { position: places.flat(), gravity, bounds, sleep: false });
    });
    expectRest(pack, heaps, 4);
    expectClose(heaps[1].position[dim + 1], 0.1 + 3 * 0.16, 0.015);
  });

  test('rolling friction holds a ball on a sheet whose slope is less', () => {
    const pack = createPack();
    const ball = ballIn(pack, dim, {
      position: at(0, 0.1),
      rollingFriction: 0.1,
      gravity: at(0.07 * G, -G),
      sleep: false,
    });
    expectRest(pack, [ball, plateIn(pack, dim, 0)], 0.5);
  });

  test('balls of two systems that start a sixth of a radius in each other have parted in 4 s', () => {
    const pack = createPack();
    const bounds = { min: at(-0.1, 0, -0.1), max: at(0.1, 9, 0.1) };
    const balls = [0.1, 0.3 - 0.1 / 6].map((height) =>
      ballIn(pack, dim, { position: at(0, height), gravity, bounds, sleep: false }),
    );
    expectRest(pack, balls, 4);
    expectClose(balls[1].position[1], 0.3, 0.004);
  });
});
