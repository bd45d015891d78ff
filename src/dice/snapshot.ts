// A snapshot's sections: the ten live arrays, the low parts of the six coordinates, and the resting flags.
import { DiceColumn } from '../../build/generated/bindings.js';
import { SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import { placeOf } from './worlds.js';

/** Visits x, y and angle of each world's die and then of its box. `live` is in the order of the sections. */
function eachCoordinate(live: readonly Float32Array[], visit: (value: number, world: number, column: number, entry: number) => void): void {
  for (let world = 0, entry = 0; world < live[1].length; world++) {
    for (let body = 0; body < 2; body++) {
      for (let axis = 0; axis < 3; axis++) {
        visit(axis < 2 ? live[4 * body][2 * world + axis] : live[4 * body + 1][world], world, body * DiceColumn.box + 16 * axis, entry++);
      }
    }
  }
}

export function saveWorlds(fingerprint: number, live: readonly Float32Array[], groups: Float32Array): Uint8Array {
  const resting = Uint32Array.from(live[1], (_, world) => groups[placeOf(world, DiceColumn.resting)]), low = new Float32Array(6 * resting.length);
  eachCoordinate(live, (value, world, column, entry) => {
    // What the user has written since the last step voids these, as the next step would find.
    if (value === groups[placeOf(world, column + DiceColumn.seen)]) low[entry] = groups[placeOf(world, column + DiceColumn.low)];
    else resting[world] = 0;
  });
  return writeSnapshot(SystemKind.diceBoxes, fingerprint, [...live, low, resting]);
}

export function restoreWorlds(call: string, bytes: Uint8Array, fingerprint: number, live: readonly Float32Array[], groups: Float32Array): void {
  const reader = new SnapshotReader(call, bytes, SystemKind.diceBoxes, fingerprint), count = live[1].length;
  const saved = live.map((array) => reader.f32(array.length)), low = reader.f32(6 * count), resting = reader.u32(count);
  reader.end();
  if (![...saved, low].every((section) => section.every(Number.isFinite)) || resting.some((flag) => flag > 1)) reader.refuse('holds a value that is out of range');
  live.forEach((array, section) => array.set(saved[section]));
  eachCoordinate(live, (value, world, column, entry) => {
    groups[placeOf(world, column + DiceColumn.seen)] = value;
    groups[placeOf(world, column + DiceColumn.low)] = low[entry];
    groups[placeOf(world, DiceColumn.resting)] = resting[world];
  });
}
