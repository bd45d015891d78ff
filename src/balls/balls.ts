import { BallsRecord as Field, type BallsExports } from '../../build/generated/bindings.js';
import { ballsCode } from '../../build/generated/code.js';
import { checkPoint } from '../arguments/arrays.js';
import {
  checkInteger,
  checkNumber,
  Keys,
  obeys,
  orDefault,
  type Rule,
} from '../arguments/values.js';
import { loadObstacles } from '../obstacles/table.js';
import type { Obstacle } from '../obstacles/types.js';
import type { Pack } from '../pack/types.js';
import { fingerprintOf, SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import { Storage } from '../system/storage.js';
import type { Energy } from '../system/types.js';
import { HeldContacts } from './held.js';
import { checkFit, FIELDS, readOptions, RULES } from './options.js';
import type { BallImpacts, BallsOptions, NewBall } from './types.js';
import { reserveWorkingMemory } from './working.js';

const BALL_KEYS = new Keys(FIELDS);
/** In s. The rates of a shorter step would overflow. */
const SHORTEST_STEP = 1e-15;
const STEP: Rule = { least: 0, most: 1e6, text: 'a number from 0 to 1e6' };

/**
 * Discs or spheres without spin. Impacts are found in time and taken in order, and balls that rest
 * on each other settle. The arrays are live and have room for `capacity` balls; the first `count`
 * are in use.
 * @public
 */
export class Balls {
  /** Floats in a vector. */
  readonly dim: number;
  /** The most balls that it can hold. */
  readonly capacity: number;
  /** Centres in m, interleaved. */
  declare readonly position: Float32Array;
  /** m/s, interleaved. */
  declare readonly velocity: Float32Array;
  /** m. */
  declare readonly radius: Float32Array;
  /** kg. */
  declare readonly mass: Float32Array;
  /** From 0 to 1. */
  declare readonly restitution: Float32Array;
  /** The impacts of the last step. The object and its arrays are reused. */
  declare readonly impacts: BallImpacts;

  private readonly storage: Storage<BallsExports>;
  private readonly obstacles: readonly Obstacle[];
  private readonly constants: Float32Array;
  private readonly fingerprint: number;
  /** For each of `FIELDS`, what a new ball has unless it says otherwise. */
  private readonly defaults: unknown[];
  declare private record: Uint32Array;
  declare private held: HeldContacts;

  constructor(pack: Pack, options: BallsOptions) {
    const storage = (this.storage = new Storage(pack, 'Balls', ballsCode));
    const { core } = storage;
    const { dim, count, capacity, maxImpacts, substeps, fields, constants } = readOptions(options);
    this.dim = dim;
    this.capacity = capacity;
    this.constants = constants;
    this.obstacles = orDefault(options.obstacles, []);
    this.defaults = FIELDS.map((name, field) =>
      field === 1
        ? new Float32Array(dim)
        : typeof options[name] === 'number'
          ? options[name]
          : undefined,
    );
    this.fingerprint = fingerprintOf(dim, capacity, substeps, constants, ...fields.slice(2));
    storage.build(() => {
      loadObstacles(core, 'Balls', this.obstacles, dim);
      const record = (this.record = storage.u32(Field.byteLength >> 2));
      core.floats.set(constants, record.byteOffset >> 2);
      record.set([dim, count, substeps], Field.dim >> 2);
      FIELDS.forEach((name, field) => {
        const array = storage.f32(capacity * this.widthOf(field));
        array.set(fields[field]);
        record[(Field.position >> 2) + field] = array.byteOffset;
        Object.assign(this, { [name]: array });
      });
      const hasFriction = constants[Field.friction >> 2] > 0;
      this.held = new HeldContacts(storage, record, dim, capacity, hasFriction);
      const arrays = {
        a: storage.i32(maxImpacts),
        b: storage.i32(maxImpacts),
        time: storage.f32(maxImpacts),
        normal: storage.f32(dim * maxImpacts),
        speed: storage.f32(maxImpacts),
        impulse: storage.f32(maxImpacts),
      };
      record.set(
        [maxImpacts, 0, ...Object.values(arrays).map((array) => array.byteOffset)],
        Field.impactCapacity >> 2,
      );
      reserveWorkingMemory(storage, record, dim, capacity, hasFriction);
      Object.assign(this, { impacts: { count: 0, dropped: 0, ...arrays } });
    });
  }

  /** How many balls there are. */
  get count(): number {
    return this.record[Field.count >> 2];
  }

  /**
   * Advances by `dt` seconds. A value out of range in the live arrays, such as NaN, is refused
   * before anything moves.
   */
  step(dt: number): void {
    const call = 'Balls.step';
    const time = this.storage.openStep(call, dt);
    const { core } = this.storage;
    const { record } = this;
    checkNumber(call, 'dt', dt, STEP);
    if (time < SHORTEST_STEP || this.count === 0) return this.countImpacts(0);
    record[Field.obstacleCount >> 2] = loadObstacles(core, call, this.obstacles, this.dim);
    const isSound = this.storage.exports.ballsStep(record.byteOffset, time);
    core.returnBorrowed();
    if (!isSound) this.checkState(call);
    this.countImpacts(record[Field.impactTotal >> 2]);
  }

  /** Adds a ball, and returns its index, which is the old `count`. */
  add(ball: NewBall): number {
    const call = 'Balls.add';
    const { count, dim } = this;
    this.storage.open(call);
    BALL_KEYS.check(call, 'ball', ball);
    const values = FIELDS.map((name, field) => {
      const value = orDefault(ball[name], this.defaults[field]);
      return field < 2
        ? checkPoint(call, name, value, dim, RULES[field])
        : [checkNumber(call, name, value, RULES[field])];
    });
    checkFit(call, 'radius', values[2][0], this.constants);
    if (count === this.capacity)
      throw new RangeError(
        `${call}: there is no room for more than ${count} balls; build the system with a larger capacity`,
      );
    FIELDS.forEach((name, field) => this[name].set(values[field], count * this.widthOf(field)));
    return this.record[Field.count >> 2]++;
  }

  /** Removes a ball. The last ball takes its index, and no other index changes. */
  remove(index: number): void {
    const call = 'Balls.remove';
    const last = this.count - 1;
    this.storage.open(call);
    if (last < 0) throw new RangeError(`${call}: index must be that of a ball, and there are none`);
    checkInteger(call, 'index', index, 0, last);
    FIELDS.forEach((name, field) => {
      const width = this.widthOf(field);
      this[name]
        .copyWithin(index * width, last * width, (last + 1) * width)
        .fill(0, last * width, (last + 1) * width);
    });
    this.held.move(last, index);
    this.record[Field.count >> 2] = last;
  }

  /** Potential energy is that of gravity, and 0 at the origin. Immovable balls have no energy. */
  energy(): Energy {
    this.storage.open('Balls.energy');
    const { exports } = this.storage;
    const address = this.record.byteOffset;
    return { kinetic: exports.ballsEnergy(address, 1), potential: exports.ballsEnergy(address, 0) };
  }

  /** The whole state, for `restore` on any back end. */
  snapshot(): Uint8Array {
    const call = 'Balls.snapshot';
    this.storage.open(call);
    this.checkState(call);
    return writeSnapshot(SystemKind.balls, this.fingerprint, [
      Uint32Array.of(this.count),
      ...FIELDS.map((_, field) => this.inUse(field)),
      ...this.held.sections(this.count),
    ]);
  }

  /** Returns to a snapshot of a system that was built with the same options. */
  restore(bytes: Uint8Array): void {
    const call = 'Balls.restore';
    this.storage.open(call);
    const reader = new SnapshotReader(call, bytes, SystemKind.balls, this.fingerprint);
    const [count] = reader.u32(1);
    const fields = FIELDS.map((_, field) => reader.f32(count * this.widthOf(field)));
    const isSound =
      count <= this.capacity &&
      fields.every((values, field) => values.every((value) => obeys(value, RULES[field])));
    if (!isSound) reader.refuse('is damaged: a ball is out of range');
    this.held.restore(reader, count);
    FIELDS.forEach((name, field) => this[name].fill(0).set(fields[field]));
    this.record[Field.count >> 2] = count;
    this.countImpacts(0);
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  private widthOf(field: number): number {
    return field < 2 ? this.dim : 1;
  }

  private inUse(field: number): Float32Array {
    return this[FIELDS[field]].subarray(0, this.count * this.widthOf(field));
  }

  private countImpacts(total: number): void {
    const impacts: { count: number; dropped: number } = this.impacts;
    impacts.count = Math.min(total, this.impacts.a.length);
    impacts.dropped = total - impacts.count;
  }

  private checkState(call: string): void {
    FIELDS.forEach((name, field) => {
      const values = this.inUse(field);
      const entry = values.findIndex((value) => !obeys(value, RULES[field]));
      if (entry >= 0)
        checkNumber(
          call,
          `${name}[${entry}] (ball ${Math.floor(entry / this.widthOf(field))})`,
          values[entry],
          RULES[field],
        );
    });
  }
}
