// Ropes and cloth on default settings.
import { clothMesh, meshSprings } from 'carom';
import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  build,
  chain,
  DOWN,
  FLOOR,
  G,
  list,
  run,
  sheet,
  totalEnergy,
  worstStretch,
} from './support.js';

const rope = (links, link, options) =>
  build({
    ...chain(links, [link, 0]),
    stiffness: Infinity,
    mass: 1,
    pinned: [0],
    gravity: [0, -G],
    ...options,
  });
const bridge = (options) =>
  rope(30, 0.2, { restLength: 0.21, mass: 0.05, drag: 0.05, pinned: [0, 30], ...options });

test.each([
  [100, 1],
  [500, 1],
  [100, 100],
])('a swinging rope of %i links keeps them, at %i units a metre', (links, scale) => {
  const { springs } = chain(links, [1]);
  const network = rope(links, 0.02 * scale, { gravity: [0, -G * scale] });
  run(network, 4, () => expect(worstStretch(network, 2, springs, 0.02 * scale)).toBeLessThan(0.05));
});

test('a light rope bears 80 kg', () => {
  const network = bridge();
  network.force[31] = -80 * G;
  expectClose(run(network, 10).position[31], -Math.sqrt(3.15 ** 2 - 9), 0.01);
  expect(worstStretch(network, 2, chain(30, [1]).springs, 0.21)).toBeLessThan(0.01);
  expect(network.fellShort).toBe(false);
});

test.each([2, 80])("a rope bridge carries another engine's ball of %i kg", (mass) => {
  const ball = { type: 'sphere', center: [3, 0.6], radius: 0.5, kinematic: true, mass };
  const network = bridge({ friction: 0.5, obstacles: [ball] });
  const velocity = [0, 0];
  for (let step = 0; step < 600; step++) {
    velocity[1] -= G / 60;
    ball.center = ball.center.map((value, axis) => value + velocity[axis] / 60);
    network.step(1 / 60);
    network.reactionOn(ball).force.forEach((force, axis) => (velocity[axis] += force / 60 / mass));
  }
  expectClose(ball.center[1], -0.45, 0.06);
  expectClose(network.reactionOn(ball).force[1], mass * G, 0, 0.05);
});

test('a tablecloth comes to rest unstretched', () => {
  const cloth = sheet(40, 0.05);
  const table = { type: 'box', center: [0, -0.6, 0], halfExtents: [0.6, 0.02, 0.6] };
  const network = build({
    ...cloth,
    drag: 0.001,
    gravity: DOWN,
    radius: 0.01,
    friction: 0.5,
    obstacles: [table],
  });
  const rods = cloth.springs.filter((_, end) => cloth.stiffness[end >> 1] === Infinity);
  expect(worstStretch(run(network, 6), 3, rods, 0.05)).toBeLessThan(0.01);
});

test.each([60, 2400])('a pendulum on a string keeps its swing at %i Hz', (hertz) => {
  const network = rope(1, 1, {
    position: [0, 0, Math.sin(0.5), -Math.cos(0.5)],
    tensionOnly: true,
  });
  let swing = 0;
  run(network, 9.5, undefined, 1 / hertz);
  const angle = () => Math.abs(Math.atan2(network.position[2], -network.position[3]));
  run(network, 1.1, () => (swing = Math.max(swing, angle())), 1 / hertz);
  expectClose(swing, 0.5, 0.01);
});

test.each([undefined, 1, 7])('rods fall freely by g·t²/2 with %s substeps', (substeps) => {
  for (const shape of [{ ...chain(5, [0.1, 0, 0]), stiffness: Infinity, mass: 1 }, sheet(5, 0.1)])
    expectClose(run(build({ ...shape, gravity: DOWN, substeps }), 1).position[1], -G / 2, 1e-4);
});

test('a dropped stiff cloth gains no energy', () => {
  const { position, triangles } = clothMesh({
    shape: [41, 40],
    origin: [0, 1, 0],
    across: [0.9, 0, 0],
    down: [0, -0.7, 0.05],
  });
  const network = build({
    dim: 3,
    position,
    ...meshSprings({ triangles, stretch: 1e6, bend: 100 }),
    mass: 1e-4,
    gravity: DOWN,
    friction: 0.5,
    obstacles: [FLOOR],
  });
  const start = totalEnergy(network);
  run(network, 0.7, () => expect(totalEnergy(network)).toBeLessThan(1.1 * start));
});

test("a chain obeys Hooke's law whatever else is in its network", () => {
  const cloth = sheet(70, 0.01, { stretch: 1, shear: 1 });
  const hanging = chain(100, [0, -0.01, 0]);
  const first = 70 * 70;
  const network = build({
    dim: 3,
    position: [...cloth.position, ...hanging.position],
    springs: [...cloth.springs, ...hanging.springs.map((particle) => first + particle)],
    stiffness: [...cloth.stiffness, ...Array(100).fill(1e4)],
    mass: 5e-5,
    drag: 5e-4,
    pinned: [0, first],
    gravity: DOWN,
  });
  expectClose(-run(network, 2).position.at(-2) - 1, (5e-5 * G * 5050) / 1e4, 0, 0.1);
});

test('a network says when its substeps fall short', () => {
  const [few, enough] = [1, undefined].map((substeps) =>
    run(build({ ...sheet(20, 0.02), pinned: [0], gravity: DOWN, substeps }), 0.3),
  );
  expect([few.fellShort, enough.fellShort]).toEqual([true, false]);
  const { springs, stiffness } = sheet(20, 0.02);
  const rods = springs.filter((_, end) => stiffness[end >> 1] === Infinity);
  expect(few.rodStrain).toBeGreaterThanOrEqual(worstStretch(few, 3, rods, 0.02) - 1e-4);
});

test('tethers go straight across a mesh of rods, and hold nothing nearer than it lies flat', () => {
  const random = seeded(3);
  const mesh = clothMesh({ shape: [20, 20], across: [1, 0, 0], down: [0, -1, 0] });
  const position = mesh.position.map(
    (value, entry) => value + (entry % 3 < 2 ? random(-0.015, 0.015) : 0),
  );
  const options = {
    dim: 3,
    position,
    ...meshSprings({ triangles: mesh.triangles, stretch: Infinity }),
    mass: 1,
    pinned: [7],
    substeps: 1,
  };
  expectClose(run(build(options), 0.2).position, position, 2e-5);
  // One substep leaves the rods very soft, so it is the tethers that hold this pull.
  const network = build({ ...options, drag: 20 });
  const offsetOf = (values, particle) =>
    list(3, (axis) => values[3 * particle + axis] - position[21 + axis]);
  for (let particle = 0; particle < 400; particle++)
    network.force.set(
      offsetOf(position, particle).map((value) => 1000 * value),
      3 * particle,
    );
  run(network, 0.5);
  // Along the rods, these are 5% to 40% farther away.
  for (const particle of [210, 380, 399])
    expectClose(
      Math.hypot(...offsetOf(network.position, particle)),
      Math.hypot(...offsetOf(position, particle)),
      0,
      0.015,
    );
});
