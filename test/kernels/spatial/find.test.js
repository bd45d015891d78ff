import { createPack, findPairs } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';
import { expectAllPairs, makeScene, PLACES, RADII } from './support.js';

const packs = BACKENDS.map((backend) => createPack({ backend }));
const [pack] = packs;

/** The pairs of a scene, which both back ends must list in the same order. */
function pairsOf({ dim, position, radius, indices, period }) {
  const [first, second] = packs.map((each) => {
    const args = { dim, position, radius, indices, period };
    const out = new Uint32Array(2 * findPairs(each, { ...args, out: new Uint32Array(0) }));
    expect(findPairs(each, { ...args, out })).toBe(out.length / 2);
    return out;
  });
  expect(Buffer.from(first.buffer).equals(Buffer.from(second.buffer))).toBe(true);
  return first;
}

test.each(FORMS)(FORM_TITLE, (setup) => {
  const random = seeded(1);
  atEveryLength(setup, [1, 2, 3], (form, dim, count) => {
    const position = randomFloats(random, dim * count, 0, count ** (1 / dim));
    const [given, radius] = form.scalars(count, () => random(0.3, 0.6));
    const out = form.indices(new Uint32Array(16 * count));
    const args = { dim, position: form.vectors(position, dim), radius: given, out };
    expectAllPairs({ dim, position, radius }, out.subarray(0, 2 * findPairs(form.pack, args)));
  });
});

describe.each(Object.keys(RADII))('radii: %s', (sizes) => {
  test.each(Object.keys(PLACES))('%s', (places) => {
    for (const dim of [2, 3]) {
      const scene = makeScene(seeded(dim), dim, 1100, sizes, places);
      expectAllPairs(scene, pairsOf(scene));
    }
  });

  test('in a space that wraps, however small', () => {
    const random = seeded(3);
    for (const dim of [1, 2, 3]) {
      for (const count of [2, 9, 40, 700]) {
        const scene = makeScene(random, dim, count, sizes, 'box');
        const period = [0.7 * scene.side, count === 40 ? Infinity : 0.3 * scene.side, 2.5];
        scene.period = period.slice(0, dim).map(Math.fround);
        expectAllPairs(scene, pairsOf(scene));
      }
    }
  });
});

test('items that only touch are no pair', () => {
  expect([...pairsOf({ dim: 2, position: [0, 0, 1, 0, 1.75, 0], radius: 0.5 })]).toEqual([1, 2]);
});

test('one length wraps every axis, and 0 none', () => {
  const scene = { dim: 2, position: [0.1, 0.1, 9.9, 29.9], radius: 0.2 };
  expect([...pairsOf({ ...scene, period: 10 })]).toEqual([0, 1]);
  expect([...pairsOf({ ...scene, period: [10, 0] })]).toEqual([]);
});

test('indices limit it to some items, whatever the others hold', () => {
  const scene = makeScene(seeded(4), 2, 3000, 'like', 'box');
  const indices = Array.from({ length: 1000 }, (_, entry) => (entry * 7) % 3000);
  scene.radius[1] = scene.position[2] = NaN;
  const list = pairsOf({ ...scene, indices });
  expectAllPairs({ ...scene, indices }, list);
  const { dim, position, radius } = scene;
  const args = { dim, position, radius, out: new Uint16Array(list.length) };
  const strict = createPack({ checks: true, maxBytes: 1 << 16 });
  findPairs(strict, { ...args, indices: Uint16Array.from(indices) });
  expect([...args.out]).toEqual([...list]);
  expect(findPairs(strict, { ...args, indices: [] })).toBe(0);
  const bad = () => findPairs(strict, { ...args, indices: [0, 1] });
  expectRefusal(bad, RangeError, /position\[2\] must be a finite number, got NaN/);
});

test('an item with a bad value is in no pair, and the others keep theirs', () => {
  for (const sizes of ['equal', 'a few large']) {
    const scene = makeScene(seeded(5), 3, 900, sizes, 'box');
    [NaN, Infinity, -Infinity].forEach((value, item) => (scene.position[31 * item] = value));
    scene.radius.fill(NaN, 100, 103);
    expectAllPairs(scene, pairsOf(scene));
  }
  expect(pairsOf({ dim: 2, position: Array(200).fill(NaN), radius: 1 })).toHaveLength(0);
  expect(pairsOf({ dim: 2, position: [0, 0, 0, 0], radius: [NaN, NaN] })).toHaveLength(0);
});

test('n coincident items are n(n − 1)/2 pairs, and a short list gets the first of them', () => {
  const scene = { dim: 2, position: new Float32Array(2 * 2500), radius: 1 };
  const all = pairsOf(scene);
  expect(all.length).toBe(2500 * 2499);
  const out = pack.u32(12).fill(9);
  expect(findPairs(pack, { ...scene, out: out.subarray(0, 11) })).toBe(all.length / 2);
  expect([...out]).toEqual([...all.subarray(0, 10), 9, 9]);
});

test('threads list the same pairs in the same order, with room or without', async () => {
  const threaded = createPack({ threads: 3 });
  const { dim, position, radius } = makeScene(seeded(6), 2, 40_000, 'a few large', 'box');
  position.fill(1, 0, 400);
  const expected = pairsOf({ dim, position, radius });
  findPairs(threaded, { dim, position, radius, out: threaded.u32(0) });
  await threaded.ready;
  for (const length of [expected.length, 30_000]) {
    const out = threaded.u32(length);
    expect(findPairs(threaded, { dim, position, radius, out })).toBe(expected.length / 2);
    expect(out.every((item, entry) => item === expected[entry])).toBe(true);
  }
  threaded.dispose();
});

test('it keeps no memory, and says so when it has too little', () => {
  const args = { dim: 1, position: new Float32Array(100_000), radius: 0, out: new Int32Array(2) };
  const before = pack.bytesInUse;
  findPairs(pack, args);
  expect(pack.bytesInUse).toBe(before);
  const small = createPack({ maxBytes: 1 << 16 });
  expectRefusal(() => findPairs(small, args), RangeError, /^findPairs: no room .*maxBytes/);
  expect(small.bytesInUse).toBe(0);
});

test.each([
  [{ out: [] }, TypeError, /out must be a Uint32Array or Int32Array/],
  [{ out: new Float32Array(2) }, TypeError, /out must be .*got a Float32Array/],
  [
    { indices: [1, 0, 1] },
    RangeError,
    /indices\[2\] must name an item .*got 1, as in indices\[0\]/,
  ],
  [{ indices: [2] }, RangeError, /indices\[0\] must be an integer from 0 to 1, got 2/],
  [{ radius: -1 }, RangeError, /radius must be a number from 0/],
  [{ radius: [1, -1] }, RangeError, /radius\[1\] must be a number from 0 to 1e18, got -1/],
  [{ radius: pack.f32([Infinity, 1]) }, RangeError, /radius\[0\] .*got Infinity/],
  [{ radius: [1] }, RangeError, /radius must have length 2, got 1/],
  [{ period: [1] }, RangeError, /period must have length 2, got 1/],
  [{ period: [1, -1] }, RangeError, /period\[1\] must be a length, or Infinity/],
])('it refuses %o', (change, Type, message) => {
  const out = pack.u32([7, 7]);
  const args = { dim: 2, position: [0, 0, 1, 0], radius: 1, out, ...change };
  expectRefusal(() => findPairs(pack, args), Type, message);
  expect([...out]).toEqual([7, 7]);
});

test('it refuses to write over its indices', () => {
  const out = pack.u32([0, 1]);
  const args = { dim: 1, position: [0, 1], radius: 1, out, indices: out };
  expectRefusal(() => findPairs(pack, args), RangeError, /out overlaps indices/);
});
