import { describe, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { down, floorOf, list, makeBalls, run, vectorOf } from './support.js';

const R = 0.028575;
const degrees = ([x, , z]) => (Math.atan2(z, x) * 180) / Math.PI;

/** The white is at the origin, and goes along x. `roll` is 1 for rolling, and −1 for backspin. */
function shot({ speed = 2, roll = 0, english = 0, others = [], obstacles = [], ...options }) {
  return makeBalls({
    dim: 3,
    position: [0, R, 0, ...others.flatMap(([x, z]) => [x, R, z])],
    velocity: [speed, 0, 0, ...others.flatMap(() => [0, 0, 0])],
    angularVelocity: [
      0,
      (english * speed) / R,
      (-roll * speed) / R,
      ...others.flatMap(() => [0, 0, 0]),
    ],
    radius: R,
    mass: 0.17,
    spin: true,
    gravity: down(3),
    obstacles: [floorOf(3, { friction: 0.2, restitution: 0.5 }), ...obstacles],
    ...options,
  });
}

/** Where a ball lies that the white all but touches, and will cut at this angle. */
const cut = (angle) => [1e-4 + 2 * R * Math.cos(angle), 2 * R * Math.sin(angle)];

describe.each([30, 60, 240])('at %s Hz', (rate) => {
  const play = (options, seconds = 1.5) => run(shot(options), seconds, undefined, 1 / rate);

  test('a stun shot parts the balls at a right angle', () => {
    const { velocity } = play({ others: [cut(0.6)] });
    expectClose(degrees(vectorOf(velocity, 1, 3)) - degrees(vectorOf(velocity, 0, 3)), 90, 0.2);
  });

  test.each([1, -1])('with a roll of %s the white follows or draws at 2/7 of its speed', (roll) => {
    const { velocity } = play({ roll, others: [cut(0)] });
    expectClose([velocity[0], velocity[3]], [(roll * 4) / 7, 10 / 7], 0.01);
  });

  test('a rolling white leaves a half-ball hit at 33.7°', () => {
    const angle = Math.PI / 6;
    const { velocity } = play({ roll: 1, others: [cut(angle)] });
    const expected = Math.atan((Math.sin(angle) * Math.cos(angle)) / (Math.sin(angle) ** 2 + 0.4));
    expectClose(degrees(velocity), (-expected * 180) / Math.PI, 0.2);
  });

  test.each([0.2, 0.7])('friction throws a ball that is cut at %s rad off its line', (angle) => {
    const { velocity } = play({ friction: 0.06, others: [cut(angle)] });
    const thrown = Math.atan(Math.min(0.06, Math.tan(angle) / 7));
    expectClose(degrees(vectorOf(velocity, 1, 3)), ((angle - thrown) * 180) / Math.PI, 0.1);
  });
});

const cushion = (x, more) => ({
  type: 'capsule',
  start: [x, R, -2],
  end: [x, R, 2],
  radius: 0.02,
  restitution: 0.8,
  friction: 0.2,
  ...more,
});

test('a cushion has its own restitution, and english sends the ball sideways off it', () => {
  const white = run(shot({ english: 1, obstacles: [cushion(R + 0.0201)] }), 1e-3, undefined, 1e-3);
  expectClose(white.velocity, [-1.6, 0, (2 * 2) / 7], 0.01);
});

test('where a shot ends barely depends on dt', () => {
  const high = { start: [1, 1.3 * R, -2], end: [1, 1.3 * R, 2] };
  const options = {
    roll: 0.5,
    english: 0.4,
    others: [[0.5, 0.02]],
    obstacles: [cushion(1, high)],
    restitution: 0.95,
    friction: 0.06,
    rollingFriction: 0.01,
    spinFriction: 3e-4,
  };
  const [exact, ...rest] = [1000, 144, 60, 30].map(
    (rate) => run(shot(options), 3, undefined, 1 / rate).position,
  );
  for (const position of rest) expectClose(position, exact, R / 3);
});

test.each([1, 8, 40])('a pocket reports a ball at %s m/s once', (speed) => {
  const pocket = { type: 'sphere', center: [0.5, R, 0], radius: 0.03, sensor: true };
  const white = shot({ speed, roll: 1, obstacles: [pocket] });
  const times = [];
  run(white, 1, (step) => {
    const { count, b, time } = white.impacts;
    times.push(...list(count, (index) => (b[index] === -8 ? step / 60 + time[index] : NaN)));
  });
  expectClose(times, [(0.47 - R) / speed], 1e-4);
});
