// What a user does with a liquid: taps and drains, sleep, snapshots, its surface, and mistakes.
import * as carom from 'carom';
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { dam } from './scenes.js';
import {
  DT,
  fill,
  list,
  meanAlong,
  placesOf,
  point,
  run,
  spacingIn,
  tankOf,
  water,
} from './support.js';

const stateOf = ({ position, velocity }) => hashOf(position, velocity);

describe.each([2, 3])('in %iD', (dim) => {
  const spacing = spacingIn(dim);
  const bounds = { min: point(dim, 0, 0, 0), max: point(dim, 0.4, 2, 0.4) };

  test('a tap fills a tank to the level of its volume, and a drain empties it', () => {
    const tank = water(dim, [], { bounds, capacity: 2000 });
    const mouth = fill(spacing, point(dim, 0.16, 0.6, 0.16), point(dim, 0.24, 0.6 + spacing, 0.24));
    for (let step = 0; tank.count < 0.4 ** dim / spacing ** dim; step++) {
      for (let at = 0; at < mouth.length; at += dim)
        tank.add({ position: mouth.slice(at, at + dim), velocity: point(dim, 0, -spacing / DT) });
      tank.step(DT);
    }
    expectClose(meanAlong(run(tank, 5), 1), 0.2, 0.008);
    run(tank, 5, () => {
      for (let index = tank.count - 1; index >= 0; index--)
        if (tank.position[dim * index + 1] < 0.03) tank.remove(index);
    });
    expect(tank.count).toBe(0);
  });

  test('it goes on from a snapshot to the bit, on either back end and with any room', () => {
    const first = dam(carom, createPack(), dim);
    for (let step = 0; step < 15; step++) first.step();
    first.liquid.remove(3);
    const second = dam(carom, createPack({ backend: 'js' }), dim);
    second.paddle.center = [...first.paddle.center];
    second.liquid.restore(first.liquid.snapshot());
    for (let step = 0; step < 10; step++) for (const each of [first, second]) each.step();
    expect(stateOf(second.liquid)).toBe(stateOf(first.liquid));
  });

  test('its surface is closed, looks outward, and holds its volume, with its drops', () => {
    const drops = list(5, (drop) => point(dim, 2 + 0.3 * drop, 1.1, 0.7)).flat();
    const isInBall = (place) => Math.hypot(...place) < 0.5;
    const ball = fill(spacing, point(dim, -0.5, -0.5, -0.5), point(dim, 0.5, 0.5, 0.5), isInBall);
    // The grid rounds a curve off, by the square of a cell over its radius.
    const rounding = 2 * ((2 * spacing) / 0.5) ** 2;
    for (const [position, tolerance] of [
      [ball, rounding],
      [drops, 1e-3],
    ]) {
      const { position: places, normal, triangles, segments } = water(dim, position).surface();
      const indices = [...triangles, ...segments];
      const at = (vertex) => [...places.subarray(dim * vertex, dim * (vertex + 1))];
      const faces = list(indices.length / dim, (face) =>
        indices.slice(dim * face, dim * (face + 1)),
      );
      const signed = ([a, b, c]) =>
        c
          ? (a[0] * (b[1] * c[2] - b[2] * c[1]) +
              a[1] * (b[2] * c[0] - b[0] * c[2]) +
              a[2] * (b[0] * c[1] - b[1] * c[0])) /
            6
          : (a[0] * b[1] - a[1] * b[0]) / 2;
      const volume = faces.reduce((sum, face) => sum + signed(face.map(at)), 0);
      expectClose(volume / ((position.length / dim) * spacing ** dim), 1, tolerance);
      // Each border of a face is met once in each direction.
      const borders = (turn) =>
        faces
          .flatMap((face) =>
            dim === 2
              ? [`${face[turn]}`]
              : face.map((_, k) => `${face[(k + turn) % 3]} ${face[(k + 1 - turn) % 3]}`),
          )
          .sort();
      expect(borders(0)).toEqual(borders(1));
      if (position !== ball) continue;
      for (let vertex = 0; vertex < places.length / dim; vertex++) {
        const outward = at(vertex).reduce(
          (sum, part, axis) => sum + part * normal[dim * vertex + axis],
          0,
        );
        expect(outward / Math.hypot(...at(vertex))).toBeGreaterThan(0.9);
      }
    }
  });
});

describe('a liquid that sleeps', () => {
  function sleeper() {
    const tank = tankOf([0, 0], [0.4, 2]);
    const obstacles = [tank];
    const liquid = run(water(2, fill(0.02, [0, 0], [0.4, 0.2]), { obstacles, capacity: 201 }), 10);
    expect(liquid.step(DT).substeps).toBe(0);
    return { liquid, tank, obstacles };
  }

  test.each([
    ['a velocity', ({ liquid }) => (liquid.velocity[0] = 1)],
    ['a force', ({ liquid }) => (liquid.force[0] = 1)],
    ['gravity', ({ liquid }) => (liquid.gravity = [1, -9])],
    ['a new particle', ({ liquid }) => liquid.add({ position: [0.2, 1] })],
    ['one that is gone', ({ liquid }) => liquid.remove(0)],
    ['an obstacle that moves', ({ tank }) => (tank.center[0] += 0.001)],
    ['one that is taken away', ({ obstacles }) => obstacles.pop()],
  ])('is woken by %s', (_, disturb) => {
    const scene = sleeper();
    disturb(scene);
    expect(scene.liquid.step(DT).substeps).toBeGreaterThan(0);
    expect(scene.liquid.isResting(0)).toBe(false);
  });

  test('is no honey that still creeps', () => {
    const bounds = { min: [0, 0], max: [2, 2] };
    const honey = run(water(2, fill(0.02, [0, 0], [0.2, 0.2]), { viscosity: 2e4, bounds }), 5);
    const before = meanAlong(honey, 1);
    expect(meanAlong(run(honey, 5), 1)).toBeLessThan(before - 1e-3);
  });
});

test('a drop that flies off takes no more memory or substeps, however far it goes', () => {
  const pack = createPack();
  const position = [...fill(0.02, [0, 0], [0.4, 0.2]), 0.2, 1];
  const liquid = water(
    2,
    position,
    { bounds: { min: [0, 0], max: [0.4, Infinity] }, sleep: false },
    pack,
  );
  liquid.velocity[position.length - 1] = 1e5;
  const bytes = (run(liquid, 0.1), pack.bytesInUse);
  for (let step = 0; step < 120; step++) expect(liquid.step(DT).substeps).toBe(1);
  expect(placesOf(liquid).at(-1)[1]).toBeGreaterThan(2e5);
  expect(pack.bytesInUse).toBe(bytes);
});

test('a step that is too long says that it dropped time', () => {
  const liquid = water(2, fill(0.02, [0, 0], [0.1, 0.1]), {
    bounds: { min: [0, 0], max: [0.1, 1] },
  });
  expect(liquid.step(1).converged).toBe(true);
  expect(liquid.step(1e4).converged).toBe(false);
  expectClose(meanAlong(liquid, 1), 0.05, 0.005);
});

test('a pack that runs out of room in a step leaves the liquid as it was', () => {
  const pack = createPack({ maxBytes: 6 << 20 });
  const spray = water(3, fill(1, [0, 0, 0], [20, 20, 20]), {}, pack);
  const before = stateOf(spray);
  expect(() => spray.step(DT)).toThrow(/Liquid: no room/);
  expect(stateOf(spray)).toBe(before);
  while (spray.count > 10) spray.remove(0);
  expect(spray.step(DT).converged).toBe(true);
});

test.each([
  [{ spacing: 0 }, /Liquid: spacing must be a number from 1e-5 to 1e3/],
  [{ spacing: undefined }, /Liquid: spacing/],
  [{ position: [0, 3000] }, /position\[1\] must be within 131072 spacings of the origin/],
  [{ bounds: { min: [0, 0], max: [0.01, 1] } }, /spacing must be at most .* to fit the bounds/],
  [{ viscosity: -1 }, /viscosity/],
  [{ capacity: 0 }, /capacity/],
  [{ friction: 1 }, /friction/],
])('%j is refused', (options, message) => {
  expect(() => water(2, [0, 0], options)).toThrow(message);
});

test('a NaN is refused before anything moves, and so is a particle too many', () => {
  const liquid = water(2, [0, 0, 1, 1]);
  liquid.velocity[3] = NaN;
  expect(() => liquid.step(DT)).toThrow(/Liquid.step: velocity\[3\]/);
  expect([...liquid.position]).toEqual([0, 0, 1, 1]);
  expect(() => liquid.add({ position: [0, 0] })).toThrow(/larger capacity/);
});
