// Scenes whose results are the same to the bit on every host, back end and thread count.
import { seeded } from '../../support/random.js';

const DOWN = [0, -9.81, 0];

function cloth(carom, side, options) {
  const { dim, position, springs, stiffness } = carom.clothMesh({
    shape: [side, side],
    ...options,
  });
  return { dim, position, springs, stiffness, mass: 0.001, gravity: DOWN };
}

function play(network, steps, each) {
  for (let step = 0; step < steps; step++) {
    each?.(step);
    network.step(step % 3 ? 1 / 60 : 1 / 100);
  }
  return [network.position, network.velocity];
}

function crumple(carom, pack, radius) {
  const { dim, position, triangles } = carom.clothMesh({
    shape: [6, 12],
    across: [0.25, 0, 0],
    down: [0.02, 0.55, 0.03],
  });
  const network = new carom.SpringNetwork(pack, {
    dim,
    position,
    triangles,
    radius,
    ...carom.meshSprings({ triangles, stretch: Infinity }),
    velocity: position.map((value, entry) => (entry % 3 === 1 ? -8 * value : 0)),
    mass: 0.001,
    gravity: DOWN,
    friction: 0.4,
    selfCollision: true,
    wind: [1, 0, -2],
    airDensity: 1.2,
    substeps: 6,
    obstacles: [{ type: 'box', center: [0, -1.03, 0], halfExtents: [0.2, 1, 1] }],
  });
  return play(network, 16, (step) => network.cut(7 * step));
}

export const scenes = {
  'cloth of rods on a moving sphere': {
    hash: 'd4a792f3',
    run(carom, pack) {
      const sphere = { type: 'sphere', center: [0.5, -0.31, 0.5], radius: 0.3 };
      const network = new carom.SpringNetwork(pack, {
        ...cloth(carom, 58),
        pinned: [0, 57],
        radius: 0.005,
        friction: 0.4,
        obstacles: [sphere],
        substeps: 4,
      });
      return play(network, 10, (step) => {
        sphere.center[1] += 0.005;
        network.position[1] += 0.01;
        if (step === 6) network.unpin(57);
      });
    },
  },
  'damped Verlet cloth in the wind': {
    hash: 'c631f747',
    run(carom, pack) {
      const obstacles = [{ type: 'box', center: [0.5, -0.21, 0.5], halfExtents: [0.2, 0.2, 0.2] }];
      const network = new carom.SpringNetwork(pack, {
        ...cloth(carom, 41, { stretch: 5, shear: 1 }),
        pinned: [0],
        damping: 0.005,
        drag: 0.001,
        friction: 0.3,
        obstacles,
      });
      return play(network, 8, (step) => network.force.fill(0.001 * (step & 1)));
    },
  },
  ...Object.fromEntries(
    [
      ['thick', 0.02, '1abcbea5'],
      ['thin', 0.002, 'e330ee5e'],
    ].map(([name, radius, hash]) => [
      `${name} cloth that is blown onto itself, and cut`,
      { hash, run: (carom, pack) => crumple(carom, pack, radius) },
    ]),
  ),
  'a tangle of stiff springs and slack rods': {
    hash: '0608dc2d',
    run(carom, pack) {
      const random = seeded(5);
      const count = 3200;
      const list = (length, value) => Array.from({ length }, (_, index) => value(index));
      const network = new carom.SpringNetwork(pack, {
        dim: 2,
        position: list(2 * count, () => random(-1, 1)),
        mass: list(count, () => random(0.01, 1)),
        pinned: [7],
        gravity: [0, -9.81],
        springs: list(5000, (spring) => [
          spring % count,
          (spring + 1 + Math.floor(random(0, count - 1))) % count,
        ]).flat(),
        stiffness: list(5000, (spring) => (spring % 3 ? 1e6 : Infinity)),
        damping: 2,
        tensionOnly: list(5000, (spring) => spring % 2),
        obstacles: [{ type: 'sphere', center: [0, 0], radius: 1.2, inside: true }],
        substeps: 3,
      });
      return play(network, 8);
    },
  },
};

/**
 * An undamped ring that spins and wobbles. Its energy stays within 1%, and its momentum stays zero.
 */
export const soak = {
  dt: 1 / 60,
  build: (carom, pack) =>
    new carom.SpringNetwork(pack, {
      dim: 2,
      position: [1, 0, 0, 1, -1, 0, 0, -1],
      velocity: [0.3, 1, -1, 0, -0.3, -1, 1, 0],
      mass: 1,
      springs: [0, 1, 1, 2, 2, 3, 3, 0, 0, 2, 1, 3],
      stiffness: 100,
    }),
};
