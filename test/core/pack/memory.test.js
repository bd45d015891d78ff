import { contact, createPack, impact, impactPairs, springForces, verletStep } from 'carom';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sampleObstacles } from '../../collision/obstacles/samples.js';
import { BACKENDS, expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { randomFloats, seeded } from '../../support/random.js';
import { randomPairs } from '../../support/vectors.js';

describe.each(BACKENDS)('memory on %s', (backend) => {
  test('arrays come zeroed or filled, and a lattice has one a field', () => {
    const pack = createPack({ backend });
    expect([pack.backend, pack.threads, pack.fallbackReason, pack.bytesInUse]).toEqual([
      backend,
      1,
      undefined,
      0,
    ]);
    expect([
      pack.f32(2),
      pack.f32([0.5]),
      pack.u32(Uint16Array.of(7)),
      pack.i32([-1, 7]),
      pack.f32({ length: 1, 0: 3 }),
    ]).toEqual([
      Float32Array.of(0, 0),
      Float32Array.of(0.5),
      Uint32Array.of(7),
      Int32Array.of(-1, 7),
      Float32Array.of(3),
    ]);
    expect(pack.lattice(2, { position: 3, mass: 1 })).toEqual({
      position: new Float32Array(6),
      mass: new Float32Array(2),
    });
  });

  test('all of maxBytes can be used; past it the error names maxBytes and the pack stays usable', () => {
    const pack = createPack({ backend, maxBytes: 1 << 20 });
    const held = pack.f32([1, 2, 3]);
    expectRefusal(() => pack.f32(1 << 18), RangeError, /maxBytes/);
    expectRefusal(() => pack.lattice(1 << 16, { a: 2, b: 2 }), RangeError, /maxBytes/);
    const rest = pack.f32((1 << 18) - 16).fill(-1);
    expect([pack.bytesInUse, ...held]).toEqual([1 << 20, 1, 2, 3]);
    expect(
      contact(pack, {
        dim: 1,
        position: rest.subarray(-5),
        mass: 1,
        stiffness: 2,
        obstacles: [{ type: 'plane', point: [0], normal: [1] }],
      }).energy,
    ).toBe(5);
    pack.free(rest);
    expect(pack.f32((1 << 18) - 16).every((value) => value === 0)).toBe(true);
  });

  test('arrays far larger than the arena give the bits that they give in place', () => {
    function run(pack, place) {
      const random = seeded(4);
      const count = 60001;
      const floats = (width, low = -1, high = 1) =>
        place(randomFloats(random, count * width, low, high));
      const position = floats(3);
      const velocity = floats(3);
      const force = [floats(1), floats(1), floats(1)];
      const mass = floats(1, 1, 2);
      const hessian = floats(9);
      const pairs = randomPairs(random, count, count);
      const obstacles = sampleObstacles(3).slice(0, 2);
      const totals = Float64Array.of(
        contact(pack, { dim: 3, position, mass, stiffness: 3, obstacles, force, hessian }).energy,
        springForces(pack, {
          dim: 3,
          position,
          velocity,
          springs: pairs,
          restLength: mass,
          stiffness: 2,
          damping: 0.5,
          force,
        }),
        impactPairs(pack, { dim: 3, pairs, position, velocity, mass, restitution: 0.5 }),
      );
      verletStep(pack, { dim: 3, position, previous: velocity, force, mass, dt: 0.1 });
      impact(pack, {
        dim: 3,
        massA: mass,
        velocityA: position,
        massB: 2,
        velocityB: velocity,
        restitution: 0.5,
      });
      return hashOf(
        totals,
        ...[position, velocity, hessian, ...force].map((array) => Float32Array.from(array)),
      );
    }
    const roomy = createPack({ backend });
    const tiny = createPack({ backend, maxBytes: 1024 });
    const expected = run(roomy, (values) => roomy.f32(values));
    expect(run(roomy, (values) => values)).toBe(expected);
    expect(run(tiny, (values) => values)).toBe(expected);
    expect(run(tiny, (values) => Float64Array.from(values))).toBe(expected);
    expect(tiny.bytesInUse).toBe(0);
  });

  test('a shared pack puts its arrays on a SharedArrayBuffer', () => {
    expect(createPack({ backend, shared: true }).f32(1).buffer).toBeInstanceOf(SharedArrayBuffer);
    expect(createPack({ backend }).f32(1).buffer).toBeInstanceOf(ArrayBuffer);
  });
});

test('free takes only a whole, live array of its own pack', () => {
  const pack = createPack();
  const array = pack.f32(8);
  for (const bad of [array.subarray(1), new Float32Array(8), createPack().f32(8), undefined])
    expectRefusal(() => pack.free(bad), TypeError, /pack\.free: array/);
  pack.free(array);
  expectRefusal(() => pack.free(array), TypeError, /already been freed/);
});

test('bad lengths and values are refused, and take no memory', () => {
  const pack = createPack();
  for (const bad of [-1, 1.5, NaN, 2 ** 40])
    expectRefusal(() => pack.f32(bad), RangeError, /pack\.f32/);
  for (const bad of ['3', null, undefined, {}, [1, '2']])
    expectRefusal(() => pack.f32(bad), TypeError, /pack\.f32: values/);
  for (const bad of [-1, 0.5, 2 ** 32])
    expectRefusal(() => pack.u32([0, bad]), RangeError, /values\[1\]/);
  for (const bad of [-(2 ** 31) - 1, 0.5, 2 ** 31])
    expectRefusal(() => pack.i32([0, bad]), RangeError, /values\[1\]/);
  expectRefusal(() => pack.lattice(4, { position: 3, mass: 0 }), RangeError, /fields\.mass/);
  expect(pack.bytesInUse).toBe(0);
});

test('a disposed pack refuses every call', () => {
  const pack = createPack();
  const array = pack.f32([1]);
  pack[Symbol.dispose]();
  pack.dispose();
  for (const call of [
    () => pack.f32(1),
    () => pack.free(array),
    () => verletStep(pack, { dim: 1, position: array, previous: new Float32Array(1), dt: 1 }),
  ]) {
    expectRefusal(call, TypeError, /disposed/);
  }
  expect(array[0]).toBe(1);
});

test('random allocations and frees never overlap, and leave one whole gap', () => {
  const commands = fc.array(
    fc.record({ length: fc.nat(3000), victim: fc.nat(), frees: fc.boolean() }),
    { maxLength: 80, size: 'max' },
  );
  fc.assert(
    fc.property(commands, (list) => {
      const pack = createPack({ backend: 'js', maxBytes: 1 << 20 });
      const live = [];
      list.forEach(({ length, victim, frees }, mark) => {
        if (frees && live.length > 0)
          return pack.free(live.splice(victim % live.length, 1)[0].array);
        const array = pack.u32(length);
        expect(array.some(Boolean)).toBe(false);
        live.push({ array: array.fill(mark + 1), mark: mark + 1 });
      });
      for (const { array, mark } of live) {
        expect(array.every((value) => value === mark)).toBe(true);
        pack.free(array);
      }
      expect([pack.bytesInUse, pack.f32(1 << 18).length]).toEqual([0, 1 << 18]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
