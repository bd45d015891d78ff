// Every kernel that takes pairs must treat them, in space that wraps, as it does their nearest
// images.
import { createPack, impactPairs, pairForces, projectDistances, springForces } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';

const LAW = { type: 'lennardJones', epsilon: 0.01, sigma: 0.4, range: 3 };

/** Each returns what it has done to the scene. */
const KERNELS = {
  impactPairs(pack, { velocity, ...scene }) {
    impactPairs(pack, { ...scene, velocity, mass: 1, restitution: 0.9 });
    return velocity;
  },
  springForces(pack, { pairs, ...scene }) {
    const force = new Float32Array(scene.position.length);
    const spring = { restLength: 1, stiffness: 2, damping: 0.5 };
    return [springForces(pack, { ...scene, ...spring, springs: pairs, force }), ...force];
  },
  projectDistances(pack, { dim, position, pairs, period }) {
    const moved = position.slice();
    projectDistances(pack, { dim, position: moved, pairs, period, restLength: 1 });
    return moved.map((value, at) => value - position[at]);
  },
  pairForces(pack, { dim, position, pairs, period }) {
    const force = new Float32Array(position.length);
    return [pairForces(pack, { dim, position, pairs, period, force, law: LAW }), ...force];
  },
};

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend, maxBytes: 1 << 16 });

  test.each(Object.keys(KERNELS))('%s takes the shortest way round', (name) => {
    for (const period of [[8], [8, Infinity], [8, 0, 16]]) {
      const dim = period.length;
      const random = seeded(dim);
      const pairs = Array.from({ length: 38 }, (_, item) => item);
      // Multiples of a power of two, so that adding periods loses no digit.
      const position = randomFloats(random, 38 * dim, 0, 64).map(
        (value, at) => Math.round(value) / 64 + 1.5 * (Math.floor(at / dim) % 2),
      );
      const velocity = randomFloats(random, 38 * dim, -1, 1);
      const scattered = position.map((value, at) => {
        const length = period[at % dim];
        return length < Infinity ? value + length * Math.round(random(-3, 3)) : value;
      });
      const run = (more) =>
        KERNELS[name](pack, { dim, pairs, velocity: velocity.slice(), ...more });
      const expected = run({ position });
      expectClose(run({ position: scattered, period }), expected, 1e-5);
      expect(run({ position: scattered })).not.toEqual(expected);
    }
  });
});
