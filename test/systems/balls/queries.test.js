// Rays and lasting contacts, against trying every ball in doubles.
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { randomFloats, seeded } from '../../support/random.js';
import { down, DT, floorOf, G, lattice, list, makeBalls, point, run, vectorOf } from './support.js';

const MISS = -(2 ** 31);
const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
const minus = (a, b) => a.map((part, axis) => part - b[axis]);

function scattered(dim, count, mostRadius, side = 40) {
  const random = seeded(count + dim);
  return makeBalls({
    dim,
    position: randomFloats(random, dim * count, 0, side),
    radius: list(count, () => 0.05 * (mostRadius / 0.05) ** (random(0, 1) ** 4)),
    capacity: count + 1,
  });
}

function firstHit(balls, origin, direction, radius) {
  const unit = direction.map((part) => part / Math.hypot(...direction));
  let first = Infinity;
  for (let ball = 0; ball < balls.count; ball++) {
    const offset = minus(vectorOf(balls.position, ball, balls.dim), origin);
    const along = dot(offset, unit);
    const squared = (balls.radius[ball] + radius) ** 2 - dot(offset, offset) + along ** 2;
    const isAhead = along > 0 || Math.hypot(...offset) < balls.radius[ball];
    if (squared >= 0 && isAhead) first = Math.min(first, Math.max(0, along - Math.sqrt(squared)));
  }
  return first;
}

function castAll(balls, args, count) {
  const out = {
    distance: new Float32Array(count),
    normal: new Float32Array(balls.dim * count),
    hit: new Int32Array(count),
  };
  balls.castRays({ ...args, ...out });
  return out;
}

describe.each([2, 3])('in %iD', (dim) => {
  test.each([
    [0.05, 0],
    [3, 0],
    [1, 0.4],
  ])('rays among radii up to %f, of radius %f, meet the first ball', (mostRadius, radius) => {
    const balls = scattered(dim, 3000, mostRadius);
    const random = seeded(5);
    const origin = randomFloats(random, dim * 200, -20, 60);
    const direction = origin.map((part) => random(0, 40) - part);
    const { distance, hit, normal } = castAll(balls, { origin, direction, radius }, 200);
    const expected = list(200, (ray) =>
      firstHit(balls, vectorOf(origin, ray, dim), vectorOf(direction, ray, dim), radius),
    );
    expect(expected.some(Number.isFinite)).toBe(true);
    expected.forEach((length, ray) => {
      expect(distance[ray]).toBeCloseTo(length, 2);
      expect(hit[ray] === MISS).toBe(length === Infinity);
      expect(Math.hypot(...vectorOf(normal, ray, dim))).toBeCloseTo(length < Infinity ? 1 : 0, 4);
    });
  });

  test('a ray sees what was written, added and removed since the last ray', () => {
    const balls = scattered(dim, 500, 0.05);
    const ray = { origin: point(dim, -9, -5, -5), direction: point(dim, 1, 0) };
    const often = () => list(9, () => balls.castRay(ray)?.distance.toFixed(3));
    expect(often()).toEqual(Array(9).fill(undefined));
    balls.position.set(point(dim, 1, -5, -5), 7 * dim);
    expect(often()).toEqual(Array(9).fill('9.950'));
    balls.radius[7] = 2;
    expect(often()).toEqual(Array(9).fill('8.000'));
    const added = balls.add({ position: point(dim, -4, -5, -5), radius: 1 });
    expect(often()).toEqual(Array(9).fill('4.000'));
    balls.remove(added);
    balls.velocity.set(point(dim, 60, 0), 7 * dim);
    expect(often()).toEqual(Array(9).fill('8.000'));
    balls.step(DT);
    expect(often()).toEqual(Array(9).fill('9.000'));
  });

  test('many rays name walls and obstacles, and heed a limit, a mask and `ignore`', () => {
    const balls = makeBalls({
      dim,
      position: [...point(dim, 2, 1), ...point(dim, 4, 1)],
      group: [1, 2],
      obstacles: [floorOf(dim)],
      bounds: { min: point(dim, -3, -9, -9), max: point(dim, 9, 9, 9) },
    });
    const rays = {
      origin: list(4, () => point(dim, 0, 1)).flat(),
      direction: [
        [1, 0],
        [-2, 0],
        [0, -1],
        [0, 0],
      ].flatMap(([x, y]) => point(dim, x, y)),
    };
    expect([...castAll(balls, rays, 4).hit]).toEqual([0, -1, -7, MISS]);
    expect([...castAll(balls, { ...rays, maxDistance: 2 }, 4).distance]).toEqual([
      1.5,
      Infinity,
      1,
      Infinity,
    ]);
    expect(castAll(balls, { ...rays, mask: 2 }, 4).hit[0]).toBe(1);
    expect(castAll(balls, { ...rays, ignore: [1, 0] }, 4).hit[0]).toBe(-2);
    expect(() => balls.castRays({ ...rays, distance: new Float32Array(3) })).toThrow(
      /castRays: distance/,
    );
  });

  test.each([
    ['scattered', 12],
    ['too crowded for the lists of pairs', 1],
  ])('the contacts of balls that are %s are the pairs that touch', (_, side) => {
    const balls = scattered(dim, 400, 1, side);
    const expected = list(400, (b) => list(b, (a) => [a, b]))
      .flat()
      .filter(([a, b]) => {
        const offset = minus(vectorOf(balls.position, a, dim), vectorOf(balls.position, b, dim));
        const radii = [balls.radius[a], balls.radius[b]];
        return Math.hypot(...offset) <= radii[0] + radii[1] + 0.01 * Math.min(...radii);
      });
    const { count, a, b } = balls.contacts;
    expect(expected.length).toBeGreaterThan(5);
    expect(list(count, (each) => `${a[each]},${b[each]}`).sort()).toEqual(
      expected.map(String).sort(),
    );
  });

  test('a stack is listed with its loads, asleep too, and with who is in a sensor', () => {
    const sensor = { type: 'sphere', center: point(dim, 0, 2.2), radius: 0.3, sensor: true };
    const balls = makeBalls({
      dim,
      position: [...point(dim, 0, 1.5), ...point(dim, 0, 0.5)],
      restitution: 0,
      gravity: down(dim),
      obstacles: [floorOf(dim), sensor],
    });
    expect(run(balls, 9).isResting(0)).toBe(true);
    const { count, a, b, point: place, normal, force } = balls.contacts;
    const rows = list(count, (k) => [
      a[k],
      b[k],
      place[dim * k + 1],
      normal[dim * k + 1],
      force[k] / G,
    ]);
    expect(rows.sort((p, q) => p[1] - q[1])).toEqual(
      [
        [0, -8, 2, 1, 0],
        [1, -7, 0, -1, 2],
        [0, 1, 1, -1, 1],
      ].map((row) => row.map((value) => expect.closeTo(value, 2))),
    );
    balls.remove(0);
    expect(balls.contacts.count).toBe(1);
  });

  test.each(['wasm', 'js'])('questions leave the bits of the next step alone on %s', (backend) => {
    const options = {
      dim,
      position: lattice({ dim, count: 150, across: 5, pitch: 1.1, jitter: 0.04 }),
      restitution: 0.3,
      friction: 0.4,
      gravity: down(dim),
      bounds: { min: point(dim, 0, 0, 0), max: point(dim, 5.5, 99, 5.5) },
    };
    const asked = makeBalls(options, createPack({ backend }));
    const rays = {
      origin: list(9, () => point(dim, 2, 50, 2)).flat(),
      direction: list(9, () => down(dim)).flat(),
    };
    run(asked, 1, () => [asked.contacts, castAll(asked, rays, 9)]);
    expect(asked.contacts.count).toBeGreaterThan(10);
    expect(asked.snapshot()).toEqual(run(makeBalls(options), 1).snapshot());
  });
});
