// A node of a bounding-volume tree, with the boxes of its four children side by side.
import { absolute, lengthSquared, maximum, minimum } from '../../core/lanes/lanes';
import { bitsAtMost, greatestOf, leastOf, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { makeRow, Row, writeAcross } from '../../core/lanes/rows';

/** A lane with no child has an empty box, from +∞ to −∞. */
@unmanaged export class TreeNode {
  lowX: Quad;
  lowY: Quad;
  lowZ: Quad;
  highX: Quad;
  highY: Quad;
  highZ: Quad;
  /** Four i32. A positive one is a node's address, and a negative one is a leaf. */
  children: Quad;
}

/** From a node's low corners to its high ones. */
export const TO_HIGH: usize = offsetof<TreeNode>('highX');

/** A slot is the address of one lane of a node. */
@inline export function slotOf(node: TreeNode, lane: i32): usize {
  return changetype<usize>(node) + ((<usize>lane) << 2);
}

@inline export function childIn(slot: usize): i32 {
  return load<i32>(slot, offsetof<TreeNode>('children'));
}

@inline export function setChild(slot: usize, child: i32): void {
  store<i32>(slot, child, offsetof<TreeNode>('children'));
}

@inline export function setBox(slot: usize, low: Row, high: Row): void {
  writeAcross(slot, sizeof<Quad>(), low);
  writeAcross(slot + TO_HIGH, sizeof<Quad>(), high);
}

@inline export function clearNode(node: TreeNode): void {
  node.lowX = node.lowY = node.lowZ = quadOf(Infinity);
  node.highX = node.highY = node.highZ = quadOf(-Infinity);
  node.children = quadOf(0);
}

@inline export function lowOfNode(node: TreeNode): Row {
  return makeRow(leastOf(node.lowX), leastOf(node.lowY), leastOf(node.lowZ));
}

@inline export function highOfNode(node: TreeNode): Row {
  return makeRow(greatestOf(node.highX), greatestOf(node.highY), greatestOf(node.highZ));
}

/** One bit for each child whose box meets the given one. */
@inline export function childrenInBox(node: TreeNode, low: Row, high: Row): i32 {
  const alongX = bitsAtMost(node.lowX, quadOf(high.x)) & bitsAtMost(quadOf(low.x), node.highX);
  const alongY = bitsAtMost(node.lowY, quadOf(high.y)) & bitsAtMost(quadOf(low.y), node.highY);
  const alongZ = bitsAtMost(node.lowZ, quadOf(high.z)) & bitsAtMost(quadOf(low.z), node.highZ);
  return alongX & alongY & alongZ;
}

@inline function gapAlong(low: Quad, high: Quad, at: Quad): Quad {
  return maximum<Quad>(maximum<Quad>(low - at, at - high), quadOf(0));
}

/** From a point to each child's box. */
@inline export function squaredGaps(node: TreeNode, x: Quad, y: Quad, z: Quad): Quad {
  return lengthSquared<Quad>(
    gapAlong(node.lowX, node.highX, x),
    gapAlong(node.lowY, node.highY, y),
    gapAlong(node.lowZ, node.highZ, z),
  );
}

/**
 * A direction's reciprocal, kept finite so that a ray in the plane of a box's side makes no NaN.
 */
@inline export function reciprocalOf(direction: Row): Row {
  const least = quadOf(1e-20);
  return quadOf(1) / whereLess(absolute<Row>(direction), least, least, direction);
}

/** Where a swept ball enters each child's box; Infinity if it does not before `limit`. */
export function entriesOfBall(
  node: TreeNode,
  origin: Row,
  reciprocal: Row,
  radius: f32,
  limit: f32,
): Quad {
  let enter = quadOf(0);
  let leave = quadOf(limit);
  let lows = changetype<usize>(node);
  for (let axis = 0; axis < 3; axis++, lows += sizeof<Quad>()) {
    const from = axis == 0 ? origin.x : axis == 1 ? origin.y : origin.z;
    const rate = axis == 0 ? reciprocal.x : axis == 1 ? reciprocal.y : reciprocal.z;
    const toLow = (v128.load(lows) - quadOf(from + radius)) * quadOf(rate);
    const toHigh = (v128.load(lows, TO_HIGH) - quadOf(from - radius)) * quadOf(rate);
    enter = maximum<Quad>(enter, rate < 0 ? toHigh : toLow);
    leave = minimum<Quad>(leave, rate < 0 ? toLow : toHigh);
  }
  return whereLess(leave, enter, quadOf(Infinity), enter);
}
