// Times DiceTrays, and measures its memory and fairness: node bench/systems/dice-trays/run.js
import { createPack, DiceTrays } from 'carom';
import { FELT, HALF, SHAPES, standard } from '../../../test/systems/dice-trays/scenes.js';
import { rounded } from '../../support/format.js';

/** @import { Pack } from 'carom' */

const STEPS = 180;
const FIVE_CUBES = Array(5).fill('d6');

/**
 * Trays that have each been rolled with their own seed.
 * @param {Pack} pack
 * @param {number} count
 * @param {string[]} shapes
 * @returns {DiceTrays}
 */
function rolled(pack, count, shapes) {
  const tray = { halfExtents: HALF, dice: shapes.map((shape) => standard(shape)) };
  const system = new DiceTrays(pack, { trays: Array(count).fill(tray), ...FELT });
  for (let index = 0; index < count; index++) system.roll(index, index);
  return system;
}

/** @type {(system: DiceTrays, test: (die: number) => boolean) => number} */
const percent = ({ count }, test) =>
  rounded((100 * Array.from({ length: count }, (_, die) => die).filter(test).length) / count);

/** @type {[string, number, string[], number][]} */
const THROWS = [
  ['five d6', 1000, FIVE_CUBES, 1],
  ['five d6', 1000, FIVE_CUBES, 2],
  ['five d6', 100000, FIVE_CUBES, 1],
  ['five d6', 100000, FIVE_CUBES, 2],
  ['a set from d4 to d20', 1000, SHAPES, 1],
  ['32 mixed dice', 100, Array.from({ length: 32 }, (_, die) => SHAPES[die % 6]), 1],
];

/** @type {Record<string, Record<string, number>>} */
const times = {};
for (const [name, count, shapes, threads] of THROWS) {
  const pack = createPack({ threads, maxBytes: 2 ** 29 });
  const warmUp = rolled(pack, 100, shapes);
  await pack.ready;
  for (let step = 0; step < STEPS; step++) warmUp.step(1 / 60);
  warmUp.dispose();
  const system = rolled(pack, count, shapes);
  const steps = Array.from({ length: STEPS }, () => {
    const start = performance.now();
    system.step(1 / 60);
    return performance.now() - start;
  });
  times[`${count} trays of ${name}, ${threads} threads`] = {
    'mean ms': rounded(steps.reduce((sum, ms) => sum + ms) / STEPS),
    'slowest ms': rounded(Math.max(...steps)),
    'last ms': rounded(steps[STEPS - 1]),
    'at rest %': percent(system, (die) => system.isResting(die)),
    'flat %': percent(system, (die) => !system.isCocked(die)),
    'bytes a die': Math.round(pack.bytesInUse / system.count),
  };
  pack.dispose();
}
console.log('The steps of a throw: 3 s at dt = 1/60');
console.table(times);

/** @type {Record<string, Record<string, number>>} */
const fairness = {};
for (const shape of SHAPES) {
  const pack = createPack();
  const system = rolled(pack, 4000, Array(5).fill(shape));
  for (let step = 0; step < 2 * STEPS; step++) system.step(1 / 60);
  const tally = Array(Number(shape.slice(1))).fill(0);
  for (let die = 0; die < system.count; die++) tally[system.faceUp(die) - 1]++;
  const expected = system.count / tally.length;
  fairness[shape] = {
    'chi-squared': rounded(tally.reduce((sum, seen) => sum + (seen - expected) ** 2, 0) / expected),
    'degrees of freedom': tally.length - 1,
    'flat %': percent(system, (die) => !system.isCocked(die)),
  };
  pack.dispose();
}
console.log('20,000 rolls of each die, five to a tray');
console.table(fairness);
