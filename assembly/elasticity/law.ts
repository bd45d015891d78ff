// The Neo-Hookean law ψ = μ/2·(‖F‖² − d) − μ(J − 1) + λ/2·(J − 1)², written in G = F − I so that
// the terms which cancel at rest never appear.
import { dot, lengthSquared, splat } from '../lanes/lanes';
import {
  COFACTOR,
  EDGES,
  ENERGY,
  FIELD,
  GRADIENT,
  MAGNITUDE,
  PRESSURE,
  REST_INVERSE,
  REST_LAMBDA,
  REST_MU,
  ROW,
  STRAIN,
  STRESS,
} from './group';

/** a·b − c·d. */
@inline export function minor(a: Wide, b: Wide, c: Wide, d: Wide): Wide {
  return a * b - c * d;
}

/** One row of a matrix, times a vector. */
@inline export function rowTimes(row: usize, x: Wide, y: Wide, z: Wide): Wide {
  return dot(load<Wide>(row), load<Wide>(row, FIELD), load<Wide>(row, 2 * FIELD), x, y, z);
}

function findStrain(work: usize, rest: usize): void {
  const x0 = load<Wide>(rest, REST_INVERSE);
  const y0 = load<Wide>(rest, REST_INVERSE + FIELD);
  const z0 = load<Wide>(rest, REST_INVERSE + 2 * FIELD);
  const x1 = load<Wide>(rest, REST_INVERSE + ROW);
  const y1 = load<Wide>(rest, REST_INVERSE + ROW + FIELD);
  const z1 = load<Wide>(rest, REST_INVERSE + ROW + 2 * FIELD);
  const x2 = load<Wide>(rest, REST_INVERSE + 2 * ROW);
  const y2 = load<Wide>(rest, REST_INVERSE + 2 * ROW + FIELD);
  const z2 = load<Wide>(rest, REST_INVERSE + 2 * ROW + 2 * FIELD);
  for (let axis = work, row = work; axis < work + ROW; axis += FIELD, row += ROW) {
    const first = load<Wide>(axis, EDGES);
    const second = load<Wide>(axis, EDGES + ROW);
    const third = load<Wide>(axis, EDGES + 2 * ROW);
    store<Wide>(row, dot(first, second, third, x0, x1, x2), STRAIN);
    store<Wide>(row, dot(first, second, third, y0, y1, y2), STRAIN + FIELD);
    store<Wide>(row, dot(first, second, third, z0, z1, z2), STRAIN + 2 * FIELD);
  }
}

/** With D = C − I = tr G·I − Gᵀ + cof G, the stress is P = μ(G − D) + λ(J − 1)·C. */
function findStress(work: usize, rest: usize): void {
  const xx = load<Wide>(work, STRAIN);
  const xy = load<Wide>(work, STRAIN + FIELD);
  const xz = load<Wide>(work, STRAIN + 2 * FIELD);
  const yx = load<Wide>(work, STRAIN + 3 * FIELD);
  const yy = load<Wide>(work, STRAIN + 4 * FIELD);
  const yz = load<Wide>(work, STRAIN + 5 * FIELD);
  const zx = load<Wide>(work, STRAIN + 6 * FIELD);
  const zy = load<Wide>(work, STRAIN + 7 * FIELD);
  const zz = load<Wide>(work, STRAIN + 8 * FIELD);
  const minorXx = minor(yy, zz, yz, zy);
  const minorXy = minor(yz, zx, yx, zz);
  const minorXz = minor(yx, zy, yy, zx);
  const minorYy = minor(zz, xx, zx, xz);
  const minorZz = minor(xx, yy, xy, yx);
  store<Wide>(work, minorXx + (yy + zz), COFACTOR);
  store<Wide>(work, minorXy - yx, COFACTOR + FIELD);
  store<Wide>(work, minorXz - zx, COFACTOR + 2 * FIELD);
  store<Wide>(work, minor(zy, xz, zz, xy) - xy, COFACTOR + 3 * FIELD);
  store<Wide>(work, minorYy + (zz + xx), COFACTOR + 4 * FIELD);
  store<Wide>(work, minor(zx, xy, zy, xx) - zy, COFACTOR + 5 * FIELD);
  store<Wide>(work, minor(xy, yz, xz, yy) - xz, COFACTOR + 6 * FIELD);
  store<Wide>(work, minor(xz, yx, xx, yz) - yz, COFACTOR + 7 * FIELD);
  store<Wide>(work, minorZz + (xx + yy), COFACTOR + 8 * FIELD);
  const beyondTrace = minorXx + minorYy + minorZz + dot(xx, xy, xz, minorXx, minorXy, minorXz);
  const swelling = xx + yy + zz + beyondTrace;
  const half = splat<Wide>(0.5);
  const mu = load<Wide>(rest, REST_MU);
  const bulk = load<Wide>(rest, REST_LAMBDA) * swelling;
  const pressure = bulk - mu;
  let squared = splat<Wide>(0);
  for (let row = work, diagonal = work; row < work + 3 * ROW; row += ROW, diagonal += ROW + FIELD) {
    const x = load<Wide>(row, STRAIN);
    const y = load<Wide>(row, STRAIN + FIELD);
    const z = load<Wide>(row, STRAIN + 2 * FIELD);
    squared = squared + lengthSquared(x, y, z);
    store<Wide>(row, mu * x + pressure * load<Wide>(row, COFACTOR), STRESS);
    store<Wide>(row, mu * y + pressure * load<Wide>(row, COFACTOR + FIELD), STRESS + FIELD);
    store<Wide>(row, mu * z + pressure * load<Wide>(row, COFACTOR + 2 * FIELD), STRESS + 2 * FIELD);
    store<Wide>(diagonal, load<Wide>(diagonal, STRESS) + bulk, STRESS);
    store<Wide>(diagonal, load<Wide>(diagonal, STRAIN) + splat<Wide>(1), STRAIN);
  }
  const positive = half * (mu * squared + bulk * swelling);
  store<Wide>(work, load<Wide>(work, ENERGY) + (positive - mu * beyondTrace), ENERGY);
  store<Wide>(work, load<Wide>(work, MAGNITUDE) + positive, MAGNITUDE);
  store<Wide>(work, pressure, PRESSURE);
}

/**
 * P·Fᵀ is symmetric, but in a turned element rounding leaves a skew part of 1e-7·μ. That is a
 * torque, and in a stiff, free body only a little inertia resists it. This takes it out.
 */
function removeTorque(work: usize): void {
  for (
    let first = work + 2 * ROW, second = work;
    second < work + 3 * ROW;
    first = second, second += ROW
  ) {
    const ax = load<Wide>(first, STRAIN);
    const ay = load<Wide>(first, STRAIN + FIELD);
    const az = load<Wide>(first, STRAIN + 2 * FIELD);
    const bx = load<Wide>(second, STRAIN);
    const by = load<Wide>(second, STRAIN + FIELD);
    const bz = load<Wide>(second, STRAIN + 2 * FIELD);
    const skew = rowTimes(second + STRESS, ax, ay, az) - rowTimes(first + STRESS, bx, by, bz);
    store<Wide>(first, load<Wide>(first, STRESS) + skew * bx, STRESS);
    store<Wide>(first, load<Wide>(first, STRESS + FIELD) + skew * by, STRESS + FIELD);
    store<Wide>(first, load<Wide>(first, STRESS + 2 * FIELD) + skew * bz, STRESS + 2 * FIELD);
  }
}

/** Writes a row for each corner: `matrix` times the gradient of its shape function. */
export function toCorners(rows: usize, matrix: usize, rest: usize): void {
  for (const end = rows + ROW; rows < end; rows += FIELD, matrix += ROW) {
    const x = load<Wide>(matrix);
    const y = load<Wide>(matrix, FIELD);
    const z = load<Wide>(matrix, 2 * FIELD);
    const first = rowTimes(rest + REST_INVERSE, x, y, z);
    const second = rowTimes(rest + REST_INVERSE + ROW, x, y, z);
    const third = rowTimes(rest + REST_INVERSE + 2 * ROW, x, y, z);
    store<Wide>(rows, -(first + second + third));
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
