import { BodyArrays, DiceBatch, DiceColumn, DiceImpactColumn, DiceMisfit, DiceSizes } from '../../build/generated/bindings.js';
import { checkPoint, checkValues } from '../arguments/arrays.js';
import { copyScalars } from '../arguments/copies.js';
import { wrongType, wrongValue } from '../arguments/errors.js';
import { checkInteger, FINITE, FRACTION, Keys, NOT_NEGATIVE, orDefault } from '../arguments/values.js';
import type { Pack } from '../pack/types.js';
import { fingerprintOf } from '../system/snapshot.js';
import { Storage } from '../system/storage.js';
import type { Energy } from '../system/types.js';
import { restoreWorlds, saveWorlds } from './snapshot.js';
import type { DiceBoxesOptions, DiceBoxState, DiceImpacts, DiceState } from './types.js';
import { copyWorld, NAME, ORIGIN, placeOf, SHAPE_FLOATS } from './worlds.js';

const KEYS = new Keys(['worlds', 'gravity', 'restitution', 'friction']);
/** In s. Work grows with the length of a step. */
const LONGEST_STEP = 60;

/** Many independent worlds in the plane, each a rectangular die that bounces inside a rectangular box. @public */
export class DiceBoxes {
  /** The number of worlds. */
  readonly count: number;
  readonly dice!: DiceState;
  readonly boxes!: DiceBoxState;
  readonly impacts!: DiceImpacts;

  private readonly storage: Storage;
  private batch!: number;
  private groups!: Float32Array;
  private live!: Float32Array[];
  private fingerprint!: number;

  constructor(pack: Pack, options: DiceBoxesOptions) {
    this.storage = new Storage(pack, NAME);
    KEYS.check(NAME, 'options', options);
    if (!Array.isArray(options.worlds)) throw wrongType(NAME, 'worlds', 'an array of { die, box }', options.worlds);
    this.count = options.worlds.length;
    this.storage.build(() => {
      Object.assign(this, this.allocate());
      this.fill(options);
    });
  }

  /** Advances every world by `dt`, in s, which may be at most 60. */
  step(dt: number): void {
    const call = 'DiceBoxes.step', time = this.storage.openStep(call, dt), { core } = this.storage;
    if (time > LONGEST_STEP) throw wrongValue(call, 'dt', `at most ${LONGEST_STEP}`, dt);
    if (core.checks) this.checkState(call);
    if (time === 0) return;
    core.floats[(this.batch + DiceBatch.dt) >> 2] = time;
    core.exports.diceStep(this.batch);
    this.countImpacts(core.words[(this.batch + DiceBatch.impactCount) >> 2], core.doubles[(this.batch + DiceBatch.droppedCount) >> 3]);
  }

  /** Whether a world's die lay against its box, and did not move in it, throughout the last step. */
  isResting(world: number): boolean {
    return this.groups[placeOf(this.checkWorld('DiceBoxes.isResting', world), DiceColumn.resting)] > 0;
  }

  /**
   * The side of a world's die that faces most nearly against gravity: 0 to 3 for +x, +y, −x and −y in the die's frame.
   * Without gravity, up is the box's +y.
   */
  sideUp(world: number): number {
    return this.storage.core.exports.diceSideUp(this.batch, this.checkWorld('DiceBoxes.sideUp', world));
  }

  /** Of all worlds together. The potential is gravity's, from the origin. An infinite mass or inertia adds nothing. */
  energy(): Energy {
    const { exports, doubles } = this.storage.open('DiceBoxes.energy');
    exports.diceEnergy(this.batch);
    return { kinetic: doubles[(this.batch + DiceBatch.kinetic) >> 3], potential: doubles[(this.batch + DiceBatch.potential) >> 3] };
  }

  /** The state, forces and torques included, as bytes that restore on any back end. */
  snapshot(): Uint8Array {
    this.storage.open('DiceBoxes.snapshot');
    return saveWorlds(this.fingerprint, this.live, this.groups);
  }

  /** Takes the state from a snapshot of a system with the same sizes, masses, gravity, restitution and friction. */
  restore(bytes: Uint8Array): void {
    const call = 'DiceBoxes.restore';
    this.storage.open(call);
    restoreWorlds(call, bytes, this.fingerprint, this.live, this.groups);
    this.countImpacts(0, 0);
  }

  /** Gives the system's memory back to the pack. Its arrays must not be used afterwards. */
  dispose(): void {
    this.storage.dispose();
  }

  private allocate(): Pick<DiceBoxes, 'dice' | 'boxes' | 'impacts'> {
    const { storage, count } = this, { words, buffer } = storage.core;
    const groupCount = Math.ceil(count / 4), chunks = Math.ceil(count / DiceSizes.chunk), room = chunks * DiceSizes.impactsInChunk;
    const batch = (this.batch = storage.bytes(DiceBatch.byteLength + 2 * BodyArrays.byteLength));
    const set = (field: number, value: number): number => (words[(batch + field) >> 2] = value);
    const array = (field: number, width: number): Float32Array => new Float32Array(buffer, set(field, storage.bytes(16 * groupCount * width)), count * width);
    const body = (first: number): DiceState => ({
      position: array(first + BodyArrays.position, 2),
      angle: array(first + BodyArrays.angle, 1),
      velocity: array(first + BodyArrays.velocity, 2),
      angularVelocity: array(first + BodyArrays.angularVelocity, 1),
    });
    const dice = body(DiceBatch.byteLength);
    const boxes = { ...body(DiceBatch.byteLength + BodyArrays.byteLength), force: array(DiceBatch.force, 2), torque: array(DiceBatch.torque, 1) };
    this.live = [...Object.values(dice), ...Object.values(boxes)];
    this.groups = storage.f32((groupCount * DiceColumn.groupBytes) / 4);
    set(DiceBatch.groups, this.groups.byteOffset);
    set(DiceBatch.count, count);
    set(DiceBatch.chunkImpacts, storage.bytes(4 * chunks));
    const columnBytes = set(DiceBatch.impactColumnBytes, 4 * room), list = set(DiceBatch.impacts, storage.bytes(DiceImpactColumn.count * columnBytes));
    const integers = (column: number): Uint32Array => new Uint32Array(buffer, list + column * columnBytes, room);
    const floats = (column: number): Float32Array => new Float32Array(buffer, list + column * columnBytes, room);
    const impacts = {
      count: 0,
      dropped: 0,
      world: integers(DiceImpactColumn.world),
      corner: integers(DiceImpactColumn.corner),
      wall: integers(DiceImpactColumn.wall),
      time: floats(DiceImpactColumn.time),
      speed: floats(DiceImpactColumn.speed),
      impulse: floats(DiceImpactColumn.impulse),
    };
    return { dice, boxes, impacts };
  }

  private fill(options: DiceBoxesOptions): void {
    const { count, groups, batch } = this, { floats, exports } = this.storage.core;
    const gravity = Float32Array.from(checkPoint(NAME, 'gravity', orDefault(options.gravity, ORIGIN), 2, FINITE));
    const restitution = copyScalars(NAME, 'restitution', options.restitution, count, FRACTION);
    const friction = copyScalars(NAME, 'friction', orDefault(options.friction, 0), count, NOT_NEGATIVE);
    const shapes = new Float32Array(SHAPE_FLOATS * count);
    floats.set(gravity, (batch + DiceBatch.gravityX) >> 2);
    for (let world = 0; world < count; world++) {
      copyWorld(options.worlds[world], world, this.dice, this.boxes, groups, shapes);
      groups[placeOf(world, DiceColumn.restitution)] = restitution[world];
      groups[placeOf(world, DiceColumn.friction)] = friction[world];
      const misfit: DiceMisfit = exports.diceMisfit(batch, world);
      if (misfit !== DiceMisfit.none) {
        const { die, box } = options.worlds[world], isLarge = misfit === DiceMisfit.tooLarge;
        const [given, limit] = [die, box].map((body) => `halfExtents [${body.halfExtents}] at position [${body.position}] and angle ${body.angle ?? 0}`);
        throw new RangeError(`${NAME}: worlds[${world}].die ${isLarge ? 'does not fit' : 'starts outside'}: it must lie inside a box of ${limit}, got ${given}`);
      }
    }
    this.fingerprint = fingerprintOf(shapes, gravity, restitution, friction);
  }

  private checkWorld(call: string, world: number): number {
    this.storage.open(call);
    return checkInteger(call, 'world', world, 0, this.count - 1);
  }

  private checkState(call: string): void {
    for (const side of ['dice', 'boxes'] as const) {
      for (const [name, array] of Object.entries(this[side])) checkValues(call, `${side}.${name}`, array, FINITE);
    }
  }

  private countImpacts(count: number, dropped: number): void {
    const impacts: { count: number; dropped: number } = this.impacts;
    impacts.count = count;
    impacts.dropped = dropped;
  }
}
