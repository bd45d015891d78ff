// What rays and closest points tell of a mesh, against three-mesh-bvh and trying every triangle.
import { Balls, closestPoints, CollisionMesh, createPack } from 'carom';
import { DoubleSide, Ray, TorusKnotGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { itemOf, minus, plus, scaled } from '../../support/vectors.js';
import { distanceTo } from '../obstacles/reference.js';
import { sampleObstacles } from '../obstacles/samples.js';
import { hitsOf, meshObstacle, nearestOf } from './ask.js';
import { distanceToElements, elementsOf, signedDistance } from './reference.js';
import { blob, star, terrain } from './samples.js';

const hills = (x, z) => 0.3 * Math.sin(3 * x) * Math.cos(2 * z);
const vectorAt = (array, item) => new Vector3().fromArray(array, 3 * item);
const between = (start, end, share) => plus(start, scaled(minus(end, start), share));

/** The least value along a segment: the best of even samples, and then of finer ones round it. */
function leastAlong(valueAt, start, end) {
  let best = { share: 0.5, value: Infinity };
  for (let step = 1 / 40; step > 1e-7; step /= 10) {
    const middle = best.share;
    for (let at = -20; at <= 20; at++) {
      const share = Math.min(1, Math.max(0, middle + at * step));
      const value = valueAt(between(start, end, share));
      if (value < best.value) best = { share, value };
    }
  }
  return best.value;
}

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend });

  describe.each(['as it was built', 'after a refit'])('a knot %s', (state) => {
    const geometry = new TorusKnotGeometry(0.6, 0.15, 48, 8);
    const { position } = geometry.attributes;
    const obstacles = [meshObstacle(pack, { dim: 3, position, triangles: geometry.index })];
    if (state === 'after a refit') {
      geometry.rotateY(1).scale(1.2, 0.8, 1);
      obstacles[0].mesh.refit({ position });
    }
    const peer = new MeshBVH(geometry, { indirect: true });
    const elements = elementsOf({
      dim: 3,
      position: position.array,
      triangles: geometry.index.array,
    });

    test('gives the triangle, the point and the weights of each hit', () => {
      const random = seeded(1);
      const origin = randomFloats(random, 900, -1, 1).map(
        (value) => value + 1.5 * Math.sign(value),
      );
      const direction = origin.map((value) => random(-0.7, 0.7) - value);
      const hits = hitsOf(pack, { dim: 3, origin, direction, obstacles });
      expect(hits.filter(({ hit }) => hit === 0).length).toBeGreaterThan(100);
      hits.forEach(({ distance, triangle, point, barycentric }, item) => {
        const ray = new Ray(vectorAt(origin, item), vectorAt(direction, item).normalize());
        const expected = peer.raycastFirst(ray, DoubleSide);
        if (!expected)
          return expect([distance, triangle, ...barycentric]).toEqual([Infinity, -1, 0, 0]);
        expect(triangle).toBe(expected.faceIndex);
        expectClose([distance, ...point], [expected.distance, ...expected.point], 2e-5);
        expectClose(barycentric, [expected.barycoord.y, expected.barycoord.z], 3e-4);
      });
    });

    test('gives closest points', () => {
      const points = randomFloats(seeded(2), 600, -1.1, 1.1);
      nearestOf(pack, { dim: 3, position: points, obstacles }).forEach((answer, item) => {
        const from = itemOf(points, item, 3);
        const expected = peer.closestPointToPoint(vectorAt(points, item));
        const side = Math.sign(signedDistance(elements, from));
        expectClose(answer.distance, side * expected.distance, 2e-6);
        expectClose(plus(answer.point, scaled(answer.normal, answer.distance)), from, 2e-6);
        expectClose(distanceToElements([elements[answer.triangle]], answer.point), 0, 2e-6);
      });
    });
  });

  test('in 2D, and at a pose, a hit has its segment and the weight of its end', () => {
    const options = { dim: 2, position: [9, 9, 9, 8, 0, 0, 4, 0], segments: [0, 1, 2, 3] };
    const obstacles = [
      { type: 'sphere', center: [0, 5], radius: 1 },
      meshObstacle(pack, options, { center: [3, 0], rotation: Math.PI / 2 }),
    ];
    const rays = { dim: 2, origin: [0, 1, 0, 1], direction: [1, 0, 0, 1], obstacles };
    for (const radius of [0, 0.5]) {
      const [onMesh, onSphere] = hitsOf(pack, { ...rays, radius });
      expect([onMesh.hit, onMesh.triangle, onSphere.hit, onSphere.triangle]).toEqual([1, 1, 0, -1]);
      expectClose([...onMesh.point, ...onMesh.barycentric], [3, 1, 0.25], 1e-5);
      expectClose([...onSphere.point, ...onSphere.barycentric], [0, 4, 0], 1e-5);
    }
  });

  test.each([2, 3])('a segment is measured where it is nearest to a mesh, in %dD', (dim) => {
    const options =
      dim === 2 ? { ...star(5), segments: star(5).segments.slice(4) } : terrain(4, 1, hills);
    const elements = elementsOf(options);
    const random = seeded(dim);
    const position = randomFloats(random, 30 * dim, -1.3, 1.3);
    const end = position.map((value) => value + random(-0.8, 0.8));
    const obstacles = [meshObstacle(pack, options)];
    nearestOf(pack, { dim, position, end, obstacles }).forEach((answer, item) => {
      const ends = [itemOf(position, item, dim), itemOf(end, item, dim)];
      const toEach = elements.map((corners) =>
        leastAlong((point) => distanceToElements([corners], point), ...ends),
      );
      expectClose(answer.distance, Math.min(...toEach), 3e-6);
      expectClose(distanceToElements([elements[answer.triangle]], answer.point), 0, 3e-6);
      expectClose(distanceToElements([ends], answer.point), answer.distance, 3e-6);
    });
  });

  test.each([1, 2, 3])('points and segments are measured to other shapes, in %dD', (dim) => {
    const obstacles = sampleObstacles(dim).filter(({ type }) => type !== 'grid');
    const random = seeded(dim);
    const position = randomFloats(random, 40 * dim, -2, 2);
    const end = position.map((value) => value + random(-1, 1));
    const toPoints = nearestOf(pack, { dim, position, obstacles });
    const toSegments = nearestOf(pack, { dim, position, end, obstacles });
    toPoints.forEach(({ distance, hit, triangle, point }, item) => {
      const ends = [itemOf(position, item, dim), itemOf(end, item, dim)];
      const toEach = obstacles.map((obstacle) => distanceTo(obstacle, ends[0]));
      expectClose([distance, toEach[hit]], Array(2).fill(Math.min(...toEach)), 2e-6);
      expectClose([triangle, distanceTo(obstacles[hit], point)], [-1, 0], 2e-6);
      const least = Math.min(
        ...obstacles.map((obstacle) => leastAlong((at) => distanceTo(obstacle, at), ...ends)),
      );
      // In 1D a capsule has no depth along its axis.
      if (dim > 1 || least > 0) expectClose(toSegments[item].distance, least, 1e-5);
    });
  });

  test('what is beyond maxDistance, a sensor or not finite is a miss', () => {
    const obstacles = [
      meshObstacle(
        pack,
        terrain(2, 1, () => 0),
      ),
      { type: 'sphere', center: [0, 2, 0], radius: 1, sensor: true },
    ];
    const position = [0, 2, 0, 0, 2, 0, NaN, 0, 0];
    const answers = nearestOf(pack, { dim: 3, position, maxDistance: [2.1, 1.9, 9], obstacles });
    const miss = { distance: Infinity, hit: -1, triangle: -1, point: [0, 0, 0], normal: [0, 0, 0] };
    expect(answers).toMatchObject([{ distance: 2, hit: 0 }, miss, miss]);
  });

  test('a refit leaves no trace of where the mesh was, even if it was flat or open there', () => {
    const options = blob(6, ([x, y]) => 0.8 + 0.3 * x * y);
    const obstacles = [meshObstacle(pack, { ...options, position: options.position.map(() => 0) })];
    const position = randomFloats(seeded(3), 300, -1, 1);
    for (const places of [
      randomFloats(seeded(4), options.position.length, -9, 9),
      options.position,
    ]) {
      nearestOf(pack, { dim: 3, position, obstacles });
      obstacles[0].mesh.refit({ position: places });
    }
    const elements = elementsOf(options);
    expectClose(
      nearestOf(pack, { dim: 3, position, obstacles }).map(({ distance }) => distance),
      Array.from({ length: 100 }, (_, item) => signedDistance(elements, itemOf(position, item, 3))),
      3e-6,
    );
  });
});

test('threads and the JS back end give the same bits', async () => {
  const options = blob(70, ([x, y, z]) => 0.7 + 0.2 * Math.sin(9 * x * y + z));
  const moved = options.position.map((value, at) => value * (1 + (at % 3) / 9));
  const [position, end] = [5, 6].map((seed) => randomFloats(seeded(seed), 3600, -1, 1));
  const answers = [];
  for (const setup of [{}, { threads: 2 }, { backend: 'js' }]) {
    const pack = createPack(setup);
    const obstacles = [meshObstacle(pack, options)];
    nearestOf(pack, { dim: 3, position: [], obstacles });
    await pack.ready;
    obstacles[0].mesh.refit({ position: moved });
    answers.push([
      nearestOf(pack, { dim: 3, position: pack.f32(position), end: pack.f32(end), obstacles }),
      hitsOf(pack, { dim: 3, origin: position, direction: end, obstacles }),
    ]);
    pack.dispose();
  }
  expect(answers.slice(1)).toEqual([answers[0], answers[0]]);
});

test('a refit wakes the balls that sleep on the mesh, unless it changes nothing', () => {
  const pack = createPack();
  // The two have the same box, and triangles of the same sizes.
  const ledges = (left, right) => [-1, left, -2, left, 2, right, 1, right];
  const obstacle = meshObstacle(pack, { dim: 2, position: ledges(0, -1) });
  const balls = new Balls(pack, {
    dim: 2,
    position: [-1.5, 0.1],
    radius: 0.1,
    mass: 1,
    restitution: 0,
    gravity: [0, -9.81],
    obstacles: [obstacle],
  });
  const run = (steps) => Array.from({ length: steps }, () => balls.step(1 / 60));
  run(180);
  obstacle.mesh.refit({ position: ledges(0, -1) });
  run(1);
  expect(balls.isResting(0)).toBe(true);
  obstacle.mesh.refit({ position: ledges(-1, 0) });
  run(60);
  expectClose(balls.position, [-1.5, -0.9], 2e-3);
});

test.each([
  [{ position: [0, 0, 1] }, RangeError, /^CollisionMesh.refit: position must have/],
  [{ position: Float32Array.of(0, 5, NaN, 5) }, RangeError, /position\[2\] must be a number from/],
  [{ position: Float32Array.of(0, 5, 2e9, 5) }, RangeError, /position\[2\] must be a number from/],
  [{ position: [0, 5, 1, 5], matrix: [1] }, RangeError, /matrix must have/],
  [{ position: [0, 5, 1, 5], segments: [] }, TypeError, /segments is an unknown key/],
])('bad refit %# is refused, and leaves the mesh where it was', (args, Type, message) => {
  const pack = createPack();
  const obstacles = [meshObstacle(pack, { dim: 2, position: [1, 0, -1, 0] })];
  const bytes = pack.bytesInUse;
  expectRefusal(() => obstacles[0].mesh.refit(args), Type, message);
  expect(pack.bytesInUse).toBe(bytes);
  expect(nearestOf(pack, { dim: 2, position: [0, 2], obstacles })[0].distance).toBe(2);
});

test('a disposed mesh, and an output of the wrong type, are refused', () => {
  const pack = createPack();
  const mesh = new CollisionMesh(pack, star(3));
  mesh.dispose();
  expectRefusal(() => mesh.refit({ position: star(3).position }), TypeError, /disposed/);
  const args = { dim: 1, position: [0], obstacles: [], distance: new Float32Array(1) };
  expectRefusal(
    () => closestPoints(pack, { ...args, triangle: new Uint32Array(1) }),
    TypeError,
    /^closestPoints: triangle must be an Int32Array/,
  );
});
