// A batch's memory, as assembly/systems/dice-trays/state/records.ts describes it.
import {
  TrayBatch,
  TrayImpactColumn,
  TraySizes,
  type DieRecord,
  type TrayRecord,
} from '../../../../build/generated/bindings.js';
import { exposeArrays } from '../../../core/system/live.js';
import type { Storage } from '../../../core/system/storage.js';
import type { Polyhedron } from '../shapes/polyhedron.js';
import type { TrayImpacts } from '../types.js';

/** An array of records, whose fields are named by their byte offsets. */
export class Records<Field extends number> {
  readonly words: Uint32Array;
  readonly floats: Float32Array;
  private readonly stride: number;

  constructor(
    storage: Storage,
    readonly count: number,
    bytesEach: number,
  ) {
    this.stride = Math.ceil(bytesEach / 4);
    this.words = storage.u32(count * this.stride);
    this.floats = new Float32Array(this.words.buffer, this.words.byteOffset, this.words.length);
  }

  /** Where a field is in `words` and `floats`. */
  at(index: number, field: Field): number {
    return index * this.stride + field / 4;
  }

  word(index: number, field: Field): number {
    return this.words[this.at(index, field)];
  }

  float(index: number, field: Field): number {
    return this.floats[this.at(index, field)];
  }

  row(index: number, field: Field): Float32Array {
    return this.floats.subarray(this.at(index, field), this.at(index, field) + 4);
  }

  setWord(index: number, field: Field, value: number): void {
    this.words[this.at(index, field)] = value;
  }

  setFloat(index: number, field: Field, value: number): void {
    this.floats[this.at(index, field)] = value;
  }

  setRow(index: number, field: Field, values: ArrayLike<number>): void {
    this.floats.set(values, this.at(index, field));
  }

  /** The records from `first` up to `end`. */
  range(first: number, end: number): Uint32Array {
    return this.words.subarray(first * this.stride, end * this.stride);
  }
}

export type LiveArrays = Record<
  'position' | 'rotation' | 'velocity' | 'angularVelocity' | 'trayPosition' | 'trayRotation',
  Float32Array
>;

export interface Layout {
  /** One record. */
  readonly batch: Records<TrayBatch>;
  readonly trays: Records<TrayRecord>;
  readonly dice: Records<DieRecord>;
  readonly live: LiveArrays;
  readonly gravity: Float32Array;
  readonly impacts: TrayImpacts & { count: number; dropped: number };
  /** The shape and the tray of each die. */
  readonly shapes: Polyhedron[];
  readonly trayOf: Uint32Array;
  /** The option as it was given, which is how snapshots know it. */
  allowLeaning?: boolean | undefined;
}

function impactsIn(list: Uint32Array, room: number): Layout['impacts'] {
  const buffer = list.buffer as ArrayBuffer;
  const start = (column: TrayImpactColumn): number => list.byteOffset + 4 * room * column;
  const impacts = { count: 0, dropped: 0 };
  exposeArrays(impacts, 'DiceTrays.impacts', {
    tray: new Uint32Array(buffer, start(TrayImpactColumn.tray), room),
    die: new Uint32Array(buffer, start(TrayImpactColumn.die), room),
    other: new Int32Array(buffer, start(TrayImpactColumn.other), room),
    wall: new Int32Array(buffer, start(TrayImpactColumn.wall), room),
    time: new Float32Array(buffer, start(TrayImpactColumn.time), room),
    speed: new Float32Array(buffer, start(TrayImpactColumn.speed), room),
    impulse: new Float32Array(buffer, start(TrayImpactColumn.impulse), room),
    point: new Float32Array(buffer, start(TrayImpactColumn.point), 3 * room),
  });
  return impacts as Layout['impacts'];
}

export function allocate(storage: Storage, trayCount: number, dieCount: number): Layout {
  const batch = new Records<TrayBatch>(storage, 1, TrayBatch.byteLength);
  const trays = new Records<TrayRecord>(storage, trayCount, TraySizes.trayRecordBytes);
  const dice = new Records<DieRecord>(storage, dieCount, TraySizes.dieRecordBytes);
  const room = dieCount * TraySizes.impactsEachDie;
  const list = storage.u32(room * TrayImpactColumn.count);
  const liveArray = (field: TrayBatch, length: number): Float32Array => {
    const array = storage.f32(length);
    batch.setWord(0, field, array.byteOffset);
    return array;
  };
  batch.setWord(0, TrayBatch.trayCount, trayCount);
  batch.setWord(0, TrayBatch.dieCount, dieCount);
  batch.setWord(0, TrayBatch.trays, trays.words.byteOffset);
  batch.setWord(0, TrayBatch.dice, dice.words.byteOffset);
  batch.setWord(0, TrayBatch.impacts, list.byteOffset);
  return {
    batch,
    trays,
    dice,
    live: {
      position: liveArray(TrayBatch.position, 3 * dieCount),
      rotation: liveArray(TrayBatch.rotation, 4 * dieCount),
      velocity: liveArray(TrayBatch.velocity, 3 * dieCount),
      angularVelocity: liveArray(TrayBatch.angularVelocity, 3 * dieCount),
      trayPosition: liveArray(TrayBatch.trayPosition, 3 * trayCount),
      trayRotation: liveArray(TrayBatch.trayRotation, 4 * trayCount),
    },
    gravity: batch.row(0, TrayBatch.gravity).subarray(0, 3),
    impacts: impactsIn(list, room),
    shapes: [],
    trayOf: new Uint32Array(dieCount),
  };
}
