// A snapshot's sections are the four arrays of each of the first four planes.
import { DicePlane } from '../../build/generated/bindings.js';
import { SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import type { Layout } from './layout.js';

export function saveWorlds({ planes }: Layout, fingerprint: number): Uint8Array {
  const saved = planes.slice(0, DicePlane.seen).map((plane) => plane.map((array) => array.slice()));
  // What the user has written since the last step has no low part and disturbs a rest, as the next
  // step would find.
  const rests = saved[DicePlane.force][1];
  planes[DicePlane.seen].forEach((array, part) =>
    array.forEach((seen, index) => {
      if (seen === saved[DicePlane.value][part][index]) return;
      saved[DicePlane.low][part][index] = 0;
      rests[part % 2 ? index : index >> 1] &&= 2;
    }),
  );
  return writeSnapshot(SystemKind.diceBoxes, fingerprint, saved.flat());
}

export function restoreWorlds(
  call: string,
  bytes: Uint8Array,
  { planes, impacts }: Layout,
  fingerprint: number,
): void {
  const reader = new SnapshotReader(call, bytes, SystemKind.diceBoxes, fingerprint);
  const sections = planes.slice(0, DicePlane.seen).flat();
  const saved = sections.map((array) => reader.f32(array.length));
  reader.end();
  if (!saved.every((section) => section.every(Number.isFinite)))
    reader.refuse('holds a number that is not finite');
  sections.forEach((array, part) => array.set(saved[part]));
  planes[DicePlane.seen].forEach((array, part) => array.set(saved[part]));
  impacts.count = impacts.dropped = 0;
}
