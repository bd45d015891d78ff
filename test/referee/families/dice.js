import { DiceTrays } from 'carom';
import { atMost, pointsOf } from '../laws.js';
import { list } from '../solids.js';

/** A hundred rolls of one set of dice, in a tray with room for them. */
export function dice(pack, { between, pick }) {
  const EDGES = { d4: 0.02, d6: 0.016, d8: 0.016, d10: 0.015, d12: 0.008, d20: 0.012 };
  const halfExtents = [between(0.1, 0.2), 0.08, between(0.08, 0.15)];
  const thrown = list(pick(1, 2, 5, 8), () => pick(...Object.keys(EDGES))).map((shape) => ({
    shape,
    size: EDGES[shape],
    mass: 0.004,
  }));
  const system = new DiceTrays(pack, {
    trays: list(100, () => ({ halfExtents, dice: thrown })),
    gravity: [0, -9.81, 0],
    restitution: between(0.1, 0.5),
    friction: between(0.3, 0.8),
  });
  for (let tray = 0; tray < 100; tray++) system.roll(tray, between(0, 1));
  const late = (test) => (time) =>
    time < 4.9 ? 0 : list(100 * thrown.length, test).filter(Boolean).length;
  const laws = [
    atMost(
      'passes through',
      'the count of dice outside',
      () =>
        pointsOf(system.position, 3).filter((p) => p.some((x, k) => Math.abs(x) > halfExtents[k]))
          .length,
      0,
    ),
    atMost(
      'never rests',
      'the count of dice that move',
      late((die) => !system.isResting(die)),
      0,
    ),
    atMost(
      'ends cocked',
      'the count of cocked dice',
      late((die) => system.isCocked(die)),
      0,
    ),
  ];
  return {
    system,
    set: { nextStep: () => 1 / 60, about: 'a tray' },
    seconds: 5,
    laws,
    about: thrown.map((die) => die.shape).join(' '),
  };
}
