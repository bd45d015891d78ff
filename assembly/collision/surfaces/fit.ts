// Builds a surface's trees, once, and fits them and its normals to where its vertices are.
import { maximum, minimum } from '../../core/lanes/lanes';
import { setIndex } from '../../core/lanes/lists';
import { Row, times } from '../../core/lanes/rows';
import { Triple } from '../../core/lanes/triples';
import { fitItemTree, ItemTree, openItemTree, setItemBox } from '../../geometry/proximity/items';
import { itemOfLeaf, planTree, setItem, sizeOfLeaf, writeTree } from '../../geometry/trees/build';
import { childIn, nodeAt, setChild, slotOf } from '../../geometry/trees/node';
import { EDGE_LEAF_BYTES, FACE_LEAF_BYTES, Leaf } from './leaves';
import {
  addToRow,
  edgeAt,
  edgeLeafAt,
  faceAt,
  faceLeafAt,
  normalIn,
  placeOf,
  rowIn,
  Surface,
  unit,
} from './surface';

/** Sorts the faces and edges into leaves, by the rest shape. Returns the bytes that those take. */
export function planSurface(surface: Surface): usize {
  const rest = surface.restPosition;
  const faceTree = surface.faceTree;
  const edgeTree = surface.edgeTree;
  openItemTree(faceTree, surface.faceCount);
  for (let index = 0; index < surface.faceCount; index++) {
    const face = faceAt(surface, index);
    setItem(faceTree, index, rowIn(rest, face.a) + rowIn(rest, face.b) + rowIn(rest, face.c));
  }
  openItemTree(edgeTree, surface.edgeCount);
  for (let index = 0; index < surface.edgeCount; index++) {
    const edge = edgeAt(surface, index);
    setItem(edgeTree, index, rowIn(rest, edge.a) + rowIn(rest, edge.b));
  }
  faceTree.leafSize = edgeTree.leafSize = 4;
  planTree(faceTree);
  planTree(edgeTree);
  return <usize>faceTree.leafCount * FACE_LEAF_BYTES + <usize>edgeTree.leafCount * EDGE_LEAF_BYTES;
}

/** Writes a planned tree, whose items are then its leaves. */
function buildLeaves(tree: ItemTree, leaves: usize, leafBytes: usize): void {
  writeTree(tree, tree.root);
  let index = 0;
  for (let place = 0; place < 4 * tree.nodeCount; place++) {
    const slot = slotOf(nodeAt(tree.root, place >> 2), place & 3);
    const child = childIn(slot);
    if (child >= 0) continue;
    const record = leaves + <usize>index * leafBytes;
    const size = sizeOfLeaf(child);
    for (let lane = 0; lane < 4; lane++)
      setIndex(record, lane, itemOfLeaf(tree, child, lane < size ? lane : 0));
    const leaf = changetype<Leaf>(record);
    leaf.lanes = (1 << size) - 1;
    setChild(slot, ~index);
    setIndex(tree.slots, index++, <i32>slot);
  }
}

/** Follows `planSurface`, with the memory that it asked for. */
export function buildSurface(surface: Surface, leaves: usize): void {
  surface.faceLeaves = leaves;
  surface.edgeLeaves = leaves + <usize>surface.faceTree.leafCount * FACE_LEAF_BYTES;
  buildLeaves(surface.faceTree, surface.faceLeaves, FACE_LEAF_BYTES);
  buildLeaves(surface.edgeTree, surface.edgeLeaves, EDGE_LEAF_BYTES);
}

function findNormals(surface: Surface): void {
  const rows = surface.position;
  const normals = surface.normal;
  memory.fill(normals + surface.begin, 0, surface.end - surface.begin);
  for (let index = 0; index < surface.faceCount; index++) {
    const face = faceAt(surface, index);
    const normal = normalIn(rows, face);
    face.normal = normal;
    face.middle = times(
      rowIn(rows, face.a) + rowIn(rows, face.b) + rowIn(rows, face.c),
      <f32>1 / 3,
    );
    addToRow(normals + face.a, normal);
    addToRow(normals + face.b, normal);
    if (face.c != face.b) addToRow(normals + face.c, normal);
  }
  for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>())
    store<Row>(normals + vertex, unit(rowIn(normals, vertex)));
}

@inline function gather(
  into: Triple,
  rows: usize,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
): void {
  into.setRows(rowIn(rows, a), rowIn(rows, b), rowIn(rows, c), rowIn(rows, d));
}

function fitFaceLeaf(surface: Surface, index: i32): void {
  const rows = surface.position;
  const leaf = faceLeafAt(surface, index);
  const first = faceAt(surface, leaf.itemAt(0));
  const second = faceAt(surface, leaf.itemAt(1));
  const third = faceAt(surface, leaf.itemAt(2));
  const fourth = faceAt(surface, leaf.itemAt(3));
  gather(leaf.a, rows, first.a, second.a, third.a, fourth.a);
  gather(leaf.b, rows, first.b, second.b, third.b, fourth.b);
  gather(leaf.c, rows, first.c, second.c, third.c, fourth.c);
  leaf.normal.setRows(first.normal, second.normal, third.normal, fourth.normal);

  let low = f32x4.splat(Infinity);
  let high = -low;
  for (let lane = 0; lane < 4; lane++) {
    const face = faceAt(surface, leaf.itemAt(lane));
    const a = rowIn(rows, face.a);
    const b = rowIn(rows, face.b);
    const c = rowIn(rows, face.c);
    low = minimum<Row>(low, minimum<Row>(a, minimum<Row>(b, c)));
    high = maximum<Row>(high, maximum<Row>(a, maximum<Row>(b, c)));
  }
  setItemBox(surface.faceTree, index, low, high);
}

function fitEdgeLeaf(surface: Surface, index: i32): void {
  const rows = surface.position;
  const leaf = edgeLeafAt(surface, index);
  const first = edgeAt(surface, leaf.itemAt(0));
  const second = edgeAt(surface, leaf.itemAt(1));
  const third = edgeAt(surface, leaf.itemAt(2));
  const fourth = edgeAt(surface, leaf.itemAt(3));
  gather(leaf.a, rows, first.a, second.a, third.a, fourth.a);
  leaf.span.setRows(
    rowIn(rows, first.b) - rowIn(rows, first.a),
    rowIn(rows, second.b) - rowIn(rows, second.a),
    rowIn(rows, third.b) - rowIn(rows, third.a),
    rowIn(rows, fourth.b) - rowIn(rows, fourth.a),
  );

  let low = f32x4.splat(Infinity);
  let high = -low;
  for (let lane = 0; lane < 4; lane++) {
    const edge = edgeAt(surface, leaf.itemAt(lane));
    const a = placeOf(surface, edge.a);
    const b = placeOf(surface, edge.b);
    low = minimum<Row>(low, minimum<Row>(a, b));
    high = maximum<Row>(high, maximum<Row>(a, b));
  }
  setItemBox(surface.edgeTree, index, low, high);
}

/** Makes the normals and the trees fit `position`. An inner vertex has a normal of zero. */
export function fitSurface(surface: Surface): void {
  if (surface.isFitted) return;
  surface.isFitted = 1;
  findNormals(surface);
  for (let index = 0; index < surface.faceTree.leafCount; index++) fitFaceLeaf(surface, index);
  for (let index = 0; index < surface.edgeTree.leafCount; index++) fitEdgeLeaf(surface, index);
  fitItemTree(surface.faceTree);
  fitItemTree(surface.edgeTree);
}
