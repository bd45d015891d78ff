// `selfCollision`: pieces against each other, and a piece against itself.
import { tetrahedralize } from 'carom';
import { SphereGeometry, TorusGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { holdersOf, pointAt, surfaceOf, tetrahedraOf } from '../../geometry/cages/support.js';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  EVERY_METHOD,
  METHODS,
  block,
  build,
  fieldOn,
  floorAt,
  G,
  jelly,
  joined,
  massOf,
  meanOf,
  range,
  totalEnergy,
  vector,
  verticesWhere,
} from './support.js';

describe.each(EVERY_METHOD)('in %iD, %s', (dim, _name, method) => {
  const touching = { selfCollision: true, ...method };

  test.each([
    [2, 0],
    [2, 0.07],
    [30, 0.02],
  ])('two jellies that meet at %d m/s, %d m out of line, keep their momentum', (speed, offset) => {
    const mesh = joined(jelly(dim), jelly(dim, [0.5, offset, offset]));
    const velocity = fieldOn(mesh, ([x]) => [x < 0.4 ? speed : 0, 0, 0]);
    const youngsModulus = 2e5 * speed;
    const body = build({
      ...mesh,
      ...touching,
      youngsModulus,
      gravity: undefined,
      velocity,
      friction: 0.3,
    });
    const start = totalEnergy(body);
    for (let step = 0; step < 60 / speed + 3; step++) {
      advance(body, 1);
      const [first, second] = [0, 1].map((piece) => meanOf(body, 'position', piece, 2));
      expect(second[0] - first[0]).toBeGreaterThan(0);
      expect(Math.hypot(...second.map((value, axis) => value - first[axis]))).toBeGreaterThan(0.27);
    }
    expectClose(meanOf(body, 'velocity'), vector(dim, speed / 2, 0, 0), 1e-4 * speed);
    expect(totalEnergy(body)).toBeLessThan(start);
  });

  test.each([
    ['flush', 0, 0],
    ['dropped out of line', 0.05, 0.03],
  ])('three jellies stack, %s, and the floor bears them all', (_, gap, offset) => {
    const pieces = range(3).map((level) =>
      jelly(dim, [offset * (level % 2), (0.3 + gap) * level, (offset * level) / 2]),
    );
    const floor = floorAt(dim, 0);
    const body = build({
      ...joined(...pieces),
      ...touching,
      youngsModulus: 1e6,
      friction: 0.6,
      damping: 0.01,
      obstacles: [floor],
    });
    advance(body, 240);
    expectClose(
      range(3).map((piece) => meanOf(body, 'position', piece, 3)[1]),
      [0.15, 0.45, 0.75],
      0.008,
    );
    expect(Math.max(...body.velocity.map(Math.abs))).toBeLessThan(0.01);
    expectClose(body.reactionOn(floor).force[1], -G * massOf(body), 0, 0.005);
  });

  test('one that slides on another drags it with μ times its weight', () => {
    const shape = [7, 2, 3].slice(0, dim);
    const mesh = joined(
      block(shape, [2, 0.1, 0.6]),
      block(shape, [0.7, 0.2, 0.5], [0.1, 0.1, 0.1]),
    );
    const count = mesh.position.length / dim / 2;
    const body = build({
      ...mesh,
      ...touching,

      youngsModulus: 1e6,
      velocity: fieldOn(mesh, (_, vertex) => [vertex < count ? 0 : 2, 0, 0]),
      friction: 0.3,
      obstacles: [{ ...floorAt(dim, 0), friction: 0 }],
    });
    const momentum = meanOf(body, 'velocity')[0];
    advance(body, 20);
    expectClose(meanOf(body, 'velocity', 1, 2)[0], 2 - (0.3 * G) / 3, 0.03);
    advance(body, 40);
    expectClose(
      [0, 1].map((piece) => meanOf(body, 'velocity', piece, 2)[0]),
      [momentum, momentum],
      0.005,
    );
  });

  test('the upper jaw of a C comes to lie on the lower', () => {
    const solid = block([13, 6, 2].slice(0, dim), [1.2, 0.5, 0.3]);
    const isInMouth = (element) =>
      element.every((vertex) => {
        const [x, y] = solid.position.subarray(dim * vertex);
        return x > 0.19 && y > 0.19 && y < 0.41;
      });
    const elements = range(solid.elements.length / (dim + 1))
      .map((element) => [
        ...solid.elements.subarray((dim + 1) * element, (dim + 1) * (element + 1)),
      ])
      .filter((element) => !isInMouth(element))
      .flat();
    const lip = 4 * 13 + 11;
    const [apart, through] = [true, false].map((selfCollision) => {
      const options = { ...solid, elements, youngsModulus: 1e6, ...method };
      const body = build({
        ...options,
        selfCollision,
        damping: 0.01,
        obstacles: [floorAt(dim, 0)],
      });
      advance(body, 90);
      return body.position[dim * lip + 1];
    });
    expect(through).toBeLessThan(0.15);
    expectClose(apart, 0.21, 0.02);
  });
});

test('two shallow roofs that meet crosswise stop at their ridges, where no vertex touches', () => {
  const lower = block([3, 2, 2], [0.5, 0, 0.5], [-0.5, -0.3, -0.5]);
  const upper = block([2, 2, 3], [0.5, 0.37, 0.5], [-0.5, 0.07, -0.5]);
  const mesh = joined(lower, upper);
  const lowerRidge = verticesWhere(mesh, (x, y) => x === 0 && y === 0);
  const upperRidge = verticesWhere(mesh, (_, y, z) => z === 0 && y > 0 && y < 0.1);
  for (const vertex of lowerRidge) mesh.position[3 * vertex + 1] += 0.03;
  for (const vertex of upperRidge) mesh.position[3 * vertex + 1] -= 0.03;
  const velocity = fieldOn(mesh, (_, vertex) => [0, vertex < 12 ? 0 : -0.2, 0]);
  const body = build({
    ...mesh,
    youngsModulus: 1e6,
    gravity: undefined,
    velocity,
    selfCollision: true,
  });
  // By symmetry, the ridges cross at their middles.
  const heightOf = ([a, b]) => (body.position[3 * a + 1] + body.position[3 * b + 1]) / 2;
  const gaps = range(20).map(() => {
    advance(body, 1);
    return heightOf(upperRidge) - heightOf(lowerRidge);
  });
  expectClose(Math.min(...gaps), 0, 0.001);
});

test.each(Object.entries(METHODS))(
  'cages that are thrown into a bin stay out of each other, %s',
  (_name, method) => {
    const cages = [
      new TorusGeometry(0.2, 0.1).rotateX(1.3).translate(0, 0.2, 0),
      new SphereGeometry(0.2).translate(0.05, 0.7, 0),
      new SphereGeometry(0.15).translate(-0.1, 1.2, 0.05),
    ].map((geometry) => tetrahedralize({ ...surfaceOf(geometry), cellSize: 0.15 }));
    const body = build({
      ...jelly(3),
      ...joined(...cages),
      selfCollision: true,
      friction: 0.4,
      ...method,
      obstacles: [{ type: 'box', center: [0, 1, 0], halfExtents: [0.4, 1, 0.4], inside: true }],
    });
    advance(body, 90);
    let first = 0;
    const pieces = cages.map(({ position, elements }) => ({
      position: body.position.slice(first, (first += position.length)),
      elements,
    }));
    for (const piece of pieces) {
      const others = pieces.filter((other) => other !== piece).flatMap(tetrahedraOf);
      // By a tenth of an element.
      const buried = range(piece.position.length / 3).filter(
        (vertex) => holdersOf(others, pointAt(piece.position, vertex), 0.1).length > 0,
      );
      expect(buried).toEqual([]);
    }
  },
);

test.each([2, 3])('in %iD, a piece that was built overlapping itself stays at rest', (dim) => {
  // A strip that is rolled up by a little more than a full turn.
  const strip = block([25, 2, 2].slice(0, dim), [1, 0.2, 0.2]);
  const position = fieldOn(strip, ([x, y, z]) => {
    const [radius, angle] = [0.5 + y + 0.03 * x, 2 * Math.PI * x * 1.005];
    return [radius * Math.cos(angle), radius * Math.sin(angle), z + 0.03 * x];
  });
  const body = build({ ...strip, position, gravity: undefined, selfCollision: true });
  advance(body, 10);
  expectClose(body.position, position, 1e-6);
});
