// The two solvers: that they agree, which is chosen, and what a body does on default settings.
import { readFileSync } from 'node:fs';
import { CollisionMesh, createPack, discMesh, SoftBody } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import {
  advance,
  block,
  build,
  clampedLeft,
  DT,
  EVERY_METHOD,
  fieldOn,
  floorAt,
  G,
  jelly,
  joined,
  lowestOf,
  massOf,
  meanOf,
  range,
  totalEnergy,
  vector,
} from './support.js';

describe.each([2, 3])('in %iD, the solvers agree', (dim) => {
  const bar = clampedLeft(block([5, 3, 3].slice(0, dim), [0.6, 0.2, 0.2]));
  const floor = floorAt(dim, 0);
  const cube = jelly(dim);
  const sliding = { ...cube, obstacles: [floor], velocity: fieldOn(cube, () => [1, 0, 0]) };

  test.each([
    ['on a bar that swings', bar],
    ['on one that hangs from springs', { ...bar, pinStiffness: 2e4 }],
    ['on a cube that sags and slides', { ...sliding, friction: 0.2 }],
    ['on a soft floor', { ...sliding, contactStiffness: 2e4 }],
  ])('%s', (_, options) => {
    const [explicit, implicit] = ['explicit', 'implicit'].map((solver) =>
      build({ ...options, solver, damping: 0.003, substeps: 32 }),
    );
    for (let step = 0; step < 30; step++) {
      for (const body of [explicit, implicit]) advance(body, 1);
      // The implicit solver's contact gives by a millimetre.
      expectClose(explicit.position, implicit.position, 1.5e-3);
    }
    const moved = implicit.position.map((value, entry) =>
      Math.abs(value - options.position[entry]),
    );
    expect(Math.max(...moved)).toBeGreaterThan(0.02);
  });
});

describe('the choice', () => {
  test.each([
    [1e5, DT, 'explicit'],
    [1e9, DT, 'implicit'],
    [1e9, DT / 100, 'explicit'],
    [1e5, 2, 'implicit'],
  ])('at %d Pa and %d s is the %s solver', (youngsModulus, dt, solver) => {
    expect(build({ ...jelly(3), youngsModulus }).step(dt).solver).toBe(solver);
  });

  test('may be overruled', () => {
    expect(build({ ...jelly(3), solver: 'implicit' }).step(DT).solver).toBe('implicit');
    expect(build({ ...jelly(3), youngsModulus: 1e9, solver: 'explicit' }).step(DT).solver).toBe(
      'explicit',
    );
    expectRefusal(
      () => build({ ...jelly(3), solver: 'explicit', order: 1 }),
      RangeError,
      /order must be 2/,
    );
  });

  test('a shorter step takes fewer substeps in proportion', () => {
    const body = build({ ...jelly(3), youngsModulus: 1e6 });
    const [whole, quarter, tiny] = [DT, DT / 4, DT / 100].map((dt) => body.step(dt).substeps);
    expect([quarter, tiny]).toEqual([Math.ceil(whole / 4), 1]);
  });

  test('an explicit step that is far too long says that it dropped time', () => {
    const body = build({ ...jelly(2), solver: 'explicit' });
    expect(body.step(1000)).toMatchObject({ converged: false, substeps: 10000 });
  });

  test('a body that goes from one solver to the other keeps its place on a slope', () => {
    const gravity = [0.3 * G, -G, 0];
    const options = { ...block([3, 2, 3], [0.4, 0.1, 0.4]), youngsModulus: 1e7, gravity };
    const body = build({ ...options, friction: 0.6, obstacles: [floorAt(3, 0)], sleep: false });
    const solvers = range(40).map((step) => advance(body, 1, step % 2 ? 0.1 : 0.005).solver);
    expect(new Set(solvers).size).toBe(2);
    expectClose(body.position, options.position, 3e-4);
  });
});

describe.each([{}, { solver: 'implicit' }])('with %o', (method) => {
  const table = { type: 'box', center: [0, -0.01, 0], halfExtents: [2, 0.01, 2] };

  test('a jelly that falls 3 m stays on a table 2 cm thick', () => {
    const body = build({
      ...jelly(3, [0, 3, 0], 0.4),
      obstacles: [table],
      friction: 0.5,
      ...method,
    });
    advance(body, 120);
    expect(lowestOf(body)).toBeGreaterThan(-0.005);
  });

  test('a wheel rolls downhill at 2/3·g·sin θ', () => {
    const slope = Math.PI / 12;
    const wheel = build({
      ...jelly(2),
      ...discMesh({ radius: 0.2, segments: 64, center: [0, 0.2] }),
      youngsModulus: 1e6,
      friction: 1,
      gravity: [G * Math.sin(slope), -G * Math.cos(slope)],
      obstacles: [floorAt(2, 0)],
      ...method,
    });
    advance(wheel, 120);
    // Its corners cost a little.
    expectClose(meanOf(wheel, 'velocity')[0], (4 / 3) * G * Math.sin(slope), 0, 0.15);
  });

  test('a floor of great mass bounces a jelly as a fixed one does', () => {
    const [fixed, heavy] = [undefined, 1e9].map((mass) => {
      const floor = { type: 'box', center: [0, -1, 0], halfExtents: [2, 1, 2], mass };
      const body = build({ ...jelly(3, [0, 1, 0]), obstacles: [floor], substeps: 4, ...method });
      advance(body, 35);
      return Math.max(...range(35).map(() => advance(body, 1) && lowestOf(body)));
    });
    expect(fixed).toBeGreaterThan(0.25);
    expectClose(heavy, fixed, 0, 0.05);
  });

  test('pieces that start inside each other come apart gently', () => {
    const mesh = joined(jelly(3, [0, 0, 0], 0.3, 3), jelly(3, [0.03, 0.25, 0.02], 0.3, 3));
    const body = build({ ...mesh, gravity: undefined, selfCollision: true, ...method });
    advance(body, 60);
    const [lower, upper] = [0, 1].map((piece) => meanOf(body, 'position', piece, 2)[1]);
    expect(upper - lower).toBeGreaterThan(0.295);
    // As the speed of all of its mass, in m/s.
    expect(Math.sqrt((2 * totalEnergy(body)) / massOf(body))).toBeLessThan(0.5);
  });
});

describe.each(EVERY_METHOD)('in %iD, %s, an open mesh', (dim, _name, method) => {
  /**
   * How high a cube ends that is thrown at a sheet which faces up, from above (1) or below (−1).
   */
  function heightAfter(side, oneWay) {
    const pack = createPack();
    const sheet =
      dim === 2
        ? { position: [2, 0, -2, 0], segments: [0, 1] }
        : { position: [-2, 0, -2, 0, 0, 3, 2, 0, -2], triangles: [0, 1, 2] };
    const cube = jelly(dim, [0, side * 0.4 - 0.15, 0]);
    const body = new SoftBody(pack, {
      ...cube,
      ...method,
      gravity: vector(dim, 0, -side * G, 0),
      obstacles: [{ type: 'mesh', mesh: new CollisionMesh(pack, { dim, ...sheet }), oneWay }],
    });
    advance(body, 40);
    return meanOf(body, 'position')[1];
  }

  test('stops a body from either side', () => {
    expect(heightAfter(1)).toBeGreaterThan(0.1);
    expect(heightAfter(-1)).toBeLessThan(-0.1);
  });

  test('with oneWay, lets it through from behind', () => {
    expect(heightAfter(1, true)).toBeGreaterThan(0.1);
    expect(heightAfter(-1, true)).toBeGreaterThan(0.5);
  });
});

test.each([
  [3, 0.15],
  [2, 0],
])(
  'in %iD, SimKit’s material refuses a ν of %d, at which it would collapse',
  (dim, poissonRatio) => {
    const options = { ...jelly(dim), poissonRatio };
    expectRefusal(
      () => build({ ...options, material: 'simkit' }),
      RangeError,
      /poissonRatio.*collapse/,
    );
    const body = build({
      ...options,
      gravity: undefined,
      velocity: options.position.map((x) => -x),
    });
    advance(body, 60);
    expect(Math.abs(body.position.at(-1) - body.position[dim - 1])).toBeGreaterThan(0.28);
  },
);

describe('a snapshot from when material, order and surfaceContact had other defaults', () => {
  const stored = readFileSync(new URL('snapshot-v2-defaults.bin', import.meta.url));
  const options = { ...jelly(2, [0, 0.1], 0.3, 3), friction: 0.5, obstacles: [floorAt(2, 0)] };

  test.each([{}, { material: 'simkit', order: 1, surfaceContact: false }])(
    'opens in a body that is built by the same call, with %o',
    (named) => {
      const body = build({ ...options, ...named });
      // It was stored after a second, at rest on the floor.
      body.restore(stored);
      for (const steps of [0, 30]) {
        advance(body, steps);
        expectClose(lowestOf(body), 0, 2e-3);
        expectClose(meanOf(body, 'position'), [0.15, 0.145], 0.005);
      }
    },
  );

  test('is refused by a body that names another', () => {
    expectRefusal(
      () => build({ ...options, order: 2 }).restore(stored),
      RangeError,
      /differs in order/,
    );
  });
});
