import { BallsRecord as Field } from '../../../build/generated/bindings.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import { checkNumber, obeys } from '../../core/arguments/values.js';
import type { PackArray } from '../../core/pack/core.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import type { Settings } from './options.js';
import { type Property, type PropertyName, usualValues } from './properties.js';
import { setWords } from './record.js';

type Values = Record<PropertyName, Numbers>;

const firstIds = (count: number): Uint32Array => new Uint32Array(count).map((_, ball) => ball);

/** The balls themselves: their live arrays, and the ids that outlast their indices. */
export class Roster {
  readonly arrays = {} as Record<PropertyName | 'id', Float32Array | Uint32Array>;
  private readonly properties: readonly Property[];
  private readonly capacity: number;
  private nextId = 0;
  /** Made when first needed. */
  private indices: Map<number, number> | undefined;

  constructor(
    storage: Storage,
    private readonly record: Uint32Array,
    { properties, capacity, count }: Settings,
    values: Values,
  ) {
    this.properties = properties;
    this.capacity = capacity;
    for (const { name, field, width, rule } of properties) {
      this.arrays[name] = rule ? storage.f32(capacity * width) : storage.u32(capacity);
      setWords(record, [[field, this.arrays[name].byteOffset]]);
    }
    this.arrays.id = storage.u32(capacity);
    this.replace(values, firstIds(count), count);
  }

  get count(): number {
    return this.record[Field.count >> 2];
  }

  /** `values` has one for each property, in their order. */
  add(values: readonly Numbers[]): number {
    const index = this.record[Field.count >> 2]++;
    this.properties.forEach(({ name, width }, place) =>
      this.arrays[name].set(values[place], index * width),
    );
    this.arrays.id[index] = this.nextId;
    this.indices?.set(this.nextId, index);
    this.nextId = (this.nextId + 1) >>> 0;
    return index;
  }

  /** The last ball takes its place. */
  remove(index: number): void {
    const last = --this.record[Field.count >> 2];
    const { id } = this.arrays;
    this.indices?.set(id[last], index).delete(id[index]);
    for (const { name, width } of [...this.properties, { name: 'id', width: 1 } as const]) {
      const [begin, end] = [last * width, (last + 1) * width];
      this.arrays[name].copyWithin(index * width, begin, end).fill(0, begin, end);
    }
  }

  indexOf(id: number): number {
    this.indices ??= new Map(
      Array.from(this.arrays.id.subarray(0, this.count), (each, index) => [each, index]),
    );
    return this.indices.get(id) ?? -1;
  }

  /** Throws for the first value in use that is out of range. */
  check(call: string): void {
    for (const { name, width, rule } of this.properties) {
      if (!rule) continue;
      const values = this.arrays[name].subarray(0, this.count * width);
      const entry = values.findIndex((value) => !obeys(value, rule));
      if (entry >= 0)
        checkNumber(
          call,
          `${name}[${entry}] (ball ${Math.floor(entry / width)})`,
          values[entry],
          rule,
        );
    }
  }

  /** For a step that was refused, though `check` finds nothing. */
  forceError(call: string): Error {
    const { force, mass } = this.arrays;
    const dim = force.length / mass.length;
    const sizes = Array.from(
      mass.subarray(0, this.count),
      (each, ball) => Math.hypot(...force.subarray(dim * ball, dim * (ball + 1))) / each,
    );
    const ball = sizes.reduce((most, size, index) => (size > sizes[most] ? index : most), 0);
    return wrongValue(call, `force / mass (ball ${ball})`, 'at most 1e9 m/s²', sizes[ball]);
  }

  /** A snapshot leaves out what all balls have as usual. */
  sections(): Record<string, PackArray | undefined> {
    const { count } = this;
    const sections: Record<string, PackArray | undefined> = { count: Uint32Array.of(count) };
    for (const { name, width, usual } of this.properties) {
      const values = this.arrays[name].subarray(0, count * width);
      const isUsual =
        usual && values.every((value, entry) => Object.is(value, usual[entry % width]));
      if (!isUsual) sections[name] = values;
    }
    return {
      ...sections,
      id: this.arrays.id.subarray(0, count),
      nextId: Uint32Array.of(this.nextId),
    };
  }

  /** Takes and checks its sections. Nothing changes until `restore` is called. */
  read(reader: SnapshotReader): { count: number; values: Values; restore(): void } {
    const [count] = reader.u32('count', 1);
    if (count > this.capacity) reader.refuse('is damaged: it has more balls than its capacity');
    const values = {} as Values;
    for (const property of this.properties) {
      const { name, width, rule, usual } = property;
      if (usual && !reader.has(name)) {
        values[name] = usualValues(property, count);
        continue;
      }
      const stored = reader[rule ? 'f32' : 'u32'](name, count * width);
      if (rule && !stored.every((value) => obeys(value, rule)))
        reader.refuse(`is damaged: a ball's ${name} is out of range`);
      values[name] = stored;
    }
    const ids = reader.version > 1 ? reader.u32('id', count) : firstIds(count);
    const [nextId] = reader.version > 1 ? reader.u32('nextId', 1) : [count];
    return { count, values, restore: () => this.replace(values, ids, nextId) };
  }

  private replace(values: Values, ids: Uint32Array, nextId: number): void {
    for (const { name } of this.properties) this.arrays[name].fill(0).set(values[name]);
    this.arrays.id.fill(0).set(ids);
    this.record[Field.count >> 2] = ids.length;
    this.nextId = nextId;
    this.indices = undefined;
  }
}
