// Writes the record that assembly/systems/balls/state/world.ts reads.
import { BallsRecord as Field } from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import type { Settings } from './options.js';

export function setWords(record: Uint32Array, words: readonly [number, number][]): void {
  for (const [field, value] of words) record[field >> 2] = value;
}

/** A live view of `length` floats of the record. */
export function floatsOf(record: Uint32Array, field: Field, length: number): Float32Array {
  return new Float32Array(record.buffer, record.byteOffset + field, length);
}

/** The record, with all of it filled in that is no address. */
export function createRecord(storage: Storage, settings: Settings): Uint32Array {
  const { dim } = settings;
  const record = storage.u32(Field.byteLength >> 2);
  const floats = floatsOf(record, 0, record.length);
  floats.set(settings.gravity, Field.gravity >> 2);
  floats.set(settings.least, Field.least >> 2);
  floats.set(settings.most, Field.most >> 2);
  floats[Field.friction >> 2] = settings.friction;
  floats[Field.drag >> 2] = settings.drag;
  floats[Field.rollingResistance >> 2] = settings.rollingResistance;
  floats[Field.rollingFriction >> 2] = settings.rollingFriction;
  floats[Field.spinFriction >> 2] = settings.spinFriction;
  if (settings.spin) floats[Field.spinEase >> 2] = dim === 2 ? 2 : 2.5;
  setWords(record, [
    [Field.dim, dim],
    [Field.count, settings.count],
    [Field.wantedSubsteps, settings.substeps],
  ]);
  return record;
}
