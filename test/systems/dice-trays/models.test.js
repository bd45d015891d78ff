// Dice as a modeller makes them: not quite flat, or with bevels.
import { dieGeometry } from 'carom';
import { expect, test } from 'vitest';
import { seeded } from '../../support/random.js';
import { at, buildMany, dot, everyDie, run, solidOf } from './measures.js';
import { SHAPES, standard } from './scenes.js';

const faceCountOf = (points) => dieGeometry({ shape: { points } }).faceCount;

/** A standard die whose corners are each off by up to 1% of its radius on each axis. */
function warped(shape, seed) {
  const random = seeded(seed);
  const { corners, radius } = solidOf(standard(shape));
  return corners.flat().map((part) => part + 0.01 * radius * random(-1, 1));
}

test.each(SHAPES)('a warped %s has its own count of faces, and opposites sum to n + 1', (shape) => {
  const sides = Number(shape.slice(1));
  for (let seed = 0; seed < 10; seed++) {
    const { faceCount, up } = dieGeometry({ shape: { points: warped(shape, seed) } });
    expect(faceCount).toBe(sides);
    for (let face = 0; face < sides && sides > 4; face++)
      expect(dot(at(up, face), at(up, sides - 1 - face))).toBeLessThan(-0.99);
  }
});

test.each(['d6', 'd10', 'd12'])(
  'a warped %s lands flat on each number, or a chosen one',
  (shape) => {
    const sides = Number(shape.slice(1));
    const system = buildMany(200, [{ shape: { points: warped(shape, 1) }, mass: 0.004 }]);
    for (let tray = 0; tray < 200; tray++) system.roll(tray, tray, tray < 20 ? { faces: [3] } : {});
    const faces = everyDie(run(system, 240)).map((die) => system.faceUp(die));
    expect(everyDie(system).filter((die) => system.isCocked(die))).toEqual([]);
    expect(faces.slice(0, 20)).toEqual(Array(20).fill(3));
    expect([new Set(faces).size, Math.max(...faces)]).toEqual([sides, sides]);
    system.dispose();
  },
);

test('bevels are no faces, and the sides of a coin are', () => {
  const cut = (corner) => [0, 1, 2].map((full) => corner.map((x, k) => (k === full ? x : 0.9 * x)));
  expect(faceCountOf(solidOf(standard('d6')).corners.flatMap(cut).flat())).toBe(6);
  const rim = Array.from({ length: 16 }, (_, corner) => (corner * Math.PI) / 8);
  const coin = rim.flatMap((a) => [-0.1, 0.1].flatMap((y) => [Math.cos(a), y, Math.sin(a)]));
  expect(faceCountOf(coin)).toBe(18);
});
