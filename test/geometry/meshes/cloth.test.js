import { clothMesh, meshSprings, unweld, vertexNormals, weldMesh } from 'carom';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';

const pairsOf = ({ springs, stiffness }, value) =>
  [...stiffness].flatMap((each, spring) =>
    each === value ? [`${springs[2 * spring]}-${springs[2 * spring + 1]}`] : [],
  );

test('clothMesh lays out a sheet with three kinds of spring', () => {
  const cloth = clothMesh({
    shape: [3, 2],
    origin: [1, 2, 3],
    across: [2, 0, 0],
    down: [0, -1, 0],
    shear: 5,
    bend: 2,
  });
  expect([...cloth.position]).toEqual([1, 2, 3, 2, 2, 3, 3, 2, 3, 1, 1, 3, 2, 1, 3, 3, 1, 3]);
  expect(pairsOf(cloth, Infinity)).toEqual(['0-1', '1-2', '3-4', '4-5', '0-3', '1-4', '2-5']);
  expect(pairsOf(cloth, 5)).toEqual(['0-4', '1-5', '1-3', '2-4']);
  expect(pairsOf(cloth, 2)).toEqual(['0-2', '3-5']);
  expect([...cloth.uv]).toEqual([0, 0, 0.5, 0, 1, 0, 0, 1, 0.5, 1, 1, 1]);
  const out = new Float32Array(18);
  vertexNormals({ position: cloth.position, triangles: cloth.triangles, out });
  expectClose(out, Array(6).fill([0, 0, -1]).flat(), 1e-7);
  expect(clothMesh({ shape: [100, 100] }).stiffness.length).toBe(39402);
});

test('meshSprings gives each edge once, and bends across shared edges', () => {
  const square = meshSprings({ triangles: new Uint16Array([0, 1, 2, 1, 2, 3, 3, 3, 1]), bend: 2 });
  expect(pairsOf(square, Infinity).sort()).toEqual(['0-1', '0-2', '1-2', '1-3', '2-3']);
  expect(pairsOf(square, 2)).toEqual(['0-3']);
  expect(
    meshSprings({ triangles: [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0], bend: 2 }).stiffness.length,
  ).toBe(6);
});

test('weldMesh joins an unindexed mesh, and unweld takes results back to it', () => {
  const position = [
    0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1e-8, -0, 1, 1, 0, -1e-8, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0,
  ];
  const welded = weldMesh({ position, triangles: null });
  expect([...welded.remap]).toEqual([0, 1, 2, 1, 3, 2, 0, 0, 3]);
  expect([...welded.triangles]).toEqual([0, 1, 2, 1, 3, 2]);
  const out = new Float32Array(27);
  unweld({ remap: welded.remap, values: welded.position, out });
  expectClose(out, position, 1e-7);
  expect(weldMesh({ position, tolerance: 0 }).position.length).toBe(18);
});

test('a sphere with a seam and poles welds into a closed surface with outward normals', () => {
  const { uv, triangles } = clothMesh({ shape: [33, 17] });
  const position = [];
  for (let at = 0; at < uv.length; at += 2) {
    const [round, down] = [2 * Math.PI * uv[at], Math.PI * uv[at + 1]];
    position.push(
      Math.sin(down) * Math.cos(round),
      Math.cos(down),
      Math.sin(down) * Math.sin(round),
    );
  }
  const sphere = weldMesh({ position, triangles });
  const vertices = sphere.position.length / 3;
  const out = new Float64Array(3 * vertices);
  expect(vertices).toBe(32 * 15 + 2);
  expect(
    vertices -
      meshSprings({ triangles: sphere.triangles }).stiffness.length +
      sphere.triangles.length / 3,
  ).toBe(2);
  vertexNormals({ position: sphere.position, triangles: sphere.triangles, out });
  expectClose(out, sphere.position, 0.05);
});

test('vertexNormals weighs by area, and gives an unused vertex zeros', () => {
  const out = new Float32Array(15).fill(9);
  vertexNormals({
    position: [0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0, -4, 7, 7, 7],
    triangles: [0, 1, 2, 0, 1, 3],
    out,
  });
  expectClose(out, [0, 0.8, 0.6, 0, 0.8, 0.6, 0, 0, 1, 0, 1, 0, 0, 0, 0], 1e-7);
});

test.each([
  [() => clothMesh({ shape: [1, 5] }), RangeError, /clothMesh: shape\[0\]/],
  [() => clothMesh({ shape: [2, 2], shear: -1 }), RangeError, /shear/],
  [() => meshSprings({ triangles: [0, 1, -2] }), RangeError, /triangles\[2\]/],
  [() => weldMesh({ position: [0, 0, 0, 1, 1, 1] }), RangeError, /multiple of 9/],
  [() => weldMesh({ position: [0, 0, 0], triangles: [0, 0, 1] }), RangeError, /triangles\[2\]/],
  [
    () => unweld({ remap: [1], values: [0, 0, 0], out: new Float32Array(3) }),
    RangeError,
    /remap\[0\]/,
  ],
  [
    () => vertexNormals({ position: [0, 0, 0], triangles: [0, 0, 1], out: new Float32Array(3) }),
    RangeError,
    /triangles\[2\]/,
  ],
  [() => vertexNormals({ position: [0, 0, 0], triangles: [], out: [0, 0, 0] }), TypeError, /out/],
])('refusal %#', (action, Type, message) => expectRefusal(action, Type, message));
