// The dice that a roll leaves out. Those that lie still are held until the thrown ones rest, so
// that no blow changes their numbers. Any other goes on as it would, and falls if its support is
// thrown.
import { DieRecord, DieStatus, TrayRecord } from '../../../../build/generated/bindings.js';
import { inverseOf, rotate } from '../../../geometry/rotations/quaternions.js';
import {
  bestOf,
  dot,
  lengthOf,
  minus,
  ORIGIN,
  times,
} from '../../../geometry/rotations/vectors.js';
import type { Layout } from '../state/layout.js';
import {
  carriedStartOf,
  diceOf,
  floorNormalOf,
  isFixed,
  isWritten,
  placeDie,
  radiusOf,
  statusOf,
  upOf,
  type DieStart,
} from '../state/placing.js';

/** As a share of a die's radius: the margin within which a corner touches. */
const TOUCHING = 0.02;

/** Whether a die lies on a face, on the floor itself, and needs nothing else to hold it. */
function liesOnFloor(layout: Layout, die: number, { offset, rotation }: DieStart): boolean {
  const { trays, dice, shapes, trayOf } = layout;
  const tray = trayOf[die];
  const height =
    dot(offset, floorNormalOf(layout, tray)) +
    trays.row(tray, TrayRecord.halfExtents)[upOf(layout, tray).axis];
  const down = rotate(inverseOf(rotation), times(floorNormalOf(layout, tray), -1));
  const { faces } = shapes[die];
  const face = faces[bestOf(faces, ({ normal }) => dot(normal, down))];
  const gap = height - face.distance * dice.float(die, DieRecord.size);
  return Math.abs(gap) < TOUCHING * radiusOf(layout, die);
}

/** Readies the bodies of a tray that are not `thrown`, at the tray's live pose. Returns them. */
export function leaveOthers(layout: Layout, tray: number, thrown: readonly number[]): number[] {
  const all = diceOf(layout, tray);
  const others = all.filter((die) => !thrown.includes(die));
  if (others.length === 0) return others;
  const starts = new Map(all.map((die) => [die, carriedStartOf(layout, die)]));
  const startOf = (die: number): DieStart => starts.get(die) as DieStart;
  const isResting = (die: number): boolean =>
    statusOf(layout, die) >= DieStatus.riding && !isWritten(layout, die);
  const isStill = (die: number): boolean =>
    isResting(die) || lengthOf(startOf(die).velocity) + lengthOf(startOf(die).spin) === 0;
  const mayTouch = (a: number, b: number): boolean =>
    lengthOf(minus(startOf(a).offset, startOf(b).offset)) <
    (1 + TOUCHING) * (radiusOf(layout, a) + radiusOf(layout, b));

  const unsure = others.filter(
    (die) => !isFixed(layout, die) && !(isStill(die) && liesOnFloor(layout, die, startOf(die))),
  );
  // A die that may lie on a loose one is loose too. The loop also meets those that it adds.
  const loose = new Set([...thrown, ...unsure.filter((die) => !isResting(die))]);
  for (const support of loose) {
    for (const die of unsure) if (mayTouch(die, support)) loose.add(die);
  }
  for (const die of others) {
    const held = { velocity: ORIGIN, spin: ORIGIN, isKept: true };
    placeDie(layout, die, { ...startOf(die), ...(loose.has(die) ? { isKept: false } : held) });
  }
  return others;
}
