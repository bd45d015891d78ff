import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  DT,
  gas,
  lattice,
  makeBalls,
  run,
  topSpeed,
  totalEnergy,
  vectorOf,
  worstOverlap,
} from './support.js';

/**
 * One obstacle of each type round the origin, each with its surface at y = 2 above it, and its
 * signed distance in float64.
 */
function shapes(dim) {
  const point = (x, y, z = 0) => [x, y, z].slice(0, dim);
  const round = (at) => Math.hypot(...at) - 2;
  const samples = 61;
  const values = Float32Array.from({ length: samples ** dim }, (_, index) =>
    round(
      point(
        index % samples,
        Math.floor(index / samples) % samples,
        Math.floor(index / samples ** 2),
      ).map((cell) => 0.1 * cell - 3),
    ),
  );
  const box = (at) =>
    Math.hypot(...at.map((value) => Math.max(Math.abs(value) - 2, 0))) +
    Math.min(Math.max(...at.map(Math.abs)) - 2, 0);
  return [
    [{ type: 'sphere', center: point(0, 0), radius: 2 }, round],
    [{ type: 'plane', point: point(0, 2), normal: point(0, 3) }, (at) => at[1] - 2],
    [
      {
        type: 'box',
        center: point(0, 0),
        halfExtents: point(2, 2, 2),
        rotation: dim === 2 ? Math.PI / 2 : [0, 1, 0, 1],
      },
      box,
    ],
    [
      { type: 'capsule', start: point(-1, 0), end: point(1, 0), radius: 2 },
      ([x, ...rest]) => round([Math.max(Math.abs(x) - 1, 0), ...rest]),
    ],
    [
      {
        type: 'grid',
        origin: point(-3, -3, -3),
        spacing: 0.1,
        shape: point(samples, samples, samples),
        values,
      },
      round,
    ],
  ].map(([obstacle, distance]) => [obstacle.type, obstacle, distance]);
}

describe.each([2, 3])('in %sD', (dim) =>
  describe.each(shapes(dim))('a %s', (type, obstacle, distance) => {
    const up = (y) => [0, y, 0].slice(0, dim);
    const container = { ...obstacle, inside: true };
    const clearance = (balls, side) =>
      Math.min(
        ...Array.from(
          { length: balls.count },
          (_, index) => side * distance(vectorOf(balls.position, index, dim)) - 0.1,
        ),
      );

    test.each([1, -1])('turns back a fast ball from side %s', (side) => {
      const balls = makeBalls({
        dim,
        radius: 0.1,
        position: up(2 + 0.6 * side),
        velocity: up(-60 * side),
        obstacles: [side > 0 ? obstacle : container],
      });
      balls.step(DT);
      // A grid's slope within a cell leans a little.
      expectClose(
        [balls.position[1], balls.velocity[1] / 60],
        [2 + 0.6 * side, side],
        type === 'grid' ? 5e-3 : 1e-4,
      );
      expect([balls.impacts.count, balls.impacts.b[0]]).toEqual([1, -7]);
    });

    test('keeps a gas out, and its energy', () => {
      const options = gas({ dim, across: dim === 2 ? 12 : 5, pitch: 1, speed: 8 });
      options.position = options.position.map(
        (value, entry) => value / 4 + (entry % dim === 1 ? 2.2 : -1.5),
      );
      const bounds = { min: Array(dim).fill(-6), max: Array(dim).fill(6) };
      const balls = makeBalls({
        ...options,
        radius: 0.1,
        bounds,
        gravity: up(-9.81),
        obstacles: [obstacle],
      });
      const before = totalEnergy(balls);
      run(balls, 2, () => expect(clearance(balls, 1)).toBeGreaterThan(-3e-3));
      expectClose(totalEnergy(balls), before, 0, 1e-4);
    });

    test('keeps a gas in, and its energy', () => {
      const options = gas({ dim, across: dim === 2 ? 8 : 4, pitch: 1, speed: 8 });
      options.position = options.position.map((value) => value / 4 - 1);
      const balls = makeBalls({
        ...options,
        radius: 0.1,
        bounds: undefined,
        obstacles: [container],
      });
      const before = totalEnergy(balls);
      run(balls, 2, () => expect(clearance(balls, -1)).toBeGreaterThan(-3e-3));
      expectClose(totalEnergy(balls), before, 0, 1e-4);
    });

    test('holds a pile', () => {
      const position = lattice({
        dim,
        count: 64,
        across: dim === 2 ? 8 : 4,
        pitch: 0.25,
        jitter: 0.02,
        origin: -1,
      });
      const balls = run(
        makeBalls({
          dim,
          position,
          radius: 0.1,
          restitution: 0.3,
          friction: 0.4,
          spin: false,
          gravity: up(9.81),
          obstacles: [container],
        }),
        8,
      );
      expect(clearance(balls, -1)).toBeGreaterThan(-3e-3);
      expect(worstOverlap(balls)).toBeLessThan(0.02);
      expect(topSpeed(balls)).toBeLessThan(1e-3);
    });
  }),
);

test('an obstacle that jumps pushes balls ahead of it', () => {
  const paddle = { type: 'box', center: [-1, 0], halfExtents: [0.5, 5], kinematic: false };
  const balls = makeBalls({ position: [0, 0, 1, 0, 2, 0], restitution: 0.5, obstacles: [paddle] });
  run(balls, 2, () => (paddle.center[0] += DT));
  expectClose(run(balls, 1).position, [2, 0, 3, 0, 4, 0], 0.01);
});

test('balls fall through a board of 300 pegs without entering one', () => {
  const centers = lattice({ dim: 2, count: 300, across: 20, pitch: 1, jitter: 0.1 });
  const obstacles = Array.from({ length: 300 }, (_, index) => ({
    type: 'sphere',
    center: centers.slice(2 * index, 2 * index + 2),
    radius: 0.1,
  }));
  const position = lattice({ dim: 2, count: 60, across: 60, pitch: 0.33 }).map(
    (value, entry) => value + (entry % 2) * 16,
  );
  const balls = makeBalls({
    position,
    radius: 0.1,
    restitution: 0.5,
    gravity: [0, -9.81],
    obstacles,
  });
  const struck = new Set();
  run(balls, 4, () => {
    const { count, a, b } = balls.impacts;
    for (let impact = 0; impact < count; impact++) {
      if (b[impact] >= 0) continue;
      const [x, y] = obstacles[-7 - b[impact]].center;
      const distance = Math.hypot(
        balls.position[2 * a[impact]] - x,
        balls.position[2 * a[impact] + 1] - y,
      );
      expectClose(distance, 0.35, 0.153);
      struck.add(b[impact]);
    }
  });
  expect(struck.size).toBeGreaterThan(100);
});

test.each([
  [1, 0.05, 1],
  [0.5, 0.1, 0.5],
  [0.2, 0.01, 0.3],
])(
  'a ball that slides in a bowl of radius %s gains no energy, and loses it slowly',
  (bowl, radius, angle) => {
    const arm = bowl - radius;
    const obstacles = [{ type: 'sphere', center: [0, arm], radius: bowl, inside: true }];
    const balls = makeBalls({
      radius,
      restitution: 0.5,
      gravity: [0, -9.81],
      position: [arm * Math.sin(angle), arm * (1 - Math.cos(angle))],
      obstacles,
    });
    const start = totalEnergy(balls);
    expect(totalEnergy(run(balls, 1)) / start).toBeGreaterThan(0.9);
    run(balls, 20, () => expect(totalEnergy(balls)).toBeLessThan(1.01 * start));
  },
);
