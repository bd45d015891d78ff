import { checkPoint } from '../../core/arguments/arrays.js';
import type { Numbers, VectorLike } from '../../core/arguments/types.js';
import { checkNumber, FINITE, Keys, orDefault, POSITIVE } from '../../core/arguments/values.js';
import type { Mesh } from './flat.js';
import { checkVertexCount } from './limits.js';

/** Options of {@link boxMesh}. @public */
export interface BoxMeshOptions {
  /** Vertices along x, y and z, at least 2 each. */
  shape: Numbers;
  /** The lowest corner, in m. Defaults to (0, 0, 0). */
  min?: VectorLike | undefined;
  /** The highest corner, in m. Defaults to (1, 1, 1). */
  max?: VectorLike | undefined;
}

const KEYS = new Keys(['shape', 'min', 'max']);

/**
 * A box of tetrahedra. x runs fastest, then y. Each cell has six, around the diagonal from its
 * lowest corner to its highest.
 * @public
 */
export function boxMesh(options: BoxMeshOptions): Mesh {
  const call = 'boxMesh';
  KEYS.check(call, 'options', options);
  const shape = checkVertexCount(call, options.shape, 3);
  const [columns, rows, layers] = shape;
  const min = checkPoint(call, 'min', orDefault(options.min, [0, 0, 0]), 3, FINITE);
  const max = checkPoint(call, 'max', orDefault(options.max, [1, 1, 1]), 3, FINITE);
  for (const axis of [0, 1, 2])
    checkNumber(call, `max[${axis}] - min[${axis}]`, max[axis] - min[axis], POSITIVE);
  // The steps from a vertex to the next along each axis.
  const x = 1;
  const y = columns;
  const z = columns * rows;
  const strides = [x, y, z];
  // The corners next to the diagonal, in order round it.
  const ring = [x, x + y, y, y + z, z, z + x, x];
  const position = new Float32Array(3 * columns * rows * layers);
  const elements = new Uint32Array(24 * (columns - 1) * (rows - 1) * (layers - 1));
  let entry = 0;
  for (let vertex = 0; vertex < columns * rows * layers; vertex++) {
    let hasCell = true;
    for (let axis = 0; axis < 3; axis++) {
      const place = Math.floor(vertex / strides[axis]) % shape[axis];
      position[3 * vertex + axis] =
        min[axis] + ((max[axis] - min[axis]) * place) / (shape[axis] - 1);
      if (place === shape[axis] - 1) hasCell = false;
    }
    if (!hasCell) continue;
    const opposite = vertex + x + y + z;
    for (let side = 0; side < 6; side++) {
      elements.set([vertex, vertex + ring[side], vertex + ring[side + 1], opposite], entry);
      entry += 4;
    }
  }
  return { dim: 3, position, elements };
}
