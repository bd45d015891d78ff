// The elastic part of the objective: moves vertices into lanes for the law, and its results back
// out.
import { addToRow } from '../../../collision/surfaces/surface';
import { LANES } from '../../../core/lanes/lanes';
import { Row, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { threadScratch } from '../../../core/pack/memory';
import { parallelFor } from '../../../core/threads/team';
import {
  addViscousBlock,
  addViscousStress,
  dampGroup,
  rememberStrain,
  Strain,
  STRAIN_BYTES,
} from '../../../kernels/elasticity/damping';
import {
  atLane,
  FIELD_BYTES,
  Matrix,
  RestShape,
  Triple,
  Work,
  WORK_BYTES,
} from '../../../kernels/elasticity/group';
import { findBlock, prepareHessian } from '../../../kernels/elasticity/hessian';
import { deform, findStress, toCorners } from '../../../kernels/elasticity/law';
import { stiffnessOf } from '../../../kernels/elasticity/stiffness';
import {
  addressAt,
  addRowAt,
  Chunk,
  ElementGroup,
  Link,
  Piece,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
  verticesEnd,
  wordOf,
} from './body';

const LEAST_SHARED_CHUNKS = 2;
/** An explicit substep is so short that it needs more to pay for sharing. */
const LEAST_STEPPED_CHUNKS = 6;

@inline function groupAt(body: Solid, index: i32): usize {
  return body.groups + <usize>index * ElementGroup.byteLength;
}

@inline function strainAt(body: Solid, index: i32): Strain {
  return changetype<Strain>(body.strains + <usize>index * ElementGroup.strainBytes);
}

@inline function chunkAt(body: Solid, index: i32): Chunk {
  return changetype<Chunk>(body.chunks + <usize>index * offsetof<Chunk>());
}

/** The row of one element's corner, `shift` bytes after the address in the list. */
@inline function cornerOf(corners: usize, lane: i32, shift: usize): Row {
  return load<Row>(addressAt(corners, lane) + shift);
}

/** Stages a group's edges from the vector that lies `shift` bytes after `Vector.shape`. */
@inline function stageEdges(work: Work, group: usize, dim: i32, shift: usize): void {
  const first = group + ElementGroup.corners;
  for (let edge = 0; edge < dim; edge++) {
    const ends = first + <usize>(edge + 1) * FIELD_BYTES;
    const target = work.edges.row(edge);
    if (IS_WIDE) {
      const a = cornerOf(ends, 0, shift) - cornerOf(first, 0, shift);
      const b = cornerOf(ends, 1, shift) - cornerOf(first, 1, shift);
      const c = cornerOf(ends, 2, shift) - cornerOf(first, 2, shift);
      const d = cornerOf(ends, 3, shift) - cornerOf(first, 3, shift);
      target.set(transposed(a, b, c, d, 0), transposed(a, b, c, d, 1), transposed(a, b, c, d, 2));
    } else {
      for (let lane = 0; lane < 4; lane++) {
        const row = cornerOf(ends, lane, shift) - cornerOf(first, lane, shift);
        target.setOfLane(lane, 0, row.x);
        target.setOfLane(lane, 1, row.y);
        target.setOfLane(lane, 2, row.z);
      }
    }
  }
}

/**
 * Adds each element's vector, with its lane of `fourths` in w, to the row that lies `shift` bytes
 * after its address in `targets`.
 */
@inline function scatter(targets: usize, shift: usize, vectors: Triple, fourths: Row): void {
  if (IS_WIDE) {
    const x = vectors.x;
    const y = vectors.y;
    const z = vectors.z;
    addToRow(addressAt(targets, 0) + shift, transposed(x, y, z, fourths, 0));
    addToRow(addressAt(targets, 1) + shift, transposed(x, y, z, fourths, 1));
    addToRow(addressAt(targets, 2) + shift, transposed(x, y, z, fourths, 2));
    addToRow(addressAt(targets, 3) + shift, transposed(x, y, z, fourths, 3));
  } else {
    for (let lane = 0; lane < 4; lane++) {
      const w = lane == 0 ? fourths.x : lane == 1 ? fourths.y : lane == 2 ? fourths.z : fourths.w;
      const row = f32x4(
        vectors.ofLane(lane, 0),
        vectors.ofLane(lane, 1),
        vectors.ofLane(lane, 2),
        w,
      );
      addToRow(addressAt(targets, lane) + shift, row);
    }
  }
}

@inline function scatterCorners(group: usize, work: Work, dim: i32, fourths: Row): void {
  const slots = group + ElementGroup.slots;
  scatter(slots, 0, work.gradient.row(0), fourths);
  scatter(slots + FIELD_BYTES, 0, work.gradient.row(1), fourths);
  scatter(slots + 2 * FIELD_BYTES, 0, work.gradient.row(2), fourths);
  if (dim == 3) scatter(slots + 3 * FIELD_BYTES, 0, work.gradient.row(3), fourths);
}

/** Each chunk adds to slots of its own, so threads never write to the same vertex. */
function deformChunks(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const work = changetype<Work>(threadScratch);
  const dim = body.dim;
  const viscosity = body.viscosity;
  for (; begin < end; begin++) {
    const chunk = chunkAt(body, begin);
    memory.fill(chunk.slots, 0, chunk.slotBytes);
    work.clear();
    chunk.dissipation = 0;
    for (let index = chunk.firstGroup; index < chunk.endGroup; index++) {
      const group = groupAt(body, index);
      const rest = changetype<RestShape>(group);
      stageEdges(work, group, dim, 0);
      deform(work, rest);
      if (viscosity > 0)
        chunk.dissipation += dampGroup(work, rest, strainAt(body, index), viscosity);
      scatterCorners(group, work, dim, zeroRow());
    }
    chunk.energy = work.totalEnergy;
    chunk.magnitude = work.totalMagnitude;
  }
}

/**
 * The same for an explicit substep, for the pieces that are awake. It needs no energy, remembers
 * the strains for the next, and sums the elements' stiffness in w if the piece's `shear` is 0.
 */
function stepChunks(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  for (; begin < end; begin++)
    if (!chunkAt(body, begin).piece.isAsleep) stepChunk(body, chunkAt(body, begin), body.viscosity);
}

function stepChunk(body: Solid, chunk: Chunk, viscosity: f32): void {
  const groupWork = changetype<Work>(threadScratch);
  const stiffnesses = threadScratch + WORK_BYTES + STRAIN_BYTES;
  const dim = body.dim;
  const measures = chunk.piece.shear == 0;
  store<Row>(stiffnesses, zeroRow());
  memory.fill(chunk.slots, 0, chunk.slotBytes);
  groupWork.clear();
  for (let index = chunk.firstGroup; index < chunk.endGroup; index++) {
    const group = groupAt(body, index);
    stageEdges(groupWork, group, dim, 0);
    for (let lane = 0; lane < 4; lane += LANES) {
      const work = atLane(groupWork, lane);
      const rest = atLane(changetype<RestShape>(group), lane);
      findStress(work, rest, true);
      addViscousStress(work, rest, atLane(strainAt(body, index), lane), viscosity, true);
      toCorners(work.gradient, work.stress, rest);
      if (!measures) continue;
      const slopes = load<Wide>(changetype<usize>(rest), ElementGroup.slopes);
      store<Wide>(stiffnesses + 4 * lane, stiffnessOf(work, rest, slopes));
    }
    scatterCorners(group, groupWork, dim, load<Row>(stiffnesses));
  }
}

/** Leaves the gradient and the stiffness at `Vector.shape` in the slots. */
export function stepElements(body: Solid): void {
  parallelFor(stepChunks, changetype<usize>(body), body.chunkCount, 1, LEAST_STEPPED_CHUNKS);
}

/** The same for one piece that has no earlier strains. */
export function startElements(body: Solid, piece: Piece): void {
  piece.shear = 0;
  for (let index = piece.firstChunk; index < piece.endChunk; index++) {
    const chunk = chunkAt(body, index);
    const bytes = <usize>(chunk.endGroup - chunk.firstGroup) * ElementGroup.strainBytes;
    memory.fill(changetype<usize>(strainAt(body, chunk.firstGroup)), 0, bytes);
    stepChunk(body, chunk, 0);
  }
}

/** The sum of a vertex's slots. */
@inline export function sumOfSlots(slotLinks: usize, vertex: usize): Row {
  const row = wordOf(slotLinks, vertex);
  let sum = zeroRow();
  for (let link = load<usize>(row), end = load<usize>(row, 4); link < end; link += offsetof<Link>())
    sum += load<Row>(changetype<Link>(link).offset);
  return sum;
}

/** Adds the energy and gradient of elasticity and damping at `Vector.shape`. */
export function addElasticity(body: Solid): void {
  const chunks = body.chunkCount;
  parallelFor(deformChunks, changetype<usize>(body), chunks, 1, LEAST_SHARED_CHUNKS);
  body.elasticEnergy = body.elasticMagnitude = 0;
  for (let index = 0; index < chunks; index++) {
    const chunk = chunkAt(body, index);
    body.elasticEnergy += <f64>chunk.energy;
    body.elasticMagnitude += <f64>chunk.magnitude;
    body.smoothEnergy += <f64>chunk.energy + <f64>chunk.dissipation;
    body.smoothMagnitude += <f64>chunk.magnitude + <f64>chunk.dissipation;
  }
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX)
    addRowAt(body, Vector.smoothGradient, vertex, sumOfSlots(body.slotLinks, vertex));
}

function deformGroup(body: Solid, work: Work, index: i32, vector: Vector): void {
  const group = groupAt(body, index);
  stageEdges(work, group, body.dim, vectorOf(body, vector) - vectorOf(body, Vector.shape));
  deform(work, changetype<RestShape>(group));
}

/** Sets the strains that damping measures from, at the beginning of a stage. */
export function softBodyRememberStrains(body: Solid): void {
  const work = changetype<Work>(threadScratch);
  const extrapolation = <f32>(body.lead / body.dt);
  work.clear();
  for (let index = 0; index < body.groupCount; index++) {
    deformGroup(body, work, index, Vector.startShape);
    rememberStrain(work, strainAt(body, index), extrapolation);
  }
}

/** The rows of `block` become columns of the four blocks at `targets`. */
function scatterBlock(targets: usize, block: Matrix): void {
  for (let axis = 0; axis < 3; axis++)
    scatter(targets, <usize>axis * VERTEX, block.row(axis), zeroRow());
}

/** Adds the Hessian of elasticity and damping at `Vector.keptShape` to the blocks. */
export function addElasticHessian(body: Solid, limit: f32): void {
  const work = changetype<Work>(threadScratch);
  const dim = body.dim;
  let targets = body.pairBlocks;
  work.clear();
  for (let index = 0; index < body.groupCount; index++) {
    const rest = changetype<RestShape>(groupAt(body, index));
    deformGroup(body, work, index, Vector.keptShape);
    prepareHessian(work, rest, dim, limit);
    for (let row = 0; row <= dim; row++) {
      for (let column = 0; column <= dim; column++, targets += FIELD_BYTES) {
        // The rows of the mirrored block are this one's columns.
        findBlock(work, rest, column, row);
        if (body.keptViscosity > 0) addViscousBlock(work, rest, column, row, body.keptViscosity);
        scatterBlock(targets, work.block);
      }
    }
  }
}
