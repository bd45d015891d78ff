// A liquid in a world: Archimedes, and a cloth that holds it.
import * as carom from 'carom';
import {
  Balls,
  boxMesh,
  clothMesh,
  createPack,
  gridMesh,
  SoftBody,
  SpringNetwork,
  World,
} from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { meanOf } from '../world/support.js';
import { pool } from './scenes.js';
import {
  DENSITY,
  down,
  fill,
  G,
  list,
  massOf,
  mean,
  placesOf,
  point,
  run,
  spacingIn,
  tankOf,
  water,
} from './support.js';

describe.each([2, 3])('in %iD', (dim) => {
  const spacing = spacingIn(dim);
  const [half, depth] = [8 * spacing, 12 * spacing];
  const low = point(dim, -half, 0, -half);
  const obstacles = [tankOf(low, point(dim, half, 3, half))];
  const poolIn = (pack) =>
    water(dim, fill(spacing, low, point(dim, half, depth, half)), { obstacles }, pack);
  const levelWith = (mass) => depth + mass / DENSITY / (2 * half) ** (dim - 1);

  function settledHeight(world, heightOf, seconds) {
    const heights = [];
    run(run(world, seconds), 1, () => heights.push(heightOf()));
    return mean(heights);
  }

  test.each([500, 1200])('a ball of %d kg/m³ floats half under, or sinks', (density) => {
    const pack = createPack();
    const radius = 4 * spacing;
    const mass = density * Math.PI * radius ** dim * (dim === 2 ? 1 : 4 / 3);
    const position = point(dim, 0, depth + radius);
    const ball = new Balls(pack, {
      dim,
      position,
      radius,
      mass,
      restitution: 0,
      gravity: down(dim),
      obstacles,
    });
    const world = new World(pack, { systems: [ball, poolIn(pack)] });
    const height = settledHeight(world, () => ball.position[1], 4);
    expectClose(height, density < DENSITY ? levelWith(mass) : radius, 0.6 * spacing);
  });

  test.each([300, 1500])('a jelly of %d kg/m³ displaces its weight, or sinks', (density) => {
    const pack = createPack();
    const [wide, high] = [5 * spacing, 4 * spacing];
    const jelly = new SoftBody(pack, {
      ...(dim === 2 ? gridMesh : boxMesh)({
        shape: point(dim, 3, 2, 3),
        min: point(dim, -wide, depth, -wide),
        max: point(dim, wide, depth + high, wide),
      }),
      youngsModulus: 5e4,
      poissonRatio: 0.35,
      density,
      gravity: down(dim),
      obstacles,
    });
    const world = new World(pack, { systems: [poolIn(pack), jelly] });
    const height = settledHeight(world, () => meanOf(jelly, jelly.position, 1), 2.5);
    const afloat =
      levelWith(density * high * (2 * wide) ** (dim - 1)) + high * (0.5 - density / DENSITY);
    expectClose(height, density < DENSITY ? afloat : high / 2, 0.6 * spacing);
  });

  test('a cloth holds it, and its pins bear the weight', () => {
    const pack = createPack();
    const isOnRim = (index) =>
      [index % 9, dim === 3 ? Math.floor(index / 9) : 1].some((cell) => cell % 8 === 0);
    const sheet =
      dim === 3
        ? clothMesh({
            shape: [9, 9],
            origin: [-0.6, 0, -0.6],
            across: [1.2, 0, 0],
            down: [0, 0, 1.2],
            stretch: 1000,
          })
        : {
            dim,
            position: list(9, (knot) => [0.15 * knot - 0.6, 0]).flat(),
            springs: list(8, (link) => [link, link + 1]).flat(),
            stiffness: 3e4,
          };
    delete sheet.uv;
    const count = sheet.position.length / dim;
    for (let index = 0; index < count; index++) {
      const [x, , z = 0] = sheet.position.slice(dim * index, dim * (index + 1));
      sheet.position[dim * index + 1] = -0.5 * (1 - (x / 0.6) ** 2) * (1 - (z / 0.6) ** 2);
    }
    const pinned = list(count, (index) => index).filter(isOnRim);
    const cloth = new SpringNetwork(pack, {
      ...sheet,
      pinned,
      mass: 0.01,
      radius: 0.005,
      damping: 2,
      gravity: down(dim),
    });
    const held = water(
      dim,
      fill(spacing, point(dim, -0.16, -0.4, -0.16), point(dim, 0.16, -0.2, 0.16)),
      {},
      pack,
    );
    const world = new World(pack, { systems: [cloth, held] });
    const loads = [];
    run(run(world, 1.5), 1.5, () =>
      loads.push(pinned.reduce((sum, pin) => sum - cloth.forceOnPin(pin)[1], 0)),
    );
    const lowest = Math.min(...cloth.position.filter((_, entry) => entry % dim === 1));
    expect(Math.min(...placesOf(held).map(([, y]) => y))).toBeGreaterThan(lowest);
    expectClose(mean(loads) / (G * (massOf(held) + 0.01 * count)), 1, 0.1);
  });
});

test('a world with a liquid goes on from a snapshot to the bit, on either back end', () => {
  const hashOfWorld = ({ systems }) =>
    hashOf(...systems.flatMap(({ position, velocity }) => [position, velocity]));
  const first = run(pool(carom, createPack()), 0.25);
  const second = pool(carom, createPack({ backend: 'js' }));
  second.restore(first.snapshot());
  expect(hashOfWorld(run(second, 0.1))).toBe(hashOfWorld(run(first, 0.1)));
});

test('a second liquid is refused by name', () => {
  const pack = createPack();
  const systems = list(2, () => water(2, [0, 0], {}, pack));
  expect(() => new World(pack, { systems })).toThrow(/systems\[1\] is a second Liquid/);
});

test('a light jelly that is smaller than a cell does not churn the pool that it falls into', () => {
  const pack = createPack();
  const spacing = 0.1875;
  const bounds = { min: [-1.5, 0], max: [1.5, 9] };
  const liquid = water(2, fill(spacing, [-1.5, 0], [1.5, 5 * spacing]), { spacing, bounds }, pack);
  const jelly = new SoftBody(pack, {
    ...gridMesh({ shape: [4, 4], min: [0.03, 1.2], max: [0.28, 1.45] }),
    youngsModulus: 6000,
    poissonRatio: 0.3,
    density: 20,
    gravity: down(2),
  });
  const { potential } = liquid.energy();
  const energies = [];
  run(new World(pack, { systems: [liquid, jelly] }), 2, () =>
    energies.push(liquid.energy().kinetic),
  );
  expect(Math.max(...energies)).toBeLessThan(0.01 * potential);
});
