import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import {
  aboutZ,
  angularMomentumOf,
  down,
  floorOf,
  G,
  gas,
  groundMesh,
  inertiaShare,
  makeBalls,
  momentumOf,
  point,
  run,
  spinZ,
  totalEnergy,
} from './support.js';

const RADIUS = 0.1;

describe.each([2, 3])('in %sD', (dim) => {
  const share = inertiaShare(dim);
  const onGround = (options, pack) =>
    makeBalls(
      {
        dim,
        position: point(dim, 0, RADIUS),
        radius: RADIUS,
        restitution: 0.5,
        friction: 0.2,
        spin: true,
        gravity: down(dim),
        obstacles: [floorOf(dim)],
        ...options,
      },
      pack,
    );
  const rolling = (speed) => ({
    velocity: point(dim, speed, 0),
    angularVelocity: aboutZ(dim, -speed / RADIUS),
  });

  const grounds = {
    'a wall': () => ({
      obstacles: undefined,
      bounds: { min: point(dim, -9, 0, -9), max: point(dim, 9, 9, 9) },
    }),
    'a plane': () => ({}),
    'a mesh': (pack) => ({ obstacles: [{ type: 'mesh', mesh: groundMesh(pack, dim, 6, 50) }] }),
  };
  test.each(Object.keys(grounds))('sliding on %s turns into rolling', (name) => {
    const pack = createPack();
    const ball = onGround({ velocity: point(dim, 3, 0), ...grounds[name](pack) }, pack);
    let impacts = 0;
    run(ball, 2, () => (impacts += ball.impacts.count));
    const speed = 3 / (1 + share);
    expectClose(ball.velocity, point(dim, speed, 0), 0.003);
    expectClose(spinZ(ball) * RADIUS, -speed, 0.003);
    expectClose(ball.position[0], 2 * speed + (3 - speed) ** 2 / (2 * 0.2 * G), 0.01);
    expect(impacts).toBe(0);
  });

  test.each([0.2, 0.5, 0.7, 1])(
    'rolls down a slope of %s rad, or slips where grip fails',
    (angle) => {
      const [along, into] = [G * Math.sin(angle), G * Math.cos(angle)];
      const ball = run(onGround({ gravity: point(dim, along, -into) }), 1);
      const friction = Math.min((along * share) / (1 + share), 0.2 * into);
      expectClose(ball.velocity[0], along - friction, 0, 0.003);
      expectClose(spinZ(ball) * RADIUS, -friction / share, 0, 0.003);
    },
  );

  test('turns by the way that it has rolled', () => {
    const { rotation } = run(onGround(rolling(0.2)), 1);
    expectClose(rotation, dim === 2 ? [-2] : [0, 0, -Math.sin(1), Math.cos(1)], 1e-3);
  });

  test.each([0.05, 2])('a spinning bounce with friction %s slips, or grips', (friction) => {
    const options = {
      position: point(dim, 0, 0.2),
      velocity: point(dim, 1, -2),
      angularVelocity: aboutZ(dim, 30),
      friction,
      gravity: undefined,
    };
    const ball = run(onGround(options), 0.2);
    const slip = 1 + 30 * RADIUS;
    const lost = Math.min((slip * share) / (1 + share), friction * 1.5 * 2);
    expectClose(ball.velocity, point(dim, 1 - lost, 1), 1e-5);
    expectClose(spinZ(ball), 30 - lost / (share * RADIUS), 1e-4);
  });

  test('rollingFriction slows a rolling ball at its share of gravity, and then holds it', () => {
    const ball = onGround({ ...rolling(1), rollingFriction: 0.02 });
    expectClose(run(ball, 2).velocity[0], 1 - 2 * 0.02 * G, 0.003);
    expectClose(run(ball, 5).position[0], 1 / (2 * 0.02 * G), 0.01);
    expectClose([ball.velocity[0], spinZ(ball)], [0, 0], 1e-5);
  });

  test('rollingFriction does nothing in the air', () => {
    const ball = onGround({ ...rolling(1), position: point(dim, 0, 9), rollingFriction: 0.5 });
    expect([run(ball, 1).velocity[0], spinZ(ball)]).toEqual([1, -10]);
  });

  test('a ball that rolls to and fro in a bowl keeps its energy', () => {
    const obstacles = [
      { type: 'sphere', center: point(dim, 0, 1), radius: 1 + RADIUS, inside: true },
    ];
    const ball = onGround({
      position: point(dim, Math.sin(1), 1 - Math.cos(1)),
      friction: 1,
      obstacles,
    });
    const before = totalEnergy(ball);
    run(ball, 10, () => expectClose(totalEnergy(ball), before, 0, 0.02));
  });

  test('a ball loops the loop', () => {
    const obstacles = [
      { type: 'sphere', center: point(dim, 0, 1 + RADIUS), radius: 1 + RADIUS, inside: true },
    ];
    const ball = onGround({ ...rolling(7), friction: 1, obstacles });
    const before = totalEnergy(ball);
    expectClose(totalEnergy(run(ball, 3)), before, 0, 0.02);
  });

  test.each([1, 0.3])(
    'rough balls of restitution %s keep their momenta, and gain no energy',
    (restitution) => {
      const random = seeded(dim);
      const { position } = gas({ dim, across: dim === 2 ? 12 : 5, pitch: 1.2, speed: 0 });
      const count = position.length / dim;
      const middle = dim === 2 ? 7.2 : 3;
      const balls = makeBalls({
        dim,
        position,
        velocity: position.map((place) => (middle - place) / 2 + random(-1, 1)),
        angularVelocity: randomFloats(random, dim === 2 ? count : 3 * count, 0, 10),
        radius: randomFloats(random, count, 0.35, 0.5),
        mass: randomFloats(random, count, 1, 3),
        restitution,
        friction: 0.5,
        spin: true,
      });
      const [momentum, angular, first] = [
        momentumOf(balls),
        angularMomentumOf(balls),
        totalEnergy(balls),
      ];
      let last = first;
      run(balls, 2, () => {
        expect(totalEnergy(balls)).toBeLessThan(last * 1.00001);
        last = totalEnergy(balls);
      });
      expect(last).toBeLessThan(0.9 * first);
      expectClose(momentumOf(balls), momentum, 1e-3);
      expectClose(angularMomentumOf(balls), angular, 0, 0.005);
    },
  );
});

test('spinFriction stops a ball that turns on the spot', () => {
  const ball = makeBalls({
    dim: 3,
    position: [0, RADIUS, 0],
    angularVelocity: [0, 20, 0],
    radius: RADIUS,
    friction: 0.2,
    spin: true,
    spinFriction: 0.002,
    gravity: down(3),
    obstacles: [floorOf(3)],
  });
  const slowing = (0.002 * G) / (0.4 * RADIUS ** 2);
  expectClose(run(ball, 2).angularVelocity, [0, 20 - 2 * slowing, 0], 0.03);
  expectClose(run(ball, 3).angularVelocity, [0, 0, 0], 1e-5);
});

test('a disc does not balance on another', () => {
  const options = {
    position: [0, 0.5, 0.01, 1.5],
    restitution: 0.1,
    friction: 1,
    spin: true,
    gravity: down(2),
  };
  const pair = run(makeBalls({ ...options, obstacles: [floorOf(2)] }), 5);
  expectClose(pair.position[3], 0.5, 0.005);
});
