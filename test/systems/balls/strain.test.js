// Heaps under strain.
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  down,
  DT,
  lattice,
  list,
  makeBalls,
  momentumOf,
  point,
  run,
  topSpeed,
  worstOverlap,
} from './support.js';

describe.each([
  [2, false],
  [2, true],
  [3, true],
])('in %sD, with spin %s', (dim, spin) => {
  const boxOf = (width, depth = width) => ({
    min: point(dim, 0, 0),
    max: point(dim, width, Infinity, depth),
  });
  const grain = { dim, spin, radius: 0.05, friction: 0.4, gravity: down(dim) };

  test.each([undefined, 256])(
    'a bat that walks into a heap of %s substeps fires nothing',
    (substeps) => {
      const position = list(dim === 2 ? 240 : 360, (index) =>
        point(
          dim,
          0.06 + 0.102 * (index % 40) + 0.004 * Math.sin(index),
          0.05 + 0.105 * Math.floor(index / (dim === 2 ? 40 : 120)),
          0.06 + 0.11 * (Math.floor(index / 40) % 3),
        ),
      ).flat();
      const heap = run(
        makeBalls({
          ...grain,
          position,
          capacity: 400,
          substeps,
          mass: 0.01,
          restitution: 0.3,
          bounds: boxOf(4.15, 0.36),
        }),
        1,
      );
      heap.add({
        position: point(dim, -0.5, 0.1, 0.18),
        velocity: point(dim, 1.4, 0),
        radius: 0.17,
        mass: Infinity,
      });
      // A pinched ball may be quick for a millisecond, until it meets the next. One that is fired
      // keeps going.
      let before = heap.position.slice();
      run(heap, 1.5, () => {
        const velocity = heap.position.map((place, entry) => (place - before[entry]) / DT);
        expect(topSpeed({ velocity, count: heap.count, dim })).toBeLessThan(6);
        before = heap.position.slice();
      });
    },
  );

  test('a deep heap with no restitution does not bounce', () => {
    const across = dim === 2 ? 12 : 4;
    const count = 100 * across ** (dim - 1);
    const position = lattice({ dim, count, across, pitch: 0.11, jitter: 0.003 });
    const heap = makeBalls({ ...grain, position, restitution: 0, bounds: boxOf(0.11 * across) });
    run(heap, 2, () => expect(momentumOf(heap)[1] / count).toBeLessThan(0.25));
  });

  test('a ball bears one of 1,000 times its mass', () => {
    const position = [...point(dim, 0.5, 0.5, 0.5), ...point(dim, 0.5, 1.5, 0.5)];
    const pair = run(
      makeBalls({
        ...grain,
        position,
        radius: 0.5,
        mass: [1, 1000],
        restitution: 0,
        bounds: boxOf(1),
      }),
      5,
    );
    expectClose(pair.position, position, 0.015);
  });

  test('a light ball that is rammed against a wall does not stay inside the heavy one', () => {
    const wall = { type: 'box', center: point(dim, 0.01, 0), halfExtents: point(dim, 0.01, 1, 1) };
    const options = {
      position: [...point(dim, -0.05, 0), ...point(dim, -0.4, 0)],
      velocity: [...point(dim, 0, 0), ...point(dim, 2, 0)],
    };
    const { position } = run(
      makeBalls({
        ...grain,
        ...options,
        gravity: undefined,
        mass: [1, 1000],
        restitution: 0,
        obstacles: [wall],
      }),
      2,
    );
    expect(position[0]).toBeLessThan(-0.049);
    expect(position[dim]).toBeLessThan(position[0] - 0.099);
  });

  test('a heap of restitution 0.98 collapses and comes to rest', () => {
    const across = dim === 2 ? 16 : 5;
    const position = lattice({ dim, count: 250, across, pitch: 0.11, jitter: 0.004 });
    const heap = run(
      makeBalls({ ...grain, position, restitution: 0.98, bounds: boxOf(0.11 * across) }),
      6,
    );
    expect(worstOverlap(heap)).toBeLessThan(0.05);
    expect(heap.energy().kinetic).toBeLessThan(1e-3 * heap.energy().potential);
  });
});

test.each([2, 3])('a heap in %sD that is made elastic and weightless keeps its energy', (dim) => {
  const across = dim === 2 ? 40 : 11;
  const position = lattice({ dim, count: across ** dim, across, pitch: 1.6, jitter: 0.1 });
  const bounds = { min: point(dim, 0, 0), max: Array(dim).fill(1.6 * across) };
  const heap = run(makeBalls({ dim, position, restitution: 0.3, gravity: down(dim), bounds }), 3);
  const gas = makeBalls({ dim, position: heap.position, velocity: heap.velocity, bounds });
  const before = gas.energy().kinetic;
  expectClose(run(gas, 1).energy().kinetic, before, 0, 0.01);
});
