import { castRays, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { itemOf, unit } from '../../support/vectors.js';
import { distanceTo, slopeOf } from './reference.js';
import { sampleObstacles } from './samples.js';

const CASES = [1, 2, 3].flatMap((dim) =>
  sampleObstacles(dim)
    .filter(({ type }) => type !== 'grid')
    .flatMap((obstacle) =>
      [false, true].map((inside) => ({
        dim,
        type: obstacle.type,
        inside,
        obstacle: { ...obstacle, inside },
      })),
    ),
);

/** Sphere tracing, in float64. */
function trace(obstacle, origin, direction, radius) {
  const pointAt = (travel) => origin.map((value, axis) => value + travel * direction[axis]);
  for (let travel = 0; travel < 1e4;) {
    const gap = distanceTo(obstacle, pointAt(travel)) - radius;
    if (gap < 1e-10) return { travel, normal: slopeOf(obstacle, pointAt(travel - 1e-6)) };
    travel += gap;
  }
  return { travel: Infinity, normal: origin.map(() => 0) };
}

describe.each(BACKENDS)('castRays on %s', (backend) => {
  const pack = createPack({ backend });

  function cast(dim, args) {
    const count = args.origin.length / dim;
    const out = {
      distance: new Float32Array(count),
      normal: new Float32Array(count * dim),
      hit: new Int32Array(count),
    };
    castRays(pack, { dim, ...args, ...out });
    return out;
  }

  test.each([2, 3].flatMap((dim) => [0, 0.1].map((radius) => [dim, radius])))(
    'in %dD, a radius of %d meets obstacles that overlap where it meets the first alone',
    (dim, radius) => {
      const random = seeded(dim);
      const [origin, direction] = [3, 1].map((size) =>
        randomFloats(random, 4000 * dim, -size, size),
      );
      const obstacles = sampleObstacles(dim);
      const distances = (list) =>
        cast(dim, { origin, direction, radius, obstacles: list }).distance;
      const alone = obstacles.map((obstacle) => distances([obstacle]));
      const capped = (distance) => Math.min(distance, 100);
      const first = alone[0].map((_, ray) => Math.min(...alone.map((each) => each[ray])));
      expectClose(distances(obstacles).map(capped), first.map(capped), 1e-3);
    },
  );

  test.each(CASES)('a $type in $dim D, inside: $inside', ({ dim, obstacle }) => {
    const random = seeded(dim);
    const spread = obstacle.inside && obstacle.type !== 'plane' ? 0.4 : 2;
    const origin = randomFloats(random, 150 * dim, -spread, spread);
    const direction = randomFloats(random, 150 * dim, -1, 1).map(
      (target, at) => target - origin[at],
    );
    let hits = 0;
    for (const radius of [0, 0.1]) {
      const { distance, normal, hit } = cast(dim, {
        origin,
        direction,
        radius,
        obstacles: [obstacle],
      });
      for (let ray = 0; ray < 150; ray++) {
        const start = itemOf(origin, ray, dim);
        if (distanceTo(obstacle, start) < 0) expect(distance[ray]).toBe(0);
        if (distanceTo(obstacle, start) < radius) continue;
        const expected = trace(obstacle, start, unit(itemOf(direction, ray, dim)), radius);
        expect(hit[ray]).toBe(expected.travel < Infinity ? 0 : -1);
        expectClose(distance[ray], expected.travel, 5e-5, 1e-4);
        expectClose(itemOf(normal, ray, dim), expected.normal, 2e-3);
        if (hit[ray] === 0) hits++;
      }
    }
    expect(hits).toBeGreaterThan(20);
  });

  test.each([0.1, 1, 10])('a grid of %d times y − height is met at its surface', (scale) => {
    const values = Float32Array.from(
      { length: 81 },
      (_, at) => scale * (Math.floor(at / 9) - 2 - 0.75 * (at % 9)),
    );
    const obstacles = [{ type: 'grid', origin: [0, 0], spacing: 1, shape: [9, 9], values }];
    const { distance, normal } = cast(2, {
      origin: [4, 50, 4, 7.5],
      direction: [0, -1, 0, -3],
      radius: [0, 0.4],
      obstacles,
    });
    expectClose(distance, [45, 2], 1e-4);
    expectClose(normal, [-0.6, 0.8, -0.6, 0.8], 1e-5);
  });

  test('among a thousand obstacles, it finds what each alone does', () => {
    const random = seeded(9);
    const obstacles = Array.from({ length: 1000 }, (_, index) => {
      const center = randomFloats(random, 3, -10, 10);
      return index % 2
        ? { type: 'sphere', center, radius: 0.4 }
        : {
            type: 'box',
            center,
            halfExtents: [0.6, 0.1, 0.3],
            rotation: randomFloats(random, 4, -1, 1),
          };
    });
    const rays = {
      origin: randomFloats(random, 120, -10, 10),
      direction: randomFloats(random, 120, -1, 1),
      radius: 0.05,
    };
    const alone = obstacles.map((obstacle) => cast(3, { ...rays, obstacles: [obstacle] }).distance);
    const { distance, hit } = cast(3, { ...rays, obstacles });
    const expected = distance.map((_, ray) => Math.min(...alone.map((each) => each[ray])));
    expect(distance).toEqual(expected);
    expect([...hit]).toEqual(
      [...expected].map((least, ray) =>
        least < Infinity ? alone.findIndex((each) => each[ray] === least) : -1,
      ),
    );
    expect(hit.filter((index) => index >= 0).length).toBeGreaterThan(10);
  });

  test('it passes sensors, stops at maxDistance, and takes a direction of any length', () => {
    const wall = (x, rest) => ({ type: 'box', center: [x, 0], halfExtents: [1, 1], ...rest });
    const { distance, hit } = cast(2, {
      origin: new Float32Array(10),
      direction: [1e-30, 0, 1e30, 0, 1, 0, 0, 0, -1, 0],
      maxDistance: [Infinity, 7.5, 6.5, 9, Infinity],
      obstacles: [wall(3, { sensor: true }), wall(8)],
    });
    expect([...distance]).toEqual([7, 7, Infinity, Infinity, Infinity]);
    expect([...hit]).toEqual([1, 1, -1, -1, -1]);
  });

  test('a ball that rolls along flush boxes meets only the wall at their end', () => {
    const tiles = Array.from({ length: 20 }, (_, tile) => ({
      type: 'box',
      center: [0.3 * tile, -0.1],
      halfExtents: [0.15, 0.1],
    }));
    const obstacles = [...tiles, { type: 'plane', point: [5, 0], normal: [-1, 0] }];
    const { distance, hit } = cast(2, {
      origin: [0, 0.0499],
      direction: [1, 0],
      radius: 0.05,
      obstacles,
    });
    expectClose([distance[0], hit[0]], [4.95, 20], 1e-5);
  });

  test('arrays of the pack are written in place, and no obstacles is a miss', () => {
    const words = pack.u32(1);
    const [distance, hit] = [pack.f32(1), new Int32Array(words.buffer, words.byteOffset, 1)];
    castRays(pack, { dim: 1, origin: [0], direction: [1], obstacles: [], distance, hit });
    expect([distance[0], hit[0]]).toEqual([Infinity, -1]);
  });
});

test.each([
  [
    { hit: new Float32Array(1) },
    TypeError,
    /^castRays: hit must be an Int32Array, got a Float32Array$/,
  ],
  [{ hit: new Int32Array(2) }, RangeError, /hit must have length 1, got 2/],
  [{ radius: -1 }, RangeError, /radius must be a finite number, 0 or more/],
  [{ maxDistance: NaN }, RangeError, /maxDistance must be a number, 0 or more, or Infinity/],
  [{ obstacles: [{ type: 'cone' }] }, RangeError, /obstacles\[0\].type must be one of/],
])('bad arguments %# are refused before anything is written', (change, Type, message) => {
  const args = { dim: 1, origin: [0], direction: [1], obstacles: [], distance: Float32Array.of(5) };
  expectRefusal(() => castRays(createPack(), { ...args, ...change }), Type, message);
  expect(args.distance[0]).toBe(5);
});
