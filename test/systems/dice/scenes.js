// Scenes whose final state must have the same bits on every host, back end and thread count.
import { seeded } from '../../support/random.js';

/**
 * Dice thrown from near the middle of their boxes. `box(random)` gives each box's further options.
 */
export function throws(seed, count, box, scale = 1) {
  const random = seeded(seed);
  const pair = (size) => [random(-size, size) * scale, random(-size, size) * scale];
  return Array.from({ length: count }, () => ({
    die: {
      mass: 1,
      halfExtents: [0.25 * scale, 0.25 * scale],
      position: pair(0.4),
      angle: random(-3, 3),
      velocity: pair(4),
      angularVelocity: random(-10, 10),
    },
    box: { mass: Infinity, halfExtents: [scale, scale], position: [0, 0], ...box?.(random) },
  }));
}

export const liveArrays = ({ dice, boxes }) => [...Object.values(dice), ...Object.values(boxes)];

function play(system, steps, beforeStep) {
  const tally = new Float64Array(2);
  for (let step = 0; step < steps; step++) {
    beforeStep?.(step);
    system.step(1 / 60);
    const { count, world, impulse } = system.impacts;
    tally[0] += count;
    for (let entry = 0; entry < count; entry++) tally[1] += (entry + world[entry]) * impulse[entry];
  }
  return [...liveArrays(system), tally];
}

const freeBox = (random) => ({
  mass: random(0.5, 8),
  angle: random(-3, 3),
  angularVelocity: random(-2, 2),
});

export const scenes = {
  'elastic dice in free boxes': {
    hash: '01ada3f2',
    run: ({ DiceBoxes }, pack) =>
      play(new DiceBoxes(pack, { worlds: throws(1, 2051, freeBox), restitution: 1 }), 40),
  },
  'dice that come to rest and are then carried': {
    hash: '5e7ca341',
    run({ DiceBoxes }, pack) {
      const system = new DiceBoxes(pack, {
        worlds: throws(2, 21),
        gravity: [0, -9.81],
        restitution: 0.4,
        friction: 0.5,
      });
      return play(system, 260, (step) => system.boxes.velocity.fill(Math.max(0, step - 240) / 64));
    },
  },
  'dice in shaken boxes, one of them put outside': {
    hash: 'b862f419',
    run({ DiceBoxes }, pack) {
      const worlds = throws(3, 14, (random) => ({
        mass: 4,
        force: [0, 5 * 9.81],
        halfExtents: [random(0.76, 1), 0.8],
      }));
      const system = new DiceBoxes(pack, {
        worlds,
        gravity: [0, -9.81],
        restitution: 0.3,
        friction: 0.3,
      });
      return play(system, 150, (step) => {
        system.boxes.torque.fill(step % 40 < 20 ? 6 : -6);
        if (step === 70) system.dice.position[0] += 5;
      });
    },
  },
};

/** Free elastic worlds: `energy().kinetic` stays constant. */
export const soak = {
  build: ({ DiceBoxes }, pack) =>
    new DiceBoxes(pack, { worlds: throws(4, 8, freeBox), restitution: 1 }),
  dt: 1 / 60,
};
