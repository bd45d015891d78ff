// Times DiceBoxes, and measures its accuracy and memory: node bench/systems/dice/run.js
import { createPack, DiceBoxes } from 'carom';
import { throws } from '../../../test/systems/dice/scenes.js';

/** @import { DiceBody, DiceBoxesOptions, DiceState, DiceWorld } from 'carom' */
/** @typedef {(system: DiceBoxes, t: number) => unknown} BeforeStep */

const ROUGH = { gravity: [0, -9.81], restitution: 0.5, friction: 0.5 };
/** @type {(count: number) => DiceBoxesOptions} */
const elastic = (count) => ({
  worlds: throws(1, count, () => ({ mass: 7 }), 2).map(({ die, box }) => ({
    die: slowed(die),
    box,
  })),
  restitution: 1,
});
/** @type {(die: DiceBody & { velocity: number[], angularVelocity: number }) => DiceBody} */
const slowed = (die) => ({
  ...die,
  velocity: die.velocity.map((v) => v * 0.375),
  angularVelocity: die.angularVelocity / 2,
});
/** @type {(half: number) => DiceWorld[]} */
const filling = (half) =>
  throws(2, 1000).map(({ die, box }) => ({
    die: { ...die, halfExtents: [half, half], position: [0, 0], angle: 0 },
    box,
  }));

/**
 * Twice the kinetic energy of each world of `elastic`.
 * @param {DiceBoxes} system
 * @param {readonly DiceWorld[]} worlds
 * @returns {number[]}
 */
function energies({ dice, boxes }, worlds) {
  /** @type {(state: DiceState, i: number, mass: number, inertia: number) => number} */
  const of = ({ velocity: v, angularVelocity }, i, mass, inertia) =>
    mass * (v[2 * i] ** 2 + v[2 * i + 1] ** 2) + inertia * angularVelocity[i] ** 2;
  return worlds.map((_, i) => of(dice, i, 1, 1 / 6) + of(boxes, i, 7, (7 * 16) / 3));
}

/**
 * The median time of a step, in ms.
 * @param {DiceBoxes} system
 * @param {number} steps
 * @param {number} dt
 * @param {BeforeStep} [beforeStep]
 * @returns {number}
 */
function time(system, steps, dt, beforeStep) {
  const times = Array.from({ length: steps }, (_, step) => {
    beforeStep?.(system, step * dt);
    const start = performance.now();
    system.step(dt);
    return performance.now() - start;
  });
  return +times.sort((a, b) => a - b)[steps >> 1].toPrecision(3);
}

/** @type {Record<string, Record<string, number>>} */
const sizes = {};
for (const [count, steps] of [
  [1000, 1000],
  [10000, 300],
  [100000, 150],
]) {
  const options = elastic(count);
  for (const threads of [1, 2]) {
    const pack = createPack({ threads });
    const system = new DiceBoxes(pack, options);
    const before = energies(system, options.worlds);
    await pack.ready;
    time(system, steps, 0.01);
    const ms = time(system, steps, 0.01);
    const drift = energies(system, options.worlds).reduce(
      (worst, energy, i) => Math.max(worst, Math.abs(energy / before[i] - 1)),
      0,
    );
    sizes[`${count} worlds, ${threads} threads`] = {
      'ms a step': ms,
      'worst energy %': +(100 * drift).toPrecision(2),
      bytes: pack.bytesInUse,
    };
    pack.dispose();
  }
}
console.log('Elastic dice in free boxes, dt = 1/100');
console.table(sizes);

/** @type {BeforeStep} */
const shake = ({ boxes }, t) => boxes.velocity.fill(0.4 * Math.sin(5 * t));
/** @type {Record<string, Record<string, number>>} */
const cases = {};
for (const [
  name,
  options,
  skipped,
  beforeStep,
] of /** @type {[string, DiceBoxesOptions, number, BeforeStep?][]} */ ([
  ['thrown, with friction', { worlds: throws(3, 1000), ...ROUGH }, 30],
  ['at rest', { worlds: throws(3, 1000), ...ROUGH }, 600],
  ['at rest in a shaken box', { worlds: throws(3, 1000), ...ROUGH }, 300, shake],
  [
    'at rest in a box that spins at 60 rad/s',
    { worlds: throws(3, 1000, () => ({ angularVelocity: 60 })), ...ROUGH },
    120,
  ],
  [
    'classroom',
    {
      worlds: throws(4, 1000, () => ({ mass: 12, force: [0, 13 * 9.81] })),
      gravity: [0, -9.81],
      restitution: 1,
    },
    30,
    ({ boxes }, t) => boxes.torque.fill(40 * Math.cos(3 * t)),
  ],
  [
    '100 m/s',
    {
      worlds: throws(5, 1000).map(({ die, box }) => ({ die: { ...die, velocity: [80, 60] }, box })),
      restitution: 1,
    },
    10,
  ],
  ['elastic, filling 99% of the box', { worlds: filling(0.99), restitution: 1 }, 10],
])) {
  const system = new DiceBoxes(createPack(), options);
  time(system, skipped, 1 / 60, beforeStep);
  const ms = time(system, 60, 1 / 60, beforeStep);
  const { count, dropped } = system.impacts;
  const resting = options.worlds.filter((_, i) => system.isResting(i)).length;
  cases[name] = {
    'ms a step': ms,
    'impacts in the last step': count + dropped,
    'at rest': resting,
  };
}
console.log('1,000 worlds, one thread, dt = 1/60');
console.table(cases);
