// Moves a drawn surface with the cage of tetrahedra that it is bound to.
//
// A vertex keeps its barycentric weights. A normal is turned by the cofactor of the deformation
// gradient. That jumps from one tetrahedron to the next, which would show as facets in the shading,
// so it is first summed at the cage's vertices and then blended like the positions.
import { absolute, NO_DIRECTION } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { cross, norm, over, readRow, Row, times, writeRow } from '../../core/lanes/rows';
import { parallelFor } from '../../core/threads/team';

@unmanaged export class SurfaceBinding {
  /** Three floats for each vertex of the cage. */
  cagePosition: usize;
  cageCount: i32;
  /** A `CageCofactor` for each vertex of the cage. */
  cofactors: usize;
  /** A `BoundElement` for each tetrahedron that holds a drawn vertex. */
  elements: usize;
  elementCount: i32;
  /** A `BoundVertex` for each drawn vertex. */
  vertices: usize;
  vertexCount: i32;
  /** The results: three floats for each drawn vertex. */
  position: usize;
  normal: usize;
}

@unmanaged export class BoundElement {
  /** Its edges from corner 0 at rest, over a typical volume; negated if it is mirrored. */
  firstEdge: Row;
  secondEdge: Row;
  thirdEdge: Row;
  /** Four indices of the cage's vertices. */
  corners: v128;
}

@unmanaged export class BoundVertex {
  /** One for each corner. */
  weights: v128;
  corners: v128;
  restNormal: Row;
}

/** A multiple of cof F, by columns: what each axis of a normal at rest becomes. */
@unmanaged export class CageCofactor {
  x: Row;
  y: Row;
  z: Row;
}

const POINT_BYTES: usize = 12;
const LEAST_SHARED_VERTICES = 8192;

@inline function cornerOf<R>(record: R, corner: i32): usize {
  return <usize>indexAt(changetype<usize>(record) + offsetof<R>('corners'), corner);
}

@inline function cagePoint<R>(binding: SurfaceBinding, record: R, corner: i32): Row {
  return readRow(binding.cagePosition + cornerOf(record, corner) * POINT_BYTES, 3);
}

@inline function cofactorAt<R>(binding: SurfaceBinding, record: R, corner: i32): CageCofactor {
  return changetype<CageCofactor>(
    binding.cofactors + cornerOf(record, corner) * offsetof<CageCofactor>(),
  );
}

/** With Ds and Dm the edges now and at rest, cof F·det Dm = cof Ds·Dmᵀ. */
function sumCofactors(binding: SurfaceBinding): void {
  memory.fill(binding.cofactors, 0, <usize>binding.cageCount * offsetof<CageCofactor>());
  for (let index = 0; index < binding.elementCount; index++) {
    const element = changetype<BoundElement>(
      binding.elements + <usize>index * offsetof<BoundElement>(),
    );
    const origin = cagePoint(binding, element, 0);
    const first = cagePoint(binding, element, 1) - origin;
    const second = cagePoint(binding, element, 2) - origin;
    const third = cagePoint(binding, element, 3) - origin;
    const faceA = cross(second, third);
    const faceB = cross(third, first);
    const faceC = cross(first, second);
    const a = element.firstEdge;
    const b = element.secondEdge;
    const c = element.thirdEdge;
    const x = times(faceA, a.x) + times(faceB, b.x) + times(faceC, c.x);
    const y = times(faceA, a.y) + times(faceB, b.y) + times(faceC, c.y);
    const z = times(faceA, a.z) + times(faceB, b.z) + times(faceC, c.z);
    for (let corner = 0; corner < 4; corner++) {
      const sum = cofactorAt(binding, element, corner);
      sum.x += x;
      sum.y += y;
      sum.z += z;
    }
  }
}

@inline function vertexAt(binding: SurfaceBinding, index: i32): BoundVertex {
  return changetype<BoundVertex>(binding.vertices + <usize>index * offsetof<BoundVertex>());
}

function movePositions(context: usize, begin: i32, end: i32): void {
  const binding = changetype<SurfaceBinding>(context);
  for (let index = begin; index < end; index++) {
    const vertex = vertexAt(binding, index);
    const weights = vertex.weights;
    // Measured from corner 0, so that rounding in the weights does not grow far from the origin.
    const origin = cagePoint(binding, vertex, 0);
    const offset =
      times(cagePoint(binding, vertex, 1) - origin, weights.y) +
      times(cagePoint(binding, vertex, 2) - origin, weights.z) +
      times(cagePoint(binding, vertex, 3) - origin, weights.w);
    writeRow(binding.position + <usize>index * POINT_BYTES, 3, origin + offset);
  }
}

@inline function turned(cofactor: CageCofactor, normal: Row): Row {
  return times(cofactor.x, normal.x) + times(cofactor.y, normal.y) + times(cofactor.z, normal.z);
}

function turnNormals(context: usize, begin: i32, end: i32): void {
  const binding = changetype<SurfaceBinding>(context);
  for (let index = begin; index < end; index++) {
    const vertex = vertexAt(binding, index);
    // A vertex outside the cage has negative weights, which could turn its normal round.
    const weights = absolute<v128>(vertex.weights);
    const atRest = vertex.restNormal;
    const normal =
      times(turned(cofactorAt(binding, vertex, 0), atRest), weights.x) +
      times(turned(cofactorAt(binding, vertex, 1), atRest), weights.y) +
      times(turned(cofactorAt(binding, vertex, 2), atRest), weights.z) +
      times(turned(cofactorAt(binding, vertex, 3), atRest), weights.w);
    const length = norm(normal);
    const unit = length > NO_DIRECTION ? over(normal, length) : atRest;
    writeRow(binding.normal + <usize>index * POINT_BYTES, 3, unit);
  }
}

export function moveSurface(binding: SurfaceBinding, withNormals: bool): void {
  const context = changetype<usize>(binding);
  parallelFor(movePositions, context, binding.vertexCount, 16, LEAST_SHARED_VERTICES);
  if (!withNormals) return;
  sumCofactors(binding);
  parallelFor(turnNormals, context, binding.vertexCount, 16, LEAST_SHARED_VERTICES);
}
