import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import {
  DT,
  gas,
  makeBalls,
  momentumOf,
  run,
  speedsOf,
  topSpeed,
  totalEnergy,
  vectorOf,
  worstOverlap,
} from './support.js';

const POOL = 0.028575;

describe("Newton's cradle", () => {
  const orders = [
    [0, 1, 2, 3, 4],
    [4, 3, 2, 1, 0],
    [2, 0, 4, 1, 3],
  ];
  const cases = [0, 0.01].flatMap((gap) =>
    orders.flatMap((order) =>
      [
        [1, 0],
        [-0.6, 0.8],
        [2 / 7, -3 / 7, 6 / 7],
      ].map((way) => [gap, order, way]),
    ),
  );
  test.each(cases)('with gaps of %s, in the order %j, along %j', (gap, order, way) => {
    const along = (amountAt) =>
      order.flatMap((place) => way.map((share) => share * amountAt(place)));
    const balls = makeBalls({
      dim: way.length,
      radius: 0.1,
      position: along((place) => (place === 0 ? -0.1 : place * (0.2 + gap))),
      velocity: along((place) => (place === 0 ? 2 : 0)),
    });
    expectClose(
      run(balls, 0.5).velocity,
      along((place) => (place === 4 ? 2 : 0)),
      1e-4,
    );
  });

  test.each([0, 0.2])('works on a floor under gravity, with friction %s', (friction) => {
    const balls = run(
      makeBalls({
        dim: 3,
        radius: 0.1,
        position: [-0.1, 0.2, 0.4, 0.6, 0.8].flatMap((x) => [x, 0.1, 0]),
        friction,
        spin: false,
        gravity: [0, -9.81, 0],
        obstacles: [{ type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }],
      }),
      0.5,
    );
    balls.velocity[0] = 2;
    run(balls, 0.25);
    expectClose(speedsOf(balls), [0, 0, 0, 0, 2 - friction * 9.81 * 0.25], 2e-3);
  });

  test('passes a blow down a row of 300 within one step', () => {
    const position = Array.from({ length: 300 }, (_, place) => [place, 0]).flat();
    const velocity = position.map((_, entry) => (entry === 0 ? 2 : 0));
    expectClose(
      run(makeBalls({ position, velocity }), DT).velocity,
      velocity.map((_, entry) => (entry === 598 ? 2 : 0)),
      1e-5,
    );
  });
});

describe.each(BACKENDS)('single impacts on %s', (backend) => {
  const make = (options) => makeBalls(options, createPack({ backend }));
  const wallAt = (x) => ({ min: [-Infinity, -Infinity], max: [x, Infinity] });

  test.each([1, 1e-3])('a wall turns a ball back, at %s times the speed', (scale) => {
    const balls = make({
      position: [0, 0],
      velocity: [0.05 * scale, 0.5 * scale],
      bounds: wallAt(0.5 + 0.01 * scale),
    });
    expectClose(run(balls, 1).velocity, [-0.05 * scale, 0.5 * scale], 0, 1e-6);
  });

  test('a dropped ball comes back to 2 m a hundred times', () => {
    const balls = make({
      radius: 0.1,
      position: [0, 2],
      gravity: [0, -9.81],
      bounds: { min: [-1, 0], max: [1, 9] },
    });
    const apexes = [];
    while (apexes.length < 100) {
      balls.step(DT);
      if (balls.impacts.count > 0)
        apexes.push(balls.position[1] + balls.velocity[1] ** 2 / (2 * 9.81));
    }
    expectClose(apexes, Array(100).fill(2), 2e-3);
  });

  test('a fast ball does not pass a thin wall', () => {
    const obstacles = [{ type: 'box', center: [0.105, 0], halfExtents: [0.005, 1] }];
    const balls = run(make({ radius: POOL, position: [0, 0], velocity: [12, 0], obstacles }), DT);
    expectClose([...balls.position, ...balls.velocity], [-0.05715, 0, -12, 0], 1e-6);
    expect([balls.impacts.count, balls.impacts.a[0], balls.impacts.b[0]]).toEqual([1, 0, -7]);
  });

  test.each([12, 1e4])('nor another ball, at %s m/s', (speed) => {
    const balls = run(
      make({ radius: POOL, position: [0, 0, 0.1, 0], velocity: [speed, 0, 0, 0] }),
      DT,
    );
    expectClose(balls.position, [0.1 - 2 * POOL, 0, speed * DT + 2 * POOL, 0], 1e-6, 1e-5);
    expectClose(balls.velocity, [0, 0, speed, 0], 1e-6 * speed);
  });

  test('an impact is reported once', () => {
    const balls = make({
      radius: POOL,
      mass: 0.17,
      restitution: 0.95,
      position: [0.1, 0, 0, 0],
      velocity: [-1, 0, 1, 0],
    });
    const seen = [];
    run(balls, 1, (step) => {
      const { count, a, b, time, normal, speed, impulse } = balls.impacts;
      if (count > 0)
        seen.push(
          count,
          a[0],
          b[0],
          step * DT + time[0],
          normal[0],
          normal[1],
          speed[0],
          impulse[0],
        );
    });
    expectClose(seen, [1, 0, 1, (0.1 - 2 * POOL) / 2, -1, 0, 2, 0.3315], 1e-6);
  });

  test('a full buffer counts what it dropped, and names each wall', () => {
    const bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
    const balls = make({
      dim: 3,
      position: [0, 0, 0],
      velocity: [1, -0.9, 0.8],
      bounds,
      maxImpacts: 4,
    });
    balls.step(2);
    expect([balls.impacts.count, balls.impacts.dropped, ...balls.impacts.b]).toEqual([
      4, 2, -2, -3, -6, -1,
    ]);
    expectClose(balls.impacts.time, [0.5, 0.5 / 0.9, 0.5 / 0.8, 1.5], 1e-6);
  });

  test('a pair takes the smaller restitution, with any masses and radii', () => {
    const balls = run(
      make({
        position: [0, 0, 3, 0],
        velocity: [2, 0, 0, 0],
        radius: [0.1, 2],
        mass: [1, 3],
        restitution: [1, 0.5],
      }),
      1,
    );
    expectClose(balls.velocity, [-0.25, 0, 0.75, 0], 1e-6);
  });

  test('an immovable ball keeps its velocity, under gravity too', () => {
    const balls = run(
      make({
        position: [0, 0, 1.01, 0, 0, 5],
        velocity: [1, 0, 0, 0, 0, 0],
        mass: [Infinity, 1, Infinity],
        gravity: [-1, 0],
      }),
      0.5,
    );
    // The free ball meets it at the root of 0.01 − t − t²/2, and leaves with twice the closing
    // speed added.
    const closing = Math.sqrt(1.02);
    expectClose(balls.velocity, [1, 0, 2 * closing - 0.5, 0, 0, 0], 1e-5);
    expectClose(vectorOf(balls.position, 0, 2), [0.5, 0], 1e-5);
  });

  test.each([
    [0.1, 3 - 0.1 * 1.5 * 2],
    [2, 0],
  ])('friction %s takes its share of the slip', (friction, left) => {
    const balls = make({
      position: [0, 0],
      velocity: [2, 3],
      restitution: 0.5,
      friction,
      spin: false,
      bounds: wallAt(1),
    });
    expectClose(run(balls, 1).velocity, [-1, left], 1e-5);
  });

  test.each([[undefined], [[0, -9.81]]])(
    'rolling resistance stops a ball for good, with gravity %j',
    (gravity) => {
      const bounds = { min: [-1, -0.5], max: [9, 9] };
      const balls = make({
        position: [0, 0],
        velocity: [1, 0],
        rollingResistance: 0.01,
        gravity,
        bounds,
      });
      let stopped;
      run(balls, 11, (step) => {
        expect(balls.velocity[0]).toBeGreaterThanOrEqual(0);
        if (balls.velocity[0] === 0) stopped ??= (step + 1) * DT;
      });
      expectClose(stopped, 1 / 0.0981, DT);
      expectClose(balls.position[0], 1 / (2 * 0.0981), 2e-3);
    },
  );
});

test.each([2, 3])('a break in %sD keeps momentum and energy', (dim) => {
  const point = (x, z) => (dim === 2 ? [x, z] : [x, POOL, z]);
  const position = point(-0.5, 0.003);
  for (let row = 0; row < 5; row++)
    for (let place = 0; place <= row; place++)
      position.push(...point(row * Math.sqrt(3) * POOL, (2 * place - row) * POOL));
  const table = dim === 3 && {
    gravity: [0, -9.81, 0],
    bounds: { min: [-99, 0, -99], max: [99, 9, 99] },
  };
  const balls = run(makeBalls({ dim, position, radius: POOL, mass: 0.17, ...table }), 0.2);
  balls.velocity[0] = 10;
  run(balls, 1);
  expectClose(momentumOf(balls), [1.7, 0, 0].slice(0, dim), 1e-4);
  expectClose(balls.energy().kinetic, 8.5, 0, 1e-5);
  expect(speedsOf(balls).filter((speed) => speed > 0.01).length).toBeGreaterThan(5);
});

describe('an elastic gas', () => {
  test('started at one speed relaxes to the Maxwell distribution', () => {
    const options = gas({ across: 50, pitch: 1.6, speed: 1 });
    options.velocity = options.velocity.map(
      (value, entry, all) => (6 * value) / Math.hypot(value, all[entry ^ 1]),
    );
    const speeds = speedsOf(run(makeBalls(options), 4)).sort((a, b) => a - b);
    const distance = Math.max(
      ...speeds.map((speed, rank) =>
        Math.abs(1 - Math.exp((-speed * speed) / 36) - (rank + 0.5) / speeds.length),
      ),
    );
    // Kolmogorov and Smirnov's 1% level.
    expect(distance).toBeLessThan(1.63 / Math.sqrt(speeds.length));
  });

  test.each([
    ['dense, in 2D', { across: 24, pitch: 1.03, speed: 5 }, {}, DT],
    ['dense, in 3D', { dim: 3, across: 8, pitch: 1.05, speed: 5 }, {}, DT],
    ['under gravity', { across: 24, pitch: 1.5, speed: 5 }, { gravity: [0, -9.81] }, DT],
    [
      'under gravity, in 3D',
      { dim: 3, across: 8, pitch: 1.5, speed: 5 },
      { gravity: [0, -9.81, 0] },
      DT,
    ],
    ['with long steps', { across: 24, pitch: 1.5, speed: 5 }, {}, 1],
    ['thin and fast', { across: 24, pitch: 40, speed: 3000 }, {}, DT],
    [
      'of many sizes and masses',
      { across: 24, pitch: 1.3, speed: 5 },
      {
        radius: Array.from({ length: 576 }, (_, index) => 0.5 / (1 + (index % 23))),
        mass: Array.from({ length: 576 }, (_, index) => 1 / (1 + (index % 23)) ** 2),
      },
      DT,
    ],
  ])('%s keeps its energy, and its balls apart', (_, shape, options, dt) => {
    const balls = makeBalls({ ...gas(shape), ...options });
    const before = totalEnergy(balls);
    run(balls, 3, (step) => step % 20 === 0 && expect(worstOverlap(balls)).toBeLessThan(0.01), dt);
    expectClose(totalEnergy(balls), before, 0, 1e-4);
    expect(balls.position.every((value) => value > 0 && value < shape.across * shape.pitch)).toBe(
      true,
    );
  });

  test.each([
    ['a kilometre away', { position: [1000, -1000] }],
    ['a thousand times as fast', { position: [-2, 20], velocity: [5000, 100] }],
    ['200 times the size', { position: [-101, 20], velocity: [5, 0], radius: 100, mass: 40000 }],
  ])('stays exact with one ball %s', (_, ball) => {
    const balls = makeBalls({
      ...gas({ across: 30, pitch: 1.5, speed: 5 }),
      bounds: undefined,
      capacity: 901,
    });
    balls.add(ball);
    const energy = totalEnergy(balls);
    const momentum = momentumOf(balls);
    run(balls, 1, (step) => step % 5 === 0 && expect(worstOverlap(balls)).toBeLessThan(0.01));
    expectClose(totalEnergy(balls), energy, 0, 1e-4);
    expectClose(momentumOf(balls), momentum, 0.1, 1e-5);
  });

  test('a ball too fast to follow neither hangs the step nor leaves the box', () => {
    const balls = run(
      makeBalls({ position: [0, 0], velocity: [1e9, 3e8], bounds: { min: [-1, -1], max: [1, 1] } }),
      0.1,
    );
    expect(Math.max(...balls.position.map(Math.abs))).toBeLessThan(0.7);
    expect(topSpeed(balls)).toBeLessThan(1.05e9);
  });
});
