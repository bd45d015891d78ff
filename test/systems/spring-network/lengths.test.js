// Live rest lengths, and errors of rods that no load has made.
import { createPack, SpringNetwork } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import {
  build,
  chain,
  crossingsOf,
  DOWN,
  FLOOR,
  G,
  largest,
  run,
  sheet,
  surfaceOf,
  totalEnergy,
  worstStretch,
} from './support.js';

const ROPE = {
  ...chain(20, [0, -0.05]),
  stiffness: Infinity,
  mass: 0.02,
  gravity: [0, -G],
  pinned: [0],
};

describe('restLength', () => {
  test.each([
    ['rods', {}],
    ['swept rods under a heavy load', { mass: [...Array(20).fill(0.02), 1000], substeps: 4 }],
    ['springs', { stiffness: 1e5, damping: 20 }],
  ])('%s are reeled in at the speed of the winch', (_, options) => {
    const rope = build({ ...ROPE, ...options });
    // It starts gently, and ends at 0.2 m/s.
    run(rope, 2, (time) => rope.restLength.fill(0.05 * (1 - 0.05 * time * time)));
    expectClose(rope.position[41], -0.8, 0.002);
    expectClose(rope.velocity[41], 0.2, 0.03);
  });

  test('a spring breaks by its present length', () => {
    const network = build({
      dim: 1,
      position: [0, 1],
      springs: [0, 1],
      stiffness: 1,
      mass: Infinity,
      breakStrain: 0.5,
    });
    network.restLength[0] = 0.7;
    expect(run(network, 0.1).isCut(0)).toBe(false);
    network.restLength[0] = 0.6;
    expect(run(network, 0.1).isCut(0)).toBe(true);
  });

  test.each([-1, NaN, Infinity])('a length of %s is refused, and nothing moves', (length) => {
    const [rope, twin] = [0, 1].map(() => run(build({ ...ROPE, ...chain(20, [0.05, 0]) }), 0.1));
    rope.restLength[3] = length;
    expectRefusal(() => rope.step(1 / 60), RangeError, /restLength\[3\]/);
    rope.restLength[3] = twin.restLength[3];
    expect(run(rope, 0.1).position).toEqual(run(twin, 0.1).position);
  });

  test('a snapshot holds lengths that are changing, and rods that are forced', () => {
    const [original, copy] = BACKENDS.map(
      (backend) => new SpringNetwork(createPack({ backend }), { ...ROPE, pinned: [0, 20] }),
    );
    run(original, 0.2, (time) => original.restLength.fill(0.05 - 0.02 * time));
    original.restLength[4] = 0.04;
    original.unpin(20);
    copy.restore(original.snapshot());
    expect(run(copy, 0.1).snapshot()).toEqual(run(original, 0.1).snapshot());
  });
});

describe.each([undefined, 8, 60])('with %s substeps', (substeps) => {
  test.each([0.002, 0.05, 0.2])(
    'a rope that is dragged %s m too far is not fired when it is let go',
    (excess) => {
      const rope = build({ ...ROPE, pinned: [0, 20], substeps });
      run(rope, 0.5, (time) => (rope.position[41] = -1 - 2 * time * excess));
      run(rope, 0.3).unpin(20);
      run(rope, 1.5, () => expect(largest(rope.velocity)).toBeLessThan(1 + 8 * excess));
      expect(worstStretch(rope, 2, ROPE.springs, 0.05)).toBeLessThan(0.01);
    },
  );

  test('a cloth that is written a fifth too large shrinks back gently', () => {
    const cloth = sheet(10, 0.1, { shear: Infinity });
    const network = run(build({ ...cloth, substeps }), 0.1);
    network.position.set(cloth.position.map((value) => 1.2 * value));
    run(network, 1.5, () => expect(largest(network.velocity)).toBeLessThan(1.5));
    expect(network.rodStrain).toBeLessThan(0.001);
  });
});

test('a frame of rods that is dropped into a frictionless wedge rises no higher than it began', () => {
  const angle = Math.PI / 36;
  const frame = build({
    dim: 2,
    position: [-0.1, 3, 0.1, 3.02, 0.08, 3.22, -0.12, 3.2],
    springs: [0, 1, 1, 2, 2, 3, 3, 0, 0, 2, 1, 3],
    stiffness: Infinity,
    mass: 1,
    gravity: [0, -G],
    obstacles: [-1, 1].map((side) => ({
      type: 'plane',
      point: [0, 0],
      normal: [side * Math.cos(angle), Math.sin(angle)],
    })),
  });
  const start = totalEnergy(frame);
  run(frame, 10, () => expect(totalEnergy(frame)).toBeLessThan(1.002 * start));
});

test('a step has not converged while an obstacle holds rods far too long', () => {
  const ram = { type: 'sphere', center: [0.5, 0.25], radius: 0.2 };
  const rope = build({ ...ROPE, ...chain(20, [0.05, 0]), pinned: [0, 20], obstacles: [ram] });
  expect(rope.step(1 / 60).converged).toBe(true);
  run(rope, 1, (time) => (ram.center[1] = 0.25 - 0.45 * time));
  expect(rope.step(1 / 60).converged).toBe(false);
  ram.center[1] = 2;
  run(rope, 2, () => expect(largest(rope.velocity)).toBeLessThan(10));
  expect(rope.step(1 / 60).converged).toBe(true);
});

test('a short step takes fewer substeps in proportion', () => {
  const network = run(build({ ...sheet(20, 0.05), pinned: [0, 19], gravity: DOWN }), 1);
  const whole = network.substeps;
  network.step(1 / 480);
  expectClose(network.substeps, whole / 8, 1);
});

test('a cloth with few substeps that lands hard does not end through itself', () => {
  const cloth = surfaceOf({
    shape: [24, 24],
    origin: [-0.5, 3, 0],
    across: [1, 0.1, 0],
    down: [0, 1, 0.05],
  });
  const network = build({
    ...cloth,
    mass: 5e-4,
    radius: 0.37 / 23,
    friction: 0.4,
    selfCollision: true,
    substeps: 8,
    gravity: DOWN,
    obstacles: [FLOOR],
  });
  expect(crossingsOf(run(network, 2), cloth.triangles)).toBe(0);
});
