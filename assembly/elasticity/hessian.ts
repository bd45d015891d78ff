// ∂²ψ/∂F² = μ·Id + λ·vec(C)vec(C)ᵀ + s·∂²J/∂F². With g the gradients of the shape functions, the
// block of corners a and b is μ(gₐ·g_b)·Id + λ(C·gₐ)(C·g_b)ᵀ − s·[F(gₐ × g_b)]×, so the 9×9 matrix
// is never formed.
import { clamp, maximum, splat, squareRoot } from '../lanes/lanes';
import {
  COFACTOR,
  FIELD,
  NORMALS,
  PAIR,
  PRESSURE,
  REST_LAMBDA,
  REST_MU,
  ROW,
  SLOPES,
  STRAIN,
  STRESS,
} from './group';
import { minor, rowTimes, toCorners } from './law';

/**
 * An upper bound on F's largest singular value, from the mean and spread of the eigenvalues of FFᵀ
 * − I. It is exact at rest.
 */
@inline function largestStretch(deformation: usize): Wide {
  const one = splat<Wide>(1);
  let trace = splat<Wide>(0);
  let squared = trace;
  for (let row = deformation; row < deformation + 3 * ROW; row += ROW) {
    for (let other = deformation; other < deformation + 3 * ROW; other += ROW) {
      let product = rowTimes(
        row,
        load<Wide>(other),
        load<Wide>(other, FIELD),
        load<Wide>(other, 2 * FIELD),
      );
      if (row == other) trace = trace + (product = product - one);
      squared = squared + product * product;
    }
  }
  const mean = trace / splat<Wide>(3);
  const spread = maximum(splat<Wide>(0), squared - mean * trace);
  return squareRoot(one + mean + squareRoot(spread / splat<Wide>(1.5)));
}

/**
 * Follows `deform`, and comes before `findPair`. Only the term in s can make the Hessian
 * indefinite, and |s|·σ is held to `limit`·μ, where σ is the largest stretch in 3D and 1 in 2D. A
 * limit of 1/(dim − 1) makes it semi-definite.
 */
export function prepareHessian(work: usize, rest: usize, dim: i32, limit: f32): void {
  for (
    const end = work + FIELD, one = splat<Wide>(1);
    work < end;
    work += sizeof<Wide>(), rest += sizeof<Wide>()
  ) {
    // C − I becomes C, and the stress makes room for the identity.
    for (let at = work; at < work + 3 * ROW; at += FIELD) {
      const identity = (at - work) & (4 * FIELD - 1) ? splat<Wide>(0) : one;
      store<Wide>(at, load<Wide>(at, COFACTOR) + identity, COFACTOR);
      store<Wide>(at, identity, STRESS);
    }
    toCorners(work + SLOPES, work + STRESS, rest);
    toCorners(work + NORMALS, work + COFACTOR, rest);
    if (limit == Infinity) continue;
    const most =
      (splat<Wide>(limit) * load<Wide>(rest, REST_MU)) /
      (dim == 2 ? one : maximum(one, largestStretch(work + STRAIN)));
    store<Wide>(work, clamp(load<Wide>(work, PRESSURE), -most, most), PRESSURE);
  }
}

/**
 * Writes the block whose rows belong to corner `first`, and whose columns belong to corner
 * `second`.
 */
export function findPair(work: usize, rest: usize, first: i32, second: i32): void {
  for (const end = work + FIELD; work < end; work += sizeof<Wide>(), rest += sizeof<Wide>()) {
    const a = work + <usize>first * ROW;
    const b = work + <usize>second * ROW;
    const ax = load<Wide>(a, SLOPES);
    const ay = load<Wide>(a, SLOPES + FIELD);
    const az = load<Wide>(a, SLOPES + 2 * FIELD);
    const bx = load<Wide>(b, SLOPES);
    const by = load<Wide>(b, SLOPES + FIELD);
    const bz = load<Wide>(b, SLOPES + 2 * FIELD);
    const crossX = minor(ay, bz, az, by);
    const crossY = minor(az, bx, ax, bz);
    const crossZ = minor(ax, by, ay, bx);
    const shear = load<Wide>(rest, REST_MU) * rowTimes(a + SLOPES, bx, by, bz);
    // Each pass does one diagonal entry, and the two entries off the diagonal that do not share its
    // axis.
    for (
      let i: usize = 0, j: usize = FIELD, k: usize = 2 * FIELD;
      i < ROW;
      i += FIELD, j = k, k = i - FIELD
    ) {
      const twist =
        load<Wide>(work, PRESSURE) * rowTimes(work + STRAIN + 3 * i, crossX, crossY, crossZ);
      const lambda = load<Wide>(rest, REST_LAMBDA);
      store<Wide>(
        work + 4 * i,
        shear + lambda * (load<Wide>(a + i, NORMALS) * load<Wide>(b + i, NORMALS)),
        PAIR,
      );
      store<Wide>(
        work + 3 * j + k,
        twist + lambda * (load<Wide>(a + j, NORMALS) * load<Wide>(b + k, NORMALS)),
        PAIR,
      );
      store<Wide>(
        work + 3 * k + j,
        -twist + lambda * (load<Wide>(a + k, NORMALS) * load<Wide>(b + j, NORMALS)),
        PAIR,
      );
    }
  }
}
