// A node of a bounding-volume tree, with the boxes of its four children side by side.
import {
  absolute,
  clamp,
  dot,
  lengthSquared,
  maximum,
  minimum,
  squareRoot,
} from '../../core/lanes/lanes';
import { bitsAtMost, greatestOf, leastOf, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { makeRow, readAcross, Row, square, writeAcross } from '../../core/lanes/rows';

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
  /** Its slot in its parent; 0 for the root. */
  slot: usize;
}

/** Two cache lines. */
export const NODE_BYTES: usize = 128;

/** A tree's nodes follow its root, parents first. */
@inline export function nodeAt(root: TreeNode, place: i32): TreeNode {
  return changetype<TreeNode>(changetype<usize>(root) + <usize>place * NODE_BYTES);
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

@inline export function lowIn(slot: usize): Row {
  return readAcross(slot, sizeof<Quad>());
}

@inline export function highIn(slot: usize): Row {
  return readAcross(slot + TO_HIGH, sizeof<Quad>());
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

@inline function gapBetween(low: Quad, high: Quad, otherLow: Quad, otherHigh: Quad): Quad {
  return maximum<Quad>(maximum<Quad>(low - otherHigh, otherLow - high), quadOf(0));
}

/** From a point to each child's box. */
@inline export function squaredGaps(node: TreeNode, x: Quad, y: Quad, z: Quad): Quad {
  return lengthSquared<Quad>(
    gapBetween(node.lowX, node.highX, x, x),
    gapBetween(node.lowY, node.highY, y, y),
    gapBetween(node.lowZ, node.highZ, z, z),
  );
}

/** What squared gaps are held against. It is finite, so an empty lane is always out of reach. */
@inline export function squaredLimit(reach: f32): f32 {
  return minimum<f32>(reach * reach, f32.MAX_VALUE);
}

/** The first lane that has the least key. */
@inline export function leastLane(keys: Quad): i32 {
  const pairs = minimum<Quad>(keys, v128.shuffle<f32>(keys, keys, 2, 3, 0, 1));
  return ctz(bitsAtMost(keys, minimum<Quad>(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2))));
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

/** No more than the squared distance from a segment to each child's box. */
export function squaredGapsToSegment(node: TreeNode, start: Row, span: Row): Quad {
  const low = minimum<Row>(start, start + span);
  const high = maximum<Row>(start, start + span);
  const byBox = lengthSquared<Quad>(
    gapBetween(node.lowX, node.highX, quadOf(low.x), quadOf(high.x)),
    gapBetween(node.lowY, node.highY, quadOf(low.y), quadOf(high.y)),
    gapBetween(node.lowZ, node.highZ, quadOf(low.z), quadOf(high.z)),
  );
  // The box of a slanting segment is mostly empty. There, the spheres round the children tell more.
  const halfX = (node.highX - node.lowX) * quadOf(0.5);
  const halfY = (node.highY - node.lowY) * quadOf(0.5);
  const halfZ = (node.highZ - node.lowZ) * quadOf(0.5);
  let x = node.lowX - quadOf(start.x) + halfX;
  let y = node.lowY - quadOf(start.y) + halfY;
  let z = node.lowZ - quadOf(start.z) + halfZ;
  const along = dot<Quad>(x, y, z, quadOf(span.x), quadOf(span.y), quadOf(span.z));
  const share = clamp<Quad>(along / quadOf(square(span)), quadOf(0), quadOf(1));
  x -= share * quadOf(span.x);
  y -= share * quadOf(span.y);
  z -= share * quadOf(span.z);
  const length = squareRoot<Quad>(lengthSquared<Quad>(x, y, z));
  // A box that is empty or endless gives NaN, which is dropped.
  const bySphere = maximum<Quad>(
    quadOf(0),
    length - squareRoot<Quad>(lengthSquared<Quad>(halfX, halfY, halfZ)),
  );
  return maximum<Quad>(byBox, bySphere * bySphere);
}
