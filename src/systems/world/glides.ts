// A pin that the user has moved travels there during the next step, and so does a pose or a rest
// length. A system in a world takes many intervals, so the world hands it the move bit by bit.
import { FINITE, obeys } from '../../core/arguments/values.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';

export class Glide {
  /** The live array, as the last step left it. */
  private readonly last: Float32Array;
  /** The entries that travel in this step, and where to. */
  private readonly entries: number[] = [];
  private readonly targets: number[] = [];

  constructor(private readonly live: Float32Array) {
    this.last = live.slice();
  }

  /**
   * Takes the entries that have been written back to where they set out from, and returns the
   * longest way. If one that may not travel has been written too, all have been put where they are.
   */
  open(mayTravel: (entry: number) => boolean = () => true): number {
    const { live, last, entries, targets } = this;
    entries.length = targets.length = 0;
    for (let entry = 0; entry < live.length; entry++) {
      if (live[entry] !== last[entry]) entries.push(entry);
    }
    if (!entries.every(mayTravel)) entries.length = 0;
    let longest = 0;
    for (const entry of entries) {
      longest = Math.max(longest, Math.abs(live[entry] - last[entry]));
      targets.push(live[entry]);
      live[entry] = last[entry];
    }
    return longest;
  }

  /** Writes where they are once this share of the step has gone. */
  reach(share: number): void {
    const { live, last, entries, targets } = this;
    for (let place = 0; place < entries.length; place++) {
      const entry = entries[place];
      live[entry] = (1 - share) * last[entry] + share * targets[place];
    }
  }

  close(): void {
    this.reach(1);
    this.entries.length = 0;
    this.last.set(this.live);
  }

  /** For a snapshot. It is left out unless the user has written to the array. */
  section(): Float32Array | undefined {
    const { live, last } = this;
    return last.some((value, entry) => value !== live[entry]) ? last : undefined;
  }

  /** Takes and checks its section. Returns the way to restore it, after the live array. */
  read(reader: SnapshotReader, name: string): () => void {
    const stored = reader.has(name) ? reader.f32(name, this.last.length) : undefined;
    if (stored?.some((value) => !obeys(value, FINITE)))
      reader.refuse('is damaged: a last place is out of range');
    return () => this.last.set(stored ?? this.live);
  }
}
