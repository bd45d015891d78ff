import { runInNewContext } from 'node:vm';
import {
  contact,
  createPack,
  findNeighbors,
  findPairs,
  impact,
  impactPairs,
  manyBodyForces,
  momentumTransfer,
  pairForces,
  projectDistances,
  separate,
  springForces,
  velocityVerletStep,
  verletStep,
} from 'carom';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';

const KERNELS = {
  impact,
  impactPairs,
  momentumTransfer,
  contact,
  verletStep,
  velocityVerletStep,
  springForces,
  findPairs,
  separate,
  projectDistances,
  findNeighbors,
  manyBodyForces,
  pairForces,
};

/** Good arguments for every kernel, on three arrays of four 2D items. */
function setUp(options) {
  const pack = createPack({ maxBytes: 1 << 16, ...options });
  const [a, b, c] = [1, 2, 3].map((factor) =>
    pack.f32([1, 2, 3, 4, 5, 6, 7, 8].map((x) => x * factor)),
  );
  const good = {
    impact: { dim: 2, massA: 1, velocityA: a, massB: 2, velocityB: b, restitution: 1 },
    impactPairs: { dim: 2, pairs: [1, 0], position: a, velocity: b, mass: 1, restitution: 1 },
    momentumTransfer: { dim: 2, massA: 1, velocityA: a, afterA: b, massB: 2, velocityB: c, out: c },
    contact: {
      dim: 2,
      position: a,
      mass: 1,
      stiffness: 1,
      obstacles: [{ type: 'sphere', center: [0, 0], radius: 9 }],
      gradient: b,
    },
    verletStep: { dim: 2, position: a, previous: b, force: c, dt: 0.1 },
    velocityVerletStep: { dim: 2, position: a, velocity: b, force: c, dt: 0.1, computeForce() {} },
    springForces: { dim: 2, position: a, springs: [0, 1], restLength: 1, stiffness: 1, force: b },
    findPairs: { dim: 2, position: a, radius: 2, out: pack.u32(8) },
    separate: { dim: 2, position: a, radius: 2 },
    projectDistances: { dim: 2, position: a, pairs: [0, 1], restLength: 1 },
    findNeighbors: { dim: 2, position: a, radius: 2, first: pack.u32(5), out: pack.u32(8) },
    manyBodyForces: { dim: 2, position: a, strength: 1, force: b },
    pairForces: {
      dim: 2,
      position: a,
      pairs: [0, 1],
      force: b,
      law: { type: 'table', values: [1, 0], range: 9 },
    },
  };
  return { pack, a, b, c, good, state: () => [...a, ...b, ...c] };
}

/** A refusal writes nothing, is not forgotten when repeated, and leaves the kernel working. */
function expectCleanRefusal(name, change, Type, message, options) {
  const scene = setUp(options);
  const twin = setUp(options);
  const call = (on, more) => KERNELS[name](on.pack, { ...on.good[name], ...more });
  [scene, twin].forEach((on) => call(on));
  const bad = typeof change === 'function' ? change(scene) : change;
  for (let again = 0; again < 2; again++)
    expectRefusal(() => call(scene, bad), Type, new RegExp(`^${name}: ${message.source}`));
  expect(scene.state()).toEqual(twin.state());
  [scene, twin].forEach((on) => call(on));
  expect(scene.state()).toEqual(twin.state());
}

describe.each(Object.keys(KERNELS))('%s', (name) => {
  test('refuses an unknown key, a bad dim, and a missing pack or arguments', () => {
    expectCleanRefusal(
      name,
      { colour: 1 },
      TypeError,
      /colour is an unknown key; the keys are dim, /,
    );
    for (const dim of [0, 4, 1.5, NaN])
      expectCleanRefusal(name, { dim }, RangeError, /dim must be an integer from 1 to 3/);
    expectCleanRefusal(
      name,
      { dim: 3 },
      RangeError,
      /\w+ must have a length that is a multiple of 3, got 8/,
    );
    expectRefusal(
      () => KERNELS[name]({}, setUp().good[name]),
      TypeError,
      /pack must be a pack from createPack/,
    );
    expectRefusal(() => KERNELS[name](setUp().pack), TypeError, /must be an object, got undefined/);
  });

  test('refuses a freed array, though it took it before and its space is in use again', () => {
    const { pack, a, good } = setUp();
    KERNELS[name](pack, good[name]);
    pack.free(a);
    pack.f32(8);
    expectRefusal(
      () => KERNELS[name](pack, good[name]),
      TypeError,
      /(velocityA|position) has been freed/,
    );
  });
});

test.each([
  [
    'impact',
    { restitution: 1.01 },
    RangeError,
    /restitution must be a number from 0 to 1, got 1.01/,
  ],
  ['impact', { massA: 0 }, RangeError, /massA must be a number above 0, or Infinity, got 0/],
  ['impact', { massB: NaN }, RangeError, /massB/],
  ['impact', { massB: '2' }, TypeError, /massB must be a number or an array of numbers, got "2"/],
  ['impact', { massB: undefined }, TypeError, /massB/],
  ['impact', { massB: [1, 2, 3] }, RangeError, /massB must have length 4, got 3/],
  ['impact', { massB: [1, 2, null, 4] }, TypeError, /massB\[2\] must be a number, got null/],
  ['impact', { massB: new BigInt64Array(4) }, TypeError, /massB.*BigInt64Array/],
  [
    'impact',
    { velocityA: Array(8).fill(0) },
    TypeError,
    /velocityA \(with no outA\) must be a Float32Array or Float64Array/,
  ],
  ['impact', { outB: new Int32Array(8) }, TypeError, /outB must be a Float32Array/],
  [
    'impact',
    { normal: [[1, 2, 3, 4]] },
    RangeError,
    /normal must be one interleaved array, a list of 2 /,
  ],
  ['impact', { normal: [[1, 2, 3, 4], [1]] }, RangeError, /normal\[1\] must have length 4, got 1/],
  [
    'impact',
    ({ a }) => ({ velocityB: a }),
    RangeError,
    /velocityA \(with no outA\) overlaps velocityB/,
  ],
  ['impact', ({ c }) => ({ outA: c, outB: c }), RangeError, /outA overlaps outB/],
  ['impact', ({ a }) => ({ massA: a.subarray(4) }), RangeError, /.* overlaps massA/],
  [
    'impact',
    ({ pack }, wide = pack.f32(9)) => ({ velocityA: wide.subarray(0, 8), outA: wide.subarray(1) }),
    RangeError,
    /outA overlaps velocityA/,
  ],
  [
    'impact',
    (_, wide = new Float32Array(9)) => ({ velocityA: wide.subarray(0, 8), outA: wide.subarray(1) }),
    RangeError,
    /outA overlaps velocityA/,
  ],
  [
    'impactPairs',
    { pairs: [1, 0, 2, 4] },
    RangeError,
    /pairs\[3\] must be an integer from 0 to 3, got 4/,
  ],
  ['impactPairs', { pairs: [1, 0, -1, 2] }, RangeError, /pairs\[2\]/],
  ['impactPairs', { pairs: [1, 0, 0.5, 2] }, RangeError, /pairs\[2\]/],
  [
    'impactPairs',
    { pairs: [1, 0, 2] },
    RangeError,
    /pairs must have a length that is a multiple of 2/,
  ],
  [
    'impactPairs',
    ({ pack }) => ({ pairs: pack.u32([1, 0, 2 ** 32 - 1, 1, 0, 1]) }),
    RangeError,
    /pairs\[2\]/,
  ],
  [
    'springForces',
    ({ pack }) => ({ springs: pack.u32([1, 0, 2, 1, 0, 4]) }),
    RangeError,
    /springs\[5\]/,
  ],
  ['impactPairs', { mass: [1, 0, 1, 1] }, RangeError, /mass\[1\] must be a number above 0, or Inf/],
  ['separate', ({ pack }) => ({ mass: pack.f32([1, 1, 1, 0]) }), RangeError, /mass\[3\]/],
  ['projectDistances', { compliance: 1 }, TypeError, /dt must be given when compliance is/],
  ['projectDistances', { limit: 'least' }, RangeError, /limit must be one of 'min', 'max'/],
  ['springForces', { period: -1 }, RangeError, /period must be a length/],
  ['springForces', { damping: 1 }, TypeError, /velocity must be given when damping is/],
  ['springForces', { stiffness: Infinity }, RangeError, /stiffness/],
  ['contact', ({ b }) => ({ force: b }), RangeError, /gradient overlaps force/],
  [
    'contact',
    ({ c }) => ({ force: [c.subarray(0, 4), c.subarray(2, 6)] }),
    RangeError,
    /force\[0\] overlaps force\[1\]/,
  ],
  ['contact', ({ c }) => ({ hessian: c }), RangeError, /hessian must have length 16/],
  [
    'contact',
    ({ b }) => ({
      obstacles: [
        { type: 'grid', origin: [0, 0], spacing: 1, shape: [2, 2], values: b.subarray(4) },
      ],
    }),
    RangeError,
    /obstacles\[0\]\.values overlaps gradient/,
  ],
  ['contact', { obstacles: {} }, TypeError, /obstacles/],
  ['verletStep', { dt: -0.1 }, RangeError, /dt must be a finite number, 0 or more, got -0.1/],
  ['verletStep', { previousDt: 0 }, RangeError, /previousDt/],
  ['verletStep', { gravity: [0, 0, -9.81] }, RangeError, /gravity must have length 2, got 3/],
  ['verletStep', { mass: null }, TypeError, /mass/],
  ['verletStep', ({ a }) => ({ previous: a }), RangeError, /position overlaps previous/],
  ['velocityVerletStep', { computeForce: undefined }, TypeError, /computeForce must be a function/],
])('%s refuses a bad argument: %#', (name, change, Type, message) =>
  expectCleanRefusal(name, change, Type, message),
);

test.each([
  ['impact', { massA: [1, 1, 0, 1] }, /massA\[2\] must be a number above 0/],
  ['impact', { restitution: [1, 2, 1, 1] }, /restitution\[1\]/],
  [
    'verletStep',
    {
      force: [
        [0, 0, 0, 0],
        [0, 0, 0, NaN],
      ],
    },
    /force\[1\]\[3\] must be a finite number, got NaN/,
  ],
  ['springForces', { springs: [0, 1, 2, 2] }, /springs\[2\] and springs\[3\].*itself/],
])('with checks, %s scans values: %#', (name, change, message) =>
  expectCleanRefusal(name, change, RangeError, message, { checks: true }),
);

test('changes to an index array, a list of axes or a plain array are seen at the next call', () => {
  const { pack, a, b, c, good } = setUp();
  const springs = pack.u32([0, 1]);
  springForces(pack, { ...good.springForces, springs });
  springs[1] = 4;
  expectRefusal(
    () => springForces(pack, { ...good.springForces, springs }),
    RangeError,
    /springs\[1\]/,
  );

  const out = [a];
  const massB = Array(8).fill(1);
  const args = {
    massA: 1,
    velocityA: pack.f32(8).fill(4),
    afterA: pack.f32(8),
    massB,
    velocityB: c.fill(0),
    out,
  };
  momentumTransfer(pack, args);
  out[0] = b;
  massB.fill(2);
  momentumTransfer(pack, args);
  expect([a[7], b[7]]).toEqual([4, 2]);
});

test('integer arrays, and arrays from another pack or another realm, just work', () => {
  const velocityA = createPack().f32([2]);
  const velocityB = runInNewContext('new Float32Array(1)');
  const pack = createPack();
  impact(pack, {
    massA: Int8Array.of(1),
    velocityA,
    massB: pack.u32([3]),
    velocityB,
    restitution: runInNewContext('[1]'),
  });
  expect([...velocityA, ...velocityB]).toEqual([-1, 1]);
});
