// The one snapshot format, in little-endian 32-bit words. docs/internals/snapshots.md describes it.

/** These numbers are stored, so they never change. */
export const enum SystemKind {
  balls = 1,
  springNetwork = 2,
  softBody = 3,
  diceBoxes = 4,
  diceTrays = 5,
  world = 6,
  liquid = 7,
}

export const KIND_NAMES = [
  'an unknown system',
  'Balls',
  'SpringNetwork',
  'SoftBody',
  'DiceBoxes',
  'DiceTrays',
  'World',
  'Liquid',
];
/** 'CARM'. */
export const MARK = 0x4d524143;
export const VERSION = 2;

export const enum Header {
  mark,
  version,
  words,
  kind,
  /** How many options follow the header. In version 1, the fingerprint of them all. */
  options,
  sections,
  length,
}
