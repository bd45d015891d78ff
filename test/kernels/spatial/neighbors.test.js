import { createPack, findNeighbors } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectRefusal } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import { expectAllPairs, makeScene } from './support.js';

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend, maxBytes: 1 << 24 });

  function listsOf(
    { dim, position, radius, indices, period },
    make = (length) => pack.u32(length),
  ) {
    const args = { dim, position, radius, indices, period, first: make(position.length / dim + 1) };
    const out = make(findNeighbors(pack, { ...args, out: make(0) }));
    expect(findNeighbors(pack, { ...args, out })).toBe(out.length);
    return { first: args.first, out };
  }

  /** Each pair must be in the lists of both its ends, and nothing else in any. */
  function expectAllNeighbors(scene, { first, out }) {
    expect([first[0], first.at(-1)]).toEqual([0, out.length]);
    const [upwards, downwards] = [[], []];
    for (let item = 0; item + 1 < first.length; item++) {
      for (const other of out.subarray(first[item], first[item + 1]))
        (item < other ? upwards : downwards).push(Math.min(item, other), Math.max(item, other));
    }
    expectAllPairs(scene, upwards);
    expectAllPairs(scene, downwards);
  }

  test.each([1, 2, 3])('it lists what a test of every pair finds, in %iD', (dim) => {
    const scene = makeScene(seeded(dim), dim, 700, 'a few large', 'box');
    const indices = Array.from({ length: 300 }, (_, entry) => (entry * 11) % 700);
    for (const more of [{}, { period: Array(dim).fill(scene.side / 2) }, { indices }])
      expectAllNeighbors({ ...scene, ...more }, listsOf({ ...scene, ...more }));
  });

  test('a crowd with too many pairs to keep, and a short list, which gets the first entries', () => {
    const scene = makeScene(seeded(4), 2, 400, 'like', 'box');
    scene.position.fill(1, 0, 600);
    const { first, out } = listsOf(scene, (length) => new Int32Array(length));
    expectAllNeighbors(scene, { first, out });
    const short = pack.u32(1002).fill(9);
    const { dim, position, radius } = scene;
    const args = { dim, position, radius, first: pack.i32(401), out: short.subarray(0, 1001) };
    expect(findNeighbors(pack, args)).toBe(out.length);
    expect([...args.first]).toEqual([...first]);
    expect([...short]).toEqual([...out.subarray(0, 1001), 9]);
  });

  test('no items have no lists', () => {
    expect([...listsOf({ dim: 2, position: [], radius: 1 }).first]).toEqual([0]);
  });

  test.each([
    [({ first }) => ({ first: first.subarray(1) }), RangeError, /first must have length 3 .*got 2/],
    [
      () => ({ first: new Uint16Array(3) }),
      TypeError,
      /first must be a Uint32Array or Int32Array,/,
    ],
    [({ first }) => ({ out: first.subarray(1) }), RangeError, /first overlaps out/],
    [() => ({ indices: [1, 1] }), RangeError, /indices\[1\]/],
    [() => ({ radius: [1, 1e30] }), RangeError, /radius\[1\] must be a number from 0 to 1e18/],
  ])('it refuses a bad argument, and writes nothing: %#', (change, Type, message) => {
    const good = {
      dim: 1,
      position: [0, 1],
      radius: 1,
      first: pack.u32([7, 7, 7]),
      out: pack.u32([7, 7]),
    };
    expectRefusal(() => findNeighbors(pack, { ...good, ...change(good) }), Type, message);
    expect([...good.first, ...good.out]).toEqual([7, 7, 7, 7, 7]);
  });
});
