import { createPack, springForces } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';
import { addInto, dot, itemOf, minus, randomPairs, scaled, unit } from '../../support/vectors.js';

test.each(BACKENDS)(
  'ends that coincide are pushed apart along x, and a spring to itself does nothing, on %s',
  (backend) => {
    const force = new Float32Array(6);
    expect(
      springForces(createPack({ backend }), {
        dim: 3,
        position: [1, 2, 3, 1, 2, 3],
        springs: [0, 1, 1, 1],
        restLength: 2,
        stiffness: 3,
        force,
      }),
    ).toBe(6);
    expect([...force]).toEqual([-6, 0, 0, 6, 0, 0]);
  },
);

test.each([1, 2, 3])('a list has the bits of its springs taken one by one, in %iD', (dim) => {
  const pack = createPack();
  const random = seeded(dim);
  // Some join a particle to itself, and some join two that coincide.
  const springs = Array.from({ length: 2000 }, () => Math.floor(random(0, 60)));
  const position = randomFloats(random, 60 * dim, -1, 1).fill(0, 0, 4 * dim);
  const velocity = randomFloats(random, 60 * dim, -1, 1);
  const args = { dim, position, velocity, restLength: 1, stiffness: 3, damping: 0.5 };
  const together = new Float32Array(60 * dim);
  const singly = together.slice();
  let energy = 0;
  for (let entry = 0; entry < springs.length; entry += 2)
    energy += springForces(pack, {
      ...args,
      force: singly,
      springs: springs.slice(entry, entry + 2),
    });
  expect(springForces(pack, { ...args, force: together, springs })).toBe(energy);
  expect(together).toEqual(singly);
});

describe.each([false, true])('springForces, damped: %s', (isDamped) => {
  test.each(FORMS)(FORM_TITLE, (shape) =>
    atEveryLength(shape, [1, 2, 3], (form, dim, count) => {
      const random = seeded(count + dim);
      const particles = (count >> 1) + 2;
      const springs = randomPairs(random, count, particles);
      const [x, v, f] = [0, 1, 2].map(() => randomFloats(random, particles * dim, -1, 1));
      const [[restLength, rest], [stiffness, k], [damping, c]] = [0, 1, 2].map(() =>
        form.scalars(count, () => random(0, 2)),
      );
      const [position, velocity, force] = [x, v, f].map((values) => form.vectors(values, dim));
      const expected = [...f];
      const energy = springForces(form.pack, {
        dim,
        position,
        springs: form.indices(springs),
        restLength,
        stiffness,
        force,
        ...(isDamped && { velocity, damping }),
      });
      let expectedEnergy = 0;
      for (let spring = 0; spring < count; spring++) {
        const [a, b] = itemOf(springs, spring, 2);
        const span = minus(itemOf(x, b, dim), itemOf(x, a, dim));
        const stretch = Math.hypot(...span) - rest[spring];
        const pull =
          k[spring] * stretch +
          (isDamped ? c[spring] * dot(minus(itemOf(v, b, dim), itemOf(v, a, dim)), unit(span)) : 0);
        addInto(expected, a, scaled(unit(span), pull));
        addInto(expected, b, scaled(unit(span), -pull));
        expectedEnergy += (k[spring] * stretch ** 2) / 2;
      }
      expectClose(form.read(force), expected, 1e-5);
      expectClose(energy, expectedEnergy, 1e-6, 1e-6);
    }),
  );
});
