import {
  DieStatus,
  TrayBatch,
  TrayRecord,
  type DiceTraysExports,
} from '../../../build/generated/bindings.js';
import { diceTraysCode } from '../../../build/generated/code.js';
import { checkValues } from '../../core/arguments/arrays.js';
import type { PackFloats, SnapshotBytes, VectorLike } from '../../core/arguments/types.js';
import { checkInteger, FINITE } from '../../core/arguments/values.js';
import type { Pack } from '../../core/pack/types.js';
import { History, OUTSIDE_PACK } from '../../core/system/history.js';
import { assignVector, exposeArrays } from '../../core/system/live.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, Interpolated, StepReport } from '../../core/system/types.js';
import { rotationAt } from '../../geometry/rotations/quaternions.js';
import { vectorAt } from '../../geometry/rotations/vectors.js';
import { buildTrays, KEYS, NAME } from './options.js';
import { faceShown, liesFlat } from './results/reading.js';
import { roll } from './roll/roll.js';
import type { Layout } from './state/layout.js';
import { isFixed, jumpTray, statusOf } from './state/placing.js';
import { TraySnapshots } from './state/snapshot.js';
import type { DiceTraysOptions, RollOptions, TrayImpacts } from './types.js';

/**
 * Many independent worlds, each a closed tray of up to 32 convex dice. Dice are counted tray after
 * tray, and the live arrays may be written to between steps.
 * @public
 */
export class DiceTrays {
  /** The number of dice, in all trays. */
  declare readonly count: number;
  declare readonly trayCount: number;
  /** (x, y, z) of each die's centre of mass, in m. */
  declare readonly position: PackFloats;
  /** A quaternion (x, y, z, w) for each die. */
  declare readonly rotation: PackFloats;
  /** (x, y, z), in m/s. */
  declare readonly velocity: PackFloats;
  /** (x, y, z) on the world's axes, in rad/s. */
  declare readonly angularVelocity: PackFloats;
  /**
   * (x, y, z) of each tray's centre, in m. A tray travels to what is written here during the next
   * step, and strikes and drags its dice.
   */
  declare readonly trayPosition: PackFloats;
  /** A quaternion for each tray, to which it turns likewise. */
  declare readonly trayRotation: PackFloats;
  declare readonly impacts: TrayImpacts;
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<DiceTraysExports>;
  private readonly layout: Layout;
  private readonly history: History;
  private readonly snapshots: TraySnapshots;
  private readonly report = { converged: true };

  constructor(pack: Pack, options: DiceTraysOptions) {
    const storage = (this.storage = new Storage(pack, NAME, diceTraysCode));
    const layout = (this.layout = storage.build(() => buildTrays(storage, options)));
    const { position, rotation } = layout.live;
    this.history = new History(OUTSIDE_PACK, layout.dice.count, { position, rotation });
    this.snapshots = new TraySnapshots(layout, this.history);
    exposeArrays(this, NAME, layout.live);
    const { dice, trays, impacts } = layout;
    seal(this, NAME, KEYS.options, { count: dice.count, trayCount: trays.count, impacts });
  }

  /** (x, y, z), in m/s². It may be assigned or written to between steps. */
  get gravity(): Float32Array {
    return this.layout.gravity;
  }

  set gravity(value: VectorLike) {
    this.storage.open('DiceTrays.gravity');
    assignVector(NAME, 'gravity', this.layout.gravity, value);
  }

  /** Advances every tray by `dt`, in s. */
  step(dt: number): StepReport {
    const call = 'DiceTrays.step';
    const time = this.storage.openStep(call, dt);
    const { report } = this;
    const { batch, gravity, impacts, live } = this.layout;
    checkValues(call, 'gravity', gravity, FINITE);
    if (this.storage.core.checks) {
      for (const [name, array] of Object.entries(live)) checkValues(call, name, array, FINITE);
    }
    report.converged = true;
    if (time === 0) return report;
    batch.setFloat(0, TrayBatch.dt, time);
    this.history.begin(this.count);
    this.storage.exports.traysStep(batch.words.byteOffset);
    this.history.end();
    impacts.count = batch.word(0, TrayBatch.impactCount);
    impacts.dropped = batch.word(0, TrayBatch.droppedImpacts);
    report.converged = batch.word(0, TrayBatch.hasGivenUp) === 0;
    return report;
  }

  /**
   * Throws a tray's dice. The throw depends on the seed, and not on where those dice were or on the
   * other trays. A number stands for its text, so 7 and '7' give the same throw.
   */
  roll(tray: number, seed: number | bigint | string, options: RollOptions = {}): void {
    roll(this.storage.exports, this.layout, this.checkPose('DiceTrays.roll', tray), seed, options);
    this.forgetPoses(tray);
  }

  /**
   * Makes a tray jump to its `trayPosition` and `trayRotation`, with its dice as they lie in it.
   */
  placeTray(tray: number): void {
    jumpTray(this.layout, this.checkPose('DiceTrays.placeTray', tray));
    this.forgetPoses(tray);
  }

  /**
   * Fills `out` with the dice's poses between the last two steps: `alpha` is 0 for the one before,
   * and 1 for the last. Dice that have just been rolled or placed are where they were put.
   */
  interpolate(alpha: number, out: Interpolated): void {
    const call = 'DiceTrays.interpolate';
    this.storage.open(call);
    this.history.interpolate(call, alpha, out, this.count);
  }

  /** The number that a die shows, from 1. A d4 is read at its top corner. */
  faceUp(die: number): number {
    return faceShown(this.layout, this.checkDie('DiceTrays.faceUp', die)) + 1;
  }

  /** Whether a die was lying still in its tray at the end of the last step. */
  isResting(die: number): boolean {
    return statusOf(this.layout, this.checkDie('DiceTrays.isResting', die)) >= DieStatus.riding;
  }

  /**
   * Whether a die is more than 1° from lying flat on the plane of its tray's floor. A fixed piece
   * never is.
   */
  isCocked(die: number): boolean {
    this.checkDie('DiceTrays.isCocked', die);
    return !isFixed(this.layout, die) && !liesFlat(this.layout, die);
  }

  /**
   * Of all dice together, without the fixed pieces. The potential is gravity's, from the origin.
   */
  energy(): Energy {
    const { doubles } = this.storage.open('DiceTrays.energy');
    const batch = this.layout.batch.words.byteOffset;
    this.storage.exports.traysEnergy(batch);
    return {
      kinetic: doubles[(batch + TrayBatch.kinetic) >> 3],
      potential: doubles[(batch + TrayBatch.potential) >> 3],
    };
  }

  /** The state, gravity and the trays' poses included, as bytes that restore on any back end. */
  snapshot(): Uint8Array {
    this.storage.open('DiceTrays.snapshot');
    return this.snapshots.save();
  }

  /** Takes the state from a snapshot of a system with the same trays, dice and materials. */
  restore(bytes: SnapshotBytes): void {
    const call = 'DiceTrays.restore';
    const { impacts } = this.layout;
    this.storage.open(call);
    this.snapshots.restore(call, bytes);
    impacts.count = impacts.dropped = 0;
  }

  /** Gives the system's memory back to the pack. Its arrays must not be used afterwards. */
  dispose(): void {
    this.storage.dispose();
  }

  private forgetPoses(tray: number): void {
    const { trays } = this.layout;
    const first = trays.word(tray, TrayRecord.firstDie);
    this.history.forget(first, first + trays.word(tray, TrayRecord.dieCount));
  }

  private checkDie(call: string, die: number): number {
    this.storage.open(call);
    return checkInteger(call, 'die', die, 0, this.count - 1);
  }

  /** Checks a tray's index, and what the user may have written that placing its dice relies on. */
  private checkPose(call: string, tray: number): number {
    const { gravity, live } = this.layout;
    this.storage.open(call);
    checkInteger(call, 'tray', tray, 0, this.trayCount - 1);
    checkValues(call, 'gravity', gravity, FINITE);
    const pose = [...vectorAt(live.trayPosition, tray), ...rotationAt(live.trayRotation, tray)];
    if (pose.every(Number.isFinite)) return tray;
    const given = `[${vectorAt(live.trayPosition, tray)}] and [${live.trayRotation.subarray(4 * tray, 4 * tray + 4)}]`;
    throw new RangeError(
      `${call}: trayPosition and trayRotation of tray ${tray} must be finite, and the rotation not 0, got ${given}`,
    );
  }
}
