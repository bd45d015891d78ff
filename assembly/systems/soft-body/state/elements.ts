// The elastic part of the objective: moves vertices into lanes for the law, and its results back
// out.
import { makeRow, Row, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { threadScratch } from '../../../core/pack/memory';
import { parallelFor } from '../../../core/threads/team';
import { FIELD_BYTES, Matrix, RestShape, Triple, Work } from '../../../kernels/elasticity/group';
import { findBlock, prepareHessian } from '../../../kernels/elasticity/hessian';
import { deform } from '../../../kernels/elasticity/law';
import { addressAt, Chunk, ElementGroup, Solid, Vector, vectorOf, VERTEX } from './body';
import { addViscousBlock, addViscousStress, rememberStrain, Strain } from '../../../kernels/elasticity/damping';
import { addLinked } from './vectors';

const LEAST_SHARED_CHUNKS = 2;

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

@inline function addRow(address: usize, row: Row): void {
  store<Row>(address, load<Row>(address) + row);
}

/** Adds each element's vector to the row that lies `shift` bytes after its address in `targets`. */
@inline function scatter(targets: usize, shift: usize, vectors: Triple): void {
  if (IS_WIDE) {
    const x = vectors.x;
    const y = vectors.y;
    const z = vectors.z;
    const w = zeroRow();
    addRow(addressAt(targets, 0) + shift, transposed(x, y, z, w, 0));
    addRow(addressAt(targets, 1) + shift, transposed(x, y, z, w, 1));
    addRow(addressAt(targets, 2) + shift, transposed(x, y, z, w, 2));
    addRow(addressAt(targets, 3) + shift, transposed(x, y, z, w, 3));
  } else {
    for (let lane = 0; lane < 4; lane++) {
      const row = makeRow(
        vectors.ofLane(lane, 0),
        vectors.ofLane(lane, 1),
        vectors.ofLane(lane, 2),
      );
      addRow(addressAt(targets, lane) + shift, row);
    }
  }
}

/** Each chunk adds to slots of its own, so threads never write to the same vertex. */
function deformChunks(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const work = changetype<Work>(threadScratch);
  const dim = body.dim;
  const viscosity = body.viscosity;
  for (; begin < end; begin++) {
    const chunk = chunkAt(body, begin);
    const first = begin * ElementGroup.inChunk;
    const last = min(first + ElementGroup.inChunk, body.groupCount);
    memory.fill(chunk.slots, 0, chunk.slotBytes);
    work.clear();
    chunk.dissipation = 0;
    for (let index = first; index < last; index++) {
      const group = groupAt(body, index);
      const rest = changetype<RestShape>(group);
      stageEdges(work, group, dim, 0);
      deform(work, rest);
      if (viscosity > 0)
        chunk.dissipation += addViscousStress(work, rest, strainAt(body, index), viscosity);
      for (let corner = 0; corner <= dim; corner++) {
        const slots = group + ElementGroup.slots + <usize>corner * FIELD_BYTES;
        scatter(slots, 0, work.gradient.row(corner));
      }
    }
    chunk.energy = work.totalEnergy;
    chunk.magnitude = work.totalMagnitude;
  }
}

/** Adds the energy and gradient of elasticity and damping at `Vector.shape`. */
export function addElasticity(body: Solid): void {
  const chunks = (body.groupCount + ElementGroup.inChunk - 1) / ElementGroup.inChunk;
  parallelFor(deformChunks, changetype<usize>(body), chunks, 1, LEAST_SHARED_CHUNKS);
  body.elasticEnergy = body.elasticMagnitude = 0;
  for (let index = 0; index < chunks; index++) {
    const chunk = chunkAt(body, index);
    body.elasticEnergy += <f64>chunk.energy;
    body.elasticMagnitude += <f64>chunk.magnitude;
    body.smoothEnergy += <f64>chunk.energy + <f64>chunk.dissipation;
    body.smoothMagnitude += <f64>chunk.magnitude + <f64>chunk.dissipation;
  }
  addLinked(vectorOf(body, Vector.smoothGradient), body.slotLinks, 0, body.count);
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
  for (let axis = 0; axis < 3; axis++) scatter(targets, <usize>axis * VERTEX, block.row(axis));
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
