// Sleep, which must never show, and `interpolate`.
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  block,
  build,
  DT,
  EVERY_METHOD,
  fieldOn,
  floorAt,
  G,
  jelly,
  joined,
  massOf,
  meanOf,
  range,
  vector,
} from './support.js';

describe.each(EVERY_METHOD)('in %iD, %s', (dim, _name, method) => {
  /** A cube that has fallen asleep on a table. */
  function sleeper(options) {
    const table = {
      type: 'box',
      center: vector(dim, 0, -0.1, 0),
      halfExtents: vector(dim, 1, 0.1, 1),
    };
    const obstacles = [table];
    const cube = jelly(dim, [0, 0, 0], 0.3, 3);
    const body = build({ ...cube, obstacles, friction: 0.5, damping: 0.02, ...method, ...options });
    advance(body, 120);
    return { body, table, obstacles };
  }

  test('a body at rest sleeps where it would have stood, and still weighs on its table', () => {
    const { body, table } = sleeper();
    const { body: awake } = sleeper({ sleep: false });
    expect([body.isResting(0), awake.isResting(0)]).toEqual([true, false]);
    expectClose(body.position, awake.position, 1e-5);
    expect(body.step(DT)).toMatchObject({
      substeps: 0,
      converged: true,
      contact: { count: 3 ** (dim - 1) },
    });
    expectClose(body.reactionOn(table).force[1], -G * massOf(body), 0, 1e-3);
  });

  test.each([
    ['its table goes', ({ obstacles }) => obstacles.pop()],
    ['its table moves', ({ table }) => (table.center[1] -= 0.05)],
    ['its table shrinks', ({ table }) => (table.halfExtents[1] = 0.05)],
    ['its table becomes a conveyor', ({ table }) => (table.surfaceVelocity = vector(dim, 1, 0, 0))],
    ['gravity changes', ({ body }) => (body.gravity[1] = G)],
    ['a position is written', ({ body }) => (body.position[body.position.length - 1] += 0.05)],
    ['a velocity is written', ({ body }) => body.velocity.fill(1)],
    ['a force is written', ({ body }) => body.force.fill(1000)],
    ['a mass is written', ({ body }) => body.mass.set(body.mass.map((mass) => 3 * mass))],
    [
      'an obstacle comes',
      ({ obstacles }) =>
        obstacles.push({ type: 'sphere', center: vector(dim, -0.08, 0.15, 0.15), radius: 0.1 }),
    ],
  ])('it wakes when %s, and does as one that never slept', (_, disturb) => {
    const [body, awake] = [true, false].map((sleep) => {
      const scene = sleeper({ sleep });
      disturb(scene);
      advance(scene.body, 6);
      return scene.body;
    });
    expect(body.isResting(0)).toBe(false);
    expectClose(body.position, awake.position, 2e-4);
  });

  test('a snapshot of a sleeper goes on to the same bits', () => {
    const { body } = sleeper();
    const { body: twin } = sleeper();
    twin.velocity.fill(1);
    advance(twin, 2);
    twin.restore(body.snapshot());
    expect(twin.isResting(0)).toBe(true);
    for (const each of [body, twin]) {
      advance(each, 2);
      each.force[0] = 100;
      advance(each, 2);
    }
    expect(twin.snapshot()).toEqual(body.snapshot());
  });
});

test('one piece sleeps while another flies, and wakes when that lands on it', () => {
  const mesh = joined(jelly(3), jelly(3, [0, 30, 0]));
  const options = { ...mesh, selfCollision: true, damping: 0.003, obstacles: [floorAt(3, 0)] };
  const body = build({ ...options, youngsModulus: 1e6 });
  advance(body, 120);
  expect([body.isResting(0), body.isResting(64)]).toEqual([true, false]);
  advance(body, 30);
  expect(body.isResting(0)).toBe(false);
  expect(meanOf(body, 'position', 1, 2)[1]).toBeGreaterThan(meanOf(body, 'position', 0, 2)[1]);
});

test('a pendulum does not stop at the top of a small swing', () => {
  const mesh = { ...block([3, 5], [0.05, 0, 0], [-0.05, -1, 0]), youngsModulus: 1e6 };
  const body = build({ ...mesh, pinned: [13], damping: 0.005, gravity: [0.002 * G, -G] });
  const tips = range(600).map(() => advance(body, 1) && body.position[2]);
  const late = tips.slice(-150);
  // It swings between the upright and twice the lean.
  expect(Math.max(...late) - Math.min(...late)).toBeGreaterThan(0.003);
});

test('a body that drifts slowly in space does not sleep', () => {
  const cube = jelly(2);
  const body = build({ ...cube, gravity: undefined, velocity: fieldOn(cube, () => [1e-4, 0]) });
  advance(body, 600);
  expectClose(meanOf(body, 'position')[0], 0.151, 1e-6);
});

test('interpolate gives the state between the last two steps, after a restore too', () => {
  const [body, twin] = [0, 1].map(() => build(jelly(3)));
  advance(body, 5);
  const before = body.position.slice();
  advance(body, 1);
  twin.restore(body.snapshot());
  const position = new Float32Array(before.length);
  for (const each of [body, twin]) {
    each.interpolate(0.25, { position });
    expectClose(
      position,
      before.map((value, entry) => 0.75 * value + 0.25 * body.position[entry]),
      1e-7,
    );
  }
});
