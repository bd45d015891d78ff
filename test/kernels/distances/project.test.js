import { createPack, projectDistances } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectRefusal } from '../../support/expect.js';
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
    const expected = [...start];
    for (let pair = 0; pair < count; pair++) {
      const [a, b] = pairs.slice(2 * pair, 2 * pair + 2);
      const offset = Array.from(
        { length: dim },
        (_, axis) => expected[dim * b + axis] - expected[dim * a + axis],
      );
      const length = Math.hypot(...offset);
      const share = (strength[pair] * (length - restLength[pair])) / length / (mass[a] + mass[b]);
      offset.forEach((along, axis) => {
        expected[dim * a + axis] += share * mass[b] * along;
        expected[dim * b + axis] -= share * mass[a] * along;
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
    const mass = Array.from({ length: 200 }, () => pick([1, 2, 3, 5, 7, 9, Infinity, 0]));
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
    expect(run([9, 0, 4], { mass: [0, 1, 1] })).toEqual([9, 1, 3]);
    expect(run([9, 0, 4], { restLength: [NaN, 2] })).toEqual([9, 1, 3]);
  });

  test('it refuses an index out of range', () => {
    expectRefusal(() => run([0, 1]), RangeError, /pairs\[3\] must be an integer from 0 to 1/);
  });
});
