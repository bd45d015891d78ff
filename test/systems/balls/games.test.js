// What a game asks of balls: ids, rays, points of impact, sensors and groups.
import { createPack, writeInstanceMatrices } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { down, DT, floorOf, list, makeBalls, point, run, vectorOf } from './support.js';

function impactsOver(balls, seconds) {
  const found = [];
  run(balls, seconds, (step) => {
    const { count, a, b, time, impulse, point: points } = balls.impacts;
    found.push(
      ...list(count, (index) => ({
        a: a[index],
        b: b[index],
        time: step * DT + time[index],
        impulse: impulse[index],
        point: vectorOf(points, index, balls.dim),
      })),
    );
  });
  return found;
}

test('an id stays with its ball through remove and snapshots, and is never used again', () => {
  const options = { position: [0, 0, 2, 0, 4, 0], capacity: 4 };
  const balls = makeBalls(options);
  const [first, second, third] = balls.id;
  balls.remove(0);
  const fourth = balls.id[balls.add({ position: [6, 0] })];
  const joiner = makeBalls({ ...options, position: [] });
  joiner.restore(balls.snapshot());
  for (const system of [balls, joiner]) {
    expect([first, second, third, fourth].map((id) => system.indexOf(id))).toEqual([-1, 1, 0, 2]);
    expect([first, second, third, fourth]).not.toContain(
      system.id[system.add({ position: [8, 0] })],
    );
  }
});

describe.each([2, 3])('in %sD', (dim) => {
  const at = (x, y = 0) => point(dim, x, y);

  test('castRay finds the first ball, wall or obstacle, and passes through sensors', () => {
    const obstacles = [
      { type: 'sphere', center: at(0, 2), radius: 0.5, sensor: true },
      { type: 'sphere', center: at(0, 5), radius: 1 },
    ];
    const balls = makeBalls({
      dim,
      position: [...at(0), ...at(4, 0.6)],
      group: [1, 2],
      bounds: { min: point(dim, -9, -9, -9), max: point(dim, 9, 9, 9) },
      obstacles,
    });
    const cast = (direction, more) =>
      balls.castRay({ origin: at(0), direction, ignore: 0, ...more });
    const flat = ({ hit, distance, point: place, normal }) => [hit, distance, ...place, ...normal];
    expectClose(
      flat(cast(at(2), { radius: 0.5 })),
      [1, 3.2, ...at(3.6, 0.3), ...at(-0.8, -0.6)],
      1e-5,
    );
    expectClose(flat(cast(at(1))), [-2, 9, ...at(9), ...at(-1)], 1e-5);
    expectClose(flat(cast(at(0, 1))), [-8, 4, ...at(0, 4), ...at(0, -1)], 1e-4);
    expect(cast(at(1), { radius: 0.5, mask: 1 }).hit).toBe(-2);
    expect(cast(at(1), { maxDistance: 8 })).toBeNull();
    expectRefusal(() => cast(at(0)), RangeError, /direction/);
  });

  test('an impact has its point, and its time counts the earlier slices of the step', () => {
    const balls = makeBalls({
      dim,
      position: [...at(0), ...at(0.1)],
      velocity: [...at(1), ...at(0)],
      radius: 0.01,
      gravity: down(dim),
    });
    balls.step(0.1);
    expectClose(balls.impacts.time.subarray(0, balls.impacts.count), [0.08], 1e-6);
    expectClose(vectorOf(balls.impacts.point, 0, dim), at(0.09, -4.905 * 0.08 ** 2), 1e-6);
  });

  test('a sensor reports each entry once, and stops nothing', () => {
    const obstacles = [
      { type: 'box', center: at(0), halfExtents: point(dim, 1, 1, 1), sensor: true },
    ];
    const bounds = { min: point(dim, -9, -9, -9), max: point(dim, 3.5, 9, 9) };
    const balls = makeBalls({ dim, position: at(-3), velocity: at(4), bounds, obstacles });
    const found = impactsOver(balls, 3);
    expect(found.map(({ b, impulse }) => [b, impulse])).toEqual([
      [-7, 0],
      [-2, 8],
      [-7, 0],
    ]);
    expectClose(
      found.map(({ time }) => time),
      [0.375, 1.5, 1.875],
      1e-4,
    );
  });

  test('a ball that lies in a sensor does not enter it again, after a snapshot either', () => {
    const options = {
      dim,
      position: at(0, 2),
      restitution: 0,
      gravity: down(dim),
      obstacles: [floorOf(dim), { type: 'sphere', center: at(0), radius: 1, sensor: true }],
    };
    const [balls, joiner] = [makeBalls(options), makeBalls(options)];
    expect(impactsOver(balls, 2).map(({ b }) => b)).toEqual([-8, -7]);
    joiner.restore(balls.snapshot());
    expect(impactsOver(joiner, 1)).toEqual([]);
  });

  test('two things touch only if each group meets the other mask, which is live', () => {
    const obstacles = [{ type: 'plane', point: at(6), normal: at(-1), mask: 2 }];
    const balls = makeBalls({
      dim,
      position: [...at(0), ...at(2)],
      velocity: [...at(4), ...at(0)],
      group: [1, 2],
      mask: [3, 2],
      obstacles,
    });
    const start = balls.snapshot();
    expect(impactsOver(balls, 2)).toEqual([]);
    balls.restore(start);
    balls.mask[1] = 3;
    expect(impactsOver(balls, 1.5).map(({ a, b }) => [a, b])).toEqual([
      [0, 1],
      [1, -7],
    ]);
  });

  test('a heap follows gravity when that is changed', () => {
    const bounds = { min: point(dim, 0, 0, -1), max: point(dim, 4, 4, 1) };
    const balls = run(
      makeBalls({ dim, position: at(1, 1), restitution: 0, gravity: down(dim), bounds }),
      1,
    );
    balls.gravity = at(5, 5);
    expectClose(run(balls, 3).position, at(3.5, 3.5), 0.002);
  });
});

test('writeInstanceMatrices draws a ball as it has turned', () => {
  const balls = makeBalls(
    { dim: 3, position: [1, 2, 3], radius: 2, spin: true, angularVelocity: [Math.PI / 2, 0, 0] },
    createPack(),
  );
  const { position, radius: scale, rotation } = run(balls, 1);
  const out = new Float32Array(16);
  writeInstanceMatrices({ dim: 3, position, scale, rotation, out });
  expectClose(out, [2, 0, 0, 0, 0, 0, 2, 0, 0, -2, 0, 0, 1, 2, 3, 1], 1e-5);
});

test.each(['angularVelocity', 'rotation', 'rollingFriction', 'spinFriction'])(
  '%s is refused without spin',
  (name) => {
    expect(() => makeBalls({ position: [0, 0], spin: false, [name]: 1 })).toThrow(
      new RegExp(`${name}.*spin`),
    );
  },
);
