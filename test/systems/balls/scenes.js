// Scenes whose bits are pinned. Browsers load this file as it is.
import { randomFloats, seeded } from '../../support/random.js';

/** Points on a jittered lattice of unit pitch, `across` along every axis but y. */
function lattice(random, dim, count, across) {
  const cellOf = (index) => [
    index % across,
    Math.floor(index / (dim === 2 ? across : across * across)),
    Math.floor(index / across) % across,
  ];
  return Array.from({ length: count }, (_, index) =>
    cellOf(index)
      .slice(0, dim)
      .map((cell) => cell + random(0.45, 0.55)),
  ).flat();
}

function run(balls, steps) {
  for (let step = 0; step < steps; step++) balls.step(1 / 60);
  const { count, a, b, time, impulse } = balls.impacts;
  return [
    balls.position,
    balls.velocity,
    ...[a, b, time, impulse].map((array) => array.subarray(0, count)),
  ];
}

export const scenes = {
  'balls: an elastic gas of many sizes': {
    hash: '50be4c96',
    run({ Balls }, pack) {
      const random = seeded(1);
      const count = 2197;
      return run(
        new Balls(pack, {
          dim: 3,
          position: lattice(random, 3, count, 13),
          velocity: randomFloats(random, 3 * count, -4, 4),
          radius: randomFloats(random, count, 0.08, 0.44),
          mass: randomFloats(random, count, 0.5, 4),
          restitution: 1,
          bounds: { min: [0, 0, 0], max: [13, 13, 13] },
        }),
        4,
      );
    },
  },
  'balls: a pile with friction': {
    hash: '80cd0a83',
    run({ Balls }, pack) {
      const random = seeded(2);
      const count = 2400;
      return run(
        new Balls(pack, {
          dim: 2,
          position: lattice(random, 2, count, 300),
          velocity: Array.from({ length: count }, () => [random(-1, 1), -1]).flat(),
          radius: 0.5,
          mass: 1,
          restitution: 0.3,
          friction: 0.3,
          gravity: [0, -9.81],
          bounds: { min: [0, 0], max: [300, 99] },
        }),
        6,
      );
    },
  },
  'balls: rolling on a mesh, and stirred': {
    hash: '585b31b5',
    run({ Balls, CollisionMesh }, pack) {
      const random = seeded(5);
      const count = 48;
      const mesh = new CollisionMesh(pack, {
        dim: 3,
        position: [2, -0.5, 2, -3, 0.2, -3, -3, 0, 7, 7, 0.3, 7, 7, 0, -3],
        triangles: [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1],
      });
      const arm = {
        type: 'capsule',
        start: [0, 0.3, 0],
        end: [0, 0.3, 4],
        radius: 0.2,
        kinematic: true,
      };
      const balls = new Balls(pack, {
        dim: 3,
        position: lattice(random, 3, count, 4),
        angularVelocity: randomFloats(random, 3 * count, -9, 9),
        radius: randomFloats(random, count, 0.25, 0.4),
        mass: randomFloats(random, count, 1, 3),
        restitution: 0.3,
        friction: 0.5,
        spin: true,
        rollingFriction: 0.05,
        spinFriction: 0.01,
        gravity: [0, -9.81, 0],
        obstacles: [{ type: 'mesh', mesh }, arm],
      });
      for (let step = 0; step < 60; step++) {
        arm.end[0] += 0.05;
        balls.step(1 / 60);
      }
      return [...run(balls, 1), balls.angularVelocity, balls.rotation];
    },
  },
  'balls: among obstacles': {
    hash: '0b4d9faa',
    run({ Balls }, pack) {
      const random = seeded(3);
      const count = 64;
      return run(
        new Balls(pack, {
          dim: 3,
          position: lattice(random, 3, count, 4),
          velocity: randomFloats(random, 3 * count, -3, 3),
          radius: 0.4,
          mass: Array.from({ length: count }, (_, index) => (index === 63 ? Infinity : 1)),
          restitution: randomFloats(random, count, 0, 1),
          friction: 0.2,
          rollingResistance: 0.02,
          gravity: [1, -9.81, 0],
          obstacles: [
            {
              type: 'box',
              center: [2, 2, 2],
              halfExtents: [3, 3, 3],
              rotation: [0.1, 0, 0, 1],
              inside: true,
            },
            { type: 'sphere', center: [2, 2, 2], radius: 4, inside: true },
            { type: 'capsule', start: [0, -0.5, 0], end: [4, -0.5, 4], radius: 0.3 },
            { type: 'plane', point: [4.5, 0, 0], normal: [-1, 0.2, 0] },
            {
              type: 'grid',
              origin: [-2, -2, -2],
              spacing: 8,
              shape: [2, 2, 2],
              values: [-1, -1.5, 7, 6.5, -1.2, -1, 6.8, 7],
            },
          ],
        }),
        50,
      );
    },
  },
};

/**
 * An elastic gas under gravity. `energy().kinetic + energy().potential` stays constant, and every
 * ball stays in the box.
 */
export const soak = {
  dt: 1 / 60,
  build({ Balls }, pack) {
    const random = seeded(4);
    return new Balls(pack, {
      dim: 2,
      position: lattice(random, 2, 16, 4),
      velocity: randomFloats(random, 32, -4, 4),
      radius: 0.25,
      mass: 1,
      restitution: 1,
      gravity: [0, -1],
      bounds: { min: [0, 0], max: [4, 4] },
    });
  },
};
