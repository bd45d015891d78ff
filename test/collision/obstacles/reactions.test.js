// Every system pushes back on its obstacles in the same way.
import { Balls, createPack, SpringNetwork } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { dot, minus, scaled } from '../../support/vectors.js';
import {
  cross,
  DT,
  FLOORS,
  G,
  HALF,
  list,
  Load,
  LOADS,
  MASS,
  mover,
  plus,
  turnOf,
} from './loads.js';

const pack = createPack();
const TYPES = Object.keys(FLOORS);
const gravity = [0, -G, 0];
const anchorOf = ({ center, point, start, origin }) => center ?? point ?? start ?? origin;

describe.each(LOADS)('$kind in $dim D', ({ kind, dim }) => {
  const cut = (...vector) => vector.slice(0, dim);
  const asTorque = (vector) => (dim === 2 ? vector.slice(2) : vector);
  const load = (options) => new Load(pack, { kind, dim, ...options });
  const floorOf = (type, options) => ({ ...FLOORS[type](pack, dim), ...options });

  test.each(TYPES)('a %s feels its weight, and the moment of that', (type) => {
    const floor = floorOf(type);
    const resting = load({ at: [1, HALF, -2], gravity, friction: 0.5, obstacles: [floor] }).run(1);
    const weight = cut(0, -MASS * G, 0);
    const { force, torque } = resting.system.reactionOn(floor);
    const arm = minus(resting.center, anchorOf(floor));
    const tolerance = 0.005 * MASS * G;
    expectClose(force, weight, tolerance);
    expectClose(torque, asTorque(cross(arm, weight)), tolerance * Math.hypot(...arm));
  });

  describe.each([Infinity, 3])('with obstacles of mass %d', (mass) => {
    test.each(TYPES)('the reactions of a %s and a ball balance its momentum', (type) => {
      const shared = { kinematic: true, friction: 0.4, mass };
      const floor = floorOf(type, shared);
      const ball = { type: 'sphere', center: cut(0.9, 0.2, 0.3), radius: 0.4, ...shared };
      const move = mover(floor, ball);
      const start = { at: [0, 0.25, 0], velocity: [2, -2, 0.5], tilt: 0.3 };
      const thrown = load({ ...start, obstacles: [floor, ball] });
      let momentum = thrown.sum((_, velocity) => velocity);
      let angular = asTorque(thrown.sum(cross));
      let exchanged = 0;
      // Rods, backward Euler and the easing of overlaps each damp spin, in proportion to dt.
      const keepsSpin =
        kind === 'SpringNetwork of springs' || (kind === 'Balls' && mass === Infinity);
      const dt = keepsSpin ? DT : DT / 20;
      thrown.run(0.5, {
        dt,
        before: (time) => move([-0.5 * time, 0.3 * time, 0]),
        after() {
          for (const obstacle of [floor, ball]) {
            const { force, torque } = thrown.system.reactionOn(obstacle);
            const moment = plus(torque, asTorque(cross(anchorOf(obstacle), force)));
            momentum = minus(momentum, scaled(force, dt));
            angular = minus(angular, scaled(moment, dt));
            exchanged += Math.hypot(...force) * dt;
          }
        },
      });
      expect(exchanged).toBeGreaterThan(0.1);
      expectClose(scaled(thrown.velocity, MASS), momentum, 1e-3);
      expectClose(asTorque(thrown.sum(cross)), angular, keepsSpin ? 2e-3 : 0.01 * exchanged);
    });
  });

  /** The least of engines: it moves an obstacle by its reaction, and never turns it. */
  function freeBody(obstacle, velocity, accelerationAt = () => cut(0, 0, 0)) {
    const body = {
      velocity,
      before() {
        body.velocity = plus(body.velocity, scaled(accelerationAt(body), DT));
        obstacle.center = plus(obstacle.center, scaled(body.velocity, DT));
      },
      push({ system }) {
        const { force } = system.reactionOn(obstacle);
        body.velocity = plus(body.velocity, scaled(force, DT / obstacle.mass));
      },
    };
    return body;
  }
  const slab = (y, mass) => ({
    type: 'box',
    center: cut(0, y, 0),
    halfExtents: cut(0.3, 0.1, 0.3),
    rotation: turnOf(dim, 0),
    kinematic: true,
    mass,
  });

  describe.each([0.001, 0.03, 1, 30, 1000])('a body of %d times its mass', (ratio) => {
    const mass = ratio * MASS;

    test('strikes it, and no energy is made', () => {
      const obstacle = slab(-0.3, mass);
      const body = freeBody(obstacle, cut(0, 2, 0));
      const struck = load({ at: [0, 0, 0], obstacles: [obstacle] });
      const energy = () => struck.energy + (mass * dot(body.velocity, body.velocity)) / 2;
      const before = energy();
      struck.run(0.5, { before: body.before, after: () => body.push(struck) });
      expect(energy()).toBeLessThan(1.01 * before);
      // From no bounce to a perfect one.
      expectClose(struck.velocity[1] / ((2 * mass) / (mass + MASS)), 1.5, 0.52);
      expect(struck.center[1] - obstacle.center[1]).toBeGreaterThan(0.1 + 0.6 * HALF);
    });

    test.runIf(ratio < 100)('comes to rest on top of it', () => {
      const obstacle = slab(2 * HALF + 0.11, mass);
      const floor = floorOf('plane');
      const body = freeBody(obstacle, cut(0, 0, 0), () => cut(...gravity));
      const under = load({
        at: [0, HALF, 0],
        gravity,
        friction: 0.5,
        obstacles: [floor, obstacle],
      });
      under.run(2, { before: body.before, after: () => body.push(under) });
      const restingAt = obstacle.center[1];
      const momentum = () => mass * body.velocity[1] + MASS * under.velocity[1];
      const before = momentum();
      let meanForce = 0;
      under.run(1, {
        before: body.before,
        after() {
          body.push(under);
          meanForce += under.system.reactionOn(floor).force[1] * DT;
          expectClose(obstacle.center[1], restingAt, 0.005);
        },
      });
      expectClose(restingAt, 2 * HALF + 0.1, 0.03);
      expectClose(meanForce + momentum() - before, -(MASS + mass) * G, 0, 0.01);
    });
  });

  test('reactionOn gives zeros before a step, and refuses a stranger', () => {
    const floor = floorOf('plane');
    const { system } = load({ at: [0, HALF, 0], obstacles: [floor] });
    expect(system.reactionOn(floor)).toEqual({ force: cut(0, 0, 0), torque: asTorque([0, 0, 0]) });
    expectRefusal(() => system.reactionOn({ ...floor }), RangeError, /one of this system's/);
  });

  test('it never writes to an obstacle', () => {
    const obstacle = slab(-0.25, 1);
    Object.values(obstacle).forEach(Object.freeze);
    const obstacles = Object.freeze([Object.freeze(obstacle)]);
    const falling = load({ at: [0, 0, 0], gravity, obstacles }).run(0.3);
    expect(falling.system.reactionOn(obstacle).force[1]).toBeLessThan(0);
  });
});

test.each([0.02, 1, 20])('a free piston of %d kg does not heat a gas of 1 kg balls', (mass) => {
  // It is so long that no blow turns it, since the loop below leaves out its spin.
  const piston = { type: 'box', center: [0, 0], halfExtents: [0.1, 100], mass };
  const gas = new Balls(pack, {
    dim: 2,
    position: list(64, (i) => [
      (i % 2 ? 0.2 : -0.2) * (1 + ((i >> 1) % 4)),
      0.2 * (i >> 3) - 0.7,
    ]).flat(),
    velocity: list(128, (i) => 2 * Math.sin(i * i)),
    radius: 0.03,
    mass: 1,
    restitution: 1,
    bounds: { min: [-1.5, -1], max: [1.5, 1] },
    obstacles: [piston],
  });
  const before = gas.energy().kinetic;
  let speed = 0;
  for (let step = 0; step < 600; step++) {
    piston.center[0] += speed * DT;
    gas.step(DT);
    speed += (gas.reactionOn(piston).force[0] * DT) / mass;
  }
  const left = (gas.energy().kinetic + (mass * speed * speed) / 2) / before;
  expect(left).toBeLessThan(1.02);
  expect(left).toBeGreaterThan(0.9);
});

test.each([100, 1000])('a body that bobs on a spring of %d N/m gains no height', (stiffness) => {
  const lid = { type: 'plane', point: [0, 0], normal: [0, -1], mass: 1 };
  const ends = { position: [0, 0, 0, -5], springs: [0, 1], pinned: [1] };
  const spring = new SpringNetwork(pack, {
    dim: 2,
    ...ends,
    mass: 0.01,
    stiffness,
    obstacles: [lid],
  });
  let speed = 0;
  for (let step = 0; step < 900; step++) {
    speed -= G * DT;
    lid.point[1] += speed * DT;
    spring.step(DT);
    speed += spring.reactionOn(lid).force[1] * DT;
    expect(lid.point[1]).toBeLessThan(0.01);
  }
});
