import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import {
  down,
  DT,
  floorOf,
  G,
  lattice,
  list,
  makeBalls,
  point,
  run,
  topSpeed,
  vectorOf,
  worstOverlap,
} from './support.js';

const R = 0.05;
const resting = (balls) => list(balls.count, (ball) => balls.isResting(ball));

/** A ball that is awake on a floor has a trace of speed. One that sleeps has none. */
function expectAsleep(balls) {
  expect(resting(balls)).not.toContain(false);
  expect(topSpeed(balls)).toBe(0);
}

function pitOptions(dim, obstacles, more) {
  return {
    dim,
    position: lattice({ dim, count: 48, across: 4, pitch: 2.3 * R, jitter: 0.1 * R }),
    radius: R,
    restitution: 0.3,
    friction: 0.4,
    rollingFriction: 0.1,
    spinFriction: dim === 3 ? 0.001 : 0,
    gravity: down(dim),
    bounds: { min: point(dim, 0, -50, 0), max: point(dim, 9.2 * R, 50, 9.2 * R) },
    obstacles,
    capacity: 50,
    ...more,
  };
}

function sleepingPit(dim, obstacles = [floorOf(dim)], more = {}) {
  const balls = run(makeBalls(pitOptions(dim, obstacles, more)), 6);
  expectAsleep(balls);
  return balls;
}

const heights = ({ position, count, dim }) => list(count, (ball) => position[dim * ball + 1]);

describe.each([2, 3])('a pit that sleeps, in %dD', (dim) => {
  const slab = () => ({ type: 'box', center: point(dim, 0, -1), halfExtents: point(dim, 2, 1, 2) });

  test('stays to the bit, and weighs on its container', () => {
    const tank = {
      type: 'box',
      center: point(dim, 4.6 * R, 2, 4.6 * R),
      halfExtents: point(dim, 4.6 * R, 2, 4.6 * R),
      inside: true,
    };
    const balls = sleepingPit(dim, [tank], { bounds: undefined });
    const before = balls.position.slice();
    expect(run(balls, 1).position).toEqual(before);
    const { force, torque } = balls.reactionOn(tank);
    expectClose(force, point(dim, 0, -48 * G), 0.05);
    const lever = list(48, (ball) => before[dim * ball] - tank.center[0]).reduce((a, b) => a + b);
    expectClose(torque.at(-1), -G * lever, 0.05);
  });

  const DROPS = {
    goes: (obstacles) => obstacles.pop(),
    'is lowered': ([floor]) => (floor.center[1] -= 9),
    'jumps away': ([floor]) => Object.assign(floor, { center: point(dim, 9, 9), kinematic: false }),
    shrinks: ([floor]) => (floor.halfExtents[1] = 0.001),
    'becomes a sensor': ([floor]) => (floor.sensor = true),
    'leaves its group': ([floor]) => (floor.mask = 0),
    'gives way to another': (obstacles) => (obstacles[0] = { ...slab(), center: point(dim, 9, 9) }),
  };
  test.each(Object.keys(DROPS))('falls freely when its floor %s', (change) => {
    const obstacles = [slab()];
    const balls = sleepingPit(dim, obstacles, { friction: 0.4 });
    const before = heights(balls);
    DROPS[change](obstacles);
    // The walls hold a little of it back for a moment.
    expectClose(
      heights(run(balls, 0.3)).map((y, ball) => y - before[ball]),
      Array(48).fill(-0.045 * G),
      0.1,
    );
  });

  test('falls when the values of its grid change', () => {
    const values = Float32Array.from(list(2 ** dim, (corner) => (corner & 2 ? 1 : -3)));
    const grid = {
      type: 'grid',
      origin: point(dim, -1, -3, -1),
      spacing: 4,
      shape: Array(dim).fill(2),
      values,
    };
    const balls = sleepingPit(dim, [grid]);
    values.forEach((value, corner) => (values[corner] = value + 1));
    expectClose(Math.min(...heights(run(balls, 3))), R - 1, 0.1 * R);
  });

  test('sleeps on while obstacles come, go and move elsewhere', () => {
    const floor = floorOf(dim);
    const rover = { type: 'sphere', center: point(dim, 2, 1), radius: 0.5 };
    const obstacles = [floor];
    const balls = sleepingPit(dim, obstacles);
    const weight = balls.reactionOn(floor).force[1];
    obstacles.unshift(rover);
    run(balls, 0.5, () => (rover.center[1] += DT));
    expectAsleep(balls);
    expectClose(balls.reactionOn(floor).force[1], weight, 0, 1e-5);
  });

  const WRITES = {
    velocity: (balls) => (balls.velocity[dim * 47 + 1] = 2),
    position: (balls) => (balls.position[dim * 47 + 1] += 0.5),
    radius: (balls) => (balls.radius[0] = 0.4 * R),
    force: (balls) => list(48, (ball) => (balls.force[dim * ball + 1] = 2 * G)),
    mask: (balls) => (balls.mask[0] = 0),
    gravity: (balls) => (balls.gravity[1] = G),
    'a ball that is taken out': (balls) => balls.remove(1),
    'a ball that is dropped in': (balls) =>
      balls.add({
        position: point(dim, 0.2, dim === 2 ? 2.5 : 1.8, 0.2),
        velocity: point(dim, 0, -18),
        mass: 0.2,
      }),
  };
  test.each(Object.keys(WRITES))('answers to %s as one that is awake does', (change) => {
    const [asleep, awake] = [true, false].map((sleep) => {
      const balls = run(makeBalls(pitOptions(dim, [floorOf(dim)], { sleep })), 6);
      const before = balls.position.slice();
      WRITES[change](balls);
      const written = balls.position.slice();
      run(balls, 0.1);
      return { before, moved: balls.position.map((value, entry) => value - written[entry]) };
    });
    expectClose(asleep.before, awake.before, 0.02 * R);
    expectClose(asleep.moved, awake.moved, 0.1 * R);
    expect(Math.max(...asleep.moved.map(Math.abs))).toBeGreaterThan(0);
  });

  test('is swept by a paddle that comes from afar', () => {
    const paddle = {
      type: 'box',
      center: point(dim, 0.2, -3, 0.2),
      halfExtents: point(dim, 1, 0.1, 1),
    };
    const balls = sleepingPit(dim, [floorOf(dim), paddle]);
    run(balls, 0.2, () => (paddle.center[1] += 20 * DT));
    balls.step(DT);
    expect(Math.min(...heights(balls))).toBeGreaterThan(paddle.center[1] + 0.1);
  });

  test('does not stir when a ball flies past', () => {
    const balls = sleepingPit(dim);
    const before = heights(balls);
    const top = Math.max(...before);
    const bird = balls.add({
      position: point(dim, 0.2, top + 2.2 * R, 0.2),
      velocity: point(dim, 0, 1),
    });
    run(balls, 0.1, () => expectClose(heights(balls).slice(0, bird), before, 0.01 * R));
  });

  test('refuses a NaN that is written to it', () => {
    const balls = sleepingPit(dim);
    balls.position[3] = NaN;
    expectRefusal(() => balls.step(DT), RangeError, /position\[3\]/);
  });

  test.each([{}, { backend: 'js' }])('keeps its bits across a snapshot with %j', (setup) => {
    const obstacles = [floorOf(dim)];
    const balls = sleepingPit(dim, obstacles);
    balls.add({ position: point(dim, 0.2, 2.5, 0.2) });
    run(balls, 0.1);
    const twin = makeBalls(pitOptions(dim, obstacles), createPack(setup));
    twin.restore(balls.snapshot());
    expect(resting(twin)).toEqual(resting(balls));
    for (const each of [balls, twin]) run(each, 1.5);
    expect(hashOf(twin.snapshot())).toBe(hashOf(balls.snapshot()));
  });
});

test('a write just before a snapshot wakes the copy too', () => {
  const balls = sleepingPit(2);
  balls.velocity[2 * 47 + 1] = 2;
  expect(balls.isResting(47)).toBe(false);
  const twin = makeBalls(pitOptions(2, [floorOf(2)]));
  twin.restore(balls.snapshot());
  expect(run(twin, 0.1).position).toEqual(run(balls, 0.1).position);
  expect(twin.velocity[2 * 47 + 1]).toBeGreaterThan(0.5);
});

test.each([0.001, 1, 1000])('a small swing in a wide bowl goes on, in units of %d m', (unit) => {
  // It swings by a twentieth of its radius, in a bowl of fifty.
  const bowl = { type: 'sphere', center: [0, 0], radius: 5.1 * unit, inside: true };
  const angle = 0.001;
  const balls = makeBalls({
    position: [5 * unit * Math.sin(angle), -5 * unit * Math.cos(angle)],
    radius: 0.1 * unit,
    restitution: 0,
    gravity: [0, -G * unit],
    obstacles: [bowl],
  });
  let widest = 0;
  run(balls, 10, () => expect(balls.isResting(0)).toBe(false));
  run(balls, 5, () => (widest = Math.max(widest, balls.position[0])));
  expectClose(widest / (5 * unit * angle), 1, 0.1);
});

test('what drifts, however slowly, goes on drifting', () => {
  const balls = run(makeBalls({ position: [0, 0], velocity: [1e-9, 0] }), 10);
  expectClose(balls.position[0], 1e-8, 0, 1e-3);
});

test('a ball starts down a slope of a hundredth of a degree', () => {
  const slope = Math.PI / 18000;
  const gravity = [G * Math.sin(slope), -G * Math.cos(slope)];
  const balls = run(makeBalls({ position: [0, 0.5], gravity, obstacles: [floorOf(2)] }), 10);
  expectClose(balls.velocity[0], 10 * gravity[0], 0, 0.01);
});

test('a top that nothing slows spins on in its sleep', () => {
  const top = makeBalls({
    dim: 3,
    position: [0, R, 0],
    radius: R,
    friction: 0.5,
    angularVelocity: [0, 0.3, 0],
    gravity: down(3),
    obstacles: [floorOf(3)],
  });
  expectAsleep(run(top, 5));
  expectClose(top.rotation, [0, Math.sin(0.75), 0, Math.cos(0.75)], 1e-4);
});

test('a fast ball passes its speed down a line of balls that sleep apart', () => {
  const balls = makeBalls({ position: list(40, (ball) => [3 * ball, 0]).flat() });
  expectAsleep(run(balls, 1));
  balls.velocity[0] = 6000;
  expect(balls.step(DT).converged).toBe(true);
  // It crosses 39 gaps of 2, and has 22 to go.
  expectClose(vectorOf(balls.position, 39, 2), [117 + 22, 0], 0.01);
  expectClose(balls.velocity, [...Array(78).fill(0), 6000, 0], 0.01);
  expect(worstOverlap(balls)).toBeLessThan(1e-3);
});

test('a body with a mass that is knocked towards a sleeper strikes it', () => {
  const puck = { type: 'sphere', center: [0, 0], radius: 0.5, mass: 1 };
  const balls = makeBalls({ position: [-3, 0, 1.5, 0], obstacles: [puck] });
  expectAsleep(run(balls, 1));
  balls.velocity[0] = 300;
  balls.step(DT);
  expectClose(balls.velocity, [0, 0, 300, 0], 0.1);
});

test('a sensor that moves onto a sleeper reports it, each time', () => {
  const sensor = { type: 'sphere', center: [5, 0], radius: 1, sensor: true, kinematic: false };
  const balls = makeBalls({ position: [0, 0], obstacles: [sensor] });
  let entries = 0;
  for (const x of [5, 0, 5, 0]) {
    sensor.center[0] = x;
    expectAsleep(run(balls, 1, () => (entries += balls.impacts.count)));
  }
  expect(entries).toBe(2);
});

test('isResting works without sleep, and refuses what is no ball', () => {
  const balls = makeBalls(pitOptions(2, [floorOf(2)], { sleep: false }));
  expect(resting(run(balls, 0.1))).not.toContain(true);
  expect(resting(run(balls, 6))).not.toContain(false);
  expectRefusal(() => balls.isResting(48), RangeError, /Balls.isResting: index .* 0 to 47/);
});
