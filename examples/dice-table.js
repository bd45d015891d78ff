// What dice-server.js and dice-page.js must have in common: the tray, its dice, and the step.
import { createPack, DiceTrays } from 'carom';

export const DT = 1 / 60;
export const HALF_EXTENTS = [0.1, 0.04, 0.07];
/** @type {import('carom').TrayDie[]} */
export const DICE = [
  { shape: 'd20', size: 0.012, mass: 0.005 },
  { shape: 'd6', size: 0.016, mass: 0.004 },
  { shape: 'd6', size: 0.016, mass: 0.004 },
];

export const table = new DiceTrays(createPack(), {
  trays: [{ halfExtents: HALF_EXTENTS, dice: DICE }],
  gravity: [0, -9.81, 0],
  restitution: 0.5,
  friction: 0.5,
});

export const hasLanded = () => DICE.every((_, die) => table.isResting(die));

export const outcome = () => ({
  faces: DICE.map((_, die) => table.faceUp(die)),
  position: [...table.position],
});
