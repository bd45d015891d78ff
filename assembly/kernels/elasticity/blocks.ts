// The energy and gradient of an `ElasticMesh`, from its slots and into them.
import { Row, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { BLOCK, threadScratch } from '../../core/pack/memory';
import { addTo } from '../../core/pack/operand';
import { parallelTotals, Totals } from '../../core/threads/sums';
import { atLane, Work } from './group';
import { deformTetrahedra, deformTriangles } from './law';
import { groupAt, PreparedGroup, PreparedMesh, SlotCopy, VertexSlot } from './prepared';

const LEAST_SHARED_ELEMENTS = 3 * BLOCK;
const TOTALS = changetype<Totals>(memory.data(offsetof<Totals>(), 8));

@inline function setChange(
  work: Work,
  group: PreparedGroup,
  edge: i32,
  axis: i32,
  now: Wide,
): void {
  work.edges.row(edge).setAt(axis, now - group.restEdges.row(edge).at(axis));
}

/** Writes the change in one edge, for a `Wide` of elements. */
@inline function stageEdge(work: Work, group: PreparedGroup, dim: i32, edge: i32): void {
  const a = group.edge(0, edge);
  if (IS_WIDE) {
    const b = group.edge(1, edge);
    const c = group.edge(2, edge);
    const d = group.edge(3, edge);
    setChange(work, group, edge, 0, transposed(a, b, c, d, 0));
    setChange(work, group, edge, 1, transposed(a, b, c, d, 1));
    if (dim == 3) setChange(work, group, edge, 2, transposed(a, b, c, d, 2));
  } else {
    setChange(work, group, edge, 0, a.x);
    setChange(work, group, edge, 1, a.y);
    if (dim == 3) setChange(work, group, edge, 2, a.z);
  }
}

@inline function addToSlot(slot: VertexSlot, gradient: Row): void {
  slot.gradient += gradient;
}

/** Adds the gradient at one corner to its slots. Past `dim`, their rows hold nothing of use. */
@inline function addCorner(work: Work, group: PreparedGroup, dim: i32, corner: i32): void {
  const gradient = work.gradient.row(corner);
  const x = gradient.x;
  const y = gradient.y;
  const z = dim == 3 ? gradient.z : x;
  if (IS_WIDE) {
    addToSlot(group.slot(0, corner), transposed(x, y, z, y, 0));
    addToSlot(group.slot(1, corner), transposed(x, y, z, y, 1));
    addToSlot(group.slot(2, corner), transposed(x, y, z, y, 2));
    addToSlot(group.slot(3, corner), transposed(x, y, z, y, 3));
  } else {
    const sum = changetype<usize>(group.slot(0, corner)) + offsetof<VertexSlot>('gradient');
    addTo(sum, x);
    addTo(sum + 4, y);
    if (dim == 3) addTo(sum + 8, z);
  }
}

@inline function deformLanes(work: Work, group: PreparedGroup, dim: i32): void {
  stageEdge(work, group, dim, 0);
  stageEdge(work, group, dim, 1);
  if (dim == 3) {
    stageEdge(work, group, dim, 2);
    deformTetrahedra(work, group.rest);
  } else {
    deformTriangles(work, group.rest, false);
  }
}

/** Returns the group's energy. Both back ends add to the slots corner by corner, then by lane. */
@inline function deformGroup(work: Work, group: PreparedGroup, dim: i32): f32 {
  work.clearEnergy();
  if (IS_WIDE) {
    deformLanes(work, group, dim);
    addCorner(work, group, dim, 0);
    addCorner(work, group, dim, 1);
    addCorner(work, group, dim, 2);
    if (dim == 3) addCorner(work, group, dim, 3);
  } else {
    for (let lane = 0; lane < 4; lane++) deformLanes(atLane(work, lane), atLane(group, lane), dim);
    for (let corner = 0; corner <= dim; corner++) {
      for (let lane = 0; lane < 4; lane++)
        addCorner(atLane(work, lane), atLane(group, lane), dim, corner);
    }
  }
  return work.totalEnergy;
}

@inline function deformBlock(context: usize, begin: i32, end: i32, dim: i32): f64 {
  const mesh = changetype<PreparedMesh>(context);
  const work = changetype<Work>(threadScratch);
  let energy: f64 = 0;
  for (let first = begin; first < end; first += 4)
    energy += <f64>deformGroup(work, groupAt(mesh, first >> 2), dim);
  return energy;
}

function blockOfTriangles(context: usize, begin: i32, end: i32, totals: Totals): void {
  totals.sum = deformBlock(context, begin, end, 2);
}

function blockOfTetrahedra(context: usize, begin: i32, end: i32, totals: Totals): void {
  totals.sum = deformBlock(context, begin, end, 3);
}

@inline function copyAt(mesh: PreparedMesh, index: i32): SlotCopy {
  return changetype<SlotCopy>(mesh.copies + <usize>index * offsetof<SlotCopy>());
}

/** Returns the energy, and leaves each vertex's gradient in its first slot. */
export function deformMesh(mesh: PreparedMesh): f64 {
  for (let index = 0; index < mesh.copyCount; index++) {
    const pair = copyAt(mesh, index);
    pair.copy.position = pair.first.position;
    pair.copy.gradient = zeroRow();
  }
  TOTALS.sum = 0;
  const task = mesh.dim == 3 ? blockOfTetrahedra : blockOfTriangles;
  parallelTotals(task, changetype<usize>(mesh), 4 * mesh.groupCount, LEAST_SHARED_ELEMENTS, TOTALS);
  for (let index = 0; index < mesh.copyCount; index++) {
    const pair = copyAt(mesh, index);
    addToSlot(pair.first, pair.copy.gradient);
  }
  return TOTALS.sum;
}
