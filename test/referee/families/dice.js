import { DiceTrays } from 'carom';
import { atMost, pointsOf } from '../laws.js';
import { list } from '../solids.js';

const EDGES = { d4: 0.02, d6: 0.016, d8: 0.016, d10: 0.015, d12: 0.008, d20: 0.012 };

/** A hundred rolls of one set of dice: in a cup, or in a tray that may have a figure in it. */
export function dice(pack, { between, pick, chance }) {
  const unit = pick(1, 1, 1000);
  const isCup = chance(0.25);
  const halfExtents = (
    isCup ? [0.04, 0.05, 0.04] : [between(0.1, 0.2), 0.08, between(0.08, 0.15)]
  ).map((half) => half * unit);
  const shapes = list(pick(1, 2, 5, isCup ? 4 : 8), () => pick(...Object.keys(EDGES)));
  const thrown = shapes.map((shape) => ({ shape, size: EDGES[shape] * unit, mass: 0.004 }));
  if (!isCup && chance(0.3)) {
    const position = [between(-0.06, 0.06), -0.065, between(-0.05, 0.05)].map((x) => x * unit);
    thrown.push({ shape: 'd6', size: 0.03 * unit, mass: Infinity, position });
  }
  const dt = pick(1 / 30, 1 / 60, 1 / 144);
  const system = new DiceTrays(pack, {
    trays: list(100, () => ({ halfExtents, dice: thrown })),
    gravity: [0, -9.81 * unit, 0],
    restitution: between(0.1, 0.7),
    friction: between(0.2, 1),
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
    set: { nextStep: () => dt, about: isCup ? 'a cup' : 'a tray' },
    seconds: 5,
    laws,
    about: thrown.map((die) => die.shape).join(' '),
  };
}
