// Builds a mesh's tree, which says what triangles each leaf has. `fitMesh` then puts them in place.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import { readRow, Row, times } from '../../core/lanes/rows';
import {
  itemOfLeaf,
  planTree,
  setItem,
  sizeOfLeaf,
  TreePlan,
  writeTree,
} from '../../geometry/trees/build';
import { childIn, NODE_BYTES, nodeAt, setChild, slotOf, TreeNode } from '../../geometry/trees/node';
import { measureTriangle } from './leaf';
import { findNearest, findWithin } from './nearest';
import { castRay } from './ray';
import { findNearSegment } from './segment';
import { LEAF_BYTES, LEAF_SIZE, MeshTree } from './tree';
import { holdsPoint } from './winding';

/** What src/collision/collision-mesh/ hands over. An item is a triangle. */
@unmanaged export class MeshPlan extends TreePlan {
  dim: i32;
  vertexCount: i32;
  position: usize;
  /** `dim` vertices a triangle, or 0 if the vertices come in order. */
  indices: usize;
}

const HEADER_BYTES: usize = 128;
/** A leaf's corners; the vertices, index and burial of each of its triangles; and its slot. */
const BYTES_A_LEAF: usize = LEAF_BYTES + LEAF_SIZE * (12 + 4 + 1) + 4;

/** A segment has its end twice. */
@inline function vertexOf(plan: MeshPlan, element: i32, corner: i32): i32 {
  const entry = plan.dim * element + min(corner, plan.dim - 1);
  return plan.indices != 0 ? indexAt(plan.indices, entry) : entry;
}

@inline function placeOfCorner(plan: MeshPlan, element: i32, corner: i32): Row {
  return readRow(plan.position + <usize>(4 * plan.dim * vertexOf(plan, element, corner)), plan.dim);
}

export function planMesh(plan: MeshPlan): void {
  for (let element = 0; element < plan.count; element++) {
    const a = placeOfCorner(plan, element, 0);
    const b = placeOfCorner(plan, element, 1);
    const c = placeOfCorner(plan, element, 2);
    const low = minimum<Row>(minimum<Row>(a, b), c);
    const high = maximum<Row>(maximum<Row>(a, b), c);
    setItem(plan, element, times(low + high, 0.5));
  }
  plan.leafSize = LEAF_SIZE;
  planTree(plan);
}

export function bytesOfMesh(plan: MeshPlan): usize {
  return HEADER_BYTES + NODE_BYTES * plan.nodeCount + BYTES_A_LEAF * plan.leafCount;
}

/** A spare lane keeps vertex 0 at every corner, and so has no area. */
function addLeaf(plan: MeshPlan, mesh: MeshTree, slot: usize): void {
  const run = childIn(slot);
  const first = LEAF_SIZE * mesh.leafCount;
  for (let lane = 0; lane < sizeOfLeaf(run); lane++) {
    const element = itemOfLeaf(plan, run, lane);
    setIndex(mesh.elements, first + lane, element);
    for (let corner = 0; corner < 3; corner++)
      setIndex(mesh.vertices, 3 * (first + lane) + corner, vertexOf(plan, element, corner));
  }
  setIndex(mesh.slots, mesh.leafCount++, <i32>slot);
  setChild(slot, ~first);
}

/** `mesh` has `bytesOfMesh` of zeros. */
export function buildMesh(plan: MeshPlan, mesh: MeshTree): void {
  const triangles = <usize>(LEAF_SIZE * plan.leafCount);
  mesh.dim = plan.dim;
  mesh.vertexCount = plan.vertexCount;
  mesh.nodeCount = plan.nodeCount;
  mesh.root = changetype<TreeNode>(changetype<usize>(mesh) + HEADER_BYTES);
  mesh.leaves = changetype<usize>(nodeAt(mesh.root, plan.nodeCount));
  mesh.vertices = mesh.leaves + LEAF_BYTES * plan.leafCount;
  mesh.elements = mesh.vertices + 12 * triangles;
  mesh.burials = mesh.elements + 4 * triangles;
  mesh.slots = mesh.burials + triangles;
  mesh.findNearest = findNearest.index;
  mesh.findNearSegment = findNearSegment.index;
  mesh.findWithin = findWithin.index;
  mesh.measureTriangle = measureTriangle.index;
  mesh.castRay = castRay.index;
  mesh.holdsPoint = holdsPoint.index;
  writeTree(plan, mesh.root);
  for (let lane = 0; lane < 4 * plan.nodeCount; lane++) {
    const slot = slotOf(nodeAt(mesh.root, lane >> 2), lane & 3);
    if (childIn(slot) < 0) addLeaf(plan, mesh, slot);
  }
}
