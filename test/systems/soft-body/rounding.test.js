// Bodies so stiff, and steps so short, that f32 loses one term of the step beside another.
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  block,
  build,
  clampedLeft,
  DT,
  fieldOn,
  floorAt,
  massOf,
  meanOf,
  range,
  spinOf,
  vector,
} from './support.js';

const WOOD = { youngsModulus: 1e10, poissonRatio: 0.3, density: 600 };
const STEEL = { youngsModulus: 2e11, poissonRatio: 0.3, density: 7800 };
const G = 9.81;

describe.each([
  [2, [4, 5]],
  [3, [3, 3, 3]],
])('in %iD', (dim, shape) => {
  const at = (...components) => vector(dim, ...components);
  const cube = (side, corner = 0) =>
    block(shape, range(3).fill(corner + side), range(3).fill(corner));
  const meanVelocity = ({ mass, velocity }) =>
    range(dim).map(
      (axis) =>
        mass.reduce((sum, each, vertex) => sum + each * velocity[dim * vertex + axis], 0) /
        mass.reduce((sum, each) => sum + each),
    );

  describe.each([undefined, 1e30])(
    'with a contactStiffness of %s, a stiff block lands and slides',
    (contactStiffness) => {
      const slopeThrough = (...point) => ({
        type: 'plane',
        point: at(...point),
        normal: at(0.3, 1, 0),
      });

      test.each([
        ['at the origin', { ...cube(0.1), ...WOOD }, slopeThrough(0, -0.1, 0)],
        ['3 mm wide', { ...cube(0.003), youngsModulus: 1e7 }, slopeThrough(0, -0.1, 0)],
        ['100 m from the origin', { ...cube(0.1, 100), ...WOOD }, slopeThrough(100, 99.9, 100)],
        ["100 m from the plane's point", { ...cube(0.1), ...WOOD }, slopeThrough(100, -30.1, 0)],
      ])('%s', (_, options, slope) => {
        const body = build({ ...options, contactStiffness, obstacles: [slope], order: 1 });
        const { contact } = advance(body, 30);
        expect(contact.count).toBeGreaterThan(0);
        expect(contact.maxDepth).toBeLessThan(1e-4);
        const speed = (0.3 * G * 30 * DT) / (1 + 0.3 * 0.3);
        expectClose(meanVelocity(body), at(speed, -0.3 * speed, 0), 5e-3);

        // At the default order it bounces, but goes downhill as fast.
        const bouncing = build({ ...options, contactStiffness, obstacles: [slope] });
        advance(bouncing, 30);
        const [x, y] = meanVelocity(bouncing);
        expectClose(x - 0.3 * y, 0.3 * G * 30 * DT, 0, 0.01);
      });

      test('when pushed over a ball of radius 100 m', () => {
        const obstacles = [{ type: 'sphere', center: at(0.05, -100.1, 0.05), radius: 100 }];
        const body = build({ ...cube(0.1), ...WOOD, contactStiffness, obstacles, order: 1 });
        expect(advance(body, 20).contact.count).toBeGreaterThan(0);
        body.mass.forEach((mass, vertex) => (body.force[dim * vertex] = 2 * mass));
        advance(body, 15);
        expectClose(meanVelocity(body), at(2 * 15 * DT, 0, 0), 5e-3);
      });
    },
  );

  test.each([1e-9, 1e-12, 1e-13, 1e-14, 2e-15, 1e-20])(
    'a step of %s s among ordinary ones changes nothing that shows',
    (dt) => {
      const [body, twin] = [0, 1].map(() => build(clampedLeft(block(shape))));
      for (let round = 0; round < 4; round++) {
        advance(body, 1, dt);
        [body, twin].forEach((each) => advance(each, 6));
        expectClose(body.position, twin.position, 1e-5);
      }
    },
  );

  test.each([
    ['a steady', [DT]],
    ['a changing', [DT, DT / 2, 2 * DT, 1e-9]],
  ])('1 cm of steel falls freely with %s dt', (_, dts) => {
    const options = { ...cube(0.01), ...STEEL, order: 1 };
    const body = build(options);
    let speed = 0;
    let drop = 0;
    for (let step = 0; step < 60; step++) {
      const dt = dts[step % dts.length];
      advance(body, 1, dt);
      speed += G * dt;
      drop += speed * dt;
    }
    expectClose(meanVelocity(body), at(0, -speed, 0), 1e-4);
    expectClose(
      body.position,
      Array.from(options.position, (value, entry) => value - (entry % dim === 1 ? drop : 0)),
      2e-5,
    );
  });

  test('1 cm of steel gains the momentum of a force on one corner', () => {
    const body = build({ ...cube(0.01), ...STEEL });
    body.force[0] = 0.1 * body.mass.reduce((sum, each) => sum + each);
    advance(body, 30);
    expectClose(meanVelocity(body), at(0.1 * 30 * DT, -G * 30 * DT, 0), 1e-3);
  });

  test('1 cm of steel keeps its spin as it falls', () => {
    const mesh = { ...cube(0.01, -0.005), ...STEEL };
    const body = build({ ...mesh, velocity: fieldOn(mesh, ([x, y]) => [-6 * y, 6 * x, 0]) });
    const spin = spinOf(body);
    advance(body, 20);
    const [x, y] = meanVelocity(body);
    expectClose([x, y], [0, -G * 20 * DT], 1e-3);
    // About its centre.
    const center = meanOf(body, 'position');
    const orbit = massOf(body) * (center[0] * y - center[1] * x);
    expectClose(spinOf(body) - orbit, spin, 0, 0.01);
  });

  test('a piece of steel falls freely while another rests on the floor', () => {
    const [low, high] = [cube(0.01), cube(0.01, 2)];
    const count = low.position.length / dim;
    const body = build({
      ...low,
      ...STEEL,
      position: [...low.position, ...high.position],
      obstacles: [floorAt(dim, 0)],
      elements: [...low.elements, ...high.elements.map((vertex) => vertex + count)],
    });
    expect(advance(body, 20).contact.count).toBeGreaterThan(0);
    expectClose(
      meanVelocity({
        mass: body.mass.subarray(count),
        velocity: body.velocity.subarray(dim * count),
      }),
      at(0, -G * 20 * DT, 0),
      1e-3,
    );
  });
});
