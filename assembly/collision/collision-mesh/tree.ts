// A mesh in memory: a tree of four-way nodes, whose leaves hold four triangles side by side.
// A triangle's number is four times its leaf's, plus its lane.
import { Quad } from '../../core/lanes/quads';
import { cross, makeRow, norm, over, readAcross, Row } from '../../core/lanes/rows';
import { childIn, slotOf, TreeNode } from '../../geometry/trees/node';
import { MeshHeader } from '../obstacles/mesh';
import { Scratch, scratchAt } from '../obstacles/scratch';

@unmanaged export class MeshTree extends MeshHeader {
  dim: i32;
  vertexCount: i32;
  root: TreeNode;
  nodeCount: i32;
  leaves: usize;
  leafCount: i32;
  /** The address of each leaf's slot in its node. */
  slots: usize;
  /** Three i32 a triangle. */
  vertices: usize;
  /** A byte a triangle. */
  burials: usize;
}

/** Whether a triangle lies wholly in the solid, as far as exit.ts has had to know. */
export const enum Burial {
  unknown,
  buried,
  exposed,
}

/** A segment has its end as both b and c. A spare lane, or a triangle with no area, is all NaN. */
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
export const LEAF_SIZE = 4;
export const CORNER_BYTES: usize = offsetof<Leaf>('bx');

/** In a node, a leaf is the complement of its first triangle's number. */
@inline export function leafOf(mesh: MeshTree, triangle: i32): Leaf {
  return changetype<Leaf>(mesh.leaves + <usize>(triangle >> 2) * LEAF_BYTES);
}

@inline export function cornerOf(mesh: MeshTree, triangle: i32, corner: i32): Row {
  const lane = changetype<usize>(leafOf(mesh, triangle)) + <usize>(4 * (triangle & 3));
  return readAcross(lane + <usize>corner * CORNER_BYTES, sizeof<Quad>());
}

/** Its length is twice a triangle's area, or a segment's length. It points out of its front. */
@inline export function areaVector(mesh: MeshTree, triangle: i32): Row {
  const a = cornerOf(mesh, triangle, 0);
  const toC = mesh.dim == 3 ? cornerOf(mesh, triangle, 2) - a : makeRow(0, 0, 1);
  return cross(cornerOf(mesh, triangle, 1) - a, toC);
}

export function normalOf(mesh: MeshTree, triangle: i32): Row {
  const vector = areaVector(mesh, triangle);
  return over(vector, norm(vector));
}

export function middleOf(mesh: MeshTree, triangle: i32): Row {
  const sum = cornerOf(mesh, triangle, 0) + cornerOf(mesh, triangle, 1);
  return over(sum + cornerOf(mesh, triangle, 2), 3);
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

@inline function pushLane(top: usize, node: TreeNode, lanes: i32, lane: i32): usize {
  store<i32>(top, childIn(slotOf(node, lane)));
  return top + <usize>(4 * ((lanes >> lane) & 1));
}

/** The same, for a stack of children with no keys. */
@inline export function pushLanes(top: usize, node: TreeNode, lanes: i32): usize {
  top = pushLane(top, node, lanes, 0);
  top = pushLane(top, node, lanes, 1);
  top = pushLane(top, node, lanes, 2);
  return pushLane(top, node, lanes, 3);
}
