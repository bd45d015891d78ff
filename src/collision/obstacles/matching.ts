// Tells which obstacle of the last step each one of this step is.
import type { Obstacle } from './types.js';

type FindTwin = (index: number, isTaken: Uint8Array) => number;

/**
 * Fills `previous` with each obstacle's index in `last`, or −1. An object is itself wherever it
 * stands. In a list of the same length, a fresh object that says that it moves takes over from one
 * that has left its slot, and any takes a pose whose owner is not known. `findTwin` may match a
 * fresh object before that, by its pose. Returns whether any index changed.
 */
export function matchObstacles(
  list: readonly Obstacle[],
  last: readonly (object | undefined)[],
  previous: Int32Array,
  findTwin?: FindTwin,
): boolean {
  let strays = 0;
  for (let index = 0; index < list.length; index++) {
    const isInPlace = list[index] === last[index];
    previous[index] = isInPlace ? index : -1;
    if (!isInPlace) strays++;
  }
  const haveStraysMoved = strays > 0 && placeStrays(list, last, previous, findTwin);
  return haveStraysMoved || list.length !== last.length;
}

/** Kept apart, since its closures would make garbage in every step. */
function placeStrays(
  list: readonly Obstacle[],
  last: readonly (object | undefined)[],
  previous: Int32Array,
  findTwin?: FindTwin,
): boolean {
  const slots = new Map(last.map((obstacle, slot) => [obstacle, slot]));
  const isTaken = new Uint8Array(last.length);
  const matchStrays = (find: (index: number) => number): void => {
    for (let index = 0; index < list.length; index++) {
      if (previous[index] < 0) previous[index] = find(index);
      if (previous[index] >= 0) isTaken[previous[index]] = 1;
    }
  };
  matchStrays((index) => slots.get(list[index]) ?? -1);
  if (findTwin) matchStrays((index) => findTwin(index, isTaken));
  const takesOver = (index: number): boolean =>
    !isTaken[index] && (!last[index] || (list[index].kinematic ?? list[index].mass !== undefined));
  if (list.length === last.length) matchStrays((index) => (takesOver(index) ? index : -1));
  return list.some((_, index) => previous[index] !== index);
}
