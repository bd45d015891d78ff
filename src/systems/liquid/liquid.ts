import {
  LiquidLimits,
  LiquidRecord as Field,
  type LiquidExports,
} from '../../../build/generated/bindings.js';
import { liquidCode } from '../../../build/generated/code.js';
import {
  checkAlone,
  type Interval,
  type Matter,
  MEMBERS,
  type Member,
} from '../../collision/members/member.js';
import { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Obstacle, Reaction } from '../../collision/obstacles/types.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import type {
  PackFloats,
  PackIndices,
  SnapshotBytes,
  VectorLike,
} from '../../core/arguments/types.js';
import { checkInteger, Keys, obeys } from '../../core/arguments/values.js';
import type { Pack } from '../../core/pack/types.js';
import { Fields } from '../../core/system/fields.js';
import { History, OUTSIDE_PACK } from '../../core/system/history.js';
import { exposeArrays } from '../../core/system/live.js';
import { seal } from '../../core/system/seal.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import { Snapshots } from '../../core/system/snapshots.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, Interpolated } from '../../core/system/types.js';
import { COMPONENT, extentOf, KEYS, readOptions, type Settings } from './options.js';
import { LiveParticles } from './particles.js';
import { Room } from './room.js';
import { Sleep } from './sleep.js';
import type { LiquidOptions, LiquidReport, LiquidSurface, NewParticle } from './types.js';

const NAME = 'Liquid';
const PARTICLE_KEYS = new Keys(['position', 'velocity']);
/** In s. The rates of a shorter step would overflow. */
const SHORTEST_STEP = 1e-12;

const particleMassOf = ({ dim, density, spacing }: Settings): number =>
  density * spacing * spacing * (dim === 3 ? spacing : 1);

function createRecord(storage: Storage, settings: Settings): Fields<Field> {
  const record = new Fields<Field>(storage.core, storage.bytes(Field.byteLength));
  const { floats } = storage.core;
  floats.set(settings.gravity, (record.address + Field.gravity) >> 2);
  floats.set([...settings.least, -Infinity], (record.address + Field.low) >> 2);
  floats.set([...settings.most, Infinity], (record.address + Field.high) >> 2);
  record.setWord(Field.dim, settings.dim);
  record.setWord(Field.substeps, settings.substeps);
  record.setFloat(Field.cell, LiquidLimits.cellSpacings * settings.spacing);
  record.setFloat(Field.particleMass, particleMassOf(settings));
  record.setFloat(Field.viscosity, settings.viscosity / settings.density);
  return record;
}

/**
 * Water, oil or honey, as particles that carry it. It keeps its volume, needs no bounds, and leaks
 * through no obstacle. The arrays are live and have room for `capacity` particles; the first
 * `count` are in use.
 * @public
 */
export class Liquid {
  /** Floats in a vector. */
  declare readonly dim: number;
  /** The most particles that it can hold. */
  declare readonly capacity: number;
  /** Of the particles at rest, in m. */
  declare readonly spacing: number;
  /** m, interleaved. */
  declare readonly position: PackFloats;
  /** m/s, interleaved. */
  declare readonly velocity: PackFloats;
  /** An outside force in N, interleaved. It acts in every step until it is changed. */
  declare readonly force: PackFloats;
  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<LiquidExports>;
  private readonly settings: Settings;
  private readonly snapshots: Snapshots;
  private readonly report = { converged: true, substeps: 0 };
  private readonly member: Member;
  declare private record: Fields<Field>;
  declare private liveGravity: Float32Array;
  declare private tracker: ObstacleTracker;
  declare private particles: LiveParticles;
  declare private room: Room;
  declare private history: History;
  declare private sleeping: Sleep;

  constructor(pack: Pack, options: LiquidOptions) {
    const storage = (this.storage = new Storage(pack, NAME, liquidCode));
    const { settings, particles } = readOptions(options);
    const { dim, capacity, spacing, density, viscosity, substeps, sleep } = (this.settings =
      settings);
    const bounds = Float32Array.of(...settings.least, ...settings.most);
    this.snapshots = new Snapshots({
      kind: SystemKind.liquid,
      options: () => ({ dim, capacity, spacing, density, viscosity, substeps, bounds, sleep }),
    });
    storage.build(() => {
      this.record = createRecord(storage, settings);
      this.liveGravity = new Float32Array(
        storage.core.buffer,
        this.record.address + Field.gravity,
        dim,
      );
      this.tracker = new ObstacleTracker(storage, NAME, options.obstacles, { dim });
      this.particles = new LiveParticles(storage, this.record, settings, particles);
      this.room = new Room(storage, this.record, dim);
      this.history = new History(OUTSIDE_PACK, capacity, {
        position: this.particles.arrays.position,
      });
      this.sleeping = new Sleep(storage, settings, this.particles, this.liveGravity, this.tracker);
    });
    this.member = this.describe(bounds.some(Number.isFinite));
    MEMBERS.set(this, this.member);
    exposeArrays(this, NAME, this.particles.arrays);
    seal(this, NAME, KEYS, { dim, capacity, spacing });
  }

  /** How many particles there are. */
  get count(): number {
    return this.particles.count;
  }

  /** m/s². It may be assigned or written to between steps, and is part of the state. */
  get gravity(): PackFloats {
    return this.liveGravity;
  }

  set gravity(value: VectorLike) {
    const call = 'Liquid.gravity';
    this.storage.open(call);
    this.liveGravity.set(checkPoint(call, 'gravity', value, this.dim, COMPONENT));
  }

  /**
   * Advances by `dt` seconds. A value out of range in the live arrays, such as NaN, is refused
   * before anything moves.
   */
  step(dt: number): LiquidReport {
    const call = 'Liquid.step';
    const seconds = this.storage.openStep(call, dt);
    const { report, record, sleeping } = this;
    checkAlone(call, this.member);
    report.converged = true;
    report.substeps = 0;
    if (seconds < SHORTEST_STEP || sleeping.isAsleep(call)) return report;
    report.converged = this.advance(call, { seconds, elapsed: 0, share: 1 });
    report.substeps = record.word(Field.taken);
    if (this.settings.sleep && sleeping.follow(call, seconds, record.float(Field.farthestMove)))
      this.history.forget(0, this.count);
    return report;
  }

  /** Adds a particle, and returns its index, which is the old `count`. */
  add(particle: NewParticle): number {
    const call = 'Liquid.add';
    const { dim } = this;
    this.storage.open(call);
    PARTICLE_KEYS.check(call, 'particle', particle);
    const position = checkPoint(call, 'position', particle.position, dim, extentOf(this.spacing));
    const velocity =
      particle.velocity === undefined
        ? new Float32Array(dim)
        : checkPoint(call, 'velocity', particle.velocity, dim, COMPONENT);
    if (this.count === this.capacity)
      throw new RangeError(
        `${call}: there is no room for more than ${this.count} particles; build the liquid with a larger capacity`,
      );
    const index = this.particles.add(position, velocity);
    this.history.forget(index, index + 1);
    return index;
  }

  /** Removes a particle. The last one takes its index, and no other index changes. */
  remove(index: number): void {
    this.checkIndex('Liquid.remove', index);
    this.history.move(this.count - 1, index);
    this.particles.remove(index);
  }

  /** Whether the liquid slept after the last step. All its particles do so together. */
  isResting(index: number): boolean {
    this.checkIndex('Liquid.isResting', index);
    return this.member.isAsleep || this.sleeping.hasSlept;
  }

  /**
   * Fills the array with the positions between the last two steps: the earlier at an `alpha` of 0,
   * and the present ones at 1.
   */
  interpolate(alpha: number, out: Interpolated): void {
    const call = 'Liquid.interpolate';
    this.storage.open(call);
    this.history.interpolate(call, alpha, out, this.count);
  }

  /** A surface to draw, round the particles as they are now. */
  surface(): LiquidSurface {
    const call = 'Liquid.surface';
    const { buffer } = this.storage.open(call);
    const { record, dim } = this;
    this.particles.load(call);
    this.room.run(() => this.storage.exports.liquidFindSurface(record.address), 0);
    const vectorsAt = (field: Field): PackFloats =>
      new Float32Array(buffer, record.word(field), dim * record.word(Field.vertexCount));
    const indicesIn = (wanted: number): PackIndices =>
      new Uint32Array(
        buffer,
        record.word(Field.indices),
        dim === wanted ? record.word(Field.indexCount) : 0,
      );
    return {
      position: vectorsAt(Field.vertices),
      normal: vectorsAt(Field.normals),
      triangles: indicesIn(3),
      segments: indicesIn(2),
    };
  }

  /** The mean force and torque that the liquid put on one of the obstacles in the last step. */
  reactionOn(obstacle: Obstacle): Reaction {
    const call = 'Liquid.reactionOn';
    this.storage.open(call);
    return this.tracker.reactionOn(call, obstacle);
  }

  /** Potential energy is that of gravity, and 0 at the origin. */
  energy(): Energy {
    this.storage.open('Liquid.energy');
    const { exports } = this.storage;
    const { address } = this.record;
    return {
      kinetic: exports.liquidKineticEnergy(address),
      potential: exports.liquidPotentialEnergy(address),
    };
  }

  /** The whole state, for `restore` on any back end. */
  snapshot(): Uint8Array<ArrayBuffer> {
    const call = 'Liquid.snapshot';
    this.storage.open(call);
    this.load(call);
    return this.snapshots.write({
      ...this.particles.sections(),
      gravity: this.liveGravity,
      hasBegun: Uint32Array.of(this.record.word(Field.hasBegun)),
      ...this.sleeping.sections(),
      ...this.history.sections(this.count),
      ...this.tracker.sections(),
    });
  }

  /**
   * Returns to a snapshot. The particles and gravity come from it, and the other options must
   * match.
   */
  restore(bytes: SnapshotBytes): void {
    const call = 'Liquid.restore';
    this.storage.open(call);
    const reader = this.snapshots.open(call, bytes);
    const particles = this.particles.read(reader);
    const gravity = reader.f32('gravity', this.dim);
    if (!gravity.every((part) => obeys(part, COMPONENT)))
      reader.refuse('is damaged: its gravity is out of range');
    const [hasBegun] = reader.u32('hasBegun', 1);
    const restoreSleep = this.sleeping.read(reader);
    const restoreHistory = this.history.read(reader, particles.count);
    const obstacles = this.tracker.read(reader);
    reader.end();
    particles.restore();
    this.liveGravity.set(gravity);
    this.record.setWord(Field.hasBegun, Number(hasBegun > 0));
    restoreSleep();
    restoreHistory();
    this.tracker.restore(obstacles);
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  /** Returns whether it converged. */
  private advance(call: string, { seconds, share, company }: Interval): boolean {
    const { record, tracker, history } = this;
    const { exports, core } = this.storage;
    this.load(call);
    record.setWord(Field.parties, company?.parties ?? 0);
    record.setWord(Field.partyCount, company?.count ?? 0);
    try {
      const obstacles = tracker.begin(call, seconds, this.liveGravity);
      history.begin(this.count);
      exports.liquidBegin(record.address, seconds, share);
      this.room.run(() => exports.liquidAdvance(record.address), obstacles);
      tracker.end();
      history.end();
    } finally {
      core.returnBorrowed();
    }
    this.sleeping.wake();
    return record.word(Field.hasGivenUp) === 0;
  }

  /** Refuses a live array with a value out of range. */
  private load(call: string): void {
    checkPoint(call, 'gravity', this.liveGravity, this.dim, COMPONENT);
    this.particles.load(call);
  }

  private checkIndex(call: string, index: number): void {
    this.storage.open(call);
    if (this.count === 0)
      throw new RangeError(`${call}: index must be that of a particle, and there are none`);
    checkInteger(call, 'index', index, 0, this.count - 1);
  }

  /** What a world needs to know of it. */
  private describe(hasWalls: boolean): Member {
    const { storage, tracker, history, settings } = this;
    const matter: Matter = {
      kind: 'liquid',
      hasWalls,
      cell: LiquidLimits.cellSpacings * settings.spacing,
    };
    return {
      ...this.particles.arrays,
      storage,
      tracker,
      history,
      dim: settings.dim,
      maySleep: settings.sleep,
      gravity: this.liveGravity,
      steered: [],
      watched: () => [],
      count: () => this.count,
      matter: () => matter,
      writeInverseMasses: (out) => void out.fill(1 / particleMassOf(settings)),
      check: (call) => this.load(call),
      longestBeat: () => Infinity,
      advance: (call, interval) => this.advance(call, interval),
    };
  }
}
