import {
  BallsRecord as Field,
  type BallsExports,
  StepOutcome,
} from '../../../build/generated/bindings.js';
import { ballsCode } from '../../../build/generated/code.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type {
  PackFloats,
  PackIndices,
  SnapshotBytes,
  VectorLike,
} from '../../core/arguments/types.js';
import {
  checkInteger,
  checkNumber,
  Keys,
  obeys,
  orDefault,
  type Rule,
} from '../../core/arguments/values.js';
import { checkAlone, MEMBERS, type Member } from '../../collision/members/member.js';
import { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Obstacle, Reaction } from '../../collision/obstacles/types.js';
import type { Pack } from '../../core/pack/types.js';
import { History } from '../../core/system/history.js';
import { countImpacts } from '../../core/system/impacts.js';
import { exposeArrays } from '../../core/system/live.js';
import type { Snapshots } from '../../core/system/snapshots.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, Interpolated, StepReport } from '../../core/system/types.js';
import { Contacts } from './contacts.js';
import { HeldContacts } from './held.js';
import { createImpacts } from './impacts.js';
import { matterOf } from './member.js';
import { checkFit, KEYS, readOptions, type Settings } from './options.js';
import { checkProperty, COORDINATE, PROPERTY_NAMES } from './properties.js';
import { Rays } from './rays.js';
import { createRecord, floatsOf } from './record.js';
import { Roster } from './roster.js';
import { Sensed } from './sensed.js';
import { Sleep } from './sleep.js';
import { snapshotsOf } from './snapshots.js';
import type {
  BallContacts,
  BallImpacts,
  BallRayArguments,
  BallRayHit,
  BallRaysArguments,
  BallsOptions,
  NewBall,
} from './types.js';
import { reserveWorkingMemory } from './working.js';

const BALL_KEYS = new Keys(PROPERTY_NAMES);
/** In s. The rates of a shorter step would overflow. */
const SHORTEST_STEP = 1e-15;
const STEP: Rule = { least: 0, most: 1e6, text: 'a number from 0 to 1e6' };

/**
 * Discs or spheres, which may spin and roll. Impacts are found in time and taken in order, and
 * balls that rest on each other settle. The arrays are live and have room for `capacity` balls; the
 * first `count` are in use.
 * @public
 */
export class Balls {
  /** Floats in a vector. */
  declare readonly dim: number;
  /** The most balls that it can hold. */
  declare readonly capacity: number;
  /** Centres in m, interleaved. */
  declare readonly position: PackFloats;
  /** m/s, interleaved. */
  declare readonly velocity: PackFloats;
  /** An outside force in N, interleaved. It acts in every step until it is changed. */
  declare readonly force: PackFloats;
  /** m. */
  declare readonly radius: PackFloats;
  /** kg. */
  declare readonly mass: PackFloats;
  /** From 0 to 1. */
  declare readonly restitution: PackFloats;
  /** rad/s in the world's frame: one number a ball in 2D, and three in 3D. Empty without `spin`. */
  declare readonly angularVelocity: PackFloats;
  /**
   * An angle a ball in 2D, in radians, and a quaternion (x, y, z, w) in 3D. Empty without `spin`.
   */
  declare readonly rotation: PackFloats;
  /** Bits. Two things touch if each one's group meets the other's mask. */
  declare readonly group: PackIndices;
  /** Bits: the groups that each ball touches. */
  declare readonly mask: PackIndices;
  /** A number that stays with each ball through `remove` and snapshots. Read it only. */
  declare readonly id: PackIndices;
  /** The impacts of the last step. The object and its arrays are reused. */
  declare readonly impacts: BallImpacts;
  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<BallsExports>;
  private readonly settings: Settings;
  private readonly snapshots: Snapshots;
  /** For each property, the one number that the options gave all balls, if they did. */
  private readonly defaults: (number | undefined)[];
  private readonly report = { converged: true };
  declare private record: Uint32Array;
  declare private liveGravity: Float32Array;
  declare private impactDelay: Float32Array;
  declare private tracker: ObstacleTracker;
  declare private roster: Roster;
  declare private held: HeldContacts;
  declare private sensed: Sensed;
  declare private sleeping: Sleep;
  declare private history: History;
  declare private touching: Contacts;
  declare private rays: Rays;
  private readonly member: Member;

  constructor(pack: Pack, options: BallsOptions) {
    const storage = new Storage(pack, 'Balls', ballsCode);
    const { settings, values } = readOptions(options);
    const { dim } = settings;
    this.storage = storage;
    this.settings = settings;
    this.snapshots = snapshotsOf(settings, values);
    this.defaults = PROPERTY_NAMES.map((name) => {
      const value = options[name];
      return typeof value === 'number' ? value : undefined;
    });
    const impacts = storage.build(() => {
      const record = createRecord(storage, settings);
      this.record = record;
      this.liveGravity = floatsOf(record, Field.gravity, dim);
      this.impactDelay = floatsOf(record, Field.impactDelay, 1);
      this.tracker = new ObstacleTracker(storage, 'Balls', options.obstacles, {
        dim,
        hasSensors: true,
        // Any brisker, and a piston would heat a gas.
        steering: { catchUp: 0.15, lead: 0 },
      });
      this.roster = new Roster(storage, record, settings, values);
      this.held = new HeldContacts(storage, record, settings);
      this.sensed = new Sensed(storage, record, settings);
      const { arrays } = this.roster;
      const { position, rotation } = arrays as Record<string, Float32Array>;
      this.sleeping = new Sleep(storage, record, settings, arrays);
      this.history = new History(
        storage,
        settings.capacity,
        settings.spin ? { position, rotation } : { position },
      );
      this.touching = new Contacts(storage, record);
      this.rays = new Rays(storage, record, this.tracker);
      const list = createImpacts(storage, record, settings);
      reserveWorkingMemory(storage, record, settings);
      return list;
    });
    this.member = {
      ...matterOf(settings, this.roster, this.record),
      storage,
      tracker: this.tracker,
      history: this.history,
      gravity: this.liveGravity,
      check: (call) => this.checkState(call),
      advance: (call, { seconds, elapsed }) => this.advance(call, seconds, elapsed),
      // A snapshot would do this, and must not change what follows.
      finish: () => this.sleeping.wakeWritten(),
    };
    MEMBERS.set(this, this.member);
    exposeArrays(this, 'Balls', this.roster.arrays);
    seal(this, 'Balls', KEYS, { dim, capacity: settings.capacity, impacts });
  }

  /** How many balls there are. */
  get count(): number {
    return this.roster.count;
  }

  /**
   * What touches now, at rest too, and who is in a sensor. It is found when it is first read after
   * a `step`, `add`, `remove` or `restore`.
   */
  get contacts(): BallContacts {
    const call = 'Balls.contacts';
    const core = this.storage.open(call);
    const { touching } = this;
    if (touching.isFresh) return touching.list;
    try {
      this.record[Field.obstacleCount >> 2] = this.tracker.loadStill(call);
      if (!touching.refresh(call)) this.checkState(call);
    } finally {
      core.returnBorrowed();
    }
    return touching.list;
  }

  /** m/s². It may be assigned or written to between steps, and is part of the state. */
  get gravity(): PackFloats {
    return this.liveGravity;
  }

  set gravity(value: VectorLike) {
    const call = 'Balls.gravity';
    this.storage.open(call);
    this.liveGravity.set(checkPoint(call, 'gravity', value, this.dim, COORDINATE));
  }

  /**
   * Advances by `dt` seconds. A value out of range in the live arrays, such as NaN, is refused
   * before anything moves.
   */
  step(dt: number): StepReport {
    const call = 'Balls.step';
    const time = this.storage.openStep(call, dt);
    checkAlone(call, this.member);
    checkNumber(call, 'dt', dt, STEP);
    if (time < SHORTEST_STEP) countImpacts(this.impacts, 0);
    this.report.converged = time < SHORTEST_STEP || this.advance(call, time, 0);
    return this.report;
  }

  /** Adds a ball, and returns its index, which is the old `count`. */
  add(ball: NewBall): number {
    const call = 'Balls.add';
    this.storage.open(call);
    BALL_KEYS.check(call, 'ball', ball);
    const values = this.settings.properties.map((property, place) =>
      checkProperty(call, property, orDefault(ball[property.name], this.defaults[place])),
    );
    checkFit(call, 'radius', values[PROPERTY_NAMES.indexOf('radius')][0], this.settings);
    if (this.count === this.capacity)
      throw new RangeError(
        `${call}: there is no room for more than ${this.count} balls; build the system with a larger capacity`,
      );
    const index = this.roster.add(values);
    this.touching.isFresh = false;
    this.sleeping.add();
    this.history.forget(index, index + 1);
    return index;
  }

  /** Removes a ball. The last ball takes its index, and no other index changes. */
  remove(index: number): void {
    const call = 'Balls.remove';
    this.checkIndex(call, index);
    const last = this.count - 1;
    this.roster.remove(index);
    this.touching.isFresh = false;
    this.held.move(last, index);
    this.sensed.move(last, index);
    this.sleeping.move(last, index);
    this.history.move(last, index);
  }

  /** Whether a ball has lain still for a while, and has not been written to since the last step. */
  isResting(index: number): boolean {
    this.checkIndex('Balls.isResting', index);
    return this.member.isAsleep || this.sleeping.isResting(index);
  }

  /**
   * Fills the arrays with the state between the last two steps: the earlier at an `alpha` of 0, and
   * the present one at 1.
   */
  interpolate(alpha: number, out: Interpolated): void {
    const call = 'Balls.interpolate';
    this.storage.open(call);
    this.history.interpolate(call, alpha, out, this.count);
  }

  /** The index of the ball with this `id`, or −1 once it is gone. */
  indexOf(id: number): number {
    const call = 'Balls.indexOf';
    this.storage.open(call);
    if (typeof id !== 'number') throw wrongType(call, 'id', 'a number', id);
    return this.roster.indexOf(id);
  }

  /**
   * The first ball, wall or obstacle that a ray or a swept ball meets, or null. It passes through
   * sensors.
   */
  castRay(args: BallRayArguments): BallRayHit | null {
    return this.rays.castOne(args);
  }

  /** `castRay` for many rays at once. */
  castRays(args: BallRaysArguments): void {
    this.rays.castMany(args);
  }

  /** The mean force and torque that the balls put on one of the obstacles in the last step. */
  reactionOn(obstacle: Obstacle): Reaction {
    const call = 'Balls.reactionOn';
    this.storage.open(call);
    return this.tracker.reactionOn(call, obstacle);
  }

  /**
   * Kinetic energy includes that of spin. Potential energy is that of gravity, and 0 at the origin.
   * Immovable balls have no energy.
   */
  energy(): Energy {
    this.storage.open('Balls.energy');
    const { exports } = this.storage;
    const address = this.record.byteOffset;
    return {
      kinetic: exports.ballsKineticEnergy(address),
      potential: exports.ballsPotentialEnergy(address),
    };
  }

  /** The whole state, for `restore` on any back end. */
  snapshot(): Uint8Array<ArrayBuffer> {
    const call = 'Balls.snapshot';
    this.storage.open(call);
    this.checkState(call);
    this.sleeping.wakeWritten();
    return this.snapshots.write({
      ...this.roster.sections(),
      gravity: this.liveGravity,
      ...this.held.sections(this.count, this.sleeping.hasSleepers),
      ...this.sleeping.sections(this.count),
      ...this.history.sections(this.count),
      ...this.sensed.sections(this.count),
      ...this.tracker.sections(),
    });
  }

  /**
   * Returns to a snapshot. The balls and gravity come from it, and the other options must match.
   */
  restore(bytes: SnapshotBytes): void {
    const call = 'Balls.restore';
    this.storage.open(call);
    const reader = this.snapshots.open(call, bytes);
    const roster = this.roster.read(reader);
    const gravity = reader.version === 1 ? this.settings.gravity : reader.f32('gravity', this.dim);
    if (!gravity.every((part) => obeys(part, COORDINATE)))
      reader.refuse('is damaged: its gravity is out of range');
    const restoreHeld = this.held.read(reader, roster.values.restitution);
    const restoreSensed = this.sensed.read(reader, roster.count);
    const restoreSleep = this.sleeping.read(reader, roster.count);
    const restoreHistory = this.history.read(reader, roster.count);
    const obstacles = this.tracker.read(reader);
    reader.end();
    roster.restore();
    this.liveGravity.set(gravity);
    restoreHeld();
    restoreSensed();
    restoreSleep();
    restoreHistory();
    this.tracker.restore(obstacles);
    this.touching.isFresh = false;
    countImpacts(this.impacts, 0);
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  /** In a world, `elapsed` seconds of the step have gone before. Returns whether it converged. */
  private advance(call: string, time: number, elapsed: number): boolean {
    const { record, tracker, count } = this;
    let converged: boolean;
    this.touching.isFresh = false;
    this.impactDelay[0] = elapsed;
    if (elapsed === 0) record[Field.impactTotal >> 2] = 0;
    try {
      record[Field.obstacleCount >> 2] = tracker.begin(call, time, this.liveGravity);
      if (tracker.isRenumbered) {
        this.checkState(call);
        const places = tracker.newPlaces();
        this.sensed.renumber(places, count);
        this.held.renumber(places, count);
      }
      record[Field.lastPosition >> 2] = this.history.begin(count);
      const outcome = count > 0 && this.storage.exports.ballsStep(record.byteOffset, time);
      if (!outcome) this.checkState(call);
      if (outcome === StepOutcome.refused) throw this.roster.forceError(call);
      converged = outcome !== StepOutcome.gaveUp;
      tracker.end();
      this.history.end();
    } finally {
      this.storage.core.returnBorrowed();
    }
    countImpacts(this.impacts, record[Field.impactTotal >> 2]);
    return converged;
  }

  private checkIndex(call: string, index: number): void {
    this.storage.open(call);
    if (this.count === 0)
      throw new RangeError(`${call}: index must be that of a ball, and there are none`);
    checkInteger(call, 'index', index, 0, this.count - 1);
  }

  private checkState(call: string): void {
    checkPoint(call, 'gravity', this.liveGravity, this.dim, COORDINATE);
    this.roster.check(call);
  }
}
