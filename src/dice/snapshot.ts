// A snapshot's sections: the ten live arrays, the low parts of the positions and angles, and the resting flags.
import { DiceColumn } from '../../build/generated/bindings.js';
import { SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import { columnAt, placeOf, type Layout } from './layout.js';

const liveOf = ({ dice, boxes }: Layout): Float32Array[] => [...Object.values(dice), ...Object.values(boxes)];
const coordinatesOf = ({ dice, boxes }: Layout): Float32Array[] => [dice.position, dice.angle, boxes.position, boxes.angle];

export function saveWorlds(layout: Layout, fingerprint: number): Uint8Array {
  const { groups } = layout, resting = layout.resting.slice(0, layout.dice.angle.length);
  const lows = coordinatesOf(layout).map((array, part) => array.map((value, index) => {
    const place = placeOf(layout, array) + index;
    if (value === groups[columnAt(place, DiceColumn.seen)]) return groups[columnAt(place, DiceColumn.low)];
    // The user has written to it, which voids both, as the next step would find.
    return (resting[part % 2 ? index : index >> 1] = 0);
  }));
  return writeSnapshot(SystemKind.diceBoxes, fingerprint, [...liveOf(layout), ...lows, resting]);
}

export function restoreWorlds(call: string, bytes: Uint8Array, layout: Layout, fingerprint: number): void {
  const reader = new SnapshotReader(call, bytes, SystemKind.diceBoxes, fingerprint), { groups } = layout;
  const read = (array: Float32Array): Float32Array => {
    const section = reader.f32(array.length);
    return section.every(Number.isFinite) ? section : reader.refuse('holds a number that is not finite');
  };
  const live = liveOf(layout).map(read), lows = coordinatesOf(layout).map(read), resting = read(layout.dice.angle);
  reader.end();
  liveOf(layout).forEach((array, part) => array.set(live[part]));
  coordinatesOf(layout).forEach((array, part) => array.forEach((value, index) => {
    const place = placeOf(layout, array) + index;
    groups[columnAt(place, DiceColumn.seen)] = value;
    groups[columnAt(place, DiceColumn.low)] = lows[part][index];
  }));
  layout.resting.set(resting);
  layout.impacts.count = layout.impacts.dropped = 0;
}
