// Searches round a segment.
import { maximum, minimum } from '../../core/lanes/lanes';
import { bitsAtMost, Quad, quadOf } from '../../core/lanes/quads';
import { norm, over, times } from '../../core/lanes/rows';
import { closestOnSegments } from '../../geometry/primitives/closest';
import {
  childIn,
  leastLane,
  slotOf,
  squaredGapsToSegment,
  squaredLimit,
  TreeNode,
} from '../../geometry/trees/node';
import { meshHitAt, MeshQuery } from '../obstacles/mesh';
import { Scratch, scratchAt } from '../obstacles/scratch';
import { measureInto } from './leaf';
import { castRay } from './ray';
import { cornerOf, Leaf, leafOf, MeshTree } from './tree';

@inline function searchEdgesOf(query: MeshQuery, triangle: i32): void {
  const mesh = changetype<MeshTree>(query.mesh);
  const start = query.point;
  const span = query.direction;
  for (let edge = 0; edge < (mesh.dim == 3 ? 3 : 1); edge++) {
    const from = cornerOf(mesh, triangle, edge);
    const to = cornerOf(mesh, triangle, (edge + 1) % 3);
    const shares = closestOnSegments(start, start + span, from, to);
    const offset = start - from + times(span, shares.x) - times(to - from, shares.y);
    const distance = norm(offset);
    if (!(distance < query.reach)) continue;
    query.reach = distance;
    query.triangle = triangle;
    query.share = shares.x;
  }
}

/** A node whose children have the boxes of a leaf's triangles. */
@inline function boxesOfLeaf(leaf: Leaf): TreeNode {
  const node = scratchAt<TreeNode>(Scratch.meshSearch);
  const none = quadOf(Infinity);
  node.lowX = minimum<Quad>(minimum<Quad>(none, leaf.ax), minimum<Quad>(leaf.bx, leaf.cx));
  node.lowY = minimum<Quad>(minimum<Quad>(none, leaf.ay), minimum<Quad>(leaf.by, leaf.cy));
  node.lowZ = minimum<Quad>(minimum<Quad>(none, leaf.az), minimum<Quad>(leaf.bz, leaf.cz));
  node.highX = maximum<Quad>(maximum<Quad>(-none, leaf.ax), maximum<Quad>(leaf.bx, leaf.cx));
  node.highY = maximum<Quad>(maximum<Quad>(-none, leaf.ay), maximum<Quad>(leaf.by, leaf.cy));
  node.highZ = maximum<Quad>(maximum<Quad>(-none, leaf.az), maximum<Quad>(leaf.bz, leaf.cz));
  return node;
}

function searchEdgesUnder(query: MeshQuery, node: TreeNode): void {
  const gaps = squaredGapsToSegment(node, query.point, query.direction);
  for (let turn = 0, nearest = leastLane(gaps); turn < 4; turn++) {
    const lane = (nearest + turn) & 3;
    if (!(bitsAtMost(gaps, quadOf(squaredLimit(query.reach))) & (1 << lane))) continue;
    const child = childIn(slotOf(node, lane));
    if (child > 0) {
      searchEdgesUnder(query, changetype<TreeNode>(child));
      continue;
    }
    const boxes = boxesOfLeaf(leafOf(changetype<MeshTree>(query.mesh), ~child));
    const own = squaredGapsToSegment(boxes, query.point, query.direction);
    let lanes = bitsAtMost(own, quadOf(squaredLimit(query.reach)));
    for (; lanes != 0; lanes &= lanes - 1) searchEdgesOf(query, ~child + ctz(lanes));
  }
}

/** Unless it crosses a triangle, a segment is nearest to one at an end, or at one of its edges. */
export function findNearSegment(query: MeshQuery): i32 {
  const span = query.direction;
  const length = norm(span);
  const reach = query.reach;
  query.direction = over(span, length);
  query.reach = length;
  if (castRay(query)) {
    const hit = meshHitAt(0);
    query.share = hit.distance / length;
    hit.distance = 0;
    return 1;
  }
  query.direction = span;
  query.reach = reach;
  query.triangle = -1;
  searchEdgesUnder(query, changetype<MeshTree>(query.mesh).root);
  if (query.triangle < 0) return 0;
  query.point += times(span, query.share);
  measureInto(query, query.triangle, meshHitAt(0));
  return 1;
}
