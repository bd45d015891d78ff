import { contact, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { itemOf } from '../../support/vectors.js';
import { distanceTo } from './reference.js';
import { sampleObstacles } from './samples.js';

const CASES = [1, 2, 3].flatMap((dim) =>
  sampleObstacles(dim).flatMap((obstacle) =>
    [false, true].map((inside) => ({
      dim,
      type: obstacle.type,
      inside,
      obstacle: { ...obstacle, inside },
    })),
  ),
);

describe.each(BACKENDS)('obstacles on %s', (backend) => {
  const pack = createPack({ backend });
  function forceAt(position, obstacle) {
    const force = new Float32Array(position.length);
    contact(pack, {
      dim: position.length,
      position,
      mass: 2,
      stiffness: 5,
      obstacles: [obstacle],
      force,
    });
    return force;
  }

  test.each(CASES)(
    '$type in $dim dimensions, inside: $inside: distances, and the gradient against finite differences',
    ({ dim, obstacle }) => {
      // The gradient turns right round at a capsule's axis, so there is no slope to compare beside
      // it. That has its own test.
      const random = seeded(dim);
      const isOffAxis = (point) =>
        Math.abs(Math.abs(distanceTo(obstacle, point)) - (obstacle.radius ?? 9)) > 0.01;
      const points = Array.from({ length: 301 }, () => [
        ...randomFloats(random, dim, -1, 1),
      ]).filter(isOffAxis);
      const count = points.length;
      const position = points.flat();
      const gradient = pack.f32(count * dim);
      const distance = pack.f32(count);
      const args = { dim, position, mass: 2, stiffness: 5, obstacles: [obstacle] };
      const result = contact(pack, { ...args, gradient });
      expect(contact(pack, { ...args, distance })).toEqual(result);
      expect(result.count).toBeGreaterThan(10);
      expectClose(
        distance,
        Array.from(distance, (_, i) => distanceTo(obstacle, itemOf(position, i, dim))),
        1e-6,
      );
      const energy = (k, by) =>
        5 *
        Math.min(
          0,
          distanceTo(
            obstacle,
            itemOf(position, Math.floor(k / dim), dim).map(
              (x, axis) => x + (axis === k % dim ? by : 0),
            ),
          ),
        ) **
          2;
      expectClose(
        gradient,
        Array.from(position, (_, k) => (energy(k, 1e-8) - energy(k, -1e-8)) / 2e-8),
        2e-5,
      );
    },
  );

  test('a vertex with no nearest surface point is pushed with full force in the documented direction', () => {
    expectClose(forceAt([1, 2], { type: 'sphere', center: [1, 2], radius: 0.5 }), [0, 5], 1e-6);
    expectClose(
      forceAt([1, 2, 3], { type: 'sphere', center: [1, 2, 3], radius: 0.5 }),
      [0, 5, 0],
      1e-6,
    );
    expectClose(
      forceAt([1, 2, 3], { type: 'box', center: [1, 2, 3], halfExtents: [1, 1, 1] }),
      [10, 0, 0],
      1e-6,
    );
    expectClose(
      forceAt([1, 2, 3], { type: 'box', center: [1, 2, 3], halfExtents: [1, 1, 0.5] }),
      [0, 0, 5],
      1e-6,
    );
    expectClose(
      forceAt([0, 0], {
        type: 'box',
        center: [0, 0],
        halfExtents: [1, 0.5],
        rotation: Math.PI / 2,
      }),
      [-5, 0],
      1e-6,
    );
    expectClose(
      forceAt([0.3, 0, 0], { type: 'capsule', start: [-1, 0, 0], end: [1, 0, 0], radius: 0.5 }),
      [0, 5, 0],
      1e-6,
    );
    expectClose(
      forceAt([0, 0.3], { type: 'capsule', start: [0, -1], end: [0, 1], radius: 0.5 }),
      [5, 0],
      1e-6,
    );
    expectClose(
      forceAt([0.4, 0.3], { type: 'capsule', start: [-4, -3], end: [4, 3], radius: 0.5 }),
      [-3, 4],
      1e-4,
    );
    expectClose(
      forceAt([1, 1], { type: 'capsule', start: [1, 1], end: [1, 1], radius: 0.5 }),
      [0, 5],
      1e-6,
    );
  });

  test('an obstacle is read afresh at every call', () => {
    const ball = { type: 'sphere', center: [0, 0], radius: 1 };
    expectClose(forceAt([0.5, 0], ball), [5, 0], 1e-6);
    ball.center[0] = 1.25;
    expectClose(forceAt([0.5, 0], ball), [-2.5, 0], 1e-6);
  });

  test('a box turned through thousands of radians', () => {
    const box = { type: 'box', center: [0, 0], halfExtents: [2, 1], rotation: -12345.678 };
    expectClose(
      forceAt([0, 0], box),
      [-10 * Math.sin(box.rotation), 10 * Math.cos(box.rotation)],
      1e-5,
    );
  });

  test('a grid from outside the pack leaves no memory behind, and a NaN position is no trap', () => {
    const before = pack.bytesInUse;
    expect([...forceAt([NaN, Infinity, -1e30], sampleObstacles(3)[4])]).toEqual([0, 0, 0]);
    expect(pack.bytesInUse).toBe(before);
  });

  test.each(['in the pack', 'outside it'])('a NaN in a grid %s is refused, also later', (place) => {
    const samples = [-1, -1, 1, 1];
    const values = place === 'in the pack' ? pack.f32(samples) : Float32Array.from(samples);
    const ground = { type: 'grid', origin: [-1, -1], spacing: 2, shape: [2, 2], values };
    const push = () => forceAt([0, -0.5], ground);
    expectClose(push(), [0, 5], 1e-6);
    values[2] = NaN;
    for (let call = 0; call < 2; call++)
      expectRefusal(push, RangeError, /obstacles\[0\]\.values\[2\] must be a finite number/);
    values[2] = 1;
    expectClose(push(), [0, 5], 1e-6);
  });
});

const [sphere, plane, box, capsule, grid] = sampleObstacles(3);
test.each([
  [null, TypeError, /obstacles\[1\] must be an object, got null/],
  [{ type: 'cone' }, RangeError, /obstacles\[1\]\.type must be one of 'sphere'.*got "cone"/],
  [{ ...sphere, centre: [0, 0, 0] }, TypeError, /obstacles\[1\]\.centre is an unknown key/],
  [{ ...sphere, center: [0, 0] }, RangeError, /obstacles\[1\]\.center must have length 3, got 2/],
  [
    { ...sphere, center: [0, NaN, 0] },
    RangeError,
    /obstacles\[1\]\.center\[1\] must be a finite number, got NaN/,
  ],
  [{ ...sphere, radius: -1 }, RangeError, /obstacles\[1\]\.radius/],
  [{ ...sphere, inside: 1 }, TypeError, /obstacles\[1\]\.inside/],
  [{ ...plane, normal: [0, 0, 0] }, RangeError, /obstacles\[1\]\.normal/],
  [{ ...box, rotation: 1 }, TypeError, /obstacles\[1\]\.rotation/],
  [{ ...box, halfExtents: [1, -1, 1] }, RangeError, /obstacles\[1\]\.halfExtents\[1\]/],
  [{ ...capsule, end: undefined }, TypeError, /obstacles\[1\]\.end/],
  [{ ...grid, shape: [4, 3, 4] }, RangeError, /obstacles\[1\]\.values must have length 48, got 60/],
  [{ ...grid, shape: [60, 1, 1] }, RangeError, /obstacles\[1\]\.shape\[1\]/],
  [{ ...grid, spacing: 0 }, RangeError, /obstacles\[1\]\.spacing/],
])('a bad obstacle is refused by name before anything is written: %#', (bad, Type, message) => {
  const pack = createPack();
  const distance = pack.f32([7]);
  const before = pack.bytesInUse;
  expectRefusal(
    () =>
      contact(pack, {
        dim: 3,
        position: [0, 0, 0],
        mass: 1,
        stiffness: 1,
        obstacles: [grid, bad],
        distance,
      }),
    Type,
    message,
  );
  expect([distance[0], pack.bytesInUse]).toEqual([7, before]);
});

test('4,096 obstacles work, and one more is refused', () => {
  const run = (count) =>
    contact(createPack(), {
      dim: 1,
      position: [0],
      mass: 1,
      stiffness: 2,
      obstacles: Array(count).fill({ type: 'sphere', center: [0], radius: 1 }),
    });
  expect(run(4096)).toEqual({ energy: 4096, count: 1, maxDepth: 1 });
  expectRefusal(() => run(4097), RangeError, /at most 4096, got 4097/);
});
