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
  /** The table, the next poses and the reactions: in the pack, and as they were put aside. */
  private pieces: { readonly live: Uint32Array; readonly kept: Uint32Array }[] = [];
  private room = new Uint32Array(0);

  constructor(
    private readonly storage: Storage<WorldExports>,
    private readonly member: Member,
  ) {}

  /** Leaves the table as that of the whole step. */
  open(call: string, dt: number): void {
    const { tracker, gravity } = this.member;
    const { words } = this.storage.core;
    const count = (this.count = tracker.begin(call, dt, gravity));
    const ranges = [
      [HEADER >> 2, (recordAt(count) - HEADER) >> 2],
      [words[(HEADER + TableHeader.nextPoses) >> 2] >> 2, (count * KeptPoses.stride) >> 2],
      [words[(HEADER + TableHeader.reactions) >> 2] >> 2, (count * ReactionSums.stride) >> 2],
    ];
    const total = ranges.reduce((sum, [, length]) => sum + length, 0);
    if (this.room.length < total) this.room = new Uint32Array(total);
    let at = 0;
    this.pieces = ranges
      .filter(([, length]) => length > 0)
      .map(([first, length]) => ({
        live: words.subarray(first, first + length),
        kept: this.room.subarray(at, (at += length)),
      }));
    this.hasGrid = tracker.list.some(
      (_, index) => words[(recordAt(index) + Obstacle.shape) >> 2] === Shape.grid,
    );
    this.putAside();
    this.isSpanned = false;
    tracker.relay = this;
  }

  /** It may be called again, to try the interval again. */
  begin(call: string, seconds: number): number {
    // The values of a grid may have been copied into memory that has been given back since.
    if (this.hasGrid) this.findGrids(call);
    for (const { live, kept } of this.pieces) live.set(kept);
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
    for (const { live, kept } of this.pieces) kept.set(live);
  }

  private findGrids(call: string): void {
    this.member.tracker.loadStill(call);
    for (let index = 0; index < this.count; index++) {
      const word = (recordAt(index) + Obstacle.data) >> 2;
      this.room[word - (HEADER >> 2)] = this.storage.core.words[word];
    }
  }
}
