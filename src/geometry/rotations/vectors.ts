// Vectors in f64, from operations that every engine rounds alike.

export type Vector = [number, number, number];

export const AXES: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
export const ORIGIN: Vector = [0, 0, 0];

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
