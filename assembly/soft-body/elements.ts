// The elastic part of the objective: moves vertices into lanes for the law, and its results back
// out.
import { FIELD_BYTES, RestShape, TRIPLE_BYTES, Work } from '../elasticity/group';
import { findBlock, prepareHessian } from '../elasticity/hessian';
import { deform } from '../elasticity/law';
import { threadScratch } from '../pack/memory';
import { addTo } from '../pack/operand';
import { parallelFor } from '../threads/team';
import { AXES, Chunk, ElementGroup, Solid, Vector, vectorOf, VERTEX } from './body';
import { addLinked } from './vectors';

const LEAST_SHARED_CHUNKS = 2;

@inline function edgeAt(corners: usize, first: usize, shift: usize): v128 {
  return f32x4.sub(v128.load(load<usize>(corners) + shift), v128.load(load<usize>(first) + shift));
}

/** Stages a group's edges from the vector that lies `shift` bytes after `Vector.shape`. */
function stageEdges(work: Work, group: usize, dim: i32, shift: usize): void {
  let edge = changetype<usize>(work.edges);
  const first = group + ElementGroup.corners;
  for (
    let corners = first + FIELD_BYTES, end = corners + <usize>dim * FIELD_BYTES;
    corners < end;
    corners += FIELD_BYTES, edge += TRIPLE_BYTES
  ) {
    if (IS_WIDE) {
      const a = edgeAt(corners, first, shift);
      const b = edgeAt(corners + 4, first + 4, shift);
      const c = edgeAt(corners + 8, first + 8, shift);
      const d = edgeAt(corners + 12, first + 12, shift);
      const earlyXy = v128.shuffle<f32>(a, b, 0, 1, 4, 5);
      const lateXy = v128.shuffle<f32>(c, d, 0, 1, 4, 5);
      v128.store(edge, v128.shuffle<f32>(earlyXy, lateXy, 0, 2, 4, 6));
      v128.store(edge, v128.shuffle<f32>(earlyXy, lateXy, 1, 3, 5, 7), FIELD_BYTES);
      v128.store(
        edge,
        v128.shuffle<f32>(
          v128.shuffle<f32>(a, b, 2, 3, 6, 7),
          v128.shuffle<f32>(c, d, 2, 3, 6, 7),
          0,
          2,
          4,
          6,
        ),
        2 * FIELD_BYTES,
      );
    } else {
      for (let lane: usize = 0; lane < FIELD_BYTES; lane += 4) {
        const to = load<usize>(corners + lane) + shift;
        const from = load<usize>(first + lane) + shift;
        for (let axis: usize = 0; axis < AXES; axis += 4)
          store<f32>(edge + lane + 4 * axis, load<f32>(to + axis) - load<f32>(from + axis));
      }
    }
  }
}

@inline function addVertex(address: usize, value: v128): void {
  v128.store(address, f32x4.add(v128.load(address), value));
}

/**
 * Adds `rows` rows of lanes to vertices. From row to row, the list of four targets moves on by
 * `listStep` and the targets by `step`.
 */
function addRows(targets: usize, listStep: usize, step: usize, row: usize, rows: i32): void {
  for (
    let offset: usize = 0;
    rows > 0;
    rows--, row += TRIPLE_BYTES, targets += listStep, offset += step
  ) {
    if (IS_WIDE) {
      const x = v128.load(row);
      const y = v128.load(row, FIELD_BYTES);
      const z = v128.load(row, 2 * FIELD_BYTES);
      const zero = f32x4.splat(0);
      const earlyXy = v128.shuffle<f32>(x, y, 0, 4, 1, 5);
      const lateXy = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
      const earlyZ = v128.shuffle<f32>(z, zero, 0, 4, 1, 5);
      const lateZ = v128.shuffle<f32>(z, zero, 2, 6, 3, 7);
      addVertex(load<usize>(targets) + offset, v128.shuffle<f32>(earlyXy, earlyZ, 0, 1, 4, 5));
      addVertex(load<usize>(targets, 4) + offset, v128.shuffle<f32>(earlyXy, earlyZ, 2, 3, 6, 7));
      addVertex(load<usize>(targets, 8) + offset, v128.shuffle<f32>(lateXy, lateZ, 0, 1, 4, 5));
      addVertex(load<usize>(targets, 12) + offset, v128.shuffle<f32>(lateXy, lateZ, 2, 3, 6, 7));
    } else {
      for (let lane: usize = 0; lane < FIELD_BYTES; lane += 4) {
        for (let axis: usize = 0; axis < AXES; axis += 4)
          addTo(load<usize>(targets + lane) + offset + axis, load<f32>(row + lane + 4 * axis));
      }
    }
  }
}

@inline export function sumOfFour(address: usize): f32 {
  return (
    load<f32>(address) + load<f32>(address, 4) + (load<f32>(address, 8) + load<f32>(address, 12))
  );
}

@inline function chunkAt(body: Solid, index: i32): Chunk {
  return changetype<Chunk>(body.chunks + <usize>index * offsetof<Chunk>());
}

/** Each chunk adds to slots of its own, so threads never write to the same vertex. */
function deformChunks(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const work = changetype<Work>(threadScratch);
  const dim = body.dim;
  for (; begin < end; begin++) {
    const chunk = chunkAt(body, begin);
    memory.fill(chunk.slots, 0, chunk.slotBytes);
    work.clear();
    for (
      let index = begin * ElementGroup.inChunk,
        last = min(index + ElementGroup.inChunk, body.groupCount);
      index < last;
      index++
    ) {
      const group = body.groups + <usize>index * ElementGroup.byteLength;
      stageEdges(work, group, dim, 0);
      deform(work, changetype<RestShape>(group));
      addRows(
        group + ElementGroup.slots,
        FIELD_BYTES,
        0,
        changetype<usize>(work.gradient),
        dim + 1,
      );
    }
    chunk.energy = work.totalEnergy;
    chunk.magnitude = work.totalMagnitude;
  }
}

/** Adds the elastic energy and gradient at `Vector.shape`. */
export function addElasticity(body: Solid): void {
  const chunks = (body.groupCount + ElementGroup.inChunk - 1) / ElementGroup.inChunk;
  parallelFor(deformChunks, changetype<usize>(body), chunks, 1, LEAST_SHARED_CHUNKS);
  for (let index = 0; index < chunks; index++) {
    body.energy += <f64>chunkAt(body, index).energy;
    body.magnitude += <f64>chunkAt(body, index).magnitude;
  }
  addLinked(vectorOf(body, Vector.gradient), body.slotLinks, 0, body.count);
}

/** Adds the elastic Hessian at `Vector.keptShape` to the blocks. */
export function addElasticHessian(body: Solid, limit: f32): void {
  const work = changetype<Work>(threadScratch);
  const dim = body.dim;
  const shift = vectorOf(body, Vector.keptShape) - vectorOf(body, Vector.shape);
  work.clear();
  for (let index = 0, targets = body.pairBlocks; index < body.groupCount; index++) {
    const group = body.groups + <usize>index * ElementGroup.byteLength;
    stageEdges(work, group, dim, shift);
    deform(work, changetype<RestShape>(group));
    prepareHessian(work, changetype<RestShape>(group), dim, limit);
    for (let row = 0; row <= dim; row++) {
      for (let column = 0; column <= dim; column++, targets += FIELD_BYTES) {
        // The rows of the mirrored block are this one's columns.
        findBlock(work, changetype<RestShape>(group), column, row);
        addRows(targets, 0, VERTEX, changetype<usize>(work.block), 3);
      }
    }
  }
}
