// Puts a mesh's triangles where its vertices are: after a build, and at every refit. What it leaves
// depends only on the tree and on these places.
import { checksumOf } from '../../core/lanes/checksum';
import { lengthSquared, maximum, minimum, squareRoot } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { bitsAtMost, greatestOf, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { Row, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { parallelFor } from '../../core/threads/team';
import { fitTree } from '../../geometry/trees/build';
import { highOfNode, lowOfNode, setBox } from '../../geometry/trees/node';
import { ROUNDING } from '../obstacles/surface';
import { addMoments, addSizes, sumsAt, SurfaceSums, surveyMesh } from './survey';
import { Burial, CORNER_BYTES, Leaf, LEAF_BYTES, LEAF_SIZE, leafOf, MeshTree } from './tree';

/** Leaves whose sums are taken together, so that their order never depends on the threads. */
const BLOCK_LEAVES = 64;
const LEAST_SHARED_BLOCKS = 32;
/** A triangle is a sliver if it is lower than this share of its length. */
const SLIVER: f32 = 1e-3;
/** A sliver that is lower than this share of its coordinates has a normal made of rounding. */
const FLAT: f32 = 1e-6;

@unmanaged class Fitting {
  /** A corner of the mesh, from which moments are taken. */
  origin: Row;
  mesh: MeshTree;
  position: usize;
  /** One `SurfaceSums` a block. */
  sums: usize;
}

const FITTING = changetype<Fitting>(memory.data(offsetof<Fitting>(), 16));

@inline function blocksOf(mesh: MeshTree): i32 {
  return (mesh.leafCount + BLOCK_LEAVES - 1) / BLOCK_LEAVES;
}

export function bytesToFit(mesh: MeshTree): usize {
  return offsetof<SurfaceSums>() * blocksOf(mesh);
}

/** What follows its `dim` floats has no meaning. */
@inline function vertexAt(position: usize, dim: i32, entry: usize): Row {
  return v128.load(position + <usize>(4 * dim * load<i32>(entry)));
}

/** Copies one corner of four triangles, whose vertex indices are 12 bytes apart. */
@inline function gatherCorner(corner: usize, entries: usize, position: usize, dim: i32): void {
  const first = vertexAt(position, dim, entries);
  const second = vertexAt(position, dim, entries + 12);
  const third = vertexAt(position, dim, entries + 24);
  const fourth = vertexAt(position, dim, entries + 36);
  v128.store(corner, transposed(first, second, third, fourth, 0));
  v128.store(corner, transposed(first, second, third, fourth, 1), 16);
  v128.store(corner, dim == 3 ? transposed(first, second, third, fourth, 2) : quadOf(0), 32);
}

/** Makes the corners NaN in the lanes of `areas` that are 0. No query finds such a triangle. */
function blankLanes(leaf: Leaf, areas: Quad): void {
  const first = changetype<usize>(leaf);
  for (let at = first; at < first + LEAF_BYTES; at += sizeof<Quad>())
    v128.store(at, whereLess(quadOf(0), areas, v128.load(at), quadOf(NaN)));
}

/** The least of a leaf's lanes on each axis, where `areas` is not 0. */
@inline function leastOfLanes(x: Quad, y: Quad, z: Quad, areas: Quad): Row {
  const zero = quadOf(0);
  const none = quadOf(Infinity);
  const liveX = whereLess(zero, areas, x, none);
  const liveY = whereLess(zero, areas, y, none);
  const liveZ = whereLess(zero, areas, z, none);
  return minimum<Row>(
    minimum<Row>(
      transposed(liveX, liveY, liveZ, zero, 0),
      transposed(liveX, liveY, liveZ, zero, 1),
    ),
    minimum<Row>(
      transposed(liveX, liveY, liveZ, zero, 2),
      transposed(liveX, liveY, liveZ, zero, 3),
    ),
  );
}

@inline function greatestOfThree(a: Quad, b: Quad, c: Quad): Quad {
  return maximum<Quad>(maximum<Quad>(a, b), c);
}

@inline function leastOfThree(a: Quad, b: Quad, c: Quad): Quad {
  return minimum<Quad>(minimum<Quad>(a, b), c);
}

/** Gives a leaf its box, and adds its triangles to the sums. */
@inline function measureCorners(leaf: Leaf, dim: i32, slot: usize, sums: SurfaceSums): void {
  const zero = quadOf(0);
  const lowX = leastOfThree(leaf.ax, leaf.bx, leaf.cx);
  const lowY = leastOfThree(leaf.ay, leaf.by, leaf.cy);
  const lowZ = leastOfThree(leaf.az, leaf.bz, leaf.cz);
  const highX = greatestOfThree(leaf.ax, leaf.bx, leaf.cx);
  const highY = greatestOfThree(leaf.ay, leaf.by, leaf.cy);
  const highZ = greatestOfThree(leaf.az, leaf.bz, leaf.cz);
  const length = greatestOfThree(highX - lowX, highY - lowY, highZ - lowZ);
  const magnitude = maximum<Quad>(
    greatestOfThree(highX, highY, highZ),
    -leastOfThree(lowX, lowY, lowZ),
  );

  // As in `areaVector`.
  const abX = leaf.bx - leaf.ax;
  const abY = leaf.by - leaf.ay;
  const abZ = leaf.bz - leaf.az;
  const acX = dim == 3 ? leaf.cx - leaf.ax : zero;
  const acY = dim == 3 ? leaf.cy - leaf.ay : zero;
  const acZ = dim == 3 ? leaf.cz - leaf.az : quadOf(1);
  const areaX = abY * acZ - abZ * acY;
  const areaY = abZ * acX - abX * acZ;
  const areaZ = abX * acY - abY * acX;
  const area = squareRoot<Quad>(lengthSquared<Quad>(areaX, areaY, areaZ));
  const leastHeight = minimum<Quad>(quadOf(SLIVER) * length, quadOf(FLAT) * magnitude);
  const areas = whereLess(dim == 3 ? leastHeight * length : zero, area, area, zero);

  const origin = FITTING.origin;
  const share = quadOf(<f32>1 / <f32>dim);
  const centerX = leaf.ax - quadOf(origin.x) + (abX + acX) * share;
  const centerY = leaf.ay - quadOf(origin.y) + (abY + acY) * share;
  const centerZ = dim == 3 ? leaf.az - quadOf(origin.z) + (abZ + acZ) * share : zero;
  addMoments(sums, centerX, centerY, centerZ, areaX, areaY, areaZ);
  addSizes(sums, areas, length);

  const low = leastOfLanes(lowX, lowY, lowZ, areas);
  const high = -leastOfLanes(-highX, -highY, -highZ, areas);
  // So that rounding cannot take a ray past the box of a triangle that it meets.
  const margin = quadOf(2 * ROUNDING * greatestOf(magnitude));
  setBox(slot, low - margin, high + margin);
  if (bitsAtMost(areas, zero) != 0) blankLanes(leaf, areas);
}

function fitBlocks(_context: usize, begin: i32, end: i32): void {
  const mesh = FITTING.mesh;
  const position = FITTING.position;
  const dim = mesh.dim;
  for (let index = begin * BLOCK_LEAVES; index < min(end * BLOCK_LEAVES, mesh.leafCount); index++) {
    const leaf = leafOf(mesh, LEAF_SIZE * index);
    const corners = changetype<usize>(leaf);
    const entries = mesh.vertices + <usize>(12 * LEAF_SIZE * index);
    gatherCorner(corners, entries, position, dim);
    gatherCorner(corners + CORNER_BYTES, entries + 4, position, dim);
    gatherCorner(corners + 2 * CORNER_BYTES, entries + 8, position, dim);
    const sums = sumsAt(FITTING.sums, index / BLOCK_LEAVES);
    measureCorners(leaf, dim, <usize>indexAt(mesh.slots, index), sums);
  }
}

/** `sums` is `bytesToFit` of zeros. `facing` is −1 if the places mirror the model, else 1. */
export function fitMesh(mesh: MeshTree, position: usize, facing: f32, sums: usize): void {
  FITTING.mesh = mesh;
  FITTING.position = position;
  FITTING.sums = sums;
  if (mesh.leafCount > 0) FITTING.origin = vertexAt(position, mesh.dim, mesh.vertices);
  parallelFor(fitBlocks, 0, blocksOf(mesh), 1, LEAST_SHARED_BLOCKS);
  fitTree(mesh.root, mesh.nodeCount);
  memory.fill(mesh.burials, <u8>Burial.unknown, LEAF_SIZE * mesh.leafCount);

  const low = lowOfNode(mesh.root);
  const high = highOfNode(mesh.root);
  mesh.low = low.x <= high.x ? low : zeroRow();
  mesh.high = low.x <= high.x ? high : zeroRow();
  mesh.facing = facing;
  mesh.checksum = checksumOf(position, mesh.dim * mesh.vertexCount);
  surveyMesh(mesh, sums, blocksOf(mesh));
}
