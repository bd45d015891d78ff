import { createPack, impact, impactPairs, momentumTransfer } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';
import { addInto, dot, itemOf, minus, randomPairs, scaled, unit } from '../../support/vectors.js';

const EPSILON = 2 ** -23;
const { fround } = Math;

/**
 * The impulse form of the law, which the kernel does not use: the change in each velocity along the
 * normal.
 */
function changes(massA, massB, closing, restitution) {
  const impulse = ((1 + restitution) * closing) / (1 / massA + 1 / massB);
  return [-impulse / massA, impulse / massB];
}

describe.each(BACKENDS)('impact on %s', (backend) => {
  const pack = createPack({ backend });
  function collide(massA, a, massB, b, restitution, more) {
    const velocityA = pack.f32(a);
    const velocityB = pack.f32(b);
    impact(pack, { massA, velocityA, massB, velocityB, restitution, ...more });
    return [[...velocityA], [...velocityB]];
  }

  test('the example of the README', () => {
    expect(collide(1, [2, 2], 3, [0, 0], [1, 0.5])).toEqual([
      [-1, -0.25],
      [1, 0.75],
    ]);
  });

  test('equal masses swap exactly at e = 1, and share their bits at e = 0', () => {
    expect(collide(1.25, [3], 1.25, [-0.5], 1)).toEqual([[-0.5], [3]]);
    expect(collide(1.25, [3], 1.25, [-0.5], 0)).toEqual([[1.25], [1.25]]);
  });

  test('a light body against a heavy one, to the bit', () => {
    expect(collide(1, [2, 2, 2], 1e6, [0, 0, 0], [0, 0.5, 0.9])[0]).toEqual(
      [1.99999795e-6, -9.9999702e-1, -1.79999626].map(fround),
    );
  });

  test('random batches follow the f32 formula to the bit, and keep momentum, restitution and energy', () => {
    const random = seeded(1);
    const count = 4001;
    const [massA, massB] = [0, 1].map(() => randomFloats(random, count, 0.1, 5));
    const [a, b] = [0, 1].map(() => randomFloats(random, count, -3, 3));
    const restitution = randomFloats(random, count, 0, 1).fill(1, 3000);
    const [afterA, afterB] = collide(massA, a, massB, b, restitution);
    const momentum = (i) => fround(fround(massA[i] * a[i]) + fround(massB[i] * b[i]));
    const formula = (other, own, theirs) =>
      Array.from(own, (_, i) =>
        fround(
          fround(
            momentum(i) + fround(fround(other[i] * restitution[i]) * fround(theirs[i] - own[i])),
          ) / fround(massA[i] + massB[i]),
        ),
      );
    expect([afterA, afterB]).toEqual([formula(massB, a, b), formula(massA, b, a)]);
    for (let i = 0; i < count; i++) {
      const [mA, mB] = [massA[i], massB[i]];
      const scale =
        16 *
        EPSILON *
        (Math.abs(mA * a[i]) + Math.abs(mB * b[i]) + (mA + mB) * Math.abs(a[i] - b[i]));
      expectClose(mA * afterA[i] + mB * afterB[i], mA * a[i] + mB * b[i], scale);
      expectClose(afterB[i] - afterA[i], restitution[i] * (a[i] - b[i]), scale / Math.min(mA, mB));
      if (restitution[i] === 1)
        expectClose(
          mA * afterA[i] ** 2 + mB * afterB[i] ** 2,
          mA * a[i] ** 2 + mB * b[i] ** 2,
          0,
          32 * EPSILON,
        );
    }
  });

  test('the share of energy lost is 1 - e²', () => {
    const restitution = Float32Array.from({ length: 41 }, (_, i) => i / 40);
    const [a, b] = collide(1, Array(41).fill(2), 3, Array(41).fill(-1), restitution);
    expectClose(
      a.map((_, i) => (3.5 - (a[i] ** 2 + 3 * b[i] ** 2) / 2) / (0.5 * 0.75 * 9)),
      Array.from(restitution, (e) => 1 - e * e),
      32 * EPSILON,
    );
  });

  test('head-on in 2D', () => {
    expect(collide(180, [0, 30], 220, [25, 5], 0, { dim: 2 })).toEqual([
      [13.75, 16.25],
      [13.75, 16.25],
    ]);
    for (const mass of [1e-20, 0.003, 7, 1e9, 1e30, 3e38]) {
      expectClose(
        collide(mass, [1, -2], mass, [3, 0.5], 1, { dim: 2 }).flat(),
        [3, 0.5, 1, -2],
        0,
        8 * EPSILON,
      );
    }
  });

  test('a normal of any length leaves the tangential part untouched, and a zero one changes nothing', () => {
    expect(collide(1, [2, 0.3], 1, [-1, 0.7], 1, { dim: 2, normal: [5, 0] })).toEqual([
      [-1, fround(0.3)],
      [2, fround(0.7)],
    ]);
    expect(collide(1, [2, 3], 1, [-1, 7], 1, { dim: 2, normal: [0, 0] })).toEqual([
      [2, 3],
      [-1, 7],
    ]);
  });

  test.each([[{}], [{ normal: Array(9).fill(-2) }]])(
    'infinite masses do not move, in any lane',
    (more) => {
      const massA = [1, Infinity, 1, Infinity, 1, 1, 1, 1, Infinity];
      const massB = [1, 1, Infinity, Infinity, 1, 1, 1, 1, 1];
      expect(collide(massA, Array(9).fill(0), massB, Array(9).fill(-2), 0.5, more)).toEqual([
        [-1.5, 0, -3, 0, -1.5, -1.5, -1.5, -1.5, 0],
        [-0.5, 1, -2, -2, -0.5, -0.5, -0.5, -0.5, 1],
      ]);
    },
  );

  test('infinite masses in interleaved 3D', () => {
    const [a, b] = collide([1, 1, Infinity, 1, 1], Array(15).fill(0), 1, Array(15).fill(-2), 1, {
      dim: 3,
    });
    expect([a, b]).toEqual(
      [
        [-2, -2, 0, -2, -2],
        [0, 0, 2, 0, 0],
      ].map((items) => items.flatMap((v) => [v, v, v])),
    );
  });

  test('outputs may swap places with the inputs', () => {
    const a = pack.f32(Array(5).fill(2));
    const b = pack.f32(5);
    impact(pack, {
      massA: 1,
      velocityA: a,
      massB: 3,
      velocityB: b,
      restitution: 1,
      outA: b,
      outB: a,
    });
    expect([[...a], [...b]]).toEqual([Array(5).fill(1), Array(5).fill(-1)]);
  });

  test('a bad value stays in its own item', () => {
    expect(collide([1, NaN, 1, 1], [2, 2, NaN, 2], 3, [0, 0, 0, 0], 1)[0]).toEqual([
      -1,
      NaN,
      NaN,
      -1,
    ]);
  });

  test('momentumTransfer: a ball that stops dead passes on its momentum', () => {
    const out = pack.f32(3);
    const args = {
      dim: 3,
      massA: 0.5,
      velocityA: [50, 10, 30],
      afterA: [0, 0, 0],
      massB: 0.45,
      velocityB: [0, 0, 0],
      out,
    };
    momentumTransfer(pack, args);
    expectClose(out, [55.556, 11.111, 33.333], 5e-4);
    for (const masses of [
      { massA: Infinity },
      { massB: Infinity },
      { massA: Infinity, massB: Infinity },
    ]) {
      momentumTransfer(pack, { ...args, velocityB: [1, 2, 3], ...masses });
      expect([...out]).toEqual([1, 2, 3]);
    }
  });

  test('impactPairs takes pairs in list order, and counts those it changed', () => {
    function run(pairs, mass = 1, position = [0, 1, 2]) {
      const velocity = pack.f32([2, 0, 0]);
      return [
        impactPairs(pack, { dim: 1, pairs, position, velocity, mass, restitution: 1 }),
        ...velocity,
      ];
    }
    expect(run([0, 1, 1, 2, 0, 1])).toEqual([2, 0, 0, 2]);
    expect(run([1, 2, 1, 0])).toEqual([1, 0, 2, 0]);
    expect(run([0, 1], [1, Infinity, 1])).toEqual([1, -2, 0, 0]);
    expect(run([0, 1], Infinity)).toEqual([0, 2, 0, 0]);
    expect(run([0, 1, 0, 0], 1, [0, 0, 0])).toEqual([0, 2, 0, 0]);
  });
});

describe.each([false, true])('impact, with normals: %s', (hasNormal) => {
  test.each(FORMS)(FORM_TITLE, (shape) =>
    atEveryLength(shape, [1, 2, 3], (form, dim, count) => {
      const random = seeded(count + dim);
      const [a, b, normal] = [0, 1, 2].map(() => randomFloats(random, count * dim, -3, 3));
      const [[massA, mA], [massB, mB]] = [0, 1].map(() =>
        form.scalars(count, () => random(0.1, 5)),
      );
      const [restitution, e] = form.scalars(count, () => random());
      const [velocityA, velocityB, outB] = [a, b, normal].map((values) =>
        form.vectors(values, dim),
      );
      impact(form.pack, {
        dim,
        massA,
        velocityA,
        massB,
        velocityB,
        restitution,
        outB,
        ...(hasNormal && { normal: form.vectors(normal, dim) }),
      });
      const afterA = [...a];
      const afterB = [...b];
      for (let i = 0; i < count; i++) {
        const relative = minus(itemOf(a, i, dim), itemOf(b, i, dim));
        const direction = unit(hasNormal ? itemOf(normal, i, dim) : relative);
        changes(mA[i], mB[i], dot(relative, direction), e[i]).forEach((change, side) =>
          addInto([afterA, afterB][side], i, scaled(direction, change)),
        );
      }
      expectClose(form.read(velocityA), afterA, 5e-6);
      expectClose(form.read(outB), afterB, 5e-6);
      expectClose(form.read(velocityB), b, 0);
    }),
  );
});

describe('momentumTransfer', () => {
  test.each(FORMS)(FORM_TITLE, (shape) =>
    atEveryLength(shape, [1, 2, 3], (form, dim, count) => {
      const random = seeded(count + dim);
      const [a, after, b] = [0, 1, 2].map(() => randomFloats(random, count * dim, -3, 3));
      const [[massA, mA], [massB, mB]] = [0, 1].map(() => form.scalars(count, () => random(1, 5)));
      const [velocityA, afterA, velocityB, out] = [a, after, b, b].map((values) =>
        form.vectors(values, dim),
      );
      momentumTransfer(form.pack, { dim, massA, velocityA, afterA, massB, velocityB, out });
      expectClose(
        form.read(out),
        Array.from(b, (_, k) => {
          const i = Math.floor(k / dim);
          return (mA[i] * a[k] + mB[i] * b[k] - mA[i] * after[k]) / mB[i];
        }),
        1e-5,
      );
    }),
  );
});

describe('impactPairs', () => {
  test.each([1, 2, 3])('a list has the bits of its pairs taken one by one, in %iD', (dim) => {
    const pack = createPack();
    const random = seeded(dim);
    const bodies = 60;
    const pick = (values) => values[Math.floor(random(0, values.length))];
    const pairs = Array.from({ length: 4000 }, () => Math.floor(random(0, bodies)));
    const position = Float32Array.from({ length: dim * bodies }, () => pick([0, 1, 2.5, -4]));
    position[5] = NaN;
    const mass = Array.from({ length: bodies }, () => pick([1, 2, 7, 1e25, Infinity]));
    const args = { dim, position, mass, restitution: 0.9 };
    const together = randomFloats(random, dim * bodies, -3, 3);
    const singly = together.slice();
    let changed = 0;
    for (let entry = 0; entry < pairs.length; entry += 2)
      changed += impactPairs(pack, {
        ...args,
        velocity: singly,
        pairs: pairs.slice(entry, entry + 2),
      });
    expect(impactPairs(pack, { ...args, velocity: together, pairs })).toBe(changed);
    expect(together).toEqual(singly);
  });

  test.each(FORMS)(FORM_TITLE, (shape) =>
    atEveryLength(shape, [1, 2, 3], (form, dim, count) => {
      const random = seeded(count + dim);
      const bodies = count + 2;
      const pairs = randomPairs(random, count, bodies);
      const [x, v] = [0, 1].map(() => randomFloats(random, bodies * dim, -3, 3));
      const [mass, m] = form.scalars(bodies, () => random(0.1, 5));
      const [restitution, e] = form.scalars(count, () => random(0.1, 1));
      const velocity = form.vectors(v, dim);
      const expected = [...v];
      const changed = impactPairs(form.pack, {
        dim,
        pairs: form.indices(pairs),
        position: form.vectors(x, dim),
        velocity,
        mass,
        restitution,
      });
      let approaching = 0;
      for (let pair = 0; pair < count; pair++) {
        const [a, b] = itemOf(pairs, pair, 2);
        const direction = unit(minus(itemOf(x, b, dim), itemOf(x, a, dim)));
        const closing = dot(minus(itemOf(expected, a, dim), itemOf(expected, b, dim)), direction);
        if (closing <= 0) continue;
        approaching++;
        changes(m[a], m[b], closing, e[pair]).forEach((change, side) =>
          addInto(expected, [a, b][side], scaled(direction, change)),
        );
      }
      expect(changed).toBe(approaching);
      expectClose(form.read(velocity), expected, 1e-5);
    }),
  );
});
