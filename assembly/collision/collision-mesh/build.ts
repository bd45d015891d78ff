// The second half of a build: it writes the planned tree into memory of just the right size.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { greatestAxis, Quad } from '../../core/lanes/quads';
import { Row, writeAcross, zeroRow } from '../../core/lanes/rows';
import {
  clearNode,
  highOfNode,
  lowOfNode,
  setBox,
  setChild,
  slotOf,
  TreeNode,
} from '../../geometry/trees/node';
import { everyAxis } from '../obstacles/bounds';
import { ROUNDING } from '../obstacles/surface';
import { findNearest, findWithin } from './nearest';
import { endOfPart, ITEM, LEAF_SIZE, MeshPlan, vertexOf } from './plan';
import { castRay } from './ray';
import { CORNER_BYTES, LEAF_BYTES, leafOf, MeshTree, NODE_BYTES } from './tree';
import { measureTriangle } from './triangle';

const HEADER_BYTES: usize = 128;

export function bytesOfMesh(plan: MeshPlan): usize {
  return HEADER_BYTES + NODE_BYTES * plan.nodeCount + LEAF_BYTES * plan.leafCount;
}

function writeLeaf(plan: MeshPlan, mesh: MeshTree, slot: usize, begin: i32, end: i32): void {
  const first = LEAF_SIZE * plan.leafCount++;
  let low = f32x4.splat(Infinity);
  let high = -low;
  for (let lane = 0; lane < LEAF_SIZE; lane++) {
    const element = <i32>load<f32>(plan.items + ITEM * min(begin + lane, end - 1), 12);
    const at = changetype<usize>(leafOf(mesh, first)) + 4 * lane;
    const a = vertexOf(plan, element, 0);
    const b = vertexOf(plan, element, 1);
    const c = vertexOf(plan, element, 2);
    writeAcross(at, sizeof<Quad>(), a);
    writeAcross(at + CORNER_BYTES, sizeof<Quad>(), b);
    writeAcross(at + 2 * CORNER_BYTES, sizeof<Quad>(), c);
    low = minimum<Row>(minimum<Row>(low, a), minimum<Row>(b, c));
    high = maximum<Row>(maximum<Row>(high, a), maximum<Row>(b, c));
  }
  // So that rounding cannot take a ray past the box of a triangle that it meets.
  const margin = everyAxis(ROUNDING * greatestAxis(absolute<Row>(low) + absolute<Row>(high)));
  setBox(slot, low - margin, high + margin);
  setChild(slot, ~(first + end - begin - 1));
}

function writeNode(plan: MeshPlan, mesh: MeshTree, begin: i32, end: i32): TreeNode {
  const cuts = plan.cuts + 12 * plan.nodeCount;
  const node = changetype<TreeNode>(changetype<usize>(mesh.root) + NODE_BYTES * plan.nodeCount++);
  clearNode(node);
  for (let part = 0, from = begin; part < 4; part++) {
    const to = endOfPart(cuts, part, end);
    const slot = slotOf(node, part);
    if (to - from > LEAF_SIZE) {
      const child = writeNode(plan, mesh, from, to);
      setBox(slot, lowOfNode(child), highOfNode(child));
      setChild(slot, <i32>changetype<usize>(child));
    } else if (to > from) {
      writeLeaf(plan, mesh, slot, from, to);
    }
    from = to;
  }
  return node;
}

/** `mesh` has `bytesOfMesh` of room. */
export function buildMesh(plan: MeshPlan, mesh: MeshTree): void {
  const nodes = changetype<usize>(mesh) + HEADER_BYTES;
  mesh.dim = plan.dim;
  mesh.grain = plan.grain;
  mesh.isClosed = plan.isClosed;
  mesh.root = changetype<TreeNode>(nodes);
  mesh.leaves = nodes + NODE_BYTES * plan.nodeCount;
  mesh.findNearest = findNearest.index;
  mesh.findWithin = findWithin.index;
  mesh.measureTriangle = measureTriangle.index;
  mesh.castRay = castRay.index;
  plan.nodeCount = plan.leafCount = 0;
  writeNode(plan, mesh, 0, plan.count);
  mesh.low = plan.count > 0 ? lowOfNode(mesh.root) : zeroRow();
  mesh.high = plan.count > 0 ? highOfNode(mesh.root) : zeroRow();
}
