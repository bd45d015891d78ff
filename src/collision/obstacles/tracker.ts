// Follows one system's obstacles from step to step. They are given by where they are, so their
// velocities come from where they were.
import {
  KeptPose,
  KeptPoses,
  Obstacle as Field,
  ReactionSums,
  Shape,
  TableHeader,
} from '../../../build/generated/bindings.js';
import { wrongValue } from '../../core/arguments/errors.js';
import { checkObject, orDefault } from '../../core/arguments/values.js';
import { bytesOf, checksum } from '../../core/system/checksum.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import { HEADER, recordAt, writeTable } from './load.js';
import { matchObstacles } from './matching.js';
import {
  MARKS,
  readSaved,
  restorePoses,
  Saved,
  type SavedObstacles,
  saveFloats,
  savePoses,
  YIELDS,
} from './saved.js';
import type { Obstacle, Reaction } from './types.js';

/**
 * How an obstacle with a mass steers for its body's pose: see
 * assembly/collision/obstacles/coupling.ts.
 */
export interface Steering {
  readonly catchUp: number;
  readonly lead: number;
  /** Defaults to 1. */
  readonly weight?: number;
}

/** With more of either, a light body rocks on a stiff load. With a lead under ½, swings grow. */
const STEERING: Steering = { catchUp: 0.3, lead: 0.7 };

/** Stands in for `begin` and `end` while a world takes one step in intervals. */
export interface Relay {
  begin(call: string, seconds: number): number;
  end(): void;
}

export interface TrackerOptions {
  readonly dim: number;
  /** The system sees sensors, and obstacles whose group or mask is empty. */
  readonly hasSensors?: boolean;
  readonly steering?: Steering;
}

/** For so many of its latest snapshots, a system remembers which object each pose belongs to. */
const REMEMBERED_SNAPSHOTS = 1024;
const BYTES_EACH = 2 * KeptPoses.stride + ReactionSums.stride;

export class ObstacleTracker {
  /** The user's own array. */
  readonly list: readonly Obstacle[];
  /** Whether any obstacle of this step had another index in the last, or none. */
  isRenumbered = false;
  relay: Relay | undefined;
  /** The obstacles of the last step. After a restore, those that are not known are undefined. */
  private last: readonly (Obstacle | undefined)[] = [];
  private previous = new Int32Array(0);
  private capacity = 0;
  private block: Uint32Array | undefined;
  /** Addresses within the block. */
  private lastPoses = 0;
  private nextPoses = 0;
  private reactions = 0;
  /** Of the last step; 0 before the first. */
  private dt = 0;
  /** The section that was restored, until the next step. */
  private restored: Float32Array | undefined;
  /** The values of `last`, by the checksum of a snapshot's section. */
  private owners: Map<number, readonly (Obstacle | undefined)[]> | undefined;

  constructor(
    private readonly storage: Storage<{ prepareObstacles(): void }>,
    call: string,
    list: readonly Obstacle[] | undefined,
    private readonly options: TrackerOptions,
  ) {
    this.list = orDefault(list, []);
    this.reserve(this.write(call));
    storage.core.words[(HEADER + TableHeader.nextPoses) >> 2] = this.lastPoses;
    storage.exports.prepareObstacles();
    this.last = [...this.list];
  }

  /** Fills the table for a step of `dt` above 0, and returns the number of obstacles. */
  begin(call: string, dt: number, gravity: Float32Array): number {
    if (this.relay) return this.relay.begin(call, dt);
    const { floats, words } = this.storage.core;
    const count = this.write(call);
    this.reserve(count);
    const findTwin = this.restored && this.findTwin.bind(this);
    this.isRenumbered = matchObstacles(this.list, this.last, this.previous, findTwin);
    for (let index = 0; index < count; index++)
      words[(recordAt(index) + Field.previous) >> 2] = this.previous[index];
    floats[(HEADER + TableHeader.dt) >> 2] = this.dt = dt;
    words[(HEADER + TableHeader.lastPoses) >> 2] = this.lastPoses;
    words[(HEADER + TableHeader.nextPoses) >> 2] = this.nextPoses;
    words[(HEADER + TableHeader.reactions) >> 2] = this.reactions;
    for (let axis = 0; axis < 3; axis++)
      floats[((HEADER + TableHeader.gravity) >> 2) + axis] =
        axis < gravity.length ? gravity[axis] : 0;
    const { catchUp, lead, weight = 1 } = this.options.steering ?? STEERING;
    floats[(HEADER + TableHeader.catchUp) >> 2] = catchUp;
    floats[(HEADER + TableHeader.lead) >> 2] = lead;
    floats[(HEADER + TableHeader.weight) >> 2] = weight;
    this.storage.exports.prepareObstacles();
    return count;
  }

  /** The step has been taken, so its poses become the last ones. */
  end(): void {
    if (this.relay) return this.relay.end();
    const { list, last, lastPoses } = this;
    this.lastPoses = this.nextPoses;
    this.nextPoses = lastPoses;
    this.restored = undefined;
    let isSame = !this.isRenumbered;
    for (let index = 0; isSame && index < list.length; index++)
      isSame = list[index] === last[index];
    if (!isSame) this.last = [...list];
    this.storage.core.returnBorrowed();
  }

  /**
   * Fills the table with nothing moving, and remembers nothing. Return borrowed memory after use.
   */
  loadStill(call: string): number {
    const count = this.write(call);
    this.storage.exports.prepareObstacles();
    return count;
  }

  /** The index that each obstacle has in this step, by the one that it had in the last. */
  newPlaces(): Map<number, number> {
    return new Map(this.list.map((_, index) => [this.previous[index], index]));
  }

  reactionOn(call: string, obstacle: Obstacle): Reaction {
    checkObject(call, 'obstacle', obstacle);
    let index = this.last.indexOf(obstacle);
    if (index < 0) {
      const slot = this.list.indexOf(obstacle);
      if (slot < 0)
        throw wrongValue(call, 'obstacle', "one of this system's obstacles", obstacle, 'object');
      const isRestoredHere = slot < this.last.length && this.last[slot] === undefined;
      if (isRestoredHere) index = slot;
    }
    const parts = index < 0 ? [0, 0, 0, 0, 0, 0] : this.reactionAt(index);
    const { dim } = this.options;
    return { force: parts.slice(0, dim), torque: dim === 1 ? [] : parts.slice(dim === 2 ? 5 : 3) };
  }

  get count(): number {
    return this.list.length;
  }

  /** Within a step: each obstacle's force and torque in 3D, from the impulses so far. */
  reactionsSoFar(): number[][] {
    return this.list.map((_, index) => this.summedAt(index));
  }

  /** For `Snapshots.write`. */
  sections(): Record<keyof SavedObstacles, Float32Array | undefined> {
    const count = this.last.length;
    if (count === 0)
      return { obstacles: undefined, obstacleYields: undefined, obstacleMarks: undefined };
    const saved = savePoses(this.storage.core, this.lastPoses, count);
    for (let index = 0; index < count; index++)
      saved.set(this.reactionAt(index), index * Saved.length + Saved.reaction);
    const owners = (this.owners ??= new Map());
    const key = checksum(bytesOf(saved));
    owners.delete(key);
    owners.set(key, this.last);
    if (owners.size > REMEMBERED_SNAPSHOTS) owners.delete(owners.keys().next().value);
    return {
      obstacles: saved,
      obstacleYields: saveFloats(this.storage.core, this.lastPoses, count, YIELDS),
      obstacleMarks: saveFloats(this.storage.core, this.lastPoses, count, MARKS),
    };
  }

  /** Takes and checks a snapshot's sections, for `restore`. */
  read(reader: SnapshotReader): SavedObstacles {
    const saved = readSaved(reader);
    this.reserve(saved.obstacles.length / Saved.length);
    return saved;
  }

  restore(sections: SavedObstacles): void {
    const saved = sections.obstacles;
    const count = saved.length / Saved.length;
    restorePoses(this.storage.core, this.lastPoses, sections);
    this.restored = saved;
    const owners = this.owners?.get(checksum(bytesOf(saved)));
    this.last = owners?.length === count ? owners : this.ownersByPose(count);
  }

  /** For a snapshot from elsewhere: the objects that already stand at its poses. */
  private ownersByPose(count: number): (Obstacle | undefined)[] {
    const owners = new Array<Obstacle | undefined>(count).fill(undefined);
    this.last = owners;
    try {
      this.write('restore');
    } catch {
      // The list may be half put back. The next step reports whatever is still wrong with it.
      return owners;
    } finally {
      this.storage.core.returnBorrowed();
    }
    const isTaken = new Uint8Array(count);
    for (const [index, obstacle] of this.list.entries()) {
      const slot = this.findTwin(index, isTaken);
      if (slot < 0) continue;
      isTaken[slot] = 1;
      owners[slot] = obstacle;
    }
    return owners;
  }

  /**
   * The slot of a last pose that has no known owner, and that a written obstacle stands at, or −1.
   */
  private findTwin(index: number, isTaken: Uint8Array): number {
    const { floats, words } = this.storage.core;
    const record = recordAt(index);
    const shape = words[(record + Field.shape) >> 2];
    const count = this.last.length;
    for (let turn = 0; turn < count; turn++) {
      const slot = (index + turn) % count;
      const pose = this.lastPoses + slot * KeptPoses.stride;
      if (isTaken[slot] || this.last[slot] || words[(pose + KeptPose.shape) >> 2] !== shape)
        continue;
      const agreeIn = (field: number): boolean =>
        [0, 1, 2].every(
          (axis) => floats[((pose + field) >> 2) + axis] === floats[((record + field) >> 2) + axis],
        );
      const hasDirection = shape === Shape.plane || shape === Shape.capsule;
      const hasAxes = !hasDirection && shape !== Shape.grid;
      if (!agreeIn(KeptPose.position) || (hasDirection && !agreeIn(KeptPose.direction))) continue;
      if (!hasAxes || (agreeIn(KeptPose.axisX) && agreeIn(KeptPose.axisY))) return slot;
    }
    return -1;
  }

  /** Force and torque in 3D, as f32 so that a snapshot holds them whole. */
  private reactionAt(index: number): number[] {
    const first = index * Saved.length + Saved.reaction;
    if (this.restored) return [...this.restored.subarray(first, first + 6)];
    return this.summedAt(index);
  }

  private summedAt(index: number): number[] {
    const { words } = this.storage.core;
    const sums = this.reactions + index * ReactionSums.stride;
    const parts = [0, 0, 0, 0, 0, 0];
    if (words[(sums + ReactionSums.isUsed) >> 2] === 0) return parts;
    return parts.map((_, part) => {
      let whole = BigInt(0);
      for (let place = ReactionSums.digits - 1; place >= 0; place--) {
        // A digit is read in halves, since Safari 14 has no BigInt64Array.
        const at = (sums >> 2) + 2 * (ReactionSums.digits * part + place);
        const digit = (BigInt(words[at + 1] | 0) << BigInt(32)) + BigInt(words[at] >>> 0);
        whole = (whole << BigInt(ReactionSums.digitBits)) + digit;
      }
      const unit = Number(BigInt(1) << BigInt(ReactionSums.fractionBits));
      return Math.fround(Number(whole) / unit / this.dt);
    });
  }

  private write(call: string): number {
    const count = writeTable(this.storage, call, this.list, this.options.dim);
    this.storage.core.words[(HEADER + TableHeader.hasSensors) >> 2] = this.options.hasSensors
      ? 1
      : 0;
    return count;
  }

  private reserve(count: number): void {
    if (count <= this.capacity) return;
    const { storage, block: old } = this;
    const capacity = Math.max(count, 2 * this.capacity);
    const block = storage.u32((capacity * BYTES_EACH) / 4);
    const reactions = block.byteOffset + 2 * capacity * KeptPoses.stride;
    const carryOver = (to: number, from: number, stride: number): void =>
      void storage.core.words.copyWithin(to >> 2, from >> 2, (from + this.capacity * stride) >> 2);
    carryOver(block.byteOffset, this.lastPoses, KeptPoses.stride);
    carryOver(reactions, this.reactions, ReactionSums.stride);
    if (old) storage.release(old);
    this.block = block;
    this.capacity = capacity;
    this.previous = new Int32Array(capacity);
    this.lastPoses = block.byteOffset;
    this.nextPoses = block.byteOffset + capacity * KeptPoses.stride;
    this.reactions = reactions;
  }
}
