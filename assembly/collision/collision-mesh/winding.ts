// Whether a closed mesh winds round a point: the faces that a ray from it leaves by, less those
// that it enters by. The count is 1 for each part that holds the point, so parts may overlap, and a
// face with two sides counts for nothing.
import { maximum, minimum } from '../../core/lanes/lanes';
import { Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { makeRow, Row } from '../../core/lanes/rows';
import { childrenInBox, TreeNode } from '../../geometry/trees/node';
import { MeshQuery } from '../obstacles/mesh';
import { axisAfter, axisBefore, componentOf } from './ray';
import { CORNER_BYTES, leafOf, MeshTree, pushLanes, stackBottom } from './tree';

const QUAD: usize = sizeof<Quad>();

/**
 * Seen along the ray, ±1 where an edge crosses the half line to the right of it. `area` is that
 * which it spans with the ray. Two triangles get opposite numbers for an edge that they share,
 * whatever the rounding, so a ray through an edge or a vertex is counted once.
 */
@inline function crossingOf(startsAbove: Quad, endsAbove: Quad, area: Quad): Quad {
  const rise = endsAbove - startsAbove;
  return whereLess(quadOf(0), rise * area, rise, quadOf(0));
}

@inline function isAbove(height: Quad): Quad {
  return whereLess(quadOf(0), height, quadOf(1), quadOf(0));
}

/** One axis of one corner of a leaf's triangles, from the point. */
@inline function offsetsOf(leaf: usize, corner: usize, axis: i32, point: Row): Quad {
  return v128.load(leaf + corner * CORNER_BYTES + QUAD * axis) - quadOf(componentOf(point, axis));
}

/** ±1 for each triangle that the ray crosses. It runs along `axis`, the way of `sign`. */
@inline function crossLeaf(leaf: usize, dim: i32, point: Row, axis: i32, sign: f32): Quad {
  const right = axisAfter(axis, dim);
  const aX = offsetsOf(leaf, 0, right, point);
  const bX = offsetsOf(leaf, 1, right, point);
  const aZ = offsetsOf(leaf, 0, axis, point);
  const bZ = offsetsOf(leaf, 1, axis, point);
  let turns = isAbove(bX) - isAbove(aX);
  // The distance to the crossing, times a factor that has the sign of `turns`.
  let volume = aZ * bX - aX * bZ;
  if (dim == 3) {
    const up = axisBefore(axis);
    const cX = offsetsOf(leaf, 2, right, point);
    const aY = offsetsOf(leaf, 0, up, point);
    const bY = offsetsOf(leaf, 1, up, point);
    const cY = offsetsOf(leaf, 2, up, point);
    const onA = bX * cY - bY * cX;
    const onB = cX * aY - cY * aX;
    const onC = aX * bY - aY * bX;
    turns =
      crossingOf(isAbove(bY), isAbove(cY), onA) +
      crossingOf(isAbove(cY), isAbove(aY), onB) +
      crossingOf(isAbove(aY), isAbove(bY), onC);
    volume = onA * aZ + onB * bZ + onC * offsetsOf(leaf, 2, axis, point);
  }
  return whereLess(quadOf(0), volume * turns * quadOf(sign), turns, quadOf(0));
}

/**
 * The ray takes the shortest way out of the mesh's box. A second opinion takes another axis: a mesh
 * may count as closed and still have a crack for one ray to pass through.
 */
function isWoundRound(mesh: MeshTree, point: Row, isSecondOpinion: bool): bool {
  const toLow = point - mesh.low;
  const toHigh = mesh.high - point;
  const ways = minimum<Row>(toLow, toHigh);
  if (!(ways.x >= 0 && ways.y >= 0 && ways.z >= 0)) return false;
  const dim = mesh.dim;
  let axis = ways.y <= ways.x ? 1 : 0;
  if (dim == 3 && ways.z < componentOf(ways, axis)) axis = 2;
  if (isSecondOpinion) axis = axisAfter(axis, dim);
  const sign: f32 = componentOf(toHigh, axis) <= componentOf(toLow, axis) ? 1 : -1;
  const far = sign * Infinity;
  const end = makeRow(
    axis == 0 ? far : point.x,
    axis == 1 ? far : point.y,
    axis == 2 ? far : point.z,
  );
  const low = minimum<Row>(point, end);
  const high = maximum<Row>(point, end);

  const bottom = stackBottom();
  let turns = quadOf(0);
  store<TreeNode>(bottom, mesh.root);
  for (let top = bottom + 4; top > bottom;) {
    const child = load<i32>((top -= 4));
    if (child > 0) {
      const node = changetype<TreeNode>(child);
      top = pushLanes(top, node, childrenInBox(node, low, high));
    } else {
      turns += crossLeaf(changetype<usize>(leafOf(mesh, ~child)), dim, point, axis, sign);
    }
  }
  return turns.x + turns.y + turns.z + turns.w != 0;
}

/** Whether a point is in the solid: in a part of the mesh, or for a container in none. */
export function isSolidAt(query: MeshQuery, point: Row, isSecondOpinion: bool = false): bool {
  assert(query.enclosure != 0, 'only a closed mesh has a winding number');
  const isEnclosed = isWoundRound(changetype<MeshTree>(query.mesh), point, isSecondOpinion);
  return isEnclosed == query.enclosure > 0;
}

export function holdsPoint(query: MeshQuery): i32 {
  return <i32>(isSolidAt(query, query.point) && isSolidAt(query, query.point, true));
}
