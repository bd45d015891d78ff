// From a point to a triangle: four at a time for searching, and one for an answer.
import { clamp, dot, lengthSquared, minimum } from '../../core/lanes/lanes';
import { Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { cross, inner, norm, over, Row, square, times } from '../../core/lanes/rows';
import { MeshHit, meshHitAt, MeshQuery } from '../obstacles/mesh';
import { shareAlong } from '../obstacles/motion';
import { areaVector } from './plan';
import { cornerOf, laneScratch, Leaf, MeshTree } from './tree';

/** The squared distance to edges, given their spans and the point's offset from their starts. */
@inline function toEdges(
  x: Quad,
  y: Quad,
  z: Quad,
  spanX: Quad,
  spanY: Quad,
  spanZ: Quad,
): Quad {
  const along = dot<Quad>(x, y, z, spanX, spanY, spanZ) / lengthSquared<Quad>(spanX, spanY, spanZ);
  const share = clamp<Quad>(along, quadOf(0), quadOf(1));
  return lengthSquared<Quad>(x - share * spanX, y - share * spanY, z - share * spanZ);
}

/**
 * The squared distance from a point to each of a leaf's triangles. It leaves, in the lanes'
 * scratch, a number for each that is negative if the point is behind it.
 */
export function squaredDistances(leaf: Leaf, point: Row, dim: i32): Quad {
  const x = quadOf(point.x) - leaf.ax;
  const y = quadOf(point.y) - leaf.ay;
  const z = quadOf(point.z) - leaf.az;
  const abX = leaf.bx - leaf.ax;
  const abY = leaf.by - leaf.ay;
  const abZ = leaf.bz - leaf.az;
  const toAb = toEdges(x, y, z, abX, abY, abZ);
  if (dim == 2) {
    v128.store(laneScratch(), x * abY - y * abX);
    return toAb;
  }
  const acX = leaf.cx - leaf.ax;
  const acY = leaf.cy - leaf.ay;
  const acZ = leaf.cz - leaf.az;
  const toAc = toEdges(x, y, z, acX, acY, acZ);
  const toBc = toEdges(x - abX, y - abY, z - abZ, acX - abX, acY - abY, acZ - abZ);

  const normalX = abY * acZ - abZ * acY;
  const normalY = abZ * acX - abX * acZ;
  const normalZ = abX * acY - abY * acX;
  const areaSquared = lengthSquared<Quad>(normalX, normalY, normalZ);
  const height = dot<Quad>(x, y, z, normalX, normalY, normalZ);
  v128.store(laneScratch(), height);
  // The barycentric weights of the point's shadow on the plane, times `areaSquared`.
  const turnedX = normalY * z - normalZ * y;
  const turnedY = normalZ * x - normalX * z;
  const turnedZ = normalX * y - normalY * x;
  const onB = dot<Quad>(acX, acY, acZ, turnedX, turnedY, turnedZ);
  const onC = -dot<Quad>(abX, abY, abZ, turnedX, turnedY, turnedZ);
  const leastWeight = minimum<Quad>(minimum<Quad>(onB, onC), areaSquared - onB - onC);
  const toRim = minimum<Quad>(minimum<Quad>(toAb, toAc), toBc);
  return whereLess(quadOf(0), leastWeight, (height / areaSquared) * height, toRim);
}

/** To a point, from the nearest point of an edge. */
@inline export function offsetFromEdge(point: Row, start: Row, end: Row): Row {
  const offset = point - start;
  return offset - times(end - start, shareAlong(end - start, offset));
}

@inline function shorter(a: Row, b: Row): Row {
  return square(b) < square(a) ? b : a;
}

export function measureInto(query: MeshQuery, triangle: i32, hit: MeshHit): void {
  const mesh = changetype<MeshTree>(query.mesh);
  const point = query.point;
  const a = cornerOf(mesh, triangle, 0);
  const b = cornerOf(mesh, triangle, 1);
  const c = cornerOf(mesh, triangle, 2);
  const vector = areaVector(a, b, c, mesh.dim);
  const area = norm(vector);
  const normal = over(vector, area);
  const height = inner(point - a, normal);
  const turned = cross(normal, point - a);
  const onB = inner(c - a, turned);
  const onC = -inner(b - a, turned);
  hit.triangle = triangle;
  const isBehind = height * query.side < 0;
  hit.isBehind = isBehind && !query.isTwoSided;
  hit.isEdge = false;
  hit.distance = abs(height);
  hit.normal = times(normal, isBehind ? -query.side : query.side);
  if (mesh.dim == 3 && onB >= 0 && onC >= 0 && onB + onC <= area) return;

  let offset = offsetFromEdge(point, a, b);
  if (mesh.dim == 3)
    offset = shorter(offset, shorter(offsetFromEdge(point, b, c), offsetFromEdge(point, a, c)));
  // Within rounding of the face is on it, or a point over a shared edge might be on neither side.
  const sideways = offset - times(normal, inner(offset, normal));
  if (square(sideways) <= query.rounding * query.rounding) return;
  hit.isEdge = true;
  hit.distance = norm(offset);
  hit.normal = over(offset, hit.distance);
}

export function measureTriangle(query: MeshQuery): i32 {
  const mesh = changetype<MeshTree>(query.mesh);
  query.cornerA = cornerOf(mesh, query.triangle, 0);
  query.cornerB = cornerOf(mesh, query.triangle, 1);
  query.cornerC = cornerOf(mesh, query.triangle, 2);
  measureInto(query, query.triangle, meshHitAt(0));
  return 1;
}
