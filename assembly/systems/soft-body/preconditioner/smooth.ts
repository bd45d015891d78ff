// Block Gauss-Seidel sweeps, for meshes whose factor is that of a coarse grid. They turn
// `Vector.residual`, the right-hand side, into `Vector.direction`.
import { dot, loadSplat } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { threadScratch } from '../../../core/pack/memory';
import { COFACTORS, findCofactors } from '../../../kernels/elasticity/inverse';
import { addressAt, AXES, Front, Solid, Solver, Vector, vectorOf, VERTEX } from '../state/body';

/** Inverts the diagonal blocks of a front's vertices. Held ones get zeros. */
export function invertDiagonals(body: Solid, front: Front): void {
  const matrix = threadScratch;
  for (let vertex = front.begin; vertex < front.end; vertex++) {
    const block = body.blocks + addressAt(body.diagonals, vertex) * Solver.blockBytes;
    const offset = <usize>vertex * VERTEX;
    const isFree = load<f32>(vectorOf(body, Vector.keptWeight) + offset) != 0;
    for (let entry = 0; entry < 9; entry++)
      store<f64>(matrix + 8 * entry, <f64>load<f32>(block + 4 * (entry + entry / 3)));
    const determinant = findCofactors(matrix);
    if (
      isFree &&
      !(determinant > 0 && load<f64>(matrix) > 0 && load<f64>(matrix, COFACTORS + 64) > 0)
    )
      body.isIndefinite = 1;
    for (let entry = 0; entry < 9; entry++) {
      const inverse = isFree ? <f32>(load<f64>(matrix + 8 * entry, COFACTORS) / determinant) : 0;
      store<f32>(vectorOf(body, Vector.inverse + entry / 3) + offset + 4 * (entry % 3), inverse);
    }
  }
}

@inline function timesVertex(columns: usize, step: usize, vertex: usize): Wide {
  return dot(
    load<Wide>(columns),
    load<Wide>(columns + step),
    load<Wide>(columns + 2 * step),
    loadSplat<Wide>(vertex),
    loadSplat<Wide>(vertex + 4),
    loadSplat<Wide>(vertex + 8),
  );
}

/**
 * The right-hand side less the Hessian times the direction, for one vertex, goes to `target`. Only
 * entries before `end` count.
 */
function findResidual(body: Solid, target: usize, vertex: i32, end: i32): void {
  const direction = vectorOf(body, Vector.direction);
  const columns = body.columns;
  const offset = <usize>vertex * VERTEX;
  const first = indexAt(body.rowStarts, vertex);
  for (let lane: usize = 0; lane < AXES; lane += sizeof<Wide>()) {
    let sum = load<Wide>(vectorOf(body, Vector.residual) + offset + lane);
    for (
      let entry = first, block = body.blocks + <usize>first * Solver.blockBytes + lane;
      entry < end;
      entry++, block += Solver.blockBytes
    ) {
      sum = sum - timesVertex(block, VERTEX, direction + addressAt(columns, entry));
    }
    store<Wide>(target + lane, sum);
  }
}

function relax(body: Solid, vertex: i32, end: i32): void {
  const offset = <usize>vertex * VERTEX;
  const direction = vectorOf(body, Vector.direction) + offset;
  const inverse = vectorOf(body, Vector.inverse) + offset;
  findResidual(body, threadScratch, vertex, end);
  for (let lane: usize = 0; lane < AXES; lane += sizeof<Wide>()) {
    store<Wide>(
      direction + lane,
      load<Wide>(direction + lane) + timesVertex(inverse + lane, body.vectorStride, threadScratch),
    );
  }
}

/** The direction starts at zero, so the entries from the diagonal on add nothing. */
export function relaxForward(body: Solid, front: Front): void {
  for (let vertex = front.begin; vertex < front.end; vertex++)
    relax(body, vertex, indexAt(body.diagonals, vertex));
}

export function relaxBackward(body: Solid, front: Front): void {
  for (let vertex = front.end - 1; vertex >= front.begin; vertex--)
    relax(body, vertex, indexAt(body.rowStarts, vertex + 1));
}

/** What the forward sweep left unsolved goes to `Vector.spare`. */
export function findResiduals(body: Solid, front: Front): void {
  for (let vertex = front.begin; vertex < front.end; vertex++) {
    findResidual(
      body,
      vectorOf(body, Vector.spare) + <usize>vertex * VERTEX,
      vertex,
      indexAt(body.rowStarts, vertex + 1),
    );
  }
}
