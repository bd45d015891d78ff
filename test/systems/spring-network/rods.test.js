import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  build,
  chain,
  distance,
  DOWN,
  G,
  largest,
  pointOf,
  run,
  sheet,
  totalEnergy,
} from './support.js';

const rope = (options) =>
  build({
    ...chain(20, [0, -0.05, 0]),
    mass: 0.01,
    pinned: [0],
    stiffness: Infinity,
    gravity: DOWN,
    ...options,
  });
const lengthOf = ({ position }) =>
  Array.from({ length: 20 }, (_, link) => distance(position, link, link + 1)).reduce(
    (sum, length) => sum + length,
  );

test('a pendulum has its period, and keeps its length', () => {
  const network = build({
    dim: 3,
    position: [0, 0, 0, Math.sin(0.05), -Math.cos(0.05), 0],
    mass: 1,
    pinned: [0],
    springs: [0, 1],
    stiffness: Infinity,
    gravity: DOWN,
  });
  run(network, 4, (time) =>
    expectClose(network.position[3], 0.05 * Math.cos(Math.sqrt(G) * (time - 1 / 60)), 5e-4),
  );
  expectClose(distance(network.position, 0, 1), 1, 1e-5);
});

test.each([1, 100, 10000])('a swinging rope with %i kg at its end holds its length', (load) => {
  const network = rope({ ...chain(20, [0.05, 0, 0]), mass: [...Array(20).fill(0.01), load] });
  run(network, 2, () => expect(lengthOf(network)).toBeLessThan(1.01));
});

test('a load between two pins hangs where the rods allow', () => {
  const position = Array.from({ length: 21 }, (_, particle) => [
    0.04 * particle,
    -0.03 * Math.min(particle, 20 - particle),
    0,
  ]).flat();
  const network = rope({
    position,
    pinned: [0, 20],
    mass: Array.from({ length: 21 }, (_, particle) => (particle === 10 ? 100 : 0.01)),
    substeps: 8,
  });
  expectClose(pointOf(run(network, 2).position, 10), [0.4, -0.3, 0], 1e-3);
});

test('a rope of tension-only rods piles up, and does not bounce when it snaps taut', () => {
  const network = rope({ ...chain(20, [0, -0.01, 0]), restLength: 0.05, tensionOnly: true });
  expectClose(run(network, 0.1).velocity.at(-2), -0.1 * G, 1e-4);
  expectClose(run(network, 1).position.at(-2), -1, 2e-3);
});

test.each([0.02, 0.1])(
  'undamped cloth with rigid shear springs stays bounded at a pitch of %s m',
  (pitch) => {
    for (const substeps of [undefined, 5, 18]) {
      const network = build({
        ...sheet(30, pitch, { shear: Infinity }),
        pinned: [0, 29],
        gravity: DOWN,
        substeps,
      });
      const swing = 0.9 * G * 29 * pitch;
      run(network, 5, () => expect(totalEnergy(network)).toBeLessThan(0.001 * swing));
      expect(largest(network.position)).toBeLessThan(1.6 * 29 * pitch);
    }
  },
);

test('hanging cloth comes to rest, and a very brief step does not throw it', () => {
  const network = run(
    build({ ...sheet(20, 0.05), pinned: [0, 19], gravity: DOWN, drag: 0.004 }),
    8,
  );
  expect(largest(network.velocity)).toBeLessThan(2e-3);
  for (const dt of [1e-4, 1e-6, 1e-9, 1e-30]) network.step(dt);
  // No more than the weight of 200 particles could do to one of them in that time.
  expect(largest(network.velocity)).toBeLessThan(200 * G * 1e-4);
});

test('the order and direction in which springs are listed make no difference', () => {
  const options = { ...sheet(45, 0.05, { bend: 1 }), pinned: [0, 44], gravity: DOWN };
  const random = seeded(2);
  const order = Array.from(options.stiffness, (_, spring) => [random(), spring])
    .sort((a, b) => a[0] - b[0])
    .map(([, spring]) => spring);
  const springs = order.flatMap((spring) => [
    options.springs[2 * spring + (spring & 1)],
    options.springs[2 * spring + 1 - (spring & 1)],
  ]);
  const shuffled = build({
    ...options,
    springs,
    stiffness: order.map((spring) => options.stiffness[spring]),
  });
  expect(run(shuffled, 0.5).position).toEqual(run(build(options), 0.5).position);
});

test('a moved pin draws its rope along at its own speed, and lets go at that speed', () => {
  const network = rope({ gravity: [0, 0, 0] });
  run(network, 1, (time) => (network.position[1] = 2 * time));
  expect(pointOf(network.position, 0)).toEqual([0, 2, 0]);
  expectClose(network.velocity, Array(21).fill([0, 2, 0]).flat(), 0.01);
  network.unpin(0);
  expectClose(pointOf(run(network, 1).position, 0), [0, 4, 0], 0.02);
});

test('tethers follow pin and unpin, and a released particle has its mass', () => {
  const network = rope({ mass: [2, ...Array(20).fill(0.01)] });
  network.unpin(0);
  expectClose(run(network, 0.5).position[1], -G / 8, 0, 0.005);
  expectClose(network.energy().kinetic, (2.2 * G * G) / 8, 0, 1e-3);
  network.pin(20);
  const held = pointOf(network.position, 20);
  run(network, 2, () => expect(distance(network.position, 0, 20)).toBeLessThan(1.001));
  expect(pointOf(network.position, 20)).toEqual(held);
});

test('a network that is moved whole, pins and all, feels nothing', () => {
  const network = run(rope(), 0.5);
  network.position.forEach((_, entry) => (network.position[entry] += entry % 3 ? 0 : 8));
  expect(largest(run(network, 0.1).velocity)).toBeLessThan(0.01);
});

test('an immovable particle stays so when it is unpinned', () => {
  const network = rope({ mass: [Infinity, ...Array(20).fill(0.01)] });
  network.unpin(0);
  expect(pointOf(run(network, 0.5).position, 0).map(Math.abs)).toEqual([0, 0, 0]);
});

test.each([
  [30, 100],
  [100, 10],
])(
  'a rope of %i light particles that swings %i kg gains no energy from rounding',
  (count, load) => {
    const mass = Array.from({ length: count }, (_, particle) =>
      particle < count - 1 ? 0.01 : load,
    );
    for (const substeps of [undefined, 500]) {
      const network = rope({ ...chain(count - 1, [2 / (count - 1), 0, 0]), mass, substeps });
      let most = 0;
      run(network, 6, () => (most = Math.max(most, totalEnergy(network))));
      expect(most / (load * G * 2)).toBeLessThan(0.005);
    }
  },
);

test('a rope of tension-only rods that is written too long goes back, and is not thrown', () => {
  const network = run(rope({ tensionOnly: true }), 1);
  network.position[61] -= 0.01;
  network.step(1 / 60);
  expectClose(network.position[61], -1, 1e-4);
  expect(largest(network.velocity)).toBeLessThan(0.01);
});

test.each([8, 100])(
  'a pin and an obstacle each travel evenly through a step of %i substeps',
  (substeps) => {
    const wall = { type: 'plane', point: [-5], normal: [1] };
    const network = build({
      dim: 1,
      position: [0, 1, -5],
      velocity: [0, 3, 2],
      springs: [0, 1],
      pinned: [0],
      mass: 1,
      stiffness: Infinity,
      obstacles: [wall],
      substeps,
    });
    network.step(1e-6);
    run(network, 1, (time) => {
      network.position[0] = 3 * time;
      wall.point[0] = -5 + 2 * time;
    });
    expectClose(network.position, [3, 4, -3], 1e-2);
    expectClose(network.velocity, [3, 3, 2], 1e-2);
  },
);
