// The Neo-Hookean law ψ = μ/2·(‖F‖² − d) − μ(J − 1) + λ/2·(J − 1)². It is written in the strain
// G = F − I, so that the terms which cancel at rest never appear and small strains keep their
// digits.
import { dot, LANES, lengthSquared, splat } from '../lanes/lanes';
import { atLane, Matrix, RestShape, Triple, Work } from './group';

/** a·b − c·d. */
@inline export function minor(a: Wide, b: Wide, c: Wide, d: Wide): Wide {
  return a * b - c * d;
}

/** Entry (row, column) of G = Ds·Dm⁻¹, where the columns of Ds are the changes in the edges. */
@inline function strainAt(edges: Matrix, inverse: Matrix, row: i32, column: i32): Wide {
  return (
    edges.row(0).at(row) * inverse.row(0).at(column) +
    edges.row(1).at(row) * inverse.row(1).at(column) +
    edges.row(2).at(row) * inverse.row(2).at(column)
  );
}

/** With D = C − I = tr G·I − Gᵀ + cof G, the stress is P = μ·G + s·D + λ(J − 1)·I. */
@inline function findStress(work: Work, rest: RestShape): void {
  const xx = strainAt(work.edges, rest.inverse, 0, 0);
  const xy = strainAt(work.edges, rest.inverse, 0, 1);
  const xz = strainAt(work.edges, rest.inverse, 0, 2);
  const yx = strainAt(work.edges, rest.inverse, 1, 0);
  const yy = strainAt(work.edges, rest.inverse, 1, 1);
  const yz = strainAt(work.edges, rest.inverse, 1, 2);
  const zx = strainAt(work.edges, rest.inverse, 2, 0);
  const zy = strainAt(work.edges, rest.inverse, 2, 1);
  const zz = strainAt(work.edges, rest.inverse, 2, 2);
  const one = splat<Wide>(1);
  work.deformation.x.set(xx + one, xy, xz);
  work.deformation.y.set(yx, yy + one, yz);
  work.deformation.z.set(zx, zy, zz + one);

  const minorXx = minor(yy, zz, yz, zy);
  const minorXy = minor(yz, zx, yx, zz);
  const minorXz = minor(yx, zy, yy, zx);
  const minorYy = minor(zz, xx, zx, xz);
  const minorZz = minor(xx, yy, xy, yx);
  const d = work.cofactor;
  d.x.set(minorXx + (yy + zz), minorXy - yx, minorXz - zx);
  d.y.set(minor(zy, xz, zz, xy) - xy, minorYy + (zz + xx), minor(zx, xy, zy, xx) - zy);
  d.z.set(minor(xy, yz, xz, yy) - xz, minor(xz, yx, xx, yz) - yz, minorZz + (xx + yy));

  // J − 1 = tr G + tr cof G + det G.
  const beyondTrace = minorXx + minorYy + minorZz + dot(xx, xy, xz, minorXx, minorXy, minorXz);
  const swelling = xx + yy + zz + beyondTrace;
  const mu = rest.mu;
  const bulk = rest.lambda * swelling;
  const s = bulk - mu;
  work.pressure = s;
  work.stress.x.set(mu * xx + s * d.x.x + bulk, mu * xy + s * d.x.y, mu * xz + s * d.x.z);
  work.stress.y.set(mu * yx + s * d.y.x, mu * yy + s * d.y.y + bulk, mu * yz + s * d.y.z);
  work.stress.z.set(mu * zx + s * d.z.x, mu * zy + s * d.z.y, mu * zz + s * d.z.z + bulk);

  const squared = lengthSquared(xx, xy, xz) + lengthSquared(yx, yy, yz) + lengthSquared(zx, zy, zz);
  const positive = splat<Wide>(0.5) * (mu * squared + bulk * swelling);
  work.energy += positive - mu * beyondTrace;
  work.magnitude += positive;
}

/** Changes row `first` of P so that entry (first, second) of P·Fᵀ equals its mirror image. */
@inline function removeSkew(work: Work, first: i32, second: i32): void {
  const a = work.deformation.row(first);
  const b = work.deformation.row(second);
  const stress = work.stress.row(first);
  const skew = work.stress.row(second).dot(a.x, a.y, a.z) - stress.dot(b.x, b.y, b.z);
  stress.set(stress.x + skew * b.x, stress.y + skew * b.y, stress.z + skew * b.z);
}

/**
 * P·Fᵀ is symmetric, but in a turned element rounding leaves a skew part of 1e-7·μ. That is a
 * torque, and in a stiff, free body only a little inertia resists it. This takes it out.
 */
@inline function removeTorque(work: Work): void {
  removeSkew(work, 2, 0);
  removeSkew(work, 0, 1);
  removeSkew(work, 1, 2);
}

@inline function axisToCorners(corners: Matrix, axis: i32, row: Triple, inverse: Matrix): void {
  const x = row.x;
  const y = row.y;
  const z = row.z;
  const first = inverse.row(0).dot(x, y, z);
  const second = inverse.row(1).dot(x, y, z);
  const third = inverse.row(2).dot(x, y, z);
  corners.row(0).setAt(axis, -(first + second + third));
  corners.row(1).setAt(axis, first);
  corners.row(2).setAt(axis, second);
  corners.row(3).setAt(axis, third);
}

/** Writes a row for each corner: `matrix` times the gradient of its shape function. */
@inline export function toCorners(corners: Matrix, matrix: Matrix, rest: RestShape): void {
  axisToCorners(corners, 0, matrix.x, rest.inverse);
  axisToCorners(corners, 1, matrix.y, rest.inverse);
  axisToCorners(corners, 2, matrix.z, rest.inverse);
}

/** From a group's edges, finds its energy and gradient. */
export function deform(groupWork: Work, groupRest: RestShape): void {
  for (let lane = 0; lane < 4; lane += LANES) {
    const work = atLane(groupWork, lane);
    const rest = atLane(groupRest, lane);
    findStress(work, rest);
    removeTorque(work);
    toCorners(work.gradient, work.stress, rest);
  }
}
