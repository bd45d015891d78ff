// Places and strengths that a tree code finds easy, and ones that it finds hard.

const normal = (random) => random(-1, 1) + random(-1, 1) + random(-1, 1);
const vectorOf = (dim, component) => Array.from({ length: dim }, (_, axis) => component(axis));

function direction(random, dim, length) {
  const vector = vectorOf(dim, () => normal(random));
  const scale = length / Math.hypot(...vector);
  return vector.map((component) => component * scale);
}

/** Each makes a function from an item to its position, in a scene about 100 across. */
export const PLACES = {
  box: (random, dim) => () => vectorOf(dim, () => random(0, 100)),
  clusters(random, dim) {
    const centers = Array.from({ length: 12 }, () => vectorOf(dim, () => random(0, 100)));
    return (item) => centers[item % 12].map((at) => at + normal(random) * 8 * 0.5 ** (item % 12));
  },
  lattice(_, dim, count) {
    const side = Math.ceil(count ** (1 / dim));
    return (item) =>
      vectorOf(dim, (axis) => ((Math.floor(item / side ** axis) % side) * 100) / side);
  },
  shell: (random, dim) => () => direction(random, dim, dim === 1 ? random(49, 50) : 50),
  ring: (_, dim, count) => (item) =>
    vectorOf(dim, (axis) =>
      axis < 2 ? 50 * Math.cos((2 * Math.PI * item) / count - (axis * Math.PI) / 2) : 0,
    ),
  line: (_, dim, count) => (item) => vectorOf(dim, () => (item * 64) / count),
  cusp: (random, dim) => () => direction(random, dim, 100 * random(0.05, 1) ** 3),
  'a far outlier': (random, dim) => (item) =>
    vectorOf(dim, () => (item === 1 ? 1e12 : random(0, 100))),
  'a knot in a haze': (random, dim) => (item) =>
    vectorOf(dim, () => (item % 2 ? 40 + random(0, 0.5) : random(0, 100))),
  piles(random, dim) {
    const spots = Array.from({ length: 7 }, () => vectorOf(dim, () => random(0, 100)));
    return (item) => (item % 4 ? spots[item % 7] : vectorOf(dim, () => random(0, 100)));
  },
};

export const STRENGTHS = {
  alike: () => -30,
  'of both signs': (random) => random(-1, 1),
  alternating: (_, item) => (item % 2 ? 1 : -1),
  'a few heavy': (random, item) => (item % 701 === 5 ? 1e5 : random(0, 1)),
};

export function makeScene(random, dim, count, places, strengths) {
  const placeOf = PLACES[places](random, dim, count);
  return {
    dim,
    position: Float32Array.from(Array.from({ length: count }, (_, item) => placeOf(item)).flat()),
    strength: Float32Array.from({ length: count }, (_, item) => STRENGTHS[strengths](random, item)),
  };
}

/** The whole sum, in float64. */
export function exactForces({
  dim,
  position,
  strength,
  falloff = 1,
  minDistance = 0,
  maxDistance = Infinity,
}) {
  const force = new Float64Array(position.length);
  for (let a = 0; a < strength.length; a++) {
    for (let b = 0; b < a; b++) {
      let squared = 0;
      for (let axis = 0; axis < dim; axis++)
        squared += (position[dim * b + axis] - position[dim * a + axis]) ** 2;
      const distance = Math.sqrt(squared);
      if (!(distance > 0 && distance < maxDistance)) continue;
      const softened = Math.max(distance, minDistance);
      const divisor =
        distance *
        (falloff === 1 ? softened : falloff === 2 ? softened * softened : softened ** falloff);
      for (let axis = 0; axis < dim; axis++) {
        const pull = (position[dim * b + axis] - position[dim * a + axis]) / divisor;
        force[dim * a + axis] += strength[b] * pull;
        force[dim * b + axis] -= strength[a] * pull;
      }
    }
  }
  return force;
}

/** The rms of the error, as a share of the rms of the expected values. */
export function rmsError(actual, expected) {
  const sumOfSquares = (term) => expected.reduce((sum, value, at) => sum + term(value, at) ** 2, 0);
  return Math.sqrt(
    sumOfSquares((value, at) => actual[at] - value) / sumOfSquares((value) => value),
  );
}
