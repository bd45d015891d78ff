// A batch's memory, as assembly/dice/batch.ts describes it.
import {
  DiceBatch,
  DiceImpactColumn,
  DicePlane,
  DiceSizes,
} from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';
import type { DiceBoxState, DiceImpacts, DiceState } from './types.js';

export interface Layout {
  readonly batch: number;
  readonly gravity: Float32Array;
  readonly dice: DiceState;
  readonly boxes: DiceBoxState;
  readonly impacts: DiceImpacts & { count: number; dropped: number };
  /** A plane as four arrays: the dice's pairs and angles, and the boxes'. */
  readonly planes: Float32Array[][];
  /** The impacts' columns, as one array. */
  readonly list: Uint32Array;
  readonly chunkImpacts: Uint32Array;
}

/** In the order of their columns, with the three of integers first. */
const IMPACT_NAMES = ['world', 'corner', 'wall', 'time', 'speed', 'impulse'];

export function allocate(storage: Storage, count: number, gravity: Float32Array): Layout {
  const padded = 4 * Math.ceil(count / 4);
  const chunks = Math.ceil(count / DiceSizes.chunk);
  const room = chunks * DiceSizes.impactsInChunk;
  const record = storage.u32(Math.ceil(DiceBatch.byteLength / 4));
  const all = storage.f32(6 * DicePlane.count * padded);
  const list = storage.u32(DiceImpactColumn.count * room);
  const chunkImpacts = storage.u32(chunks);
  record[DiceBatch.count / 4] = count;
  record[DiceBatch.arrayBytes / 4] = 4 * padded;
  record[DiceBatch.planes / 4] = all.byteOffset;
  record[DiceBatch.impacts / 4] = list.byteOffset;
  record[DiceBatch.impactColumnBytes / 4] = 4 * room;
  record[DiceBatch.chunkImpacts / 4] = chunkImpacts.byteOffset;
  const planes = Array.from({ length: DicePlane.count }, (_, plane) => {
    return [0, 2, 3, 5].map((first, part) =>
      all.subarray((6 * plane + first) * padded).subarray(0, part % 2 ? count : 2 * count),
    );
  });
  const [values, rates, forces] = planes;
  const body = (part: number): DiceState => ({
    position: values[part],
    angle: values[part + 1],
    velocity: rates[part],
    angularVelocity: rates[part + 1],
  });
  const columns = IMPACT_NAMES.map((name, column) => {
    const Type = column < DiceImpactColumn.time ? Uint32Array : Float32Array;
    return [name, new Type(list.buffer as ArrayBuffer, list.byteOffset + 4 * column * room, room)];
  });
  const impacts = { count: 0, dropped: 0, ...Object.fromEntries(columns) };
  const boxes = { ...body(2), force: forces[2], torque: forces[3] };
  return {
    batch: record.byteOffset,
    gravity,
    dice: body(0),
    boxes,
    impacts,
    planes,
    list,
    chunkImpacts,
  };
}

/** Closes the gaps between the chunks' parts of the list of impacts, and counts them. */
export function joinImpacts({ impacts, list, chunkImpacts }: Layout): void {
  impacts.count = impacts.dropped = 0;
  for (let chunk = 0; chunk < chunkImpacts.length; chunk++) {
    const kept = Math.min(chunkImpacts[chunk], DiceSizes.impactsInChunk);
    const from = chunk * DiceSizes.impactsInChunk;
    for (
      let column = 0, room = impacts.time.length, end = list.length, to = impacts.count;
      column < end;
      column += room
    ) {
      for (let entry = column; entry < column + kept; entry++)
        list[to + entry] = list[from + entry];
    }
    impacts.count += kept;
    impacts.dropped += chunkImpacts[chunk] - kept;
  }
}
