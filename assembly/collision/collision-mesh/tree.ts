// A mesh in memory: a tree of four-way nodes, whose leaves hold four triangles side by side.
// A triangle's number is four times its leaf's, plus its lane.
import { minimum } from '../../core/lanes/lanes';
import { bitsAtMost, Quad } from '../../core/lanes/quads';
import { readAcross, Row } from '../../core/lanes/rows';
import { childIn, slotOf, TreeNode } from '../../geometry/trees/node';
import { MeshHeader } from '../obstacles/mesh';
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

/** Room for a quad. The stack of pending children follows. */
@inline export function laneScratch(): usize {
  return scratchAt<usize>(Scratch.meshStack);
}

@inline export function stackBottom(): usize {
  return laneScratch() + sizeof<Quad>();
}

@inline function pushIfSet(top: usize, node: TreeNode, lanes: i32, lane: i32, key: f32): usize {
  pendingAt(top).child = childIn(slotOf(node, lane));
  pendingAt(top).key = key;
  return top + <usize>((lanes >> lane) & 1) * PENDING_BYTES;
}

/**
 * Pushes the children of the set lanes, and returns the new top. Which are set is too random for a
 * branch predictor, so it writes them all and steps over those that count.
 */
@inline export function pushChildren(
  top: usize,
  node: TreeNode,
  lanes: i32,
  keys: Quad,
): usize {
  top = pushIfSet(top, node, lanes, 0, keys.x);
  top = pushIfSet(top, node, lanes, 1, keys.y);
  top = pushIfSet(top, node, lanes, 2, keys.z);
  return pushIfSet(top, node, lanes, 3, keys.w);
}

/** The first lane that has the least key. */
@inline export function leastLane(keys: Quad): i32 {
  const pairs = minimum<Quad>(keys, v128.shuffle<f32>(keys, keys, 2, 3, 0, 1));
  return ctz(bitsAtMost(keys, minimum<Quad>(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2))));
}
