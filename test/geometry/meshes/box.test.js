import { boxMesh } from 'carom';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';

test('boxMesh lays its vertices out with x fastest, in a unit cube by default', () => {
  expect([...boxMesh({ shape: [2, 2, 2] }).position]).toEqual([
    0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1,
  ]);
});

test('each of its tetrahedra is positive, and a sixth of a cell', () => {
  const { dim, position, elements } = boxMesh({
    shape: [4, 3, 5],
    min: [-1, 0, 2],
    max: [2, 1, 3],
  });
  expect([dim, position.length, elements.length]).toEqual([3, 180, 4 * 6 * 24]);
  expect([...position.subarray(0, 3), ...position.subarray(-3)]).toEqual([-1, 0, 2, 2, 1, 3]);
  for (let entry = 0; entry < elements.length; entry += 4) {
    const [a, b, c] = [1, 2, 3].map((corner) =>
      [0, 1, 2].map(
        (axis) =>
          position[3 * elements[entry + corner] + axis] - position[3 * elements[entry] + axis],
      ),
    );
    expectClose(
      a[0] * (b[1] * c[2] - b[2] * c[1]) +
        a[1] * (b[2] * c[0] - b[0] * c[2]) +
        a[2] * (b[0] * c[1] - b[1] * c[0]),
      1 * 0.5 * 0.25,
      1e-7,
    );
  }
});

test.each([
  [{ shape: [2, 2] }, RangeError, /boxMesh: shape must have length 3/],
  [{ shape: [2, 1, 2] }, RangeError, /shape\[1\]/],
  [{ shape: [300, 300, 300] }, RangeError, /the product of shape/],
  [{ shape: [2, 2, 2], max: [1, 1, 0] }, RangeError, /max\[2\] - min\[2\]/],
  [{ shape: [2, 2, 2], size: 1 }, TypeError, /size is an unknown key/],
])('boxMesh refuses %o', (options, Type, message) =>
  expectRefusal(() => boxMesh(options), Type, message),
);
