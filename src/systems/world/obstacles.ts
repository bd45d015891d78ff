// Lets a system's obstacles travel through a whole step, while the system takes it in intervals. A
// pack has one table of obstacles, so each system's is put aside between its intervals.
import {
  KeptPoses,
  Obstacle,
  ReactionSums,
  Shape,
  TableHeader,
  type WorldExports,
} from '../../../build/generated/bindings.js';
import type { Member } from '../../collision/members/member.js';
import { HEADER, recordAt } from '../../collision/obstacles/load.js';
import type { Relay } from '../../collision/obstacles/tracker.js';
import type { Storage } from '../../core/system/storage.js';

export class ObstacleRelay implements Relay {
  /** The interval that is running: the time after it, and whether none came before. */
  later = 0;
  isFirst = true;
  /** The system keeps the clock of the whole step itself. */
  isSpanned = false;
  private count = 0;
  private hasGrid = false;
  /** The table, the next poses and the reactions: their first words and their lengths. */
  private ranges: [number, number][] = [];
  private kept = new Uint32Array(0);

  constructor(
    private readonly storage: Storage<WorldExports>,
    private readonly member: Member,
  ) {}

  /** Leaves the table as that of the whole step. */
  open(call: string, dt: number): void {
    const { tracker, gravity } = this.member;
    const { words } = this.storage.core;
    const count = (this.count = tracker.begin(call, dt, gravity));
    this.ranges = [
      [HEADER >> 2, (recordAt(count) - HEADER) >> 2],
      [words[(HEADER + TableHeader.nextPoses) >> 2] >> 2, (count * KeptPoses.stride) >> 2],
      [words[(HEADER + TableHeader.reactions) >> 2] >> 2, (count * ReactionSums.stride) >> 2],
    ];
    const length = this.ranges.reduce((sum, [, each]) => sum + each, 0);
    if (this.kept.length < length) this.kept = new Uint32Array(length);
    this.hasGrid = tracker.list.some(
      (_, index) => words[(recordAt(index) + Obstacle.shape) >> 2] === Shape.grid,
    );
    this.putAside();
    this.isSpanned = false;
    tracker.relay = this;
  }

  /** It may be called again, to try the interval again. */
  begin(call: string, seconds: number): number {
    const { words } = this.storage.core;
    // The values of a grid may have been copied into memory that has been given back since.
    if (this.hasGrid) this.findGrids(call);
    let at = 0;
    for (const [first, length] of this.ranges) {
      if (length > 0) words.set(this.kept.subarray(at, (at += length)), first);
    }
    const { exports } = this.storage;
    if (this.isSpanned) exports.worldResumeObstacles();
    else exports.worldRetimeObstacles(seconds, this.later, Number(this.isFirst));
    return this.count;
  }

  end(): void {
    this.putAside();
    this.member.tracker.isRenumbered = false;
    this.storage.core.returnBorrowed();
  }

  /** `isTaken` is false for a step that was given up. */
  close(isTaken: boolean): void {
    const { tracker } = this.member;
    if (!tracker.relay) return;
    tracker.relay = undefined;
    if (isTaken) tracker.end();
  }

  private putAside(): void {
    const { words } = this.storage.core;
    let at = 0;
    for (const [first, length] of this.ranges) {
      if (length > 0) this.kept.set(words.subarray(first, first + length), at);
      at += length;
    }
  }

  private findGrids(call: string): void {
    this.member.tracker.loadStill(call);
    for (let index = 0; index < this.count; index++) {
      const word = (recordAt(index) + Obstacle.data) >> 2;
      this.kept[word - (HEADER >> 2)] = this.storage.core.words[word];
    }
  }
}
