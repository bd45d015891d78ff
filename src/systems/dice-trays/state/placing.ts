// Putting trays and dice somewhere, with no motion in between.
import {
  DieRecord,
  DieStatus,
  TrayRecord,
  TraySizes,
} from '../../../../build/generated/bindings.js';
import {
  compose,
  inverseOf,
  NO_ROTATION,
  rotate,
  rotationAt,
  type Quaternion,
} from '../../../geometry/rotations/quaternions.js';
import {
  AXES,
  bestOf,
  dot,
  minus,
  ORIGIN,
  plus,
  times,
  vectorAt,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import type { Layout } from './layout.js';

export const KEPT_FORCE_FLOATS = 8 * TraySizes.keptForces;
const NO_FORCES = /* @__PURE__ */ new Float32Array(KEPT_FORCE_FLOATS);

/** On the world's axes. */
export interface DieStart {
  /** From the tray's centre. */
  readonly offset: Vector;
  readonly rotation: Quaternion;
  readonly velocity: Vector;
  readonly spin: Vector;
  /** The die is drawn turned by this as well, which leaves its motion as it is. */
  readonly symmetry?: Quaternion | undefined;
  /** It stays there in its tray, as a fixed piece does, until the other dice rest. */
  readonly isKept?: boolean;
}

export function diceOf({ trays }: Layout, tray: number): number[] {
  const first = trays.word(tray, TrayRecord.firstDie);
  return Array.from({ length: trays.word(tray, TrayRecord.dieCount) }, (_, place) => first + place);
}

export const radiusOf = ({ shapes, dice }: Layout, die: number): number =>
  shapes[die].radius * dice.float(die, DieRecord.size);

/** For a message: without the digits that f32 adds. */
export const briefly = (values: Iterable<number>): string =>
  Array.from(values, (value) => Number(value.toPrecision(6))).join(', ');

/** The axis of a tray, and its sign, that points most nearly against gravity. Without any, +y. */
export function upOf({ live, gravity }: Layout, tray: number): { axis: number; sign: number } {
  const pull = rotate(inverseOf(rotationAt(live.trayRotation, tray)), vectorAt(gravity, 0));
  if (dot(pull, pull) === 0) return { axis: 1, sign: 1 };
  const axis = bestOf(AXES, (direction) => Math.abs(dot(direction, pull)));
  return { axis, sign: pull[axis] < 0 ? 1 : -1 };
}

/** Out of a tray's floor, on the world's axes. */
export function floorNormalOf(layout: Layout, tray: number): Vector {
  const { axis, sign } = upOf(layout, tray);
  return rotate(rotationAt(layout.live.trayRotation, tray), times(AXES[axis], sign));
}

/** Makes the live pose and gravity those that the next step starts from, and ends a chosen roll. */
export function stopTray({ trays, live, gravity }: Layout, tray: number): void {
  trays.setRow(tray, TrayRecord.seenPosition, vectorAt(live.trayPosition, tray));
  trays.setRow(tray, TrayRecord.seenRotation, live.trayRotation.subarray(4 * tray, 4 * tray + 4));
  trays.setRow(tray, TrayRecord.velocity, ORIGIN);
  trays.setRow(tray, TrayRecord.spin, ORIGIN);
  trays.setRow(tray, TrayRecord.seenGravity, gravity);
  trays.setFloat(tray, TrayRecord.rehearsedDt, 0);
  trays.setFloat(tray, TrayRecord.lag, 0);
}

export const statusOf = ({ dice }: Layout, die: number): DieStatus =>
  dice.word(die, DieRecord.status);

export const isFixed = ({ dice }: Layout, die: number): boolean =>
  dice.float(die, DieRecord.mass) === Infinity;

export function placeDie(layout: Layout, die: number, start: DieStart): void {
  const { dice, live, trayOf } = layout;
  const { symmetry = NO_ROTATION, isKept = false } = start;
  const position = plus(vectorAt(live.trayPosition, trayOf[die]), start.offset);
  const rotation = compose(start.rotation, symmetry);
  live.position.set(position, 3 * die);
  live.rotation.set(rotation, 4 * die);
  live.velocity.set(start.velocity, 3 * die);
  live.angularVelocity.set(start.spin, 3 * die);
  dice.setRow(die, DieRecord.seenPosition, position);
  dice.setRow(die, DieRecord.seenRotation, rotation);
  dice.setRow(die, DieRecord.seenVelocity, start.velocity);
  dice.setRow(die, DieRecord.seenSpin, start.spin);
  dice.setRow(die, DieRecord.symmetry, symmetry);
  dice.setRow(die, DieRecord.momentum, ORIGIN);
  dice.setRow(die, DieRecord.keptForces, NO_FORCES);
  dice.setFloat(die, DieRecord.calmTime, 0);
  dice.setFloat(die, DieRecord.slipTime, 0);
  dice.setWord(die, DieRecord.isSlipping, 0);
  dice.setWord(die, DieRecord.nudges, 0);
  if (isKept || isFixed(layout, die)) {
    const back = inverseOf(rotationAt(live.trayRotation, trayOf[die]));
    dice.setRow(die, DieRecord.offset, rotate(back, start.offset));
    dice.setRow(die, DieRecord.attitude, compose(back, start.rotation));
    dice.setWord(die, DieRecord.status, isFixed(layout, die) ? DieStatus.fixed : DieStatus.kept);
  } else {
    dice.setRow(die, DieRecord.offset, start.offset);
    dice.setRow(die, DieRecord.attitude, start.rotation);
    dice.setWord(die, DieRecord.status, DieStatus.placed);
  }
}

const SEEN = {
  position: DieRecord.seenPosition,
  rotation: DieRecord.seenRotation,
  velocity: DieRecord.seenVelocity,
  angularVelocity: DieRecord.seenSpin,
};
type DieArray = keyof typeof SEEN;

function isWrittenIn({ dice, live }: Layout, die: number, name: DieArray): boolean {
  const width = name === 'rotation' ? 4 : 3;
  const seen = dice.row(die, SEEN[name]);
  return live[name]
    .subarray(width * die, width * (die + 1))
    .some((value, part) => value !== seen[part]);
}

/** Whether the user has changed a die since the last step. */
export function isWritten(layout: Layout, die: number): boolean {
  return (Object.keys(SEEN) as DieArray[]).some((name) => isWrittenIn(layout, die, name));
}

/** Where a die would be if its tray jumped to its live pose, and took the die along. */
export function carriedStartOf(layout: Layout, die: number): DieStart {
  const { trays, dice, live, trayOf } = layout;
  const tray = trayOf[die];
  const trayRotation = rotationAt(live.trayRotation, tray);
  const turn = compose(
    trayRotation,
    inverseOf(rotationAt(trays.row(tray, TrayRecord.seenRotation), 0)),
  );
  const trayVelocity = vectorAt(trays.row(tray, TrayRecord.velocity), 0);
  const status = statusOf(layout, die);
  const isHeld = status >= DieStatus.kept;
  // What the record holds is more exact than the live arrays, and may be on the tray's axes.
  const fromRecord = isHeld ? trayRotation : turn;
  const lastCentre = vectorAt(trays.row(tray, TrayRecord.seenPosition), 0);
  const offset = isWrittenIn(layout, die, 'position')
    ? rotate(turn, minus(vectorAt(live.position, die), lastCentre))
    : rotate(fromRecord, vectorAt(dice.row(die, DieRecord.offset), 0));
  const isTurned = isWrittenIn(layout, die, 'rotation');
  return {
    offset,
    rotation: isTurned
      ? compose(turn, rotationAt(live.rotation, die))
      : compose(fromRecord, rotationAt(dice.row(die, DieRecord.attitude), 0)),
    symmetry: isTurned ? NO_ROTATION : rotationAt(dice.row(die, DieRecord.symmetry), 0),
    velocity: isHeld ? ORIGIN : rotate(turn, minus(vectorAt(live.velocity, die), trayVelocity)),
    spin: isHeld ? ORIGIN : rotate(turn, vectorAt(live.angularVelocity, die)),
    isKept: status === DieStatus.kept && !isWritten(layout, die),
  };
}

/** Takes a tray to its live pose at once, and its dice with it. */
export function jumpTray(layout: Layout, tray: number): void {
  for (const die of diceOf(layout, tray)) placeDie(layout, die, carriedStartOf(layout, die));
  stopTray(layout, tray);
}
