// The one path from a kernel's arguments into WASM: check everything, then run in place or by
// streaming.
import { KernelCall, Layout, Totals } from '../../../build/generated/bindings.js';
import { checkInteger, Keys } from '../arguments/values.js';
import type { Code } from './code.js';
import { openPack, type PackCore } from './core.js';
import { Operand, type OperandSpec } from './operand.js';
import { checkOverlaps } from './overlap.js';
import { stream } from './stream.js';
import type { Pack } from './types.js';

export interface KernelSpec<Name extends string> {
  readonly name: string;
  readonly recordBytes: number;
  /**
   * The first array in order sets the number of items, and the first indexed one the range of the
   * indices.
   */
  readonly operands: Record<Name, OperandSpec>;
  /** Its keys other than `dim` and the operands. */
  readonly otherKeys?: readonly string[];
  /** The byte offset of the record's `Totals` field, if it has one. */
  readonly totalsField?: number;
  readonly leastDim?: number;
}

/** Runs a kernel, given its record and the number of items. */
type Entry = (record: number, count: number) => void;

/** The subject's code, and which of its exports is the kernel's `Entry`. */
interface KernelCode<Exports> {
  readonly code: Code<Exports>;
  readonly entry: keyof Exports;
}

/** One kernel's record in one pack, and what is known of the arguments last given to it. */
export class Call<Name extends string = string> {
  readonly name: string;
  readonly operands = {} as Record<Name, Operand>;
  readonly list: Operand[] = [];
  dim = 0;
  count = 0;
  indexedCount = 0;
  /** False while lengths and overlaps have yet to be checked. */
  isSettled = false;
  indices: Operand | undefined;
  private hasForeign = false;
  private epoch = -1;
  private readonly record: number;
  private readonly totals: number;

  constructor(
    readonly core: PackCore,
    private readonly spec: KernelSpec<Name>,
    private readonly entry: Entry,
    /** Of the kernel's subject. */
    readonly exports: unknown,
  ) {
    this.name = spec.name;
    this.record = core.reserveRecord(spec.recordBytes);
    this.totals = core.reserveRecord(Totals.byteLength);
    if (spec.totalsField) this.setWord(spec.totalsField, this.totals);
    for (const name in spec.operands)
      this.list.push((this.operands[name] = new Operand(this, name, spec.operands[name])));
    this.indices = this.list.find((operand) => operand.spec.kind === 'indices');
  }

  get totalSum(): number {
    return this.core.doubles[(this.totals + Totals.sum) >> 3];
  }

  get totalCount(): number {
    return this.core.words[(this.totals + Totals.count) >> 2];
  }

  get largest(): number {
    return this.core.floats[(this.totals + Totals.largest) >> 2];
  }

  wordAt(field: number): number {
    return this.core.words[(this.record + field) >> 2];
  }

  doubleAt(field: number): number {
    return this.core.doubles[(this.record + field) >> 3];
  }

  setWord(field: number, value: number): void {
    this.core.words[(this.record + field) >> 2] = value;
  }

  setFloat(field: number, value: number): void {
    this.core.floats[(this.record + field) >> 2] = value;
  }

  /** Comes before the operands are bound. */
  setDim(dim: unknown): number {
    if (dim !== this.dim || this.epoch !== this.core.epoch) {
      this.dim = checkInteger(this.name, 'dim', dim, this.spec.leastDim ?? 1, 3);
      this.epoch = this.core.epoch;
      this.setWord(KernelCall.dim, this.dim);
      this.isSettled = false;
      for (const operand of this.list) operand.forget();
    }
    return this.dim;
  }

  /** The checks that concern several operands. Nothing has been written if it throws. */
  check(): void {
    this.checkShapes();
    if (this.core.checks) for (const operand of this.list) operand.checkValues();
  }

  /** Those of them that `checks: true` does not add: lengths, overlaps and indices. */
  checkShapes(): void {
    if (!this.isSettled) this.settle();
    this.indices?.checkIndices(this.indexedCount);
  }

  /** Runs a checked call. */
  run(): void {
    const { doubles } = this.core;
    const at = this.totals >> 3;
    doubles[at] = doubles[at + 1] = 0;
    if (this.hasForeign) stream(this);
    else this.entry(this.record, this.count);
  }

  /** Runs `count` items from wherever the operands now point. */
  runItems(count: number): void {
    this.entry(this.record, count);
  }

  private settle(): void {
    let count = -1;
    let indexedCount = -1;
    let hasPlanar = false;
    let hasInterleaved = false;
    this.hasForeign = false;
    for (const operand of this.list) {
      if (operand.spec.indexed) indexedCount = operand.agree(indexedCount);
      else count = operand.agree(count);
      this.hasForeign ||= operand.isForeign;
      hasPlanar ||= operand.partCount > 1;
      hasInterleaved ||= operand.partCount === 1 && operand.spec.kind === 'vectors';
    }
    checkOverlaps(this.name, this.list);
    this.setWord(
      KernelCall.layout,
      hasPlanar ? (hasInterleaved ? Layout.mixed : Layout.planar) : Layout.interleaved,
    );
    this.count = count;
    this.indexedCount = indexedCount;
    this.isSettled = true;
  }
}

let kernelCount = 0;

export class Kernel<Name extends string, Exports> {
  private readonly number = kernelCount++;
  private readonly keys: Keys;

  constructor(private readonly spec: KernelSpec<Name> & KernelCode<Exports>) {
    this.keys = new Keys(['dim', ...Object.keys(spec.operands), ...(spec.otherKeys ?? [])]);
  }

  /** Checks the pack and the keys. Then come `setDim`, each operand's `bind`, `check` and `run`. */
  open(pack: Pack, args: unknown): Call<Name> {
    const core = openPack(this.spec.name, pack);
    this.keys.check(this.spec.name, 'the second argument', args);
    return this.callIn(core);
  }

  /** For a system's method, which checks its own keys. */
  callIn(core: PackCore): Call<Name> {
    return (core.calls[this.number] ??= this.firstCall(core)) as Call<Name>;
  }

  private firstCall(core: PackCore): Call<Name> {
    const { name, code, entry } = this.spec;
    const exports = core.load(name, code);
    return new Call(core, this.spec, exports[entry] as Entry, exports);
  }
}
