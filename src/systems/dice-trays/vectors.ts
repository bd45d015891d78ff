// Vectors and quaternions in f64, from operations that every engine rounds alike.

export type Vector = [number, number, number];
export type Quaternion = [number, number, number, number];

export const AXES: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
export const ORIGIN: Vector = [0, 0, 0];
export const NO_ROTATION: Quaternion = [0, 0, 0, 1];

export const plus = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Vector, factor: number): Vector => [
  a[0] * factor,
  a[1] * factor,
  a[2] * factor,
];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const lengthOf = (a: Vector): number => Math.sqrt(dot(a, a));
export const unit = (a: Vector): Vector => times(a, 1 / lengthOf(a));
export const meanOf = (list: readonly Vector[]): Vector =>
  times(list.reduce(plus), 1 / list.length);

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The index of the first item with the highest score. */
export function bestOf<T>(items: readonly T[], score: (item: T) => number): number {
  let best = 0;
  let bestScore = -Infinity;
  items.forEach((item, index) => {
    const own = score(item);
    if (own > bestScore) [best, bestScore] = [index, own];
  });
  return best;
}

export function vectorAt(array: ArrayLike<number>, index: number): Vector {
  return [array[3 * index], array[3 * index + 1], array[3 * index + 2]];
}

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
