// A batch's memory, as assembly/dice/batch.ts describes it.
import { DiceBatch, DiceColumn, DiceImpactColumn, DicePlane, DiceSizes } from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';
import type { DiceBoxState, DiceImpacts, DiceState } from './types.js';

/** The place among the groups' floats of a column of the coordinate that is at `place` in a plane. */
export const columnAt = (place: number, column: DiceColumn): number => ((place >> 2) * DiceColumn.groupBytes + column) / 4 + (place & 3);

export interface Layout {
  readonly batch: number;
  readonly dice: DiceState;
  readonly boxes: DiceBoxState;
  readonly impacts: DiceImpacts & { count: number; dropped: number };
  readonly planes: Float32Array;
  readonly groups: Float32Array;
  readonly resting: Float32Array;
  /** The impacts' columns, as one array. */
  readonly list: Uint32Array;
  readonly chunkImpacts: Uint32Array;
}

/** The place in a plane of the first float of a live array. */
export const placeOf = ({ planes }: Layout, array: Float32Array): number => (array.byteOffset - planes.byteOffset) / 4;

export function allocate(storage: Storage, count: number): Layout {
  const padded = 4 * Math.ceil(count / 4), chunks = Math.ceil(count / DiceSizes.chunk), room = chunks * DiceSizes.impactsInChunk;
  const record = storage.u32(Math.ceil(DiceBatch.byteLength / 4));
  const floats = (field: DiceBatch, length: number): Float32Array => {
    const array = storage.f32(length);
    record[field / 4] = array.byteOffset;
    return array;
  };
  const integers = ({ buffer, byteOffset, length }: Float32Array): Uint32Array => new Uint32Array(buffer, byteOffset, length);
  record[DiceBatch.count / 4] = count;
  record[DiceBatch.arrayBytes / 4] = 4 * padded;
  record[DiceBatch.impactColumnBytes / 4] = 4 * room;
  const planes = floats(DiceBatch.planes, 6 * DicePlane.count * padded), list = floats(DiceBatch.impacts, DiceImpactColumn.count * room);
  const part = (first: number, width: number): Float32Array => planes.subarray(first * padded, first * padded + width * count);
  const body = (first: number): DiceState => ({
    position: part(first, 2),
    angle: part(first + 2, 1),
    velocity: part(first + 6 * DicePlane.rate, 2),
    angularVelocity: part(first + 6 * DicePlane.rate + 2, 1),
  });
  const column = (which: DiceImpactColumn): Float32Array => list.subarray(which * room, (which + 1) * room);
  return {
    batch: record.byteOffset,
    dice: body(0),
    boxes: { ...body(3), force: part(6 * DicePlane.force + 3, 2), torque: part(6 * DicePlane.force + 5, 1) },
    impacts: {
      count: 0,
      dropped: 0,
      world: integers(column(DiceImpactColumn.world)),
      corner: integers(column(DiceImpactColumn.corner)),
      wall: integers(column(DiceImpactColumn.wall)),
      time: column(DiceImpactColumn.time),
      speed: column(DiceImpactColumn.speed),
      impulse: column(DiceImpactColumn.impulse),
    },
    planes,
    groups: floats(DiceBatch.groups, (6 * padded * DiceColumn.groupBytes) / 16),
    resting: floats(DiceBatch.resting, padded),
    list: integers(list),
    chunkImpacts: integers(floats(DiceBatch.chunkImpacts, chunks)),
  };
}

/** Closes the gaps between the chunks' parts of the list of impacts, and counts them. */
export function joinImpacts({ impacts, list, chunkImpacts }: Layout): void {
  impacts.count = impacts.dropped = 0;
  for (let chunk = 0; chunk < chunkImpacts.length; chunk++) {
    const kept = Math.min(chunkImpacts[chunk], DiceSizes.impactsInChunk), from = chunk * DiceSizes.impactsInChunk;
    for (let column = 0, room = impacts.time.length, end = list.length, to = impacts.count; column < end; column += room) {
      for (let entry = column; entry < column + kept; entry++) list[to + entry] = list[from + entry];
    }
    impacts.count += kept;
    impacts.dropped += chunkImpacts[chunk] - kept;
  }
}
