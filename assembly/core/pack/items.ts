// Whole vectors of an operand as rows, for a loop that meets its items one at a time.
// Such a loop is written once and inlined for each shape, so that the usual ones have no branch.
import { makeRow, readRow, Row, writeRow } from '../lanes/rows';
import { KernelCall, Layout, Operand } from './operand';

export const enum VectorShape {
  /** Any layout and any `dim`. */
  any,
  interleaved2 = 2,
  interleaved3 = 3,
}

@inline export function shapeOf(call: KernelCall): VectorShape {
  return call.layout == Layout.interleaved && call.dim > 1 ? call.dim : VectorShape.any;
}

/** Where an item is, for `readItem` and `writeItem`. `first` is `operand.x`, kept by the loop. */
@inline export function itemAt(
  operand: Operand,
  shape: VectorShape,
  first: usize,
  item: usize,
): usize {
  return shape == VectorShape.any ? item * operand.stride : first + item * 4 * shape;
}

/** Axes that the operand lacks are 0. */
@inline export function readItem(operand: Operand, shape: VectorShape, at: usize): Row {
  if (shape != VectorShape.any) return readRow(at, shape);
  const y: f32 = operand.dim > 1 ? load<f32>(operand.y + at) : 0;
  const z: f32 = operand.dim > 2 ? load<f32>(operand.z + at) : 0;
  return makeRow(load<f32>(operand.x + at), y, z);
}

@inline export function writeItem(
  operand: Operand,
  shape: VectorShape,
  at: usize,
  row: Row,
): void {
  if (shape != VectorShape.any) {
    writeRow(at, shape, row);
    return;
  }
  store<f32>(operand.x + at, row.x);
  if (operand.dim > 1) store<f32>(operand.y + at, row.y);
  if (operand.dim > 2) store<f32>(operand.z + at, row.z);
}

/** For a loop that is not worth a copy for each shape. */
@inline export function readAnyItem(operand: Operand, item: i32): Row {
  return readItem(operand, VectorShape.any, <usize>item * operand.stride);
}

@inline export function writeAnyItem(operand: Operand, item: i32, row: Row): void {
  writeItem(operand, VectorShape.any, <usize>item * operand.stride, row);
}

/** The dot product, with no work on an axis that its shape lacks. */
@inline export function itemDot(shape: VectorShape, a: Row, b: Row): f32 {
  const products = a * b;
  if (shape == VectorShape.interleaved2) return products.x + products.y;
  return products.x + products.y + products.z;
}
