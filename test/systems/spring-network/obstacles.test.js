import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { build, DOWN, G, largest, run, sheet, SOLVERS } from './support.js';

describe.each(SOLVERS)('%s', (solver) => {
  const particle = (position, options) =>
    build({
      dim: position.length,
      position,
      mass: 1,
      springs: [],
      stiffness: 0,
      gravity: position.map((_, axis) => (axis === position.length - 1 ? -G : 0)),
      solver,
      ...options,
    });

  /** Solids whose top is at 1 on the last axis, and which as containers have their floor at −1. */
  function shapes(dim) {
    const at = (height) => [...Array(dim - 1).fill(0), height];
    const samples = 5 ** (dim - 1);
    const values = Array.from(
      { length: 5 * samples },
      (_, entry) => Math.abs(Math.floor(entry / samples) - 2) - 1,
    );
    return [
      { type: 'sphere', center: at(0), radius: 1 },
      { type: 'box', center: at(0), halfExtents: Array(dim).fill(1) },
      { type: 'capsule', start: at(-0.5), end: at(0.5), radius: 0.5 },
      { type: 'grid', origin: Array(dim).fill(-2), spacing: 1, shape: Array(dim).fill(5), values },
    ];
  }

  test.each([1, 2, 3])('a particle comes to rest on every shape in %iD, and in it', (dim) => {
    const at = (height) => [...Array(dim - 1).fill(0), height];
    const cases = [
      ...shapes(dim).flatMap((shape) => [
        [shape, 1.5, 1.1],
        [{ ...shape, inside: true }, -0.2, -0.9],
      ]),
      [{ type: 'plane', point: at(1), normal: at(3) }, 1.5, 1.1],
      [{ type: 'plane', point: at(-1), normal: at(-3), inside: true }, 0, -0.9],
    ];
    for (const [obstacle, from, to] of cases) {
      const network = run(particle(at(from), { radius: 0.1, obstacles: [obstacle] }), 1);
      expectClose(network.position, at(to), 1e-5);
      expect(largest(network.velocity)).toBeLessThan(1e-3);
    }
  });

  test.each([0, 100])("Coulomb's law holds on a slope %i m from the origin", (offset) => {
    const obstacles = [{ type: 'plane', point: [offset, offset], normal: [0.6, 0.8] }];
    for (const friction of [0, 0.5, 0.8]) {
      const network = run(particle([offset, offset], { friction, obstacles }), 1);
      const speed = Math.max(0, G * (0.6 - 0.8 * friction));
      expectClose(Math.hypot(...network.velocity), speed, 0.02, 0.01);
      expectClose(
        Math.hypot(...network.position.map((value) => value - offset)),
        speed / 2,
        0.01,
        0.01,
      );
    }
  });

  test.each([1e4, 1e6])(
    'friction holds a spring of %s N/m on a slope 100 m from the origin',
    (stiffness) => {
      const position = [100, 100, 100.08, 99.94];
      const obstacles = [{ type: 'plane', point: [100, 100], normal: [0.6, 0.8] }];
      const network = build({
        dim: 2,
        position,
        springs: [0, 1],
        stiffness,
        mass: 0.01,
        friction: 0.8,
        gravity: [0, -G],
        obstacles,
        solver,
      });
      expectClose(run(network, 5).position, position, 1e-4);
    },
  );

  test('a moving obstacle lifts a particle and carries it along, at its own speed', () => {
    const box = { type: 'box', center: [0, -1], halfExtents: [5, 1] };
    const network = run(particle([0, 0], { friction: 1, obstacles: [box] }), 0.1);
    run(network, 1, (time) => (box.center = [time, 0.5 * time - 1]));
    expectClose(network.velocity, [1, 0.5], 0.01);
    expectClose(network.position[1], 0.5, 1e-4);
  });

  test('an obstacle that appears round a particle puts it out, and does not throw it', () => {
    const obstacles = [];
    const network = run(particle([0, 0], { obstacles, gravity: [0, 0] }), 0.1);
    obstacles.push({ type: 'sphere', center: [0, -1], radius: 2, kinematic: false });
    expectClose(run(network, 0.1).position, [0, 1], 1e-5);
    obstacles[0].center = [0, 0.9];
    expectClose(run(network, 0.1).position, [0, 2.9], 1e-5);
    expect(largest(network.velocity)).toBe(0);
  });

  test.each([0, 0.01])('a particle of radius %d beside a join leaves by the top', (radius) => {
    // Its nearest face is the one that the other box covers.
    const obstacles = [-1, 1].map((x) => ({ type: 'box', center: [x, -1], halfExtents: [1, 1] }));
    const network = particle([-0.1, -0.3], { radius, obstacles, substeps: 1 });
    network.step(1 / 600);
    expectClose(network.position, [-0.1, radius], 1e-5);
  });

  test('a pin inside an obstacle is left alone', () => {
    const network = run(
      particle([0, 0.5], {
        pinned: [0],
        friction: 1,
        obstacles: [{ type: 'sphere', center: [0, 0], radius: 1 }],
      }),
      0.1,
    );
    expect([...network.position]).toEqual([0, 0.5]);
  });

  test('cloth comes to rest on a sphere with friction, and slides off without it', () => {
    const [rough, smooth] = [0.8, 0].map((friction) =>
      run(
        build({
          ...sheet(21, 0.05, { stretch: solver === 'xpbd' ? Infinity : 100, shear: 1 }),
          gravity: DOWN,
          drag: 0.003,
          radius: 0.01,
          friction,
          solver,
          obstacles: [{ type: 'sphere', center: [0.04, -0.35, 0.02], radius: 0.3 }],
        }),
        8,
      ),
    );
    const middle = 3 * 220;
    expect(largest(rough.velocity)).toBeLessThan(0.01);
    expectClose(rough.position[middle + 1], -0.045, 0.01);
    expect(smooth.position[middle + 1]).toBeLessThan(-2);
  });
});

test.each([0, 20])('a thin bar that runs at %i m/s sweeps up all that runs beside it', (speed) => {
  const [turn, dt] = [0.6, 1 / 60];
  const barAt = (steps) => ({
    start: [speed * dt * steps, 0],
    end: [speed * dt * steps + Math.cos(turn * steps), Math.sin(turn * steps)],
  });
  for (let angle = 0.05; angle < 2 * turn; angle += 0.05) {
    const bar = { type: 'capsule', ...barAt(-1), radius: 0.002, kinematic: true };
    const network = build({
      dim: 2,
      position: [0.5 * Math.cos(angle) - speed * dt, 0.5 * Math.sin(angle)],
      velocity: [speed, 0],
      mass: 1,
      springs: [],
      stiffness: 0,
      radius: 0.002,
      obstacles: [bar],
    });
    for (let steps = 0; steps <= 2; steps++) {
      Object.assign(bar, barAt(steps));
      network.step(dt);
    }
    const [x, y] = network.position;
    expect(Math.atan2(y, x - bar.start[0])).toBeGreaterThan(2 * turn);
  }
});
