import {
  Alarm,
  type BallsExports,
  BallsRecord as Field,
  Shadow,
  SleepRecord,
} from '../../../build/generated/bindings.js';
import { FRACTION, NOT_NEGATIVE, obeys } from '../../core/arguments/values.js';
import type { PackArray } from '../../core/pack/core.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import { createGrid } from './grid.js';
import type { Settings } from './options.js';
import { setWords } from './record.js';
import type { Roster } from './roster.js';

/** Which balls are at rest, and which sleep. See assembly/systems/balls/sleep/record.ts. */
export class Sleep {
  private readonly record: Uint32Array;
  private readonly calm: Float32Array;
  private readonly islands: Uint32Array;
  private readonly loadRates: Float32Array;
  private readonly alarms: Uint32Array;

  constructor(
    private readonly storage: Storage<BallsExports>,
    private readonly balls: Uint32Array,
    { capacity, properties, sleep }: Settings,
    arrays: Roster['arrays'],
  ) {
    this.record = storage.u32(SleepRecord.byteLength >> 2);
    this.calm = storage.f32(capacity);
    this.islands = storage.u32(capacity);
    this.loadRates = storage.f32(capacity);
    this.alarms = storage.u32(capacity + 4);
    const watched = properties.filter(({ width }) => width > 0);
    const words = Shadow.byteLength >> 2;
    const shadows = storage.u32(words * (watched.length + 1));
    watched.forEach(({ name, width }, place) =>
      setWords(shadows.subarray(words * place), [
        [Shadow.live, arrays[name].byteOffset],
        [Shadow.copy, storage.bytes(arrays[name].byteLength)],
        [Shadow.width, width],
      ]),
    );
    setWords(this.record, [
      [SleepRecord.calm, this.calm.byteOffset],
      [SleepRecord.islands, this.islands.byteOffset],
      [SleepRecord.loadRates, this.loadRates.byteOffset],
      [SleepRecord.alarms, this.alarms.byteOffset],
      [SleepRecord.shadows, shadows.byteOffset],
      [SleepRecord.isAllowed, Number(sleep)],
      [SleepRecord.items, sleep ? storage.bytes(4 * capacity) : 0],
      [SleepRecord.grid, sleep ? createGrid(storage, capacity) : 0],
    ]);
    setWords(balls, [[Field.sleep, this.record.byteOffset]]);
  }

  get hasSleepers(): boolean {
    return this.record[SleepRecord.sleepers >> 2] > 0;
  }

  isResting(index: number): boolean {
    return (
      this.calm[index] === 1 && !this.storage.exports.ballsIsWritten(this.balls.byteOffset, index)
    );
  }

  /** A ball has been added. */
  add(): void {
    this.record[SleepRecord.isListed >> 2] = 0;
  }

  /** Ball `to` has gone, and ball `from` takes its place. Both their islands wake. */
  move(from: number, to: number): void {
    const { record, islands } = this;
    for (const island of [islands[from], islands[to]]) {
      if (island > 0) this.alarms[island - 1] = Alarm.disturbed;
    }
    if (islands[to] > 0) record[SleepRecord.sleepers >> 2]--;
    for (const array of [this.calm, islands, this.loadRates]) {
      array[to] = array[from];
      array[from] = 0;
    }
    record[SleepRecord.hasAlarms >> 2] = 1;
    record[SleepRecord.isListed >> 2] = 0;
  }

  /**
   * Comes before the sections are taken, since a snapshot does not say what has been written to.
   */
  wakeWritten(): void {
    this.storage.exports.ballsWakeWritten(this.balls.byteOffset);
  }

  sections(count: number): Record<string, PackArray | undefined> {
    const calm = this.calm.subarray(0, count);
    return {
      calm: calm.some((share) => share > 0) ? calm : undefined,
      islands: this.hasSleepers ? this.islands.subarray(0, count) : undefined,
      sleepRates: this.hasSleepers ? this.loadRates.subarray(0, count) : undefined,
    };
  }

  /** Takes and checks its sections. Returns the way to restore them, after the live arrays. */
  read(reader: SnapshotReader, count: number): () => void {
    const { record } = this;
    const hasSleepers = record[SleepRecord.isAllowed >> 2] === 1 && reader.has('islands');
    const calm = reader.has('calm') ? reader.f32('calm', count) : new Float32Array(count);
    const islands = hasSleepers ? reader.u32('islands', count) : new Uint32Array(0);
    const loadRates = hasSleepers ? reader.f32('sleepRates', count) : new Float32Array(0);
    const isSound =
      calm.every((share) => obeys(share, FRACTION)) &&
      islands.every((island, ball) => island === 0 || (island <= count && calm[ball] === 1)) &&
      loadRates.every((rate) => obeys(rate, NOT_NEGATIVE));
    if (!isSound) reader.refuse('is damaged: its sleep is out of range');
    return () => {
      this.calm.fill(0).set(calm);
      this.islands.fill(0).set(islands);
      this.loadRates.fill(0).set(loadRates);
      this.alarms.fill(Alarm.none);
      setWords(record, [
        [SleepRecord.sleepers, islands.filter((island) => island > 0).length],
        [SleepRecord.isListed, 0],
        [SleepRecord.hasShadows, Number(calm.includes(1))],
      ]);
      this.storage.exports.ballsCastShadows(this.balls.byteOffset);
    };
  }
}
