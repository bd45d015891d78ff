// When a part sleeps. It is at rest once nothing in it has moved, for a whole second, as far as it
// would fall in 8 ms. A swing that can be seen goes farther than that even round its top. So that a
// creep goes on, the part's mean position must have moved far less still, and so that the loads
// that it is left with are right, they must balance its weight.
import { NetworkPart, type SpringNetworkExports } from '../../../build/generated/bindings.js';
import type { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { PackRecord } from './record.js';

/** In s. */
const STILL_TIME = 1;
const FALLING_TIME = 0.008;
/** Nor may it have moved by this share of its springs' length. */
const STILL_SHARE = 0.01;
/** The share of that move which is left to the mean, and of gravity to the mean acceleration. */
const CREEPING = 0.03;
const UNBALANCED = 0.002;

/** The entries of `Sleep.state`. */
export const enum Still {
  /** For how long it has been still, and how far it has moved in that time. */
  time,
  drift,
  /** The move of its mean position in that time. They alone may be negative. */
  creepX,
  creepY,
  creepZ,
  isAsleep,
  gridChecksum,
  length,
}

/** Floats for each obstacle that a sleeping part leans on: its index, the force and the torque. */
export const LEANING_LENGTH = 7;

export class Sleep {
  readonly state = new Float32Array(Still.length);
  leanings: Float32Array = new Float32Array(0);
  /** Each obstacle's reaction before the part's last attempt. */
  private before: number[][] = [];

  constructor(
    private readonly exports: SpringNetworkExports,
    private readonly tracker: ObstacleTracker,
    private readonly record: PackRecord,
    private readonly count: number,
  ) {}

  get isAsleep(): boolean {
    return this.state[Still.isAsleep] > 0;
  }

  wake(): void {
    this.state.fill(0);
    if (this.leanings.length > 0) this.leanings = new Float32Array(0);
  }

  /** Wakes it if anything could move it. The step's obstacles must be loaded. */
  review(): void {
    if (!this.isAsleep) return;
    const { exports, leanings } = this;
    const { address } = this.record;
    let isDisturbed =
      exports.networkIsDisturbed(address) ||
      exports.networkGridChecksum(address) !== this.state[Still.gridChecksum];
    for (let at = 0; at < leanings.length; at += LEANING_LENGTH)
      isDisturbed ||= leanings[at] >= this.tracker.count || exports.networkHasChanged(leanings[at]);
    if (isDisturbed) this.wake();
  }

  /** Stands in for the step of a part that is asleep. */
  lean(): void {
    const { exports, leanings: all } = this;
    for (let at = 0; at < all.length; at += LEANING_LENGTH)
      exports.networkLeanOn(
        all[at],
        all[at + 1],
        all[at + 2],
        all[at + 3],
        all[at + 4],
        all[at + 5],
        all[at + 6],
      );
  }

  /** Tries a step. If that may be its last, notes what it adds to the reactions. */
  advance(dt: number): void {
    const isDrowsy = this.state[Still.time] + dt >= STILL_TIME;
    if (isDrowsy) this.before = this.tracker.reactionsSoFar();
    this.exports.networkAdvance(this.record.address);
    if (!isDrowsy) return;
    const leanings = this.tracker.reactionsSoFar().flatMap((after, index) => {
      const own = after.map((value, part) => value - this.before[index][part]);
      return own.some((value) => value !== 0) ? [index, ...own] : [];
    });
    this.leanings = Float32Array.from(leanings);
  }

  /** The step is taken. `gravity` is its size. Returns whether the part fell asleep. */
  close(dt: number, gravity: number, spacing: number): boolean {
    const { state, record, count, exports } = this;
    const isDrowsy = state[Still.time] + dt >= STILL_TIME;
    const unseen = Math.min((gravity * FALLING_TIME * FALLING_TIME) / 2, STILL_SHARE * spacing);
    let creep = 0;
    let gain = 0;
    for (let axis = 0; axis < 3; axis++) {
      state[Still.creepX + axis] += record.float(NetworkPart.moves + 4 * axis) / count;
      creep = Math.max(creep, Math.abs(state[Still.creepX + axis]));
      gain = Math.max(gain, Math.abs(record.float(NetworkPart.gains + 4 * axis)) / count);
    }
    state[Still.time] += dt;
    state[Still.drift] += record.float(NetworkPart.farthestMove);
    const isStill = state[Still.drift] <= unseen && gain <= UNBALANCED * gravity * dt;
    if (!isStill || (isDrowsy && creep > CREEPING * unseen)) this.wake();
    else if (isDrowsy) state[Still.isAsleep] = 1;
    if (!this.isAsleep) return false;
    exports.networkStop(record.address);
    state[Still.gridChecksum] = exports.networkGridChecksum(record.address);
    return true;
  }
}
