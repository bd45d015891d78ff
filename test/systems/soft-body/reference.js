// The same physics in float64, written plainly and apart from the package: F from the positions,
// the element Hessian by differences of the gradient, and Newton's method with a banded Cholesky
// solve from the current positions.
const range = (length) => Array.from({ length }, (_, index) => index);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + (a.length > 2 ? a[2] * b[2] : 0);
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const cofactors = (m) =>
  m.length === 2
    ? [
        [m[1][1], -m[1][0]],
        [-m[0][1], m[0][0]],
      ]
    : [cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])];
const pick = (value, index) => (typeof value === 'number' ? value : value[index]);

/**
 * Each element's coordinates, volume, and a function from those coordinates' values to its energy
 * and gradient.
 */
export function elementsOf({ dim, position, elements, youngsModulus, poissonRatio }) {
  const axes = range(dim);
  const edgesOf = (x) =>
    axes.map((axis) => axes.map((edge) => x[dim * (edge + 1) + axis] - x[axis]));
  const F = axes.map(() => axes.map(() => 0.5));
  return range(elements.length / (dim + 1)).map((element) => {
    const coordinates = range(dim + 1).flatMap((corner) =>
      axes.map((axis) => dim * elements[element * (dim + 1) + corner] + axis),
    );
    const rest = edgesOf(coordinates.map((index) => position[index]));
    const determinant = dot(rest[0], cofactors(rest)[0]);
    const inverse = axes.map((column) => cofactors(rest).map((row) => row[column] / determinant));
    const volume = Math.abs(determinant) / (dim === 2 ? 2 : 6);
    const modulus = pick(youngsModulus, element);
    const ratio = pick(poissonRatio, element);
    const mu = modulus / (2 * (1 + ratio));
    const lambda = (modulus * ratio) / ((1 + ratio) * (1 - 2 * ratio));
    function law(x) {
      const gradient = new Array(x.length).fill(0);
      for (let i = 0; i < dim; i++) {
        for (let j = 0; j < dim; j++) {
          F[i][j] = 0;
          for (let edge = 0; edge < dim; edge++)
            F[i][j] += (x[dim * (edge + 1) + i] - x[i]) * inverse[edge][j];
        }
      }
      const c = cofactors(F);
      const swelling = dot(F[0], c[0]) - 1;
      let squared = 0;
      for (let i = 0; i < dim; i++) {
        for (let j = 0; j < dim; j++) {
          const stress = volume * (mu * F[i][j] + (lambda * swelling - mu) * c[i][j]);
          squared += F[i][j] * F[i][j];
          for (let edge = 0; edge < dim; edge++) {
            gradient[dim * (edge + 1) + i] += stress * inverse[edge][j];
            gradient[i] -= stress * inverse[edge][j];
          }
        }
      }
      return {
        energy:
          volume *
          ((mu / 2) * (squared - dim) - mu * swelling + (lambda / 2) * swelling * swelling),
        gradient,
      };
    }
    return { coordinates, volume, law };
  });
}

/**
 * The rows of the derivative of `law`'s gradient. An element's is quadratic in any one coordinate,
 * so central differences are exact.
 */
export function hessianOf(law, x, step) {
  return x.map((value, moved) => {
    x[moved] = value + step;
    const ahead = law(x).gradient;
    x[moved] = value - step;
    const behind = law(x).gradient;
    x[moved] = value;
    for (let index = 0; index < x.length; index++)
      ahead[index] = (ahead[index] - behind[index]) / (2 * step);
    return ahead;
  });
}

/** Boxes are not rotated, and grids are left to the tests that sample a plane. */
function distanceTo(obstacle, point) {
  const from = (origin) => point.map((value, axis) => value - origin[axis]);
  const length = (vector) => Math.sqrt(dot(vector, vector));
  let distance;
  if (obstacle.type === 'plane')
    distance = dot(from(obstacle.point), obstacle.normal) / length(obstacle.normal);
  if (obstacle.type === 'sphere') distance = length(from(obstacle.center)) - obstacle.radius;
  if (obstacle.type === 'capsule') {
    const axis = obstacle.end.map((value, index) => value - obstacle.start[index]);
    const offset = from(obstacle.start);
    const along = Math.min(1, Math.max(0, dot(offset, axis) / dot(axis, axis)));
    distance = length(offset.map((value, index) => value - along * axis[index])) - obstacle.radius;
  }
  if (obstacle.type === 'box') {
    const past = from(obstacle.center).map(
      (value, axis) => Math.abs(value) - obstacle.halfExtents[axis],
    );
    distance = length(past.map((value) => Math.max(value, 0))) + Math.min(0, Math.max(...past));
  }
  return obstacle.inside ? -distance : distance;
}

/**
 * Solves with a symmetric band matrix, whose entry (i, j ≤ i) is `matrix[i * band + j]`. Undefined
 * unless it is positive definite.
 */
function solve(matrix, band, right) {
  const x = right.slice();
  for (let i = 0; i < x.length; i++) {
    const first = Math.max(0, i - band);
    const row = i * band;
    for (let j = first; j <= i; j++) {
      let sum = matrix[row + j];
      for (let k = first; k < j; k++) sum -= matrix[row + k] * matrix[j * band + k];
      if (j === i && !(sum > 0)) return undefined;
      matrix[row + j] = j < i ? sum / matrix[j * band + j] : Math.sqrt(sum);
      x[i] = j < i ? x[i] - matrix[row + j] * x[j] : x[i] / matrix[row + j];
    }
  }
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= matrix[i * band + i];
    for (let j = Math.max(0, i - band); j < i; j++) x[j] -= matrix[i * band + j] * x[i];
  }
  return x;
}

/** Takes the options of `SoftBody`, and has its arrays. */
export class ReferenceBody {
  constructor(options) {
    const { dim, position, velocity, density, pinned = [] } = (this.options = options);
    this.position = Float64Array.from(position);
    this.velocity = Float64Array.from(velocity ?? position.map(() => 0));
    this.force = new Float64Array(position.length);
    this.mass = new Float64Array(position.length / dim);
    this.pinTargets = Float64Array.from(
      [...pinned].flatMap((vertex) => range(dim).map((axis) => position[dim * vertex + axis])),
    );
    this.elements = elementsOf(options);
    this.elements.forEach(({ coordinates, volume }, element) => {
      for (const index of coordinates)
        if (index % dim === 0)
          this.mass[index / dim] += (pick(density, element) * volume) / (dim + 1);
    });
    this.pinOf = new Map(
      [...pinned].flatMap((vertex, pin) =>
        range(dim).map((axis) => [dim * vertex + axis, dim * pin + axis]),
      ),
    );
    this.band = this.elements.reduce(
      (most, { coordinates }) =>
        Math.max(most, Math.max(...coordinates) - Math.min(...coordinates)),
      0,
    );
    this.tiny = 1e-6 * this.elements[0].volume ** (1 / dim);
  }

  /**
   * The objective of a step of `dt` at `x`, and its gradient. Its Hessian is added to `matrix`, if
   * that is given.
   */
  objective(x, dt, matrix) {
    const {
      dim,
      gravity = [0, 0, 0],
      pinStiffness = 0,
      obstacles = [],
      contactStiffness,
    } = this.options;
    const gradient = new Float64Array(x.length);
    let energy = 0;
    const addTerm = (coordinates, term, hessian) => {
      energy += term.energy;
      for (let i = 0; i < coordinates.length; i++) {
        gradient[coordinates[i]] += term.gradient[i];
        for (let j = 0; matrix && j < coordinates.length; j++) {
          if (coordinates[j] <= coordinates[i])
            matrix[coordinates[i] * this.band + coordinates[j]] += hessian[i][j];
        }
      }
    };
    const addSpring = (index, stiffness, stretch) =>
      addTerm(
        [index],
        { energy: (stiffness * stretch ** 2) / 2, gradient: [stiffness * stretch] },
        [[stiffness]],
      );
    for (const { coordinates, law } of this.elements) {
      const values = coordinates.map((index) => x[index]);
      addTerm(coordinates, law(values), matrix && hessianOf(law, values, 1e4 * this.tiny));
    }
    x.forEach((value, index) => {
      const mass = this.mass[Math.floor(index / dim)];
      const load = mass * gravity[index % dim] + this.force[index];
      addSpring(index, mass / dt ** 2, value - this.position[index] - dt * this.velocity[index]);
      addTerm([index], { energy: -load * (value - this.position[index]), gradient: [-load] }, [
        [0],
      ]);
      if (this.pinOf.has(index))
        addSpring(index, pinStiffness, value - this.pinTargets[this.pinOf.get(index)]);
    });
    this.mass.forEach((mass, vertex) =>
      obstacles.forEach((obstacle) => {
        const coordinates = range(dim).map((axis) => dim * vertex + axis);
        const point = coordinates.map((index) => x[index]);
        const weight = contactStiffness * mass;
        if (distanceTo(obstacle, point) >= 0) return;
        const law = (at) => {
          const depth = distanceTo(obstacle, at);
          const moved = (axis, change) =>
            distanceTo(
              obstacle,
              at.map((value, each) => (each === axis ? value + change : value)),
            );
          return {
            energy: (weight * depth ** 2) / 2,
            gradient: at.map(
              (_, axis) =>
                (weight * depth * (moved(axis, this.tiny) - moved(axis, -this.tiny))) /
                (2 * this.tiny),
            ),
          };
        };
        addTerm(coordinates, law(point), matrix && hessianOf(law, point, 10 * this.tiny));
      }),
    );
    return { energy, gradient };
  }

  step(dt) {
    const held = this.options.pinStiffness === undefined ? [...this.pinOf.keys()] : [];
    const {
      band,
      mass,
      options: { dim },
    } = this;
    let x = this.position.slice();
    for (const index of held) x[index] = this.pinTargets[this.pinOf.get(index)];
    for (let iteration = 0; ; iteration++) {
      if (iteration === 300) throw new Error('the reference did not converge');
      const matrix = new Float64Array(x.length * (band + 1));
      const { energy, gradient } = this.objective(x, dt, matrix);
      for (const index of held) [matrix[index * (band + 1)], gradient[index]] = [1e30, 0];
      let change;
      for (let shift = 0; !change; shift = 4 * shift + 0.25) {
        const shifted = matrix.slice();
        for (let index = 0; index < x.length; index++)
          shifted[index * (band + 1)] += (shift * mass[Math.floor(index / dim)]) / dt ** 2;
        change = solve(shifted, band, gradient);
      }
      const size = Math.max(...change.map(Math.abs));
      const movedBy = (length) => x.map((value, index) => value - length * change[index]);
      const descent = change.reduce((sum, value, index) => sum + value * gradient[index], 0);
      let length = 1;
      while (
        length * size > 100 * this.tiny &&
        this.objective(movedBy(length), dt).energy > energy - 0.01 * length * descent
      )
        length /= 2;
      x = movedBy(length);
      if (size < this.tiny / 10) break;
    }
    this.velocity.set(x.map((value, index) => (value - this.position[index]) / dt));
    this.position.set(x);
  }
}
