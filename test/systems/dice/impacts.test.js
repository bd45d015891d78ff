import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  build,
  coordinatesOf,
  gapOf,
  GRAVITY,
  invariantsOf,
  leastGap,
  massesOf,
  ratesOf,
  relativePose,
  run,
  stateOf,
  worldOf,
} from './measures.js';
import { throws } from './scenes.js';

const reference = JSON.parse(readFileSync(new URL('reference.json', import.meta.url), 'utf8'));
const buildCase = ({ die, box, gravity, restitution }) =>
  build([{ die, box }], { gravity, restitution });
const numbersOf = (state) => [...coordinatesOf(state), ...ratesOf(state)];
const listed = ({ impacts }, name) => [...impacts[name].subarray(0, impacts.count)];

describe.each(reference.singleImpacts)('the single impact $name', (given) => {
  test.each([1, 4])('matches the reference in %i steps', (steps) => {
    expectClose(
      numbersOf(stateOf(run(buildCase(given), steps, given.duration / steps))),
      numbersOf(given.samples[0]),
      2e-5,
    );
  });

  test.each([1 / 60, 1e-7])('is listed in a step of %d s', (dt) => {
    const system = run(buildCase(given), 1, dt);
    expect(['world', 'corner', 'wall'].map((name) => listed(system, name))).toEqual([
      [0],
      [given.corner],
      [given.wall],
    ]);
    expectClose(
      ['time', 'speed', 'impulse'].flatMap((name) => listed(system, name)),
      [0, given.approachSpeed, given.impulse],
      1e-5,
    );
  });

  test('satisfies the Lagrangian impact equations', () => {
    const system = run(buildCase({ ...given, restitution: 1 }), 1, 1e-6);
    const q = coordinatesOf(given);
    const masses = massesOf(given);
    const [before, after] = [given, stateOf(system)].map(ratesOf);
    const gapAt = (axis, shift) =>
      gapOf(
        given,
        q.map((value, i) => value + (i === axis ? shift : 0)),
        given.corner,
        given.wall,
      );
    const gradient = q.map((_, axis) => (gapAt(axis, 1e-6) - gapAt(axis, -1e-6)) / 2e-6);
    const jump = masses.map((mass, i) => mass * (after[i] - before[i]));
    const multiplier = Math.hypot(...jump) / Math.hypot(...gradient);
    expect(multiplier).toBeGreaterThan(1);
    expectClose(
      jump,
      gradient.map((slope) => multiplier * slope),
      1e-5,
    );
    expectClose(
      invariantsOf(given, stateOf(system)).energy,
      invariantsOf(given, given).energy,
      0,
      1e-6,
    );
  });
});

describe.each(reference.trajectories)('the trajectory $name', (given) => {
  test.each([4, 60, 240])('matches the reference at %i steps a second', (rate) => {
    const system = buildCase(given);
    const impacts = [];
    let step = 0;
    for (const sample of given.samples) {
      for (; step < Math.round(sample.time * rate); step++) {
        system.step(1 / rate);
        impacts.push(
          ...listed(system, 'time').map((time, i) => [
            step / rate + time,
            system.impacts.corner[i],
            system.impacts.wall[i],
          ]),
        );
      }
      expectClose(numbersOf(stateOf(system)), numbersOf(sample), 2e-3);
    }
    expectClose(
      impacts.flat(),
      given.impacts.flatMap(({ time, corner, wall }) => [time, corner, wall]),
      1e-4,
    );
  });

  test.each([
    ['100 m from the origin', 100, 0],
    ['after 1,000 turns', 0, 2000 * Math.PI],
  ])('is the same %s', (_, shift, winding) => {
    const far = (body) => ({
      ...body,
      position: body.position.map((x) => x + shift),
      angle: Math.fround(body.angle + winding),
    });
    const near = (body) => ({ ...body, angle: far(body).angle - winding });
    const [distant, home] = [far, near].map((move) =>
      buildCase({ ...given, die: move(given.die), box: move(given.box) }),
    );
    for (const system of [distant, home]) run(system, 240 * given.duration, 1 / 240);
    expectClose(ratesOf(stateOf(distant)), ratesOf(stateOf(home)), 2e-3);
    expectClose(relativePose(distant), relativePose(home), 2e-3);
  });
});

describe('with no forcing', () => {
  const worlds = throws(7, 101, (random) => ({
    mass: 10 ** random(-2, 2),
    angle: random(-3, 3),
    angularVelocity: random(-2, 2),
  }));

  test.each([
    [1, 0],
    [0.6, 0],
    [0, 0],
    [1, 0.4],
    [0.5, 1.5],
  ])(
    'restitution %d and friction %d keep both momenta and add no energy',
    (restitution, friction) => {
      const system = build(worlds, { restitution, friction });
      const measure = (world, i) => invariantsOf(world, stateOf(system, i));
      const start = worlds.map(measure);
      run(system, 600);
      worlds.map(measure).forEach(({ energy, momentum, angularMomentum }, i) => {
        const scale = Math.sqrt(2 * start[i].energy * (1 + worlds[i].box.mass));
        expectClose(
          [...momentum, angularMomentum],
          [...start[i].momentum, start[i].angularMomentum],
          1e-4 * scale,
        );
        expect(energy / start[i].energy).toBeLessThan(1 + 1e-4);
        if (restitution === 1 && friction === 0)
          expect(energy / start[i].energy).toBeGreaterThan(1 - 1e-4);
        expect(leastGap(worlds[i], system, i)).toBeGreaterThan(-2e-5);
      });
    },
  );
});

test.each([1, 0.5, 0])('a flat landing at restitution %d leaves without spin', (restitution) => {
  const worlds = [
    [0.25, 0.25],
    [0.02, 0.25],
    [0.6, 0.25],
  ].map((halfExtents) => worldOf({ halfExtents, position: [0.3, -0.7], velocity: [0, -6] }));
  worlds.push(worldOf({ position: [0.3, -0.7], velocity: [0, -6], angle: Math.PI / 2 }));
  for (const friction of [0, 0.5]) {
    const system = run(build(worlds, { restitution, friction }), 1);
    worlds.forEach((_, i) =>
      expectClose(ratesOf(stateOf(system, i)).slice(0, 3), [0, 6 * restitution, 0], 1e-5),
    );
    expectClose(listed(system, 'impulse'), Array(8).fill(3 * (1 + restitution)), 1e-4);
  }
});

test('a die thrown squarely into a corner of the box comes straight back', () => {
  const system = run(build([worldOf({ velocity: [3, 3] })]), 30);
  expectClose(numbersOf(stateOf(system)).slice(0, 9), [0, 0, 0, 0, 0, 0, -3, -3, 0], 1e-5);
});

test('a corner that would dip through a wall and return within a step strikes it', () => {
  const system = run(build([worldOf({ position: [0, -0.66], angularVelocity: 30 * Math.PI })]), 1);
  const angle = Math.asin(0.34 / Math.hypot(0.25, 0.25)) - Math.PI / 4;
  expectClose(listed(system, 'time').slice(0, 1), [angle / (30 * Math.PI)], 1e-7);
});

test('long steps miss none of the impacts that short ones find, in boxes that are pushed and spun', () => {
  const box = (random) => ({
    mass: 3,
    angularVelocity: random(-20, 20),
    force: [random(-90, 90), random(-90, 90)],
    torque: random(-200, 200),
  });
  const worlds = throws(9, 2000, box).map((world) => ({
    ...world,
    die: { ...world.die, angularVelocity: 5 * world.die.angularVelocity },
  }));
  const [coarse, fine] = [4, 256].map((steps) => {
    const system = build(worlds);
    const first = Array(worlds.length).fill(1);
    run(system, steps, 0.125 / steps, (step) => {
      listed(system, 'world').forEach(
        (world, i) =>
          (first[world] = Math.min(first[world], (0.125 * step) / steps + system.impacts.time[i])),
      );
    });
    return first;
  });
  expect(fine.filter((time) => time < 1).length).toBeGreaterThan(300);
  expectClose(coarse, fine, 1e-4);
});

test.each([
  [
    'thrown at 100 m/s',
    worldOf(
      { velocity: [80, 60], angle: 0.3, angularVelocity: 40 },
      { mass: 5, velocity: [-16, -12] },
    ),
  ],
  [
    'too long to turn round',
    worldOf({ halfExtents: [1.2, 0.05], angle: Math.PI / 4, velocity: [1, 0], angularVelocity: 5 }),
  ],
  [
    '1 mm smaller than its box',
    worldOf({ halfExtents: [0.9995, 0.9995], velocity: [2, 1], angularVelocity: 1 }, { mass: 3 }),
  ],
  [
    'exactly as large as its box',
    worldOf({ halfExtents: [1, 1], velocity: [2, 1], angularVelocity: 1 }),
  ],
  ['that cannot turn', worldOf({ inertia: Infinity, angle: 0.4, velocity: [3, 2] }, { mass: 2 })],
  ['that is immovable', worldOf({ mass: Infinity, angle: 0.4 }, { mass: 2, velocity: [3, 2] })],
  ['in a box on an axle', worldOf({ angle: 0.4, velocity: [3, 2] }, { inertia: 0.5 })],
])('a die %s stays inside and keeps its energy', (_, world) => {
  const system = build([world]);
  const start = invariantsOf(world, stateOf(system)).energy;
  run(system, 120, 1 / 60, () => expect(leastGap(world, system)).toBeGreaterThan(-2e-5));
  expectClose(invariantsOf(world, stateOf(system)).energy, start, 0, 1e-4);
});

test.each([1, 1e-3])(
  'elastic dice under gravity keep their energy, at a scale of %d m',
  (scale) => {
    const worlds = throws(8, 50, undefined, scale);
    const system = build(worlds, { gravity: GRAVITY });
    const energies = () =>
      worlds.map((world, i) => invariantsOf(world, stateOf(system, i), GRAVITY).energy);
    const start = energies();
    run(system, 600);
    expectClose(energies(), start, 1e-4 * 9.81 * scale);
  },
);

test('friction at an impact stops the slip if it can, and otherwise obeys Coulomb', () => {
  const worlds = [0.5, 4].map((vx) => worldOf({ position: [0, -0.75], velocity: [vx, -2] }));
  const system = run(build(worlds, { restitution: 0.5, friction: 0.3 }), 1, 1e-3);
  expectClose(system.dice.velocity, [0, 1, 4 - 0.3 * 1.5 * 2, 1], 1e-5);
});

test('flight keeps its accuracy over thousands of radians and far from the origin', () => {
  const dt = 1 / 64;
  const body = { position: [100, 100], velocity: [1e-4, 0], angularVelocity: 37.3 };
  const system = run(build([worldOf(body, { ...body, angularVelocity: 0 })]), 12800, dt);
  expectClose(system.dice.angle[0], 200 * Math.fround(37.3), 5e-4);
  expectClose(system.dice.position[0], 100.02, 1e-5);
});

test('impacts beyond the room in the list are counted', () => {
  const system = run(build(Array(600).fill(worldOf({ velocity: [90, 0] }))), 1, 0.05);
  // Three flat landings a world, of two corners each.
  expect([system.impacts.count, system.impacts.dropped]).toEqual([1024 + 88 * 6, 512 * 6 - 1024]);
  expect(listed(system, 'world').slice(1023, 1025)).toEqual([170, 512]);
});
