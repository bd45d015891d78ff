// Whether a mesh is closed, from sums over its triangles. They need no table of neighbours, so
// duplicate vertices and T-junctions do no harm.
//
// By the divergence theorem, a closed surface has ∮ n dA = 0, and ∮ x nᵀ dA = V·I. The first alone
// would let a tube pass for closed, since its two holes cancel.
import { Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { rowOf } from '../../core/lanes/rows';
import { MeshTree } from './tree';

/** Four triangles are added at a time, one to each lane. An area is that of `areaVector`. */
@unmanaged export class SurfaceSums {
  /** Of the area vectors. */
  x: Quad;
  y: Quad;
  z: Quad;
  /** Of a component of the centre times one of the area vector. */
  xx: Quad;
  yy: Quad;
  zz: Quad;
  xy: Quad;
  yz: Quad;
  zx: Quad;
  /** Of the triangles that have an area. */
  area: Quad;
  length: Quad;
  count: Quad;
}

/** A closed surface's areas cancel as vectors, to within this share of their sum. */
const LEAK: f64 = 1e-4;
/** And its moments differ from those of its volume by less than this share. */
const SKEW: f64 = 0.01;

@inline export function sumsAt(first: usize, block: i32): SurfaceSums {
  return changetype<SurfaceSums>(first + offsetof<SurfaceSums>() * block);
}

@inline export function addMoments(
  sums: SurfaceSums,
  centerX: Quad,
  centerY: Quad,
  centerZ: Quad,
  areaX: Quad,
  areaY: Quad,
  areaZ: Quad,
): void {
  sums.x += areaX;
  sums.y += areaY;
  sums.z += areaZ;
  sums.xx += centerX * areaX;
  sums.yy += centerY * areaY;
  sums.zz += centerZ * areaZ;
  sums.xy += centerX * areaY;
  sums.yz += centerY * areaZ;
  sums.zx += centerZ * areaX;
}

@inline export function addSizes(sums: SurfaceSums, area: Quad, length: Quad): void {
  sums.area += area;
  sums.length += whereLess(quadOf(0), area, length, quadOf(0));
  sums.count += whereLess(quadOf(0), area, quadOf(1), quadOf(0));
}

function totalOf(first: usize, blocks: i32, field: usize): f64 {
  let total: f64 = 0;
  for (let block = 0; block < blocks; block++) {
    const lanes = rowOf(sumsAt(first, block), field);
    total += <f64>lanes.x + <f64>lanes.y + <f64>lanes.z + <f64>lanes.w;
  }
  return total;
}

/** The length of the vector that `axes` fields in a row make, each less `expected`. */
function errorOf(first: usize, blocks: i32, field: usize, axes: i32, expected: f64): f64 {
  let squared: f64 = 0;
  for (let axis = 0; axis < axes; axis++) {
    const error = totalOf(first, blocks, field + sizeof<Quad>() * axis) - expected;
    squared += error * error;
  }
  return sqrt(squared);
}

/** Sets `grain` and `enclosure`. */
export function surveyMesh(mesh: MeshTree, sums: usize, blocks: i32): void {
  const dim = mesh.dim;
  const count = totalOf(sums, blocks, offsetof<SurfaceSums>('count'));
  const area = totalOf(sums, blocks, offsetof<SurfaceSums>('area'));
  const length = totalOf(sums, blocks, offsetof<SurfaceSums>('length'));
  mesh.grain = count > 0 ? <f32>(length / count) : Infinity;

  let trace: f64 = 0;
  for (let axis = 0; axis < dim; axis++)
    trace += totalOf(sums, blocks, offsetof<SurfaceSums>('xx') + sizeof<Quad>() * axis);
  const volume = trace / dim;
  const leak = errorOf(sums, blocks, offsetof<SurfaceSums>('x'), dim, 0);
  const skew =
    errorOf(sums, blocks, offsetof<SurfaceSums>('xx'), dim, volume) +
    errorOf(sums, blocks, offsetof<SurfaceSums>('xy'), 3, 0);
  const isSealed = leak <= LEAK * area && skew <= SKEW * abs(volume);
  // A sheet with faces on both sides is sealed too, and holds nothing.
  const hasVolume = abs(trace) > LEAK * area * mesh.grain;
  mesh.enclosure = isSealed && hasVolume ? (volume > 0 ? mesh.facing : -mesh.facing) : 0;
}
