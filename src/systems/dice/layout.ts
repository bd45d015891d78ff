// A batch's memory, as assembly/systems/dice/batch.ts describes it.
import {
  DiceBatch,
  DiceImpactColumn,
  DicePlane,
  DiceSizes,
} from '../../../build/generated/bindings.js';
import { exposeArrays } from '../../core/system/live.js';
import type { Storage } from '../../core/system/storage.js';
import type { DiceBoxState, DiceImpacts, DiceState } from './types.js';

export const SIDES = ['dice', 'boxes'] as const;
export type Side = (typeof SIDES)[number];

/** One side's part of a plane: an entry for each x and y, and one for each angle. */
export interface Coordinates {
  readonly linear: Float32Array;
  readonly angular: Float32Array;
}

export type Plane = Record<Side, Coordinates>;

export interface Layout {
  readonly batch: number;
  readonly dice: DiceState;
  readonly boxes: DiceBoxState;
  readonly impacts: DiceImpacts & { count: number; dropped: number };
  /** By `DicePlane`. */
  readonly planes: Plane[];
  /** A `DiceRest` for each world. */
  readonly rests: Float32Array;
  /** The impacts' columns, as one array. */
  readonly list: Uint32Array;
  readonly chunkImpacts: Uint32Array;
}

function impactsIn(list: Uint32Array, room: number): Layout['impacts'] {
  const integers = (column: DiceImpactColumn): Uint32Array =>
    list.subarray(column * room, (column + 1) * room);
  const floats = (column: DiceImpactColumn): Float32Array =>
    new Float32Array(list.buffer, integers(column).byteOffset, room);
  const impacts = { count: 0, dropped: 0 };
  exposeArrays(impacts, 'DiceBoxes.impacts', {
    world: integers(DiceImpactColumn.world),
    corner: integers(DiceImpactColumn.corner),
    wall: integers(DiceImpactColumn.wall),
    time: floats(DiceImpactColumn.time),
    speed: floats(DiceImpactColumn.speed),
    impulse: floats(DiceImpactColumn.impulse),
  });
  return impacts as Layout['impacts'];
}

function stateOf(planes: Plane[], side: Side): DiceBoxState {
  const values = planes[DicePlane.value][side];
  const rates = planes[DicePlane.rate][side];
  const forces = planes[DicePlane.force][side];
  const state = {};
  exposeArrays(state, `DiceBoxes.${side}`, {
    position: values.linear,
    angle: values.angular,
    velocity: rates.linear,
    angularVelocity: rates.angular,
    ...(side === 'boxes' && { force: forces.linear, torque: forces.angular }),
  });
  return state as DiceBoxState;
}

export function allocate(storage: Storage, count: number, allowsLeaning: boolean): Layout {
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
  record[DiceBatch.allowsLeaning / 4] = allowsLeaning ? 1 : 0;
  const coordinatesAt = (start: number): Coordinates => ({
    linear: all.subarray(start, start + 2 * count),
    angular: all.subarray(start + 2 * padded, start + 2 * padded + count),
  });
  const planes = Array.from({ length: DicePlane.count }, (_, plane) => ({
    dice: coordinatesAt(6 * plane * padded),
    boxes: coordinatesAt((6 * plane + 3) * padded),
  }));
  return {
    batch: record.byteOffset,
    dice: stateOf(planes, 'dice'),
    boxes: stateOf(planes, 'boxes'),
    impacts: impactsIn(list, room),
    planes,
    rests: planes[DicePlane.force].dice.angular,
    list,
    chunkImpacts,
  };
}

/** Closes the gaps between the chunks' parts of the list of impacts, and counts them. */
export function joinImpacts({ impacts, list, chunkImpacts }: Layout): void {
  const room = list.length / DiceImpactColumn.count;
  impacts.count = impacts.dropped = 0;
  for (let chunk = 0; chunk < chunkImpacts.length; chunk++) {
    const kept = Math.min(chunkImpacts[chunk], DiceSizes.impactsInChunk);
    const from = chunk * DiceSizes.impactsInChunk;
    const to = impacts.count;
    for (let column = 0; column < list.length && from > to; column += room) {
      for (let entry = column; entry < column + kept; entry++)
        list[to + entry] = list[from + entry];
    }
    impacts.count += kept;
    impacts.dropped += chunkImpacts[chunk] - kept;
  }
}
