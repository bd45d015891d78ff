import * as carom from 'carom';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { seeded } from '../../support/random.js';
import { describeSystem } from '../../core/system/contract.js';
import {
  build,
  GRAVITY,
  invariantsOf,
  leastGap,
  run,
  stateOf,
  turned,
  worldOf,
} from './measures.js';
import { liveArrays, scenes, soak, throws } from './scenes.js';

const { createPack, DiceBoxes } = carom;
const ROUGH = { gravity: GRAVITY, restitution: 0.3, friction: 0.4 };
const hash = (system) => hashOf(...liveArrays(system));

/** After a second some of these dice fly, some slide and some sleep. */
const mixed = (count) =>
  throws(21, count, (random) =>
    random() < 0.4 ? { mass: 5, force: [0, 6 * 9.81], torque: 0.5 } : {},
  );

describeSystem('DiceBoxes', {
  build: (pack) => new DiceBoxes(pack, { worlds: mixed(11), ...ROUGH }),
  buildOther: (pack) => new DiceBoxes(pack, { worlds: mixed(11), ...ROUGH, friction: 0.5 }),
  state: liveArrays,
  dt: 1 / 60,
  steps: 60,
  fixture: new URL('snapshot-v1.bin', import.meta.url),
  fixtureHash: 'bda9f024',
});

describe.each([{ backend: 'wasm' }, { backend: 'js' }, { threads: 2 }, { threads: 4 }])(
  'with %j',
  (options) => {
    test.each(Object.keys(scenes))('%s has its pinned hash', async (name) => {
      const pack = createPack(options);
      await pack.ready;
      expect(hashOf(...scenes[name].run(carom, pack))).toBe(scenes[name].hash);
      pack.dispose();
    });
  },
);

test('interpolate draws dice and boxes between two steps, also after a restore', () => {
  const still = { mass: 1, position: [0, 0] };
  const die = { ...still, halfExtents: [0.1, 0.1], velocity: [1, 0], angularVelocity: 80 };
  const box = { ...still, halfExtents: [1, 1], velocity: [0, -2], angularVelocity: 1 };
  const options = { worlds: [{ die, box }], restitution: 1 };
  const [system, twin] = [0, 1].map(() => new DiceBoxes(createPack(), options));
  expect(system.step(0.1).converged).toBe(true);
  twin.restore(system.snapshot());
  const [dice, boxes] = [0, 1].map(() => ({
    position: new Float32Array(2),
    rotation: new Float32Array(1),
  }));
  expectRefusal(() => twin.interpolate(0.25, dice, {}), TypeError, /position/);
  expect([...dice.position]).toEqual([0, 0]);
  twin.interpolate(0.25, dice, boxes);
  expectClose([...dice.position, ...dice.rotation], [0.025, 0, 2], 1e-6);
  expectClose([...boxes.position, ...boxes.rotation], [0, -0.05, 0.025], 1e-6);
});

test('a step says when a die is jammed, which has no answer', () => {
  const die = { mass: 1, inertia: Infinity, halfExtents: [0.9, 0.9], position: [0, 0] };
  const box = { mass: Infinity, halfExtents: [1, 1], position: [0, 0], angularVelocity: 1 };
  const system = new DiceBoxes(createPack(), { worlds: [{ die, box }], restitution: 0.5 });
  expect([system.step(0.05).converged, system.step(0.5).converged]).toEqual([true, false]);
});

test('the soak scene keeps its energy', () => {
  const system = soak.build(carom, createPack());
  const start = system.energy().kinetic;
  expectClose(run(system, 100000, soak.dt).energy().kinetic, start, 0, 2e-5);
});

test('a world does not depend on its neighbours', () => {
  const worlds = mixed(645);
  const together = run(build(worlds, ROUGH), 90);
  for (const i of [0, 1, 2, 3, 127, 128, 513, 644])
    expect(stateOf(run(build([worlds[i]], ROUGH), 90))).toEqual(stateOf(together, i));
});

test('what the user writes to a moving world leaves no trace of its past', () => {
  const fresh = build(mixed(9), { gravity: GRAVITY });
  const used = run(build(mixed(9), { gravity: GRAVITY }), 500);
  liveArrays(used).forEach((array, part) => array.set(liveArrays(fresh)[part]));
  expect(hash(run(used, 60))).toBe(hash(run(fresh, 60)));
});

test.each([[GRAVITY], [[0, 0]]])(
  'a snapshot taken after a write continues like the unbroken run, with gravity %j',
  (gravity) => {
    const worlds = Array(3).fill(worldOf({ position: [0, -0.75] }));
    const [system, twin] = [0, 1].map(() => build(worlds, { ...ROUGH, gravity }));
    run(system, 5).dice.position[1] = 0.1;
    system.boxes.angle[1] = 0.7;
    twin.restore(system.snapshot());
    expect(run(twin, 30).snapshot()).toEqual(run(system, 30).snapshot());
  },
);

test('energy is that of the formula, with default inertias, and leaves out what is immovable', () => {
  const worlds = mixed(7);
  const system = run(build(worlds, ROUGH), 20);
  const { kinetic, potential } = system.energy();
  const total = (gravity) =>
    worlds.reduce(
      (sum, world, i) => sum + invariantsOf(world, stateOf(system, i), gravity).energy,
      0,
    );
  expectClose([kinetic, kinetic + potential], [total([0, 0]), total(GRAVITY)], 0, 1e-6);
});

test('no worlds at all will do', () => {
  const system = run(build([]), 2);
  system.restore(system.snapshot());
  expect([
    system.count,
    system.impacts.count,
    system.energy().kinetic,
    system.dice.position.length,
  ]).toEqual([0, 0, 0, 0]);
});

test('one long step does what many short ones do', () => {
  const [long, short] = [1, 600].map((steps) =>
    run(build([worldOf({ velocity: [1, 0] })], ROUGH), steps, 10 / steps),
  );
  expectClose(long.dice.position, short.dice.position, 1e-3);
  expectRefusal(() => long.step(61), RangeError, /dt must be at most 60, got 61/);
});

test.each([NaN, Infinity, 1e38])(
  '%d written into one world neither hangs nor reaches another',
  (bad) => {
    const system = build(mixed(16), ROUGH);
    const twin = run(build(mixed(16), ROUGH), 20);
    liveArrays(system).forEach((array, world) => (array[(world * array.length) / 16] = bad));
    run(system, 20);
    for (let i = 10; i < 16; i++) expect(stateOf(system, i)).toEqual(stateOf(twin, i));
  },
);

test('a pack with checks refuses to step a state that is not finite', () => {
  const system = new DiceBoxes(createPack({ checks: true }), { worlds: mixed(3), ...ROUGH });
  system.boxes.torque[2] = NaN;
  expectRefusal(
    () => system.step(0.01),
    RangeError,
    /boxes\.torque\[2\] must be a finite number, got NaN/,
  );
});

test.each([
  [
    worldOf({ halfExtents: [1.1, 1.1] }),
    RangeError,
    /worlds\[1\]\.die does not fit.*\[1,1\].*got halfExtents \[1.1,1.1\]/,
  ],
  [worldOf({ position: [0.7501, 0] }), RangeError, /worlds\[1\]\.die starts outside.*\[0.7501,0\]/],
  [worldOf({ halfExtents: [0.9, 0.9], angle: 0.5 }), RangeError, /worlds\[1\]\.die starts outside/],
  [
    worldOf({ mass: 0 }),
    RangeError,
    /worlds\[1\]\.die\.mass must be a number above 0, or Infinity, got 0/,
  ],
  [
    worldOf({ mass: Infinity }),
    RangeError,
    /worlds\[1\]\.box\.mass must be finite when the die is immovable/,
  ],
  [worldOf({}, { inertia: -1 }), RangeError, /worlds\[1\]\.box\.inertia/],
  [worldOf({}, { inertia: null }), TypeError, /worlds\[1\]\.box\.inertia/],
  [worldOf({ halfExtents: [0.1, 0] }), RangeError, /worlds\[1\]\.die\.halfExtents\[1\]/],
  [worldOf({ position: undefined }), TypeError, /worlds\[1\]\.die\.position/],
  [worldOf({ velocity: [1, 2, 3] }), RangeError, /worlds\[1\]\.die\.velocity must have length 2/],
  [worldOf({}, { torque: NaN }), RangeError, /worlds\[1\]\.box\.torque/],
  [worldOf({ force: [0, 1] }), TypeError, /worlds\[1\]\.die\.force is an unknown key/],
  [{ ...worldOf(), lid: true }, TypeError, /worlds\[1\]\.lid is an unknown key/],
  [{ die: worldOf().die }, TypeError, /worlds\[1\]\.box must be an object/],
  [null, TypeError, /worlds\[1\] must be an object/],
])('refuses bad world %#, naming it, and leaves the pack empty', (world, Type, message) => {
  const pack = createPack();
  expectRefusal(
    () => new DiceBoxes(pack, { worlds: [worldOf(), world], restitution: 1 }),
    Type,
    message,
  );
  expect(pack.bytesInUse).toBe(0);
});

test.each([
  [{ worlds: {} }, TypeError, /worlds must be an array/],
  [{ restitution: undefined }, TypeError, /restitution/],
  [{ restitution: 1.1 }, RangeError, /restitution/],
  [{ friction: [0.1, 0.2] }, RangeError, /friction must have length 1/],
  [{ gravity: [0, -9.81, 0] }, RangeError, /gravity/],
  [{ allowLeaning: 1 }, TypeError, /allowLeaning/],
  [{ dim: 2 }, TypeError, /dim is an unknown key/],
])('refuses the option %j', (options, Type, message) =>
  expectRefusal(() => build([worldOf()], options), Type, message),
);

test('refuses a question about a world that is not there', () => {
  const system = build([worldOf()]);
  for (const question of ['isResting', 'sideUp'])
    expectRefusal(() => system[question](1), RangeError, /world must be an integer from 0 to 0/);
});

test('accepts a die set against a wall far from the origin, though f32 rounds it through', () => {
  const worlds = Array.from({ length: 50 }, (_, i) => {
    const [x, y] = turned([0.03, -0.09], 7.1 * i);
    const centre = [100.3 + i, -77.7];
    const die = {
      halfExtents: [0.01, 0.01],
      position: [centre[0] + x, centre[1] + y],
      angle: 7.1 * i,
    };
    return worldOf(die, { halfExtents: [0.1, 0.1], position: centre, angle: 7.1 * i });
  });
  expect(run(build(worlds), 1).energy().kinetic).toBe(0);
});

test('random worlds stay inside, gain no energy, and agree between back ends', () => {
  const packs = ['wasm', 'js'].map((backend) => createPack({ backend }));
  const scene = fc.record({
    seed: fc.nat(),
    restitution: fc.constantFrom(0, 0.5, 1),
    friction: fc.constantFrom(0, 0.3, 2),
    isFree: fc.boolean(),
  });
  fc.assert(
    fc.property(scene, ({ seed, restitution, friction, isFree }) => {
      const random = seeded(seed);
      const gravity = isFree ? [0, 0] : GRAVITY;
      const worlds = Array.from({ length: 5 }, () => {
        const [a, b, angle] = [random(0.05, 1), random(0.05, 1), random(-3, 3)];
        const cos = Math.abs(Math.cos(angle));
        const sin = Math.abs(Math.sin(angle));
        const halfExtents = [a * cos + b * sin, a * sin + b * cos].map(
          (reach) => reach + 10 ** random(-2, 0),
        );
        const die = {
          halfExtents: [a, b],
          angle,
          velocity: [random(-3, 3), random(1, 3)],
          angularVelocity: random(-5, 5),
        };
        return worldOf(die, { halfExtents, mass: isFree ? 10 ** random(-1, 2) : Infinity });
      });
      const [system, twin] = packs.map(
        (pack) => new DiceBoxes(pack, { worlds, gravity, restitution, friction }),
      );
      const energies = () =>
        worlds.map((world, i) => invariantsOf(world, stateOf(system, i), gravity).energy);
      const start = energies();
      expect(hash(run(twin, 90))).toBe(hash(run(system, 90)));
      energies().forEach((energy, i) => {
        expect(energy).toBeLessThan(start[i] + 1e-3);
        expect(leastGap(worlds[i], system, i)).toBeGreaterThan(-1e-5);
      });
      [system, twin].forEach((each) => each.dispose());
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('new gravity wakes a sleeping die, which then falls as ½gt² says', () => {
  const system = run(build([worldOf({ position: [0, -0.75] })], ROUGH), 10);
  expect(system.isResting(0)).toBe(true);
  system.gravity = [0, 2];
  expectClose(system.energy().potential, 1.5, 1e-5);
  expectClose(run(system, 30).dice.position, [0, -0.75 + 0.25], 1e-5);
  system.gravity[0] = NaN;
  expectRefusal(() => system.step(0.01), RangeError, /gravity\[0\] must be a finite number/);
  expectRefusal(() => (system.gravity = [0, 0, 1]), RangeError, /gravity must have length 2/);
});

test('a snapshot brings its gravity, even one that no step has used yet', () => {
  const system = run(build(mixed(9), ROUGH), 200);
  const joiner = build(mixed(9), { ...ROUGH, gravity: [1, 1] });
  system.gravity[0] = 12;
  joiner.restore(system.snapshot().buffer);
  expect(hash(run(joiner, 30))).toBe(hash(run(system, 30)));
});

test('the refusal of a snapshot names the option that differs', () => {
  const bytes = build([worldOf({ mass: 2 })]).snapshot();
  expectRefusal(() => build([worldOf()]).restore(bytes), RangeError, /it differs in mass$/);
});

test('live arrays refuse assignment', () => {
  const { dice, boxes, impacts } = build([worldOf()]);
  for (const [owner, name] of [
    [dice, 'angle'],
    [boxes, 'force'],
    [impacts, 'speed'],
  ])
    expectRefusal(() => (owner[name] = new Float32Array(2)), TypeError, `${name}.set(`);
});

test('the side up is the nearest quarter turn to the direction against gravity', () => {
  const random = seeded(8);
  const system = build([worldOf()]);
  for (let trial = 0; trial < 500; trial++) {
    system.gravity = [random(-9, 9), random(-9, 9)];
    system.dice.angle[0] = random(-1000, 1000);
    const up = Math.atan2(-system.gravity[1], -system.gravity[0]);
    expect(system.sideUp(0)).toBe(Math.round((up - system.dice.angle[0]) / (Math.PI / 2)) & 3);
  }
});
