import { LANES } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { threadScratch } from '../../core/pack/memory';
import { addressOf, addTo, isArray, KernelCall, Operand } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';
import { atLane, Matrix, REST_BYTES, RestShape, Triple, Work, WORK_BYTES } from './group';
import { deform, deformTriangles } from './law';
import { writeHessians } from './matrices';
import { MaterialKind, restShapeOfEdges } from './rest';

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

/** One component of the edge between two vertices, exactly. `floats` holds that axis. */
@inline function between(floats: usize, stride: usize, from: usize, to: usize): f64 {
  return <f64>load<f32>(floats + to * stride) - <f64>load<f32>(floats + from * stride);
}

/** Writes one component of how far the edges to a, b and c are from what they were at rest. */
@inline function stageAxis(
  edges: Matrix,
  dim: i32,
  axis: i32,
  floats: usize,
  stride: usize,
  origin: usize,
  a: usize,
  b: usize,
  c: usize,
  restA: f64,
  restB: f64,
  restC: f64,
): void {
  const changeA = between(floats, stride, origin, a) - restA;
  const changeB = between(floats, stride, origin, b) - restB;
  const changeC = dim == 3 ? between(floats, stride, origin, c) - restC : 0;
  edges.row(0).setOfLane(0, axis, <f32>changeA);
  edges.row(1).setOfLane(0, axis, <f32>changeB);
  edges.row(2).setOfLane(0, axis, <f32>changeC);
}

/**
 * Fills in the rest shapes and the edges' changes of `lanes` elements. It is spelled out for a
 * constant `dim`, since it is half of the kernel's time.
 */
@inline function stageLanes(
  call: NeoHookeanCall,
  dim: i32,
  work: Work,
  rest: RestShape,
  first: i32,
  lanes: i32,
): void {
  const before = call.restPosition;
  const now = call.position;
  for (let lane = 0; lane < lanes; lane++) {
    const corners = addressOf(call.elements, 0, first + lane);
    const origin = <usize>indexAt(corners, 0);
    const a = <usize>indexAt(corners, 1);
    const b = <usize>indexAt(corners, 2);
    const c = <usize>indexAt(corners, dim);
    const ax = between(before.x, before.stride, origin, a);
    const bx = between(before.x, before.stride, origin, b);
    const cx = dim == 3 ? between(before.x, before.stride, origin, c) : 0;
    const ay = between(before.y, before.stride, origin, a);
    const by = between(before.y, before.stride, origin, b);
    const cy = dim == 3 ? between(before.y, before.stride, origin, c) : 0;
    const az = dim == 3 ? between(before.z, before.stride, origin, a) : 0;
    const bz = dim == 3 ? between(before.z, before.stride, origin, b) : 0;
    const cz = dim == 3 ? between(before.z, before.stride, origin, c) : 1;

    const edges = atLane(work, lane).edges;
    stageAxis(edges, dim, 0, now.x, now.stride, origin, a, b, c, ax, bx, cx);
    stageAxis(edges, dim, 1, now.y, now.stride, origin, a, b, c, ay, by, cy);
    if (dim == 3) stageAxis(edges, dim, 2, now.z, now.stride, origin, a, b, c, az, bz, cz);

    const youngsModulus = load<f32>(addressOf(call.youngsModulus, 0, first + lane));
    const poissonRatio = load<f32>(addressOf(call.poissonRatio, 0, first + lane));
    restShapeOfEdges(
      atLane(rest, lane),
      dim,
      ax,
      ay,
      az,
      bx,
      by,
      bz,
      cx,
      cy,
      cz,
      youngsModulus,
      poissonRatio,
      call.material,
    );
  }
}

function stageTriangles(
  call: NeoHookeanCall,
  work: Work,
  rest: RestShape,
  first: i32,
  lanes: i32,
): void {
  stageLanes(call, 2, work, rest, first, lanes);
}

function stageTetrahedra(
  call: NeoHookeanCall,
  work: Work,
  rest: RestShape,
  first: i32,
  lanes: i32,
): void {
  stageLanes(call, 3, work, rest, first, lanes);
}

@inline function addCorner(
  gradient: Triple,
  dim: i32,
  x: usize,
  y: usize,
  z: usize,
  offset: usize,
): void {
  addTo(x + offset, gradient.ofLane(0, 0));
  addTo(y + offset, gradient.ofLane(0, 1));
  if (dim == 3) addTo(z + offset, gradient.ofLane(0, 2));
}

function addGradients(call: NeoHookeanCall, work: Work, first: i32, lanes: i32): void {
  const dim = call.dim;
  const x = call.gradient.x;
  const y = call.gradient.y;
  const z = call.gradient.z;
  const stride = call.gradient.stride;
  const firstCorners = addressOf(call.elements, 0, first);
  for (let lane = 0; lane < lanes; lane++) {
    const corners = firstCorners + 4 * <usize>(lane * (dim + 1));
    const origin = <usize>indexAt(corners, 0) * stride;
    const a = <usize>indexAt(corners, 1) * stride;
    const b = <usize>indexAt(corners, 2) * stride;
    const c = <usize>indexAt(corners, dim) * stride;
    const gradient = atLane(work, lane).gradient;
    addCorner(gradient.row(0), dim, x, y, z, origin);
    addCorner(gradient.row(1), dim, x, y, z, a);
    addCorner(gradient.row(2), dim, x, y, z, b);
    if (dim == 3) addCorner(gradient.row(3), dim, x, y, z, c);
  }
}

function deformInPlane(work: Work, rest: RestShape): void {
  for (let lane = 0; lane < 4; lane += LANES)
    deformTriangles(atLane(work, lane), atLane(rest, lane), true);
}

/** Gradients are added in list order, so this runs on one thread. */
export function neoHookean(call: NeoHookeanCall, count: i32): void {
  const work = changetype<Work>(threadScratch);
  const rest = changetype<RestShape>(threadScratch + WORK_BYTES);
  memory.fill(threadScratch, 0, WORK_BYTES + REST_BYTES);
  let energy = call.totals.sum;
  for (let first = 0; first < count; first += 4) {
    const lanes = min(4, count - first);
    if (call.dim == 3) stageTetrahedra(call, work, rest, first, lanes);
    else stageTriangles(call, work, rest, first, lanes);
    work.clearEnergy();
    if (call.dim == 3 || isArray(call.hessian)) deform(work, rest);
    else deformInPlane(work, rest);
    for (let lane = 0; lane < lanes; lane++) energy += <f64>work.energyOfLane(lane);
    if (isArray(call.gradient)) addGradients(call, work, first, lanes);
    if (isArray(call.hessian))
      writeHessians(work, rest, call.dim, call.limit, call.hessian, first, lanes);
  }
  call.totals.sum = energy;
}
