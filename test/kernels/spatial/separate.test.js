import { createPack, findPairs, separate } from 'carom';
import { describe, expect, test } from 'vitest';
import { buildEngines, worstOverlap } from '../../../bench/kernels/spatial/engine.js';
import * as carom from 'carom';
import { BACKENDS, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { hashOf } from '../../support/hash.js';
import { seeded } from '../../support/random.js';
import { makeScene, offsetOf, RADII } from './support.js';

const packs = BACKENDS.map((backend) => createPack({ backend }));
const NO_ROOM = new Uint32Array(0);

test.each(FORMS)(FORM_TITLE, (setup) => {
  const random = seeded(1);
  // Items lie in twos, far from all others, so the order of the work does not matter.
  atEveryLength(setup, [1, 2, 3], (form, dim, count) => {
    const position = Float32Array.from({ length: dim * count }, (_, entry) =>
      entry % dim === 0 ? 4 * (Math.floor(entry / dim) >> 1) + random(0, 1) : random(0, 1),
    );
    const [givenRadius, radius] = form.scalars(count, () => random(0.3, 0.6));
    const [givenMass, mass] = form.scalars(count, () => random(1, 9));
    const expected = [...position];
    let overlapping = 0;
    for (let a = 0; a + 1 < count; a += 2) {
      const offset = offsetOf({ dim, position }, a, a + 1);
      const distance = Math.hypot(...offset);
      const overlap = radius[a] + radius[a + 1] - distance;
      if (overlap <= 0) continue;
      overlapping++;
      offset.forEach((along, axis) => {
        const move = (0.75 * overlap * along) / distance / (mass[a] + mass[a + 1]);
        expected[dim * a + axis] -= move * mass[a + 1];
        expected[dim * (a + 1) + axis] += move * mass[a];
      });
    }
    const moved = form.vectors(position, dim);
    const args = { dim, position: moved, radius: givenRadius, mass: givenMass, strength: 0.75 };
    expect(separate(form.pack, args)).toBe(overlapping);
    const isWrong = (value, entry) =>
      !(Math.abs(value - expected[entry]) < 3e-7 * (1 + Math.abs(value)));
    expect(form.read(moved).findIndex(isWrong)).toBe(-1);
  });
});

describe.each(packs)('on $backend', (pack) => {
  const run = (args, values) => {
    const position = pack.f32(values);
    return [separate(pack, { dim: 1, radius: 1, position, ...args }), ...position];
  };

  test('an infinite mass stays where it is', () => {
    expect(run({ mass: [Infinity, 2] }, [0, 1])).toEqual([1, 0, 2]);
    expect(run({ mass: [Infinity, Infinity] }, [0, 1])).toEqual([1, 0, 1]);
    expect(run({ mass: Infinity }, [0, 1])).toEqual([1, 0, 1]);
  });

  test('across the edge of a space that wraps, each stays on its own side', () => {
    expect(run({ period: [8] }, [0.5, 23.5, -12])).toEqual([1, 1, 23, -12]);
  });

  test('items that indices leave out neither move nor push', () => {
    const args = { indices: [3, 1], radius: [9, 1, 9, 2], mass: [1, 1, 1, 3] };
    expect(run(args, [0, 1, 1.5, 2])).toEqual([1, 0, -0.5, 1.5, 2.5]);
  });

  test('a bad value stays in its own item', () => {
    expect(run({}, [0, NaN, 1, Infinity])).toEqual([1, -0.5, NaN, 1.5, Infinity]);
    expect(run({ radius: [1, NaN, 1] }, [0, 0.5, 1])).toEqual([1, -0.5, 0.5, 1.5]);
    expect(run({ mass: [1, NaN, 1] }, [0, 0.5, 1])).toEqual([3, -0.5, 0.5, 1.5]);
  });

  test('a Float64Array keeps the digits of what did not move', () => {
    const position = Float64Array.of(0, 1, 100.1);
    separate(pack, { dim: 1, position, radius: 1 });
    expect([...position]).toEqual([-0.5, 1.5, 100.1]);
  });

  test.each([1, 2, 3])('two coincident items part by their radii in %iD', (dim) => {
    const position = pack.f32(2 * dim);
    separate(pack, { dim, position, radius: [1, 2] });
    expect(Math.hypot(...offsetOf({ dim, position }, 0, 1))).toBeCloseTo(3, 5);
  });

  test('it refuses a strength above 1, and an index twice', () => {
    const position = pack.f32([0, 1]);
    const refused = (change) => () => separate(pack, { dim: 1, position, radius: 1, ...change });
    expectRefusal(refused({ strength: 1.5 }), RangeError, /strength must be a number from 0 to 1/);
    expectRefusal(refused({ indices: [0, 1, 1] }), RangeError, /indices\[2\]/);
    expect([...position]).toEqual([0, 1]);
  });
});

test.each([2, 3])('a coincident crowd spreads out on every axis in %iD, repeatably', (dim) => {
  const [first, second] = packs.map((pack) => {
    const position = pack.f32(200 * dim);
    for (let pass = 0; pass < 300; pass++) separate(pack, { dim, position, radius: 0.5 });
    expect(findPairs(pack, { dim, position, radius: 0.49, out: NO_ROOM })).toBe(0);
    return [...position];
  });
  expect(first).toEqual(second);
  expect(Math.max(...first.map(Math.abs))).toBeLessThan(15);
});

test.each(Object.keys(RADII))('radii: %s. It keeps the centre of mass, in any unit', (sizes) => {
  const random = seeded(2);
  for (const dim of [2, 3]) {
    const { position: start, radius, side } = makeScene(random, dim, 2000, sizes, 'box');
    const mass = radius.map(() => random(1, 5));
    const moment = (position) =>
      mass.reduce((sum, value, item) => sum + value * position[dim * item], 0) / (3 * mass.length);
    for (const period of [0, Math.fround(side)]) {
      const [metres, onJs, pixels] = [1, 1, 64].map((unit, turn) => {
        const pack = packs[turn % 2];
        const position = start.map((value) => value * unit);
        const scaled = radius.map((value) => value * unit);
        const args = { dim, position, radius: scaled, period: period * unit };
        const pairs = findPairs(pack, { ...args, out: NO_ROOM });
        expect(separate(pack, { ...args, mass })).toBe(pairs);
        return position.map((value) => value / unit);
      });
      expect(moment(metres)).toBeCloseTo(moment(start), 4);
      expect(onJs.every((value, entry) => value === metres[entry])).toBe(true);
      expect(pixels.every((value, entry) => value === metres[entry])).toBe(true);
    }
  }
});

test('random scenes with every option stay finite, and have the same bits on threads', async () => {
  const threaded = createPack({ threads: 3 });
  separate(threaded, { dim: 1, position: threaded.f32(1), radius: 1 });
  await threaded.ready;
  const random = seeded(3);
  const pick = (values) => values[Math.floor(random(0, values.length))];
  for (let trial = 0; trial < 12; trial++) {
    const dim = pick([1, 2, 3]);
    const count = Math.floor(random(6200, 9000));
    const scene = makeScene(
      random,
      dim,
      count,
      pick(Object.keys(RADII)),
      pick(['box', 'diagonal']),
    );
    scene.position.fill(1, 0, dim * pick([0, 150]));
    const args = {
      dim,
      radius: pick([scene.radius, 0.5]),
      mass: pick([2, scene.radius.map(() => pick([1, 9, Infinity]))]),
      period: pick([0, scene.side]),
      indices: pick([
        undefined,
        Uint32Array.from({ length: count - 9 }, (_, at) => count - 1 - at),
      ]),
      strength: random(0.5, 1),
    };
    const [first, ...others] = [...packs, threaded].map((pack) => {
      const position = scene.position.slice();
      const counts = [0, 1].map(() => separate(pack, { ...args, position }));
      expect(position.every(Number.isFinite)).toBe(true);
      return hashOf(Float64Array.from(counts), position);
    });
    expect(others, `trial ${trial}`).toEqual([first, first]);
  }
  threaded.dispose();
});

test('a deep heap holds as well as under a hand-written loop', () => {
  const { byHand, byKernels } = buildEngines(carom, packs[0], { count: 1500, width: 40 });
  for (let frame = 0; frame < 400; frame++) {
    byHand.frame();
    byKernels.frame();
  }
  expect(worstOverlap(byKernels.position)).toBeLessThan(1.5 * worstOverlap(byHand.position));
});
