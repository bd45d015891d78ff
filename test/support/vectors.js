// Float64 vector arithmetic for reference values.
export const itemOf = (flat, item, dim) => Array.from(flat.slice(item * dim, (item + 1) * dim));
export const minus = (a, b) => a.map((value, axis) => value - b[axis]);
export const scaled = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
export const plus = (a, b) => a.map((value, axis) => value + b[axis]);
export const unit = (a) => scaled(a, 1 / Math.hypot(...a));

export function addInto(flat, item, vector) {
  vector.forEach((value, axis) => (flat[item * vector.length + axis] += value));
}

/** Pairs of different indices below `count`. */
export function randomPairs(random, pairs, count) {
  return Array.from({ length: pairs }, () => Math.floor(random(0, count))).flatMap((a) => [
    a,
    (a + 1 + Math.floor(random(0, count - 1))) % count,
  ]);
}
