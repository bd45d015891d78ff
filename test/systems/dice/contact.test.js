import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  build,
  GRAVITY,
  invariantsOf,
  leastGap,
  ratesOf,
  relativePose,
  run,
  stateOf,
  turned,
  worldOf,
} from './measures.js';
import { throws } from './scenes.js';

const ROUGH = { gravity: GRAVITY, restitution: 0.5, friction: 0.5 };
const onFloor = (die, box) =>
  worldOf({ position: turned([0, -0.75], box?.angle ?? 0), angle: box?.angle ?? 0, ...die }, box);

test.each([
  [1000, 1, 60],
  [200, 0.03, 60],
  [100, 1, 10],
  [100, 1, 500],
])('%i throws at a scale of %d m and %i Hz come to rest flat', (count, scale, rate) => {
  const worlds = throws(11, count, undefined, scale);
  const system = run(build(worlds, ROUGH), 10 * rate, 1 / rate);
  const sides = [0, 0, 0, 0];
  worlds.forEach((_, i) => {
    const quarters = Math.round(system.dice.angle[i] / (Math.PI / 2));
    expect(system.isResting(i)).toBe(true);
    expectClose(
      [system.dice.position[2 * i + 1] / scale, system.dice.angle[i]],
      [-0.75, (quarters * Math.PI) / 2],
      2e-5,
    );
    expect(system.sideUp(i)).toBe((1 - quarters) & 3);
    sides[system.sideUp(i)]++;
  });
  expect(Math.min(...sides)).toBeGreaterThan(count / 8);
  const before = system.snapshot();
  expect(run(system, 100).snapshot()).toEqual(before);
});

test('a die in flight, at the top of a hop or balanced on a corner is not at rest', () => {
  const worlds = [
    worldOf(),
    onFloor({ velocity: [0, 9.81 / 60] }),
    onFloor({ position: [0, Math.SQRT2 / 4 - 1], angle: Math.PI / 4 }),
    onFloor(),
  ];
  const system = run(build(worlds, ROUGH), 1);
  expect(worlds.map((_, i) => system.isResting(i))).toEqual([false, false, false, true]);
});

test('without gravity, the side up is the one towards the top of the box', () => {
  expect(build([worldOf({ angle: 3 }, { angle: 3 - Math.PI / 2 })]).sideUp(0)).toBe(0);
});

test('a sliding die stops after v²/2μg', () => {
  const system = run(build([onFloor({ position: [-0.5, -0.75], velocity: [3, 0] })], ROUGH), 60);
  expectClose(relativePose(system), [-0.5 + 9 / 9.81, -0.75, 0], 2e-4);
  expect(system.isResting(0)).toBe(true);
});

test('on a slope a die sticks below the angle of friction, and slides above it', () => {
  const system = run(
    build(
      [0.45, 0.55].map((angle) => onFloor({}, { angle })),
      ROUGH,
    ),
    60,
  );
  expectClose(relativePose(system, 0), [0, -0.75, 0], 1e-6);
  expectClose(
    relativePose(system, 1),
    [-4.905 * (Math.sin(0.55) - 0.5 * Math.cos(0.55)), -0.75, 0],
    1e-4,
  );
});

test('a leaning rod is held by friction on two walls, and slips without it', () => {
  const angle = 1.1;
  const arm = turned([0.6, 0.02], angle);
  const foot = turned([-0.6, -0.02], angle);
  const tip = turned([0.6, -0.02], angle);
  const world = worldOf({
    halfExtents: [0.6, 0.02],
    angle,
    position: [1 - Math.max(arm[0], tip[0]), -1 - foot[1]],
  });
  const system = run(
    build([world, world], { ...ROUGH, friction: [0.4, 0], allowLeaning: true }),
    120,
  );
  expectClose(relativePose(system), [...world.die.position, angle], 1e-5);
  expect(system.isResting(0)).toBe(true);
  expect(system.dice.angle[1]).toBeLessThan(0.5);
});

test('a die that topples on a smooth floor keeps its energy and its x', () => {
  const world = worldOf({ angle: 0.7, position: [0, 0.25 * (Math.cos(0.7) + Math.sin(0.7)) - 1] });
  const system = build([world], { gravity: GRAVITY });
  const energy = () => invariantsOf(world, stateOf(system), GRAVITY).energy;
  const start = energy();
  run(system, 120, 1 / 60, () =>
    expectClose([energy(), system.dice.position[0]], [start, 0], 1e-3),
  );
  expect(Math.abs(system.dice.angle[0] - 0.7)).toBeGreaterThan(0.1);
});

test.each([1, 0.5, 0])(
  'in the classroom scene at restitution %d the die never leaves',
  (restitution) => {
    const world = worldOf(
      { position: [0.1, 0.3], angle: 0.4 },
      { mass: 12, force: [0, 13 * 9.81] },
    );
    const sinking = { ...world, box: { ...world.box, force: [0, 12 * 9.81] } };
    const system = build([world, sinking], {
      gravity: GRAVITY,
      restitution,
      friction: restitution < 1 ? 0.3 : 0,
    });
    run(system, 3600, 1 / 60, (step) => {
      system.boxes.torque.fill(40 * Math.cos(step / 20));
      // The second box sinks under the die's weight, and f32 positions coarsen as it goes.
      for (const i of [0, 1])
        expect(leastGap(world, system, i)).toBeGreaterThan(
          -1e-5 - 3e-7 * Math.abs(system.boxes.position[2 * i + 1]),
        );
    });
  },
);

test('an immovable box follows its velocity, whatever the force, and carries a resting die', () => {
  const velocity = [0.7, 0.3];
  const system = run(
    build([onFloor({ velocity }, { velocity, force: [5, 5], torque: 3 })], ROUGH),
    6400,
    1 / 64,
  );
  expectClose([...system.boxes.position, system.boxes.angle[0]], [70, 30, 0], 1e-5);
  expectClose(relativePose(system), [0, -0.75, 0], 1e-5);
  expect(system.isResting(0)).toBe(true);
});

test.each([
  [
    'shaken by its velocity',
    {},
    ({ velocity }, time) => velocity.set([0.4 * Math.sin(5 * time), 0.3 * Math.sin(7 * time)]),
  ],
  [
    'rocked by its angular velocity',
    {},
    ({ angularVelocity }, time) =>
      angularVelocity.fill(0.3 * Math.sin(4 * time) * Math.cos(2 * time)),
  ],
  [
    'shaken by a force',
    { mass: 9, inertia: Infinity },
    ({ force }, time) => force.set([30 * Math.cos(5 * time), 98.1 + 20 * Math.cos(7 * time)]),
  ],
])('a resting die neither creeps nor hops in a box gently %s', (_, box, shake) => {
  const system = build([onFloor({}, box)], ROUGH);
  for (let step = 0; step < 1200; step++) {
    shake(system.boxes, step / 60);
    system.step(1 / 60);
    expectClose(relativePose(system), [0, -0.75, 0], 1e-5);
    expect([system.isResting(0), system.impacts.count]).toEqual([true, 0]);
  }
});

test('thrown dice come to rest in a box that is being shaken', () => {
  const system = build(throws(12, 100), ROUGH);
  run(system, 600, 1 / 60, (step) => system.boxes.velocity.fill(0.4 * Math.sin(step / 12)));
  const start = relativePose(system);
  run(system, 600, 1 / 60, (step) => system.boxes.velocity.fill(0.4 * Math.sin(50 + step / 12)));
  expectClose(relativePose(system), start, 1e-5);
  for (let i = 0; i < 100; i++) expect(system.isResting(i)).toBe(true);
});

test('a die is held against the wall of a spinning box', () => {
  const world = onFloor({ velocity: [7.5, 0], angularVelocity: 10 }, { angularVelocity: 10 });
  const system = run(build([world], { restitution: 0.5, friction: 0.5 }), 600);
  expectClose(relativePose(system), [0, -0.75, 0], 1e-4);
  expect(system.isResting(0)).toBe(true);
});

test('a die that nearly fills its box comes to rest', () => {
  const worlds = [0.9, 0.99, 0.9999, 1].map((half) =>
    worldOf({ halfExtents: [half, half], velocity: [2, 1], angularVelocity: 3 }),
  );
  const system = run(build(worlds, ROUGH), 300);
  worlds.forEach((world, i) => {
    expect(system.isResting(i)).toBe(true);
    expectClose(leastGap(world, system, i), 0, 1e-5);
  });
});

test('writing to a resting world wakes it', () => {
  const system = run(build(Array(4).fill(onFloor()), ROUGH), 5);
  system.dice.position[1] = 0;
  system.dice.velocity[3] = 2;
  system.boxes.velocity[5] = 2;
  system.boxes.position[7] = -0.5;
  run(system, 1, 0.1);
  expectClose(
    [1, 3, 5, 7].map((at) => system.dice.velocity[at]),
    [0, 2, 3, 0].map((speed) => speed - 0.981),
    1e-5,
  );
  expect([0, 1, 2, 3].some((i) => system.isResting(i))).toBe(false);
});

test.each([
  [[0.25, 0.25], 0],
  [[0.9, 0.8], 0],
  [[1.3, 0.05], Math.PI / 4],
])('a die of %j that is written outside is put back, with no speed', (halfExtents, angle) => {
  const world = worldOf({ halfExtents, angle });
  const system = build(Array(40).fill(world));
  system.dice.position.fill(7);
  system.dice.angle.forEach((_, i) => (system.dice.angle[i] = 0.17 * i));
  run(system, 1);
  for (let i = 0; i < 40; i++) {
    expectClose(leastGap(world, system, i), 0, 1e-5);
    expectClose(ratesOf(stateOf(system, i)), Array(6).fill(0), 0);
  }
});
