// A mesh in memory: a tree of four-way nodes, whose leaves hold four triangles side by side.
// A triangle's number is four times its leaf's, plus its lane.
import { readAcross, Row } from '../lanes/rows';
import { MeshHeader } from '../obstacles/mesh';
import { childIn, slotOf, TreeNode } from '../obstacles/node';
import { Quad } from '../obstacles/quads';
import { Scratch, scratchAt } from '../obstacles/scratch';

@unmanaged export class MeshTree extends MeshHeader {
  dim: i32;
  root: TreeNode;
  leaves: usize;
}

/** Spare lanes repeat the last triangle. A segment has its end as both b and c. */
@unmanaged export class Leaf {
  ax: Quad;
  ay: Quad;
  az: Quad;
  bx: Quad;
  by: Quad;
  bz: Quad;
  cx: Quad;
  cy: Quad;
  cz: Quad;
}

export const LEAF_BYTES: usize = offsetof<Leaf>();
export const NODE_BYTES: usize = offsetof<TreeNode>();
export const CORNER_BYTES: usize = offsetof<Leaf>('bx');

/** In a node, a leaf is the complement of its last triangle's number. */
@inline export function leafOf(mesh: MeshTree, triangle: i32): Leaf {
  return changetype<Leaf>(mesh.leaves + <usize>(triangle >> 2) * LEAF_BYTES);
}

@inline export function cornerOf(mesh: MeshTree, triangle: i32, corner: i32): Row {
  const lane = changetype<usize>(leafOf(mesh, triangle)) + <usize>(4 * (triangle & 3));
  return readAcross(lane + <usize>corner * CORNER_BYTES, sizeof<Quad>());
}

/** A child that is still to be visited, and the least that it can offer. */
@unmanaged export class Pending {
  child: i32;
  key: f32;
}

export const PENDING_BYTES: usize = offsetof<Pending>();

@inline export function pendingAt(address: usize): Pending {
  return changetype<Pending>(address);
}

/** Four floats, for reading a quad's lanes by number. The stack of pending children follows. */
@inline export function laneScratch(): usize {
  return scratchAt<usize>(Scratch.meshStack);
}

@inline export function stackBottom(): usize {
  return laneScratch() + sizeof<Quad>();
}

/** Pushes the children of the set lanes with the least key on top, and returns the new top. */
@inline export function pushInOrder(
  top: usize,
  node: TreeNode,
  lanes: i32,
  keys: usize,
): usize {
  const first = top;
  for (; lanes != 0; lanes &= lanes - 1, top += PENDING_BYTES) {
    const lane = ctz(lanes);
    const key = load<f32>(keys + 4 * lane);
    let place = top;
    for (; place > first && pendingAt(place - PENDING_BYTES).key < key; place -= PENDING_BYTES) {
      pendingAt(place).child = pendingAt(place - PENDING_BYTES).child;
      pendingAt(place).key = pendingAt(place - PENDING_BYTES).key;
    }
    pendingAt(place).child = childIn(slotOf(node, lane));
    pendingAt(place).key = key;
  }
  return top;
}
