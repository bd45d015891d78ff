// A snapshot's sections: values, rates, the boxes' forces and torques, the values' low parts, and the resting flags.
import { DicePlane } from '../../build/generated/bindings.js';
import { SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import type { Layout } from './layout.js';

function sectionsOf({ planes, resting }: Layout): Float32Array[] {
  return [...planes[DicePlane.value], ...planes[DicePlane.rate], ...planes[DicePlane.force].slice(2), ...planes[DicePlane.low], resting];
}

export function saveWorlds(layout: Layout, fingerprint: number): Uint8Array {
  const planes = [...layout.planes], resting = layout.resting.slice();
  // Where the user has written since the last step, the low part and the rest are void, as the next step would find.
  planes[DicePlane.low] = planes[DicePlane.low].map((lows, part) => lows.map((low, index) => {
    return planes[DicePlane.value][part][index] === planes[DicePlane.seen][part][index] ? low : (resting[part % 2 ? index : index >> 1] = 0);
  }));
  return writeSnapshot(SystemKind.diceBoxes, fingerprint, sectionsOf({ ...layout, planes, resting }));
}

export function restoreWorlds(call: string, bytes: Uint8Array, layout: Layout, fingerprint: number): void {
  const reader = new SnapshotReader(call, bytes, SystemKind.diceBoxes, fingerprint), { planes, impacts } = layout;
  const sections = sectionsOf(layout), saved = sections.map((array) => reader.f32(array.length));
  reader.end();
  if (!saved.every((section) => section.every(Number.isFinite))) reader.refuse('holds a number that is not finite');
  sections.forEach((array, part) => array.set(saved[part]));
  planes[DicePlane.seen].forEach((array, part) => array.set(saved[part]));
  impacts.count = impacts.dropped = 0;
}
