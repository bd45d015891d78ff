// Obstacles against links and faces, and the energy of contact.
import { CollisionMesh, createPack, SpringNetwork } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  build,
  chain,
  DOWN,
  G,
  largest,
  list,
  run,
  SOLVERS,
  surfaceOf,
  totalEnergy,
  worstStretch,
} from './support.js';

const pack = createPack();

describe.each(SOLVERS)('%s', (solver) => {
  const stiffness = solver === 'xpbd' ? Infinity : 1e4;
  /** Its top is at y = 0.02. */
  const PEGS = {
    sphere: { type: 'sphere', center: [0, 0], radius: 0.02 },
    capsule: { type: 'capsule', start: [0, -0.5], end: [0, 0.01], radius: 0.01 },
    box: { type: 'box', center: [0, 0], halfExtents: [0.03, 0.02] },
    mesh: {
      type: 'mesh',
      mesh: new CollisionMesh(pack, {
        dim: 2,
        position: [0.02, -0.1, 0, 0.02, -0.02, -0.1],
        segments: [0, 1, 1, 2],
      }),
    },
    grid: {
      type: 'grid',
      origin: [-0.1, -0.1],
      spacing: 0.01,
      shape: [21, 21],
      values: list(441, (at) => 0.01 * Math.hypot((at % 21) - 10, Math.floor(at / 21) - 10) - 0.02),
    },
  };
  const bar = (peg, options) =>
    new SpringNetwork(pack, {
      dim: 2,
      position: [-0.5, 0.1, 0.5, 0.1],
      springs: [0, 1],
      stiffness,
      solver,
      mass: 1,
      radius: 0.01,
      friction: 0.5,
      gravity: [0, -G],
      obstacles: [peg],
      ...options,
    });

  test.each(Object.keys(PEGS))('a link lands on a %s between its ends, which bears it', (type) => {
    const network = run(bar(PEGS[type]), 0.4);
    expectClose((network.position[1] + network.position[3]) / 2, 0.029, 0.002);
    expectClose(network.reactionOn(PEGS[type]).force, [0, -2 * G], 0.1 * G);
  });

  test.each(Object.keys(PEGS))('a link with no radius does not pass a %s at 30 m/s', (type) => {
    const network = bar(PEGS[type], { radius: 0, velocity: [0, -30, 0, -30] });
    run(network, 0.1);
    expect(network.position[1] + network.position[3]).toBeGreaterThan(0.03);
  });

  test.each([
    ['without surfaceContact', () => bar(PEGS.sphere, { surfaceContact: false })],
    ['once it is cut', (network = bar(PEGS.sphere)) => (network.cut(0), network)],
  ])('a link falls past a peg %s', (_, make) => {
    expectClose(run(make(), 0.5).position[1], 0.1 - G / 8, 0.01);
  });

  test.each([
    ['bowl', { type: 'sphere', center: [0, 0], radius: 1, inside: true }],
    ['trough', { type: 'capsule', start: [0, 0], end: [0, 3], radius: 1, inside: true }],
  ])('a particle that slides in a frictionless %s keeps its energy', (_, obstacle) => {
    const bead = build({
      dim: 2,
      position: [-1, 0],
      springs: [],
      stiffness: 1,
      mass: 1,
      solver,
      gravity: [0, -G],
      obstacles: [obstacle],
    });
    run(bead, 10, () => expectClose(totalEnergy(bead), 0, 0.03 * G));
  });

  test.each([1, -1])(
    'an open mesh stops a particle with no radius from side %i, unless it is oneWay',
    (side) => {
      const mesh = new CollisionMesh(pack, { dim: 2, position: [1, 0, -1, 0], segments: [0, 1] });
      const heightWith = (oneWay) =>
        run(
          new SpringNetwork(pack, {
            dim: 2,
            position: [0.1, side],
            springs: [],
            stiffness: 1,
            mass: 1,
            solver,
            gravity: [0, -side * G],
            obstacles: [{ type: 'mesh', mesh, oneWay }],
          }),
          1,
        ).position[1];
      expectClose(heightWith(false), 0, 1e-4);
      // From behind, it is put through by up to a substep's travel.
      expectClose(heightWith(true), side > 0 ? 0 : G / 2 - 1, side > 0 ? 1e-4 : 0.02);
    },
  );
});

test.each([0, 0.1, 0.8])(
  "a face slides over two rails by the obstacles' friction of %s",
  (friction) => {
    // The corners are far from the rails, and their own friction would hold.
    const rails = [-0.2, 0.2].map((z) => ({
      type: 'capsule',
      start: [-9, -0.05, z],
      end: [9, -0.05, z],
      radius: 0.045,
      friction,
    }));
    const plate = surfaceOf({
      shape: [2, 2],
      origin: [-0.5, 0, -0.5],
      across: [1, 0, 0],
      down: [0, 0, 1],
      shear: Infinity,
    });
    const network = build({
      ...plate,
      mass: 1,
      radius: 0.01,
      friction: 2,
      gravity: [0.3 * G, -G, 0],
      obstacles: rails,
    });
    expectClose(run(network, 0.5).velocity[0], Math.max(0, 0.3 - friction) * G * 0.5, 0.03);
  },
);

test('a ball that is smaller than a triangle does not come through it', () => {
  const ball = { type: 'sphere', center: [0, -0.1, 0], radius: 0.02 };
  const network = build({
    dim: 3,
    position: [1, 0, 0, -0.5, 0, 0.8, -0.5, 0, -0.8],
    springs: [0, 1, 1, 2, 2, 0],
    triangles: [0, 1, 2],
    stiffness: Infinity,
    mass: 1,
    obstacles: [ball],
  });
  run(network, 0.2, (time) => (ball.center[1] = 10 * time - 0.1));
  expectClose(network.velocity, [0, 10, 0, 0, 10, 0, 0, 10, 0], 0.1);
});

test('a cloth that is draped on a ball comes to rest, and stays on it', () => {
  const cloth = surfaceOf({
    shape: [15, 15],
    origin: [-1, 0.52, -1],
    across: [2, 0, 0],
    down: [0, 0, 2],
  });
  const network = build({
    ...cloth,
    mass: 0.007,
    drag: 0.02,
    radius: 0.01,
    friction: 0.5,
    gravity: DOWN,
    obstacles: [{ type: 'sphere', center: [0, 0, 0], radius: 0.5 }],
  });
  expect(largest(run(network, 7).velocity)).toBeLessThan(0.02);
  expectClose(network.position[3 * 112 + 1], 0.52, 0.02);
});

test('limbs that pass each other nearer than a thickness do not shoot a particle out', () => {
  const limbs = [-1, 1].map((side) => ({
    type: 'sphere',
    center: [0.08 * side, 0.1 * side],
    radius: 0.07,
  }));
  const network = build({
    dim: 2,
    position: [0, 0.001],
    springs: [],
    stiffness: 1,
    mass: 1,
    radius: 0.016,
    obstacles: limbs,
  });
  run(network, 0.2, (time) => {
    limbs.forEach((limb) => (limb.center[1] = Math.sign(limb.center[0]) * (0.1 - time)));
    expect(largest(network.velocity)).toBeLessThan(1);
  });
});

test('a rope that starts inside an obstacle is put out, and not thrown', () => {
  const rope = chain(20, [0.05, 0]);
  const network = build({
    ...rope,
    stiffness: Infinity,
    mass: 0.02,
    obstacles: [{ type: 'sphere', center: [0.5, -0.1], radius: 0.2 }],
  });
  run(network, 1, () => expect(largest(network.velocity)).toBeLessThan(1.5));
  expect(worstStretch(network, 2, rope.springs, 0.05)).toBeLessThan(0.01);
});

test('a bat that passes from a weight to its rod gives it no jolt', () => {
  const bat = { type: 'sphere', center: [-0.3, 0], radius: 0.2 };
  const weight = build({
    ...chain(1, [0, 1]),
    stiffness: Infinity,
    mass: 1,
    pinned: [1],
    obstacles: [bat],
  });
  run(weight, 0.1, (time) => (bat.center[0] = 2 * time - 0.3));
  expectClose(weight.velocity[0], 2, 0.1);
});

test('a coarse cloth that friction holds on a slanting rail does not creep', () => {
  const rail = { type: 'capsule', start: [-0.09, 0, -1], end: [0.19, 0, 1], radius: 0.05 };
  const cloth = build({
    ...surfaceOf({
      shape: [9, 9],
      origin: [-0.6, 0.15, -0.6],
      across: [1.2, 0, 0],
      down: [0, 0, 1.2],
    }),
    mass: 0.5 / 81,
    drag: 2 / 81,
    radius: 0.008,
    friction: 0.4,
    gravity: DOWN,
    sleep: false,
    obstacles: [rail],
  });
  const settled = run(cloth, 6).position.slice();
  expectClose(run(cloth, 2).position, settled, 5e-4);
});
