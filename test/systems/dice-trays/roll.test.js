import { createPack, DiceTrays, dieGeometry } from 'carom';
import { describe, expect, test, vi } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { seeded } from '../../support/random.js';
import {
  at,
  brick,
  build,
  buildMany,
  cross,
  cube,
  dot,
  everyDie,
  plus,
  rotate,
  run,
  solidOf,
} from './measures.js';
import { FELT, HALF, pebble, SHAPES, standard } from './scenes.js';

const set = (scale) => SHAPES.map((shape) => standard(shape, scale));
const facesOf = (system) => everyDie(system).map((die) => system.faceUp(die));
const sidesOf = (shape) => Number(shape.slice(1));
const triangleOf = ({ position, triangles }, index) =>
  at(triangles, index).map((vertex) => at(position, vertex));

function volumeOf(geometry) {
  return [...geometry.face.keys()]
    .map((index) => triangleOf(geometry, index))
    .reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);
}

describe.each(SHAPES)('a %s', (shape) => {
  const sides = sidesOf(shape);
  const geometry = dieGeometry({ shape, size: 2 });

  test('has its faces, its edge, and opposite numbers that sum to n + 1', () => {
    expect([geometry.faceCount, new Set(geometry.face).size, Math.max(...geometry.face)]).toEqual([
      sides,
      sides,
      sides,
    ]);
    expectClose(
      Math.max(...solidOf({ shape, size: 2 }).edges.map((edge) => Math.hypot(...edge))),
      2,
      1e-6,
    );
    geometry.face.forEach((number, triangle) => {
      const [a, b, c] = triangleOf(geometry, triangle);
      const area = cross(plus(b, a, -1), plus(c, a, -1));
      const normal = area.map((part) => part / Math.hypot(...area));
      expect(dot(normal, a)).toBeGreaterThan(0);
      expectClose(at(geometry.normal, geometry.triangles[3 * triangle]), normal, 1e-6);
      expectClose(
        plus(at(geometry.up, shape === 'd4' ? number - 1 : sides - number), normal),
        [0, 0, 0],
        1e-6,
      );
    });
  });

  test('has each face unmirrored in a cell of its own, with its label', () => {
    const columns = Math.ceil(Math.sqrt(sides));
    const cellOf = ([u, v]) =>
      Math.floor(u * columns) + columns * Math.floor((1 - v) * columns) + 1;
    geometry.face.forEach((number, triangle) => {
      const [a, b, c] = at(geometry.triangles, triangle).map((vertex) => [
        ...at(geometry.uv, vertex, 2),
        0,
      ]);
      expect([a, b, c].map(cellOf)).toEqual([number, number, number]);
      expect(cross(plus(b, a, -1), plus(c, a, -1))[2]).toBeGreaterThan(0);
    });
    expect(geometry.labels.length).toBe(shape === 'd4' ? 12 : sides);
    for (const { number, center } of geometry.labels)
      expect(cellOf(center) === number).toBe(shape !== 'd4');
  });

  test('is fair, and lands flat with the face that it reports on top', () => {
    const count = 100 * sides;
    const system = buildMany(count, [standard(shape)]);
    for (let tray = 0; tray < count; tray++) system.roll(tray, tray);
    run(system, 4, 1);
    const tally = Array(sides).fill(0);
    const flat = everyDie(system).filter((die) => system.isResting(die) && !system.isCocked(die));
    for (const die of flat) {
      const face = system.faceUp(die) - 1;
      tally[face]++;
      expect(rotate(at(system.rotation, die, 4), at(geometry.up, face))[1]).toBeGreaterThan(0.9998);
    }
    expect(flat.length).toBe(count);
    const chiSquared = tally.reduce(
      (sum, seen) => sum + (seen - flat.length / sides) ** 2 / (flat.length / sides),
      0,
    );
    // What a fair die passes 999 times in 1,000.
    expect(chiSquared).toBeLessThan(
      { 4: 16.27, 6: 20.52, 8: 24.32, 10: 27.88, 12: 31.26, 20: 43.82 }[sides],
    );
    system.dispose();
  });
});

test('a d6 has 1, 2 and 3 counter-clockwise about their corner', () => {
  const { up } = dieGeometry({ shape: 'd6', size: 1 });
  expect(dot(at(up, 0), cross(at(up, 1), at(up, 2)))).toBe(1);
});

describe('a hull', () => {
  test('leaves out repeated and inner points, and those along a face or an edge', () => {
    const random = seeded(5);
    for (let trial = 0; trial < 30; trial++) {
      const rotation = [random(-1, 1), random(-1, 1), random(-1, 1), random(-1, 1)];
      const lattice = Array.from({ length: 100 }, (_, point) => [
        point % 4,
        (point >> 2) % 4,
        (point >> 4) % 4,
      ]).sort(() => random(-1, 1));
      const geometry = dieGeometry({
        shape: { points: lattice.flatMap(([x, y, z]) => rotate(rotation, [x, 2 * y, 3 * z + 9])) },
      });
      expect([geometry.faceCount, geometry.position.length / 3]).toEqual([6, 24]);
      expectClose(volumeOf(geometry), 162, 1e-3);
    }
  });

  test('is closed and convex, however near to flat its faces are', () => {
    const random = seeded(6);
    for (let trial = 0; trial < 60; trial++) {
      const noise = 10 ** random(-5, -1);
      const points = Array.from(
        { length: 3 * Math.floor(random(20, 65)) },
        () => Math.round(random(-1.4, 1.4)) + random(-noise, noise),
      );
      const geometry = dieGeometry({ shape: { points } });
      const corners = Array.from({ length: geometry.position.length / 3 }, (_, vertex) =>
        at(geometry.position, vertex),
      );
      const areas = [...geometry.face.keys()]
        .map((index) => triangleOf(geometry, index))
        .map(([a, b, c]) => cross(plus(b, a, -1), plus(c, a, -1)));
      expectClose(
        areas.reduce((sum, area) => plus(sum, area)),
        [0, 0, 0],
        1e-5,
      );
      const bulges = corners.flatMap((corner, vertex) =>
        corners.map((other) => dot(at(geometry.normal, vertex), plus(other, corner, -1))),
      );
      expect(bulges.reduce((a, b) => Math.max(a, b))).toBeLessThan(3e-3);
    }
  });
});

describe('a roll', () => {
  test('depends on its seed alone', () => {
    const first = build(set());
    first.roll(0, 7);
    const used = run(buildMany(3, set()), 9);
    used.roll(2, 'something else', { faces: [1, 1, 1, 1, 1, 1] });
    run(used, 5).roll(2, '7');
    expect(run(used, 120).rotation.slice(48)).toEqual(run(first, 120).rotation.slice());
    used.roll(2, 8n);
    expect(facesOf(run(used, 120)).slice(12)).not.toEqual(facesOf(first));
  });

  test('leaves dice leaning only if that is allowed', () => {
    const cockedWith = (options) => {
      const system = buildMany(40, Array(4).fill(standard('d20')), options);
      for (let tray = 0; tray < 40; tray++) system.roll(tray, tray);
      return everyDie(run(system, 240)).filter((die) => system.isCocked(die)).length;
    };
    expect(cockedWith({})).toBe(0);
    expect(cockedWith({ allowLeaning: true })).toBeGreaterThan(0);
  });

  test.each([
    ['lively, slippery d12s', 200, Array(3).fill(standard('d12')), 0.8, 0.1, HALF],
    ['rough dice in a crowded tray', 40, [...set(), ...set()], 0.2, 0.9, [0.05, 0.06, 0.04]],
  ])('of %s always ends', (_, count, dice, restitution, friction, halfExtents) => {
    const system = buildMany(count, dice, { restitution, friction, halfExtents });
    for (let tray = 0; tray < count; tray++) system.roll(tray, 100000 + tray);
    expect(everyDie(run(system, 600)).filter((die) => !system.isResting(die))).toEqual([]);
  });

  test('uses no function of Math that engines round differently', () => {
    const inexact = 'random sin cos tan asin acos atan atan2 exp log log2 pow hypot cbrt'.split(
      ' ',
    );
    const spies = inexact.map((name) => vi.spyOn(Math, name));
    const system = build([...set(), pebble(seeded(1))]);
    system.roll(0, 1, { faces: [1, 2, 3, 4, 5, 6, undefined] });
    facesOf(run(system, 100));
    const used = inexact.filter((_, index) => spies[index].mock.calls.length > 0);
    vi.restoreAllMocks();
    expect(used).toEqual([]);
  });

  test.each([1 / 60, 1 / 144])(
    'with chosen faces moves as the free one does, and shows them, in steps of %d s',
    (dt) => {
      const random = seeded(7);
      const [free, chosen] = [build(set()), build(set())];
      for (let seed = 0; seed < 25; seed++) {
        const faces = SHAPES.map((shape) => 1 + Math.floor(random(0, sidesOf(shape))));
        free.roll(0, seed);
        chosen.roll(0, seed, { faces, dt });
        expect(facesOf(run(chosen, 4 / dt, dt))).toEqual(faces);
        expect(chosen.position).toEqual(run(free, 4 / dt, dt).position);
      }
    },
  );

  test('turns a chosen die only by a symmetry', () => {
    const [free, chosen] = [build(set()), build(set())];
    free.roll(0, 2);
    chosen.roll(0, 2, { faces: [2, 2, 2, 2, 2, 2] });
    set().forEach((options, die) => {
      const [before, after] = [free, chosen].map((system) =>
        solidOf(options).corners.map((corner) => rotate(at(system.rotation, die, 4), corner)),
      );
      for (const corner of after)
        expect(
          Math.min(...before.map((other) => Math.hypot(...plus(corner, other, -1)))),
        ).toBeLessThan(1e-7);
    });
  });

  test('in pixels is the roll in metres', () => {
    const halfExtents = HALF.map((half) => 4096 * half);
    const pixels = new DiceTrays(createPack(), {
      ...FELT,
      trays: [{ halfExtents, dice: set(4096) }],
      gravity: [0, -9.81 * 4096, 0],
    });
    const metres = build(set());
    for (const system of [pixels, metres]) system.roll(0, 4);
    expectClose(
      run(pixels, 120).position.map((value) => value / 4096),
      run(metres, 120).position,
      1e-6,
    );
  });

  test('follows gravity along any axis', () => {
    const system = build(set(), { gravity: [0, 0, 9.81] });
    system.roll(0, 1, { faces: [1, 2, 3, 4, 5, 6] });
    expect(facesOf(run(system, 240))).toEqual([1, 2, 3, 4, 5, 6]);
    expect(
      Math.min(...everyDie(system).map((die) => system.position[3 * die + 2])),
    ).toBeGreaterThan(0.07);
  });

  test.each([
    [{}, [1, 1], RangeError, /tray must be an integer from 0 to 0, got 1/],
    [{}, [0], TypeError, /seed must be a finite number, a bigint or a string, got undefined/],
    [{}, [0, NaN], RangeError, /seed/],
    [{}, [0, 1, { face: [1] }], TypeError, /face is an unknown key/],
    [{}, [0, 1, { faces: 3 }], TypeError, /faces must be an array/],
    [{}, [0, 1, { faces: [1] }], RangeError, /faces must have length 2/],
    [
      {},
      [0, 1, { faces: [7, undefined] }],
      RangeError,
      /faces\[0\] must be an integer from 1 to 6, got 7/,
    ],
    [{}, [0, 1, { faces: [1, 1] }], RangeError, /faces\[1\] must be undefined/],
    [{}, [0, 1, { dt: 0 }], RangeError, /dt/],
    [{ restitution: 1, friction: 0 }, [0, 1, { faces: [1, undefined] }], RangeError, /still move/],
    [{ gravity: [0, 0, 0] }, [0, 1], RangeError, /gravity must not be 0/],
    [{ halfExtents: [0.1, 0.01, 0.1] }, [0, 1], RangeError, /tray 0 has no room/],
  ])('is refused, with nothing changed, in case %#', (options, call, Type, message) => {
    const system = run(
      build([cube(), cube({ shape: brick([0.5, 0.7, 1]), position: [0.04, 0, 0] })], options),
      3,
    );
    const before = system.snapshot();
    expectRefusal(() => system.roll(...call), Type, message);
    expect(system.snapshot()).toEqual(before);
  });
});
