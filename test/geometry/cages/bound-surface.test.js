import { BoundSurface, boxMesh, createPack, SoftBody, tetrahedralize } from 'carom';
import { BufferAttribute, Matrix4, SphereGeometry, TorusKnotGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { groupsOf, pointAt, surfaceOf } from './support.js';

const drawnOf = ({ attributes }) => ({
  position: attributes.position.array,
  normal: attributes.normal.array,
});
const moved = (position, move) => Float32Array.from(groupsOf(position, 3).flatMap(move));

function follow(pack, cage, drawn, cagePosition) {
  const result = { position: drawn.position.map(() => NaN), normal: drawn.normal.map(() => NaN) };
  new BoundSurface(pack, { cage, ...drawn }).update({ cagePosition, ...result });
  return result;
}

const knot = new TorusKnotGeometry(1, 0.3, 64, 8);
const knotCage = tetrahedralize({ ...surfaceOf(knot), cellSize: 0.5 });

describe.each(BACKENDS)('BoundSurface on %s', (backend) => {
  const pack = createPack({ backend });
  const shear = new Matrix4(0.2, 1.5, 0.1, 3, -0.9, 0.3, 0.4, -2, 0.1, -0.2, 0.7, 1, 0, 0, 0, 1);
  // Too small for the knot, with every other element mirrored and the first one flat.
  const poorCage = boxMesh({ shape: [3, 3, 3], min: [-1, -1, -0.5] });
  for (let entry = 0; entry < poorCage.elements.length; entry += 8)
    poorCage.elements.subarray(entry, entry + 2).reverse();
  poorCage.elements.fill(0, 0, 2);

  test.each([
    ['its own cage', knotCage, 1],
    ['a cage that does not enclose it', poorCage, 1],
    ['a cage of micrometres', knotCage, 1e-6],
    ['a cage of a million units', knotCage, 1e6],
  ])('follows an affine motion of %s', (_, unitCage, scale) => {
    const scaling = new Matrix4().makeScale(scale, scale, scale);
    const transform = (position, matrix) =>
      new BufferAttribute(position.slice(), 3).applyMatrix4(matrix).array;
    const cage = { ...unitCage, position: transform(unitCage.position, scaling) };
    const motion = scaling.clone().multiply(shear);
    const result = follow(
      pack,
      cage,
      drawnOf(knot.clone().applyMatrix4(scaling)),
      transform(unitCage.position, motion),
    );
    const expected = drawnOf(knot.clone().applyMatrix4(motion));
    expectClose(result.position, expected.position, 5e-6 * scale);
    expectClose(result.normal, expected.normal, 2e-5);
  });

  test('turns normals smoothly in a bend', () => {
    const ball = new SphereGeometry(1, 128, 64);
    const cage = tetrahedralize({ ...surfaceOf(new SphereGeometry(1.01)), cellSize: 0.3 });
    const drawn = drawnOf(ball);
    const bend = ([x, y, z]) => [x, y + 0.4 * x * x, z];
    const { position, normal } = follow(pack, cage, drawn, moved(cage.position, bend));
    // Linear interpolation is out by at most f″·ℓ²/8, for edges ℓ of up to 0.4.
    expectClose(position, moved(drawn.position, bend), (0.8 * 0.4 ** 2) / 8);
    const exact = moved(drawn.position, ([x, y, z]) => [x - 0.8 * x * y, y, z]);
    const errorAt = (vertex) => pointAt(normal, vertex).sub(pointAt(exact, vertex).normalize());
    for (const [a, b] of groupsOf(ball.index.array, 3)) {
      expect(errorAt(a).length()).toBeLessThan(0.1);
      // A normal from one tetrahedron alone would jump by f″·ℓ/2, which is 0.12.
      expect(errorAt(a).distanceTo(errorAt(b))).toBeLessThan(0.12 / 2);
    }
  });

  test('keeps its normals finite when the cage is crushed to a point', () => {
    const { position, normal } = follow(
      pack,
      knotCage,
      drawnOf(knot),
      knotCage.position.map(() => 2),
    );
    expect(position.every((value) => value === 2)).toBe(true);
    expect(normal).toEqual(drawnOf(knot).normal);
  });
});

test('a knot dropped as a jelly comes to rest with its drawn surface on the floor', () => {
  const pack = createPack();
  const floor = { type: 'plane', point: [0, -2.2, 0], normal: [0, 1, 0] };
  const material = { youngsModulus: 1e6, poissonRatio: 0.4, density: 1000 };
  const jelly = new SoftBody(pack, {
    ...knotCage,
    ...material,
    gravity: [0, -9.81, 0],
    obstacles: [floor],
  });
  for (let step = 0; step < 60; step++) expect(jelly.step(1 / 30).converged).toBe(true);
  const { position } = follow(pack, knotCage, drawnOf(knot), jelly.position);
  const height = Math.min(...position.filter((_, entry) => entry % 3 === 1)) + 2.2;
  expect(height).toBeGreaterThan(-0.005);
  expect(height).toBeLessThan(0.5 / 5);
});

test('it takes lists of axes, Float64Arrays and no vertices, and gives its memory back', () => {
  const pack = createPack();
  const { position } = drawnOf(knot);
  const axesOf = (values) =>
    [0, 1, 2].map((axis) => values.filter((_, entry) => entry % 3 === axis));
  const surface = new BoundSurface(pack, { cage: knotCage, position: axesOf(position) });
  const out = new Float64Array(position.length);
  surface.update({ cagePosition: axesOf(knotCage.position), position: out });
  expectClose(out, position, 5e-7);
  const withNormal = { cagePosition: knotCage.position, position: out, normal: out.slice() };
  expectRefusal(() => surface.update(withNormal), TypeError, /bound without normals/);
  surface.dispose();
  expect(pack.bytesInUse).toBe(0);
  expectRefusal(() => surface.update({}), TypeError, /has been disposed/);
  const nothing = { position: new Float32Array(), normal: new Float32Array() };
  expect(follow(pack, knotCage, nothing, knotCage.position)).toEqual(nothing);
});

test.each([
  [{ cage: undefined }, TypeError, /BoundSurface: cage must be an object/],
  [{ cage: { ...knotCage, dim: 2 } }, RangeError, /cage.dim must be 3, got 2/],
  [{ cage: { ...knotCage, elements: [0, 1, 2, 1e6] } }, RangeError, /cage.elements\[3\]/],
  [{ cage: { ...knotCage, elements: [0, 1, 2, 2] } }, RangeError, /tetrahedron with a volume/],
  [{ normal: [0, 1, 0] }, RangeError, /normal must have length/],
])('BoundSurface refuses bad option %#, and keeps no memory', (changes, Type, message) => {
  const pack = createPack();
  expectRefusal(
    () => new BoundSurface(pack, { cage: knotCage, ...drawnOf(knot), ...changes }),
    Type,
    message,
  );
  expect(pack.bytesInUse).toBe(0);
});

test('a refused update writes nothing', () => {
  const surface = new BoundSurface(createPack(), { cage: knotCage, ...drawnOf(knot) });
  const position = drawnOf(knot).position.map(() => 7);
  const update = (changes) => () =>
    surface.update({ cagePosition: knotCage.position, position, ...changes });
  expectRefusal(
    update({ cagePosition: [0, 0, 0] }),
    RangeError,
    /update: cagePosition must have length/,
  );
  expectRefusal(update({ normal: new Float32Array(3) }), RangeError, /normal must have length/);
  expectRefusal(update({ normal: [...position] }), TypeError, /normal must be a Float32Array/);
  expectRefusal(update({ normal: position }), TypeError, /normal must be apart from position/);
  expect(position.every((value) => value === 7)).toBe(true);
});
