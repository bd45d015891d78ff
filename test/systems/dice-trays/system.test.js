import * as carom from 'carom';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { seeded } from '../../support/random.js';
import { describeSystem } from '../../core/system/contract.js';
import {
  brick,
  build,
  buildMany,
  cube,
  depthOf,
  everyDie,
  FLOOR,
  lying,
  run,
  SIDE,
  solidOf,
  totalEnergy,
} from './measures.js';
import {
  FELT,
  HALF,
  liveArrays,
  pebble,
  scenes,
  SHAPES,
  soak,
  standard,
  thrownSets,
} from './scenes.js';

const { createPack, DiceTrays } = carom;
const hash = (system) => hashOf(...liveArrays(system));

describeSystem('DiceTrays', {
  build: (pack) => thrownSets(carom, pack, 3),
  buildOther: (pack) => thrownSets(carom, pack, 3, { ...FELT, friction: 0.4 }),
  state: liveArrays,
  dt: 1 / 60,
  steps: 20,
});

describe.each([{ backend: 'wasm' }, { backend: 'js' }, { threads: 2 }, { threads: 4 }])(
  'with %j',
  (options) => {
    test.each(Object.keys(scenes))('%s has its pinned hash', async (name) => {
      const pack = createPack(options);
      soak.build(carom, pack);
      await pack.ready;
      expect(hashOf(...scenes[name].run(carom, pack))).toBe(scenes[name].hash);
      pack.dispose();
    });
  },
);

test('the soak scene keeps its energy', () => {
  const system = soak.build(carom, createPack());
  const start = system.energy().kinetic;
  expectClose(run(system, 100000, soak.dt).energy().kinetic, start, 0, 5e-3);
});

test('a die takes under 1 KB', () => {
  const pack = createPack();
  new DiceTrays(pack, { trays: Array(200).fill({ halfExtents: HALF, dice: [cube()] }), ...FELT });
  expect(pack.bytesInUse / 200).toBeLessThan(1000);
});

test('no trays, and a tray with no dice, will do', () => {
  for (const system of [buildMany(0, []), buildMany(2, [])]) {
    system.trayPosition.fill(1);
    system.restore(run(system, 2).snapshot());
    expect([system.count, system.impacts.count, system.energy().kinetic]).toEqual([0, 0, 0]);
  }
});

test('a sleeping die wakes for a write, and for new gravity', () => {
  const system = run(build([lying()]), 10);
  system.velocity[1] = 1;
  expectClose(run(system, 6).position[1], FLOOR + SIDE / 2 + 0.1 - 9.81 / 200, 3e-5);
  expect(system.isResting(0)).toBe(false);
  expect(run(system, 60).isResting(0)).toBe(true);
  system.gravity = [0, 1, 0];
  expectClose(run(system, 12).position[1], FLOOR + SIDE / 2 + 0.02, 3e-5);
  expectRefusal(() => (system.velocity = [0, 0, 0]), TypeError, /velocity\.set\(/);
});

test('dice that are put outside, or into each other, are moved back and gain no speed', () => {
  const dice = [cube(), cube({ position: [0.05, 0, 0] }), cube({ position: [-0.05, 0, 0] })];
  const system = build(dice, { gravity: [0, 0, 0] });
  system.position.set([7, -3, 0, 0, 0, 0, 0.001, 0, 0]);
  expect(depthOf(run(system, 1), dice.map(solidOf), HALF)).toBeLessThan(0.02);
  expect(system.energy().kinetic).toBe(0);
});

test('a snapshot carries a chosen roll, gravity, and what was written since the last step', () => {
  const dice = SHAPES.map((shape) => standard(shape));
  const [system, joiner] = [build(dice), build(dice, { gravity: [1, 0, 0] })];
  system.roll(0, 5, { faces: [1, 1, 1, 1, 1, 1] });
  joiner.restore(run(system, 10).snapshot());
  expect(everyDie(run(joiner, 200)).map((die) => joiner.faceUp(die))).toEqual([1, 1, 1, 1, 1, 1]);
  system.trayPosition[1] = 0.01;
  system.rotation[0] = 0.5;
  joiner.restore(system.snapshot());
  expect(hash(run(joiner, 20))).toBe(hash(run(system, 20)));
  expectRefusal(
    () => build([cube()]).restore(build([cube({ shape: 'd8' })]).snapshot()),
    RangeError,
    /it differs in shape$/,
  );
});

test.each([NaN, Infinity, 1e38, 1e9])(
  '%d written into one tray neither hangs nor reaches another, and a snapshot cures it',
  (bad) => {
    const [system, twin] = [0, 1].map(() => thrownSets(carom, createPack(), 7));
    const good = system.snapshot();
    liveArrays(system).forEach((array, tray) => (array[(tray * array.length) / 7] = bad));
    expect(run(system, 3).position.slice(-21)).toEqual(run(twin, 3).position.slice(-21));
    system.restore(good);
    expect(hash(run(system, 3))).toBe(hash(twin));
  },
);

test('a pack with checks refuses to step a state that is not finite', () => {
  const system = thrownSets(carom, createPack({ checks: true }), 1);
  system.trayRotation[2] = NaN;
  expectRefusal(() => system.step(0.01), RangeError, /trayRotation\[2\] must be a finite number/);
});

test('interpolate draws dice between two steps, and where a roll or a jump has put them', () => {
  const die = cube({ velocity: [0.6, 0, 0], angularVelocity: [0, 60, 0] });
  const [system, twin] = [0, 1].map(() => buildMany(3, [die], { gravity: [0, 0, 0] }));
  const out = { position: new Float32Array(9), rotation: new Float32Array(12) };
  twin.restore(run(system, 1).snapshot());
  twin.interpolate(0.5, out);
  expectClose(out.position.subarray(0, 3), [0.005, 0, 0], 1e-7);
  expectClose(out.rotation.subarray(0, 4), [0, Math.sin(0.25), 0, Math.cos(0.25)], 1e-5);
  system.gravity = [0, -9.81, 0];
  system.roll(1, 1);
  system.trayPosition[6] = 5;
  system.placeTray(2);
  system.interpolate(0, out);
  expect([...out.position]).toEqual([0, 0, 0, ...system.position.subarray(3)]);
});

test('impacts are listed by tray and time, and those beyond the room are counted', () => {
  const system = buildMany(2, [cube({ velocity: [22.4, 0, 0] })], {
    gravity: [0, 0, 0],
    restitution: 1,
  });
  const { count, dropped, tray, wall, time } = run(system, 1, 0.2).impacts;
  expect([count, dropped, tray[11], tray[12], wall[12], wall[13]]).toEqual([24, 16, 0, 1, 0, 3]);
  expectClose(time.subarray(12, 15), [0.005, 0.015, 0.025], 1e-6);
});

const hull = (points) => cube({ shape: { points } });

test.each([
  [
    hull([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 2, 3, 0]),
    RangeError,
    'shape.points must enclose a volume',
  ],
  [hull([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]), RangeError, 'shape.points must enclose a volume'],
  [hull([]), RangeError, 'shape.points must enclose a volume'],
  [pebble(seeded(1), 65), RangeError, 'shape.points must have at most 64 distinct points'],
  [
    hull([0, 0, 0, 1, 0, 0, 0, 1, NaN, 0, 0, 1]),
    RangeError,
    'shape.points[8] must be a finite number',
  ],
  [cube({ shape: 'd7' }), RangeError, "shape must be one of 'd4'"],
  [cube({ shape: 6 }), TypeError, 'shape must be one of'],
  [cube({ size: undefined }), TypeError, 'size must be'],
  [cube({ mass: 0 }), RangeError, 'mass must be'],
  [cube({ rotation: [0, 0, 0, 0] }), RangeError, 'rotation must be a quaternion that is not 0'],
  [cube({ velocity: [0, 0] }), RangeError, 'velocity must have length 3'],
  [cube({ colour: 'red' }), TypeError, 'colour is an unknown key'],
  [cube({ size: 0.17 }), RangeError, ' does not fit: it must be inside'],
  [cube({ size: 0.1, position: undefined }), RangeError, ' does not fit: it has no position'],
  [
    cube({ position: [0.113, 0, 0] }),
    RangeError,
    ' does not fit where it starts, outside its tray',
  ],
  [
    cube({ position: [0.01, FLOOR + 0.01, 0] }),
    RangeError,
    ' does not fit where it starts: it overlaps dice[0]',
  ],
  [null, TypeError, ' must be an object'],
])('refuses bad die %#, by index, and leaves the pack empty', (die, Type, message) => {
  const pack = createPack();
  const trays = [[cube()], [lying(), die]].map((dice) => ({ halfExtents: HALF, dice }));
  expectRefusal(
    () => new DiceTrays(pack, { trays, ...FELT }),
    Type,
    `DiceTrays: trays[1].dice[1]${message[0] === ' ' ? '' : '.'}${message}`,
  );
  expect(pack.bytesInUse).toBe(0);
});

test.each([
  [{ trays: {} }, TypeError, /trays must be an array/],
  [{ trays: [{ halfExtents: HALF }] }, TypeError, /trays\[0\]\.dice must be an array/],
  [{ trays: [{ halfExtents: [1, 0, 1], dice: [] }] }, RangeError, /trays\[0\]\.halfExtents\[1\]/],
  [
    { trays: [{ halfExtents: HALF, dice: Array(33).fill(cube()) }] },
    RangeError,
    /trays\[0\]\.dice must have at most 32 entries, got 33/,
  ],
  [{ allowLeaning: 0 }, TypeError, /allowLeaning/],
  [{ restitution: undefined }, TypeError, /restitution/],
  [{ friction: [0.1, 0.2] }, RangeError, /friction must have length 1/],
  [{ gravity: [0, -9.81] }, RangeError, /gravity must have length 3/],
])('refuses the options of case %#', (options, Type, message) =>
  expectRefusal(() => build([cube()], options), Type, message),
);

test('refuses a question about a die that is not there', () => {
  const system = build([cube()]);
  for (const question of ['faceUp', 'isResting', 'isCocked'])
    expectRefusal(() => system[question](1), RangeError, /die must be an integer from 0 to 0/);
});

test('random trays stay whole, gain no energy, and agree between back ends', () => {
  const packs = ['wasm', 'js'].map((backend) => createPack({ backend }));
  const scene = fc.record({
    seed: fc.nat(),
    restitution: fc.constantFrom(0, 0.5, 0.9),
    friction: fc.constantFrom(0, 0.3, 1.5),
    allowLeaning: fc.boolean(),
  });
  fc.assert(
    fc.property(scene, ({ seed, ...materials }) => {
      const random = seeded(seed);
      const scale = 10 ** random(-1, 4);
      const coin = { shape: brick([1, 0.15, 1.4]), size: 0.015 };
      const dice = Array.from({ length: 6 }, () => {
        const { shape, size } = [...SHAPES.map((name) => standard(name)), pebble(random, 20), coin][
          Math.floor(random(0, 8))
        ];
        return { shape, size: size * scale * random(0.6, 1.3), mass: scale * 10 ** random(-1, 0) };
      });
      const halfExtents = [random(0.04, 0.08), 0.06, random(0.04, 0.06)].map(
        (half) => half * scale,
      );
      const options = {
        trays: [{ halfExtents, dice }],
        gravity: [0, -9.81 * scale, 0],
        ...materials,
      };
      const [system, twin] = packs.map((pack) => new DiceTrays(pack, options));
      for (const each of [system, twin]) each.roll(0, seed);
      const solids = dice.map(solidOf);
      const slack = 2e-3 * system.energy().kinetic;
      let energy = totalEnergy(system);
      run(system, 60, 1 / 60, (step) => {
        expect(totalEnergy(system)).toBeLessThan(energy + slack);
        energy = Math.min(energy, totalEnergy(system));
        if (step % 6 === 0) expect(depthOf(system, solids, halfExtents)).toBeLessThan(0.06);
      });
      expect(hash(run(twin, 60))).toBe(hash(system));
      [system, twin].forEach((each) => each.dispose());
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
});
