// Vectors as objects and as lists of points give the bits that arrays give.
import * as carom from 'carom';
import { Object3D, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { SYSTEMS } from '../system/samples.js';

const { Balls, createPack } = carom;
const pack = createPack();
const balls = (position, more) =>
  new Balls(pack, { dim: 2, position, radius: 0.1, mass: 1, restitution: 0, ...more });

const VECTOR_KEYS = `gravity wind min max point normal center start end halfExtents origin rotation
  surfaceVelocity position velocity angularVelocity force points direction period spacing across down`;
const objectOf = (point) =>
  Object.fromEntries([...point].map((part, axis) => ['xyzw'[axis], part]));

/** The same arguments, with each vector as an object, and each array of many as a list of them. */
function withPoints(value, dim, pointOf = objectOf, key = '') {
  if (typeof value !== 'object') return value;
  if (typeof value[0] === 'number') {
    if (!VECTOR_KEYS.split(/\s+/).includes(key)) return value;
    if (value.length === (key === 'rotation' ? 4 : dim)) return objectOf(value);
    return Array.from({ length: value.length / dim }, (_, item) =>
      pointOf(value.slice(dim * item, dim * (item + 1))),
    );
  }
  if (Array.isArray(value)) return value.map((entry) => withPoints(entry, dim, pointOf));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([name, part]) => [name, withPoints(part, dim, pointOf, name)]),
  );
}

describe.each([
  ['objects', objectOf],
  ['plain arrays', (point) => [...point]],
  ['typed arrays', (point) => Float64Array.from(point)],
])('with points as %s', (_, pointOf) => {
  test.each(Object.entries(SYSTEMS))('%s moves the same', (_name, { Type, options }) => {
    const [expected, actual] = [
      options(),
      withPoints(options(), options().gravity.length, pointOf),
    ].map((given) => {
      const system = new Type(pack, given);
      for (let step = 0; step < 10; step++) system.step(1 / 60);
      return system.snapshot();
    });
    expect(actual).toEqual(expected);
  });

  test('rays meet every type of obstacle at the same places', () => {
    const mesh = new carom.CollisionMesh(pack, {
      dim: 3,
      position: [-1, 0, -1, 0, 0, 1, 1, 0, -1],
    });
    const rotation = [0.1, 0.2, 0.3, 0.9];
    const values = [-1, -1, 1, 1, -1, -1, 1, 1];
    for (const obstacle of [
      { type: 'sphere', center: [0.1, 0.2, 0.3], radius: 1, rotation },
      { type: 'plane', point: [0, 0.1, 0], normal: [0.1, 1, 0.2], surfaceVelocity: [1, 0, 0] },
      { type: 'box', center: [0.1, 0.2, 0.3], halfExtents: [1, 0.5, 0.8], rotation },
      { type: 'capsule', start: [-1, 0, 0.1], end: [1, 0.4, 0], radius: 0.6 },
      { type: 'grid', origin: [-1, -1, -1], spacing: [2, 1.5, 2], shape: [2, 2, 2], values },
      { type: 'mesh', mesh, center: [0, 0.2, 0], rotation },
    ]) {
      const origin = [0, 5, 0, 0.1, 5, 0, 0, 5, 0.1, -0.1, 5, 0];
      const rays = {
        dim: 3,
        origin,
        direction: origin.map((_, at) => -(at % 3 === 1)),
        obstacles: [obstacle],
      };
      const [expected, actual] = [rays, withPoints(rays, 3, pointOf)].map((given) => {
        const distance = new Float32Array(4);
        carom.castRays(pack, { ...given, distance });
        return distance;
      });
      expect(Math.max(...expected)).toBeLessThan(6);
      expect(actual).toEqual(expected);
    }
  });

  test('kernels and helpers read them', () => {
    const points = (...numbers) => withPoints(numbers, 2, pointOf, 'position');
    const [position, previous] = [pack.f32(6), pack.f32(6)];
    const force = points(1, 2, 3, 4, 5, 6);
    carom.verletStep(pack, { dim: 2, position, previous, force, gravity: { x: 10, y: 20 }, dt: 1 });
    expect([...position]).toEqual([11, 22, 13, 24, 15, 26]);
    const search = { dim: 2, position: points(0, 0, 5, 0, 9.5, 0), radius: 0.5, out: pack.u32(2) };
    expect(carom.findPairs(pack, search)).toBe(0);
    expect(carom.findPairs(pack, { ...search, period: { x: 10, y: 0 } })).toBe(1);
    const out = new Float32Array(48);
    carom.writeInstanceMatrices({ dim: 2, position: force, out });
    expect([...out.subarray(44)]).toEqual([5, 6, 0, 1]);
  });
});

test('a kernel reads a list of points afresh at every call', () => {
  const position = [0, 5, 9].map((x) => new Vector3(x, 0, 0));
  const search = { dim: 3, position, radius: 1, out: pack.u32(6) };
  expect(carom.findPairs(pack, search)).toBe(0);
  position[1].x = 8;
  expect(carom.findPairs(pack, search)).toBe(1);
});

test("an obstacle follows a three.js object's position and quaternion", () => {
  const { position, quaternion } = new Object3D();
  const lift = { type: 'box', center: position, rotation: quaternion, halfExtents: [1, 0.1, 1] };
  const gravity = new Vector3(0, -10, 0);
  const rider = balls(new Vector3(0, 0.2, 0), { dim: 3, gravity, obstacles: [lift] });
  for (let step = 1; step <= 120; step++) {
    position.y = (step / 60) ** 2 / 2;
    rider.step(1 / 60);
  }
  expectClose(rider.position, [0, 2.2, 0], 0.005);
});

test('an object of a 3D scene serves a 2D one, and a component that is missing is named', () => {
  expect([...balls([new Vector3(1, 2, 3), new Vector3(4, 5, 6)]).position]).toEqual([1, 2, 4, 5]);
  expectRefusal(() => balls([{ x: 1, y: 2 }], { dim: 3 }), TypeError, /position\[0\]\.z must be/);
  expectRefusal(() => balls([0, 0], { gravity: { x: NaN, y: 0 } }), RangeError, /gravity\.x must/);
  const { position, rotation } = new Object3D();
  const obstacles = [{ type: 'sphere', center: position, rotation, radius: 1 }];
  expectRefusal(
    () => balls([0, 2, 0], { dim: 3, obstacles }),
    TypeError,
    /obstacles\[0\]\.rotation\.w/,
  );
});

test('a square of plain arrays is refused with both readings, and one of typed arrays is axes', () => {
  const square = [
    [1, 2],
    [5, 9],
  ];
  const readings = /list of points.*position\.flat\(\).*one array an axis.*Float32Array/;
  expectRefusal(() => balls(square), TypeError, readings);
  const search = { dim: 2, position: square, radius: 1, out: pack.u32(2) };
  expectRefusal(() => carom.findPairs(pack, search), TypeError, readings);
  expect([...balls(square.map((axis) => Float32Array.from(axis))).position]).toEqual([1, 5, 2, 9]);
  expect([
    ...balls([
      [1, 2, 3],
      [5, 9, 7],
    ]).position,
  ]).toEqual([1, 5, 2, 9, 3, 7]);
});

test('points are refused where they are ragged, or would be written to', () => {
  const points = [
    [1, 2],
    [5, 9],
    [7, 7],
  ];
  expectRefusal(() => balls(points.with(2, [7])), RangeError, /position\[2\] must have length 2/);
  expectRefusal(
    () => balls(points.map(() => [1, 2, 3])),
    RangeError,
    /got a list of 3 whose first has length 3/,
  );
  const step = { dim: 2, position: points, previous: pack.f32(6), dt: 1 };
  expectRefusal(() => carom.verletStep(pack, step), TypeError, /position must be .* written to/);
  expectRefusal(() => pack.f32(points), TypeError, /\.flat\(\)/);
  const rope = {
    dim: 2,
    position: points,
    springs: [
      [0, 1],
      [1, 2],
    ],
    stiffness: 1,
    mass: 1,
  };
  expectRefusal(() => new carom.SpringNetwork(pack, rope), TypeError, /springs\[0\].*\.flat\(\)/);
});
