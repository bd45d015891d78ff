import { boxMesh, gridMesh, meshSurface } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';

/**
 * By the divergence theorem. With the origin inside a convex mesh, every outward face adds to it.
 */
function enclosed({ dim, position }, surface) {
  return Array.from({ length: surface.length / dim }, (_, face) => {
    const [a, b, c] = Array.from(surface.subarray(dim * face, dim * face + dim), (vertex) =>
      position.subarray(dim * vertex, dim * vertex + dim),
    );
    if (dim === 2) return (a[0] * b[1] - a[1] * b[0]) / 2;
    return (
      (a[0] * (b[1] * c[2] - b[2] * c[1]) +
        a[1] * (b[2] * c[0] - b[0] * c[2]) +
        a[2] * (b[0] * c[1] - b[1] * c[0])) /
      6
    );
  });
}

describe.each([
  [gridMesh({ shape: [4, 3], min: [-1, -1], max: [2, 1] }), 2 * (3 + 2), 6],
  [boxMesh({ shape: [4, 3, 5], min: [-1, -1, -1], max: [2, 1, 3] }), 4 * (6 + 8 + 12), 24],
])('meshSurface of mesh %#', (mesh, faces, volume) => {
  const mixed = Uint16Array.from(mesh.elements);
  for (let entry = 0; entry < mixed.length; entry += 3 * (mesh.dim + 1))
    mixed.subarray(entry, entry + 2).reverse();

  test.each([
    ['positive', mesh.elements],
    ['of both orientations', mixed],
  ])('faces outward when its elements are %s', (_, elements) => {
    const parts = enclosed(mesh, meshSurface({ ...mesh, elements }));
    expect(parts.length).toBe(faces);
    expect(Math.min(...parts)).toBeGreaterThan(0);
    expectClose(
      parts.reduce((sum, part) => sum + part),
      volume,
      1e-6,
    );
  });

  test('is empty with no elements, and refuses an index out of range', () => {
    expect(meshSurface({ ...mesh, elements: [] })).toEqual(new Uint32Array(0));
    expectRefusal(
      () => meshSurface({ ...mesh, elements: [0, 999, 2, 3].slice(0, mesh.dim + 1) }),
      RangeError,
      /meshSurface: elements\[1\]/,
    );
  });
});
