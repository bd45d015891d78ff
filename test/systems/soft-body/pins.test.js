// `pin`, `unpin`, `forceOnPin` and live gravity.
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { advance, EVERY_METHOD, build, DT, G, jelly, massOf, meanOf, vector } from './support.js';

describe.each(EVERY_METHOD)('in %iD, %s', (dim, _name, method) => {
  const corner = 4 ** dim - 1;
  const options = { ...jelly(dim), youngsModulus: 1e7, ...method };
  const placeOf = (body) => [...body.position.subarray(dim * corner)];

  test('a pin stays where it was put, and bears the weight', () => {
    // Gravity is along the diagonal, so the body hangs as it is.
    const gravity = Array(dim).fill(-G);
    const body = build({ ...options, gravity, damping: 0.002 });
    advance(body, 3);
    const place = placeOf(body);
    body.pin(corner);
    advance(body, 60);
    expect(placeOf(body)).toEqual(place);
    expectClose(
      body.forceOnPin(corner),
      gravity.map((part) => part * massOf(body)),
      0.1,
    );
    expect(body.forceOnPin(0)).toEqual(vector(dim, 0, 0, 0));
  });

  test('a pin that is moved drags the body, which flies on when it is let go', () => {
    const body = build({ ...options, gravity: undefined, damping: 0.01 });
    body.pin(corner);
    const impulse = vector(dim, 0, 0, 0);
    for (let step = 0; step < 30; step++) {
      for (let axis = 0; axis < dim; axis++) body.position[dim * corner + axis] += DT;
      advance(body, 1);
      body.forceOnPin(corner).forEach((force, axis) => (impulse[axis] -= force * DT));
    }
    expectClose(placeOf(body), vector(dim, 0.8, 0.8, 0.8), 1e-5);
    body.unpin(corner);
    advance(body, 10);
    expectClose(meanOf(body, 'velocity'), vector(dim, 1, 1, 1), 0.01);
    expectClose(
      impulse.map((part) => part / massOf(body)),
      meanOf(body, 'velocity'),
      1e-3,
    );
  });

  test('a pin of the options can be let go, and follows its target when pinned again', () => {
    const body = build({ ...options, pinned: [corner] });
    body.unpin(corner);
    advance(body, 6);
    expectClose(meanOf(body, 'velocity')[1], -G / 10, 1e-4);
    body.pin(corner);
    expect([...body.pinTargets]).toEqual(placeOf(body));
    body.pinTargets[0] = 0.25;
    advance(body, 1);
    expect(placeOf(body)[0]).toBe(0.25);
  });

  test('gravity is live', () => {
    const body = build(options);
    body.gravity = vector(dim, 2, 0, 0);
    advance(body, 30);
    body.gravity[1] = 4;
    advance(body, 30);
    expectClose(meanOf(body, 'velocity'), vector(dim, 2, 2, 0), 1e-4);
  });
});

test.each(['pin', 'unpin', 'forceOnPin'])('%s refuses a vertex that the mesh lacks', (method) => {
  const body = build(jelly(2));
  expectRefusal(
    () => body[method](16),
    RangeError,
    /index must be an integer from 0 to 15, got 16/,
  );
});
