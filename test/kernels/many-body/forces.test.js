import { createPack, manyBodyForces } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';
import { exactForces, makeScene, PLACES, rmsError, STRENGTHS } from './scenes.js';

const pack = createPack();
const LAWS = [
  {},
  { falloff: 2, minDistance: 2 },
  { falloff: 2 },
  { minDistance: 20 },
  { maxDistance: 30.01 },
  { falloff: 0.5, minDistance: 1 },
  { falloff: 0 },
];

function forcesOf(args, on = pack) {
  const force = new Float32Array(args.position.length);
  manyBodyForces(on, { ...args, force });
  return force;
}

test.each(FORMS.filter(({ place }) => place === 'any'))(FORM_TITLE, (setup) => {
  const random = seeded(1);
  atEveryLength(setup, [1, 2, 3], (form, dim, count) => {
    const start = randomFloats(random, dim * count, -10, 10);
    const [givenStrength, strength] = form.scalars(count, () => random(-1, 2));
    const law = { minDistance: 0.5, maxDistance: 15 };
    const expected = exactForces({
      dim,
      position: start,
      strength: strength.subarray(0, count),
      ...law,
    });
    const force = form.vectors(new Float32Array(dim * count).fill(1), dim);
    const position = form.vectors(start, dim);
    manyBodyForces(form.pack, {
      dim,
      position,
      strength: givenStrength,
      force,
      ...law,
      tolerance: 0,
    });
    expectClose(
      form.read(force),
      expected.map((value) => value + 1),
      1e-6 * (count + 1),
      1e-5,
    );
  });
});

test.each(LAWS)('with no tolerance, a tree gives the whole sum for %o', (law) => {
  for (const dim of [1, 2, 3]) {
    const scene = { ...makeScene(seeded(dim), dim, 600, 'piles', 'of both signs'), ...law };
    expect(rmsError(forcesOf({ ...scene, tolerance: 0 }), exactForces(scene))).toBeLessThan(2e-6);
  }
});

// The exact sum, which the test above holds to float64, is the reference here.
test.each(Object.keys(PLACES))('it is within its tolerance for %s', (places) => {
  let turn = Object.keys(PLACES).indexOf(places);
  for (const strengths of Object.keys(STRENGTHS)) {
    for (const dim of [1, 2, 3]) {
      const law = LAWS[turn++ % LAWS.length];
      const scene = { ...makeScene(seeded(turn), dim, 2000, places, strengths), ...law };
      const exact = forcesOf({ ...scene, tolerance: 0 });
      const name = `${strengths}, ${dim}D, ${JSON.stringify(law)}`;
      expect(rmsError(forcesOf(scene), exact), name).toBeLessThan(0.01);
      expect(rmsError(forcesOf({ ...scene, tolerance: 1e-3 }), exact), name).toBeLessThan(1e-3);
    }
  }
});

test.each([
  [1e-12, 1e-28],
  [1e19, 1e30],
])('lengths of %f and strengths of %f change only the unit of force', (length, strength) => {
  const scene = {
    ...makeScene(seeded(1), 3, 1000, 'clusters', 'of both signs'),
    falloff: 2,
    minDistance: 1,
  };
  const force = forcesOf({
    ...scene,
    position: scene.position.map((value) => value * length),
    strength: scene.strength.map((value) => value * strength),
    minDistance: length,
  });
  const expected = exactForces(scene).map((value) => (value * strength) / length ** 2);
  expect(rmsError(force, expected)).toBeLessThan(0.01);
});

test('a million items at two points take no time to speak of', () => {
  const position = new Float32Array(1e6).fill(4, 5e5);
  const force = forcesOf({ dim: 1, position, strength: 1 });
  expectClose([force[0], force.at(-1)], [125_000, -125_000], 0, 1e-6);
});

test('sizes over the whole range of f32 make a deep tree with small leaves, and a right sum', () => {
  const position = Float32Array.from(
    { length: 1200 },
    (_, item) => 2 ** ((item % 60) - 30) * (1 + item / 2 ** 20),
  );
  const scene = { dim: 1, position, strength: position.slice(), minDistance: 2 ** -30 };
  expect(rmsError(forcesOf(scene), exactForces(scene))).toBeLessThan(0.01);
});

test('a tree with more cells than it first has room for', () => {
  // Each crowd has 18 outliers, which are cut off one by one.
  const position = Float32Array.from({ length: 2 * 41 * 20 }, (_, entry) => {
    const [crowd, member] = [Math.floor(entry / 82), (entry >> 1) % 41];
    return entry % 2 ? crowd * 8 : member < 18 ? 3 ** -member : 0;
  });
  const scene = { dim: 2, position, strength: new Float32Array(820).fill(1), minDistance: 0.1 };
  expect(rmsError(forcesOf(scene), exactForces(scene))).toBeLessThan(0.01);
});

describe.each(BACKENDS)('on %s', (backend) => {
  const on = createPack({ backend, maxBytes: 1 << 20 });

  test('an item with a bad value neither pushes nor is pushed', () => {
    const args = { dim: 1, position: [0, NaN, 2, Infinity, 3], strength: [1, 1, 4, 1, NaN] };
    expect([...forcesOf(args, on)]).toEqual([2, 0, -0.5, 0, 0]);
    expect(on.bytesInUse).toBe(0);
  });

  test.each([
    [{ falloff: -1 }, /falloff must be a number from 0 to 8/],
    [{ minDistance: Infinity }, /minDistance/],
    [{ maxDistance: NaN }, /maxDistance/],
    [{ tolerance: 2 }, /tolerance/],
    [{ strength: [1] }, /strength must have length 2/],
  ])('it refuses %o', (change, message) => {
    const args = { dim: 1, position: [0, 1], strength: 1, ...change };
    expectRefusal(() => forcesOf(args, on), RangeError, message);
  });
});
