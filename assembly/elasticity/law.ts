// The Neo-Hookean law ψ = μ/2·(‖F‖² − d) − μ(J − 1) + λ/2·(J − 1)², written in G = F − I so that the terms which
// cancel at rest never appear.
import { add, addProduct, dot, lengthSquared, multiply, negate, splat, subtract } from '../lanes/lanes';
import { COFACTOR, EDGES, ENERGY, FIELD, GRADIENT, MAGNITUDE, PRESSURE, REST_INVERSE, REST_LAMBDA, REST_MU, ROW, STRAIN, STRESS } from './group';

/** a·b − c·d. */
@inline export function minor(a: Wide, b: Wide, c: Wide, d: Wide): Wide {
  return subtract(multiply(a, b), multiply(c, d));
}

/** One row of a matrix, times a vector. */
@inline export function rowTimes(row: usize, x: Wide, y: Wide, z: Wide): Wide {
  return dot(load<Wide>(row), load<Wide>(row, FIELD), load<Wide>(row, 2 * FIELD), x, y, z);
}

function findStrain(work: usize, rest: usize): void {
  const x0 = load<Wide>(rest, REST_INVERSE), y0 = load<Wide>(rest, REST_INVERSE + FIELD), z0 = load<Wide>(rest, REST_INVERSE + 2 * FIELD);
  const x1 = load<Wide>(rest, REST_INVERSE + ROW), y1 = load<Wide>(rest, REST_INVERSE + ROW + FIELD);
  const z1 = load<Wide>(rest, REST_INVERSE + ROW + 2 * FIELD);
  const x2 = load<Wide>(rest, REST_INVERSE + 2 * ROW), y2 = load<Wide>(rest, REST_INVERSE + 2 * ROW + FIELD);
  const z2 = load<Wide>(rest, REST_INVERSE + 2 * ROW + 2 * FIELD);
  for (let axis = work, row = work; axis < work + ROW; axis += FIELD, row += ROW) {
    const first = load<Wide>(axis, EDGES), second = load<Wide>(axis, EDGES + ROW), third = load<Wide>(axis, EDGES + 2 * ROW);
    store<Wide>(row, dot(first, second, third, x0, x1, x2), STRAIN);
    store<Wide>(row, dot(first, second, third, y0, y1, y2), STRAIN + FIELD);
    store<Wide>(row, dot(first, second, third, z0, z1, z2), STRAIN + 2 * FIELD);
  }
}

/** With D = C − I = tr G·I − Gᵀ + cof G, the stress is P = μ(G − D) + λ(J − 1)·C. */
function findStress(work: usize, rest: usize): void {
  const xx = load<Wide>(work, STRAIN), xy = load<Wide>(work, STRAIN + FIELD), xz = load<Wide>(work, STRAIN + 2 * FIELD);
  const yx = load<Wide>(work, STRAIN + 3 * FIELD), yy = load<Wide>(work, STRAIN + 4 * FIELD), yz = load<Wide>(work, STRAIN + 5 * FIELD);
  const zx = load<Wide>(work, STRAIN + 6 * FIELD), zy = load<Wide>(work, STRAIN + 7 * FIELD), zz = load<Wide>(work, STRAIN + 8 * FIELD);
  const minorXx = minor(yy, zz, yz, zy), minorXy = minor(yz, zx, yx, zz), minorXz = minor(yx, zy, yy, zx);
  const minorYy = minor(zz, xx, zx, xz), minorZz = minor(xx, yy, xy, yx);
  store<Wide>(work, add(minorXx, add(yy, zz)), COFACTOR);
  store<Wide>(work, subtract(minorXy, yx), COFACTOR + FIELD);
  store<Wide>(work, subtract(minorXz, zx), COFACTOR + 2 * FIELD);
  store<Wide>(work, subtract(minor(zy, xz, zz, xy), xy), COFACTOR + 3 * FIELD);
  store<Wide>(work, add(minorYy, add(zz, xx)), COFACTOR + 4 * FIELD);
  store<Wide>(work, subtract(minor(zx, xy, zy, xx), zy), COFACTOR + 5 * FIELD);
  store<Wide>(work, subtract(minor(xy, yz, xz, yy), xz), COFACTOR + 6 * FIELD);
  store<Wide>(work, subtract(minor(xz, yx, xx, yz), yz), COFACTOR + 7 * FIELD);
  store<Wide>(work, add(minorZz, add(xx, yy)), COFACTOR + 8 * FIELD);
  const beyondTrace = add(add(add(minorXx, minorYy), minorZz), dot(xx, xy, xz, minorXx, minorXy, minorXz));
  const swelling = add(add(add(xx, yy), zz), beyondTrace), half = splat<Wide>(0.5);
  const mu = load<Wide>(rest, REST_MU), bulk = multiply(load<Wide>(rest, REST_LAMBDA), swelling), pressure = subtract(bulk, mu);
  let squared = splat<Wide>(0);
  for (let row = work, diagonal = work; row < work + 3 * ROW; row += ROW, diagonal += ROW + FIELD) {
    const x = load<Wide>(row, STRAIN), y = load<Wide>(row, STRAIN + FIELD), z = load<Wide>(row, STRAIN + 2 * FIELD);
    squared = add(squared, lengthSquared(x, y, z));
    store<Wide>(row, addProduct(multiply(mu, x), pressure, load<Wide>(row, COFACTOR)), STRESS);
    store<Wide>(row, addProduct(multiply(mu, y), pressure, load<Wide>(row, COFACTOR + FIELD)), STRESS + FIELD);
    store<Wide>(row, addProduct(multiply(mu, z), pressure, load<Wide>(row, COFACTOR + 2 * FIELD)), STRESS + 2 * FIELD);
    store<Wide>(diagonal, add(load<Wide>(diagonal, STRESS), bulk), STRESS);
    store<Wide>(diagonal, add(load<Wide>(diagonal, STRAIN), splat<Wide>(1)), STRAIN);
  }
  const positive = multiply(half, addProduct(multiply(mu, squared), bulk, swelling));
  store<Wide>(work, add(load<Wide>(work, ENERGY), subtract(positive, multiply(mu, beyondTrace))), ENERGY);
  store<Wide>(work, add(load<Wide>(work, MAGNITUDE), positive), MAGNITUDE);
  store<Wide>(work, pressure, PRESSURE);
}

/**
 * P·Fᵀ is symmetric, but in a turned element rounding leaves a skew part of 1e-7·μ. That is a torque, and
 * in a stiff, free body only a little inertia resists it. This takes it out.
 */
function removeTorque(work: usize): void {
  for (let first = work + 2 * ROW, second = work; second < work + 3 * ROW; first = second, second += ROW) {
    const ax = load<Wide>(first, STRAIN), ay = load<Wide>(first, STRAIN + FIELD), az = load<Wide>(first, STRAIN + 2 * FIELD);
    const bx = load<Wide>(second, STRAIN), by = load<Wide>(second, STRAIN + FIELD), bz = load<Wide>(second, STRAIN + 2 * FIELD);
    const skew = subtract(rowTimes(second + STRESS, ax, ay, az), rowTimes(first + STRESS, bx, by, bz));
    store<Wide>(first, addProduct(load<Wide>(first, STRESS), skew, bx), STRESS);
    store<Wide>(first, addProduct(load<Wide>(first, STRESS + FIELD), skew, by), STRESS + FIELD);
    store<Wide>(first, addProduct(load<Wide>(first, STRESS + 2 * FIELD), skew, bz), STRESS + 2 * FIELD);
  }
}

/** Writes a row for each corner: `matrix` times the gradient of its shape function. */
export function toCorners(rows: usize, matrix: usize, rest: usize): void {
  for (const end = rows + ROW; rows < end; rows += FIELD, matrix += ROW) {
    const x = load<Wide>(matrix), y = load<Wide>(matrix, FIELD), z = load<Wide>(matrix, 2 * FIELD);
    const first = rowTimes(rest + REST_INVERSE, x, y, z), second = rowTimes(rest + REST_INVERSE + ROW, x, y, z);
    const third = rowTimes(rest + REST_INVERSE + 2 * ROW, x, y, z);
    store<Wide>(rows, negate(add(add(first, second), third)));
    store<Wide>(rows, first, ROW);
    store<Wide>(rows, second, 2 * ROW);
    store<Wide>(rows, third, 3 * ROW);
  }
}

/** From a group's edges, finds its energy and gradient. */
export function deform(work: usize, rest: usize): void {
  for (let lane: usize = 0; lane < FIELD; lane += sizeof<Wide>()) {
    findStrain(work + lane, rest + lane);
    findStress(work + lane, rest + lane);
    removeTorque(work + lane);
    toCorners(work + lane + GRADIENT, work + lane + STRESS, rest + lane);
  }
}
