// Which side of a mesh a point is on, when its nearest point is shared by several triangles. The
// mesh has no table of neighbours, so they are those that come within rounding of that point.
import { cross, inner, norm, over, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { angleOf } from '../../core/lanes/trigonometry';
import { offsetFromSegment } from '../../geometry/primitives/closest';
import { meshHitAt, MeshQuery } from '../obstacles/mesh';
import { areaVector, cornerOf, MeshTree } from './tree';

const PI: f32 = <f32>Math.PI;
/** Edges whose directions add up to more than this leave the surface open. */
const OPEN: f32 = 0.05;
/** The normals of a sheet with two sides cancel to less than this share of their weight. */
const CANCELLED: f32 = 1e-6;

@inline function isAt(a: Row, b: Row, tolerance: f32): bool {
  return square(a - b) <= tolerance * tolerance;
}

/** A point that is very near a corner of a triangle, moved there. */
export function snapToCorner(mesh: MeshTree, triangle: i32, point: Row, tolerance: f32): Row {
  for (let corner = 0; corner < 3; corner++) {
    if (isAt(cornerOf(mesh, triangle, corner), point, tolerance))
      return cornerOf(mesh, triangle, corner);
  }
  return point;
}

/**
 * Whether a unit direction leads into the solid from `query.point`, which the first `count` hits
 * touch. It goes by their normals, each weighted by the angle that its triangle has there
 * (Bærentzen and Aanæs, 2005). At the rim of an open mesh, no direction does.
 */
export function leadsInside(query: MeshQuery, count: i32, direction: Row): bool {
  const mesh = changetype<MeshTree>(query.mesh);
  const point = query.point;
  const tolerance = query.reach;
  let normals = zeroRow();
  // An inner edge is met once in each direction, so only a rim is left over in this sum.
  let edges = zeroRow();
  let ends = 0;
  let weight: f32 = 0;
  for (let place = 0; place < count; place++) {
    const triangle = meshHitAt(place).triangle;
    const a = cornerOf(mesh, triangle, 0);
    const b = cornerOf(mesh, triangle, 1);
    const vector = areaVector(mesh, triangle);
    let angle = PI;
    if (mesh.dim == 2) {
      if (isAt(a, point, tolerance)) ends += 1;
      if (isAt(b, point, tolerance)) ends -= 1;
    }
    for (let corner = 0; corner < 3 && mesh.dim == 3; corner++) {
      const start = cornerOf(mesh, triangle, corner);
      const end = cornerOf(mesh, triangle, (corner + 1) % 3);
      if (square(offsetFromSegment(point - start, end - start)) > tolerance * tolerance) continue;
      const along = over(end - start, norm(end - start));
      const startsHere = isAt(start, point, tolerance);
      edges += times(along, startsHere || isAt(end, point, tolerance) ? 0.5 : 1);
      if (!startsHere) continue;
      const other = cornerOf(mesh, triangle, (corner + 2) % 3) - start;
      angle = angleOf(norm(cross(along, other)), inner(along, other));
    }
    weight += angle;
    normals += times(vector, angle / norm(vector));
  }
  const isRim = ends != 0 || norm(edges) > OPEN;
  return !isRim && inner(normals, direction) * query.side < -CANCELLED * weight;
}
