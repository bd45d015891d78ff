import type { SpringNetworkExports } from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';

/** A live array, and a copy of it that shows what the user has written since. */
export class Watched {
  readonly live: Float32Array;
  readonly last: Float32Array;

  constructor(
    private readonly storage: Storage<SpringNetworkExports>,
    values: Float32Array,
  ) {
    this.live = storage.f32(values);
    this.last = storage.f32(values);
  }

  get hasChanged(): boolean {
    return this.nextChange(0) < this.live.length;
  }

  /** The first entry from `begin` on whose bits differ from the copy's, or the length. */
  nextChange(begin: number): number {
    const { live, last, storage } = this;
    return storage.exports.networkFirstDifference(
      live.byteOffset,
      last.byteOffset,
      begin,
      live.length,
    );
  }

  catchUp(): void {
    this.last.set(this.live);
  }
}
