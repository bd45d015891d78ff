// The fields of the records that assembly/ declares, by the byte offsets of the generated bindings.
import type { Storage } from './storage.js';

/** Sets 32-bit integer fields, given by their byte offsets. Returns the record's address. */
export function setFields(
  { core }: Storage,
  record: number,
  fields: Record<number, number>,
): number {
  for (const field in fields) core.words[(record + +field) >> 2] = fields[field];
  return record;
}

/** Reads and writes the fields of one record, given by their byte offsets. */
export class Fields<Offset extends number> {
  constructor(
    protected readonly core: Storage['core'],
    readonly address: number,
  ) {}

  /** The record whose address is in a field. */
  linked<Other extends number>(field: Offset): Fields<Other> {
    return new Fields(this.core, this.word(field));
  }

  word(field: Offset): number {
    return this.core.words[(this.address + field) >> 2];
  }

  setWord(field: Offset, value: number): void {
    this.core.words[(this.address + field) >> 2] = value;
  }

  float(field: Offset): number {
    return this.core.floats[(this.address + field) >> 2];
  }

  setFloat(field: Offset, value: number): void {
    this.core.floats[(this.address + field) >> 2] = value;
  }

  double(field: Offset): number {
    return this.core.doubles[(this.address + field) >> 3];
  }

  setDouble(field: Offset, value: number): void {
    this.core.doubles[(this.address + field) >> 3] = value;
  }
}
