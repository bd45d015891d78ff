// Each kind of pair, against mechanics.
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  ballIn,
  down,
  DT,
  floorOf,
  G,
  jellyIn,
  meanOf,
  plateIn,
  point,
  ropeIn,
  run,
  worldOf,
} from './support.js';

describe.each([2, 3])('in %iD', (dim) => {
  const gravity = down(dim);
  const at = (...place) => point(dim, ...place);

  test.each([
    [1, 1],
    [0.01, 0.5],
    [100, 0],
  ])(
    "balls of two systems, one of %f kg, bounce by Newton's law at a restitution of %f",
    (mass, restitution) => {
      const pack = createPack();
      const first = ballIn(pack, dim, { position: at(-0.7, 0), velocity: at(30, 0), restitution });
      const second = ballIn(pack, dim, { position: at(0, 0), mass, restitution: 1 });
      const world = worldOf(pack, first, second);
      const impacts = [];
      run(world, 0.1, () => {
        const { count, systemA, systemB, speed, normal } = world.impacts;
        if (count > 0) impacts.push([count, systemA[0], systemB[0], speed[0], normal[0]]);
      });
      expectClose(second.velocity[0], (30 * (1 + restitution)) / (1 + mass), 0.01);
      expectClose(first.velocity[0] + mass * second.velocity[0], 30, 1e-3);
      expect(impacts).toEqual([[1, 0, 1, 30, 1]]);
    },
  );

  test('a ball that slides on a sheet ends up rolling at the speed that its inertia gives', () => {
    const pack = createPack();
    const ball = ballIn(pack, dim, { position: at(-0.7, 0.1), velocity: at(1.5, 0), gravity });
    run(worldOf(pack, ball, plateIn(pack, dim, 0)), 0.6);
    const speed = 1.5 * (dim === 2 ? 2 / 3 : 5 / 7);
    expectClose([ball.velocity[0], -0.1 * ball.angularVelocity.at(-1)], [speed, speed], 0.02);
    expectClose(ball.position[1], 0.1, 0.004);
  });

  test('a pair takes the smaller friction', () => {
    const pack = createPack();
    const ball = ballIn(pack, dim, {
      position: at(-0.7, 0.1),
      velocity: at(2, 0),
      spin: false,
      gravity,
    });
    run(worldOf(pack, ball, plateIn(pack, dim, 0, { friction: 0.1 })), 0.5);
    expectClose(ball.velocity[0], 2 - 0.1 * G * 0.5, 0.02);
  });

  test('rolling friction slows a ball on a sheet by its share of gravity', () => {
    const pack = createPack();
    const angularVelocity = dim === 2 ? [-15] : [0, 0, -15];
    const ball = ballIn(pack, dim, {
      position: at(-0.7, 0.1),
      velocity: at(1.5, 0),
      angularVelocity,
      rollingFriction: 0.1,
      gravity,
    });
    run(worldOf(pack, ball, plateIn(pack, dim, 0)), 0.5);
    expectClose(ball.velocity[0], 1.5 - 0.1 * G * 0.5, 0.03);
  });

  test.each([0.01, 100])(
    'a ball of %f kg and a radius of 1 cm, at 30 m/s, does not pass a sheet of no thickness',
    (mass) => {
      const pack = createPack();
      const ball = ballIn(pack, dim, {
        position: at(0.1, 0.8),
        velocity: at(0, -30),
        radius: 0.01,
        mass,
      });
      run(worldOf(pack, plateIn(pack, dim, 0), ball), 0.2, () =>
        expect(ball.position[1]).toBeGreaterThan(0.005),
      );
      expectClose(ball.velocity[1], 0, 0.05);
    },
  );

  test.each([0.1, 10])('a floor bears a jelly, and a ball of %f kg on that', (mass) => {
    const pack = createPack();
    const floor = floorOf(dim);
    const jelly = jellyIn(pack, dim, at(-0.15, 0, -0.15), { gravity, obstacles: [floor] });
    const bounds = { min: at(-0.101, -1, -0.101), max: at(0.101, 9, 0.101) };
    const ball = ballIn(pack, dim, { position: at(0, 0.41), mass, gravity, bounds, friction: 0 });
    run(worldOf(pack, jelly, ball), 2);
    expectClose(jelly.reactionOn(floor).force[1] / G, -9 - mass, 0.02 * (9 + mass));
    expectClose(ball.position[1], 0.39, 0.02);
  });

  test('a jelly that joins deep in another ends on top of it, and is not thrown', () => {
    const pack = createPack();
    const options = { gravity, obstacles: [floorOf(dim)] };
    const world = run(worldOf(pack, jellyIn(pack, dim, at(0, 0, 0), options)), 0.1);
    const late = jellyIn(pack, dim, at(0.04, 0.25, 0.03), options);
    world.add(late);
    run(world, 2, () => expect(meanOf(late, late.position, 1)).toBeLessThan(0.47));
    expectClose(meanOf(late, late.position, 1), 0.44, 0.012);
  });

  test('a rope that lands on a jelly hands over its momentum', () => {
    const pack = createPack();
    const jelly = jellyIn(pack, dim, at(-0.15, -0.3, -0.15));
    const velocity = Array(11).fill(at(0, -3)).flat();
    const rope = ropeIn(pack, at(-0.14, 0.1, 0.07), at(0.14, 0.1, 0.07), { velocity });
    run(worldOf(pack, rope, jelly), 0.15);
    const ofRope = rope.velocity.reduce(
      (sum, part, entry) => sum + (entry % dim === 1 ? 0.1 * part : 0),
      0,
    );
    expectClose(ofRope + 9 * meanOf(jelly, jelly.velocity, 1), -3.3, 0.005);
    expect(ofRope).toBeGreaterThan(-0.8);
  });

  test('pins that are moved carry what lies on them, at their speed', () => {
    const pack = createPack();
    const plate = plateIn(pack, dim, 0);
    const ball = ballIn(pack, dim, { position: at(0, 0.1), gravity });
    const world = worldOf(pack, plate, ball);
    for (let step = 1; step <= 30; step++) {
      for (let corner = 0; corner < dim; corner++) plate.position[dim * corner + 1] = 2 * step * DT;
      world.step(DT);
    }
    expect(plate.position[1]).toBe(1);
    expectClose([ball.position[1], ball.velocity[1]], [1.1, 2], 0.02);
  });

  test('an obstacle travels through the whole step, and its reaction is that of the whole step', () => {
    const pack = createPack();
    const paddle = { type: 'box', center: at(-0.3, 0.1), halfExtents: at(0.05, 1, 1) };
    const ball = ballIn(pack, dim, {
      position: at(0, 0.105),
      restitution: 0.5,
      friction: 0,
      obstacles: [paddle],
    });
    const world = worldOf(pack, ball, plateIn(pack, dim, 0));
    paddle.center[0] += 20 * DT;
    world.step(DT);
    expectClose(ball.velocity[0], 30, 0.01);
    expectClose([ball.impacts.count, ball.impacts.time[0]], [1, 0.15 / 20], 1e-5);
    expectClose(ball.reactionOn(paddle).force[0] * DT, -30, 0.01);
    const position = new Float32Array(dim);
    ball.interpolate(0.5, { position });
    expectClose(position[0], ball.position[0] / 2, 1e-6);
  });
});

test('a rope hangs on a rope, between the knots of both', () => {
  const pack = createPack();
  const line = ropeIn(pack, [-0.55, 0, 0], [0.45, 0, 0], { pinned: [...Array(11).keys()] });
  const washing = ropeIn(pack, [0, 0.03, -0.55], [0, 0.03, 0.45], {
    drag: 0.2,
    friction: 1,
    gravity: down(3),
  });
  run(worldOf(pack, line, washing), 2);
  const heights = washing.position.filter((_, entry) => entry % 3 === 1);
  expect(Math.max(...heights)).toBeGreaterThan(0);
  expect(Math.max(heights[0], heights[10])).toBeLessThan(-0.3);
});

test("the pins of a rope bridge bear a disc's weight, until a cut lets it through", () => {
  const pack = createPack();
  const bridge = ropeIn(pack, [-1, 0], [1, 0], { pinned: [0, 10], drag: 3, gravity: down(2) });
  const disc = ballIn(pack, 2, { position: [0.02, 0.12], mass: 5, drag: 20, gravity: down(2) });
  const world = run(worldOf(pack, bridge, disc), 4);
  expectClose((bridge.forceOnPin(0)[1] + bridge.forceOnPin(10)[1]) / G, -5.9, 0.1);
  bridge.cut(4);
  bridge.cut(5);
  run(world, 1.5);
  expect(disc.position[1]).toBeLessThan(-2);
});
