// `pose` and `slack`, and `interpolate`.
import { createPack, SpringNetwork } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { build, chain, G, largest, run, SOLVERS } from './support.js';

const BEADS = {
  dim: 2,
  position: [0, 0, 1, 0, 2, 0],
  springs: [],
  stiffness: 1,
  mass: 1,
  gravity: [0, -G],
  slack: [0, 0.1, Infinity],
};

describe.each(SOLVERS)('%s', (solver) => {
  test('each particle hangs its slack below its place, and is carried along', () => {
    const network = build({ ...BEADS, solver, drag: [0, 20, 0] });
    expect(network.pose).toEqual(network.position);
    run(network, 0.5, (time) => network.pose.set([time, 0, 1 + time, 0, 2 + time, 0]));
    expectClose(network.velocity.subarray(0, 2), [1, 0], 1e-4);
    run(network, 2.5);
    expectClose(network.position, [0.5, 0, 1.5, -0.1, 2, -4.5 * G], 2e-3);
    expectClose(network.velocity.subarray(0, 4), [0, 0, 0, 0], 1e-3);
  });

  test('a network that is moved along with its pose feels nothing', () => {
    const network = run(
      build({ ...chain(3, [0, -0.1]), stiffness: 100, mass: 1, slack: [0, 0.1, 0.1, 0.1], solver }),
      0.1,
    );
    for (const array of [network.position, network.pose])
      array.set(array.map((value) => value + 64));
    expect(largest(run(network, 0.1).velocity)).toBeLessThan(1e-3);
  });
});

test('a snapshot holds the pose, and the way that it has yet to go', () => {
  const [original, copy] = BACKENDS.map(
    (backend) => new SpringNetwork(createPack({ backend }), BEADS),
  );
  run(original, 0.3, (time) => original.pose.fill(time));
  original.pose[2] = 3;
  copy.restore(original.snapshot());
  expect(run(copy, 0.1).snapshot()).toEqual(run(original, 0.1).snapshot());
});

test('a bad slack or pose is refused by name', () => {
  expectRefusal(() => build({ ...BEADS, slack: [0, -1, 0] }), RangeError, /slack\[1\]/);
  const network = build(BEADS);
  network.pose[3] = NaN;
  expectRefusal(() => network.step(1 / 60), RangeError, /pose\[3\] \(particle 1\)/);
});

test('particles and pins are drawn between their last two steps, after a restore too', () => {
  const options = {
    dim: 2,
    position: [0, 0, 0, 1],
    velocity: [0, 0, 6, 0],
    springs: [],
    stiffness: 1,
    mass: 1,
    pinned: [0],
  };
  const network = build(options);
  run(network, 2 / 60, (time) => (network.position[1] = 12 * time));
  const copy = build(options);
  copy.restore(network.snapshot());
  for (const each of [network, copy]) {
    const position = new Float32Array(4);
    each.interpolate(0.25, { position });
    expectClose(position, [0, 0.25, 0.125, 1], 1e-6);
  }
});
