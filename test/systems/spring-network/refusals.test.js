import { expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { build, chain, run } from './support.js';

const valid = { ...chain(3, [1, 0]), mass: 1, stiffness: 100 };

test.each([
  [{ springs: [0, 1, 2, 4] }, RangeError, /springs\[3\] must be an integer from 0 to 3, got 4/],
  [{ springs: [0, 1, 2, 2] }, RangeError, /springs\[2\].*itself/],
  [{ springs: [0, 1, 2] }, RangeError, /multiple of 2/],
  [{ mass: [1, 1, 0, 1] }, RangeError, /mass\[2\].*got 0/],
  [{ mass: [1, -1, 1, 1] }, RangeError, /mass\[1\].*got -1/],
  [{ mass: [1, 1, 1, NaN] }, RangeError, /mass\[3\].*got NaN/],
  [{ position: [0, 0, 1, 0, 2, 0, 3, 1e20] }, RangeError, /position\[7\].*1e12/],
  [{ pinned: [9] }, RangeError, /pinned\[0\]/],
  [{ stiffness: [1, -1, 1] }, RangeError, /stiffness\[1\]/],
  [{ stiffness: [1, Infinity, 1], solver: 'verlet' }, RangeError, /stiffness\[1\].*xpbd/],
  [{ tensionOnly: [true, 2, false] }, RangeError, /tensionOnly\[1\]/],
  [{ tensionOnly: 'yes' }, TypeError, /tensionOnly/],
  [{ gravity: [0, 0, 1] }, RangeError, /gravity/],
  [
    { obstacles: [{ type: 'sphere', center: [0, 0], radius: -1 }] },
    RangeError,
    /obstacles\[0\]\.radius/,
  ],
  [{ solver: 'euler' }, RangeError, /solver/],
  [{ triangles: [0, 1, 2] }, RangeError, /dim must be 3 with triangles/],
  [{ triangles: [0, 1, 7] }, RangeError, /triangles\[2\].*got 7/],
  [{ airDensity: 1.2 }, RangeError, /airDensity.*triangles/],
  [{ wind: [1, NaN] }, RangeError, /wind\[1\]/],
  [{ breakStrain: [1, -1, 1] }, RangeError, /breakStrain\[1\]/],
  [{ selfCollision: 1 }, TypeError, /selfCollision/],
  [{ substeps: 0 }, RangeError, /substeps/],
  [{ stifness: 1 }, TypeError, /stifness is an unknown key/],
])('refuses %j', (change, Type, message) =>
  expectRefusal(() => build({ ...valid, ...change }), Type, message),
);

test('Verlet with too few substeps is refused with the number that it needs, and is stable with them', () => {
  // ω = 2√(k/m) = 2,000 rad/s, and ωh must be under 2.
  const options = {
    ...chain(20, [0.05]),
    restLength: 0.049,
    mass: 0.01,
    stiffness: 1e4,
    solver: 'verlet',
  };
  expectRefusal(
    () => build({ ...options, substeps: 16 }).step(1 / 60),
    RangeError,
    /substeps must be at least 17 .*got 16/,
  );
  expect(Math.abs(run(build({ ...options, substeps: 17 }), 5).position[20] - 1)).toBeLessThan(0.05);
});

test.each(['position', 'velocity', 'force'])(
  'a NaN or a value past the limit in %s is named before it spreads',
  (name) => {
    for (const bad of [NaN, -Infinity, 2 ** 40]) {
      const network = run(build({ ...valid, restLength: 0.5 }), 0.1);
      network[name][5] = bad;
      const before = network.snapshot();
      expectRefusal(
        () => network.step(1 / 60),
        RangeError,
        new RegExp(`${name}\\[5\\] \\(particle 2\\).*got ${bad}`),
      );
      expect(network.snapshot()).toEqual(before);
    }
  },
);

test.each(['position', 'velocity', 'force'])(
  'a %s at the limit leaves the state finite',
  (name) => {
    const network = build({ ...valid, stiffness: [100, Infinity, 100], mass: 0.001, damping: 1 });
    network[name][5] = 1e12;
    network.step(1 / 60);
    expect(
      [...network.position, ...network.velocity].filter((value) => !Number.isFinite(value)),
    ).toEqual([]);
  },
);

test('a step with a bad obstacle or too much work changes nothing', () => {
  const obstacles = [];
  const network = run(build({ ...valid, restLength: 0.5, obstacles }), 0.1);
  const before = network.snapshot();
  expectRefusal(
    () => network.step(1e6),
    RangeError,
    /dt must be short enough for 1048576 substeps/,
  );
  obstacles.push({ type: 'torus' });
  expectRefusal(() => network.step(1 / 60), RangeError, /obstacles\[0\]\.type/);
  expect(network.snapshot()).toEqual(before);
});

test.each(['pin', 'unpin'])('%s refuses an index out of range', (method) => {
  expectRefusal(
    () => build(valid)[method](4),
    RangeError,
    /index must be an integer from 0 to 3, got 4/,
  );
});

test.each([
  [100, undefined, 'verlet'],
  [Infinity, undefined, 'xpbd'],
  [1e12, undefined, 'xpbd'],
  [1e6, 4, 'xpbd'],
  [100, 4, 'verlet'],
])("'auto' with stiffness %s and substeps %s is %s", (stiffness, substeps, solver) =>
  expect(build({ ...valid, stiffness, substeps }).solver).toBe(solver),
);
