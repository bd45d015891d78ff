// Lists with a row for each body.
import { makeRow, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';

@inline export function rowAt(rows: usize, index: i32): usize {
  return rows + ((<usize>index) << 4);
}

/** One axis of the bodies from `at` on. */
@inline export function axisOf(at: usize, axis: i32): Wide {
  if (IS_WIDE)
    return transposed(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48), axis);
  else return load<f32>(at + 4 * axis);
}

@inline function addToRow(at: usize, change: v128): void {
  v128.store(at, v128.load(at) + change);
}

/** Adds a lane to each of the next `count` rows, or to as many as there are lanes. */
@inline export function addToRows(at: usize, count: i32, x: Wide, y: Wide, z: Wide): void {
  if (IS_WIDE) {
    addToRow(at, transposed(x, y, z, zeroRow(), 0));
    if (count > 1) addToRow(at + 16, transposed(x, y, z, zeroRow(), 1));
    if (count > 2) addToRow(at + 32, transposed(x, y, z, zeroRow(), 2));
    if (count > 3) addToRow(at + 48, transposed(x, y, z, zeroRow(), 3));
  } else {
    addToRow(at, makeRow(x, y, z));
  }
}

/** One float of the body at `at`, in every lane. A constant offset is part of the load. */
@inline export function splatOf(at: usize, axis: i32): Wide {
  if (!IS_WIDE) return load<f32>(at + 4 * axis);
  else if (axis == 0) return v128.load32_splat(at);
  else if (axis == 1) return v128.load32_splat(at, 4);
  else return axis == 2 ? v128.load32_splat(at, 8) : v128.load32_splat(at, 12);
}

/**
 * Copies the rows [begin, end), at least one, to the same places of another list, with those under
 * `cut` on `axis` first. Returns where those end.
 */
@inline export function partition(
  from: usize,
  to: usize,
  begin: i32,
  end: i32,
  axis: i32,
  cut: f32,
): i32 {
  const key = <usize>(4 * axis);
  let front = rowAt(to, begin);
  let back = rowAt(to, end - 1);
  let at = rowAt(from, begin);
  do {
    // No predictor could foresee the side, so it is written to both, and one of them moves on.
    const step = (<usize>(cut > load<f32>(at + key))) << 4;
    const body = v128.load(at);
    v128.store(front, body);
    v128.store(back, body);
    front += step;
    back += step - 16;
    at += 16;
  } while (front <= back);
  return <i32>((front - to) >> 4);
}
