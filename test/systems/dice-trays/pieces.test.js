// What a roll leaves where it is: fixed pieces, and the dice that `only` does not name.
import { describe, expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import {
  at,
  brick,
  build,
  cube,
  depthOf,
  everyDie,
  FLOOR,
  G,
  lying,
  rotate,
  run,
  SIDE,
  solidOf,
  turn,
} from './measures.js';
import { HALF, SHAPES, standard } from './scenes.js';

const figure = (options) =>
  cube({ size: 0.04, mass: Infinity, position: [0.03, FLOOR + 0.02, 0], ...options });
const facesOf = (system) => everyDie(system).map((die) => system.faceUp(die));

describe('a fixed piece', () => {
  test('hangs where it is put, and sends a die back at e times its speed', () => {
    const dice = [cube({ velocity: [1, 0, 0] }), figure({ position: [0.04, 0, 0] })];
    const system = run(build(dice, { gravity: [0, 0, 0], restitution: 0.5 }), 1);
    expectClose(system.velocity, [-0.5, 0, 0, 0, 0, 0], 1e-4);
    expect([system.impacts.count, system.impacts.other[0]]).toEqual([1, 1]);
    expectClose(system.energy().kinetic, (0.004 * 0.5 ** 2) / 2, 1e-6);
    system.gravity = [0, -G, 0];
    expectClose(at(run(system, 30).position, 1), [0.04, 0, 0], 1e-7);
  });

  test('is a ramp, down which a die slides at g (sin θ − μ cos θ)', () => {
    const [slope, friction] = [0.4, 0.2];
    const rotation = turn([0, 0, 1], -slope);
    const ramp = { shape: brick([0.16, 0.01, 0.1]), mass: Infinity, position: [0, 0, 0], rotation };
    const die = cube({ rotation, position: rotate(rotation, [-0.06, 0.005 + SIDE / 2, 0]) });
    const system = run(build([die, ramp], { friction, allowLeaning: true }), 12);
    const speed = 0.2 * G * (Math.sin(slope) - friction * Math.cos(slope));
    expectClose(at(system.velocity, 0), rotate(rotation, [speed, 0, 0]), 2e-3);
  });

  test('moves and turns with its tray', () => {
    const system = build([figure()]);
    const rotation = turn([0, 1, 0], Math.PI / 2);
    system.trayPosition[1] = 0.5;
    system.trayRotation.set(rotation);
    expectClose(run(system, 1).position, [0, FLOOR + 0.52, -0.03], 1e-6);
    expectClose(system.rotation, rotation, 1e-6);
  });

  test('is left by a roll, whose dice keep out of it and show their chosen faces', () => {
    const dice = [figure(), ...SHAPES.map((shape) => standard(shape))];
    const solids = dice.map(solidOf);
    const system = build(dice);
    for (let seed = 0; seed < 8; seed++) {
      system.roll(0, seed, { faces: [undefined, 1, 2, 3, 4, 5, 6] });
      for (let look = 0; look < 6; look++)
        expect(depthOf(run(system, look && 5), solids, HALF)).toBeLessThan(0.03);
      expect(facesOf(run(system, 240)).slice(1)).toEqual([1, 2, 3, 4, 5, 6]);
      expectClose(at(system.position, 0), dice[0].position, 1e-7);
    }
  });

  test.each([
    [{ position: undefined }, TypeError, /position must be given for a fixed piece/],
    [{ velocity: [1, 0, 0] }, RangeError, /velocity must be 0 for a fixed piece/],
  ])('is refused with %j', (options, Type, message) =>
    expectRefusal(() => build([figure(options)]), Type, message),
  );
});

describe('only', () => {
  test('throws some dice again, and the others keep their places and numbers', () => {
    const system = build(Array(5).fill(standard('d6')), { halfExtents: [0.06, 0.05, 0.05] });
    const seen = new Set();
    for (let seed = 0; seed < 40; seed++) {
      system.roll(0, seed);
      const faces = facesOf(run(system, 180));
      const position = system.position.slice();
      const onFloor = [0, 2, 4].filter((die) => position[3 * die + 1] < -0.04);
      system.roll(0, `again ${seed}`, { only: [3, 1] });
      seen.add(run(system, 180).faceUp(1));
      for (const die of onFloor) {
        expect(system.faceUp(die)).toBe(faces[die]);
        expectClose(at(system.position, die), at(position, die), 1e-4);
      }
    }
    expect(seen.size).toBe(6);
  });

  test('lets a die fall whose support is thrown', () => {
    const system = run(build([lying(), cube({ position: [0, FLOOR + 1.5 * SIDE, 0] })]), 30);
    system.roll(0, 1, { only: [0] });
    expectClose(run(system, 180).position[4], FLOOR + SIDE / 2, 5e-5);
  });

  test('goes with chosen faces, and through a snapshot', () => {
    const [system, twin] = [0, 1].map(() => build([...Array(3).fill(standard('d8')), figure()]));
    system.roll(0, 1);
    const [first, , third] = facesOf(run(system, 180));
    system.roll(0, 2, { only: [1], faces: [undefined, 7, undefined, undefined] });
    twin.restore(run(system, 5).snapshot());
    expect(facesOf(run(twin, 180)).slice(0, 3)).toEqual([first, 7, third]);
    expect(twin.snapshot()).toEqual(run(system, 180).snapshot());
  });

  test.each([
    [{ only: 0 }, TypeError, /only must be an array of indices/],
    [{ only: [3] }, RangeError, /only\[0\] must be an integer from 0 to 2/],
    [{ only: [0, 2] }, RangeError, /only\[1\] must be a die, not a fixed piece/],
    [{ only: [0], faces: [1, 1, undefined] }, RangeError, /faces\[1\] must be undefined/],
  ])('is refused as %j, with nothing changed', (options, Type, message) => {
    const system = run(build([standard('d6'), standard('d6'), figure()]), 3);
    const before = system.snapshot();
    expectRefusal(() => system.roll(0, 1, options), Type, message);
    expect(system.snapshot()).toEqual(before);
  });
});
