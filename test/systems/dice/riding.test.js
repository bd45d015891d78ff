import { createPack, DiceBoxes } from 'carom';
import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import {
  build,
  GRAVITY,
  invariantsOf,
  leastGap,
  relativePose,
  run,
  stateOf,
  worldOf,
} from './measures.js';
import { liveArrays, throws } from './scenes.js';

const ROUGH = { gravity: GRAVITY, restitution: 0.5, friction: 0.5 };

/** The die lies at (x, −0.75) and turns with its box. */
const turning = (spin, x, box) =>
  worldOf(
    { position: [x, -0.75], velocity: [0.75 * spin, x * spin], angularVelocity: spin },
    { angularVelocity: spin, ...box },
  );

test.each([20, -60, 600])('a die in the corner of a box at %d rad/s goes round with it', (spin) => {
  const system = run(build([turning(spin, 0.75)], ROUGH), 600);
  expectClose(relativePose(system), [0.75, -0.75, 0], 1e-3);
  const [x, y] = system.dice.position;
  expectClose(system.dice.velocity, [-spin * y, spin * x], 1e-6 * Math.abs(spin));
  expect([system.isResting(0), system.impacts.count]).toEqual([true, 0]);
});

test.each([1.01, 0.99])('at %d of the least spin that friction needs, as Coulomb says', (share) => {
  // The load is ω²d + g·cos θ, and friction must supply g·sin θ.
  const least = Math.sqrt((9.81 * Math.hypot(1, 1 / 0.5)) / 0.75);
  const system = run(build([turning(share * least, 0)], ROUGH), 60);
  expect(Math.abs(relativePose(system)[0]) < 1e-5).toBe(share > 1);
});

test('a box on an axle slows as it lifts its die, and keeps the energy', () => {
  const world = turning(8, 0.75, { inertia: 3 });
  const system = build([world], ROUGH);
  const energy = () => invariantsOf(world, stateOf(system), GRAVITY).energy;
  const start = energy();
  let slowest = Infinity;
  run(system, 300, 1 / 60, () => {
    expectClose(energy(), start, 0, 2e-4);
    slowest = Math.min(slowest, system.boxes.angularVelocity[0]);
  });
  const lift = 0.75 + 0.75 * Math.SQRT2;
  expectClose(slowest, Math.sqrt(64 - (2 * 9.81 * lift) / (3 + 2 * 0.75 ** 2 + 1 / 24)), 1e-3);
});

test('a free box and the die in its corner keep their energy and both momenta', () => {
  const world = turning(30, 0.75, { mass: 3 });
  const system = build([world], { restitution: 0.5, friction: 0.5 });
  const totals = () => Object.values(invariantsOf(world, stateOf(system))).flat();
  const before = totals();
  run(system, 120);
  expectClose(totals(), before, 0, 1e-4);
  expectClose(relativePose(system), [0.75, -0.75, 0], 1e-4);
});

test('thrown dice settle in spinning boxes of every kind, alike on both back ends', () => {
  const kinds = [{}, { inertia: 50 }, { mass: 30, force: [0, 31 * 9.81], torque: 9 }];
  const worlds = kinds.flatMap((kind) =>
    throws(7, 2, (random) => ({ angularVelocity: random(8, 40), ...kind })),
  );
  const [system, twin] = ['wasm', 'js'].map((backend) =>
    run(new DiceBoxes(createPack({ backend }), { worlds, ...ROUGH }), 200),
  );
  expect(hashOf(...liveArrays(twin))).toBe(hashOf(...liveArrays(system)));
  worlds.forEach((world, index) => {
    expect(system.isResting(index)).toBe(true);
    expectClose(leastGap(world, system, index), 0, 1e-4);
  });
});
