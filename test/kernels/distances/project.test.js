import { createPack, projectDistances, verletStep } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';

test.each(FORMS)(FORM_TITLE, (setup) => {
  const random = seeded(1);
  atEveryLength(setup, [1, 2, 3], (form, dim, count) => {
    const items = count + 2;
    const start = randomFloats(random, dim * items, -1, 1).map(
      (value, entry) => value + (entry % dim === 0 ? (4 * entry) / dim : 0),
    );
    const pairs = Array.from({ length: count }, (_, a) => [a, a + 1 + (a % 2)]).flat();
    const [givenMass, mass] = form.scalars(items, () => random(1, 5));
    const [givenLength, restLength] = form.scalars(count, () => random(4, 6));
    const [givenStrength, strength] = form.scalars(count, () => random(0, 1));
    const [givenCompliance, compliance] = form.scalars(count, () => random(0, 0.02));
    const expected = [...start];
    for (let pair = 0; pair < count; pair++) {
      const [a, b] = pairs.slice(2 * pair, 2 * pair + 2);
      const offset = Array.from(
        { length: dim },
        (_, axis) => expected[dim * b + axis] - expected[dim * a + axis],
      );
      const length = Math.hypot(...offset);
      const weight = 1 / mass[a] + 1 / mass[b] + compliance[pair] / 0.1 ** 2;
      const share = (strength[pair] * (length - restLength[pair])) / length / weight;
      offset.forEach((along, axis) => {
        expected[dim * a + axis] += (share * along) / mass[a];
        expected[dim * b + axis] -= (share * along) / mass[b];
      });
    }
    const position = form.vectors(start, dim);
    projectDistances(form.pack, {
      dim,
      position,
      pairs: form.indices(pairs),
      restLength: givenLength,
      mass: givenMass,
      strength: givenStrength,
      compliance: givenCompliance,
      dt: 0.1,
    });
    const isWrong = (value, entry) => !(Math.abs(value - expected[entry]) < 2e-6 * items);
    expect(form.read(position).findIndex(isWrong)).toBe(-1);
  });
});

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend, maxBytes: 1 << 16 });
  const run = (values, args) => {
    const position = pack.f32(values);
    projectDistances(pack, { dim: 1, position, pairs: [0, 1, 1, 2], restLength: 2, ...args });
    return [...position];
  };

  test('each pair sees what the one before it did', () => {
    expect(run([0, 4, 7])).toEqual([1, 4, 6]);
    expect(run([0, 4, 7], { pairs: [] })).toEqual([0, 4, 7]);
  });

  test.each([1, 2, 3])('a list has the bits of its pairs taken one by one, in %iD', (dim) => {
    const random = seeded(dim);
    const pick = (values) => values[Math.floor(random(0, values.length))];
    const pairs = Array.from({ length: 2000 }, () => Math.floor(random(0, 200)));
    const mass = Array.from({ length: 200 }, () => pick([1, 2, 3, 5, 7, 9, Infinity, NaN]));
    const args = { dim, mass, restLength: 1.5, strength: 0.8 };
    const together = Float32Array.from({ length: 200 * dim }, () => pick([0, 1, 2.5, -4]));
    together[5] = NaN;
    const singly = together.slice();
    for (let entry = 0; entry < pairs.length; entry += 2)
      projectDistances(pack, { ...args, position: singly, pairs: pairs.slice(entry, entry + 2) });
    projectDistances(pack, { ...args, position: together, pairs });
    expect(together).toEqual(singly);
  });

  test('an infinite mass is a pin', () => {
    expect(run([0, 4, 6], { mass: [Infinity, 1, 1] })).toEqual([0, 3, 5]);
    expect(run([0, 4, 8], { mass: [Infinity, Infinity, 1] })).toEqual([0, 4, 6]);
    expect(run([0, 4, 8], { mass: Infinity })).toEqual([0, 4, 8]);
  });

  test('ends that coincide part along x, and an item joined to itself stays', () => {
    expect(run([1, 1, 1, 1], { dim: 2, pairs: [0, 1] })).toEqual([0, 1, 2, 1]);
    expect(run([1, 1], { pairs: [0, 1], restLength: 0 })).toEqual([1, 1]);
    expect(run([1, 1], { pairs: [1, 1] })).toEqual([1, 1]);
  });

  test('a bad value stays in its own item', () => {
    expect(run([NaN, 0, 4])).toEqual([NaN, 1, 3]);
    expect(run([9, 0, 4], { mass: [NaN, 1, 1] })).toEqual([9, 1, 3]);
    expect(run([9, 0, 4], { restLength: [NaN, 2] })).toEqual([9, 1, 3]);
  });

  test("'min' only pushes, and 'max' only pulls", () => {
    expect(run([0, 4, 5], { limit: 'min' })).toEqual([0, 3.5, 5.5]);
    expect(run([0, 4, 4], { limit: 'max' })).toEqual([1, 3, 4]);
    expect(run([1, 1], { pairs: [0, 1], limit: 'min' })).toEqual([0, 2]);
    expect(run([1, 1], { pairs: [0, 1], limit: 'max' })).toEqual([1, 1]);
  });

  test.each([0.01, 0.001])('a weight hangs by m·g·compliance at a dt of %f', (dt) => {
    const [position, previous] = [pack.f32([0, -1]), pack.f32([0, -1])];
    const shared = { dim: 1, position, mass: [Infinity, 3], dt };
    const remainder = pack.f32(2);
    for (let time = 0; time < 3; time += dt) {
      verletStep(pack, { ...shared, previous, remainder, gravity: [-10], drag: [0, 30] });
      projectDistances(pack, { ...shared, pairs: [0, 1], restLength: 1, compliance: 0.01 });
    }
    // At the shorter step, a correction is under 100 of the position's last digits.
    expectClose(-1 - position[1], 0.3, 0, 0.01);
  });

  test('a mass of 0 is refused by name, unless no pair has it', () => {
    for (const mass of [[1, 0, 1], pack.f32([1, 0, 1]), pack.f32([1, -2, 1])])
      expectRefusal(() => run([0, 4, 7], { mass }), RangeError, /mass\[1\] must be .*or Infinity/);
    expect(run([0, 4, 7], { pairs: [0, 1], mass: pack.f32([1, 1, 0]) })).toEqual([1, 3, 7]);
  });

  test('it refuses an index out of range', () => {
    expectRefusal(() => run([0, 1]), RangeError, /pairs\[3\] must be an integer from 0 to 1/);
  });
});

describe('a list that is given again and again', () => {
  const [pack, reference] = BACKENDS.map((backend) => createPack({ backend, maxBytes: 1 << 20 }));

  /**
   * Passes on pack arrays, which get a schedule, beside passes in list order on the JS back end.
   */
  function expectSameBits(dim, options, change) {
    const random = seeded(dim);
    const pick = (values) => values[Math.floor(random(0, values.length))];
    const floats = (length, values) => pack.f32(Array.from({ length }, () => pick(values)));
    const start = floats(200 * dim, [0, -0, 1, 2.5, -4, 7]).fill(NaN, 5, 6);
    const args = {
      dim,
      pairs: pack.u32(Array.from({ length: 2002 }, () => Math.floor(random(3, 190)))),
      mass: floats(200, [1, 2, 3, 5, 7, 9, Infinity, Infinity]).fill(NaN, 9, 10),
      restLength: floats(1001, [0, 1, 1.5]),
      strength: floats(1001, [0.5, 1]),
      compliance: floats(1001, [0, 1e-4]),
      dt: 0.01,
      ...options,
    };
    const position = pack.f32(start);
    for (let pass = 0; pass < 20; pass++) {
      change?.(args.pairs, pass);
      const expected = start.slice();
      position.set(start);
      projectDistances(pack, { ...args, position });
      projectDistances(reference, { ...args, position: expected });
      expect(position.findIndex((value, at) => !Object.is(value, expected[at]))).toBe(-1);
    }
  }

  test.each([1, 2, 3])('keeps its bits in %iD', (dim) => {
    expectSameBits(dim, {});
    expectSameBits(dim, { limit: 'min', period: 9 });
    expectSameBits(dim, { limit: 'max', mass: 2, compliance: undefined, strength: 1 });
  });

  test('is followed when it changes in place', () => {
    expectSameBits(3, {}, (pairs, pass) => pass % 5 === 4 && (pairs[2001 - 100 * pass] = pass));
  });
});
