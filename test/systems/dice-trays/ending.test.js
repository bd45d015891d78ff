// How a roll ends: soon, flat, and with every solve finished.
import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { at, build, buildMany, cube, everyDie, FLOOR, run, SIDE, turn } from './measures.js';
import { HALF, SHAPES, standard } from './scenes.js';

const CUP = [0.04, 0.05, 0.04];
const five = (shape) => Array(5).fill(standard(shape));
const unsettled = (system) =>
  everyDie(system).filter((die) => system.isCocked(die) || !system.isResting(die));

/** Rolls each tray, and returns how many steps gave up. */
function rollAll(system, seconds) {
  for (let tray = 0; tray < system.trayCount; tray++) system.roll(tray, `ending ${tray}`);
  let failures = 0;
  for (let step = 0; step < 60 * seconds; step++) if (!system.step(1 / 60).converged) failures++;
  return failures;
}

test.each([
  ['five cubes', five('d6')],
  ['five d4s', five('d4')],
  ['a set', SHAPES.slice(1).map((shape) => standard(shape))],
])('%s in a cup end flat within three seconds', (_, dice) => {
  const system = buildMany(200, dice, { halfExtents: CUP });
  expect([rollAll(system, 3), unsettled(system)]).toEqual([0, []]);
  system.dispose();
});

test('dice stay fair in a cup, where many must be helped down', () => {
  const system = buildMany(600, five('d6'), { halfExtents: CUP });
  rollAll(system, 3);
  const tally = Array(6).fill(0);
  for (const die of everyDie(system)) tally[system.faceUp(die) - 1]++;
  // What a fair die passes 999 times in 1,000.
  expect(tally.reduce((sum, seen) => sum + (seen - 500) ** 2 / 500, 0)).toBeLessThan(20.52);
  system.dispose();
});

test('a lively cube does not rock from edge to edge for ever', () => {
  const system = buildMany(1500, [standard('d6')], { restitution: 0.75, friction: 0.8 });
  expect([rollAll(system, 6), unsettled(system)]).toEqual([0, []]);
  system.dispose();
});

test.each([
  [{}, false],
  [{ allowLeaning: true }, true],
])('with %j, that a die put against a wall by hand stays cocked is %s', (options, leans) => {
  const reach = (SIDE / 2) * (Math.cos(0.5) + Math.sin(0.5));
  const die = cube({
    rotation: turn([0, 0, 1], 0.5),
    position: [HALF[0] - reach, FLOOR + reach, 0],
  });
  const system = run(build([die], { friction: 0.8, ...options }), 90);
  expect([system.isResting(0), system.isCocked(0)]).toEqual([true, leans]);
});

test('a cube that is jammed on its edge between two pieces is nudged onto the floor', () => {
  const reach = SIDE * Math.SQRT1_2;
  const pieces = [-1, 1].map((side) =>
    cube({ size: 0.008, mass: Infinity, position: [side * 0.012, FLOOR + 0.004, 0] }),
  );
  const die = cube({ rotation: turn([0, 0, 1], Math.PI / 4), position: [0, FLOOR + reach, 0] });
  expect(run(build([die, ...pieces], { allowLeaning: true }), 120).isCocked(0)).toBe(true);
  const system = run(build([die, ...pieces]), 240);
  expect(unsettled(system)).toEqual([]);
  expectClose(at(system.position, 0)[1], FLOOR + SIDE / 2, 5e-5);
});

// Two faces that are all but aligned touch at corners that all but coincide.
test.each([1e-7, 1e-5, 1e-3])(
  'a cube lands on one that is turned by %d rad, and stays',
  (angle) => {
    const dice = [
      cube({ position: [0, FLOOR + SIDE / 2, 0] }),
      cube({ position: [0, FLOOR + 2 * SIDE, 0], rotation: turn([0, 1, 0], angle) }),
    ];
    const system = build(dice, { friction: 1 });
    for (let step = 0; step < 60; step++) expect(system.step(1 / 60).converged).toBe(true);
    expectClose(at(system.position, 1), [0, FLOOR + 1.5 * SIDE, 0], 1e-4);
  },
);

test('a step that cannot follow a die says so, and the next one does not', () => {
  const system = build([cube({ velocity: [1e6, 3e5, 0] })], { restitution: 1, friction: 0 });
  expect(system.step(1 / 60).converged).toBe(false);
  expect(system.step(0).converged).toBe(true);
  system.roll(0, 1);
  expect(system.step(1 / 60).converged).toBe(true);
});
