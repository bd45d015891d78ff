import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  EVERY_METHOD,
  METHODS,
  block,
  build,
  DT,
  fieldOn,
  floorAt,
  G,
  meanOf,
  range,
  vector,
} from './support.js';

/** Too flat to topple. */
const slab = (dim, scale = 1) => ({
  ...block([5, 3, 4].slice(0, dim), [0.6 * scale, 0.15 * scale, 0.4 * scale]),

  youngsModulus: 1e6 * scale ** 2,
  gravity: vector(dim, 0, -G * scale, 0),
  obstacles: [floorAt(dim, 0)],
});

/** Gravity leans along x in 2D, and between x and z in 3D, where no axis may be special. */
function onSlope(dim, angle, options, scale = 1) {
  const downhill = dim === 2 ? [1, 0] : [0.6, 0, 0.8];
  const gravity = downhill.map((share, axis) =>
    axis === 1 ? -G * scale * Math.cos(angle) : G * scale * Math.sin(angle) * share,
  );
  const body = build({ ...slab(dim, scale), gravity, ...options });
  const along = (name) =>
    meanOf(body, name).reduce((sum, value, axis) => sum + value * downhill[axis], 0) / scale;
  return { body, along };
}

describe.each(EVERY_METHOD)('in %iD, %s', (dim, _name, method) => {
  test.each([1, 100])('a body just under the limit does not creep, at scale %i', (scale) => {
    const { body, along } = onSlope(dim, Math.atan(0.47), { friction: 0.5, ...method }, scale);
    advance(body, 90);
    const start = along('position');
    advance(body, 300);
    expectClose(along('position'), start, 1e-5);
  });

  test.each([
    [0.1, 0.3, DT],
    [0.5, 0.5, DT],
    [0.5, 0.7, 1 / 240],
  ])('with μ = %d on a slope of %d rad it gains g·(sin − μ·cos)', (friction, angle, dt) => {
    const { body, along } = onSlope(dim, angle, { friction, ...method, damping: 0.005 });
    advance(body, Math.round(0.5 / dt), dt);
    const start = along('velocity');
    advance(body, Math.round(1 / dt), dt);
    const expected = G * (Math.sin(angle) - friction * Math.cos(angle));
    expectClose(along('velocity') - start, expected, 0.01, 0.01);
  });

  test('a thrown body stops after v²/2μg, with the obstacle’s own μ', () => {
    const mesh = slab(dim);
    const body = build({
      ...mesh,
      velocity: fieldOn(mesh, () => [3, 0, 0]),
      obstacles: [{ ...floorAt(dim, 0), friction: 0.3 }],
      friction: 0.9,
      ...method,
    });
    advance(body, 90);
    expectClose(meanOf(body, 'position')[0] - 0.3, 9 / (2 * 0.3 * G), 0.03);
  });

  test('a conveyor brings it up to speed at μ·g', () => {
    const belt = { ...floorAt(dim, 0), surfaceVelocity: vector(dim, 2, 0, 0) };
    const body = build({ ...slab(dim), obstacles: [belt], friction: 0.4, ...method });
    advance(body, 15);
    expectClose(meanOf(body, 'velocity')[0], 0.4 * G * 0.25, 0.02);
    advance(body, 60);
    expectClose(meanOf(body, 'velocity')[0], 2, 0.005);
  });

  test.each([true, false])('a platform with kinematic: %s carries it, or does not', (kinematic) => {
    const center = vector(dim, 0, -0.1, 0);
    const platform = { type: 'box', center, halfExtents: vector(dim, 3, 0.1, 3), kinematic };
    const body = build({ ...slab(dim), obstacles: [platform], friction: 0.6, ...method });
    advance(body, 20);
    for (const step of range(120)) {
      center[0] = 0.5 * (1 - Math.cos((Math.PI * (step + 1)) / 120));
      advance(body, 1);
    }
    expectClose(meanOf(body, 'position')[0] - 0.3, kinematic ? 1 : 0, 0.003);
  });
});

test.each(Object.entries(METHODS))('a turntable turns it, %s', (_name, method) => {
  const table = { type: 'box', center: [0, -0.1, 0], halfExtents: [2, 0.1, 2], kinematic: true };
  const body = build({ ...slab(3), obstacles: [table], friction: 0.8, ...method });
  advance(body, 20);
  for (const step of range(120)) {
    const angle = (Math.PI / 4) * (1 - Math.cos((Math.PI * (step + 1)) / 120));
    table.rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
    advance(body, 1);
  }
  const [x, , z] = meanOf(body, 'position');
  expectClose([x, z], [0.2, -0.3], 0.003);
});

test('with no friction it skates', () => {
  const { body, along } = onSlope(3, 0.2, {});
  advance(body, 60);
  expect(along('velocity')).toBeCloseTo(G * Math.sin(0.2), 3);
});
