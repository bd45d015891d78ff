// One array argument of a kernel: what it is, where it lies, and how WASM is told.
import { Operand as Field } from '../../../build/generated/bindings.js';
import {
  checkIndices,
  checkLength,
  checkNumbers,
  checkOutput,
  checkValues,
  countItems,
} from '../arguments/arrays.js';
import type { Numbers } from '../arguments/types.js';
import { checkNumber, FINITE, type Rule } from '../arguments/values.js';
import { flattenPoints, isList } from '../arguments/vectors.js';
import type { PackCore } from './core.js';

/** What an operand needs of the call that it belongs to. */
export interface OperandOwner {
  readonly core: PackCore;
  readonly name: string;
  readonly dim: number;
  isSettled: boolean;
  setWord(field: number, value: number): void;
}

export interface OperandSpec {
  /** The byte offset of its field in the kernel's record. */
  readonly field: number;
  /**
   * `scalars` and `vectors` are the public types; `rows` and `indices` are flat arrays of `width`
   * numbers an item.
   */
  readonly kind: 'scalars' | 'vectors' | 'rows' | 'indices';
  readonly width?: (dim: number) => number;
  /** Left out, it is only read. `overwrite` needs no copy in. */
  readonly output?: 'overwrite' | 'update';
  readonly rule?: Rule;
  readonly optional?: boolean;
  /** Its items are reached through the kernel's indices, not in order. */
  readonly indexed?: boolean;
  /** An output that may be the very same array as an input. */
  readonly inPlace?: boolean;
}

/** One array: the whole argument, or one of its axes. */
export interface Part {
  array: Numbers;
  /** 0 for an array that has to be copied. */
  address: number;
  /** Where it lies, for finding overlaps. A plain array has no buffer. */
  buffer: ArrayBufferLike | undefined;
  begin: number;
  end: number;
}

const NOTHING = {};
const NO_NUMBERS: Numbers = [];
const UNIFORM_AT = 32;
const UNIFORM_FLOATS = 12;

export class Operand {
  readonly parts: Part[] = [0, 1, 2].map(() => ({
    array: NO_NUMBERS,
    address: 0,
    buffer: undefined,
    begin: 0,
    end: 0,
  }));
  /** 0 for a single number or an argument left out. */
  partCount = 0;
  /** Numbers an item. */
  width = 1;
  isForeign = false;
  /** What errors call it. */
  label: string;
  /**
   * Programs pass the same arrays every frame, so an argument that was checked last time is not
   * checked again.
   */
  private checked: unknown = NOTHING;
  /** Kept apart: a comparison that has met both numbers and objects becomes a call. */
  private checkedNumber = NaN;
  private isCheckedList = false;
  private readonly record: number;

  constructor(
    private readonly call: OperandOwner,
    private readonly name: string,
    readonly spec: OperandSpec,
  ) {
    this.label = name;
    this.record = call.core.reserveRecord(UNIFORM_AT + 4 * UNIFORM_FLOATS);
    call.setWord(spec.field, this.record);
  }

  /** Numbers an item in each part. */
  get partWidth(): number {
    return this.partCount > 1 ? 1 : this.width;
  }

  /** Engines inline a function this small at every call, whatever else they have inlined. */
  bind(value: unknown): void {
    if (value !== this.checked) this.rebind(value);
  }

  /** For an argument that may be a single number. */
  bindScalars(value: unknown): void {
    if (typeof value === 'number' ? value !== this.checkedNumber : value !== this.checked)
      this.rebind(value);
  }

  /** Binds the default of an argument that was left out, which errors must call by its own name. */
  bindDefault(value: unknown, label: string): void {
    if (value !== this.checked) this.rebind(value, label);
  }

  /** Drops what it remembers, and with it every reference to the caller's arrays. */
  forget(): void {
    this.checked = NOTHING;
    this.checkedNumber = NaN;
    this.isCheckedList = false;
    for (const part of this.parts) {
      part.array = NO_NUMBERS;
      part.buffer = undefined;
    }
  }

  labelOf(axis: number): string {
    return this.partCount > 1 ? `${this.label}[${axis}]` : this.label;
  }

  /** Checks its length against `count` items; given -1, it sets the count. */
  agree(count: number): number {
    for (let axis = 0; axis < this.partCount; axis++) {
      const { length } = this.parts[axis].array;
      if (count < 0) count = countItems(this.call.name, this.labelOf(axis), length, this.partWidth);
      if (length !== count * this.partWidth)
        checkLength(this.call.name, this.labelOf(axis), length, count, this.partWidth);
    }
    return count;
  }

  checkValues(): void {
    if (this.spec.output === 'overwrite' || this.spec.kind === 'indices') return;
    for (let axis = 0; axis < this.partCount; axis++)
      checkValues(
        this.call.name,
        this.labelOf(axis),
        this.parts[axis].array,
        this.spec.rule ?? FINITE,
      );
  }

  checkIndices(count: number): void {
    if (this.partCount === 0) return;
    const { array, address } = this.parts[0];
    if (address === 0 || this.call.core.exports.largestIndex(address, array.length) >>> 0 >= count)
      checkIndices(this.call.name, this.label, array, count);
  }

  /** Tells WASM where one part's first item is. */
  point(axis: number, address: number): void {
    const { words } = this.call.core;
    const at = (this.record + Field.x) >> 2;
    words[at + axis] = address;
    if (this.partCount > 1) return;
    words[at + 1] = this.partCount > 0 ? address + 4 : address;
    words[at + 2] = this.partCount > 0 ? address + 8 : address;
  }

  private rebind(value: unknown, label = this.name): void {
    if (this.isCheckedList && this.isSameList(value)) return;
    this.label = label;
    const { call, spec } = this;
    const { words } = call.core;
    const isSingle =
      (value === undefined && spec.optional) ||
      (typeof value === 'number' && spec.kind === 'scalars' && !spec.output);
    if (!isSingle || this.partCount > 0) call.isSettled = false;
    this.forget();
    this.isForeign = false;
    this.width = spec.kind === 'vectors' ? call.dim : (spec.width?.(call.dim) ?? 1);
    if (isSingle) {
      this.bindSingle(
        value === undefined ? 0 : checkNumber(call.name, this.label, value, spec.rule ?? FINITE),
      );
    } else if (spec.kind === 'vectors' && !ArrayBuffer.isView(value)) {
      this.bindVectors(value);
    } else {
      this.partCount = 1;
      this.bindPart(0, value);
    }
    words[(this.record + Field.stride) >> 2] = this.partCount > 0 ? 4 * this.partWidth : 0;
    words[(this.record + Field.dim) >> 2] = this.width;
    if (typeof value === 'number') this.checkedNumber = value;
    // A list or a foreign array can change while staying the same object.
    else if (!this.isForeign && !this.isCheckedList) this.checked = value;
  }

  private bindVectors(value: unknown): void {
    const { call, spec } = this;
    const given = flattenPoints(call.name, this.label, value, call.dim, spec.rule ?? FINITE);
    if (isList(given)) {
      this.partCount = call.dim;
      for (let axis = 0; axis < call.dim; axis++) this.bindPart(axis, given[axis]);
      this.isCheckedList = !this.isForeign;
    } else {
      this.partCount = 1;
      // A result that went into a copy of the points would be lost, so as an output they are
      // refused.
      this.bindPart(0, spec.output ? value : given);
    }
  }

  private isSameList(value: unknown): boolean {
    if (!Array.isArray(value) || value.length !== this.partCount) return false;
    for (let axis = 0; axis < this.partCount; axis++) {
      if (value[axis] !== this.parts[axis].array) return false;
    }
    return true;
  }

  private bindSingle(value: number): void {
    const address = this.record + UNIFORM_AT;
    this.partCount = 0;
    for (let copy = 0; copy < UNIFORM_FLOATS; copy++)
      this.call.core.floats[(address >> 2) + copy] = value;
    this.point(0, address);
  }

  private bindPart(axis: number, value: unknown): void {
    const { call, spec } = this;
    const part = this.parts[axis];
    const label = this.labelOf(axis);
    if (value instanceof Float32Array) part.array = value;
    else if (spec.output) part.array = checkOutput(call.name, label, value);
    else
      part.array = checkNumbers(
        call.name,
        label,
        value,
        spec.kind === 'scalars' ? 'a number or an array of numbers' : undefined,
      );
    part.address = call.core.addressOf(
      call.name,
      label,
      part.array,
      spec.kind === 'indices' ? 'Uint32Array' : 'Float32Array',
    );
    if (ArrayBuffer.isView(part.array)) {
      part.buffer = part.address ? call.core.buffer : part.array.buffer;
      part.begin = part.array.byteOffset;
      part.end = part.begin + part.array.byteLength;
    }
    if (part.address) this.point(axis, part.address);
    else this.isForeign = true;
  }
}
