// Triangles: the air, obstacles that could come between particles, and self-collision.
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  build,
  chain,
  crossingsOf,
  distance,
  DOWN,
  FLOOR,
  G,
  largest,
  list,
  pierces,
  pointOf,
  run,
  surfaceOf,
  totalEnergy,
} from './support.js';

const level = (side, size, height, options) => ({
  shape: [side, side],
  origin: [-size / 2, height, -size / 2],
  across: [size, 0, 0],
  down: [0, 0, size],
  ...options,
});
const meanOf = (values, axis, first = 0, end = values.length / 3) =>
  list(end - first, (index) => values[3 * (first + index) + axis]).reduce(
    (sum, value) => sum + value,
  ) /
  (end - first);

describe('air', () => {
  const plate = (options) =>
    build({
      dim: 3,
      position: [0, 0, 0, 1, 0, 0, 0, 0, 1],
      springs: [0, 1, 1, 2, 2, 0],
      triangles: [0, 1, 2],
      stiffness: Infinity,
      mass: 0.1,
      airDensity: 1.2,
      ...options,
    });

  test.each([[[0, 1, 2]], [[0, 2, 1]]])(
    'a plate wound %j falls at its terminal speed',
    (triangles) => {
      const terminal = Math.sqrt((0.3 * G) / (0.5 * 1.2 * 0.5));
      expectClose(run(plate({ gravity: DOWN, triangles }), 3).velocity[1], -terminal, 0, 0.01);
    },
  );

  test('a slanting wind lifts a plate, and `wind` is live', () => {
    const network = plate({ mass: 1000 });
    network.wind = [4, 3, 0];
    network.step(0.1);
    const [drag, lift] = pointOf(network.velocity, 0).map((speed) => (3000 * speed) / 0.1);
    expectClose([drag, lift], [0.02 * 0.3 * 5 * 4, 0.3 * 5 * 3], 0, 0.01);
  });

  test.each([10, 60, 1000])('a flag flies in a wind of %i m/s, and stays whole', (speed) => {
    const network = build({
      ...surfaceOf({ shape: [12, 12], across: [0, -1, 0], down: [1, 0, 0.1] }),
      mass: 0.001,
      pinned: list(12, (particle) => particle),
      gravity: DOWN,
      wind: [speed, 0, 0],
      airDensity: 1.2,
    });
    run(network, 3, () => expect(largest(network.velocity)).toBeLessThan(2 * speed));
    expect(meanOf(network.position, 0)).toBeGreaterThan(0.25);
    expect(largest(network.position)).toBeLessThan(1.6);
  });
});

describe('obstacles', () => {
  const cloth = (obstacle) =>
    build({
      ...surfaceOf(level(8, 1.4, 0.1)),
      mass: 0.01,
      drag: 0.02,
      radius: 0.005,
      friction: 0.8,
      gravity: DOWN,
      obstacles: [obstacle],
    });

  test('a rod far thinner than the spacing carries a cloth', () => {
    const network = run(
      cloth({ type: 'capsule', start: [0.01, 0, -2], end: [-0.01, 0, 2], radius: 0.005 }),
      3,
    );
    expect(meanOf(network.position, 1)).toBeGreaterThan(-0.5);
  });

  test("a table's edges do not come through the triangles", () => {
    const network = run(
      cloth({ type: 'box', center: [0, -0.5, 0], halfExtents: [0.42, 0.5, 0.42] }),
      3,
    );
    const { triangles, position } = network;
    const corners = [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([x, z]) => [0.417 * x, -0.003, 0.417 * z]);
    const faces = list(98, (face) =>
      list(3, (corner) => pointOf(position, triangles[3 * face + corner])),
    );
    for (const [edge, corner] of corners.entries())
      expect(faces.filter((face) => pierces(corner, corners[(edge + 1) % 4], face))).toEqual([]);
    expectClose(position[3 * 27 + 1], 0.02, 0.03);
  });
});

// The larger radius is kept by balls, and the smaller by faces and edges.
describe.each([0.45, 0.04])('self-collision with a radius of %s spacings', (share) => {
  const radius = share * 0.05;
  const common = {
    mass: 0.001,
    radius,
    friction: 0.5,
    gravity: DOWN,
    obstacles: [FLOOR],
    selfCollision: true,
  };

  test.each([1, 100])(
    'a cloth that is dropped on its edge never crosses itself, at %i units a metre',
    (scale) => {
      const surface = surfaceOf({
        shape: [8, 20],
        origin: [0, 0.2, 0],
        across: [0.35, 0, 0],
        down: [0, 0.95, 0],
      });
      const position = surface.position.map(
        (value, entry, all) =>
          scale *
          (entry % 3 === 2 ? 0.02 * Math.sin(14 * all[entry - 1] + 3 * all[entry - 2]) : value),
      );
      const crossings = (selfCollision) => {
        const network = build({
          ...surface,
          ...common,
          position,
          radius: scale * radius,
          gravity: [0, -G * scale, 0],
          selfCollision,
        });
        const start = totalEnergy(network);
        const counts = list(8, () => crossingsOf(run(network, 0.15), surface.triangles));
        expect(totalEnergy(network)).toBeLessThan(0.3 * start);
        return Math.max(...counts);
      };
      expect(crossings(true)).toBe(0);
      expect(crossings(false)).toBeGreaterThan(0);
    },
  );

  test('two sheets stack a thickness apart', () => {
    const surface = surfaceOf(
      level(10, 0.45, radius),
      level(6, 0.25, 0.5, { across: [0.24, 0, 0.07], down: [-0.07, 0, 0.24] }),
    );
    const network = run(build({ ...surface, ...common }), 1.5);
    expectClose(
      meanOf(network.position, 1, 100) - meanOf(network.position, 1, 0, 100),
      2 * radius,
      0,
      0.15,
    );
    expectClose(network.position.slice(), run(network, 0.5).position, 0.001);
  });

  // Balls nestle, so they hold on a gentle slope even with no friction.
  test.each(
    share > 0.25
      ? [[0.6, 0]]
      : [
          [0.6, 0],
          [0, 0.3 * G * 0.02],
        ],
  )(
    'on a pinned sheet, a friction of %s lets another slide %s m down a slope',
    (friction, slide) => {
      const surface = surfaceOf(
        level(12, 0.55, 0),
        level(3, 0.1, 2.2 * radius, { across: [0.09, 0, 0.04], down: [-0.04, 0, 0.09] }),
      );
      const network = build({
        ...surface,
        ...common,
        obstacles: [],
        friction,
        pinned: list(144, (particle) => particle),
        gravity: [0.3 * G, -G, 0],
      });
      const start = meanOf(network.position, 0, 144);
      expectClose(
        meanOf(run(network, 0.2).position, 0, 144) - start,
        slide,
        0.3 * radius + 0.002,
        0.25,
      );
    },
  );

  test('a cloth that starts tangled stays calm', () => {
    const surface = surfaceOf(level(8, 0.35, 0), level(8, 0.35, -0.1, { down: [0.02, 0.2, 0.29] }));
    const network = build({ ...surface, ...common, obstacles: [], gravity: [0, 0, 0] });
    expect(crossingsOf(network, surface.triangles)).toBeGreaterThan(0);
    run(network, 1, () => expect(largest(network.velocity)).toBeLessThan(0.2));
    const dropped = build({
      ...surface,
      ...common,
      obstacles: [{ ...FLOOR, point: [0, -0.15, 0] }],
    });
    expect(run(dropped, 2).energy().kinetic).toBeLessThan((0.128 * 0.05 ** 2) / 2);
  });

  test('a sheet that is shot at another does not pass it, and momentum is kept', () => {
    const surface = surfaceOf(level(8, 0.35, 0), level(4, 0.15, 0.3));
    const velocity = surface.position.map((_, entry) =>
      entry >= 3 * 64 && entry % 3 === 1 ? -20 : 0,
    );
    const network = run(
      build({ ...surface, ...common, velocity, obstacles: [], gravity: [0, 0, 0] }),
      0.05,
    );
    expect(crossingsOf(network, surface.triangles)).toBe(0);
    expect(meanOf(network.position, 1, 64)).toBeGreaterThan(network.position[3 * 27 + 1]);
    expectClose(meanOf(network.velocity, 1), -4, 1e-3);
  });
});

describe('a square metre that is dropped on its edge', () => {
  function drop(side, options) {
    const surface = surfaceOf({
      shape: [side, side],
      origin: [-0.5, 0.1, 0],
      across: [1, 0, 0],
      down: [0, 1, 0],
    });
    const position = surface.position.map((value, entry, all) =>
      entry % 3 === 2 ? 0.02 * Math.sin(20 * (all[entry - 1] - 0.1) + 2 * all[entry - 2]) : value,
    );
    const common = { friction: 0.5, gravity: DOWN, obstacles: [FLOOR], selfCollision: true };
    const network = build({ ...surface, ...common, position, mass: 0.2 / side ** 2, ...options });
    return { network, crossings: () => crossingsOf(network, surface.triangles) };
  }

  function land(side, options) {
    const { network, crossings } = drop(side, options);
    run(network, 0.6);
    return crossings();
  }

  test('lies still without buzzing: its velocities are those of its moves', () => {
    const { network } = drop(20, { radius: 0.37 / 19, drag: 0.2 / 400, sleep: false });
    run(network, 3);
    let buzz = 0;
    for (let step = 0; step < 30; step++) {
      const before = network.position.slice();
      network.step(1 / 60);
      const moves = network.position.map((value, entry) => 60 * (value - before[entry]));
      buzz += largest(network.velocity.map((value, entry) => value - moves[entry])) / 30;
    }
    expect(buzz).toBeLessThan(0.05);
  });

  test('does not cross itself with `radius` left out', () => {
    expect(land(40, {})).toBe(0);
  });

  test('takes the substeps that it needs not to, though 10,000 particles can afford only 8', () => {
    const { network, crossings } = drop(100, { radius: 0.004 });
    expect(run(network, 1.2).rodStrain).toBeLessThan(0.2);
    expect(crossings()).toBe(0);
    expect(land(100, { radius: 0.004, substeps: 6 })).toBeGreaterThan(0);
  });
});

test('a thin scrap falls through a pinned sheet only where its triangles are torn', () => {
  const surface = surfaceOf(level(2, 1, 0), level(2, 0.2, 0.1));
  const heightAfterFall = (isTorn) => {
    const network = build({
      ...surface,
      mass: 0.001,
      radius: 0.02,
      gravity: DOWN,
      pinned: [0, 1, 2, 3],
      selfCollision: true,
    });
    for (let spring = 0; isTorn && 2 * spring < surface.springs.length; spring++)
      if (surface.springs[2 * spring] < 4) network.cut(spring);
    return meanOf(run(network, 0.5).position, 1, 4);
  };
  expectClose(heightAfterFall(false), 0.04, 0.004);
  expectClose(heightAfterFall(true), 0.1 - (G * 0.5 ** 2) / 2, 0.001);
});

test('without triangles, the particles of a coiling rope keep apart', () => {
  const random = seeded(1);
  const rope = chain(80, [0, 0.02, 0]);
  const position = rope.position.map((value, entry) =>
    entry % 3 === 1 ? value + 0.02 : random(-0.002, 0.002),
  );
  const network = build({
    ...rope,
    position,
    stiffness: Infinity,
    mass: 0.01,
    radius: 0.01,
    friction: 0.5,
    gravity: DOWN,
    obstacles: [FLOOR],
    selfCollision: true,
  });
  run(network, 2);
  const gaps = list(81, (a) =>
    list(Math.max(0, a - 1), (b) => distance(network.position, a, b)),
  ).flat();
  expect(Math.min(...gaps)).toBeGreaterThan(0.019);
});

describe('neighbours in a thick fabric', () => {
  const square = (stiffness, force) => {
    const network = build({
      dim: 3,
      position: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0],
      springs: [0, 1, 1, 2, 2, 3, 3, 0, 0, 2, 1, 3],
      stiffness: [Infinity, Infinity, Infinity, Infinity, stiffness, stiffness],
      triangles: [0, 1, 3, 1, 2, 3],
      mass: 0.01,
      drag: 0.05,
      radius: 0.6,
      selfCollision: true,
    });
    network.force.set([force, force, 0, 0, 0, 0, -force, -force, 0]);
    return network;
  };

  test('a cell with soft diagonals is not crushed until one is shorter than a side', () => {
    const network = run(square(0.01, 0.1), 2);
    expectClose(distance(network.position, 0, 2), 1, 0.01);
  });

  test('a cell that nothing loads keeps its shape', () => {
    const network = run(square(0.01, 0), 1);
    expectClose(distance(network.position, 0, 2), Math.SQRT2, 1e-6);
  });

  test.each([0, 1, 2])('a cloth with bending springs does not fold through itself (%i)', (seed) => {
    const surface = surfaceOf({
      shape: [24, 40],
      origin: [0, 1, 0],
      across: [0.575, 0, 0],
      down: [0, 0.975, 0],
      stretch: Infinity,
      shear: 10,
      bend: 0.5,
    });
    const position = surface.position.map((value, entry, all) =>
      entry % 3 === 2 ? 0.02 * Math.sin(20 * all[entry - 1] + 2 * all[entry - 2] + seed) : value,
    );
    const network = build({
      ...surface,
      position,
      mass: 1.25e-4,
      radius: 0.01,
      friction: 0.5,
      gravity: DOWN,
      obstacles: [FLOOR],
      selfCollision: true,
    });
    run(network, 0.5);
    const counts = list(4, () => crossingsOf(run(network, 0.15), surface.triangles));
    expect(counts).toEqual([0, 0, 0, 0]);
  });
});
