// A list of pairs that grows when a step finds it too short.
import type { Layout } from './layout.js';
import type { PackRecord } from './record.js';

/** For each particle. Only a cloth that is crushed to a point has more, and those are left out. */
const MOST_PAIRS = 512;

export class Room {
  private readonly most: number;
  private array: Uint32Array | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly record: PackRecord,
    private readonly fields: { address: number; capacity: number; needed: number },
    private readonly bytesEach: number,
  ) {
    this.most = MOST_PAIRS * layout.model.count;
    this.resize(4 * layout.model.count);
  }

  get hasOverflowed(): boolean {
    return this.record.word(this.fields.needed) > this.most;
  }

  /** Returns whether it grew. */
  grow(): boolean {
    const needed = this.record.word(this.fields.needed);
    if (Math.min(needed, this.most) <= this.record.word(this.fields.capacity)) return false;
    this.resize(Math.min(2 * needed, this.most));
    return true;
  }

  private resize(capacity: number): void {
    const { storage } = this.layout;
    const old = this.array;
    this.array = this.record.link(
      this.fields.address,
      storage.u32((capacity * this.bytesEach) / 4),
    );
    this.record.setWord(this.fields.capacity, capacity);
    if (old) storage.release(old);
  }
}
