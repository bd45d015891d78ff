import { castRays, CollisionMesh, contact, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { itemOf, unit } from '../../support/vectors.js';
import { distanceToElements, elementsOf, firstHit, signedDistance } from './reference.js';
import { blob, polygon, star, terrain } from './samples.js';

const spiky = seeded(3);
const CLOSED = {
  'a lumpy ball': blob(7, ([x, y, z]) => 0.7 + 0.3 * Math.sin(5 * x) * Math.cos(4 * y + z)),
  'a ball with spikes and pits': blob(6, ([, y, z]) =>
    Math.abs(y) > 0.99 || Math.abs(z) < 1e-9 ? 0.6 : 0.15 + Math.abs(spiky()),
  ),
  'a needle': {
    dim: 3,
    position: [0, -1, 0, 0.1, -1, 0, 0, -1, 0.1, 0, 1, 0],
    triangles: [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0],
  },
  'a star': star(9),
};
const hills = (x, z) => 0.3 * Math.sin(3 * x) * Math.cos(2 * z);
const QUAD = terrain(1, 1, () => 0);
const pointsOf = (array, dim) =>
  Array.from({ length: array.length / dim }, (_, item) => itemOf(array, item, dim));

describe.each(BACKENDS)('CollisionMesh on %s', (backend) => {
  const pack = createPack({ backend });
  const obstacleOf = (options, rest) => ({
    type: 'mesh',
    mesh: new CollisionMesh(pack, options),
    ...rest,
  });

  function distances(obstacle, position) {
    const { dim } = obstacle.mesh;
    const distance = new Float32Array(position.length / dim);
    contact(pack, { dim, position, mass: 1, stiffness: 1, obstacles: [obstacle], distance });
    return distance;
  }

  function cast(obstacle, origin, direction, radius = 0) {
    const { dim } = obstacle.mesh;
    const distance = new Float32Array(origin.length / dim);
    castRays(pack, { dim, origin, direction, obstacles: [obstacle], radius, distance });
    return distance;
  }

  test.each(Object.keys(CLOSED))(
    'the signed distance to %s, solid or hollow, in any unit',
    (name) => {
      const options = CLOSED[name];
      const position = randomFloats(seeded(1), 300 * options.dim, -1.2, 1.2);
      const elements = elementsOf(options);
      const expected = pointsOf(position, options.dim).map((point) =>
        signedDistance(elements, point),
      );
      for (const scale of [1, 2 ** -10, 2 ** 12]) {
        const grown = (values) => values.map((value) => scale * value);
        const solid = obstacleOf({ ...options, position: grown(options.position) });
        expectClose(distances(solid, grown(position)), grown(expected), 3e-6 * scale);
        expectClose(
          distances({ ...solid, inside: true }, grown(position)),
          grown(expected).map((value) => -value),
          3e-6 * scale,
        );
      }
      const obstacles = [obstacleOf(options)];
      const { count } = contact(pack, {
        dim: options.dim,
        position,
        mass: 1,
        stiffness: 1,
        obstacles,
      });
      expect(count).toBe(expected.filter((distance) => distance < 0).length);
    },
  );

  test.each(Object.keys(CLOSED))('rays at %s', (name) => {
    const options = CLOSED[name];
    const { dim } = options;
    const random = seeded(2);
    const origin = randomFloats(random, 300 * dim, -1.5, 1.5);
    const direction = randomFloats(random, 300 * dim, -0.4, 0.4).map(
      (target, at) => target - origin[at],
    );
    const elements = elementsOf(options);
    const expected = pointsOf(origin, dim).map((point, ray) =>
      signedDistance(elements, point) < 0
        ? 0
        : firstHit(elements, point, unit(itemOf(direction, ray, dim))),
    );
    const found = cast(obstacleOf(options), origin, direction);
    expect([...found].map(Number.isFinite)).toEqual(expected.map(Number.isFinite));
    expectClose(found.filter(Number.isFinite), expected.filter(Number.isFinite), 2e-5);
  });

  test.each([0.02, 0.4])('a swept ball of radius %d stops where it first touches', (radius) => {
    for (const options of [terrain(8, 1, hills), star(5)]) {
      const { dim } = options;
      const random = seeded(4);
      const origin = randomFloats(random, 40 * dim, -1, 1).map((value, at) =>
        at % dim === 1 ? 2 : value,
      );
      const direction = randomFloats(random, 40 * dim, -0.3, 0.3).map((value, at) =>
        at % dim === 1 ? -1 : value,
      );
      const elements = elementsOf(options);
      const found = cast(obstacleOf(options), origin, direction, radius);
      expect(found.filter(Number.isFinite).length).toBeGreaterThan(20);
      found.forEach((distance, ray) => {
        const along = unit(itemOf(direction, ray, dim));
        const gapAt = (travel) =>
          distanceToElements(
            elements,
            itemOf(origin, ray, dim).map((value, axis) => value + travel * along[axis]),
          ) - radius;
        if (distance < Infinity) expectClose(gapAt(distance), 0, 1e-5);
        for (
          let travel = 0;
          travel < Math.min(distance, 4);
          travel += Math.max(gapAt(travel), 0.01)
        )
          expect(gapAt(travel)).toBeGreaterThan(-1e-5);
      });
    }
  });

  test('no ray slips through a shared edge or vertex', () => {
    const options = terrain(16, 1, hills);
    const inner = pointsOf(Float32Array.from(options.position), 3).filter(
      ([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 1,
    );
    for (const slant of [
      [0, 1, 0],
      [0.25, 1, 0.25],
      [0.3, 1, -0.1],
    ]) {
      const origin = inner.flatMap((point) => point.map((value, axis) => value + 7 * slant[axis]));
      const found = cast(
        obstacleOf(options),
        origin,
        inner.flatMap(() => slant.map((value) => -value)),
      );
      expectClose(
        found,
        inner.map(() => 7 * Math.hypot(...slant)),
        1e-5,
      );
    }
  });

  test('an open mesh is solid under its faces, and not beyond its rim', () => {
    const position = [0.2, 0.5, 0, 0.2, -3, 0.1, 0, -0.5, 0, 1.3, -0.4, 0, 1.2, -0.4, 1.4];
    expectClose(distances(obstacleOf(QUAD), position), [0.5, -3, -0.5, 0.5, 0.6], 1e-6);
    const ground = obstacleOf({ dim: 2, position: [1, 0, 0, -1, -1, 0], segments: [0, 1, 1, 2] });
    expectClose(distances(ground, [0, -2, 0, 0, 2, 0]), [-1, Math.SQRT1_2, 1], 1e-6);
  });

  test('a sheet with faces on both sides has no inside', () => {
    const sheet = obstacleOf({
      ...QUAD,
      triangles: [...QUAD.triangles, ...QUAD.triangles.toReversed()],
    });
    expectClose(distances(sheet, [0.3, 0.5, 0.1, 0.3, -0.5, 0.1, 0, -1, 0]), [0.5, 0.5, 1], 1e-6);
  });

  test('unindexed, 16-bit, and with slivers and repeats, it is the same surface', () => {
    const options = CLOSED['a lumpy ball'];
    const position = randomFloats(seeded(5), 900, -1, 1);
    const expected = distances(obstacleOf(options), position);
    const elements = elementsOf(options);
    const slivers = elements.map(([a, b]) => [
      a,
      a.map((value, axis) => 0.3 * value + 0.7 * b[axis]),
      b,
    ]);
    const points = elements.map(([a]) => [a, a, a]);
    for (const variant of [
      { ...options, triangles: Uint16Array.from(options.triangles) },
      { dim: 3, position: elements.flat(2), triangles: null },
      { dim: 3, position: [slivers, elements, points, elements].flat(3) },
    ]) {
      expectClose(distances(obstacleOf(variant), position), expected, 1e-6);
    }
  });

  test('one mesh serves obstacles at different poses', () => {
    const { mesh } = obstacleOf(polygon([0, 0, 2, 0, 2, 1, 0, 1]));
    const obstacles = [
      { type: 'mesh', mesh, center: [5, 0], rotation: Math.PI / 2 },
      { type: 'mesh', mesh },
    ];
    const force = new Float32Array(4);
    contact(pack, {
      dim: 2,
      position: [4.5, 1.9, 1.75, 0.5],
      mass: 1,
      stiffness: 1,
      obstacles,
      force,
    });
    expectClose(force, [0, 0.1, 0.25, 0], 1e-6);
  });

  test('a mesh with no area is nowhere', () => {
    for (const position of [[], [1, 1, 1, 1, 1, 1, 2, 2, 2]]) {
      const nothing = obstacleOf({ dim: 3, position });
      expect([
        ...distances(nothing, [0, 0, 0]),
        ...cast(nothing, [0, 0, 0], [1, 1, 1], 0.5),
      ]).toEqual([Infinity, Infinity]);
    }
  });

  test('triangles of every scale, or all in one place, make a tree that works', () => {
    const sizes = Array.from({ length: 2000 }, (_, step) => 1e4 * 0.99 ** step);
    const nested = sizes.flatMap((size) => [size, 0, 0, size, size, 0, size, 0, size]);
    expectClose(
      cast(obstacleOf({ dim: 3, position: nested }), [2e4, 1, 1], [-1, 0, 0]),
      [1e4],
      0.01,
    );
    const piled = obstacleOf({ ...QUAD, triangles: sizes.flatMap(() => QUAD.triangles) });
    expectClose(distances(piled, [0.5, 2, 0.1]), [2], 1e-6);
  });
});

test('a mesh takes under 150 bytes a triangle, and gives them back', () => {
  const pack = createPack();
  const mesh = new CollisionMesh(pack, terrain(100, 5, hills));
  expect(pack.bytesInUse / 20_000).toBeLessThan(150);
  mesh.dispose();
  expect(pack.bytesInUse).toBe(0);
});

test.each([
  [
    { ...QUAD, triangles: [0, 1, 2, 1, 4, 3] },
    RangeError,
    /^CollisionMesh: triangles\[4\] must be an integer from 0 to 3, got 4$/,
  ],
  [
    { ...QUAD, triangles: [0, 1] },
    RangeError,
    /triangles must have a length that is a multiple of 3/,
  ],
  [
    { dim: 3, position: QUAD.position },
    RangeError,
    /position, with no triangles, must have a length that is a multiple of 9/,
  ],
  [{ dim: 2, position: [0, 0, NaN, 1] }, RangeError, /position\[2\] must be a number from/],
  [{ ...QUAD, dim: 2 }, TypeError, /triangles must be left out in 2D, which takes segments/],
  [{ ...QUAD, dim: 1 }, RangeError, /dim must be an integer from 2 to 3/],
  [{ ...QUAD, index: [] }, TypeError, /index is an unknown key/],
])('bad options %# are refused, and take no memory', (options, Type, message) => {
  const pack = createPack();
  expectRefusal(() => new CollisionMesh(pack, options), Type, message);
  expect(pack.bytesInUse).toBe(0);
});

test('an obstacle must name a live mesh of its own pack and dim', () => {
  const pack = createPack();
  const touch =
    (mesh, dim = 3) =>
    () =>
      contact(pack, {
        dim,
        position: [],
        mass: 1,
        stiffness: 1,
        obstacles: [{ type: 'mesh', mesh }],
      });
  const mesh = new CollisionMesh(pack, QUAD);
  expectRefusal(
    touch(QUAD),
    TypeError,
    /^contact: obstacles\[0\].mesh must be a CollisionMesh, got an object$/,
  );
  expectRefusal(touch(mesh, 2), RangeError, /mesh must have dim 2, got one of dim 3/);
  expectRefusal(
    touch(new CollisionMesh(createPack(), QUAD)),
    TypeError,
    /mesh belongs to another pack/,
  );
  mesh.dispose();
  expectRefusal(touch(mesh), TypeError, /mesh has been disposed/);
});
