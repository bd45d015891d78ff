// Sleep must never show.
import { createPack, SpringNetwork } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { build, DOWN, G, largest, list, run, surfaceOf } from './support.js';

const SHEET = {
  ...surfaceOf({
    shape: [5, 5],
    origin: [-0.2, 0.02, -0.2],
    across: [0.4, 0, 0],
    down: [0, 0, 0.4],
  }),
  mass: 0.01,
  radius: 0.01,
  friction: 0.5,
  gravity: DOWN,
  airDensity: 1.2,
  slack: 10,
};
const tableAt = (y) => ({ type: 'box', center: [0, y - 0.1, 0], halfExtents: [1, 0.1, 1] });

describe('a cloth that has come to rest on a table', () => {
  function resting(options, table = tableAt(0)) {
    const obstacles = [table];
    return { network: run(build({ ...SHEET, obstacles, ...options }), 2), obstacles, table };
  }

  test('sleeps, and still weighs on it', () => {
    const { network, table } = resting();
    expect(network.isResting(7)).toBe(true);
    expect(largest(network.velocity)).toBe(0);
    expectClose(network.reactionOn(table).force, [0, -0.25 * G, 0], 1e-3);
    expect(resting({ sleep: false }).network.isResting(7)).toBe(false);
  });

  test('sleeps on while an obstacle moves far away', () => {
    const { network, obstacles } = resting();
    obstacles.push({ type: 'sphere', center: [5, 0, 0], radius: 1 });
    expect(run(network, 1.5, (time) => (obstacles[1].center[1] = time)).isResting(0)).toBe(true);
  });

  test.each([
    ['the table goes', ({ obstacles }) => obstacles.pop()],
    ['the table sinks', ({ table }) => (table.center[1] -= 0.2)],
    [
      'the table jumps away',
      ({ table }) => Object.assign(table, { center: [9, 0, 0], kinematic: false }),
    ],
    ['the table becomes a conveyor', ({ table }) => (table.surfaceVelocity = [1, 0, 0])],
    [
      'a ball comes',
      ({ obstacles }) => obstacles.push({ type: 'sphere', center: [0, -0.05, 0], radius: 0.1 }),
    ],
    ['a position is written', ({ network }) => (network.position[37] += 0.03)],
    ['a velocity is written', ({ network }) => (network.velocity[37] = 5)],
    ['a force is written', ({ network }) => (network.force[37] = 3)],
    ['the pose is written', ({ network }) => (network.pose[37] = 10.1)],
    ['the rest lengths are written', ({ network }) => network.restLength.fill(0.05)],
    ['gravity changes', ({ network }) => (network.gravity = [0, G, 0])],
    ['the wind rises', ({ network }) => (network.wind[1] = 10)],
  ])('moves as if it had been awake when %s', (_, change) => {
    const [sleeper, twin] = [true, false].map((sleep) => resting({ sleep }));
    const before = sleeper.network.position.slice();
    for (const scene of [sleeper, twin]) {
      change(scene);
      run(scene.network, 0.1);
    }
    expect(largest(before.map((value, at) => value - twin.network.position[at]))).toBeGreaterThan(
      0.005,
    );
    expectClose(sleeper.network.position, twin.network.position, 1e-3);
  });

  test("falls when a grid's values are written", () => {
    const values = list(27, (at) => (Math.floor(at / 3) % 3) - 1);
    const { network, table } = resting(
      {},
      {
        type: 'grid',
        origin: [-1, -1, -1],
        spacing: 1,
        shape: [3, 3, 3],
        values: Float32Array.from(values),
      },
    );
    expect(network.isResting(0)).toBe(true);
    table.values.set(values.map((value) => value + 0.1));
    expectClose(run(network, 1).position[1], -0.09, 1e-3);
  });

  test('goes on to the same bits from a snapshot, asleep and woken', () => {
    const { network, obstacles } = resting({ pinned: [0] });
    const copy = new SpringNetwork(createPack({ backend: 'js' }), { ...SHEET, obstacles });
    copy.restore(network.snapshot());
    expect(run(copy, 0.1).isResting(0)).toBe(true);
    expect(copy.snapshot()).toEqual(run(network, 0.1).snapshot());
    network.force[37] = 3;
    copy.restore(network.snapshot());
    expect(run(copy, 0.1).snapshot()).toEqual(run(network, 0.1).snapshot());
  });
});

const pendulums = (angles, options) =>
  build({
    dim: 2,
    position: angles.flatMap((angle, at) => [at, 0, at + Math.sin(angle), -Math.cos(angle)]),
    springs: list(2 * angles.length, (end) => end),
    pinned: angles.map((_, at) => 2 * at),
    stiffness: Infinity,
    mass: 1,
    gravity: [0, -G],
    ...options,
  });

test('a pendulum does not stop at the top of a swing of half a millimetre', () => {
  const network = pendulums([5e-4]);
  run(network, 5, (time) =>
    expectClose(network.position[2], 5e-4 * Math.cos(Math.sqrt(G) * (time - 1 / 60)), 2e-5),
  );
});

test('one piece sleeps beside another that swings, keeps its loads, and falls when it is cut', () => {
  const network = run(pendulums([0, 0.5]), 3);
  expect([network.isResting(1), network.isResting(3)]).toEqual([true, false]);
  expectClose([network.tension(0), ...network.forceOnPin(0)], [G, 0, -G], 0.01);
  network.cut(0);
  expectClose(run(network, 1).position[3], -1 - G / 2, 1e-3);
});
