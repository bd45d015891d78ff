import { indexAt } from '../lanes/lists';
import { edgeOf } from '../meshes/mass';
import { threadScratch } from '../pack/memory';
import { addressOf, addTo, isArray, KernelCall, loadAxis, Operand } from '../pack/operand';
import { Totals } from '../threads/sums';
import { EDGES, ENERGY, FIELD, GRADIENT, PAIR, REST_BYTES, ROW, WORK_BYTES } from './group';
import { findPair, prepareHessian } from './hessian';
import { deform } from './law';
import { neoHookeanRestShape } from './rest';

@unmanaged export class NeoHookeanCall extends KernelCall {
  elements: Operand;
  restPosition: Operand;
  position: Operand;
  youngsModulus: Operand;
  poissonRatio: Operand;
  gradient: Operand;
  hessian: Operand;
  totals: Totals;
  /** See `prepareHessian`. */
  limit: f32;
}

function stageElement(call: NeoHookeanCall, lane: usize, element: i32): void {
  const corners = addressOf(call.elements, 0, element);
  neoHookeanRestShape(
    lane + WORK_BYTES,
    call.restPosition,
    corners,
    loadAxis<f32>(call.youngsModulus, 0, element),
    loadAxis<f32>(call.poissonRatio, 0, element),
  );
  for (let entry = 0; entry < 3 * call.dim; entry++) {
    const corner = entry / 3 + 1;
    const axis = entry % 3;
    const change =
      edgeOf(call.position, corners, corner, axis) -
      edgeOf(call.restPosition, corners, corner, axis);
    store<f32>(lane + <usize>entry * FIELD, <f32>change, EDGES);
  }
}

function writeHessians(call: NeoHookeanCall, work: usize, first: i32, lanes: i32): void {
  const dim = call.dim;
  const corners = dim + 1;
  prepareHessian(work, work + WORK_BYTES, dim, call.limit);
  for (let pair = 0; pair < corners * corners; pair++) {
    const a = pair / corners;
    const b = pair % corners;
    findPair(work, work + WORK_BYTES, a, b);
    for (let row = 0; row < dim; row++) {
      for (let column = 0; column < dim; column++) {
        const from = work + <usize>row * ROW + <usize>column * FIELD;
        const offset = (<usize>(((a * dim + row) * corners + b) * dim + column)) << 2;
        for (let lane = 0; lane < lanes; lane++)
          store<f32>(
            addressOf(call.hessian, 0, first + lane) + offset,
            load<f32>(from + 4 * lane, PAIR),
          );
      }
    }
  }
}

/** Gradients are added in list order, so this runs on one thread. */
export function neoHookean(call: NeoHookeanCall, count: i32): void {
  const work = threadScratch;
  const dim = call.dim;
  for (let first = 0; first < count; first += 4) {
    const lanes = min(4, count - first);
    memory.fill(work, 0, WORK_BYTES + REST_BYTES);
    for (let lane = 0; lane < lanes; lane++) stageElement(call, work + 4 * lane, first + lane);
    deform(work, work + WORK_BYTES);
    for (let lane = 0; lane < lanes; lane++) {
      call.totals.sum += <f64>load<f32>(work + 4 * lane, ENERGY);
      for (let corner = 0; corner <= dim && isArray(call.gradient); corner++) {
        const vertex = indexAt(addressOf(call.elements, 0, first + lane), corner);
        const row = work + 4 * lane + <usize>corner * ROW;
        for (let axis = 0; axis < dim; axis++)
          addTo(
            addressOf(call.gradient, axis, vertex),
            load<f32>(row + <usize>axis * FIELD, GRADIENT),
          );
      }
    }
    if (isArray(call.hessian)) writeHessians(call, work, first, lanes);
  }
}
