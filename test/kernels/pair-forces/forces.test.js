import * as carom from 'carom';
import { describe, expect, test } from 'vitest';
import { kernelAtoms, plainAtoms } from '../../../bench/kernels/frames/atoms.js';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';

const { createPack, pairForces } = carom;

const wellAt = (distance) => 4 * 0.5 * ((0.8 / distance) ** 12 - (0.8 / distance) ** 6);
const ATOMS = { type: 'lennardJones', epsilon: 0.5, sigma: 0.8, range: 2.5 };
/** A push of 3 − 2r, and from r = 2 one of −1. */
const TABLE = { type: 'table', values: [3, 2, 1, 0, -1, -1], range: 2.5 };
const ENERGIES = [
  [ATOMS, (distance) => wellAt(distance) - wellAt(2.5)],
  [TABLE, (r) => (r < 2 ? r * r - 3 * r + 1.5 : r - 2.5)],
];

test.each(FORMS.filter(({ scalars }) => scalars === 'numbers'))(FORM_TITLE, (setup) => {
  const random = seeded(1);
  atEveryLength(setup, [1, 2, 3], (form, dim, count) => {
    const items = count + 3;
    const start = randomFloats(random, dim * items, 0, 0.2).map(
      (value, entry) => value + (entry % dim === 0 ? entry / dim : 0),
    );
    const pairs = Array.from({ length: count }, (_, a) => [a + 1 + (a % 3), a]);
    for (const [law, energyAt] of ENERGIES) {
      const expected = Array(dim * items).fill(1);
      let energy = 0;
      for (const [a, b] of pairs) {
        const offset = Array.from(
          { length: dim },
          (_, axis) => start[dim * b + axis] - start[dim * a + axis],
        );
        const distance = Math.hypot(...offset);
        if (distance >= law.range) continue;
        energy += energyAt(distance);
        const push = (energyAt(distance - 1e-6) - energyAt(distance + 1e-6)) / 2e-6;
        offset.forEach((along, axis) => {
          expected[dim * a + axis] -= (push * along) / distance;
          expected[dim * b + axis] += (push * along) / distance;
        });
      }
      const force = form.vectors(new Float32Array(dim * items).fill(1), dim);
      const position = form.vectors(start, dim);
      const args = { dim, position, pairs: form.indices(pairs.flat()), force, law };
      expectClose(pairForces(form.pack, args), energy, 1e-5, 1e-5);
      expectClose(form.read(force), expected, 3e-5);
    }
  });
});

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend, maxBytes: 1 << 22 });
  const run = (position, pairs, law) => {
    const force = new Float32Array(position.length);
    return [pairForces(pack, { dim: 1, position, pairs, force, law }), ...force];
  };

  test('a liquid follows one in float64, and keeps its energy', () => {
    const [ours, plain] = [kernelAtoms(carom, pack, 6), plainAtoms(6)];
    const start = plain.outcome();
    for (let step = 0; step < 30; step++) [ours, plain].forEach(({ frame }) => frame());
    expectClose(ours.outcome(), plain.outcome(), 0, 1e-5);
    expectClose(ours.outcome(), start, 0, 1e-3);
  });

  test('argon in SI units has its well where it should', () => {
    const law = { type: 'lennardJones', epsilon: 1.65e-21, sigma: 3.4e-10, range: 1e-7 };
    expectClose(run([0, 2 ** (1 / 6) * law.sigma], [0, 1], law)[0], -law.epsilon, 0, 1e-5);
    expectClose(run([0, law.sigma], [0, 1], law)[2], (24 * law.epsilon) / law.sigma, 0, 1e-5);
  });

  test('under a table, items that coincide part along x', () => {
    expectClose(run([1, 1], [0, 1], TABLE), [1.5, -3, 3], 1e-6);
    expect(run([1, 1], [0, 1], ATOMS)).toEqual([0, 0, 0]);
  });

  test('an item paired with itself does nothing, and a bad value stays in its own item', () => {
    expect(run([0, 1, NaN, Infinity], [0, 0, 0, 2, 3, 1, 0, 1], TABLE)).toEqual([
      -0.5, -1, 1, 0, 0,
    ]);
  });

  test.each([
    [undefined, TypeError, /law must be an object/],
    [{ type: 'morse' }, RangeError, /law.type must be one of 'lennardJones', 'table'/],
    [{ ...ATOMS, sigma: 0 }, RangeError, /law.sigma/],
    [{ ...ATOMS, range: undefined }, TypeError, /law.range/],
    [{ ...ATOMS, values: [] }, TypeError, /values is an unknown key/],
    [{ ...TABLE, values: [1] }, RangeError, /length of law.values must be from 2/],
    [{ ...TABLE, values: [Infinity, 0] }, RangeError, /law.values\[0\] must be a finite number/],
  ])('it refuses the law %o', (law, Type, message) => {
    expectRefusal(() => run([0, 1], [0, 1], law), Type, message);
  });
});
