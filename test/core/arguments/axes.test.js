import { Balls, createPack, SpringNetwork, verletStep } from 'carom';
import { expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { runScript } from '../../support/process.js';

const pack = createPack();
const balls = (position) =>
  new Balls(pack, { dim: 2, position, radius: 0.1, mass: 1, restitution: 1 });

/**
 * What a fresh process warns of as it builds balls twice from `position`, and where the balls are.
 */
const warningsOf = (position) =>
  runScript(`import { Balls, createPack } from 'carom';
    const warnings = [], pack = createPack();
    console.warn = (text) => warnings.push(text);
    const build = () => new Balls(pack, { dim: 2, position: ${position}, radius: 0.1, mass: 1, restitution: 1 });
    build();
    console.log(JSON.stringify({ position: [...build().position], warnings }));`);

test('a square of plain arrays is one array an axis, with one warning that names both readings', async () => {
  expect(await warningsOf('[[1, 2], [5, 9]]')).toEqual({
    position: [1, 5, 2, 9],
    warnings: [expect.stringMatching(/one array an axis.*list of points.*position\.flat\(\)/)],
  });
});

test.each(['[Float32Array.of(1, 2), Float32Array.of(5, 9)]', '[[1, 2, 3], [5, 9, 7]]'])(
  '%s gives no warning',
  async (position) => {
    expect((await warningsOf(position)).warnings).toEqual([]);
  },
);

test('any other list of points is refused with the way to flatten it', () => {
  const points = [
    [1, 2],
    [5, 9],
    [7, 7],
  ];
  expectRefusal(() => balls(points), RangeError, /position\.flat\(\)/);
  expectRefusal(() => balls([{ x: 1, y: 2 }]), RangeError, /\[point\.x, point\.y\]\)\.flat\(\)/);
  expectRefusal(() => pack.f32(points), TypeError, /\.flat\(\)/);
  const step = { dim: 2, position: pack.f32(6), previous: pack.f32(6), force: points, dt: 1 };
  expectRefusal(() => verletStep(pack, step), RangeError, /force\.flat\(\)/);
  const rope = {
    dim: 2,
    position: points.flat(),
    springs: [
      [0, 1],
      [1, 2],
    ],
    stiffness: 1,
    mass: 1,
  };
  expectRefusal(() => new SpringNetwork(pack, rope), TypeError, /springs\[0\].*\.flat\(\)/);
});
