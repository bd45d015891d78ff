// A shape in the pack's memory, as assembly/systems/dice-trays/state/shape.ts describes it.
import { DieShape } from '../../../../build/generated/bindings.js';
import type { Storage } from '../../../core/system/storage.js';
import { minus } from '../../../geometry/rotations/vectors.js';
import { edgeKey, edgesOf, ownersOf } from './hull.js';
import { inverseInertiaOf } from './inertia.js';
import type { Polyhedron } from './polyhedron.js';

/** Items in groups of four, field by field, padded with copies of the last. */
function tableOf(items: readonly number[][]): number[] {
  const table: number[] = [];
  for (let first = 0; first < items.length; first += 4) {
    const group = [0, 1, 2, 3].map((lane) => items[Math.min(first + lane, items.length - 1)]);
    group[0].forEach((_, field) => table.push(...group.map((item) => item[field])));
  }
  return table;
}

/** Returns its address. */
export function writeShape(storage: Storage, { corners, faces, radius }: Polyhedron): number {
  const loops = faces.map(({ loop }) => loop);
  const owners = ownersOf(loops);
  const edges = faces.flatMap(({ loop, normal }) =>
    edgesOf(loop)
      .filter(([from, to]) => from < to)
      .map(([from, to]) => {
        const right = faces[owners.get(edgeKey(to, from)) as number];
        return [...corners[from], ...minus(corners[to], corners[from]), ...normal, ...right.normal];
      }),
  );
  const loopStarts = [0];
  for (const loop of loops) loopStarts.push(loopStarts[loopStarts.length - 1] + loop.length);
  const { inverseInertia, deviation } = inverseInertiaOf(corners, loops);

  const address = storage.bytes(DieShape.byteLength);
  const floats = storage.core.floats.subarray(address / 4);
  const words = storage.core.words.subarray(address / 4);
  if (deviation)
    floats.set(
      deviation.flatMap((column) => [...column, 0]),
      DieShape.deviationX / 4,
    );
  floats[DieShape.inverseInertia / 4] = inverseInertia;
  floats[DieShape.radius / 4] = radius;
  floats[DieShape.gauge / 4] = Math.min(radius, ...faces.map(({ distance }) => 2 * distance));
  words[DieShape.isIsotropic / 4] = deviation ? 0 : 1;
  words[DieShape.cornerCount / 4] = corners.length;
  words[DieShape.faceCount / 4] = faces.length;
  words[DieShape.edgeCount / 4] = edges.length;
  words[DieShape.cornerTable / 4] = storage.f32(tableOf(corners)).byteOffset;
  words[DieShape.faceTable / 4] = storage.f32(
    tableOf(faces.map(({ normal, distance }) => [...normal, distance])),
  ).byteOffset;
  words[DieShape.edgeTable / 4] = storage.f32(tableOf(edges)).byteOffset;
  words[DieShape.loops / 4] = storage.u32(loops.flat()).byteOffset;
  words[DieShape.loopStarts / 4] = storage.u32(loopStarts).byteOffset;
  return address;
}
