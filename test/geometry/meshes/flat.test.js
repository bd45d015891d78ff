import { createPack, discMesh, gridMesh, lumpedMass } from 'carom';
import { expect, test } from 'vitest';
import reference from '../../kernels/contact/probes.json';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';

test.each([
  ['block', gridMesh({ shape: [10, 12], min: [-0.3, 0], max: [0.3, 0.8] })],
  ['probeBall', discMesh({ radius: 0.22, segments: 48 })],
])('the %s and its masses are those of the reference', (name, mesh) => {
  expect([...mesh.elements]).toEqual(reference[name].triangles);
  expectClose(mesh.position, reference[name].positions, 1e-15, 2 ** -23);
  for (const backend of BACKENDS)
    expectClose(
      lumpedMass(createPack({ backend }), { ...mesh, density: 1 }),
      reference[name].masses,
      0,
      2e-6,
    );
});

test('lumpedMass takes either orientation, 16-bit indices, a density an element and unused vertices', () => {
  const position = [
    [0, 1, 0, 0, 9],
    [0, 0, 2, 0, 9],
    [0, 0, 0, 3, 9],
  ];
  const elements = Uint16Array.of(0, 1, 2, 3, 1, 0, 2, 3);
  expect([...lumpedMass(createPack(), { dim: 3, position, elements, density: [4, 8] })]).toEqual([
    3, 3, 3, 3, 0,
  ]);
});

test('bad meshes are refused by name', () => {
  expectRefusal(() => gridMesh({ shape: [1, 4] }), RangeError, /gridMesh: shape\[0\]/);
  expectRefusal(() => gridMesh({ shape: [1e5, 1e5] }), RangeError, /product of shape/);
  expectRefusal(() => gridMesh({ shape: [2, 2], max: [1, 0] }), RangeError, /max\[1\]/);
  expectRefusal(() => discMesh({ radius: 1, segments: 2 }), RangeError, /discMesh: segments/);
  expectRefusal(
    () =>
      lumpedMass(createPack(), {
        dim: 2,
        position: [0, 0, 1, 0, 0, 1],
        elements: [0, 1, 3],
        density: 1,
      }),
    RangeError,
    /elements\[2\].*0 to 2, got 3/,
  );
});

test.each(BACKENDS)('lumpedMass takes triangles in 3D on %s', (backend) => {
  const pack = createPack({ backend });
  // The first has the legs (1, 2, 2) and (4, 2, −4), at right angles, and so an area of 9.
  const position = [0, 0, 0, 1, 2, 2, 4, 2, -4, 0, 0, 3, 0, 2, 0];
  const sheet = { dim: 3, position, triangles: [0, 1, 2, 0, 4, 3], density: [2, 5] };
  expect([...lumpedMass(pack, sheet)]).toEqual([11, 6, 6, 5, 5]);
  const { elements, ...flat } = gridMesh({ shape: [2, 2] });
  expect([...lumpedMass(pack, { ...flat, triangles: elements, density: 6 })]).toEqual([1, 2, 2, 1]);
  expectRefusal(
    () => lumpedMass(pack, { ...sheet, elements }),
    TypeError,
    /elements must be left out/,
  );
  expectRefusal(
    () => lumpedMass(pack, { ...sheet, triangles: [0, 1, 2, 0, 1, 5] }),
    RangeError,
    /triangles\[5\]/,
  );
});
