import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import { ReferenceBody } from './reference.js';
import {
  advance,
  block,
  build,
  clampedLeft,
  DT,
  expectReference,
  floorAt,
  range,
  vector,
  verticesWhere,
} from './support.js';

describe.each([
  [2, [5, 4]],
  [3, [4, 3, 2]],
])('in %iD, a body follows the float64 solve', (dim, shape) => {
  const at = (...components) => vector(dim, ...components);
  const cantilever = clampedLeft(block(shape, [1.5, 0.6, 0.6]));

  test('as a cantilever', () => void expectReference(cantilever, 40));
  test('when nearly incompressible', () =>
    void expectReference({ ...cantilever, poissonRatio: 0.499 }, 12));
  test('with a dt that changes', () =>
    void expectReference(cantilever, 15, {
      before: (_, step) => [1e-4, 0.05, 0.002, 1 / 60, 0.3][step % 5],
    }));

  test('with a material for each element', () => {
    const random = seeded(1);
    const each = (low, high) =>
      Float32Array.from({ length: cantilever.elements.length / (dim + 1) }, () =>
        random(low, high),
      );
    expectReference(
      {
        ...cantilever,
        youngsModulus: each(1e4, 1e6),
        poissonRatio: each(0.25, 0.48),
        density: each(10, 3000),
      },
      15,
    );
  });

  test.each([undefined, 1e5])('with dragged pins of stiffness %s', (pinStiffness) => {
    const before = ({ pinTargets }) =>
      pinTargets.forEach(
        (value, entry) =>
          (pinTargets[entry] = Math.fround(value + [0.02, 0.05, -0.01][entry % dim])),
      );
    const body = expectReference({ ...cantilever, pinStiffness }, 12, { before });
    const last = cantilever.pinned.at(-1);
    const isExact = body.position[dim * last + 1] === body.pinTargets.at(1 - dim);
    expect(isExact).toBe(pinStiffness === undefined);
  });

  test('when forces, velocities and masses are written between steps', () => {
    expectReference(cantilever, 15, {
      before({ force, velocity, mass }, step) {
        if (step === 2) force[force.length - 1] = 300;
        if (step === 5) velocity[dim + 1] = 2;
        if (step === 8) mass[2] = 500;
      },
    });
  });

  test('while it spins', () => {
    const options = { ...block(shape), youngsModulus: 1e6 };
    const velocity = options.position.map(
      (_, entry, all) => [-4 * all[entry + 1], 4 * all[entry - 1], 0][entry % dim],
    );
    expectReference({ ...options, velocity }, 30);
  });

  test.each([
    ['plane', { type: 'plane', point: at(0, -0.05, 0), normal: at(0.2, 2, 0.1) }],
    ['sphere', { type: 'sphere', center: at(0.45, -0.83, 0.45), radius: 0.8 }],
    [
      'capsule',
      { type: 'capsule', start: at(-1, -0.35, 0.1), end: at(0.5, -0.32, 0.05), radius: 0.3 },
    ],
    ['box', { type: 'box', center: at(0, -0.53, 0.5), halfExtents: at(0.8, 0.5, 2) }],
    ['hollow plane', { type: 'plane', point: at(0, -0.05, 0), normal: at(0, -1, 0), inside: true }],
    [
      'hollow sphere',
      { type: 'sphere', center: at(0.55, 0.5, 0.5), radius: dim === 2 ? 0.8 : 0.95, inside: true },
    ],
    [
      'hollow capsule',
      {
        type: 'capsule',
        start: at(0, 0.5, 0.5),
        end: at(1, 0.55, 0.5),
        radius: dim === 2 ? 0.57 : 0.76,
        inside: true,
      },
    ],
    [
      'hollow box',
      { type: 'box', center: at(0.5, 0.5, 0.5), halfExtents: at(0.51, 0.55, 0.6), inside: true },
    ],
  ])(
    'on a %s',
    (_, obstacle) => void expectReference({ ...block(shape), obstacles: [obstacle] }, 18),
  );

  test.each([false, true])('on a sampled plane, with inside: %s', (inside) => {
    const values = range(2 ** dim).map((corner) => (inside ? -1 : 1) * (corner & 2 ? 3.05 : -0.95));
    const grid = {
      type: 'grid',
      origin: at(-1, -1, -1),
      spacing: 4,
      shape: at(2, 2, 2),
      values,
      inside,
    };
    expectReference({ ...block(shape), obstacles: [grid] }, 18, {
      referenceOptions: { obstacles: [floorAt(dim, -0.05)] },
    });
  });

  test('between a floor and a ball that moves', () => {
    const ball = { type: 'sphere', center: at(0.42, 2, 0.45), radius: 0.6 };
    expectReference(
      { ...block(shape), obstacles: [floorAt(dim, 0), ball], contactStiffness: 1e4 },
      15,
      { before: (_, step) => void (ball.center[1] = 1.6 - 0.015 * step) },
    );
  });

  test('100 m from the origin', () => {
    expectReference(
      {
        ...block(shape, [101, 101, 101], [100, 100, 100]),
        obstacles: [{ type: 'plane', point: at(100, 99.875, 100), normal: at(0.1, 1, 0) }],
      },
      25,
      { tolerance: 2e-5 },
    );
  });

  test('in millimetres, to a thousandth of the tolerance', () => {
    const options = {
      ...clampedLeft(block(shape, [0.003, 0.001, 0.001])),
      youngsModulus: 1000,
      obstacles: [floorAt(dim, -0.0002)],
    };
    expectReference(options, 12, { tolerance: 2e-7, before: () => 0.002 });
  });
});

describe('a body agrees with formulas', () => {
  test.each([1e4, 2e11])(
    'in free fall with a modulus of %s, and 1,000 m from the origin',
    (youngsModulus) => {
      const options = { ...block([3, 3, 3], [1001, 1, 1], [1000, 0, 0]), youngsModulus };
      const body = build(options);
      const steps = 100;
      const speed = 1e-3;
      // Each step's move along x is below the spacing of f32 there.
      body.velocity.set(body.velocity.map((_, entry) => (entry % 3 === 0 ? speed : 0)));
      advance(body, steps);
      const moved = [speed * steps * DT, (-9.81 * DT * DT * steps * steps) / 2, 0];
      expectClose(
        body.position,
        Array.from(options.position, (value, entry) => value + moved[entry % 3]),
        2e-4,
      );
    },
  );

  test.each([
    [2e11, 7800, 0.1, 4, 2],
    [1e7, 1000, 0.0025, 6, 10],
    [1e9, 1000, 0.1, 14, 2],
  ])('a block of %s Pa spins like a rigid one', (youngsModulus, density, half, side, spin) => {
    const options = {
      ...block([side, side, side], [half, half, half], [-half, -half, -half]),
      youngsModulus,
      density,
      gravity: undefined,
      order: 1,
    };
    const body = build({
      ...options,
      velocity: options.position.map(
        (_, entry, all) => [-spin * all[entry + 1], spin * all[entry - 1], 0][entry % 3],
      ),
    });
    const { mass, position, velocity } = body;
    const momentum = () =>
      mass.reduce(
        (sum, each, vertex) =>
          sum +
          each *
            (position[3 * vertex] * velocity[3 * vertex + 1] -
              position[3 * vertex + 1] * velocity[3 * vertex]),
        0,
      );
    const start = momentum();
    // Backward Euler turns a rigid body to face its extrapolated positions, and so slows it.
    let angle = Math.atan(spin * DT);
    for (let step = 0; step < 8; step++) {
      advance(body, 1);
      expectClose(momentum() / start, Math.sin(angle) / (spin * DT), 5e-4);
      angle = Math.atan2(Math.sin(angle), 2 - Math.cos(angle));
    }
  });

  test('the cantilever of 5,184 tetrahedra has its static sag of 144.6 mm', () => {
    const options = {
      ...clampedLeft(block([25, 7, 7], [2.4, 0.6, 0.6])),
      youngsModulus: 1e7,
      poissonRatio: 0.3,
      material: 'simkit',
      order: 1,
    };
    const body = build(options);
    advance(body, 3, 100);
    const tip = verticesWhere(options, (x) => x > 2.39);
    expectClose(
      tip.reduce(
        (sum, vertex) =>
          sum + (options.position[3 * vertex + 1] - body.position[3 * vertex + 1]) / tip.length,
        0,
      ),
      0.1446,
      1e-4,
    );
  });

  test.each([
    [1e4, 0.1],
    [1e6, 1],
    [1e9, 1],
    [1e5, 0.005],
  ])(
    'the default contact keeps a block of %s Pa and %s m within a hundredth of its height',
    (youngsModulus, side) => {
      const body = build({
        ...block([5, 5, 5], [side, side, side]),
        youngsModulus,
        obstacles: [floorAt(3, 0)],
      });
      const { contact } = advance(body, 40);
      expect(contact.count).toBe(25);
      expect(contact.maxDepth).toBeLessThan(0.01 * side);
    },
  );
});

describe('a mesh too large for a factor of its own', () => {
  test('ends each step at the minimum', () => {
    const random = seeded(2);
    const grid = clampedLeft(block([15, 15, 15]));
    const options = {
      ...grid,
      position: grid.position.map((value) => value + random(-0.01, 0.01)),
      obstacles: [floorAt(3, -0.012)],
      contactStiffness: 1e4,
      material: 'simkit',
      order: 1,
    };
    const body = build(options);
    const reference = new ReferenceBody(options);
    const pinned = new Set(options.pinned);
    for (let step = 0; step < 3; step++) {
      reference.position.set(body.position);
      reference.velocity.set(body.velocity);
      advance(body, 1);
      // Inertia alone turns an error e into a gradient of m·e/dt², so this bounds the mean square
      // error.
      const { gradient } = reference.objective(Float64Array.from(body.position), DT);
      const squared = gradient.reduce(
        (sum, slope, entry) =>
          sum +
          (pinned.has(Math.floor(entry / 3))
            ? 0
            : (slope * DT * DT) ** 2 / body.mass[Math.floor(entry / 3)]),
        0,
      );
      expect(Math.sqrt(squared / 1000)).toBeLessThan(2e-5);
    }
    expect(body.step(0).contact.count).toBeGreaterThan(0);
  });
});

test.each([
  [2, 0.02, 30],
  [3, 0.02, 60],
  [3, 0.04, 144],
])('in %iD, a falling block stays on a table %s m thick, at %i Hz', (dim, thickness, rate) => {
  const table = {
    type: 'box',
    center: vector(dim, 0, -thickness / 2, 0),
    halfExtents: vector(dim, 2, thickness / 2, 2),
  };
  const options = block(Array(dim).fill(4), [0.1, 1.2, 0.1], [-0.1, 1, -0.1]);
  const [onTable, onFloor] = [table, floorAt(dim, 0)].map((obstacle) =>
    build({ ...options, obstacles: [obstacle] }),
  );
  for (const body of [onTable, onFloor]) advance(body, rate, 1 / rate);
  expectClose(onTable.position, onFloor.position, 1e-3);
});
