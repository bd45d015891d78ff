// A snapshot's sections are gravity, the live arrays, and the records' fields that change.
import { DieRecord, DieStatus, TrayRecord } from '../../../../build/generated/bindings.js';
import { tagOf } from '../../../core/system/checksum.js';
import type { History } from '../../../core/system/history.js';
import { SystemKind } from '../../../core/system/snapshot-format.js';
import { Snapshots } from '../../../core/system/snapshots.js';
import { Records, type Layout } from './layout.js';
import { isFixed, KEPT_FORCE_FLOATS } from './placing.js';

/** One field of every record. */
interface Column {
  readonly records: Records<number>;
  readonly field: number;
  /** In words. */
  readonly width: number;
}

const column = (records: Records<number>, field: number, width: number): Column => ({
  records,
  field,
  width,
});

function stateColumns({ dice, trays }: Layout): Record<string, Column> {
  return {
    seenPosition: column(dice, DieRecord.seenPosition, 3),
    seenRotation: column(dice, DieRecord.seenRotation, 4),
    seenVelocity: column(dice, DieRecord.seenVelocity, 3),
    seenSpin: column(dice, DieRecord.seenSpin, 3),
    offset: column(dice, DieRecord.offset, 3),
    attitude: column(dice, DieRecord.attitude, 4),
    symmetry: column(dice, DieRecord.symmetry, 4),
    momentum: column(dice, DieRecord.momentum, 3),
    keptForces: column(dice, DieRecord.keptForces, KEPT_FORCE_FLOATS),
    calmTime: column(dice, DieRecord.calmTime, 1),
    slipTime: column(dice, DieRecord.slipTime, 1),
    isSlipping: column(dice, DieRecord.isSlipping, 1),
    nudges: column(dice, DieRecord.nudges, 1),
    status: column(dice, DieRecord.status, 1),
    traySeenPosition: column(trays, TrayRecord.seenPosition, 3),
    traySeenRotation: column(trays, TrayRecord.seenRotation, 4),
    trayVelocity: column(trays, TrayRecord.velocity, 3),
    traySpin: column(trays, TrayRecord.spin, 3),
    traySeenGravity: column(trays, TrayRecord.seenGravity, 3),
    trayRehearsedDt: column(trays, TrayRecord.rehearsedDt, 1),
    trayLag: column(trays, TrayRecord.lag, 1),
  };
}

/** Those that an older snapshot lacks. They are then 0. */
const NEWER_SECTIONS = ['nudges', 'trayRehearsedDt', 'trayLag'];

function gather({ records, field, width }: Column): Uint32Array {
  const words = new Uint32Array(records.count * width);
  for (let index = 0; index < records.count; index++) {
    const at = records.at(index, field);
    for (let part = 0; part < width; part++) words[index * width + part] = records.words[at + part];
  }
  return words;
}

function scatter({ records, field, width }: Column, words: Uint32Array): void {
  for (let index = 0; index < records.count; index++) {
    const at = records.at(index, field);
    for (let part = 0; part < width; part++) records.words[at + part] = words[index * width + part];
    // The unused fourth float of a vector may have been spoiled along with the rest.
    if (width === 3) records.words[at + 3] = 0;
  }
}

export class TraySnapshots {
  private readonly snapshots: Snapshots;
  private readonly arrays: Record<string, Float32Array>;
  private readonly columns: [string, Column][];

  constructor(
    private readonly layout: Layout,
    private readonly history: History,
  ) {
    const { trays, dice } = layout;
    const floats = (from: Column): Float32Array => new Float32Array(gather(from).buffer);
    this.arrays = { gravity: layout.gravity, ...layout.live };
    this.columns = Object.entries(stateColumns(layout));
    this.snapshots = new Snapshots({
      kind: SystemKind.diceTrays,
      options() {
        const tags = new Map([...new Set(layout.shapes)].map((shape) => [shape, tagOf(shape.key)]));
        return {
          trays: trays.count,
          allowLeaning: String(layout.allowLeaning),
          dice: gather(column(trays, TrayRecord.dieCount, 1)),
          halfExtents: floats(column(trays, TrayRecord.halfExtents, 3)),
          restitution: floats(column(trays, TrayRecord.restitution, 1)),
          friction: floats(column(trays, TrayRecord.friction, 1)),
          shape: Uint32Array.from(layout.shapes, (shape) => tags.get(shape) as number),
          size: floats(column(dice, DieRecord.size, 1)),
          mass: floats(column(dice, DieRecord.mass, 1)),
        };
      },
    });
  }

  save(): Uint8Array<ArrayBuffer> {
    const fields = Object.fromEntries(this.columns.map(([name, from]) => [name, gather(from)]));
    const lastPoses = this.history.sections(this.layout.dice.count);
    return this.snapshots.write({ ...this.arrays, ...fields, ...lastPoses });
  }

  restore(call: string, bytes: unknown): void {
    const reader = this.snapshots.open(call, bytes);
    // An older snapshot says of each tray whether its dice may lean. The option alone does so now.
    const isOlder = reader.has('trayAllowsLeaning');
    if (isOlder) reader.u32('trayAllowsLeaning', this.layout.trays.count);
    const columns = this.columns.filter(([name]) => !(isOlder && NEWER_SECTIONS.includes(name)));
    const lengths = [
      ...Object.entries(this.arrays).map(([name, { length }]) => ({ name, length })),
      ...columns.map(([name, { records, width }]) => ({ name, length: records.count * width })),
    ];
    for (const { name, length } of lengths) {
      if (!reader.f32(name, length).every(Number.isFinite))
        reader.refuse(`holds a number that is not finite in its ${name} section`);
    }
    const isPossible = (status: number, die: number): boolean =>
      isFixed(this.layout, die) ? status === DieStatus.fixed : status < DieStatus.fixed;
    if (!reader.u32('status').every(isPossible))
      reader.refuse('is damaged: a die has an unknown status');
    const restoreHistory = this.history.read(reader, this.layout.dice.count);
    reader.end();
    for (const [name, array] of Object.entries(this.arrays)) array.set(reader.f32(name));
    for (const [name, to] of this.columns)
      scatter(
        to,
        reader.has(name) ? reader.u32(name) : new Uint32Array(to.records.count * to.width),
      );
    restoreHistory();
  }
}
