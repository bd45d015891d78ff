import { checkPoint } from '../../core/arguments/arrays.js';
import { checkInteger, FINITE } from '../../core/arguments/values.js';

export const MOST_VERTICES = 1 << 24;

/** The `shape` option of a regular mesh: its vertices along each axis. */
export function checkVertexCount(call: string, shape: unknown, dim: number): number[] {
  const counts = Array.from(checkPoint(call, 'shape', shape, dim, FINITE), (count, axis) =>
    checkInteger(call, `shape[${axis}]`, count, 2, MOST_VERTICES),
  );
  checkInteger(
    call,
    'the product of shape',
    counts.reduce((product, count) => product * count),
    1,
    MOST_VERTICES,
  );
  return counts;
}
