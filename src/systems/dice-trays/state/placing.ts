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

/** Makes the live pose the one that the next step starts from. */
export function stopTray({ trays, live }: Layout, tray: number): void {
  trays.setRow(tray, TrayRecord.seenPosition, vectorAt(live.trayPosition, tray));
  trays.setRow(tray, TrayRecord.seenRotation, live.trayRotation.subarray(4 * tray, 4 * tray + 4));
  trays.setRow(tray, TrayRecord.velocity, ORIGIN);
  trays.setRow(tray, TrayRecord.spin, ORIGIN);
}

/** The die is drawn turned by `symmetry`, which leaves its motion as it is. */
export function placeDie(
  { dice, live, trayOf }: Layout,
  die: number,
  start: DieStart,
  symmetry = NO_ROTATION,
): void {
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
  dice.setRow(die, DieRecord.offset, start.offset);
  dice.setRow(die, DieRecord.attitude, start.rotation);
  dice.setRow(die, DieRecord.symmetry, symmetry);
  dice.setRow(die, DieRecord.momentum, ORIGIN);
  dice.setRow(die, DieRecord.keptForces, NO_FORCES);
  dice.setFloat(die, DieRecord.calmTime, 0);
  dice.setFloat(die, DieRecord.slipTime, 0);
  dice.setWord(die, DieRecord.isSlipping, 0);
  dice.setWord(die, DieRecord.status, DieStatus.placed);
}

/** Takes a tray to its live pose at once, and its dice with it. */
export function jumpTray(layout: Layout, tray: number): void {
  const { trays, dice, live } = layout;
  const lastPosition = vectorAt(trays.row(tray, TrayRecord.seenPosition), 0);
  const lastRotation = rotationAt(trays.row(tray, TrayRecord.seenRotation), 0);
  const turn = compose(rotationAt(live.trayRotation, tray), inverseOf(lastRotation));
  const trayVelocity = vectorAt(trays.row(tray, TrayRecord.velocity), 0);
  for (const die of diceOf(layout, tray)) {
    const position = vectorAt(live.position, die);
    const isUnwritten = position.every(
      (value, axis) => value === dice.row(die, DieRecord.seenPosition)[axis],
    );
    const offset = isUnwritten
      ? vectorAt(dice.row(die, DieRecord.offset), 0)
      : minus(position, lastPosition);
    placeDie(layout, die, {
      offset: rotate(turn, offset),
      rotation: compose(turn, rotationAt(live.rotation, die)),
      velocity: rotate(turn, minus(vectorAt(live.velocity, die), trayVelocity)),
      spin: rotate(turn, vectorAt(live.angularVelocity, die)),
    });
  }
  stopTray(layout, tray);
}

/**
 * Packs spheres into a box from its corner at the origin, the largest first: in rows along z, those
 * in layers along y, and those in slabs along x. Returns their centres, or undefined if they do not
 * fit.
 */
export function packSpheres(radii: readonly number[], room: Vector): Vector[] | undefined {
  const centres: Vector[] = [];
  const corner = [0, 0, 0];
  let slabDepth = 0;
  let rowHeight = 0;
  for (const index of [...radii.keys()].sort((a, b) => radii[b] - radii[a] || a - b)) {
    const radius = radii[index];
    if (corner[2] + 2 * radius > room[2]) {
      corner[1] += rowHeight;
      corner[2] = rowHeight = 0;
    }
    if (corner[1] + 2 * radius > room[1]) {
      corner[0] += slabDepth;
      corner[1] = corner[2] = rowHeight = slabDepth = 0;
    }
    if (corner.some((start, axis) => start + 2 * radius > room[axis])) return undefined;
    centres[index] = [corner[0] + radius, corner[1] + radius, corner[2] + radius];
    corner[2] += 2 * radius;
    rowHeight = Math.max(rowHeight, 2 * radius);
    slabDepth = Math.max(slabDepth, 2 * radius);
  }
  return centres;
}
