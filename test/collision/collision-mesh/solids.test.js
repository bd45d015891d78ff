// What is solid: closed meshes of parts that overlap, and meshes that are wound either way.
import { Balls, closestPoints, contact, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { dot, itemOf, minus, plus, scaled, unit } from '../../support/vectors.js';
import { hitsOf, meshObstacle, nearestOf } from './ask.js';
import { distanceToElements, elementsOf } from './reference.js';
import { terrain } from './samples.js';

const BOX_FACES = {
  2: { segments: [0, 1, 1, 3, 3, 2, 2, 0] },
  3: {
    triangles: ['0231', '4576', '0154', '2673', '0462', '1375'].flatMap(([a, b, c, d]) =>
      [a, b, c, a, c, d].map(Number),
    ),
  },
};
const upright = (center, half) => ({
  center,
  half,
  axes: center.map((_, axis) => center.map((_, other) => Number(axis === other))),
});

function randomBox(random, dim) {
  const box = upright(
    Array.from(randomFloats(random, dim, -0.4, 0.4)),
    Array.from(randomFloats(random, dim, 0.2, 0.6)),
  );
  for (let first = 0; first < dim; first++) {
    const [second, angle] = [(first + 1) % dim, random(0, 7)];
    const [a, b] = [box.axes[first], box.axes[second]];
    box.axes[first] = plus(scaled(a, Math.cos(angle)), scaled(b, Math.sin(angle)));
    box.axes[second] = minus(scaled(b, Math.cos(angle)), scaled(a, Math.sin(angle)));
  }
  return box;
}

/** One mesh of all the boxes' faces, as a modeller leaves them. */
function meshOf(boxes) {
  const dim = boxes[0].center.length;
  const [[name, faces]] = Object.entries(BOX_FACES[dim]);
  const cornerOf = ({ center, half, axes }, corner) =>
    axes.reduce(
      (sum, along, axis) =>
        plus(sum, scaled(along, (corner >> axis) & 1 ? half[axis] : -half[axis])),
      center,
    );
  return {
    dim,
    position: boxes.flatMap((box) =>
      [...Array(2 ** dim).keys()].flatMap((at) => cornerOf(box, at)),
    ),
    [name]: boxes.flatMap((_, box) => faces.map((corner) => box * 2 ** dim + corner)),
  };
}

const planesOf = ({ center, half, axes }) =>
  axes.flatMap((along, axis) =>
    [along, scaled(along, -1)].map((normal) => ({
      normal,
      level: dot(normal, center) + half[axis],
    })),
  );
const isInside = (boxes, point) =>
  boxes.some((box) =>
    planesOf(box).every(({ normal, level }) => dot(normal, point) < level - 1e-9),
  );

/** The nearest free point is the foot on one plane, or on where two or three meet. */
function exitOf(boxes, start) {
  const planes = boxes.flatMap(planesOf);
  let best = { depth: Infinity };
  function tryPlanes(from, point, held) {
    for (let at = from; at < planes.length; at++) {
      const { normal, level } = planes[at];
      const free = held.reduce((rest, way) => minus(rest, scaled(way, dot(rest, way))), normal);
      if (dot(free, free) < 1e-9) continue;
      const foot = plus(point, scaled(free, (level - dot(normal, point)) / dot(free, free)));
      const depth = Math.hypot(...minus(foot, start));
      if (depth >= best.depth) continue;
      if (isInside(boxes, foot)) tryPlanes(at + 1, foot, [...held, unit(free)]);
      else best = { depth, foot };
    }
  }
  tryPlanes(0, start, []);
  return best;
}

const reversed = (options) => {
  const name = options.dim === 3 ? 'triangles' : 'segments';
  return { ...options, [name]: options[name].toReversed() };
};

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend });

  test.each([2, 3, 4, 5, 6, 7, 8, 9])('boxes that overlap are one solid, seed %d', (seed) => {
    const random = seeded(seed);
    const dim = 2 + (seed % 2);
    const boxes = [0, 1, 2, 3].map(() => randomBox(random, dim));
    const options = meshOf(boxes);
    const position = randomFloats(random, 150 * dim, -0.7, 0.7);
    const obstacles = [meshObstacle(pack, options)];
    const rays = hitsOf(pack, { dim, origin: position, direction: position, obstacles });
    let buried = 0;
    nearestOf(pack, { dim, position, obstacles }).forEach(({ distance, point }, item) => {
      const from = itemOf(position, item, dim);
      const toFace = distanceToElements(elementsOf(options), from);
      expect(rays[item].distance === 0).toBe(isInside(boxes, from));
      if (!isInside(boxes, from)) return expectClose(distance, toFace, 1e-6);
      const { depth, foot } = exitOf(boxes, from);
      if (depth > toFace + 0.01) buried++;
      expectClose(distance, -depth, 2e-5);
      // Faces that cross at a small angle leave their crease less sharply placed than its depth.
      expectClose(point, foot, 1e-3);
    });
    expect(buried).toBeGreaterThan(10);
  });

  test('the faces between boxes that lie flush are no way out', () => {
    const row = [-2, 0, 2].map((x) => upright([x, 0, 0], [1, 1, 2]));
    const obstacles = [meshObstacle(pack, meshOf(row))];
    const position = [0.99, 0.5, 0, 1, -0.25, 0, -1.01, 0.1, 1.5];
    const answers = nearestOf(pack, { dim: 3, position, obstacles });
    expectClose(
      answers.map(({ distance }) => distance),
      [-0.5, -0.75, -0.5],
      1e-5,
    );
    expectClose(
      answers.flatMap(({ normal }) => normal),
      [0, 1, 0, 0, -1, 0, 0, 0, 1],
      1e-4,
    );
  });

  test('a shell that is wound the other way, inside another, is a cavity', () => {
    const [outer, inner] = [2, 1].map((half) => meshOf([upright([0, 0], [half, half])]));
    const ring = {
      dim: 2,
      position: [...outer.position, ...inner.position],
      segments: [...outer.segments, ...reversed(inner).segments.map((corner) => corner + 4)],
    };
    const obstacles = [meshObstacle(pack, ring)];
    const answers = nearestOf(pack, { dim: 2, position: [0.25, 0, 1.25, 0, 3, 0], obstacles });
    expectClose(
      answers.map(({ distance }) => distance),
      [0.75, -0.25, 1],
      1e-6,
    );
  });

  test('faces that look inward are a shell, and for `contact` bound a solid with `inside`', () => {
    const inward = meshObstacle(pack, reversed(meshOf([upright([0, 0, 0], [1, 1, 1])])));
    const points = { dim: 3, position: [0.25, 0, 0, 3, 0, 0], distance: new Float32Array(2) };
    closestPoints(pack, { ...points, obstacles: [inward] });
    expectClose(points.distance, [0.75, 2], 1e-6);
    contact(pack, { ...points, mass: 1, stiffness: 1, obstacles: [{ ...inward, inside: true }] });
    expectClose(points.distance, [-0.75, 2], 1e-6);
  });
});

describe('a ball', () => {
  const pack = createPack();
  const GROUND = terrain(4, 2, () => 0);
  const SLAB = meshOf([upright([0, -0.5, 0], [2, 0.5, 2])]);
  const MIRROR = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

  function heightAfterFall(options, rest, position = [0.3, 1, 0.2]) {
    const balls = new Balls(pack, {
      dim: 3,
      position,
      radius: 0.1,
      mass: 1,
      restitution: 0,
      gravity: [0, -9.81, 0],
      obstacles: [meshObstacle(pack, options, rest)],
    });
    for (let step = 0; step < 120; step++) balls.step(1 / 60);
    return balls.position[1];
  }

  test.each([
    ['ground', GROUND],
    ['ground that is wound clockwise', reversed(GROUND)],
    ['mirrored ground', { ...GROUND, matrix: MIRROR }],
    ['slab', SLAB],
    ['slab that is wound clockwise', reversed(SLAB)],
    ['mirrored slab', { ...SLAB, matrix: MIRROR }],
  ])('rests on a %s', (_, options) => expectClose(heightAfterFall(options), 0.1, 2e-3));

  test('falls through a one-way mesh from behind, as it is drawn', () => {
    const oneWay = true;
    expect(heightAfterFall(reversed(GROUND), { oneWay })).toBeLessThan(-10);
    expectClose(heightAfterFall({ ...GROUND, matrix: MIRROR }, { oneWay }), 0.1, 2e-3);
  });

  test('that starts by a buried face comes out of the solid', () => {
    const boxes = [upright([0, -0.5, 0], [2, 0.5, 2]), upright([0, -0.6, 0], [1, 0.25, 1])];
    expectClose(heightAfterFall(meshOf(boxes), {}, [0, -0.3, 0]), 0.1, 2e-3);
  });
});
