// Kelvin-Voigt damping. Over a stage of h seconds it has the potential
// damping/h·(μ‖ΔE‖² + λ'/2·ΔJ²), where E = FᵀF/2 and λ' = max(λ − μ, 0) is what the law gives for
// Lamé's first constant. Neither E nor J changes in a rigid motion, however far it turns.
import { dot, LANES, lengthSquared, maximum, splat } from '../../core/lanes/lanes';
import { Row } from '../../core/lanes/rows';
import {
  atLane,
  FIELD_BYTES,
  Matrix,
  RestShape,
  Triple,
  TRIPLE_BYTES,
  Work,
  WORK_BYTES,
} from './group';
import { toCorners } from './law';

/** E and J for a group of elements. */
@unmanaged export class Strain {
  /** xx, yy and zz. */
  @inline get stretch(): Triple {
    return changetype<Triple>(this);
  }
  /** yz, zx and xy. */
  @inline get shear(): Triple {
    return changetype<Triple>(changetype<usize>(this) + TRIPLE_BYTES);
  }
  @inline get volume(): Wide {
    return load<Wide>(changetype<usize>(this), 2 * TRIPLE_BYTES);
  }
  @inline set volume(value: Wide) {
    store<Wide>(changetype<usize>(this), value, 2 * TRIPLE_BYTES);
  }
}

export const STRAIN_BYTES: usize = 2 * TRIPLE_BYTES + FIELD_BYTES;

/** Room for one strain, after the working space. */
@inline function spareStrain(work: Work): Strain {
  return changetype<Strain>(changetype<usize>(work) + WORK_BYTES);
}

@inline function halfProduct(f: Matrix, first: i32, second: i32): Wide {
  const product =
    f.x.at(first) * f.x.at(second) +
    f.y.at(first) * f.y.at(second) +
    f.z.at(first) * f.z.at(second);
  return splat<Wide>(0.5) * product;
}

/** Follows `deform`. */
@inline function findStrain(work: Work, strain: Strain): void {
  const f = work.deformation;
  strain.stretch.set(halfProduct(f, 0, 0), halfProduct(f, 1, 1), halfProduct(f, 2, 2));
  strain.shear.set(halfProduct(f, 1, 2), halfProduct(f, 2, 0), halfProduct(f, 0, 1));
  strain.volume = f.x.dot(work.cofactor.x.x + splat<Wide>(1), work.cofactor.x.y, work.cofactor.x.z);
}

@inline function lameLambda(rest: RestShape): Wide {
  return maximum(splat<Wide>(0), rest.lambda - rest.mu);
}

/** `earlier` becomes the strain now, carried on by `extrapolation` times its change. */
export function rememberStrain(groupWork: Work, earlier: Strain, extrapolation: f32): void {
  for (let lane = 0; lane < 4; lane += LANES)
    findStrain(atLane(groupWork, lane), atLane(spareStrain(groupWork), lane));
  for (let at: usize = 0; at < STRAIN_BYTES; at += sizeof<Wide>()) {
    const field = changetype<usize>(earlier) + at;
    let strain = load<Wide>(changetype<usize>(spareStrain(groupWork)) + at);
    if (extrapolation > 0) strain += splat<Wide>(extrapolation) * (strain - load<Wide>(field));
    store<Wide>(field, strain);
  }
}

@inline function addViscousRow(
  work: Work,
  axis: i32,
  twiceMu: Wide,
  bulk: Wide,
  xx: Wide,
  yy: Wide,
  zz: Wide,
  yz: Wide,
  zx: Wide,
  xy: Wide,
): void {
  const f = work.deformation.row(axis);
  const d = work.cofactor.row(axis);
  const stress = work.stress.row(axis);
  stress.set(
    stress.x + twiceMu * f.dot(xx, xy, zx) + bulk * d.x,
    stress.y + twiceMu * f.dot(xy, yy, yz) + bulk * d.y,
    stress.z + twiceMu * f.dot(zx, yz, zz) + bulk * d.z,
  );
  // The cofactor is stored less the identity.
  stress.setAt(axis, stress.at(axis) + bulk);
}

/**
 * Follows `findStress`. Adds viscosity·(2μ·F·ΔE + λ'·ΔJ·C) to the stress, and returns the
 * potential. With `remembers`, the strain now becomes the earlier one.
 */
@inline export function addViscousStress(
  work: Work,
  rest: RestShape,
  earlier: Strain,
  viscosity: f32,
  remembers: bool,
): Wide {
  const now = spareStrain(work);
  findStrain(work, now);
  const xx = now.stretch.x - earlier.stretch.x;
  const yy = now.stretch.y - earlier.stretch.y;
  const zz = now.stretch.z - earlier.stretch.z;
  const yz = now.shear.x - earlier.shear.x;
  const zx = now.shear.y - earlier.shear.y;
  const xy = now.shear.z - earlier.shear.z;
  const swelling = now.volume - earlier.volume;
  if (remembers) {
    earlier.stretch.set(now.stretch.x, now.stretch.y, now.stretch.z);
    earlier.shear.set(now.shear.x, now.shear.y, now.shear.z);
    earlier.volume = now.volume;
  }
  const twiceMu = splat<Wide>(2 * viscosity) * rest.mu;
  const bulk = splat<Wide>(viscosity) * lameLambda(rest) * swelling;
  addViscousRow(work, 0, twiceMu, bulk, xx, yy, zz, yz, zx, xy);
  addViscousRow(work, 1, twiceMu, bulk, xx, yy, zz, yz, zx, xy);
  addViscousRow(work, 2, twiceMu, bulk, xx, yy, zz, yz, zx, xy);
  const squared = lengthSquared(xx, yy, zz) + splat<Wide>(2) * lengthSquared(yz, zx, xy);
  return splat<Wide>(0.5) * (twiceMu * squared + bulk * swelling);
}

/** Follows `deform`. Adds damping to a group's gradient, and returns its potential. */
export function dampGroup(
  groupWork: Work,
  groupRest: RestShape,
  groupEarlier: Strain,
  viscosity: f32,
): f32 {
  const potentials = changetype<usize>(spareStrain(groupWork)) + STRAIN_BYTES;
  for (let lane = 0; lane < 4; lane += LANES) {
    const work = atLane(groupWork, lane);
    const rest = atLane(groupRest, lane);
    const potential = addViscousStress(work, rest, atLane(groupEarlier, lane), viscosity, false);
    store<Wide>(potentials + 4 * lane, potential);
    toCorners(work.gradient, work.stress, rest);
  }
  const each = load<Row>(potentials);
  return each.x + each.y + (each.z + each.w);
}

/**
 * Follows `findBlock`, and adds the Gauss-Newton block
 * viscosity·(μ(gₐ·g_b)FFᵀ + μ(F·g_b)(F·gₐ)ᵀ + λ'(C·gₐ)(C·g_b)ᵀ).
 */
export function addViscousBlock(
  groupWork: Work,
  groupRest: RestShape,
  first: i32,
  second: i32,
  viscosity: f32,
): void {
  for (let lane = 0; lane < 4; lane += LANES) {
    const work = atLane(groupWork, lane);
    const rest = atLane(groupRest, lane);
    const mu = splat<Wide>(viscosity) * rest.mu;
    const lambda = splat<Wide>(viscosity) * lameLambda(rest);
    const a = work.slopes.row(first);
    const b = work.slopes.row(second);
    const alike = dot(a.x, a.y, a.z, b.x, b.y, b.z);
    for (let row = 0; row < 3; row++) {
      const f = work.deformation.row(row);
      const alongB = f.dot(b.x, b.y, b.z);
      const target = work.block.row(row);
      for (let column = 0; column < 3; column++) {
        const other = work.deformation.row(column);
        const shear = alike * other.dot(f.x, f.y, f.z) + alongB * other.dot(a.x, a.y, a.z);
        const swelling = work.normals.row(first).at(row) * work.normals.row(second).at(column);
        target.setAt(column, target.at(column) + mu * shear + lambda * swelling);
      }
    }
  }
}
