import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  down,
  DT,
  floorOf,
  G,
  gas,
  lattice,
  list,
  makeBalls,
  point,
  run,
  topSpeed,
  totalEnergy,
  vectorOf,
  worstOverlap,
} from './support.js';

describe.each([2, 3])('in %dD', (dim) => {
  test('a force bends a ball along its own parabola, until it is changed', () => {
    const balls = makeBalls({
      dim,
      position: [...point(dim, 0, 0), ...point(dim, 0, 50)],
      mass: 2,
      gravity: down(dim),
    });
    balls.force[0] = 6;
    run(balls, 1);
    expectClose(balls.position, [...point(dim, 1.5, -G / 2), ...point(dim, 0, 50 - G / 2)], 1e-3);
  });

  test('a gas with a steady force on each ball keeps its energy, with the work counted', () => {
    const random = seeded(dim);
    const balls = makeBalls(gas({ dim, across: dim === 2 ? 12 : 5, pitch: 1.8, speed: 4 }));
    balls.force.forEach((_, entry) => (balls.force[entry] = random(-5, 5)));
    const energy = () =>
      totalEnergy(balls) -
      balls.force.reduce((sum, force, entry) => sum + force * balls.position[entry], 0);
    const before = energy();
    run(balls, 3, () => expect(worstOverlap(balls)).toBeLessThan(0.01));
    expectClose(energy(), before, 1e-3 * totalEnergy(balls));
  });

  test('a heap that a force holds together comes to rest', () => {
    const balls = makeBalls({
      dim,
      position: lattice({
        dim,
        count: 216,
        across: dim === 2 ? 15 : 6,
        pitch: 0.13,
        jitter: 0.01,
        origin: -0.4,
      }),
      radius: 0.05,
      restitution: 0.3,
      friction: 0.4,
      rollingFriction: 0.05,
      drag: 5,
    });
    run(balls, 12, () =>
      balls.position.forEach((value, entry) => (balls.force[entry] = -30 * value)),
    );
    expect(topSpeed(balls)).toBe(0);
    expect(worstOverlap(balls)).toBeLessThan(0.04);
    const farthest = Math.max(
      ...list(216, (ball) => Math.hypot(...vectorOf(balls.position, ball, dim))),
    );
    // The balls fill at least a quarter of the sphere round them.
    expect(farthest).toBeLessThan(0.05 * (4 * 216) ** (1 / dim));
  });

  test('a floor bears a weight and a force, whatever the drag', () => {
    const floor = floorOf(dim);
    const balls = makeBalls({
      dim,
      position: point(dim, 0, 0.5),
      force: point(dim, 0, -5),
      drag: 50,
      gravity: down(dim),
      obstacles: [floor],
    });
    expectClose(run(balls, 0.5).reactionOn(floor).force, point(dim, 0, -5 - G), 1e-3);
  });
});

test('two balls at rest that are pulled together meet on time', () => {
  const balls = makeBalls({ position: [0, 0, 1.01, 0], force: [100, 0, -100, 0] });
  balls.step(DT);
  expectClose(balls.impacts.time.subarray(0, balls.impacts.count), [0.01], 1e-5);
});

test.each([0.1, 2, 40, 1000, 1e6])('drag of %d a second gives the true speed and way', (rate) => {
  const balls = makeBalls({ position: [0, 0], mass: 2, drag: 2 * rate, force: [6 * rate, 0] });
  const reached = 1 - Math.exp(-rate);
  run(balls, 1);
  expectClose(
    [balls.velocity[0], balls.position[0]],
    [3 * reached, 3 * (1 - reached / rate)],
    0,
    0.005,
  );
});

test('drag stops a ball after its speed × mass / drag, and it then sleeps', () => {
  const balls = run(makeBalls({ position: [0, 0], velocity: [6, 0], drag: 3 }), 12);
  expectClose(balls.position[0], 2, 0.003);
  expect(balls.velocity[0]).toBe(0);
});

test('drag never adds energy to a gas', () => {
  const balls = makeBalls({ ...gas({ across: 10, pitch: 1.5, speed: 30 }), drag: 1 });
  const before = totalEnergy(balls);
  expectClose(totalEnergy(run(balls, 1)) / before, Math.exp(-2), 1e-3);
});

test('a force follows its ball through remove and a snapshot', () => {
  const options = { position: [0, 0, 5, 0, 10, 0], capacity: 4 };
  const [balls, twin] = [makeBalls(options), makeBalls(options)];
  balls.add({ position: [15, 0], force: [0, 7] });
  balls.remove(0);
  twin.restore(balls.snapshot());
  expect([...twin.force]).toEqual([0, 7, 0, 0, 0, 0, 0, 0]);
});

test('a force or a drag that is out of range is refused by name', () => {
  const balls = makeBalls({ position: [0, 0, 5, 0] });
  balls.force[3] = NaN;
  expectRefusal(() => balls.step(DT), RangeError, /force\[3\] \(ball 1\)/);
  balls.force[3] = 1e20;
  expectRefusal(() => balls.step(DT), RangeError, /force \/ mass \(ball 1\) must be at most 1e9/);
  expect([...balls.position]).toEqual([0, 0, 5, 0]);
  expectRefusal(() => makeBalls({ position: [], drag: -1 }), RangeError, /drag/);
});
