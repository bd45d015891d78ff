import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { build, chain, DOWN, G, largest, run, sheet, SOLVERS, totalEnergy } from './support.js';

describe.each(SOLVERS)('%s', (solver) => {
  const rhythms = [
    ['30 Hz', [1 / 30], 30],
    ['60 Hz', [1 / 60], 60],
    ['144 Hz', [1 / 144], 144],
    ['30 and 120 Hz in turn', [1 / 30, 1 / 120], 48],
  ];
  test.each(rhythms)(
    'falls 4.905 m in a second at %s, near the origin or far from it',
    (_, dts, steps) => {
      for (const start of [0, 100, 10000]) {
        const stiffness = solver === 'xpbd' ? Infinity : 100;
        const network = build({
          dim: 3,
          position: [start, start, start, start + 1, start, start],
          mass: 1,
          springs: [0, 1],
          stiffness,
          gravity: DOWN,
          solver,
        });
        for (let step = 0; step < steps; step++) network.step(dts[step % dts.length]);
        expectClose(start - network.position[1], 4.905, 0, 0.005);
        expectClose(network.velocity[1], -G, 0, 1e-4);
      }
    },
  );

  // ω = 10 rad/s, released from rest at a stretch of 0.1 m.
  const closedForms = [
    [
      'under',
      4,
      (t) =>
        Math.exp(-2 * t) *
        (Math.cos(Math.sqrt(96) * t) + (2 / Math.sqrt(96)) * Math.sin(Math.sqrt(96) * t)),
    ],
    ['critically ', 20, (t) => Math.exp(-10 * t) * (1 + 10 * t)],
    ['over', 52, (t) => (50 * Math.exp(-2 * t) - 2 * Math.exp(-50 * t)) / 48],
  ];
  test.each(closedForms)('one mass follows the closed form when %sdamped', (_, damping, shape) => {
    for (const dim of [1, 2, 3]) {
      const position = [...Array(2 * dim - 1).fill(0), 1.1];
      const network = build({
        dim,
        position,
        mass: 1,
        pinned: [0],
        springs: [0, 1],
        restLength: 1,
        stiffness: 100,
        damping,
        solver,
      });
      // Verlet is second order, and XPBD first: its error is about ωh/2 of the amplitude.
      run(network, 2, (time) =>
        expectClose(
          network.position.at(-1) - 1,
          0.1 * shape(time - 1 / 60),
          solver === 'verlet' ? 5e-5 : 1.1e-3,
        ),
      );
    }
  });

  test.each([
    [20, 0],
    [5, 0.1],
    [50, 0.1],
    [0, 0.5],
  ])('a heavy-ended chain with damping %s and drag %s settles at its length', (damping, drag) => {
    const mass = [...Array(20).fill(0.01), 1];
    const network = build({
      ...chain(20, [0, -0.05]),
      mass,
      pinned: [0],
      stiffness: 1e4,
      damping,
      drag,
      gravity: [0, -G],
      solver,
    });
    run(network, 12);
    // Each spring carries all that hangs below it.
    expectClose(-network.position.at(-1) - 1, (G * (20 * 1 + 0.01 * 190)) / 1e4, 0, 0.05);
  });

  test('drag leads to the terminal velocity, and an outside force acts until it is changed', () => {
    const network = build({
      dim: 2,
      position: [0, 0],
      mass: 0.5,
      springs: [],
      stiffness: 1,
      drag: 2,
      gravity: [0, -G],
      solver,
    });
    network.force[0] = 3;
    expectClose(
      run(network, 0.25).velocity,
      [1.5, -G / 4].map((terminal) => terminal * (1 - Math.exp(-1))),
      0,
      0.005,
    );
    expectClose(run(network, 5).velocity, [1.5, -G / 4], 0, 1e-4);
    network.force[0] = 0;
    expectClose(run(network, 5).velocity, [0, -G / 4], 1e-4);
  });

  test('a slack tension-only spring pulls with nothing, and a taut one as any other', () => {
    const options = {
      dim: 1,
      mass: 1,
      springs: [0, 1, 2, 3],
      restLength: 1,
      stiffness: 100,
      damping: 5,
      tensionOnly: [true, false],
      solver,
    };
    const network = run(
      build({ ...options, position: [0, 0.5, 5, 5.5], velocity: [0, 0.25, 0, 0] }),
      1,
    );
    expect([...network.velocity.subarray(0, 2)]).toEqual([0, 0.25]);
    expectClose(network.position[3] - network.position[2], 1, 0.01);
    const taut = run(build({ ...options, position: [0, 1.5, 0, 1.5] }), 0.05);
    expectClose(taut.position.subarray(0, 2), taut.position.subarray(2), 1e-6);
  });

  test.each([1, 2, 3])('ends that coincide in %iD separate along x, with momentum kept', (dim) => {
    for (const stiffness of solver === 'xpbd' ? [100, Infinity] : [100]) {
      const [first, second] = [
        [0, 1],
        [1, 0],
      ].map((springs) =>
        run(
          build({
            dim,
            position: Array(2 * dim).fill(2),
            mass: [1, 3],
            springs,
            restLength: 1,
            stiffness,
            damping: 10,
            solver,
          }),
          3,
        ),
      );
      expect(first.position).toEqual(second.position);
      expectClose(first.position[dim] - first.position[0], 1, 1e-3);
      expectClose(first.position[0] + 3 * first.position[dim], 8, 1e-3);
    }
  });

  test('a hub with 3,000 springs feels them all', () => {
    const position = Array.from({ length: 3001 }, (_, particle) => +(particle > 0));
    const springs = position.flatMap((_, rim) => (rim ? [0, rim] : []));
    const network = build({
      dim: 1,
      position,
      mass: position.map((x) => (x ? Infinity : 30)),
      springs,
      restLength: 0,
      stiffness: 1,
      solver,
    });
    expectClose(run(network, 0.2).position[0], 1 - Math.cos(10 * 0.2), 0.012);
  });
});

test.each([1, 30, 1000])('Verlet gets the period right at %i rad/s', (omega) => {
  const network = build({
    dim: 1,
    position: [0, 1.1],
    mass: [Infinity, 1],
    springs: [0, 1],
    restLength: 1,
    stiffness: omega * omega,
  });
  // After 2¼ periods it crosses the middle; 0.5% of the phase would show as 0.007 m.
  network.step((2.25 * 2 * Math.PI) / omega);
  expectClose(network.position[1], 1, 0.007);
});

test('Verlet keeps the energy and momentum of a shaken net', () => {
  const velocity = randomFloats(seeded(1), 3 * 144, -1, 1);
  const network = build({ ...sheet(12, 0.1, { stretch: 50 }), velocity });
  const start = totalEnergy(network);
  expect(network.solver).toBe('verlet');
  expectClose(
    start,
    velocity.reduce((sum, speed) => sum + 0.0005 * speed * speed, 0),
    0,
    1e-6,
  );
  run(network, 10, () => expectClose(totalEnergy(network), start, 0, 0.02));
  const meanX = (values) =>
    values.reduce((sum, value, entry) => sum + (entry % 3 ? 0 : value / 144), 0);
  expectClose(meanX(network.velocity), meanX(velocity), 1e-5);
});

test('energy counts springs and gravity, but no pins, rods or slack springs', () => {
  const network = build({
    dim: 1,
    position: [1, 3, 4],
    velocity: [9, 2, 0],
    mass: [5, 3, 1],
    pinned: [0],
    gravity: [-10],
    springs: [0, 1, 1, 2, 0, 2],
    restLength: [1.5, 2, 1],
    stiffness: [8, 100, Infinity],
    tensionOnly: [0, 1, 0],
  });
  expect(network.energy()).toEqual({ kinetic: 6, potential: 1 + 90 + 40 });
});

test('a drift too slow to change a position in one step still adds up', () => {
  const network = build({
    dim: 1,
    position: [100],
    velocity: [1e-4],
    mass: 1,
    springs: [],
    stiffness: 0,
  });
  expectClose(run(network, 10).position[0], 100.001, 1e-5);
});

test('springs too stiff for the given substeps are projected, and settle near their length', () => {
  const options = {
    dim: 1,
    position: [0, -1],
    mass: [Infinity, 1],
    springs: [0, 1],
    stiffness: 1e4,
    damping: 500,
    gravity: [-G],
    substeps: 2,
  };
  const network = run(build(options), 3);
  expect(network.solver).toBe('xpbd');
  expectClose(network.position[1], -1 - G / 1e4, (0.01 * G) / 1e4);
  expect(largest(network.velocity)).toBeLessThan(1e-3);
});

test.each([
  [1, 1e3],
  [1, 1e4],
  [0.001, 100],
])('a mass of %s on a projected damper of %s creeps at m·g/c', (mass, damping) => {
  const network = build({
    dim: 1,
    position: [0, -1],
    mass,
    pinned: [0],
    springs: [0, 1],
    stiffness: 0,
    damping,
    gravity: [-G],
    substeps: 4,
  });
  expectClose(run(network, 2).velocity[1], (-mass * G) / damping, 0, 1e-3);
});

test('an empty network steps', () => {
  const network = run(
    build({
      dim: 3,
      position: [],
      mass: 1,
      springs: [],
      stiffness: 1,
      obstacles: [{ type: 'sphere', center: DOWN, radius: 1 }],
    }),
    0.1,
  );
  network.restore(network.snapshot());
  expect(network.energy()).toEqual({ kinetic: 0, potential: 0 });
});

test.each([
  ['xpbd', 0.5],
  ['xpbd', 1],
  ['xpbd', 1.6],
  ['verlet', 1],
  ['verlet', 1.6],
])('a dt that jitters does not pump a stiff spring, with %s at ωh = %s', (solver, radians) => {
  const random = seeded(3);
  const stiffness = (radians * 480) ** 2;
  const network = build({
    dim: 1,
    position: [0, 1.01],
    restLength: 1,
    springs: [0, 1],
    pinned: [0],
    mass: 1,
    stiffness,
    solver,
    substeps: 8,
  });
  let amplitude = 0;
  for (let step = 0; step < 20_000; step++) {
    network.step(random(0.95, 1.05) / 60);
    amplitude = Math.max(amplitude, Math.abs(network.position[1] - 1));
  }
  expect(amplitude).toBeLessThan(0.025);
});
