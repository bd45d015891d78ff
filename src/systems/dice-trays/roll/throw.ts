// The throw that a seed stands for. Stored seeds rely on it, so the order of its draws is fixed.
import { TrayRecord } from '../../../../build/generated/bindings.js';
import {
  compose,
  normalised,
  rotate,
  rotationAt,
  type Quaternion,
} from '../../../geometry/rotations/quaternions.js';
import {
  AXES,
  lengthOf,
  minus,
  plus,
  times,
  vectorAt,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import type { Layout } from '../state/layout.js';
import { briefly, radiusOf, upOf, type DieStart } from '../state/placing.js';
import { avoiding, packSpheres } from '../state/room.js';
import { randomFrom, type Random } from './random.js';

/** Dice start this many radii apart, where there is room. */
const SPACINGS = [1.25, 1];

/** Every rotation is as likely as any other, which alone makes a symmetric die fair. */
function randomRotation(random: Random): Quaternion {
  for (;;) {
    const parts: Quaternion = [random(-1, 1), random(-1, 1), random(-1, 1), random(-1, 1)];
    const lengthSquared = parts.reduce((sum, part) => sum + part * part, 0);
    if (lengthSquared > 0.01 && lengthSquared < 1) return normalised(parts);
  }
}

function shuffled(items: readonly number[], random: Random): number[] {
  const keys = items.map(() => random(0, 1));
  return [...items.keys()].sort((a, b) => keys[a] - keys[b] || a - b).map((place) => items[place]);
}

/** Throws dice from under the lid at one end of their tray, along its length. By die. */
export function drawThrow(
  call: string,
  layout: Layout,
  tray: number,
  seed: string,
  thrown: readonly number[],
  others: readonly number[],
): Map<number, DieStart> {
  const random = randomFrom(seed);
  const gravity = lengthOf(vectorAt(layout.gravity, 0));
  if (!(gravity > 0))
    throw new RangeError(`${call}: gravity must not be 0, since it sets the speed of a throw`);
  const half = layout.trays.row(tray, TrayRecord.halfExtents);
  const up = upOf(layout, tray);
  const [lengthwise, crosswise] = [0, 1, 2]
    .filter((axis) => axis !== up.axis)
    .sort((a, b) => half[b] - half[a] || a - b);
  const room: Vector = [2 * half[lengthwise], 2 * half[up.axis], 2 * half[crosswise]];
  const trayRotation = rotationAt(layout.live.trayRotation, tray);
  const forward = rotate(trayRotation, times(AXES[lengthwise], random(-1, 1) < 0 ? -1 : 1));
  const down = rotate(trayRotation, times(AXES[up.axis], -up.sign));
  const across = rotate(trayRotation, AXES[crosswise]);
  const inWorld = ([x, y, z]: Vector): Vector =>
    plus(plus(times(forward, x), times(down, y)), times(across, z));

  const dice = shuffled(thrown, random);
  const radii = dice.map((die) => radiusOf(layout, die));
  const spaced = (spacing: number): number[] => radii.map((radius) => spacing * radius);
  const packed = SPACINGS.map((spacing) => packSpheres(spaced(spacing), room)).find(Boolean);
  const width = Math.max(0, ...(packed ?? []).map((centre, place) => centre[2] + radii[place]));
  const aside = random(0, room[2] - width);
  const offsetOf = (point: Vector): Vector => inWorld(minus(point, times(room, 0.5)));
  const wanted = packed?.map((centre) => plus(centre, [0, 0, aside]));
  const centres = wanted && avoiding(layout, others, { size: room, offsetOf }, radii, wanted);
  if (!centres) {
    const beside = others.length > 0 ? ` beside the ${others.length} that stay` : '';
    throw new RangeError(
      `${call}: tray ${tray} has no room to throw its ${dice.length} dice${beside}, each of which must be free to turn; its halfExtents are [${briefly(half.subarray(0, 3))}]`,
    );
  }
  const speed = Math.sqrt(gravity * room[0]);
  return new Map(
    dice.map((die, place) => {
      const spin = (0.3 * speed) / radii[place];
      return [
        die,
        {
          offset: offsetOf(centres[place]),
          rotation: compose(trayRotation, randomRotation(random)),
          velocity: times(inWorld([random(0.4, 0.8), random(0, 0.2), random(-0.25, 0.25)]), speed),
          spin: inWorld([random(-spin, spin), random(-spin, spin), random(-spin, spin)]),
        },
      ];
    }),
  );
}
