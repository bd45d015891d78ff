// ∂²ψ/∂F² = μ·Id + λ·vec(C)vec(C)ᵀ + s·∂²J/∂F². With g the gradients of the shape functions, the
// block of corners a and b is μ(gₐ·g_b)·Id + λ(C·gₐ)(C·g_b)ᵀ − s·[F(gₐ × g_b)]×, so the 9×9 matrix
// is never formed.
import { clamp, LANES, maximum, splat, squareRoot } from '../../core/lanes/lanes';
import { atLane, Matrix, RestShape, Work } from './group';
import { minor, toCorners } from './law';

/**
 * An upper bound on F's largest singular value, from the mean and spread of the eigenvalues of
 * FFᵀ − I. It is exact at rest.
 */
@inline function largestStretch(deformation: Matrix): Wide {
  const one = splat<Wide>(1);
  let trace = splat<Wide>(0);
  let squared = splat<Wide>(0);
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 3; column++) {
      const other = deformation.row(column);
      let entry = deformation.row(row).dot(other.x, other.y, other.z);
      if (row == column) {
        entry -= one;
        trace += entry;
      }
      squared += entry * entry;
    }
  }
  const mean = trace / splat<Wide>(3);
  const spread = maximum(splat<Wide>(0), squared - mean * trace);
  return squareRoot(one + mean + squareRoot(spread / splat<Wide>(1.5)));
}

@inline function addIdentity(matrix: Matrix): void {
  const one = splat<Wide>(1);
  matrix.x.setAt(0, matrix.x.x + one);
  matrix.y.setAt(1, matrix.y.y + one);
  matrix.z.setAt(2, matrix.z.z + one);
}

/** The shape functions add up to 1, so corner 0 has minus the sum of the others' gradients. */
@inline function findSlopes(slopes: Matrix, inverse: Matrix): void {
  const a = inverse.row(0);
  const b = inverse.row(1);
  const c = inverse.row(2);
  slopes.row(0).set(-(a.x + b.x + c.x), -(a.y + b.y + c.y), -(a.z + b.z + c.z));
  slopes.row(1).set(a.x, a.y, a.z);
  slopes.row(2).set(b.x, b.y, b.z);
  slopes.row(3).set(c.x, c.y, c.z);
}

/**
 * Follows `deform`, and comes before `findBlock`. Only the term in s can make the Hessian
 * indefinite, and |s|·σ is held to `limit`·μ, where σ is the largest stretch in 3D and 1 in 2D. A
 * limit of 1/(dim − 1) makes it semi-definite.
 */
export function prepareHessian(groupWork: Work, groupRest: RestShape, dim: i32, limit: f32): void {
  for (let lane = 0; lane < 4; lane += LANES) {
    const work = atLane(groupWork, lane);
    const rest = atLane(groupRest, lane);
    addIdentity(work.cofactor);
    findSlopes(work.slopes, rest.inverse);
    toCorners(work.normals, work.cofactor, rest);
    if (limit == Infinity) continue;
    const one = splat<Wide>(1);
    const stretch = dim == 2 ? one : maximum(one, largestStretch(work.deformation));
    const most = (splat<Wide>(limit) * rest.mu) / stretch;
    work.pressure = clamp(work.pressure, -most, most);
  }
}

/** Writes `work.block`, with rows that belong to corner `first` and columns to corner `second`. */
export function findBlock(groupWork: Work, groupRest: RestShape, first: i32, second: i32): void {
  for (let lane = 0; lane < 4; lane += LANES) {
    const work = atLane(groupWork, lane);
    const rest = atLane(groupRest, lane);
    const a = work.slopes.row(first);
    const b = work.slopes.row(second);
    const shear = rest.mu * a.dot(b.x, b.y, b.z);

    const crossX = minor(a.y, b.z, a.z, b.y);
    const crossY = minor(a.z, b.x, a.x, b.z);
    const crossZ = minor(a.x, b.y, a.y, b.x);
    const twistX = work.pressure * work.deformation.x.dot(crossX, crossY, crossZ);
    const twistY = work.pressure * work.deformation.y.dot(crossX, crossY, crossZ);
    const twistZ = work.pressure * work.deformation.z.dot(crossX, crossY, crossZ);

    const lambda = rest.lambda;
    const m = work.normals.row(first);
    const n = work.normals.row(second);
    work.block.x.set(
      lambda * (m.x * n.x) + shear,
      lambda * (m.x * n.y) + twistZ,
      lambda * (m.x * n.z) - twistY,
    );
    work.block.y.set(
      lambda * (m.y * n.x) - twistZ,
      lambda * (m.y * n.y) + shear,
      lambda * (m.y * n.z) + twistX,
    );
    work.block.z.set(
      lambda * (m.z * n.x) + twistY,
      lambda * (m.z * n.y) - twistX,
      lambda * (m.z * n.z) + shear,
    );
  }
}
