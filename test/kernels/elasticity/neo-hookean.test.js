import { boxMesh, createPack, ElasticMesh, gridMesh, neoHookean } from 'carom';
import { describe, expect, test } from 'vitest';
import { elementsOf, hessianOf } from '../../systems/soft-body/reference.js';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { scene } from './support.js';

/** `ElasticMesh` has to pass the same tests, so it is given the same form. */
function throughElasticMesh(pack, { position, gradient, hessian, definite, ...options }) {
  return new ElasticMesh(pack, options).evaluate({ position, gradient, hessian, definite });
}

const WAYS = [2, 3].flatMap((dim) => [
  ['neoHookean', dim, neoHookean],
  ['ElasticMesh', dim, throughElasticMesh],
]);

function runWith(evaluate, pack, args) {
  const gradient = new Float32Array(args.position.length).fill(1);
  const hessian = new Float32Array(args.elements.length * (args.dim + 1) * args.dim ** 2).fill(NaN);
  return { energy: evaluate(pack, { ...args, gradient, hessian }), gradient, hessian };
}

const bitsOf = ({ energy, gradient, hessian }) =>
  hashOf(Float64Array.of(energy), gradient, hessian);

/** Whether a symmetric matrix is positive definite once `shift` is added to its diagonal. */
function isDefinite(entries, size, shift) {
  const matrix = Float64Array.from(entries, (value, entry) =>
    entry % (size + 1) === 0 ? value + shift : value,
  );
  for (let pivot = 0; pivot < size; pivot++) {
    if (!(matrix[pivot * (size + 1)] > 0)) return false;
    for (let row = pivot + 1; row < size; row++) {
      for (let column = size - 1; column >= pivot; column--) {
        matrix[row * size + column] -=
          (matrix[row * size + pivot] * matrix[pivot * size + column]) / matrix[pivot * (size + 1)];
      }
    }
  }
  return true;
}

describe.each(WAYS)('%s in %iD', (name, dim, evaluate) => {
  const run = (pack, args) => runWith(evaluate, pack, args);
  const size = dim * (dim + 1);

  test.each([0, 1, 3, 4, 5, 1031])(
    'matches float64 for %i elements, inverted ones included, with the same bits on both back ends',
    (count) => {
      const args = scene(dim, count, 0.6);
      const [result, twin] = BACKENDS.map((backend) => run(createPack({ backend }), args));
      const gradient = new Float64Array(args.position.length).fill(1);
      const hessian = [];
      let energy = 0;
      for (const { coordinates, law } of elementsOf({ ...args, position: args.restPosition })) {
        const values = coordinates.map((index) => args.position[index]);
        energy += law(values).energy;
        law(values).gradient.forEach((slope, entry) => (gradient[coordinates[entry]] += slope));
        hessian.push(...hessianOf(law, values, 0.01).flat());
      }
      expectClose(result.energy, energy, 1e-7, 1e-5);
      expectClose(result.gradient, gradient, 2e-5, 1e-5);
      expectClose(result.hessian, hessian, 2e-5, 1e-5);
      expect(bitsOf(twin)).toBe(bitsOf(result));
    },
  );

  test('has exactly no energy and no gradient at rest', () => {
    const { energy, gradient } = run(createPack(), scene(dim, 50, 0));
    expect(energy).toBe(0);
    expect(gradient.every((slope) => slope === 1)).toBe(true);
  });

  test('resolves a strain of a millionth', () => {
    const restPosition = dim === 2 ? [0, 0, 1, 0, 0, 1] : [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
    const shear = 2 ** -20;
    const position = restPosition.map((value, entry) => (entry === 2 * dim ? shear : value));
    const elements = [0, 1, 2, 3].slice(0, dim + 1);
    const energy = evaluate(createPack(), {
      dim,
      elements,
      restPosition,
      position,
      youngsModulus: 2.5,
      poissonRatio: 0.25,
    });
    expectClose(energy, shear ** 2 / 2 / (dim === 2 ? 2 : 6), 0, 1e-6);
  });

  test('makes every element semi-definite when asked, and changes nothing else', () => {
    const args = scene(dim, 300, 1);
    const [exact, limited] = [false, true].map((definite) =>
      run(createPack(), { ...args, definite }),
    );
    const countDefinite = ({ hessian }) =>
      args.poissonRatio.filter((_, element) => {
        const matrix = hessian.subarray(element * size * size, (element + 1) * size * size);
        return isDefinite(matrix, size, 1e-5 * Math.max(...matrix));
      }).length;
    expect(countDefinite(exact)).toBeLessThan(250);
    expect(countDefinite(limited)).toBe(300);
    expect([limited.energy, limited.gradient]).toEqual([exact.energy, exact.gradient]);
  });

  test('gives the same for pack arrays, lists of axes, and a pack with no room', () => {
    const pack = createPack();
    const args = scene(dim, 1031, 0.3);
    const expected = run(pack, args);
    const axesOf = (values) =>
      Array.from({ length: dim }, (_, axis) => values.filter((_, entry) => entry % dim === axis));
    const gradient = pack.f32(args.position.length).fill(1);
    expect(
      evaluate(pack, {
        ...args,
        elements: pack.u32(args.elements),
        position: pack.f32(args.position),
        restPosition: axesOf(args.restPosition),
        gradient,
      }),
    ).toBe(expected.energy);
    expect(gradient).toEqual(expected.gradient);
    // ElasticMesh needs room for its rest shapes, but not for the Hessians.
    const maxBytes = name === 'neoHookean' ? 256 : 200_000;
    expect(bitsOf(run(createPack({ maxBytes }), args))).toBe(bitsOf(expected));
  });

  test('a flat rest element adds nothing', () => {
    const args = scene(dim, 1, 0.3);
    const { energy, gradient, hessian } = run(createPack(), {
      ...args,
      elements: args.elements.fill(7, 1),
    });
    expectClose(
      [energy, ...gradient.map((slope) => slope - 1), ...hessian],
      new Array(1 + gradient.length + hessian.length).fill(0),
      0,
    );
  });
});

test.each([
  [{ dim: 1 }, RangeError, /neoHookean: dim must be an integer from 2 to 3/],
  [{ elements: [0, 1, 9999] }, RangeError, /elements\[2\]/],
  [{ poissonRatio: 0.5 }, RangeError, /poissonRatio must be a number from 0 to below 0.5/],
  [{ position: [0, 0] }, RangeError, /position must have length/],
  [{ hessian: new Float32Array(35) }, RangeError, /hessian must have length 36/],
  [{ definite: 1 }, TypeError, /definite must be true or false/],
  [{ material: 'rubber' }, RangeError, /material must be one of 'simkit', 'calibrated'/],
])('neoHookean refuses bad argument %#', (changes, Type, message) => {
  expectRefusal(() => neoHookean(createPack(), { ...scene(2, 1, 0), ...changes }), Type, message);
});

describe.each(WAYS)('%s of the default material in %iD', (_, dim, evaluate) => {
  test.each([0, 0.1, 0.3, 0.45, 0.499])("obeys Hooke's law at ν = %f", (poissonRatio) => {
    // A bar under a pull along x, free to narrow. In plane strain it cannot narrow along z.
    const youngsModulus = 1e6;
    const modulus = dim === 3 ? youngsModulus : youngsModulus / (1 - poissonRatio ** 2);
    const narrowing = dim === 3 ? poissonRatio : poissonRatio / (1 - poissonRatio);
    const strain = 2 ** -10;
    const mesh = dim === 3 ? boxMesh({ shape: [2, 2, 2] }) : gridMesh({ shape: [2, 2] });
    const { elements, position: restPosition } = mesh;
    const position = restPosition.map(
      (value, entry) => value * (1 + (entry % dim === 0 ? strain : -narrowing * strain)),
    );
    const gradient = new Float32Array(position.length);
    const material = { youngsModulus, poissonRatio };
    const args = { dim, elements, restPosition, position, gradient, ...material };
    const energy = evaluate(createPack(), args);
    expectClose(energy, (modulus * strain ** 2) / 2, 0, 0.005);
    // The only force is the pull, but for terms in the strain squared times the bulk modulus.
    const forceOnFarFace = (axis) =>
      gradient.reduce(
        (sum, force, entry) => (entry % dim === axis && restPosition[entry] ? sum + force : sum),
        0,
      );
    const secondOrder = (youngsModulus * strain ** 2) / (1 - 2 * poissonRatio);
    expectClose([forceOnFarFace(0), forceOnFarFace(1)], [modulus * strain, 0], 2 * secondOrder);
  });
});
