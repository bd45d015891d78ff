// The meshes and states that users bring.
import { createPack, discMesh, SoftBody } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  advance,
  block,
  build,
  clampedLeft,
  DT,
  expectReference,
  floorAt,
  range,
} from './support.js';

const MATERIAL = { youngsModulus: 1e5, poissonRatio: 0.4, density: 1000 };
const orders = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item) =>
        orders(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
      );
const shuffled = (items, random) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

function after(options, steps) {
  const body = build(options);
  advance(body, steps);
  return body;
}

describe.each([
  [2, [7, 5]],
  [3, [5, 4, 3]],
])('in %iD', (dim, shape) => {
  const options = clampedLeft(block(shape));
  const count = options.position.length / dim;

  test('the order of vertices, elements and corners makes no difference', () => {
    const random = seeded(3);
    const oldOf = shuffled(range(count), random);
    const newOf = range(count).map((vertex) => oldOf.indexOf(vertex));
    const reorder = (values) =>
      oldOf.flatMap((vertex) => [...values.subarray(dim * vertex, dim * vertex + dim)]);
    const elements = shuffled(range(options.elements.length / (dim + 1)), random).flatMap(
      (element) =>
        shuffled(range(dim + 1), random).map(
          (corner) => newOf[options.elements[element * (dim + 1) + corner]],
        ),
    );
    const body = after(
      {
        ...options,
        position: reorder(options.position),
        elements,
        pinned: options.pinned.map((vertex) => newOf[vertex]),
        substeps: 16,
      },
      20,
    );
    expectClose(body.position, reorder(after({ ...options, substeps: 16 }, 20).position), 1e-5);
  });

  test('the default contact stiffness is the documented one, whichever corner comes first', () => {
    const cubes = { ...block(range(dim).fill(5)), youngsModulus: 2.8e8 };
    const mu = 1e8;
    const side = 0.25;
    for (const elements of [
      cubes.elements,
      cubes.elements.map((_, entry, all) => all[entry + ([1, -1][entry % (dim + 1)] ?? 0)]),
    ]) {
      expectClose(
        build({ ...cubes, elements }).contactStiffness,
        ((dim === 2 ? 80 : 120) * mu) / (1000 * side * side),
        0,
        1e-5,
      );
    }
    expect(build({ ...options, youngsModulus: 1 }).contactStiffness).toBe(1e5);
  });

  test('Uint16Array indices, lists of axes and a repeated pin give the same bits', () => {
    const position = range(dim).map((axis) =>
      range(count).map((vertex) => options.position[dim * vertex + axis]),
    );
    const body = after(
      {
        ...options,
        position,
        elements: Uint16Array.from(options.elements),
        pinned: [...options.pinned, 0],
      },
      5,
    );
    expect(body.position).toEqual(after(options, 5).position);
  });

  test('vertices that no element uses stay where they are, even inside an obstacle', () => {
    const spare = range(20 * dim).fill(-5);
    const body = build({
      ...options,
      position: [...options.position, ...spare],
      obstacles: [floorAt(dim, -4)],
    });
    expect(advance(body, 20).contact.count).toBe(0);
    expect([...body.mass.subarray(count)]).toEqual(range(20).fill(0));
    expectClose(body.position, [...after(options, 20).position, ...spare], 1e-5);
  });

  test('pieces of one mesh move as they would alone', () => {
    const small = block(shape, [50.01, 0.01, 0.01], [50, 0, 0]);
    const obstacles = [floorAt(dim, -0.5)];
    const contactStiffness = 1e6;
    const both = {
      ...options,
      position: [...options.position, ...small.position],
      elements: [...options.elements, ...small.elements.map((vertex) => vertex + count)],
    };
    const [whole, ...parts] = [both, options, small].map(
      (each) => after({ ...each, obstacles, contactStiffness, order: 1 }, 25).position,
    );
    expectClose(
      whole,
      parts.flatMap((part) => [...part]),
      2e-5,
    );
  });

  test.each([
    ['flattened', (value, entry) => (entry % dim === 1 ? 0 : value)],
    ['turned inside out', (value, entry) => (entry % dim === 1 ? -value : value)],
    ['crushed to a point', () => 0],
    [
      'scrambled',
      (
        (random) => () =>
          random()
      )(seeded(4)),
    ],
  ])('a body that is %s recovers', (_, damage) => {
    const body = build({ ...options, gravity: undefined, damping: 0.05 });
    body.position.set(body.position.map(damage));
    advance(body, 50, 0.2);
    expectClose(body.position, options.position, 1e-4);
  });

  test.each([
    [
      'flattened',
      (position) => position.forEach((_, entry) => entry % dim === 1 && (position[entry] = 0)),
    ],
    ['inverted round one vertex', (position) => (position[1] += 0.6)],
  ])('a free body that is %s recovers', (_, damage) => {
    const free = { ...options, pinned: [], gravity: undefined, damping: 0.05 };
    const body = build(free);
    const distances = ({ position }) =>
      range(count).flatMap((vertex) =>
        range(vertex).map((other) =>
          Math.hypot(
            ...range(dim).map(
              (axis) => position[dim * vertex + axis] - position[dim * other + axis],
            ),
          ),
        ),
      );
    damage(body.position);
    advance(body, 60, 0.2);
    expectClose(distances(body), distances(free), 1e-3);
  });

  test('a vertex of infinite mass ignores gravity and contact, and keeps its velocity', () => {
    const body = build({ ...options, pinned: [], obstacles: [floorAt(dim, 0.01)] });
    advance(body, 2);
    const start = body.position.slice(0, dim);
    body.mass[0] = Infinity;
    body.velocity.fill(0)[1] = -0.125;
    advance(body, 10);
    expectClose(
      body.position.subarray(0, dim),
      start.map((value, axis) => (axis === 1 ? value - 1.25 * DT : value)),
      1e-7,
    );
    expect(Object.values(body.energy()).every(Number.isFinite)).toBe(true);
  });

  test('a body with no vertices, or with every vertex pinned, steps', () => {
    expect(build({ ...MATERIAL, dim, position: [], elements: [] }).step(DT)).toMatchObject({
      converged: true,
      contact: { energy: 0, count: 0, maxDepth: 0 },
    });
    expect(after({ ...options, pinned: range(count) }, 2).position).toEqual(options.position);
  });
});

test('a tetrahedron at rest feels no force, in all 24 orders of its corners', () => {
  const pack = createPack();
  const position = Float32Array.of(0.1, 0.2, 0.3, 1.3, 0.1, 0.2, 0.4, 0.9, 0.1, 0.3, 0.4, 1.7);
  const all = orders([0, 1, 2, 3]);
  expect(all.length).toBe(24);
  for (const elements of all) {
    const body = new SoftBody(pack, { ...MATERIAL, dim: 3, position, elements });
    advance(body, 3);
    expectClose(body.position, position, 0);
    expectClose(body.velocity, range(12).fill(0), 0);
    expect(body.energy()).toEqual({ kinetic: 0, potential: 0 });
  }
});

test('a fan, whose centre touches every vertex, follows the float64 solve', () => {
  expectReference(
    {
      ...discMesh({ radius: 0.5, segments: 40 }),
      ...MATERIAL,
      gravity: [0, -9.81],
      obstacles: [floorAt(2, -0.52)],
    },
    15,
  );
});

test('a body comes to lie in the creases of a sampled bowl', () => {
  const values = range(17 ** 3).map(
    (index) =>
      1.5 -
      Math.hypot(
        (index % 17) / 4 - 2.4,
        (Math.floor(index / 17) % 17) / 4 - 2.7,
        Math.floor(index / 289) / 4 - 2.5,
      ),
  );
  const body = build({
    ...block([4, 4, 4]),
    obstacles: [{ type: 'grid', origin: [-2, -2, -2], spacing: 0.25, shape: [17, 17, 17], values }],
  });
  const { contact } = advance(body, 90);
  expect(contact.count).toBeGreaterThan(3);
  expect(contact.maxDepth).toBeLessThan(0.05);
});

describe('a step that does not converge says so, and leaves a finite state', () => {
  const options = clampedLeft(block([4, 3, 3]));
  const expectFinite = (body) =>
    expect([...body.position, ...body.velocity].every(Number.isFinite)).toBe(true);

  test('when it runs out of iterations', () => {
    const body = build({ ...options, maxIterations: 1, order: 1 });
    expect(body.step(1)).toMatchObject({ iterations: 1, converged: false });
    expectFinite(body);
  });

  test.each(['position', 'velocity', 'force', 'pinTargets'])(
    'when a huge %s overflows the energy',
    (name) => {
      const body = build(options);
      body[name][body[name].length - 1] = 3e38;
      expect(body.step(DT).converged).toBe(false);
      for (let step = 0; step < 3; step++) body.step(DT);
      expectFinite(body);
      body.restore(body.snapshot());
    },
  );

  test.each([1e-44, 1e-20, 1e10, 3e38])('and so does one of %s s', (dt) => {
    const body = build({ ...options, pinned: [], velocity: options.position });
    for (let step = 0; step < 3; step++) body.step(dt);
    expectFinite(body);
  });
});
