// A roll: the seed's throw, with each die turned so as to show a chosen face if there is one.
import {
  TrayBatch,
  TrayRecord,
  type DiceTraysExports,
} from '../../../../build/generated/bindings.js';
import { checkLength } from '../../../core/arguments/arrays.js';
import { typedArrayName, wrongType, wrongValue } from '../../../core/arguments/errors.js';
import {
  checkInteger,
  checkNumber,
  Keys,
  orDefault,
  POSITIVE,
} from '../../../core/arguments/values.js';
import { lengthOf, vectorAt } from '../../../geometry/rotations/vectors.js';
import { faceShown } from '../results/reading.js';
import { hasEqualFaces, symmetryOf } from '../shapes/symmetry.js';
import type { Layout } from '../state/layout.js';
import { diceOf, placeDie, stopTray } from '../state/placing.js';
import type { RollOptions } from '../types.js';
import { drawThrow } from './throw.js';

const CALL = 'DiceTrays.roll';
const KEYS = new Keys(['faces', 'dt']);
/** In √(the tray's half diagonal / gravity). A throw on felt takes about 8. */
const LONGEST_THROW = 400;
const MOST_STEPS = 1_000_000;

function textOf(seed: unknown): string {
  if (typeof seed === 'string' || typeof seed === 'bigint' || Number.isFinite(seed))
    return String(seed);
  throw wrongValue(CALL, 'seed', 'a finite number, a bigint or a string', seed);
}

/** The face, from 0, for each die that has one chosen. */
function checkFaces(layout: Layout, dice: readonly number[], faces: unknown): Map<number, number> {
  const chosen = new Map<number, number>();
  if (faces === undefined) return chosen;
  if (!Array.isArray(faces) && !typedArrayName(faces))
    throw wrongType(CALL, 'faces', "an array with a number for each of the tray's dice", faces);
  const list = faces as unknown[];
  checkLength(CALL, 'faces', list.length, dice.length, 1);
  dice.forEach((die, place) => {
    if (list[place] === undefined) return;
    const shape = layout.shapes[die];
    chosen.set(die, checkInteger(CALL, `faces[${place}]`, list[place], 1, shape.faces.length) - 1);
    if (!hasEqualFaces(shape)) {
      throw new RangeError(
        `${CALL}: faces[${place}] must be undefined, since turning that die does not take each of its faces to each other, got ${list[place]}`,
      );
    }
  });
  return chosen;
}

/** Returns a function that puts a tray and its dice back as they are now. */
function remember(layout: Layout, tray: number): () => void {
  const { trays, dice, live } = layout;
  const first = trays.word(tray, TrayRecord.firstDie);
  const end = first + trays.word(tray, TrayRecord.dieCount);
  const parts = [
    trays.range(tray, tray + 1),
    dice.range(first, end),
    live.rotation.subarray(4 * first, 4 * end),
    ...[live.position, live.velocity, live.angularVelocity].map((array) =>
      array.subarray(3 * first, 3 * end),
    ),
  ];
  const copies = parts.map((part) => part.slice());
  return () => parts.forEach((part, index) => part.set(copies[index]));
}

/** A roll is meant to be read, so its dice end flat unless the user has asked for leaning. */
function readyTray(layout: Layout, tray: number): void {
  stopTray(layout, tray);
  layout.trays.setWord(tray, TrayRecord.allowsLeaning, layout.allowLeaning ? 1 : 0);
}

export function roll(
  exports: DiceTraysExports,
  layout: Layout,
  tray: number,
  seed: unknown,
  options: RollOptions,
): void {
  KEYS.check(CALL, 'options', options);
  const chosen = checkFaces(layout, diceOf(layout, tray), options.faces);
  const dt = checkNumber(CALL, 'dt', orDefault(options.dt, 1 / 60), POSITIVE);
  const starts = drawThrow(CALL, layout, tray, textOf(seed));
  const undo = remember(layout, tray);
  readyTray(layout, tray);
  for (const [die, start] of starts) placeDie(layout, die, start);
  if (chosen.size === 0) return;

  const diagonal = lengthOf(vectorAt(layout.trays.row(tray, TrayRecord.halfExtents), 0));
  const longest = LONGEST_THROW * Math.sqrt(diagonal / lengthOf(vectorAt(layout.gravity, 0)));
  const steps = Math.min(MOST_STEPS, Math.ceil(longest / dt));
  layout.batch.setFloat(0, TrayBatch.dt, dt);
  const hasRested = exports.traysRehearse(layout.batch.words.byteOffset, tray, steps);
  const landed = new Map([...chosen.keys()].map((die) => [die, faceShown(layout, die)]));
  undo();
  if (!hasRested) {
    throw new RangeError(
      `${CALL}: faces cannot be chosen, since the dice of tray ${tray} still move after ${steps} steps; they need more friction or less restitution`,
    );
  }
  readyTray(layout, tray);
  for (const [die, start] of starts) {
    const wanted = chosen.get(die);
    const symmetry =
      wanted === undefined
        ? undefined
        : symmetryOf(layout.shapes[die], wanted, landed.get(die) as number);
    placeDie(layout, die, start, symmetry);
  }
}
