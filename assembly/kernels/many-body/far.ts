// What far cells add: a Taylor series of the law, of second order in the offsets of the source and
// the target from their centres together. It holds for any falloff, so it is Cartesian.
//
// At the distance r in the direction n, with m = r⁻ᵖ for the falloff p, the law and its derivatives
// are
//   fᵢ   = m·nᵢ
//   fᵢⱼ  = m/r · (δᵢⱼ − (p + 1)·nᵢnⱼ)
//   fᵢⱼₖ = m/r² · (p + 1) · ((p + 3)·nᵢnⱼnₖ − δᵢⱼnₖ − δⱼₖnᵢ − δₖᵢnⱼ)
// A cell has the total strength M, the dipole P and the second moments Q. It adds to a field
//   the force M·fᵢ + fᵢⱼPⱼ + ½·fᵢⱼₖQⱼₖ, the slopes −(M·fᵢⱼ + fᵢⱼₖPₖ), and the curvatures M·fᵢⱼₖ.
// Within `minDistance` the force has a constant size, which is the same with p = 0.
//
// Both back ends take four cells at a time, so that their sums have one order.
import { keepWhereLess } from '../../core/lanes/fours';
import { maximum, squareRoot } from '../../core/lanes/lanes';
import { Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { Row, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { cellAt, PROBLEM } from './call';
import { Field } from './field';
import { dotIn, raised } from './law';

/** The sums of the lanes of three quads. */
@inline function sumsOf(x: Quad, y: Quad, z: Quad): Row {
  const none = zeroRow();
  const early = transposed(x, y, z, none, 0) + transposed(x, y, z, none, 1);
  return early + (transposed(x, y, z, none, 2) + transposed(x, y, z, none, 3));
}

/** Without `hasSlopes`, it adds only to the field's value. */
@inline function addCells(
  field: Field,
  center: Row,
  dim: i32,
  hasSlopes: bool,
  list: usize,
  end: usize,
): void {
  const zero = zeroRow();
  const falloff = PROBLEM.falloff;
  const minDistance = quadOf(PROBLEM.minDistance);
  const maxDistance = quadOf(PROBLEM.maxDistance);
  let x = zero;
  let y = zero;
  let z = zero;
  let xx = zero;
  let yy = zero;
  let zz = zero;
  let xy = zero;
  let yz = zero;
  let zx = zero;
  let xxx = zero;
  let yyy = zero;
  let zzz = zero;
  let xxy = zero;
  let xyy = zero;
  let yyz = zero;
  let yzz = zero;
  let zzx = zero;
  let zxx = zero;
  let xyz = zero;
  for (; list < end; list += 16) {
    const a = cellAt(load<usize>(list));
    const b = cellAt(load<usize>(list, 4));
    const c = cellAt(load<usize>(list, 8));
    const d = cellAt(load<usize>(list, 12));
    const offsetA = a.center - center;
    const offsetB = b.center - center;
    const offsetC = c.center - center;
    const offsetD = d.center - center;
    const dx = transposed(offsetA, offsetB, offsetC, offsetD, 0);
    const dy = transposed(offsetA, offsetB, offsetC, offsetD, 1);
    const dz = transposed(offsetA, offsetB, offsetC, offsetD, 2);
    const distance = squareRoot(dotIn(dim, dx, dy, dz, dx, dy, dz));
    const inverse = quadOf(1) / distance;
    const nx = dx * inverse;
    const ny = dy * inverse;
    const nz = dz * inverse;

    let size = quadOf(1) / raised(maximum(distance, minDistance), falloff);
    size = keepWhereLess(distance, maxDistance, size);
    // Lanes past the end of the list add nothing.
    size = keepWhereLess(f32x4(0, 4, 8, 12), quadOf(<f32>(<i32>(end - list))), size);
    const plusOne = whereLess(distance, minDistance, quadOf(1), quadOf(falloff + 1));
    const plusThree = plusOne + quadOf(2);
    const first = size * inverse;
    const second = first * inverse * plusOne;

    const dipoleA = a.dipole;
    const dipoleB = b.dipole;
    const dipoleC = c.dipole;
    const dipoleD = d.dipole;
    const px = transposed(dipoleA, dipoleB, dipoleC, dipoleD, 0);
    const py = transposed(dipoleA, dipoleB, dipoleC, dipoleD, 1);
    const pz = transposed(dipoleA, dipoleB, dipoleC, dipoleD, 2);
    const total = transposed(dipoleA, dipoleB, dipoleC, dipoleD, 3);
    const squaresA = a.squares;
    const squaresB = b.squares;
    const squaresC = c.squares;
    const squaresD = d.squares;
    const qxx = transposed(squaresA, squaresB, squaresC, squaresD, 0);
    const qyy = transposed(squaresA, squaresB, squaresC, squaresD, 1);
    const qzz = transposed(squaresA, squaresB, squaresC, squaresD, 2);
    const productsA = a.products;
    const productsB = b.products;
    const productsC = c.products;
    const productsD = d.products;
    const qxy = transposed(productsA, productsB, productsC, productsD, 0);
    const qyz = transposed(productsA, productsB, productsC, productsD, 1);
    const qzx = transposed(productsA, productsB, productsC, productsD, 2);

    const dipoleAlong = dotIn(dim, px, py, pz, nx, ny, nz);
    const qx = dotIn(dim, qxx, qxy, qzx, nx, ny, nz);
    const qy = dotIn(dim, qxy, qyy, qyz, nx, ny, nz);
    const qz = dotIn(dim, qzx, qyz, qzz, nx, ny, nz);
    const trace = dim == 2 ? qxx + qyy : qxx + qyy + qzz;
    const spread = plusThree * dotIn(dim, qx, qy, qz, nx, ny, nz) - trace;
    const radial = total * size - plusOne * first * dipoleAlong + quadOf(0.5) * second * spread;
    x += nx * radial + first * px - second * qx;
    y += ny * radial + first * py - second * qy;
    z += nz * radial + first * pz - second * qz;
    if (!hasSlopes) continue;

    // The slopes are δᵢⱼ·even + nᵢvⱼ + vᵢnⱼ.
    const even = second * dipoleAlong - total * first;
    const along = quadOf(0.5) * (plusOne * total * first - plusThree * second * dipoleAlong);
    const vx = nx * along + second * px;
    const vy = ny * along + second * py;
    const vz = nz * along + second * pz;
    xx += even + nx * (vx + vx);
    yy += even + ny * (vy + vy);
    zz += even + nz * (vz + vz);
    xy += nx * vy + vx * ny;
    yz += ny * vz + vy * nz;
    zx += nz * vx + vz * nx;

    const curvature = total * second;
    const cubic = curvature * plusThree;
    const bendX = cubic * nx * nx - curvature;
    const bendY = cubic * ny * ny - curvature;
    const bendZ = cubic * nz * nz - curvature;
    const twice = curvature + curvature;
    xxx += nx * (bendX - twice);
    yyy += ny * (bendY - twice);
    zzz += nz * (bendZ - twice);
    xxy += ny * bendX;
    zxx += nz * bendX;
    xyy += nx * bendY;
    yyz += nz * bendY;
    zzx += nx * bendZ;
    yzz += ny * bendZ;
    xyz += cubic * nx * ny * nz;
  }
  field.value += sumsOf(x, y, dim == 2 ? zero : z);
  if (!hasSlopes) return;
  field.x += sumsOf(xx, xy, dim == 2 ? zero : zx);
  field.y += sumsOf(xy, yy, dim == 2 ? zero : yz);
  field.xx += sumsOf(xxx, xxy, dim == 2 ? zero : zxx);
  field.yy += sumsOf(xyy, yyy, dim == 2 ? zero : yyz);
  field.xy += sumsOf(xxy, xyy, dim == 2 ? zero : xyz);
  if (dim == 2) return;
  field.z += sumsOf(zx, yz, zz);
  field.zz += sumsOf(zzx, yzz, zzz);
  field.yz += sumsOf(xyz, yyz, yzz);
  field.zx += sumsOf(zxx, xyz, zzx);
}

/** Fills a list of cells up to whole fours with its first, and returns its end. */
@inline export function padded(list: usize, end: usize): usize {
  const first = load<usize>(list);
  store<usize>(end, first);
  store<usize>(end, first, 4);
  store<usize>(end, first, 8);
  return end;
}

/** Adds the cells of a list to the field round a centre. The list has room for three more. */
export function addToField(field: Field, center: Row, list: usize, end: usize): void {
  if (PROBLEM.dim == 2) addCells(field, center, 2, true, list, padded(list, end));
  else addCells(field, center, 3, true, list, padded(list, end));
}

/** The same for the force at that one point alone. */
export function addToValue(field: Field, point: Row, list: usize, end: usize): void {
  if (PROBLEM.dim == 2) addCells(field, point, 2, false, list, end);
  else addCells(field, point, 3, false, list, end);
}
