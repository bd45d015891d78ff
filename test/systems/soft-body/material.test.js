// The calibrated material against a tensile test and beam theory, and its damping.
import { meshSurface } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  EVERY_METHOD,
  block,
  build,
  clampedLeft,
  fieldOn,
  G,
  jelly,
  meanOf,
  range,
  spinOf,
  verticesWhere,
} from './support.js';

/** Pulls a unit cube or square along x with `stress`, and returns its strains along x and y. */
function pull(dim, material, poissonRatio, stress) {
  const mesh = block(Array(dim).fill(2));
  const body = build({
    ...mesh,
    gravity: undefined,
    youngsModulus: 1e6,
    poissonRatio,
    material,
    order: 1,
  });
  const faces = meshSurface({ dim, position: mesh.position, elements: mesh.elements });
  for (let entry = 0; entry < faces.length; entry += dim) {
    const corners = [...faces.subarray(entry, entry + dim)];
    const x = mesh.position[dim * corners[0]];
    if (corners.some((vertex) => mesh.position[dim * vertex] !== x)) continue;
    const share = stress / (dim * (dim - 1));
    for (const vertex of corners) body.force[dim * vertex] += x === 0 ? -share : share;
  }
  advance(body, 10, 0.1);
  const { position } = body;
  return [1, 2].map(
    (vertex) =>
      Math.hypot(...range(dim).map((axis) => position[dim * vertex + axis] - position[axis])) - 1,
  );
}

describe.each([0, 0.1, 0.2, 0.3, 0.45, 0.49])('a tensile test at ν = %d', (ratio) => {
  test('measures the moduli that were given', () => {
    const [along, across] = pull(3, undefined, ratio, 1000);
    expectClose([1e-3 / along, -across / along], [1, ratio], 0.005);
  });

  test('measures those of plane strain in 2D', () => {
    const [along, across] = pull(2, 'calibrated', ratio, 1000);
    expectClose([along / 1e-3, -across / along], [1 - ratio ** 2, ratio / (1 - ratio)], 0.005);
  });
});

test('SimKit’s material measures what the manual says', () => {
  const [along, across] = pull(3, 'simkit', 0.3, 1000);
  expectClose([1e-3 / along, -across / along], [0.9, 0.17], 0.005);
});

describe('a cantilever, as it is refined, sags as Timoshenko’s beam does', () => {
  const LENGTH = 2;
  const DEPTH = 0.25;
  const MODULUS = 1e9;

  /** The sag over that of the theory. With ν = 0 the clamp does not stiffen the root. */
  function sagRatio(dim, cells) {
    const shape = [8 * cells + 1, cells + 1, 2].slice(0, dim);
    const options = clampedLeft({
      ...block(shape, [LENGTH, DEPTH, DEPTH / cells]),
      material: 'calibrated',
      youngsModulus: MODULUS,
      poissonRatio: 0,
      order: 1,
    });
    const body = build(options);
    advance(body, 4, 1);
    const tip = verticesWhere(options, (x) => x === LENGTH);
    const sags = tip
      .map((vertex) => dim * vertex + 1)
      .map((y) => options.position[y] - body.position[y]);
    const load = 1000 * G * DEPTH;
    const bending = (load * LENGTH ** 4) / (8 * MODULUS * (DEPTH ** 3 / 12));
    const shear = (load * LENGTH ** 2) / (2 * (5 / 6) * (MODULUS / 2) * DEPTH);
    return sags.reduce((sum, sag) => sum + sag) / sags.length / (bending + shear);
  }

  test.each([2, 3])('in %iD', (dim) => {
    const [coarse, middling, fine] = [4, 8, 16].map((cells) => 1 - sagRatio(dim, cells));
    expect(Math.abs(fine)).toBeLessThan(0.02);
    // The error is of second order in the cell's size.
    expectClose((coarse - middling) / (middling - fine), 4, 0.8);
  });
});

describe.each(EVERY_METHOD.filter(([, , { solver }]) => solver))(
  'damping in %iD, %s',
  (dim, _name, method) => {
    test.each([0.0005, 0.002])('of %d s gives a wobble the ratio damping·ω/2', (damping) => {
      // The first mode of a free bar along its length, with ν = 0.
      const mesh = block([21, 2, 2].slice(0, dim), [1, 0.05, 0.05]);
      const frequency = Math.PI * Math.sqrt(1e5 / 1000);
      const body = build({
        ...mesh,
        material: 'calibrated',
        poissonRatio: 0,
        gravity: undefined,
        velocity: fieldOn(mesh, ([x]) => [0.01 * Math.cos(Math.PI * x), 0, 0]),
        ...method,
        damping,
        // An explicit substep has a little damping of its own, which this must exceed.
        substeps: 2,
      });
      const period = (2 * Math.PI) / frequency;
      const start = body.energy().kinetic;
      advance(body, 300, period / 100);
      const rate = Math.log(start / body.energy().kinetic) / (3 * period);
      expectClose(rate, damping * frequency ** 2, 0, 0.03);
    });

    test('slows neither flight nor spin', () => {
      const mesh = jelly(dim, [-0.15, -0.15, -0.15]);
      const velocity = fieldOn(mesh, ([x, y]) => [2 - 3 * y, 3 * x, 0]);
      const body = build({ ...mesh, gravity: undefined, velocity, ...method, damping: 0.05 });
      const spin = spinOf(body);
      advance(body, 120);
      expectClose(meanOf(body, 'velocity')[0], 2, 1e-4);
      expectClose(spinOf(body), spin, 0, 0.01);
    });
  },
);
