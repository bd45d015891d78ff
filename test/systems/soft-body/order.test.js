// `order: 2` and `substeps`.
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  block,
  build,
  DT,
  fieldOn,
  floorAt,
  G,
  jelly,
  lowestOf,
  massOf,
  meanOf,
  range,
  spinOf,
  totalEnergy,
} from './support.js';

describe.each([2, 3])('in %iD', (dim) => {
  test('a second-order step falls exactly', () => {
    const body = build({ ...jelly(dim), order: 2 });
    advance(body, 30, 1 / 30);
    expectClose(meanOf(body, 'position')[1], 0.15 - G / 2, 1e-4);
  });

  test.each([1, 2])('halving dt divides the error of order %i by two to that power', (order) => {
    const mesh = block([3, 2, 2].slice(0, dim), [1, 0.5, 0.5]);
    const velocity = fieldOn(mesh, ([x]) => [x - 0.5, 0, 0]);
    const [coarse, middling, fine] = [160, 320, 640]
      .map((steps) => steps / order ** 2)
      .map((substeps) => {
        const body = build({
          ...mesh,
          gravity: undefined,
          velocity,
          order,
          substeps,
          solver: 'implicit',
        });
        advance(body, 1, 0.1);
        return body.position;
      });
    const distance = (a, b) => Math.hypot(...a.map((value, entry) => value - b[entry]));
    expectClose(distance(coarse, middling) / distance(middling, fine), 2 ** order, 0, 0.15);
  });

  test.each([1, 2])('substeps are shorter steps, at order %i', (order) => {
    const options = {
      ...jelly(dim, [0, 0.05, 0]),
      obstacles: [floorAt(dim, 0)],
      order,
      solver: 'implicit',
    };
    const [split, whole] = [4, 1].map((substeps) => build({ ...options, substeps }));
    advance(split, 12);
    advance(whole, 48, DT / 4);
    expectClose(split.position, whole.position, 1e-4);
  });

  test('order 2 keeps the bounce that order 1 loses', () => {
    const [first, second] = [1, 2].map((order) => {
      const options = { ...jelly(dim, [0, 1, 0]), obstacles: [floorAt(dim, 0)] };
      const body = build({ ...options, order, substeps: order ** 2, solver: 'implicit' });
      advance(body, 33);
      return Math.max(...range(35).map(() => advance(body, 1) && lowestOf(body)));
    });
    expect(first).toBeLessThan(0.1);
    expect(second).toBeGreaterThan(0.25);
    expect(second).toBeLessThan(1);
  });

  test.each([1e5, 1e6, 1e8, 1e10])('order 2 keeps the spin of a body of %d Pa', (youngsModulus) => {
    const mesh = { ...jelly(dim, [-0.15, -0.15, -0.15]), youngsModulus, gravity: undefined };
    const body = build({
      ...mesh,
      velocity: fieldOn(mesh, ([x, y]) => [-6 * y, 6 * x, 0]),
      order: 2,
    });
    const spin = spinOf(body);
    advance(body, 180);
    expectClose(spinOf(body), spin, 0, 0.02);
  });

  test.each([1 / 240, DT, 0.1, 1, 30])('order 2 is stable at a dt of %d', (dt) => {
    for (const youngsModulus of [3e4, 1e7]) {
      const mesh = { ...jelly(dim, [0, 0.3, 0]), youngsModulus, obstacles: [floorAt(dim, 0)] };
      const velocity = fieldOn(mesh, ([x]) => [0, 3 * x, 0]);
      const body = build({ ...mesh, velocity, order: 2, friction: 0.5 });
      const start = totalEnergy(body);
      for (let step = 0; step < 90; step++) {
        advance(body, 1, dt);
        expect(totalEnergy(body)).toBeLessThan(start + 1e-3 * massOf(body) * G);
        expect(lowestOf(body)).toBeGreaterThan(-0.02);
      }
    }
  });
});
