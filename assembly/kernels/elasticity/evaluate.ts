// The stages of `ElasticMesh.evaluate` that meet the user's arrays.
import { indexAt } from '../../core/lanes/lists';
import { zeroRow } from '../../core/lanes/rows';
import { itemAt, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { threadScratch } from '../../core/pack/memory';
import { KernelCall, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { atLane, REST_BYTES, RestShape, Work, WORK_BYTES } from './group';
import { deform } from './law';
import { writeHessians } from './matrices';
import { laneAt, PreparedMesh, VertexSlot } from './prepared';

/** A stage that reads or writes one of the user's arrays, perhaps a part at a time. */
@unmanaged export class MeshStageCall extends KernelCall {
  array: Operand;
  mesh: PreparedMesh;
  /** Items that earlier parts have covered. */
  done: i32;
  /** See `prepareHessian`. */
  limit: f32;
}

const LEAST_SHARED_HESSIANS = 512;

@inline function loadPositions(call: MeshStageCall, count: i32, shape: VectorShape): void {
  const position = call.array;
  const first = position.x;
  const slots = call.mesh.firstSlots + 4 * <usize>call.done;
  for (let item = 0; item < count; item++) {
    const slot = changetype<VertexSlot>(indexAt(slots, item));
    slot.position = readItem(position, shape, itemAt(position, shape, first, item));
    slot.gradient = zeroRow();
  }
}

export function loadMeshPositions(call: MeshStageCall, count: i32): void {
  if (shapeOf(call) == VectorShape.interleaved3)
    loadPositions(call, count, VectorShape.interleaved3);
  else if (shapeOf(call) == VectorShape.interleaved2)
    loadPositions(call, count, VectorShape.interleaved2);
  else loadPositions(call, count, VectorShape.any);
  call.done += count;
}

@inline function addGradients(call: MeshStageCall, count: i32, shape: VectorShape): void {
  const gradient = call.array;
  const first = gradient.x;
  const slots = call.mesh.firstSlots + 4 * <usize>call.done;
  for (let item = 0; item < count; item++) {
    const slot = changetype<VertexSlot>(indexAt(slots, item));
    const at = itemAt(gradient, shape, first, item);
    writeItem(gradient, shape, at, readItem(gradient, shape, at) + slot.gradient);
  }
}

export function addMeshGradient(call: MeshStageCall, count: i32): void {
  if (shapeOf(call) == VectorShape.interleaved3)
    addGradients(call, count, VectorShape.interleaved3);
  else if (shapeOf(call) == VectorShape.interleaved2)
    addGradients(call, count, VectorShape.interleaved2);
  else addGradients(call, count, VectorShape.any);
  call.done += count;
}

/** Matrices come in the user's order, so this gathers groups of its own. */
function hessiansOfRange(context: usize, begin: i32, end: i32): void {
  const call = changetype<MeshStageCall>(context);
  const work = changetype<Work>(threadScratch);
  const rest = changetype<RestShape>(threadScratch + WORK_BYTES);
  memory.fill(threadScratch, 0, WORK_BYTES + REST_BYTES);
  for (let first = begin; first < end; first += 4) {
    const lanes = min(4, end - first);
    for (let lane = 0; lane < lanes; lane++) {
      const element = laneAt(call.mesh, indexAt(call.mesh.places, call.done + first + lane));
      atLane(rest, lane).copyLane(element.rest);
      for (let edge = 0; edge < call.dim; edge++) {
        const now = element.edge(0, edge);
        const atRest = element.restEdges.row(edge);
        work.edges.row(edge).setOfLane(lane, 0, now.x - atRest.ofLane(0, 0));
        work.edges.row(edge).setOfLane(lane, 1, now.y - atRest.ofLane(0, 1));
        work.edges.row(edge).setOfLane(lane, 2, now.z - atRest.ofLane(0, 2));
      }
    }
    deform(work, rest);
    writeHessians(work, rest, call.dim, call.limit, call.array, first, lanes);
  }
}

export function writeMeshHessians(call: MeshStageCall, count: i32): void {
  parallelFor(hessiansOfRange, changetype<usize>(call), count, 4, LEAST_SHARED_HESSIANS);
  call.done += count;
}
