import {
  DiceBatch,
  DiceMisfit,
  DiceRest,
  type DiceExports,
} from '../../../build/generated/bindings.js';
import { diceCode } from '../../../build/generated/code.js';
import { checkPoint, checkValues } from '../../core/arguments/arrays.js';
import { copyScalars } from '../../core/arguments/copies.js';
import { wrongType, wrongValue } from '../../core/arguments/errors.js';
import type { SnapshotBytes, VectorLike } from '../../core/arguments/types.js';
import {
  checkBoolean,
  checkInteger,
  FINITE,
  FRACTION,
  Keys,
  NOT_NEGATIVE,
  orDefault,
} from '../../core/arguments/values.js';
import type { Pack } from '../../core/pack/types.js';
import { History, OUTSIDE_PACK } from '../../core/system/history.js';
import { assignVector } from '../../core/system/live.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, Interpolated, StepReport } from '../../core/system/types.js';
import { Gravity } from './gravity.js';
import { allocate, joinImpacts, SIDES, type Layout, type Side } from './layout.js';
import { WorldSnapshots } from './snapshot.js';
import type { DiceBody, DiceBoxesOptions, DiceBoxState, DiceImpacts, DiceState } from './types.js';
import { copyWorld, NAME, ORIGIN } from './worlds.js';

const KEYS = new Keys(['worlds', 'gravity', 'restitution', 'friction', 'allowLeaning']);
/** In s. Work grows with the length of a step. */
const LONGEST_STEP = 60;

const pairText = (pair: VectorLike): string => `[${checkPoint(NAME, 'pair', pair, 2, FINITE)}]`;

const poseText = ({ halfExtents, position, angle = 0 }: DiceBody): string =>
  `halfExtents ${pairText(halfExtents)} at ${pairText(position)} and angle ${angle}`;

function historyOf(layout: Layout, side: Side): History {
  const { position, angle } = layout[side];
  return new History(OUTSIDE_PACK, angle.length, { position, rotation: angle }, `${side}.`);
}

/**
 * Many independent worlds in the plane, each a rectangular die that bounces inside a rectangular
 * box.
 * @public
 */
export class DiceBoxes {
  /** The number of worlds. */
  declare readonly count: number;
  declare readonly dice: DiceState;
  declare readonly boxes: DiceBoxState;
  declare readonly impacts: DiceImpacts;
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<DiceExports>;
  private readonly layout: Layout;
  private readonly pull: Gravity;
  declare private histories: Record<Side, History>;
  private readonly snapshots: WorldSnapshots;
  private readonly report = { converged: true };

  constructor(pack: Pack, options: DiceBoxesOptions) {
    const storage = (this.storage = new Storage(pack, NAME, diceCode));
    const { exports } = storage;
    KEYS.check(NAME, 'options', options);
    const { worlds } = options;
    if (!Array.isArray(worlds)) throw wrongType(NAME, 'worlds', 'an array of { die, box }', worlds);
    const count = worlds.length;
    const gravity = checkPoint(NAME, 'gravity', orDefault(options.gravity, ORIGIN), 2, FINITE);
    const allowLeaning = checkBoolean(NAME, 'allowLeaning', orDefault(options.allowLeaning, false));
    const layout = (this.layout = storage.build(() => allocate(storage, count, allowLeaning)));
    this.pull = new Gravity(layout, new Float32Array(gravity));
    const { dice, boxes, impacts } = layout;
    seal(this, NAME, KEYS, { count, dice, boxes, impacts });
    this.snapshots = storage.build(() => {
      const restitution = copyScalars(NAME, 'restitution', options.restitution, count, FRACTION);
      const friction = copyScalars(
        NAME,
        'friction',
        orDefault(options.friction, 0),
        count,
        NOT_NEGATIVE,
      );
      const shapes = new Float32Array(8 * count);
      for (let index = 0; index < count; index++) {
        shapes.set(
          copyWorld(layout, worlds[index], index, restitution[index], friction[index]),
          8 * index,
        );
        const misfit: DiceMisfit = exports.diceMisfit(layout.batch, index);
        if (misfit === DiceMisfit.none) continue;
        const { die, box } = worlds[index];
        const problem = misfit === DiceMisfit.tooLarge ? 'does not fit' : 'starts outside';
        throw new RangeError(
          `${NAME}: worlds[${index}].die ${problem}: it must be inside a box of ${poseText(box)}, got ${poseText(die)}`,
        );
      }
      this.histories = { dice: historyOf(layout, 'dice'), boxes: historyOf(layout, 'boxes') };
      const fixed = { shapes, restitution, friction, allowLeaning };
      return new WorldSnapshots(layout, this.pull, this.histories, fixed);
    });
  }

  /** (x, y), in m/s². It may be assigned or written to between steps. */
  get gravity(): Float32Array {
    return this.pull.live;
  }

  set gravity(value: VectorLike) {
    assignVector(NAME, 'gravity', this.pull.live, value);
  }

  /** Advances every world by `dt`, in s, which may be at most 60. */
  step(dt: number): StepReport {
    const call = 'DiceBoxes.step';
    const time = this.storage.openStep(call, dt);
    const { core } = this.storage;
    if (time > LONGEST_STEP) throw wrongValue(call, 'dt', `at most ${LONGEST_STEP}`, dt);
    if (core.checks) this.checkState(call);
    this.report.converged = true;
    if (time === 0) return this.report;
    this.pull.beginStep(call);
    core.floats[(this.layout.batch + DiceBatch.dt) >> 2] = time;
    for (const side of SIDES) this.histories[side].begin(this.count);
    this.storage.exports.diceStep(this.layout.batch);
    for (const side of SIDES) this.histories[side].end();
    joinImpacts(this.layout);
    this.report.converged = core.words[(this.layout.batch + DiceBatch.hasGivenUp) >> 2] === 0;
    return this.report;
  }

  /**
   * Fills `dice`, and `boxes` if it is given, with the poses between the last two steps: `alpha` is
   * 0 for the one before, and 1 for the last. A `rotation` is an angle.
   */
  interpolate(alpha: number, dice: Interpolated, boxes?: Interpolated): void {
    const call = 'DiceBoxes.interpolate';
    const { count, histories } = this;
    this.storage.open(call);
    if (boxes !== undefined) histories.boxes.check(call, 'boxes', boxes, count);
    histories.dice.interpolate(call, alpha, dice, count);
    if (boxes !== undefined) histories.boxes.interpolate(call, alpha, boxes, count);
  }

  /**
   * Whether a world's die lay against its box, and was not moving in it, at the end of the last
   * step.
   */
  isResting(world: number): boolean {
    return this.layout.rests[this.checkWorld('DiceBoxes.isResting', world)] > DiceRest.moving;
  }

  /**
   * The side of a world's die that faces most nearly against gravity: 0 to 3 for +x, +y, −x and −y
   * in the die's frame. Without gravity, up is the box's +y.
   */
  sideUp(world: number): number {
    const angle = this.dice.angle[this.checkWorld('DiceBoxes.sideUp', world)];
    const [x, y] = this.pull.live;
    if (x !== 0 || y !== 0) return this.storage.exports.diceSideFacing(angle, -x, -y);
    const up = this.boxes.angle[world] + Math.PI / 2;
    return Math.round((up - angle) / (Math.PI / 2)) & 3;
  }

  /**
   * Of all worlds together. The potential is gravity's, from the origin. An infinite mass or
   * inertia adds nothing.
   */
  energy(): Energy {
    const { doubles } = this.storage.open('DiceBoxes.energy');
    const { exports } = this.storage;
    const { batch } = this.layout;
    this.pull.spread('DiceBoxes.energy');
    exports.diceEnergy(batch);
    return {
      kinetic: doubles[(batch + DiceBatch.kinetic) >> 3],
      potential: doubles[(batch + DiceBatch.potential) >> 3],
    };
  }

  /** The state, forces, torques and gravity included, as bytes that restore on any back end. */
  snapshot(): Uint8Array {
    this.storage.open('DiceBoxes.snapshot');
    return this.snapshots.save();
  }

  /**
   * Takes the state from a snapshot of a system with the same sizes, masses, restitution
   * and friction.
   */
  restore(bytes: SnapshotBytes): void {
    const call = 'DiceBoxes.restore';
    this.storage.open(call);
    this.snapshots.restore(call, bytes);
  }

  /** Gives the system's memory back to the pack. Its arrays must not be used afterwards. */
  dispose(): void {
    this.storage.dispose();
  }

  private checkWorld(call: string, world: number): number {
    this.storage.open(call);
    return checkInteger(call, 'world', world, 0, this.count - 1);
  }

  private checkState(call: string): void {
    for (const side of SIDES) {
      for (const [name, array] of Object.entries(this[side]))
        checkValues(call, `${side}.${name}`, array, FINITE);
    }
  }
}
