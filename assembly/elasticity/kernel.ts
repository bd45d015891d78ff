import { indexAt } from '../lanes/lists';
import { edgeOf } from '../meshes/simplex';
import { threadScratch } from '../pack/memory';
import { addressOf, addTo, isArray, KernelCall, loadAxis, Operand } from '../pack/operand';
import { Totals } from '../threads/sums';
import { atLane, REST_BYTES, RestShape, Work, WORK_BYTES } from './group';
import { findBlock, prepareHessian } from './hessian';
import { deform } from './law';
import { MaterialKind, neoHookeanRestShape } from './rest';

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
  material: MaterialKind;
}

function stageElement(
  call: NeoHookeanCall,
  work: Work,
  rest: RestShape,
  lane: i32,
  element: i32,
): void {
  const corners = addressOf(call.elements, 0, element);
  neoHookeanRestShape(
    atLane(rest, lane),
    call.restPosition,
    corners,
    loadAxis<f32>(call.youngsModulus, 0, element),
    loadAxis<f32>(call.poissonRatio, 0, element),
    call.material,
  );
  for (let edge = 0; edge < call.dim; edge++) {
    for (let axis = 0; axis < 3; axis++) {
      const now = edgeOf(call.position, corners, edge + 1, axis);
      const atRest = edgeOf(call.restPosition, corners, edge + 1, axis);
      work.edges.row(edge).setOfLane(lane, axis, <f32>(now - atRest));
    }
  }
}

function addGradient(call: NeoHookeanCall, work: Work, lane: i32, element: i32): void {
  for (let corner = 0; corner <= call.dim; corner++) {
    const vertex = indexAt(addressOf(call.elements, 0, element), corner);
    for (let axis = 0; axis < call.dim; axis++)
      addTo(addressOf(call.gradient, axis, vertex), work.gradient.row(corner).ofLane(lane, axis));
  }
}

function writeHessians(
  call: NeoHookeanCall,
  work: Work,
  rest: RestShape,
  first: i32,
  lanes: i32,
): void {
  const dim = call.dim;
  const size = dim * (dim + 1);
  prepareHessian(work, rest, dim, call.limit);
  for (let a = 0; a <= dim; a++) {
    for (let b = 0; b <= dim; b++) {
      findBlock(work, rest, a, b);
      for (let lane = 0; lane < lanes; lane++) {
        const matrix = addressOf(call.hessian, 0, first + lane);
        for (let row = 0; row < dim; row++) {
          for (let column = 0; column < dim; column++) {
            const entry = (a * dim + row) * size + b * dim + column;
            store<f32>(matrix + 4 * <usize>entry, work.block.row(row).ofLane(lane, column));
          }
        }
      }
    }
  }
}

/** Gradients are added in list order, so this runs on one thread. */
export function neoHookean(call: NeoHookeanCall, count: i32): void {
  const work = changetype<Work>(threadScratch);
  const rest = changetype<RestShape>(threadScratch + WORK_BYTES);
  for (let first = 0; first < count; first += 4) {
    const lanes = min(4, count - first);
    memory.fill(threadScratch, 0, WORK_BYTES + REST_BYTES);
    for (let lane = 0; lane < lanes; lane++) stageElement(call, work, rest, lane, first + lane);
    deform(work, rest);
    for (let lane = 0; lane < lanes; lane++) {
      call.totals.sum += <f64>work.energyOfLane(lane);
      if (isArray(call.gradient)) addGradient(call, work, lane, first + lane);
    }
    if (isArray(call.hessian)) writeHessians(call, work, rest, first, lanes);
  }
}
