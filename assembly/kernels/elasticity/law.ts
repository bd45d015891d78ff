// The Neo-Hookean law ψ = μ/2·(‖F‖² − d) − μ(J − 1) + λ/2·(J − 1)². It is written in the strain
// G = F − I, so that the terms which cancel at rest never appear and small strains keep their
// digits.
import { dot, LANES, lengthSquared, splat } from '../../core/lanes/lanes';
import { atLane, Matrix, RestShape, Triple, Work } from './group';

/** a·b − c·d. */
@inline export function minor(a: Wide, b: Wide, c: Wide, d: Wide): Wide {
  return a * b - c * d;
}

/** Entry (row, column) of G = Ds·Dm⁻¹, where the columns of Ds are the changes in the edges. */
@inline function strainAt(work: Work, rest: RestShape, dim: i32, row: i32, column: i32): Wide {
  const edges = work.edges;
  const inverse = rest.inverse;
  const ofTwoEdges =
    edges.row(0).at(row) * inverse.row(0).at(column) +
    edges.row(1).at(row) * inverse.row(1).at(column);
  if (dim == 2) return ofTwoEdges;
  return ofTwoEdges + edges.row(2).at(row) * inverse.row(2).at(column);
}

/**
 * Adds V·ψ, given ‖G‖², V·λ(J − 1)² and J − 1 − tr G. Returns the terms that are never negative, of
 * which the rest cancels a part.
 */
@inline function addEnergy(
  work: Work,
  rest: RestShape,
  squared: Wide,
  bulkTerm: Wide,
  beyondTrace: Wide,
): Wide {
  const mu = rest.mu;
  const positive = splat<Wide>(0.5) * (mu * squared + bulkTerm);
  work.energy += positive - mu * beyondTrace;
  return positive;
}

/**
 * With D = C − I = tr G·I − Gᵀ + cof G, the stress is P = μ·G + s·D + λ(J − 1)·I. Only if
 * `keepsAll` does it write more than the energy and the stress.
 */
@inline export function findStress(work: Work, rest: RestShape, keepsAll: bool): void {
  const xx = strainAt(work, rest, 3, 0, 0);
  const xy = strainAt(work, rest, 3, 0, 1);
  const xz = strainAt(work, rest, 3, 0, 2);
  const yx = strainAt(work, rest, 3, 1, 0);
  const yy = strainAt(work, rest, 3, 1, 1);
  const yz = strainAt(work, rest, 3, 1, 2);
  const zx = strainAt(work, rest, 3, 2, 0);
  const zy = strainAt(work, rest, 3, 2, 1);
  const zz = strainAt(work, rest, 3, 2, 2);

  const minorXx = minor(yy, zz, yz, zy);
  const minorXy = minor(yz, zx, yx, zz);
  const minorXz = minor(yx, zy, yy, zx);
  const minorYy = minor(zz, xx, zx, xz);
  const minorZz = minor(xx, yy, xy, yx);

  // J − 1 = tr G + tr cof G + det G.
  const beyondTrace = minorXx + minorYy + minorZz + dot(xx, xy, xz, minorXx, minorXy, minorXz);
  const swelling = xx + yy + zz + beyondTrace;
  const squared = lengthSquared(xx, xy, xz) + lengthSquared(yx, yy, yz) + lengthSquared(zx, zy, zz);
  const mu = rest.mu;
  const bulk = rest.lambda * swelling;
  const s = bulk - mu;
  const magnitude = addEnergy(work, rest, squared, bulk * swelling, beyondTrace);

  const dXx = minorXx + (yy + zz);
  const dXy = minorXy - yx;
  const dXz = minorXz - zx;
  if (keepsAll) work.cofactor.x.set(dXx, dXy, dXz);
  work.stress.x.set(mu * xx + s * dXx + bulk, mu * xy + s * dXy, mu * xz + s * dXz);
  const dYx = minor(zy, xz, zz, xy) - xy;
  const dYy = minorYy + (zz + xx);
  const dYz = minor(zx, xy, zy, xx) - zy;
  if (keepsAll) work.cofactor.y.set(dYx, dYy, dYz);
  work.stress.y.set(mu * yx + s * dYx, mu * yy + s * dYy + bulk, mu * yz + s * dYz);
  const dZx = minor(xy, yz, xz, yy) - xz;
  const dZy = minor(xz, yx, xx, yz) - yz;
  const dZz = minorZz + (xx + yy);
  if (keepsAll) work.cofactor.z.set(dZx, dZy, dZz);
  work.stress.z.set(mu * zx + s * dZx, mu * zy + s * dZy, mu * zz + s * dZz + bulk);

  if (keepsAll) {
    const one = splat<Wide>(1);
    work.deformation.x.set(xx + one, xy, xz);
    work.deformation.y.set(yx, yy + one, yz);
    work.deformation.z.set(zx, zy, zz + one);
    work.pressure = s;
    work.magnitude += magnitude;
  }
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

/** From a group's edges, finds its energy, its gradient, and what its Hessian needs. */
export function deform(groupWork: Work, groupRest: RestShape): void {
  for (let lane = 0; lane < 4; lane += LANES) {
    const work = atLane(groupWork, lane);
    const rest = atLane(groupRest, lane);
    findStress(work, rest, true);
    removeTorque(work);
    toCorners(work.gradient, work.stress, rest);
  }
}

/**
 * The energy and the gradient alone, of one `Wide` of tetrahedra. It leaves in the torque of
 * rounding, which takes a fifth of the arithmetic to remove.
 */
@inline export function deformTetrahedra(work: Work, rest: RestShape): void {
  findStress(work, rest, false);
  toCorners(work.gradient, work.stress, rest);
}

@inline function planeAxisToCorners(
  work: Work,
  rest: RestShape,
  axis: i32,
  x: Wide,
  y: Wide,
): void {
  const first = rest.inverse.x.x * x + rest.inverse.x.y * y;
  const second = rest.inverse.y.x * x + rest.inverse.y.y * y;
  work.gradient.row(0).setAt(axis, -(first + second));
  work.gradient.row(1).setAt(axis, first);
  work.gradient.row(2).setAt(axis, second);
}

/**
 * The energy and the gradient alone, of one `Wide` of triangles: `findStress` and, if asked,
 * `removeTorque`, without the three quarters of their terms that are 0 in the plane.
 */
@inline export function deformTriangles(
  work: Work,
  rest: RestShape,
  removesTorque: bool,
): void {
  const xx = strainAt(work, rest, 2, 0, 0);
  const xy = strainAt(work, rest, 2, 0, 1);
  const yx = strainAt(work, rest, 2, 1, 0);
  const yy = strainAt(work, rest, 2, 1, 1);
  const beyondTrace = minor(xx, yy, xy, yx);
  const swelling = xx + yy + beyondTrace;
  const mu = rest.mu;
  const bulk = rest.lambda * swelling;
  const s = bulk - mu;
  addEnergy(work, rest, xx * xx + xy * xy + (yx * yx + yy * yy), bulk * swelling, beyondTrace);

  let stressXx = mu * xx + s * yy + bulk;
  let stressXy = mu * xy - s * yx;
  const stressYx = mu * yx - s * xy;
  const stressYy = mu * yy + s * xx + bulk;
  if (removesTorque) {
    const stretchX = xx + splat<Wide>(1);
    const stretchY = yy + splat<Wide>(1);
    const skew = stressYx * stretchX + stressYy * xy - (stressXx * yx + stressXy * stretchY);
    stressXx += skew * yx;
    stressXy += skew * stretchY;
  }
  planeAxisToCorners(work, rest, 0, stressXx, stressXy);
  planeAxisToCorners(work, rest, 1, stressYx, stressYy);
}
