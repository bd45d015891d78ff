import { BallLimits, BallsRecord as Field } from '../../../build/generated/bindings.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import type { Settings } from './options.js';
import { setWords } from './record.js';

const SLOTS = BallLimits.sensorSlots;

/** Which sensors each ball is in, so that each entry is reported once. */
export class Sensed {
  /** For each ball, 1 + the index of each of its sensors, and then zeros. */
  private readonly slots: Int32Array;

  constructor(storage: Storage, record: Uint32Array, { capacity, hasObstacles }: Settings) {
    this.slots = hasObstacles ? storage.i32(SLOTS * capacity) : new Int32Array(0);
    setWords(record, [[Field.sensed, this.slots.byteOffset]]);
  }

  /** Gives ball `to` the sensors of ball `from`, which is left with none. */
  move(from: number, to: number): void {
    const [begin, end] = [from * SLOTS, (from + 1) * SLOTS];
    this.slots.copyWithin(to * SLOTS, begin, end).fill(0, begin, end);
  }

  /** Follows the sensors to their `places` in a list that has changed. */
  renumber(places: ReadonlyMap<number, number>, count: number): void {
    const entries = this.entries(count);
    if (entries.length === 0) return;
    this.fill(entries.map((value, entry) => (entry % 2 === 0 ? value : (places.get(value) ?? -1))));
  }

  sections(count: number): { sensors: Int32Array | undefined } {
    const entries = this.entries(count);
    return { sensors: entries.length > 0 ? entries : undefined };
  }

  /** Takes and checks its section. Returns the way to restore it. */
  read(reader: SnapshotReader, count: number): () => void {
    const entries = reader.has('sensors') ? reader.i32('sensors') : new Int32Array(0);
    const isSound = entries.every(
      (value, entry) => value >= 0 && (entry % 2 === 1 || value < count),
    );
    if (!isSound || entries.length % 2 !== 0) reader.refuse('is damaged: a sensor is out of range');
    return () => this.fill(entries);
  }

  /** A ball and a sensor, in turn. */
  private entries(count: number): Int32Array {
    const entries = [];
    for (let first = 0; first < Math.min(count * SLOTS, this.slots.length); first += SLOTS) {
      for (let slot = first; slot < first + SLOTS && this.slots[slot] !== 0; slot++)
        entries.push(first / SLOTS, this.slots[slot] - 1);
    }
    return Int32Array.from(entries);
  }

  /** A sensor of −1 is left out. */
  private fill(entries: Int32Array): void {
    this.slots.fill(0);
    for (let entry = 0; entry < entries.length; entry += 2) {
      const own = this.slots.subarray(entries[entry] * SLOTS, (entries[entry] + 1) * SLOTS);
      const slot = own.indexOf(0);
      if (slot >= 0) own[slot] = entries[entry + 1] + 1;
    }
  }
}
