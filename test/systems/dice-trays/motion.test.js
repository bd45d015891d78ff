import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  at,
  brick,
  build,
  cross,
  cube,
  depthOf,
  dot,
  everyDie,
  FLOOR,
  G,
  lying,
  plus,
  rotate,
  run,
  SIDE,
  solidOf,
  totalEnergy,
  turn,
  unrotate,
} from './measures.js';
import { HALF, pebble, SHAPES, standard } from './scenes.js';

const SPACE = { gravity: [0, 0, 0], halfExtents: [10, 10, 10] };
const GOLDEN = (1 + Math.sqrt(5)) / 2;

describe('flight', () => {
  test('is a parabola, with a steady turn', () => {
    const system = run(
      build([cube({ velocity: [1, 4, -2], angularVelocity: [30, -40, 120] })], {
        halfExtents: [9, 9, 9],
      }),
      60,
    );
    expectClose(system.position, [1, 4 - G / 2, -2], 1e-5);
    expectClose(
      rotate(at(system.rotation, 0, 4), [1, 0, 0]),
      rotate(turn([3, -4, 12], 130), [1, 0, 0]),
      1e-4,
    );
  });

  test.each([
    ['d4', 1 / 20],
    ['d6', 1 / 6],
    ['d8', 1 / 10],
    ['d12', (39 * GOLDEN + 28) / 150],
    ['d20', GOLDEN ** 2 / 10],
  ])('a %s has its textbook inertia', (shape, share) => {
    const system = build(
      [{ shape, size: 2, mass: 3, position: [0, 0, 0], angularVelocity: [2, -1, 2] }],
      SPACE,
    );
    expectClose(system.energy().kinetic, 0.5 * share * 3 * 2 ** 2 * 9, 0, 1e-6);
  });

  test.each([[{ shape: 'd10', size: 1 }], [{ ...pebble(seeded(3)), size: 1 }]])(
    'the inertia of uneven shape %# is that of a fine grid of its volume',
    (die) => {
      const { corners, normals } = solidOf(die);
      const heights = normals.map((normal) =>
        Math.max(...corners.map((corner) => dot(normal, corner))),
      );
      const axis = [0.6, 0.8, 0];
      const line = Array.from({ length: 70 }, (_, cell) => (cell + 0.37) / 25 - 1.4);
      const inside = line
        .flatMap((x) => line.flatMap((y) => line.map((z) => [x, y, z])))
        .filter((point) => normals.every((normal, face) => dot(normal, point) < heights[face]));
      const mean = (term) => inside.reduce((sum, point) => sum + term(point), 0) / inside.length;
      expectClose(
        [0, 1, 2].map((part) => mean((point) => point[part])),
        [0, 0, 0],
        3e-3,
      );
      const system = build(
        [{ ...die, mass: 2, position: [0, 0, 0], angularVelocity: axis }],
        SPACE,
      );
      expectClose(
        system.energy().kinetic,
        mean((point) => dot(point, point) - dot(point, axis) ** 2),
        0,
        0.01,
      );
    },
  );

  test('a brick flips about its middle axis as Euler says, and keeps its energy and momentum', () => {
    const inertia = [13, 10, 5].map((sum) => sum / 12);
    let expected = [0.1, 10, 0.1];
    const system = build(
      [{ shape: brick([1, 2, 3]), mass: 1, position: [0, 0, 0], angularVelocity: expected }],
      SPACE,
    );
    const bodySpin = () => unrotate(at(system.rotation, 0, 4), at(system.angularVelocity, 0));
    const momentumOf = (spin) => spin.map((part, axis) => part * inertia[axis]);
    const momentum = momentumOf(expected);
    const rateOf = (spin) =>
      cross(momentumOf(spin), spin).map((part, axis) => part / inertia[axis]);
    let least = 10;
    run(system, 120, 1 / 60, () => {
      for (let part = 0; part < 100; part++)
        expected = plus(expected, rateOf(plus(expected, rateOf(expected), 1 / 12000)), 1 / 6000);
      expectClose(bodySpin(), expected, 0.05);
      least = Math.min(least, bodySpin()[1]);
    });
    expect(least).toBeLessThan(-9.9);
    run(system, 20000);
    expectClose(rotate(at(system.rotation, 0, 4), momentumOf(bodySpin())), momentum, 1e-4);
    expectClose(system.energy().kinetic, 0.5 * dot(momentum, [0.1, 10, 0.1]), 0, 2e-4);
  });
});

describe('impacts', () => {
  test.each(
    [1, 0.5, 0].flatMap((restitution) => [0, 0.6].map((friction) => [restitution, friction])),
  )(
    'a flat landing at restitution %d and friction %d leaves without spin',
    (restitution, friction) => {
      const system = build([cube({ rotation: turn([0, 1, 0], 0.4) })], { restitution, friction });
      const fallTime = Math.sqrt((2 * (-FLOOR - SIDE / 2)) / G);
      system.step(fallTime + 0.01);
      const rebound = restitution * G * fallTime;
      expectClose(system.velocity, [0, restitution > 0 ? rebound - G * 0.01 : 0, 0], 1e-4);
      expectClose(system.angularVelocity, [0, 0, 0], 1e-3);
      const { count, die, other, wall, time, speed, impulse, point } = system.impacts;
      expect([count, die[0], other[0], wall[0]]).toEqual([1, 0, -1, 4]);
      expectClose(
        [time[0], speed[0], impulse[0] / 0.004, ...at(point, 0)],
        [fallTime, G * fallTime, G * fallTime + rebound, 0, FLOOR, 0],
        1e-5,
      );
    },
  );

  /**
   * A tilted cube strikes the floor with one corner. Returns that corner's velocities and the
   * impulse a kg.
   */
  function strikeCorner(velocity, options) {
    const rotation = turn([1, 0.3, 2], 0.7);
    const arm = solidOf(cube())
      .corners.map((corner) => rotate(rotation, corner))
      .sort((a, b) => a[1] - b[1])[0];
    const system = build([cube({ rotation, velocity, position: [0, FLOOR - arm[1], 0] })], {
      gravity: [0, 0, 0],
      ...options,
    });
    system.step(1e-7);
    const impulse = plus(at(system.velocity, 0), velocity, -1);
    expectClose(
      system.angularVelocity,
      cross(arm, impulse).map((part) => (6 * part) / SIDE ** 2),
      1e-3,
    );
    return {
      impulse,
      after: plus(at(system.velocity, 0), cross(at(system.angularVelocity, 0), arm)),
    };
  }

  test('a smooth corner has its rate multiplied by −restitution', () => {
    const { impulse, after } = strikeCorner([0.3, -1, 0.2], { restitution: 0.6, friction: 0 });
    expectClose([impulse[0], after[1], impulse[2]], [0, 0.6, 0], 1e-5);
  });

  test('friction stops a corner if it can, and otherwise opposes its slip at Coulomb’s limit', () => {
    expectClose(
      strikeCorner([0.3, -1, 0.2], { restitution: 0.2, friction: 2 }).after,
      [0, 0.2, 0],
      1e-5,
    );
    const { impulse, after } = strikeCorner([3, -1, 2], { restitution: 0.2, friction: 0.3 });
    const slip = Math.hypot(after[0], after[2]);
    expectClose(
      [after[1], impulse[0], impulse[2]],
      [0.2, ...[0, 2].map((axis) => (-0.3 * impulse[1] * after[axis]) / slip)],
      1e-3,
    );
  });

  test('two dice that meet face to face follow the law of two masses', () => {
    const dice = [
      cube({ position: [-0.05, 0, 0], velocity: [10, 0, 0], mass: 1 }),
      cube({ velocity: [-2, 0, 0], mass: 3 }),
    ];
    const system = run(build(dice, { ...SPACE, restitution: 0.5 }), 1);
    expectClose(system.velocity, [1 - 4.5, 0, 0, 1 + 1.5, 0, 0], 1e-4);
    expectClose(system.angularVelocity, Array(6).fill(0), 1e-2);
    const { count, die, other, wall, time } = system.impacts;
    expect([count, die[0], other[0], wall[0]]).toEqual([1, 0, 1, -1]);
    expectClose(time[0], (0.05 - SIDE) / 12, 1e-6);
  });

  test('tumbling dice that collide keep both momenta, and gain no energy', () => {
    const random = seeded(4);
    const vector = (size) => [random(-size, size), random(-size, size), random(-size, size)];
    for (let trial = 0; trial < 200; trial++) {
      const dice = [-1, 1].map((side) =>
        cube({
          mass: random(1, 3),
          position: plus([0.02 * side, 0, 0], vector(0.004)),
          rotation: [...vector(1), 0.5],
          velocity: plus([-side, 0, 0], vector(0.1)),
          angularVelocity: vector(50),
        }),
      );
      const system = build(dice, { ...SPACE, restitution: random(0, 1), friction: random(0, 1) });
      const sum = (term) =>
        plus(...dice.map(({ mass }, die) => term(die).map((part) => mass * part)));
      const momenta = () => [
        ...sum((die) => at(system.velocity, die)),
        ...sum((die) =>
          plus(
            cross(at(system.position, die), at(system.velocity, die)),
            at(system.angularVelocity, die),
            SIDE ** 2 / 6,
          ),
        ).map((part) => part / SIDE),
      ];
      const [before, energy] = [momenta(), totalEnergy(system)];
      run(system, 3);
      expect(system.velocity[0]).toBeLessThan(dice[0].velocity[0]);
      expectClose(momenta(), before, 2e-3);
      expect(totalEnergy(system)).toBeLessThan(energy * 1.0001);
      system.dispose();
    }
  });

  test.each([[[0, 0, 0]], [[0, -G, 0]]])(
    'smooth elastic dice keep their energy for 20 s, with gravity %j',
    (gravity) => {
      const system = build(
        SHAPES.map((shape) => standard(shape)),
        { restitution: 1, friction: 0 },
      );
      system.roll(0, 1);
      system.gravity = gravity;
      const [start, scale] = [totalEnergy(system), system.energy().kinetic];
      expectClose(totalEnergy(run(system, 1200)), start, 2e-3 * scale);
    },
  );

  test.each([10, 100])('nothing tunnels or escapes at %d m/s', (speed) => {
    const dice = [...SHAPES.map((shape) => standard(shape)), pebble(seeded(2))];
    const solids = dice.map(solidOf);
    const halfExtents = [0.05, 0.04, 0.04];
    const system = build(dice, { restitution: 0.9, halfExtents });
    for (let seed = 0; seed < 8; seed++) {
      system.roll(0, seed);
      system.velocity.forEach((part, entry, all) => (all[entry] = part * speed));
      run(system, 20, 1 / 60, () =>
        expect(depthOf(system, solids, halfExtents)).toBeLessThan(0.05),
      );
    }
  });
});

describe('lasting contact', () => {
  test.each([30, 60, 1000])(
    'a sliding die stops after v²/2μg, in a straight line, at %d Hz',
    (rate) => {
      const system = run(
        build([lying({ velocity: [0.48, 0, 0.36] })], { friction: 0.3 }),
        rate,
        1 / rate,
      );
      const distance = 0.6 ** 2 / (2 * 0.3 * G);
      expectClose(system.position, [0.8 * distance, FLOOR + SIDE / 2, 0.6 * distance], 1.5e-4);
      expectClose(system.rotation, [0, 0, 0, 1], 2e-3);
      expect(system.isResting(0)).toBe(true);
    },
  );

  test('a die that spins on its corners slows at μg·r / k²', () => {
    const system = run(build([lying({ angularVelocity: [0, 100, 0] })], { friction: 0.1 }), 6);
    expectClose(
      system.angularVelocity,
      [0, 100 - (0.1 * 0.1 * G * SIDE * Math.SQRT1_2) / (SIDE ** 2 / 6), 0],
      0.1,
    );
    expectClose(system.position, [0, FLOOR + SIDE / 2, 0], 5e-5);
  });

  test('a die that is spun like a top stands for a while, and then falls and rests', () => {
    const rotation = turn([-1, 0, 1], Math.acos(Math.sqrt(1 / 3)));
    const position = [0, FLOOR + (SIDE * Math.sqrt(3)) / 2, 0];
    const system = build([cube({ rotation, position, angularVelocity: [0, 250, 0] })]);
    expectClose(run(system, 60).position[1], position[1], 3e-4);
    expect([run(system, 600).isResting(0), system.isCocked(0)]).toEqual([true, false]);
  });

  test.each([0.45, 0.49, 0.52, 0.7])(
    'on a slope of %d a die with friction 0.5 sticks or slides as Coulomb says',
    (slope) => {
      const system = run(build([lying()], { gravity: [slope * G, -G, 0] }), 15);
      expectClose(system.position[0], (Math.max(0, slope - 0.5) * G) / 32, 1e-5, 1e-3);
      expect(system.isResting(0)).toBe(slope < 0.5);
    },
  );

  test('a die that topples on a smooth floor keeps its energy and its x', () => {
    const angle = Math.PI / 4 - 0.05;
    const height = (SIDE / 2) * (Math.cos(angle) + Math.sin(angle));
    const system = build(
      [cube({ rotation: turn([0, 0, 1], angle), position: [0, FLOOR + height, 0] })],
      { friction: 0 },
    );
    const start = totalEnergy(system);
    run(system, 3);
    expect(system.angularVelocity[2]).toBeLessThan(-5);
    expectClose([system.position[0], (totalEnergy(system) - start) / (0.004 * G)], [0, 0], 3e-5);
    expect([system.isResting(0), system.isCocked(0)]).toEqual([false, true]);
  });

  test.each([2, 5, 9])('a stack of %d stands, and sleeps', (count) => {
    const dice = Array.from({ length: count }, (_, level) =>
      cube({
        position: [0.001 * (level % 2), FLOOR + (level + 0.5) * (SIDE + 1e-4), 0],
        rotation: turn([0, 1, 0], level % 3 ? level : 0),
      }),
    );
    const system = run(build(dice), 90);
    expect(
      everyDie(system).filter((die) => system.isResting(die) && !system.isCocked(die)).length,
    ).toBe(count);
    dice.forEach(({ position }, level) =>
      expectClose(at(system.position, level), [position[0], FLOOR + (level + 0.5) * SIDE, 0], 5e-4),
    );
  });

  test('a die falls when the one under it is taken away', () => {
    const system = run(build([lying(), cube({ position: [0, FLOOR + 1.5 * SIDE, 0] })]), 30);
    system.position[0] = 0.05;
    expectClose(
      run(system, 60).position,
      [0.05, FLOOR + SIDE / 2, 0, 0, FLOOR + SIDE / 2, 0],
      5e-5,
    );
  });

  test.each([
    [0.8, true],
    [0.02, false],
  ])('with friction %d, that a die stays leaning on a wall is %s', (friction, leans) => {
    const reach = (SIDE / 2) * (Math.cos(0.5) + Math.sin(0.5));
    const die = cube({
      rotation: turn([0, 0, 1], 0.5),
      position: [HALF[0] - reach, FLOOR + reach, 0],
    });
    const system = run(build([die], { friction, allowLeaning: true }), 60);
    expect([system.isResting(0) && system.isCocked(0), system.isCocked(0)]).toEqual([leans, leans]);
  });

  test('32 dice in a small tray come to rest in a heap', () => {
    const dice = Array.from({ length: 32 }, (_, die) => standard(SHAPES[die % 6]));
    const halfExtents = [0.035, 0.15, 0.035];
    const solids = dice.map(solidOf);
    const system = build(dice, { halfExtents });
    system.roll(0, 3);
    run(
      system,
      240,
      1 / 60,
      (step) => step % 20 || expect(depthOf(system, solids, halfExtents)).toBeLessThan(0.06),
    );
    expect(everyDie(system).filter((die) => !system.isResting(die))).toEqual([]);
  });
});

describe('a tray that moves', () => {
  test('carries a die with no creep while friction can, and else lets it slip', () => {
    for (const acceleration of [3, 8]) {
      const system = run(build([lying()]), 5);
      for (let step = 1; step <= 12; step++) {
        system.trayPosition[0] = 0.5 * acceleration * (step / 60) * ((step + 1) / 60);
        system.step(1 / 60);
      }
      expectClose(
        system.position[0] - system.trayPosition[0],
        -0.5 * Math.max(0, acceleration - 0.5 * G) * 0.2 ** 2,
        1e-4,
      );
      expect(system.isResting(0)).toBe(acceleration < 0.5 * G);
    }
  });

  test('carries a die round with no creep, as a turntable', () => {
    const position = [0.05, FLOOR + SIDE / 2, 0];
    const system = run(build([lying({ position })]), 5);
    let angle = 0;
    for (let step = 1; step <= 600; step++) {
      angle += Math.min(4, step / 30) / 60;
      system.trayRotation.set(turn([0, 1, 0], angle));
      system.step(1 / 60);
    }
    expectClose(unrotate(at(system.trayRotation, 0, 4), at(system.position, 0)), position, 2e-4);
  });

  test('strikes a die at (1 + e) times its speed', () => {
    const system = build([cube({ position: [-0.1, 0, 0] })], { gravity: [0, 0, 0] });
    system.trayPosition[0] = 2 / 60;
    expectClose(run(system, 1).velocity, [2.6, 0, 0], 1e-4);
  });

  test('lets a die go when it is tilted past the angle of friction', () => {
    const system = run(build([lying()]), 5);
    const slid = () => unrotate(at(system.trayRotation, 0, 4), at(system.position, 0))[0];
    const tilt = (from, to) => {
      for (let step = 1; step <= 60; step++) {
        system.trayRotation.set(turn([0, 0, 1], from + ((to - from) * step) / 60));
        system.step(1 / 60);
      }
    };
    tilt(0, 0.44);
    expectClose(slid(), 0, 1e-4);
    expect([system.isResting(0), system.isCocked(0), system.faceUp(0)]).toEqual([true, false, 1]);
    tilt(0.44, 0.7);
    expectClose(slid(), -HALF[0] + SIDE / 2, 3e-3);
  });

  test.each([
    [0.05, 0],
    [0.02, 10],
    [0, 60],
  ])('keeps its dice when shaken by %d m and spun at %d rad/s', (amplitude, spin) => {
    const dice = SHAPES.map((shape) => standard(shape));
    const solids = dice.map(solidOf);
    const halfExtents = [0.04, 0.05, 0.04];
    const system = build(dice, { halfExtents });
    for (let step = 1; step <= 120; step++) {
      system.trayPosition.set(
        [Math.sin(0.6 * step), Math.sin(0.7 * step), 0].map((part) => amplitude * part),
      );
      system.trayRotation.set(turn([1, 2, 3], (spin * step) / 60));
      system.step(1 / 60);
      expect(depthOf(system, solids, halfExtents)).toBeLessThan(0.06);
    }
  });

  test('takes its dice along unharmed when it is placed', () => {
    const system = run(build([lying()]), 5);
    const rotation = turn([1, 0, 1], 0.3);
    system.trayPosition.set([500, 2, 0]);
    system.trayRotation.set(rotation);
    system.placeTray(0);
    expectClose(
      run(system, 30).position,
      plus([500, 2, 0], rotate(rotation, [0, FLOOR + SIDE / 2, 0])),
      5e-5,
    );
    expect([system.isResting(0), system.faceUp(0)]).toEqual([true, 1]);
  });
});
