import { expect } from 'vitest';

/** The shortest offset from a to b, in float64. */
export function offsetOf({ dim, position, period }, a, b) {
  return Array.from({ length: dim }, (_, axis) => {
    const offset = position[dim * b + axis] - position[dim * a + axis];
    const length = period?.[axis];
    return length > 0 && length < Infinity ? offset - length * Math.round(offset / length) : offset;
  });
}

/** Checks a list against a test of every pair. One that grazes may be on it or not. */
export function expectAllPairs(scene, list) {
  const { dim, position, radius, period } = scene;
  const count = position.length / dim;
  const items = scene.indices ?? Array.from({ length: count }, (_, item) => item);
  const listed = new Set();
  for (let entry = 0; entry < list.length; entry += 2)
    listed.add(list[entry] * count + list[entry + 1]);
  expect(listed.size, 'no pair is listed twice').toBe(list.length / 2);
  const lengths = [0, 1, 2].map((axis) => (period?.[axis] < Infinity ? period[axis] : 0));
  const graze = 1e-7 * Math.max(...lengths);
  const missing = [];
  for (const a of items) {
    for (const b of items) {
      if (a >= b) continue;
      let squared = 0;
      for (let axis = 0; axis < dim; axis++) {
        let offset = position[dim * b + axis] - position[dim * a + axis];
        if (lengths[axis]) offset -= lengths[axis] * Math.round(offset / lengths[axis]);
        squared += offset * offset;
      }
      const touching = radius[a] + radius[b];
      const gap = Math.sqrt(squared) - touching;
      const tolerance = 1e-6 * touching + 2 * graze;
      if (!(gap < tolerance)) continue;
      if (!listed.delete(a * count + b) && gap < -tolerance) missing.push([a, b]);
    }
  }
  expect(missing).toEqual([]);
  expect([...listed].map((key) => [Math.floor(key / count), key % count])).toEqual([]);
}

export const RADII = {
  equal: () => 0.5,
  like: (random) => random(0.5, 1.5),
  fivefold: (random) => random(0.2, 1),
  'a few large': (random) => 0.5 / Math.cbrt(random(20 ** -3, 1)),
  '200-fold': (random) => 0.05 * 200 ** (random(0, 1) ** 3),
  'two sizes': (random) => (random(0, 1) < 0.5 ? 0.01 : 2),
  'some points': (random) => (random(0, 1) < 0.7 ? 0 : 1.5),
};

/** Each gives a coordinate of an item, in a scene that would fill a box of that side. */
export const PLACES = {
  box: (random, side) => random(-side / 2, side / 2),
  'far outliers': (random, side, item) => (item % 500 === 7 ? random(-1e9, 1e9) : random(0, side)),
  'two clusters': (random, side, item) => random(0, 0.7 * side) + (item % 2) * 5000,
  diagonal: (random, _, item) => 0.3 * item + random(0, 1),
  sheet: (random, side, _, axis) => (axis === 0 ? 3 : random(0, 4 * side)),
  'far from the origin': (random, side) => random(0, side) - 3e7,
};

export function makeScene(random, dim, count, sizes, places) {
  const radius = Float32Array.from({ length: count }, () => RADII[sizes](random));
  const side = 2 * radius.reduce((sum, value) => sum + value ** dim, 0) ** (1 / dim);
  const position = Float32Array.from({ length: dim * count }, (_, entry) =>
    PLACES[places](random, side, Math.floor(entry / dim), entry % dim),
  );
  return { dim, position, radius, side };
}
