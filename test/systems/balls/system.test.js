import * as carom from 'carom';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { randomFloats, seeded } from '../../support/random.js';
import { describeSystem } from '../../core/system/contract.js';
import { buildMixed } from './mixed.js';
import { scenes, soak } from './scenes.js';
import { DT, makeBalls, run, totalEnergy } from './support.js';

const { createPack, writeInstanceMatrices } = carom;

describeSystem('Balls', {
  build: (pack) => buildMixed(pack),
  buildOther: (pack) => buildMixed(pack, { friction: 0.2 }),
  state: (balls) => [balls.position, balls.velocity],
  dt: DT,
  steps: 60,
  fixture: new URL('snapshot-v1.bin', import.meta.url),
  fixtureHash: 'f6fee90a',
});

test.each([{}, { backend: 'js' }, { threads: 2 }, { threads: 4 }])(
  'the pinned scenes have the same bits with %j',
  async (options) => {
    const pack = createPack(options);
    await pack.ready;
    for (const scene of Object.values(scenes))
      expect(hashOf(...scene.run(carom, pack))).toBe(scene.hash);
    pack.dispose();
  },
);

test('the soak scene keeps its energy for 100,000 steps', () => {
  const balls = soak.build(carom, createPack());
  const before = totalEnergy(balls);
  expectClose(totalEnergy(run(balls, 1e5 * soak.dt)), before, 0, 1e-4);
});

test('random scenes stay finite and in their box, gain no speed from nothing, and agree between back ends', () => {
  const packs = [createPack(), createPack({ backend: 'js' })];
  fc.assert(
    fc.property(
      fc.record({
        seed: fc.nat(),
        dim: fc.constantFrom(2, 3),
        count: fc.nat(40),
        scale: fc.constantFrom(0.01, 1, 50),
        spread: fc.constantFrom(1, 3, 30),
        speed: fc.constantFrom(0, 1, 100),
        fall: fc.constantFrom(0, 10),
        friction: fc.constantFrom(0, 0.5),
        dt: fc.constantFrom(1e-3, DT, 0.1),
      }),
      ({ seed, dim, count, scale, spread, speed, fall, friction, dt }) => {
        const random = seeded(seed);
        const side = 8 * scale;
        const options = {
          dim,
          friction,
          position: randomFloats(random, dim * count, scale, side - scale),
          velocity: randomFloats(random, dim * count, -speed * scale, speed * scale),
          radius: randomFloats(random, count, scale / spread, scale),
          mass: randomFloats(random, count, 1, spread * spread),
          restitution: randomFloats(random, count, -0.3, 1.3).map((value) =>
            Math.min(Math.max(value, 0), 1),
          ),
          gravity: [0, -fall * scale, 0].slice(0, dim),
          bounds: { min: Array(dim).fill(0), max: Array(dim).fill(side) },
        };
        const systems = packs.map((pack) => makeBalls(options, pack));
        const [balls, twin] = systems;
        const most =
          balls.energy().kinetic +
          balls.mass.reduce((sum, mass) => sum + mass * fall * scale * side, 0);
        systems.forEach((system) => run(system, 8 * dt, undefined, dt));
        expect(balls.snapshot()).toEqual(twin.snapshot());
        expect(balls.position.every((value) => value >= 0 && value <= Math.fround(side))).toBe(
          true,
        );
        expect(balls.energy().kinetic).toBeLessThanOrEqual(1.001 * most);
        systems.forEach((system) => system.dispose());
      },
    ),
    { seed: 6, numRuns: 80 },
  );
});

describe('adding and removing', () => {
  test('fills an empty system, and moves the last ball into a gap', () => {
    const balls = makeBalls({ position: [], capacity: 3 });
    balls.step(DT);
    expect(
      [0, 1, 2].map((x) =>
        balls.add({
          position: [3 * x, 0],
          velocity: [0, x],
          ...(x === 2 && { radius: 1, mass: 4 }),
        }),
      ),
    ).toEqual([0, 1, 2]);
    expectRefusal(() => balls.add({ position: [0, 0] }), RangeError, /capacity/);
    balls.remove(0);
    balls.step(1);
    expect([balls.count, ...balls.position, ...balls.radius]).toEqual([
      2, 6, 2, 3, 1, 0, 0, 1, 0.5, 0,
    ]);
    expect(balls.energy()).toEqual({ kinetic: 8.5, potential: 0 });
  });

  test('a snapshot brings back the balls that there were', () => {
    const [balls, other] = [0, 1].map(() => buildMixed(createPack()));
    run(balls, 0.6).remove(3);
    balls.remove(20);
    balls.add({ position: [4, 9], radius: 0.9 });
    other.restore(balls.snapshot());
    expect(other.count).toBe(59);
    expect(run(other, 1).snapshot()).toEqual(run(balls, 1).snapshot());
  });

  test.each([
    [(balls) => balls.add({ position: [0, 0] }), TypeError, /Balls\.add: radius/],
    [(balls) => balls.add({ position: [0, NaN], radius: 1 }), RangeError, /position\[1\]/],
    [(balls) => balls.add({ position: [0, 0], radius: 1, spin: 1 }), TypeError, /spin/],
    [(balls) => balls.remove(1), RangeError, /index must be an integer from 0 to 0, got 1/],
  ])('refuses a bad call (%#)', (call, Type, message) => {
    const balls = makeBalls({ position: [0, 0], radius: [1], capacity: 2 });
    const before = balls.snapshot();
    expectRefusal(() => call(balls), Type, message);
    expect(balls.snapshot()).toEqual(before);
  });
});

test.each([
  [{ radius: [1, 0] }, RangeError, /radius\[1\] must be a number above 0/],
  [{ mass: [-1, 1] }, RangeError, /mass\[0\]/],
  [{ restitution: [1, 1.5] }, RangeError, /restitution\[1\]/],
  [{ restitution: undefined }, TypeError, /restitution/],
  [{ velocity: [0, 0] }, RangeError, /velocity must have length 4/],
  [{ bounds: { min: [0, 5], max: [9, 5] } }, RangeError, /bounds\.max\[1\]/],
  [{ bounds: { min: [0, NaN], max: [9, 5] } }, RangeError, /bounds\.min\[1\]/],
  [
    { bounds: { min: [0, 0], max: [9, 1] }, radius: [0.5, 0.6] },
    RangeError,
    /radius\[1\] must be at most 0\.5/,
  ],
  [
    { obstacles: [{ type: 'sphere', center: [0, 0], radius: -1 }] },
    RangeError,
    /obstacles\[0\]\.radius/,
  ],
  [{ capacity: 1 }, RangeError, /capacity/],
  [{ dim: 1 }, RangeError, /dim/],
  [{ spin: 0 }, TypeError, /spin/],
])('refuses the options %j', (options, Type, message) => {
  const pack = createPack();
  expectRefusal(() => makeBalls({ position: [0, 0, 3, 0], ...options }, pack), Type, message);
  expect(pack.bytesInUse).toBe(0);
});

test.each([
  ['position', 0, NaN, 0],
  ['position', 119, Infinity, 59],
  ['velocity', 51, NaN, 25],
  ['radius', 59, 0, 59],
  ['mass', 7, NaN, 7],
  ['restitution', 13, 2, 13],
])('step names the ball when %s[%s] is set to %s', (name, entry, value, ball) => {
  const balls = run(buildMixed(createPack()), 0.2);
  balls[name][entry] = value;
  const before = hashOf(balls.position, balls.velocity);
  expectRefusal(
    () => balls.step(DT),
    RangeError,
    new RegExp(`${name}\\[${entry}\\] \\(ball ${ball}\\)`),
  );
  expect(hashOf(balls.position, balls.velocity)).toBe(before);
});

test('says why a mass above 0 can still be too small', () => {
  expectRefusal(
    () => makeBalls({ position: [0, 0], mass: 1e-40 }),
    RangeError,
    /mass.*got 1e-40 \(beyond f32\)/,
  );
});

test('refuses a step so long that it would overflow', () => {
  expectRefusal(
    () => buildMixed(createPack()).step(1e30),
    RangeError,
    /dt must be a number from 0 to 1e6/,
  );
});

describe('writeInstanceMatrices', () => {
  test.each([
    [[1, 2, 3, 4, 5, 6]],
    [
      [
        [1, 4],
        [2, 5],
        [3, 6],
      ],
    ],
  ])('writes the positions %j, and scales', (position) => {
    const out = new Float32Array(33).fill(9);
    writeInstanceMatrices({ dim: 3, position, scale: [2, 3], out });
    expect([...out]).toEqual([
      2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1, 3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 4, 5, 6,
      1, 9,
    ]);
  });

  test('turns the first `count` items in 2D', () => {
    const out = new Float64Array(16);
    writeInstanceMatrices({
      dim: 2,
      position: [1, 2, 3, 4],
      scale: 2,
      angle: [Math.PI / 2, 0],
      count: 1,
      out,
    });
    expectClose(out, [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 0, 1], 1e-12);
  });

  test.each([
    [{ out: new Float32Array(31) }, RangeError, /out/],
    [{ out: [] }, TypeError, /out/],
    [{ count: 3 }, RangeError, /count/],
    [{ scale: [1] }, RangeError, /scale/],
  ])('refuses bad arguments (%#)', (args, Type, message) => {
    expectRefusal(
      () =>
        writeInstanceMatrices({
          dim: 2,
          position: [1, 2, 3, 4],
          out: new Float32Array(32),
          ...args,
        }),
      Type,
      message,
    );
  });
});
