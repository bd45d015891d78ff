// Scenes whose final state must have the same bits on every host, back end and thread count.
import { seeded } from '../../support/random.js';

export const SHAPES = ['d4', 'd6', 'd8', 'd10', 'd12', 'd20'];
/** Edges that make the six about as large as each other, in m. */
export const SIZES = { d4: 0.02, d6: 0.016, d8: 0.016, d10: 0.015, d12: 0.008, d20: 0.012 };
export const FELT = { gravity: [0, -9.81, 0], restitution: 0.3, friction: 0.5 };
export const HALF = [0.12, 0.08, 0.09];

export const standard = (shape, scale = 1) => ({ shape, size: SIZES[shape] * scale, mass: 0.004 });

/** The hull of `count` random points, about 20 mm long. */
export function pebble(random, count = 12) {
  const points = Array.from(
    { length: 3 * count },
    (_, entry) => random(-1, 1) * [1, 0.7, 0.5][entry % 3],
  );
  return { shape: { points }, size: 0.011, mass: 0.003 };
}

export const liveArrays = (system) => [
  system.position,
  system.rotation,
  system.velocity,
  system.angularVelocity,
  system.trayPosition,
  system.trayRotation,
];

/** Trays of the six standard dice and a pebble, each just thrown. */
export function thrownSets({ DiceTrays }, pack, count, options = FELT) {
  const random = seeded(1);
  const trays = Array.from({ length: count }, () => ({
    halfExtents: [0.08, 0.04, 0.05],
    dice: [...SHAPES.map((shape) => standard(shape)), pebble(random)],
  }));
  const system = new DiceTrays(pack, { trays, ...options });
  for (let tray = 0; tray < count; tray++) system.roll(tray, tray);
  return system;
}

function play(system, steps, beforeStep) {
  const tally = new Float64Array(2);
  for (let step = 0; step < steps; step++) {
    beforeStep?.(step);
    system.step(1 / 60);
    const { count, die, impulse, point } = system.impacts;
    tally[0] += count;
    for (let entry = 0; entry < count; entry++)
      tally[1] += (entry + die[entry] + point[3 * entry]) * impulse[entry];
  }
  return [...liveArrays(system), tally];
}

export const scenes = {
  'sets of dice thrown from seeds': {
    hash: 'bc44ff2c',
    run: (carom, pack) => play(thrownSets(carom, pack, 17), 50),
  },
  'a chosen roll in a tray that is then shaken and tilted': {
    hash: 'fa84f0f1',
    run({ DiceTrays }, pack) {
      const dice = SHAPES.map((shape) => standard(shape));
      const system = new DiceTrays(pack, { trays: [{ halfExtents: HALF, dice }], ...FELT });
      system.roll(0, 'a seed', { faces: [4, 6, 8, 10, 12, 20] });
      return play(system, 110, (step) => {
        if (step < 70) return;
        system.trayPosition[0] += step % 16 < 8 ? 0.004 : -0.004;
        system.trayRotation[2] += 0.008;
      });
    },
  },
  'some dice rolled again, beside a fixed piece': {
    hash: '1a8d581c',
    run({ DiceTrays }, pack) {
      const piece = { shape: 'd6', size: 0.04, mass: Infinity, position: [0.03, -0.06, 0] };
      const dice = [piece, ...SHAPES.map((shape) => standard(shape))];
      const system = new DiceTrays(pack, { trays: [{ halfExtents: HALF, dice }], ...FELT });
      system.roll(0, 1);
      return play(system, 110, (step) => step === 80 && system.roll(0, 2, { only: [2, 5] }));
    },
  },
};

/** Smooth elastic dice with no gravity: `energy().kinetic` stays constant. */
export const soak = {
  build: ({ DiceTrays }, pack) =>
    new DiceTrays(pack, {
      trays: [
        {
          halfExtents: [0.05, 0.05, 0.05],
          dice: ['d6', 'd10'].map((shape, place) => ({
            ...standard(shape),
            position: [0.04 * place - 0.02, 0, 0],
            velocity: [0.1, 0.07, 0.05 * place],
            angularVelocity: [3, 5, 7],
          })),
        },
      ],
      restitution: 1,
    }),
  dt: 1 / 60,
};
