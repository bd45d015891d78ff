import { splat } from '../lanes/lanes';
import { loadStrided, storeStrided } from '../lanes/layout';

/**
 * Where the items of one argument lie. It covers interleaved vectors (axes 4 bytes apart), one
 * array an axis (stride 4), and one number for all items (stride 0, with 12 copies behind `x` so
 * that whole rows can be loaded). An argument that was left out is the number 0.
 */
@unmanaged export class Operand {
  x: usize;
  y: usize;
  z: usize;
  /** Bytes from one item to the next. */
  stride: usize;
  /** Floats in an item. */
  dim: i32;
}

/** What every kernel's record of arguments starts with. */
@unmanaged export class KernelCall {
  /** Floats in a vector. */
  dim: i32;
  /** How the call's vectors lie. */
  layout: Layout;
}

export const enum Layout {
  interleaved,
  planar,
  mixed,
}

@inline export function isArray(operand: Operand): bool {
  return operand.stride != 0;
}

/** The address of one component of one item. */
@inline export function addressOf(operand: Operand, axis: i32, item: i32): usize {
  return (
    load<usize>(changetype<usize>(operand) + ((<usize>axis) << 2)) + <usize>item * operand.stride
  );
}

/** One component of consecutive items; zero for an axis that the operand lacks. */
@inline export function loadAxis<T>(operand: Operand, axis: i32, item: i32): T {
  return axis == 0 || axis < operand.dim
    ? loadStrided<T>(addressOf(operand, axis, item), operand.stride)
    : splat<T>(0);
}

@inline export function storeAxis<T>(operand: Operand, axis: i32, item: i32, value: T): void {
  if (axis == 0 || axis < operand.dim)
    storeStrided<T>(addressOf(operand, axis, item), operand.stride, value);
}

@inline export function addTo(address: usize, value: f32): void {
  store<f32>(address, load<f32>(address) + value);
}
