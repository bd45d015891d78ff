// Quaternions (x, y, z, w) in f64, for what is done with no pack, or before anything is in one.
// What a step does with them is in assembly/geometry/rotations.
import type { Floats, Numbers } from '../../core/arguments/types.js';
import { bestOf, cross, dot, plus, times, vectorAt, type Vector } from './vectors.js';

export type Quaternion = [number, number, number, number];

export const NO_ROTATION: Quaternion = [0, 0, 0, 1];

export function normalised([x, y, z, w]: Quaternion): Quaternion {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / length, y / length, z / length, w / length];
}

export function rotationAt(array: ArrayLike<number>, index: number): Quaternion {
  const at = 4 * index;
  return normalised([array[at], array[at + 1], array[at + 2], array[at + 3]]);
}

export const inverseOf = ([x, y, z, w]: Quaternion): Quaternion => [-x, -y, -z, w];

/** The rotation `second` after `first`. */
export function compose(second: Quaternion, first: Quaternion): Quaternion {
  const a = vectorAt(second, 0);
  const b = vectorAt(first, 0);
  const vector = plus(plus(times(b, second[3]), times(a, first[3])), cross(a, b));
  return [...vector, second[3] * first[3] - dot(a, b)];
}

export function rotate(rotation: Quaternion, vector: Vector): Vector {
  const axis = vectorAt(rotation, 0);
  const swing = times(cross(axis, vector), 2);
  return plus(plus(vector, times(swing, rotation[3])), cross(axis, swing));
}

/** The rotation that takes the world's axes to three orthonormal ones. */
export function rotationOnto(x: Vector, y: Vector, z: Vector): Quaternion {
  // Each is the quaternion times four of one of its own components. The largest is the most exact.
  const multiples: Quaternion[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  return normalised(multiples[bestOf([0, 1, 2, 3], (part) => multiples[part][part])]);
}

/**
 * Writes `scale` times a rotation matrix at `at`, with its columns four floats apart. The
 * quaternion starts at `first`, and may have any length. Zeros give no rotation.
 */
export function writeRotation(
  out: Floats,
  at: number,
  scale: number,
  quaternions: Numbers,
  first: number,
): void {
  const x = quaternions[first];
  const y = quaternions[first + 1];
  const z = quaternions[first + 2];
  const w = quaternions[first + 3];
  const squared = x * x + y * y + z * z + w * w;
  const factor = squared > 0 ? (2 * scale) / squared : 0;
  out[at] = scale - factor * (y * y + z * z);
  out[at + 1] = factor * (x * y + z * w);
  out[at + 2] = factor * (x * z - y * w);
  out[at + 4] = factor * (x * y - z * w);
  out[at + 5] = scale - factor * (x * x + z * z);
  out[at + 6] = factor * (y * z + x * w);
  out[at + 8] = factor * (x * z + y * w);
  out[at + 9] = factor * (y * z - x * w);
  out[at + 10] = scale - factor * (x * x + y * y);
}
