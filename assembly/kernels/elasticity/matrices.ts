// Writes a group's Hessians as the user gets them: one dense matrix an element.
import { addressOf, Operand } from '../../core/pack/operand';
import { atLane, Matrix, RestShape, Work } from './group';
import { findBlock, prepareHessian } from './hessian';

/** Copies one entry of a block to its place, and to that of its mirror image. */
@inline function copyEntry(
  block: Matrix,
  row: i32,
  column: i32,
  dim: i32,
  place: usize,
  mirror: usize,
): void {
  const size = dim * (dim + 1);
  const entry = block.row(row).ofLane(0, column);
  store<f32>(mirror + 4 * <usize>(column * size + row), entry);
  store<f32>(place + 4 * <usize>(row * size + column), entry);
}

@inline function copyRow(block: Matrix, row: i32, dim: i32, place: usize, mirror: usize): void {
  copyEntry(block, row, 0, dim, place, mirror);
  copyEntry(block, row, 1, dim, place, mirror);
  if (dim == 3) copyEntry(block, row, 2, dim, place, mirror);
}

/** Copies the block of corners a and b, and its transpose for b and a. */
@inline function copyBlock(block: Matrix, a: i32, b: i32, dim: i32, matrix: usize): void {
  const size = dim * (dim + 1);
  const place = matrix + 4 * <usize>(dim * (a * size + b));
  const mirror = matrix + 4 * <usize>(dim * (b * size + a));
  copyRow(block, 0, dim, place, mirror);
  copyRow(block, 1, dim, place, mirror);
  if (dim == 3) copyRow(block, 2, dim, place, mirror);
}

/** Follows `deform`, for the `lanes` elements from `first` on. See `prepareHessian` for `limit`. */
export function writeHessians(
  work: Work,
  rest: RestShape,
  dim: i32,
  limit: f32,
  hessian: Operand,
  first: i32,
  lanes: i32,
): void {
  prepareHessian(work, rest, dim, limit);
  for (let a = 0; a <= dim; a++) {
    for (let b = a; b <= dim; b++) {
      findBlock(work, rest, a, b);
      for (let lane = 0; lane < lanes; lane++) {
        const block = atLane(work, lane).block;
        const matrix = addressOf(hessian, 0, first + lane);
        // With `dim` a constant, every offset is one too.
        if (dim == 3) copyBlock(block, a, b, 3, matrix);
        else copyBlock(block, a, b, 2, matrix);
      }
    }
  }
}
