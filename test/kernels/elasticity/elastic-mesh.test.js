// What only ElasticMesh does. It also takes the tests of the law, in neo-hookean.test.js.
import { boxMesh, createPack, ElasticMesh, neoHookean } from 'carom';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import { scene } from './support.js';

test.each([
  [1, 0],
  [1e-4, 0],
  [1e3, 0],
  [1, 1000],
])('a shuffled mesh of size %f, moved by %f, agrees with neoHookean', (size, shift) => {
  const random = seeded(8);
  const box = boxMesh({ shape: [9, 9, 9], max: [size, size, size] });
  const order = Array.from({ length: box.elements.length / 4 }, (_, element) => [
    random(),
    element,
  ]);
  const elements = order
    .sort()
    .flatMap(([, element]) => [...box.elements.subarray(4 * element, 4 * element + 4)]);
  const options = {
    dim: 3,
    elements,
    restPosition: box.position,
    youngsModulus: 1e5,
    poissonRatio: 0.4,
  };
  const position = box.position.map((value) => value + shift + size * random(-0.01, 0.01));
  const pack = createPack();
  const expected = new Float32Array(position.length);
  const energy = neoHookean(pack, { ...options, position, gradient: expected });
  const gradient = new Float64Array(position.length);
  expectClose(new ElasticMesh(pack, options).evaluate({ position, gradient }), energy, 0, 1e-5);
  expectClose(gradient, expected, 1e-5 * Math.max(...expected));
});

test('meshes in one pack keep apart, remember nothing, and give their memory back', () => {
  const pack = createPack();
  const scenes = [scene(3, 1031, 0.3), scene(2, 7, 0.3), scene(3, 9, 0.3)];
  const runs = scenes.map(({ position, ...options }) => {
    const mesh = new ElasticMesh(pack, options);
    const run = (at = position) => {
      const gradient = new Float32Array(position.length);
      return [mesh.evaluate({ position: at, gradient }), gradient];
    };
    return { mesh, run, first: run(), position };
  });
  for (const { mesh, run, first, position } of runs) {
    expect(run(position.map(() => NaN))[0]).toBeNaN();
    expect(mesh.evaluate({ position })).toBe(first[0]);
    expect(run()).toEqual(first);
    mesh.dispose();
    expectRefusal(run, TypeError, /ElasticMesh.evaluate: this ElasticMesh has been disposed/);
  }
  expect(pack.bytesInUse).toBe(0);
});

test('a refused evaluation writes nothing', () => {
  const { position, ...options } = scene(2, 2, 0.3);
  const mesh = new ElasticMesh(createPack(), options);
  const gradient = new Float32Array(position.length);
  const evaluate = (changes) => () => mesh.evaluate({ position, gradient, ...changes });
  expectRefusal(
    evaluate({ position: [0, 0] }),
    RangeError,
    /evaluate: position must have length 1152/,
  );
  expectRefusal(
    evaluate({ hessian: new Float32Array(36) }),
    RangeError,
    /hessian must have length 72/,
  );
  expectRefusal(evaluate({ position: gradient }), RangeError, /gradient overlaps position/);
  expectRefusal(evaluate({ dim: 2 }), TypeError, /dim is an unknown key/);
  expect(gradient.every((slope) => slope === 0)).toBe(true);
});
