// The live arrays of a liquid.
import {
  LiquidParticle,
  LiquidRecord as Field,
  type LiquidExports,
} from '../../../build/generated/bindings.js';
import { checkValues } from '../../core/arguments/arrays.js';
import type { Numbers } from '../../core/arguments/types.js';
import { obeys } from '../../core/arguments/values.js';
import type { PackArray } from '../../core/pack/core.js';
import type { Fields } from '../../core/system/fields.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import { COMPONENT, type Particles, type Settings } from './options.js';

const NAMES = ['position', 'velocity', 'force'] as const;

export class LiveParticles {
  readonly arrays: Particles;
  private readonly dim: number;
  private readonly capacity: number;

  constructor(
    private readonly storage: Storage<LiquidExports>,
    private readonly record: Fields<Field>,
    { dim, capacity }: Settings,
    first: Particles,
  ) {
    const [position, velocity, force] = NAMES.map(() => storage.f32(dim * capacity));
    this.arrays = { position, velocity, force };
    this.dim = dim;
    this.capacity = capacity;
    record.setWord(Field.position, position.byteOffset);
    record.setWord(Field.velocity, velocity.byteOffset);
    record.setWord(Field.force, force.byteOffset);
    record.setWord(Field.particles, storage.bytes(capacity * LiquidParticle.byteLength));
    this.replace(first);
  }

  get count(): number {
    return this.record.word(Field.count);
  }

  /** The parts of the arrays that are in use. */
  get used(): Float32Array[] {
    return NAMES.map((name) => this.arrays[name].subarray(0, this.dim * this.count));
  }

  /** Makes the working copies, or throws for the first value that is out of range. */
  load(call: string): void {
    if (this.storage.exports.liquidLoad(this.record.address)) return;
    this.used.forEach((values, place) => checkValues(call, NAMES[place], values, COMPONENT));
  }

  add(position: Numbers, velocity: Numbers): number {
    const { arrays, dim, count } = this;
    arrays.position.set(position, dim * count);
    arrays.velocity.set(velocity, dim * count);
    arrays.force.fill(0, dim * count, dim * (count + 1));
    this.record.setWord(Field.count, count + 1);
    return count;
  }

  /** The last particle takes its place. */
  remove(index: number): void {
    const { dim } = this;
    const last = this.count - 1;
    for (const name of NAMES)
      this.arrays[name]
        .copyWithin(dim * index, dim * last, dim * (last + 1))
        .fill(0, dim * last, dim * (last + 1));
    this.record.setWord(Field.count, last);
  }

  sections(): Record<string, PackArray | undefined> {
    const [position, velocity, force] = this.used;
    return {
      position,
      velocity,
      force: force.every((part) => Object.is(part, 0)) ? undefined : force,
    };
  }

  /** Takes and checks its sections. Nothing changes until `restore` is called. */
  read(reader: SnapshotReader): { count: number; restore(): void } {
    const position = reader.f32('position');
    const count = position.length / this.dim;
    if (!Number.isInteger(count) || count > this.capacity)
      reader.refuse('is damaged: its particles do not fit its capacity');
    const velocity = reader.f32('velocity', position.length);
    const force = reader.has('force') ? reader.f32('force', position.length) : new Float32Array(0);
    if (
      ![position, velocity, force].every((values) => values.every((part) => obeys(part, COMPONENT)))
    )
      reader.refuse('is damaged: a particle is out of range');
    return { count, restore: () => this.replace({ position, velocity, force }) };
  }

  private replace(particles: Particles): void {
    for (const name of NAMES) this.arrays[name].fill(0).set(particles[name]);
    this.record.setWord(Field.count, particles.position.length / this.dim);
  }
}
