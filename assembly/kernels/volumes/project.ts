// Constraints on the areas of triangles or the volumes of tetrahedra, by extended position-based
// dynamics (XPBD) with one pass a step. With the inverse masses w, each corner moves by
//   w · ∇V · (restVolume − V) / (Σ w·|∇V|² + compliance / dt²).
// The code works on dim! times V, which is the determinant of the edges from the first corner.
// Both back ends take four elements at a time.
import { keepWhereLess } from '../../core/lanes/fours';
import { absolute, dot, lengthSquared, splat } from '../../core/lanes/lanes';
import { transposed } from '../../core/lanes/transpose';
import { Operand } from '../../core/pack/operand';
import {
  ConstraintsCall,
  cornerAt,
  followSchedule,
  groupBytes,
  valuesOfGroup,
} from '../constraints/schedule';

@unmanaged export class VolumesCall extends ConstraintsCall {
  restVolume: Operand;
}

/** What multiplies w·∇determinant. `weight` is Σ w·|∇determinant|². */
@inline function multiplierOf(
  call: VolumesCall,
  group: usize,
  factorial: f32,
  determinant: v128,
  weight: v128,
): v128 {
  const wanted = valuesOfGroup(call.restVolume, group) * splat<v128>(factorial);
  const scale = splat<v128>(factorial * factorial * call.inverseDtSquared);
  return (wanted - determinant) / (weight + valuesOfGroup(call.compliance, group) * scale);
}

/**
 * Moves one corner of each element by `step` times its gradient, in the lanes where `size` is
 * finite. It is not if no corner can change the volume, nor with a bad value, which must not
 * spread.
 */
@inline function moveCorner(
  rows: usize,
  group: usize,
  corner: i32,
  size: v128,
  step: v128,
  gradientX: v128,
  gradientY: v128,
  gradientZ: v128,
): void {
  const endless = splat<v128>(Infinity);
  const none = splat<v128>(0);
  const x = keepWhereLess(size, endless, gradientX * step);
  const y = keepWhereLess(size, endless, gradientY * step);
  const z = keepWhereLess(size, endless, gradientZ * step);
  addToRow(cornerAt(rows, group, corner, 0), transposed(x, y, z, none, 0));
  addToRow(cornerAt(rows, group, corner, 1), transposed(x, y, z, none, 1));
  addToRow(cornerAt(rows, group, corner, 2), transposed(x, y, z, none, 2));
  addToRow(cornerAt(rows, group, corner, 3), transposed(x, y, z, none, 3));
}

@inline function addToRow(address: usize, change: v128): void {
  v128.store(address, v128.load(address) + change);
}

@inline function projectTriangles(call: VolumesCall, rows: usize, group: usize): void {
  const a0 = v128.load(cornerAt(rows, group, 0, 0));
  const a1 = v128.load(cornerAt(rows, group, 0, 1));
  const a2 = v128.load(cornerAt(rows, group, 0, 2));
  const a3 = v128.load(cornerAt(rows, group, 0, 3));
  const ax = transposed(a0, a1, a2, a3, 0);
  const ay = transposed(a0, a1, a2, a3, 1);
  const inverseA = transposed(a0, a1, a2, a3, 3);
  const b0 = v128.load(cornerAt(rows, group, 1, 0));
  const b1 = v128.load(cornerAt(rows, group, 1, 1));
  const b2 = v128.load(cornerAt(rows, group, 1, 2));
  const b3 = v128.load(cornerAt(rows, group, 1, 3));
  const bx = transposed(b0, b1, b2, b3, 0);
  const by = transposed(b0, b1, b2, b3, 1);
  const inverseB = transposed(b0, b1, b2, b3, 3);
  const c0 = v128.load(cornerAt(rows, group, 2, 0));
  const c1 = v128.load(cornerAt(rows, group, 2, 1));
  const c2 = v128.load(cornerAt(rows, group, 2, 2));
  const c3 = v128.load(cornerAt(rows, group, 2, 3));
  const cx = transposed(c0, c1, c2, c3, 0);
  const cy = transposed(c0, c1, c2, c3, 1);
  const inverseC = transposed(c0, c1, c2, c3, 3);

  // The gradient at a corner is the opposite side, turned by a right angle.
  const gradientAx = by - cy;
  const gradientAy = cx - bx;
  const gradientBx = cy - ay;
  const gradientBy = ax - cx;
  const gradientCx = ay - by;
  const gradientCy = bx - ax;
  const determinant = gradientBx * gradientCy - gradientBy * gradientCx;
  const weight =
    inverseA * (gradientAx * gradientAx + gradientAy * gradientAy) +
    inverseB * (gradientBx * gradientBx + gradientBy * gradientBy) +
    inverseC * (gradientCx * gradientCx + gradientCy * gradientCy);
  const multiplier = multiplierOf(call, group, 2, determinant, weight);

  const size = absolute(multiplier) * weight;
  const flat = splat<v128>(0);
  moveCorner(rows, group, 0, size, inverseA * multiplier, gradientAx, gradientAy, flat);
  moveCorner(rows, group, 1, size, inverseB * multiplier, gradientBx, gradientBy, flat);
  moveCorner(rows, group, 2, size, inverseC * multiplier, gradientCx, gradientCy, flat);
}

@inline function projectTetrahedra(call: VolumesCall, rows: usize, group: usize): void {
  const a0 = v128.load(cornerAt(rows, group, 0, 0));
  const a1 = v128.load(cornerAt(rows, group, 0, 1));
  const a2 = v128.load(cornerAt(rows, group, 0, 2));
  const a3 = v128.load(cornerAt(rows, group, 0, 3));
  const ax = transposed(a0, a1, a2, a3, 0);
  const ay = transposed(a0, a1, a2, a3, 1);
  const az = transposed(a0, a1, a2, a3, 2);
  const inverseA = transposed(a0, a1, a2, a3, 3);
  const b0 = v128.load(cornerAt(rows, group, 1, 0));
  const b1 = v128.load(cornerAt(rows, group, 1, 1));
  const b2 = v128.load(cornerAt(rows, group, 1, 2));
  const b3 = v128.load(cornerAt(rows, group, 1, 3));
  const bx = transposed(b0, b1, b2, b3, 0);
  const by = transposed(b0, b1, b2, b3, 1);
  const bz = transposed(b0, b1, b2, b3, 2);
  const inverseB = transposed(b0, b1, b2, b3, 3);
  const c0 = v128.load(cornerAt(rows, group, 2, 0));
  const c1 = v128.load(cornerAt(rows, group, 2, 1));
  const c2 = v128.load(cornerAt(rows, group, 2, 2));
  const c3 = v128.load(cornerAt(rows, group, 2, 3));
  const cx = transposed(c0, c1, c2, c3, 0);
  const cy = transposed(c0, c1, c2, c3, 1);
  const cz = transposed(c0, c1, c2, c3, 2);
  const inverseC = transposed(c0, c1, c2, c3, 3);
  const d0 = v128.load(cornerAt(rows, group, 3, 0));
  const d1 = v128.load(cornerAt(rows, group, 3, 1));
  const d2 = v128.load(cornerAt(rows, group, 3, 2));
  const d3 = v128.load(cornerAt(rows, group, 3, 3));
  const dx = transposed(d0, d1, d2, d3, 0);
  const dy = transposed(d0, d1, d2, d3, 1);
  const dz = transposed(d0, d1, d2, d3, 2);
  const inverseD = transposed(d0, d1, d2, d3, 3);

  // The edges u, v and w go from a to b, c and d. The gradient at the end of one is the cross
  // product of the other two, and the four gradients add up to 0.
  const ux = bx - ax;
  const uy = by - ay;
  const uz = bz - az;
  const vx = cx - ax;
  const vy = cy - ay;
  const vz = cz - az;
  const wx = dx - ax;
  const wy = dy - ay;
  const wz = dz - az;
  const gradientBx = vy * wz - vz * wy;
  const gradientBy = vz * wx - vx * wz;
  const gradientBz = vx * wy - vy * wx;
  const gradientCx = wy * uz - wz * uy;
  const gradientCy = wz * ux - wx * uz;
  const gradientCz = wx * uy - wy * ux;
  const gradientDx = uy * vz - uz * vy;
  const gradientDy = uz * vx - ux * vz;
  const gradientDz = ux * vy - uy * vx;
  const gradientAx = -(gradientBx + gradientCx + gradientDx);
  const gradientAy = -(gradientBy + gradientCy + gradientDy);
  const gradientAz = -(gradientBz + gradientCz + gradientDz);
  const determinant = dot(gradientDx, gradientDy, gradientDz, wx, wy, wz);
  const weight =
    inverseB * lengthSquared(gradientBx, gradientBy, gradientBz) +
    inverseC * lengthSquared(gradientCx, gradientCy, gradientCz) +
    inverseD * lengthSquared(gradientDx, gradientDy, gradientDz) +
    inverseA * lengthSquared(gradientAx, gradientAy, gradientAz);
  const multiplier = multiplierOf(call, group, 6, determinant, weight);

  const size = absolute(multiplier) * weight;
  moveCorner(rows, group, 0, size, inverseA * multiplier, gradientAx, gradientAy, gradientAz);
  moveCorner(rows, group, 1, size, inverseB * multiplier, gradientBx, gradientBy, gradientBz);
  moveCorner(rows, group, 2, size, inverseC * multiplier, gradientCx, gradientCy, gradientCz);
  moveCorner(rows, group, 3, size, inverseD * multiplier, gradientDx, gradientDy, gradientDz);
}

function projectGroups(context: usize, group: usize, end: usize): void {
  const call = changetype<VolumesCall>(context);
  const rows = call.rows;
  if (call.dim == 2)
    for (; group < end; group += groupBytes(3)) projectTriangles(call, rows, group);
  else for (; group < end; group += groupBytes(4)) projectTetrahedra(call, rows, group);
}

/** Each element sees the positions that those before it left, so this runs on one thread. */
export function projectVolumes(call: VolumesCall, count: i32): void {
  followSchedule(call, count, projectGroups);
}
