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
import { diceOf, isFixed, placeDie, stopTray, type DieStart } from '../state/placing.js';
import type { RollOptions } from '../types.js';
import { leaveOthers } from './keeping.js';
import { drawThrow } from './throw.js';

const CALL = 'DiceTrays.roll';
const KEYS = new Keys(['faces', 'dt', 'only']);
/** In √(the tray's half diagonal / gravity). A throw on felt takes about 8. */
const LONGEST_THROW = 400;
const MOST_STEPS = 1_000_000;

function textOf(seed: unknown): string {
  if (typeof seed === 'string' || typeof seed === 'bigint' || Number.isFinite(seed))
    return String(seed);
  throw wrongValue(CALL, 'seed', 'a finite number, a bigint or a string', seed);
}

function checkList(name: string, allowed: string, list: unknown): unknown[] {
  if (!Array.isArray(list) && !typedArrayName(list)) throw wrongType(CALL, name, allowed, list);
  return Array.from(list as unknown[]);
}

/** Those of a tray's `dice` that are thrown, in the tray's order. */
function checkOnly(layout: Layout, dice: readonly number[], only: unknown): number[] {
  if (only === undefined) return dice.filter((die) => !isFixed(layout, die));
  const named = checkList('only', 'an array of indices in the tray', only).map((place, entry) => {
    const die = dice[checkInteger(CALL, `only[${entry}]`, place, 0, dice.length - 1)];
    if (isFixed(layout, die))
      throw wrongValue(CALL, `only[${entry}]`, 'a die, not a fixed piece', place);
    return die;
  });
  return dice.filter((die) => named.includes(die));
}

/** The face, from 0, for each die that has one chosen. */
function checkFaces(
  layout: Layout,
  dice: readonly number[],
  thrown: readonly number[],
  faces: unknown,
): Map<number, number> {
  const chosen = new Map<number, number>();
  if (faces === undefined) return chosen;
  const list = checkList('faces', "an array with a number for each of the tray's dice", faces);
  checkLength(CALL, 'faces', list.length, dice.length, 1);
  dice.forEach((die, place) => {
    if (list[place] === undefined) return;
    if (!thrown.includes(die))
      throw wrongValue(
        CALL,
        `faces[${place}]`,
        'undefined, since that one is not thrown',
        list[place],
      );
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

/** The face that each die lands on, from the tray as it is. The tray is left as it was. */
function rehearse(
  exports: DiceTraysExports,
  layout: Layout,
  tray: number,
  dt: number,
): Map<number, number> {
  const diagonal = lengthOf(vectorAt(layout.trays.row(tray, TrayRecord.halfExtents), 0));
  const longest = LONGEST_THROW * Math.sqrt(diagonal / lengthOf(vectorAt(layout.gravity, 0)));
  const steps = Math.min(MOST_STEPS, Math.ceil(longest / dt));
  const rewind = remember(layout, tray);
  layout.batch.setFloat(0, TrayBatch.dt, dt);
  if (!exports.traysRehearse(layout.batch.words.byteOffset, tray, steps)) {
    throw new RangeError(
      `${CALL}: faces cannot be chosen, since the dice of tray ${tray} still move after ${steps} steps; they need more friction or less restitution`,
    );
  }
  const landed = new Map(diceOf(layout, tray).map((die) => [die, faceShown(layout, die)]));
  rewind();
  return landed;
}

export function roll(
  exports: DiceTraysExports,
  layout: Layout,
  tray: number,
  seed: unknown,
  options: RollOptions,
): void {
  KEYS.check(CALL, 'options', options);
  const dice = diceOf(layout, tray);
  const thrown = checkOnly(layout, dice, options.only);
  const chosen = checkFaces(layout, dice, thrown, options.faces);
  const dt = checkNumber(CALL, 'dt', orDefault(options.dt, 1 / 60), POSITIVE);
  const text = textOf(seed);
  const undo = remember(layout, tray);
  try {
    const others = leaveOthers(layout, tray, thrown);
    const starts = drawThrow(CALL, layout, tray, text, thrown, others);
    stopTray(layout, tray);
    for (const [die, start] of starts) placeDie(layout, die, start);
    if (chosen.size === 0) return;
    const landed = rehearse(exports, layout, tray, dt);
    layout.trays.setFloat(tray, TrayRecord.rehearsedDt, dt);
    for (const [die, face] of chosen) {
      const symmetry = symmetryOf(layout.shapes[die], face, landed.get(die) as number);
      placeDie(layout, die, { ...(starts.get(die) as DieStart), symmetry });
    }
  } catch (error) {
    undo();
    throw error;
  }
}
