import type { Storage } from '../../core/system/storage.js';

/** A record in the pack. Its fields are the byte offsets that the bindings name. */
export class PackRecord {
  constructor(
    private readonly storage: Storage,
    readonly address: number,
  ) {}

  word(field: number): number {
    return this.storage.core.words[(this.address + field) >> 2];
  }

  float(field: number): number {
    return this.storage.core.floats[(this.address + field) >> 2];
  }

  setWord(field: number, value: number | boolean): void {
    this.storage.core.words[(this.address + field) >> 2] = Number(value);
  }

  setFloat(field: number, value: number): void {
    this.storage.core.floats[(this.address + field) >> 2] = value;
  }

  /** Sets a field to an array's address, and returns the array. */
  link<T extends ArrayBufferView>(field: number, array: T): T {
    this.setWord(field, array.byteOffset);
    return array;
  }
}
