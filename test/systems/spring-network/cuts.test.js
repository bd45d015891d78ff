// Cutting and tearing, and the loads that a network reports.
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { build, chain, DOWN, G, list, pointOf, run, surfaceOf } from './support.js';

describe.each([
  [Infinity, false],
  [Infinity, true],
  [2000, false],
  [1e9, false],
])('a chain of %s N/m, tensionOnly %s', (stiffness, tensionOnly) => {
  const hanging = (options) =>
    build({
      ...chain(10, [0, -0.1, 0]),
      stiffness,
      tensionOnly,
      mass: 0.2,
      drag: 2,
      pinned: [0],
      gravity: DOWN,
      ...options,
    });

  test('bears in each link the weight below it', () => {
    const network = run(hanging(), 4);
    expectClose(
      list(10, (link) => network.tension(link)),
      list(10, (link) => (10 - link) * 0.2 * G),
      0,
      0.02,
    );
    expectClose(network.forceOnPin(0), [0, -2 * G, 0], 0.1);
    expect(network.forceOnPin(3)).toEqual([0, 0, 0]);
  });

  test('lets what is cut off fall freely', () => {
    const network = hanging({ drag: 0 });
    network.cut(4);
    expectClose(run(network, 0.5).position.at(-2), -1 - G / 8, 0.002);
    expect(network.position[13]).toBeGreaterThan(-0.42);
    expect([network.isCut(4), network.isCut(5), network.tension(4)]).toEqual([true, false, 0]);
  });
});

test('a strut reports a push, and two rods share a load as statics says', () => {
  const network = build({
    dim: 2,
    position: [0, 0, 0, 3, 4, 0],
    springs: [0, 2, 1, 2],
    stiffness: Infinity,
    mass: 3,
    pinned: [0, 1],
    gravity: [0, -10],
  });
  run(network, 1);
  expectClose([network.tension(0), network.tension(1)], [-40, 50], 0.2);
  expectClose([...network.forceOnPin(0), ...network.forceOnPin(1)], [-40, 0, 40, -30], 0.2);
});

const curtain = (options) =>
  build({
    ...surfaceOf({ shape: [8, 8], across: [0.7, 0, 0], down: [0, -0.7, 0] }),
    mass: 0.01,
    pinned: list(8, (particle) => particle),
    gravity: DOWN,
    ...options,
  });

test.each([undefined, 2])('the pins of a curtain bear its weight, with %s substeps', (substeps) => {
  const network = run(curtain({ drag: 0.1, substeps }), 3);
  const lift = list(8, (pin) => network.forceOnPin(pin)[1]).reduce((sum, force) => sum + force);
  expectClose(lift, -56 * 0.01 * G, 0, 0.01);
});

test('a cut across a curtain drops its hem, tears the triangles along it, and survives a snapshot', () => {
  const { springs, triangles } = surfaceOf({ shape: [8, 8] });
  const isAbove = (particle) => particle < 32;
  const network = curtain();
  const whole = network.snapshot();
  for (let spring = 0; spring < springs.length / 2; spring++)
    if (isAbove(springs[2 * spring]) !== isAbove(springs[2 * spring + 1])) network.cut(spring);
  const kept = list(98, (triangle) => triangles.slice(3 * triangle, 3 * triangle + 3)).filter(
    (corners) => corners.every(isAbove) || !corners.some(isAbove),
  );
  expect([...network.triangles]).toEqual(kept.flat());
  const copy = curtain();
  copy.restore(network.snapshot());
  expect(copy.triangles).toEqual(network.triangles);
  expectClose(pointOf(run(network, 0.5).position, 63), [0.7, -0.7 - G / 8, 0], 1e-3);
  expect(run(copy, 0.5).snapshot()).toEqual(network.snapshot());
  network.restore(whole);
  expect([...network.triangles]).toEqual(triangles);
  expect(run(network, 0.5).position).toEqual(run(curtain(), 0.5).position);
});

test('a spring breaks at its strain, and is listed for that one step', () => {
  const network = build({
    dim: 1,
    position: [0, 1, 2],
    springs: [0, 1, 1, 2],
    stiffness: 100,
    damping: 20,
    mass: 0.1,
    pinned: [0],
    breakStrain: [0.5, 0.2],
  });
  const breaks = [];
  run(network, 6, (time) => {
    for (const spring of network.broken) breaks.push([spring, network.force[2]]);
    network.force[2] = 5 * time;
  });
  expect(breaks.map(([spring]) => spring)).toEqual([1]);
  // The damper bears 1 N beside the spring's 20.
  expectClose(breaks[0][1], 21, 0.3);
});

test('cloth of rods tears when its pins are drawn apart, and not before', () => {
  const breakStrain = surfaceOf({ shape: [8, 8] }).stiffness.map((own) =>
    own < Infinity ? Infinity : 0.2,
  );
  const network = run(curtain({ pinned: [0, 7], breakStrain }), 1);
  expect(network.triangles.length).toBe(3 * 98);
  run(network, 2, () => (network.position[21] += 0.02));
  expect(network.triangles.length).toBeLessThan(3 * 98);
  expect(network.rodStrain).toBeLessThan(0.05);
});

test.each(['cut', 'isCut', 'tension'])('%s refuses a spring that is not there', (method) => {
  const network = build({ ...chain(3, [1]), stiffness: 1, mass: 1 });
  expectRefusal(
    () => network[method](3),
    RangeError,
    /spring must be an integer from 0 to 2, got 3/,
  );
});
